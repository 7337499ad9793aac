//! The one place where the core's errors become exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use lorehook_core::Error;
use pyo3::create_exception;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

create_exception!(lorehook, LorehookError, PyException);
create_exception!(lorehook, InvalidError, LorehookError);
create_exception!(lorehook, DamagedError, LorehookError);
create_exception!(lorehook, UnavailableError, LorehookError);

/// Runs `work`. A panic counts as damage, since that is how tantivy meets corrupt postings.
pub fn guarded<T>(work: impl FnOnce() -> lorehook_core::Result<T>) -> PyResult<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Damaged("the Rust core panicked".into())));
    outcome.map_err(|error| match error {
        Error::Invalid(message) => InvalidError::new_err(message),
        Error::Damaged(message) => DamagedError::new_err(message),
        Error::Unavailable(message) => UnavailableError::new_err(message),
    })
}
