"""Where a conversation stands: for itself after compaction, and for the one that continues it."""

from __future__ import annotations

from lorehook._core import excerpt, redact
from lorehook.memory import journal, loops, queue, steps
from lorehook.memory.intake import bounded, one_line
from lorehook.memory.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.journal import Turn
    from lorehook.memory.store import Store
    from lorehook.recall.packet import Packet
    from lorehook.recall.wording import Wording
    from lorehook.wiki import Wiki

TURNS = 12
QUESTIONS = 2
RESULT_CHARS = 600
FILES = 12
LOOPS = 4
NOTES = 3
NOTE_CHARS = 450
ITEM_CHARS = 900


def continue_last(store: Store, conversation: str, packet: Packet) -> str:
    """Returns the goal that is handed over."""
    last = journal.last_conversation(store, other_than=conversation)
    turns = journal.latest(store, last, TURNS) if last else []
    if turns:
        heading = packet.wording.dated("handoff", turns[0].at, turns[0].branch)
        packet.add(f"{heading}\n{summary(store, turns, packet.wording)}", f"handoff {last}")
    return _goal(turns)


def own_state(store: Store, conversation: str, wording: Wording) -> str:
    return summary(store, journal.latest(store, conversation, TURNS), wording)


def restore_notes(wiki: Wiki, store: Store, packet: Packet) -> None:
    """The notes that the work had called for last, as they are now."""
    for path in packet.session.recent_paths(NOTES):
        if path.startswith(queue.PATH_PREFIX):
            if item := queue.recalled_at(store, path):
                packet.add_item(item, excerpt(item.text, [], ITEM_CHARS))
            continue
        for card in wiki.index.find(path):
            if not card["hidden"] and card["path"] == path:
                packet.add_opening(card, wiki.read(path), NOTE_CHARS)


def summary(store: Store, turns: list[Turn], wording: Wording) -> str:
    """`turns` are one conversation's, the newest first."""
    if not turns:
        return ""
    conversation, newest = turns[0].conversation, turns[0]
    if not newest.ending:
        work = Work(steps.of_turn(store, conversation, newest.id))
        newest.files, newest.checks = redact("\n".join(work.files)), redact("\n".join(work.checks))
    goal = _goal(turns)
    asked = list(dict.fromkeys(turn.task for turn in turns if turn.task and turn.task != goal))[:QUESTIONS]
    answered = next((turn for turn in turns if turn.task or turn.files), newest)
    # An answer that taught something wrong must not live on here.
    if queue.Item.first(store, "key = ? AND (state = 'skipped' OR ended != '')", answered.key):
        answered.result = ""
    files = list(dict.fromkeys(path for turn in turns for path in turn.files.split("\n") if path))
    still_open = loops.Loop.where(store, "state = 'open' AND conversation = ? ORDER BY at DESC", conversation)
    result = " ".join(bounded(answered.result, RESULT_CHARS).split())
    fields = {
        "goal": goal,
        "question": " / ".join(reversed(asked)),
        "result": result or (wording("unanswered") if answered.task and answered.ending in ("", "recovered") else ""),
        "files": one_line(", ".join(files[:FILES]), RESULT_CHARS),
        "checks": next((turn.checks.rpartition("\n")[2] for turn in turns if turn.checks), ""),
        "open": one_line("; ".join(loop.text for loop in still_open[:LOOPS] if loop.text not in result), RESULT_CHARS),
    }
    return "\n".join(f"{wording(name)}: {text}" for name, text in fields.items() if text)


def _goal(turns: list[Turn]) -> str:
    """The task under which files first changed, or else the first."""
    tasks = []
    for turn in reversed(turns):
        tasks += [turn.task] * bool(turn.task)
        if turn.files and tasks:
            return tasks[-1]
    return "".join(tasks[:1])
