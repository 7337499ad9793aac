use lorehook_core::pattern;
use pyo3::prelude::*;

use crate::errors::guarded;

#[pyclass(frozen)]
pub struct Pattern(pattern::Pattern);

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (*alternatives))]
    fn new(alternatives: Vec<String>) -> Self {
        Self(pattern::Pattern::new(alternatives.join("|")))
    }

    fn is_in(&self, text: &str) -> PyResult<bool> {
        guarded(|| Ok(self.0.regex()?.is_match(text)))
    }

    fn partition<'a>(&self, text: &'a str) -> PyResult<(&'a str, &'a str, &'a str)> {
        let found = guarded(|| Ok(self.0.regex()?.find(text)))?;
        Ok(found.map_or((text, "", ""), |found| (&text[..found.start()], found.as_str(), &text[found.end()..])))
    }

    fn all<'a>(&self, text: &'a str) -> PyResult<Vec<&'a str>> {
        guarded(|| Ok(self.0.regex()?.find_iter(text).map(|found| found.as_str()).collect()))
    }

    fn replace(&self, text: &str, replacement: &str) -> PyResult<String> {
        guarded(|| Ok(self.0.regex()?.replace_all(text, replacement).into_owned()))
    }
}
