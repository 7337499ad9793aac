"""Takes a turn off the record after it has been stored."""

from __future__ import annotations

import time

from lorehook.memory import ROUTINE, capture, queue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.journal import Turn
    from lorehook.memory.store import Store


def erase(store: Store, turn: Turn) -> None:
    """Its changed files are kept, and so is a page that somebody made of it."""
    turn.question = turn.task = turn.result = turn.work = turn.checks = ""
    turn.private, turn.importance = True, min(turn.importance, ROUTINE)
    with store:
        store.execute("PRAGMA secure_delete = ON")
        capture.record(store, turn)
        store.execute("DELETE FROM steps WHERE conversation = ? AND kind != 'edit'", turn.conversation)
        store.execute("DELETE FROM tasks WHERE conversation = ?", turn.conversation)
        store.execute("DELETE FROM loops WHERE conversation = ? AND at = ?", turn.conversation, turn.at)
        for (item,) in store.execute("DELETE FROM items WHERE key = ? RETURNING id", turn.key):
            store.execute("DELETE FROM item_words WHERE rowid = ?", item)
            store.execute("DELETE FROM shown WHERE path = ?", f"{queue.PATH_PREFIX}{item}")
            store.set_fact(queue.VERSION, time.time_ns())
