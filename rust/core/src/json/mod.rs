//! JSON as hosts send and keep it: a payload on a pipe, and a settings file that must keep its looks.

pub mod edit;
pub mod stream;
