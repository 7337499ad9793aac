"""The clone's SQLite store."""

from __future__ import annotations

import time

from lorehook._core import DamagedError, Database, UnavailableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias, TypeVar

    from lorehook._core import Project

    T = TypeVar("T")
    Value: TypeAlias = str | int | float | None

VERSION = 1
LOCK_SECONDS = 2.0


class Store:
    """Opens on first use. A damaged file is set aside, never deleted. `with store:` is one transaction."""

    def __init__(self, project: Project, lock_seconds: float = LOCK_SECONDS) -> None:
        self.project = project
        self.failure: Exception | None = None
        self._lock_seconds = lock_seconds
        self._database: Database | None = None
        self._depth = 0

    def execute(self, sql: str, *parameters: Value) -> list[list[Any]]:
        try:
            return self._open().execute(sql, *parameters)
        except DamagedError as error:
            self._set_aside(error)
            if self._depth:
                raise
            return self._open().execute(sql, *parameters)

    def attempt(self, work: Callable[[], T]) -> T | None:
        """For hooks, in which no failure of the journal may cost the agent its notes."""
        try:
            return work()
        except Exception as error:
            if not self.failure:
                from lorehook import log

                log.record("store", error)
            self.failure = error
            self._wait_for_locks(0)
            return None

    def fact(self, name: str) -> int:
        rows = self.execute("SELECT value FROM facts WHERE name = ?", name)
        return rows[0][0] if rows else 0

    def set_fact(self, name: str, value: int) -> None:
        self.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)

    def fold_log(self, beyond_bytes: int = 0) -> None:
        """Whoever opens the store reads the whole write-ahead log, so it is kept short."""
        if self._database and not self.failure and self._database.log_bytes > beyond_bytes:
            seconds = self._lock_seconds
            self._wait_for_locks(0)  # If it is in use, a later hook folds it.
            self.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._wait_for_locks(seconds)

    def __enter__(self) -> None:
        if not self._depth:
            self.execute("BEGIN IMMEDIATE")
        self._depth += 1

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            # Closing the connection rolls back, whatever state a failure has left it in.
            database, self._database = self._database, None
            if database and not kind:
                database.execute("COMMIT")
                self._database = database

    def _wait_for_locks(self, seconds: float) -> None:
        self._lock_seconds = seconds
        if self._database:
            self._database.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")

    def _open(self) -> Database:
        if not self._database:
            database = Database(self.project.store, self._lock_seconds)
            # With a write-ahead log, this syncs only at checkpoints, and a power cut leaves the store whole.
            database.execute("PRAGMA synchronous = NORMAL")
            version = database.execute("PRAGMA user_version")[0][0]
            if version > VERSION:
                raise UnavailableError("the store was written by a newer lorehook, and is left as it is")
            if version < VERSION:
                from lorehook.memory.schema import migrate

                migrate(database, self._lock_seconds)
            self._database = database
        return self._database

    def _set_aside(self, error: DamagedError) -> None:
        import os

        from lorehook import log

        self._database = None
        path = self.project.store
        aside = f"{path}.damaged-{time.time_ns()}"
        for ending in ("", "-wal", "-shm"):
            if os.path.exists(path + ending):
                os.rename(path + ending, aside + ending)
        log.record(f"moved the store to {aside}", error)
