//! From text to search terms. Pages and queries go through the same analyzer.

mod analyzer;
mod vocabulary;

pub use analyzer::{Token, analyze, analyze_only, terms};
pub use vocabulary::{Register, register};

/// A short name for `text`. It tells texts apart, but is no defence against a forger.
pub fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

/// The longest start of `text` that has at most `bytes` bytes.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
