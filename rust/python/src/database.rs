use std::path::PathBuf;
use std::time::Duration;

use lorehook_core::database::{self, Value};
use pyo3::prelude::*;

use crate::errors::guarded;

#[derive(FromPyObject, IntoPyObject)]
enum Cell {
    Integer(i64),
    Real(f64),
    Text(String),
    Blob(Vec<u8>),
}

#[pyclass(unsendable)]
pub struct Database(database::Database);

#[pymethods]
impl Database {
    #[new]
    fn new(path: PathBuf, seconds: f64) -> PyResult<Self> {
        guarded(|| database::Database::open(&path, Duration::from_secs_f64(seconds))).map(Self)
    }

    #[getter]
    fn log_bytes(&self) -> u64 {
        self.0.log_bytes()
    }

    #[pyo3(signature = (sql, *parameters))]
    fn execute(&self, sql: &str, parameters: Vec<Option<Cell>>) -> PyResult<Vec<Vec<Option<Cell>>>> {
        let rows = guarded(|| self.0.execute(sql, parameters.into_iter().map(to_value).collect()))?;
        Ok(rows.into_iter().map(|row| row.into_iter().map(to_cell).collect()).collect())
    }
}

fn to_value(cell: Option<Cell>) -> Value {
    match cell {
        None => Value::Null,
        Some(Cell::Integer(number)) => Value::Integer(number),
        Some(Cell::Real(number)) => Value::Real(number),
        Some(Cell::Text(text)) => Value::Text(text),
        Some(Cell::Blob(bytes)) => Value::Blob(bytes),
    }
}

fn to_cell(value: Value) -> Option<Cell> {
    match value {
        Value::Null => None,
        Value::Integer(number) => Some(Cell::Integer(number)),
        Value::Real(number) => Some(Cell::Real(number)),
        Value::Text(text) => Some(Cell::Text(text)),
        Value::Blob(bytes) => Some(Cell::Blob(bytes)),
    }
}
