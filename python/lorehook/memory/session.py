"""What one agent has been shown. A subagent is a session of its own within a conversation."""

from __future__ import annotations

import time

from lorehook._core import LorehookError, digest, redact
from lorehook.memory.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lorehook._core import Project

MAX_TASK_CHARS = 4000
# A spawn that the user denied leaves its task behind.
TASK_SECONDS = 120


class Session:
    """Without a conversation id, or without a working store, nothing is kept and every note is new."""

    def __init__(self, project: Project, conversation: str | None, subagent: str = "") -> None:
        self._store = Store(project) if conversation else None
        self._conversation = digest(conversation or "")
        self._key = digest(f"{conversation} {subagent}")

    def claim(self, note: str) -> bool:
        """Mark `note` as shown, and say whether it is new. Of two hooks that race, one wins."""
        sql = "INSERT OR IGNORE INTO shown VALUES (?, ?, ?) RETURNING 1"
        return self._execute(sql, self._key, note, int(time.time())) != []

    def forget_shown(self) -> None:
        self._execute("DELETE FROM shown WHERE session = ?", self._key)

    def leave_task(self, role: str, task: str) -> None:
        text = redact(task)[:MAX_TASK_CHARS]
        self._execute("INSERT INTO tasks VALUES (?, ?, ?, ?)", self._conversation, digest(role), text, int(time.time()))

    def take_task(self, role: str) -> str:
        """The oldest waiting task for such a subagent: hosts give no id that joins the two events."""
        oldest = "SELECT min(rowid) FROM tasks WHERE conversation = ? AND role = ? AND at >= ?"
        sql = f"DELETE FROM tasks WHERE rowid = ({oldest}) RETURNING task"
        rows = self._execute(sql, self._conversation, digest(role), int(time.time()) - TASK_SECONDS)
        return rows[0][0] if rows else ""

    def _execute(self, sql: str, *parameters: str | int) -> list[list[Any]] | None:
        try:
            return self._store.execute(sql, *parameters) if self._store else None
        except (LorehookError, OSError) as error:
            from lorehook import log

            # A repeated note is better than none. Giving up also means one wait for a lock, not many.
            self._store = None
            log.record("session state", error)
            return None
