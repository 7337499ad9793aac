//! SQLite for the store. The schema and the queries live in Python.
//!
//! Importing Python's `sqlite3` would take most of a hook's budget. Nothing else in the process may
//! open the store, because two copies of SQLite break each other's locks.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, params_from_iter};

pub use rusqlite::types::Value;

use crate::Result;

pub struct Database(Connection);

impl Database {
    pub fn open(path: &Path, patience: Duration) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(patience)?;
        // Nearly every hook is the last connection, and would pay for a checkpoint and two syncs.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(Self(connection))
    }

    /// The size of the write-ahead log.
    pub fn log_bytes(&self) -> u64 {
        self.0.path().and_then(|path| std::fs::metadata(format!("{path}-wal")).ok()).map_or(0, |log| log.len())
    }

    /// Runs one statement and returns its rows.
    pub fn execute(&self, sql: &str, parameters: Vec<Value>) -> Result<Vec<Vec<Value>>> {
        let mut statement = self.0.prepare(sql)?;
        let width = statement.column_count();
        let rows = statement
            .query_map(params_from_iter(parameters), |row| (0..width).map(|column| row.get(column)).collect())?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}
