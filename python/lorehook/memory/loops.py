"""Open loops: work that somebody said is still to do."""

from __future__ import annotations

import time

from lorehook._core import digest, telling_terms
from lorehook.memory import DAY
from lorehook.memory.rows import Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from lorehook.memory.store import Store

MAX_LOOP_CHARS = 300
# Agents end many answers with what is left, and few people tick that off.
AGENT_SECONDS = 14 * DAY
CHECKED_FOR_COMPLETION = 20


class Loop(Row):
    table = "loops"

    key: str
    conversation: str = ""
    state: Literal["open", "done"] = "open"
    speaker: Literal["user", "agent"]
    at: float
    text: str


def key_of(text: str) -> str:
    return digest(" ".join(sorted(set(telling_terms(text)))) or text)


def still_open(store: Store, count: int = -1) -> list[Loop]:
    """The user's first, and the newest first."""
    condition = "state = 'open' AND speaker = ? AND at > ? ORDER BY at DESC LIMIT ?"
    found = Loop.where(store, condition, "user", 0, count)
    found += Loop.where(store, condition, "agent", time.time() - AGENT_SECONDS, count)
    return found if count < 0 else found[:count]


def close_finished(store: Store, report: str, left: str, before: float) -> None:
    """Close the loops that an agent noted, if its `report` has all their words and what it says is `left` has not."""
    said, still_open = set(telling_terms(report)), set(telling_terms(left))
    condition = "state = 'open' AND speaker = 'agent' AND at < ? ORDER BY at DESC LIMIT ?"
    for loop in Loop.where(store, condition, before, CHECKED_FOR_COMPLETION):
        terms = set(telling_terms(loop.text))
        if terms <= said and not terms <= still_open:
            loop.state = "done"
            loop.save(store)
