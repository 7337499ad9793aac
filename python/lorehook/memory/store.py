"""The clone's SQLite store."""

from __future__ import annotations

import time

from lorehook._core import DamagedError, Database, UnavailableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lorehook._core import Project

LOCK_SECONDS = 1.0
# Whoever opens the store first reads the whole write-ahead log, so it is kept short.
MAX_LOG_BYTES = 128 * 1024
KEEP_SECONDS = 30 * 24 * 3600

# The statements that lead to each version, which is their position here counted from 1.
MIGRATIONS = (
    (
        "CREATE TABLE shown (session TEXT, note TEXT, at INT, PRIMARY KEY (session, note)) WITHOUT ROWID",
        "CREATE TABLE tasks (conversation TEXT, role TEXT, task TEXT, at INT)",
    ),
)


class Store:
    """Opens on first use. A damaged file is set aside, never deleted."""

    def __init__(self, project: Project) -> None:
        self._path = f"{project.state}/store.sqlite"
        self._database: Database | None = None

    def execute(self, sql: str, *parameters: str | int) -> list[list[Any]]:
        try:
            return self._open().execute(sql, *parameters)
        except DamagedError as error:
            self._set_aside(error)
            return self._open().execute(sql, *parameters)

    def _open(self) -> Database:
        if not self._database:
            database = Database(self._path, LOCK_SECONDS)
            # With a write-ahead log, this syncs only at checkpoints and still survives a power cut.
            database.execute("PRAGMA synchronous = NORMAL")
            if _version(database) < len(MIGRATIONS):
                _migrate(database)
            elif database.log_bytes > MAX_LOG_BYTES:
                _tidy(database)
            self._database = database
        return self._database

    def _set_aside(self, error: DamagedError) -> None:
        import os

        from lorehook import log

        self._database = None
        aside = f"{self._path}.damaged-{time.time_ns()}"
        for ending in ("", "-wal", "-shm"):
            if os.path.exists(self._path + ending):
                os.rename(self._path + ending, aside + ending)
        log.record(f"moved the store to {aside}", error)


def _version(database: Database) -> int:
    version: int = database.execute("PRAGMA user_version")[0][0]
    if version > len(MIGRATIONS):
        raise UnavailableError("the store was written by a newer lorehook, and is left as it is")
    return version


def _migrate(database: Database) -> None:
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except UnavailableError:  # SQLite does not wait for this lock by itself.
            if time.monotonic() > deadline:
                raise
            time.sleep(0.005)
    database.execute("BEGIN IMMEDIATE")
    # Asked again under the lock, since another hook may have been first.
    for statements in MIGRATIONS[_version(database) :]:
        for statement in statements:
            database.execute(statement)
    database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    database.execute("COMMIT")


def _tidy(database: Database) -> None:
    for table in ("shown", "tasks"):
        database.execute(f"DELETE FROM {table} WHERE at < ?", int(time.time()) - KEEP_SECONDS)
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
