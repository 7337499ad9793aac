"""Keeps the store small. It never removes a queue item, an open loop, or a turn that was more than routine."""

from __future__ import annotations

import time

from lorehook.memory import DAY, ROUTINE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.store import Store

MAX_BYTES = 256 << 20
SESSION_SECONDS = 30 * DAY
# Little enough for a hook, and several times what is added between two calls.
TURNS_AT_ONCE = 2000


def enforce(store: Store, max_bytes: int = MAX_BYTES) -> None:
    now = time.time()
    with store:
        store.execute("DELETE FROM shown WHERE at < ?", now - SESSION_SECONDS)
        store.execute("DELETE FROM tasks WHERE at < ?", now - DAY)
        store.execute("DELETE FROM steps WHERE at < iif(turn, ?, ?)", now - DAY, now - SESSION_SECONDS)
    if size(store) > max_bytes:
        prune(store, before=now, limit=TURNS_AT_ONCE)


def prune(store: Store, before: float, limit: int = -1) -> int:
    """Delete the oldest routine turns, and give the space back. Returns how many."""
    oldest = f"SELECT id FROM turns WHERE at < ? AND importance <= {ROUTINE} AND ending != '' ORDER BY at LIMIT ?"
    with store:
        store.execute(f"DELETE FROM turn_words WHERE rowid IN ({oldest})", before, limit)
        count = len(store.execute(f"DELETE FROM turns WHERE id IN ({oldest}) RETURNING 1", before, limit))
        # Until its segments are merged, the word index only marks rows as deleted.
        store.execute("INSERT INTO turn_words (turn_words) SELECT 'optimize' WHERE ?", count)
        store.execute("PRAGMA incremental_vacuum")
    return count


def size(store: Store) -> int:
    pages, page_bytes = (store.execute(f"PRAGMA {name}")[0][0] for name in ("page_count", "page_size"))
    return int(pages * page_bytes)
