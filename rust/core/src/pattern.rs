//! Regular expressions for Python's tables, since importing `re` takes longer than a hook may.
//!
//! Matching takes linear time. `\b`, `\w` and letter case are ASCII only, and there is no look-around.

use std::sync::OnceLock;

use regex_lite::{Regex, RegexBuilder};

use crate::{Error, Result};

/// Compiled at its first use. It ignores letter case.
pub struct Pattern {
    source: String,
    compiled: OnceLock<std::result::Result<Regex, regex_lite::Error>>,
}

impl Pattern {
    pub fn new(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> Result<&Regex> {
        let compiled = self.compiled.get_or_init(|| RegexBuilder::new(&self.source).case_insensitive(true).build());
        compiled.as_ref().map_err(|error| Error::Invalid(format!("the pattern {:?} is wrong: {error}", self.source)))
    }
}
