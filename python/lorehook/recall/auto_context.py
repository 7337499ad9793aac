"""What a session is told of earlier ones: core memories, the last conversation's timeline, and open loops."""

from __future__ import annotations

from lorehook._core import excerpt
from lorehook.memory import CORE, journal, loops, queue
from lorehook.memory.intake import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.store import Store
    from lorehook.recall.packet import Packet
    from lorehook.wiki import Wiki

# Its own allowance, so that it neither crowds out the wiki's orientation nor is crowded out.
BUDGET_CHARS = 2200
CORE_MEMORIES = 3
CORE_CHARS = 300
TIMELINE_TURNS = 5
LOOPS = 5
LINE_CHARS = 90


def add(wiki: Wiki, store: Store, conversation: str, packet: Packet) -> None:
    packet.max_chars += BUDGET_CHARS
    _core_memories(wiki, store, packet)
    # A conversation that is resumed or compacted has a past of its own.
    if not (conversation and journal.latest(store, conversation, 1)):
        _timeline(store, conversation, packet)
    if lines := [f"- {loop.id}: {one_line(loop.text, LINE_CHARS)}" for loop in loops.still_open(store, LOOPS)]:
        packet.add("\n".join([packet.wording("loops"), *lines]), "open loops")


def _core_memories(wiki: Wiki, store: Store, packet: Packet) -> None:
    unreviewed = f"speaker != 'agent' AND {queue.recalled_now()}"
    condition = f"importance >= {CORE} AND (({unreviewed}) OR (state = 'done' AND target != ''))"
    for item in queue.Item.where(store, f"{condition} ORDER BY importance DESC, at DESC LIMIT ?", CORE_MEMORIES):
        if item.state == "pending":
            packet.add_item(item, excerpt(item.text, [], CORE_CHARS))
            continue
        # Once published, the page is the truth.
        for card in wiki.index.find(item.target):
            if not card["hidden"]:
                packet.add_opening(card, wiki.read(card["path"]), CORE_CHARS)


def _timeline(store: Store, conversation: str, packet: Packet) -> None:
    last = journal.last_conversation(store, other_than=conversation)
    condition = "conversation = ? AND task != '' ORDER BY at DESC LIMIT ?"
    turns = journal.Turn.where(store, condition, last, TIMELINE_TURNS) if last else []
    if turns:
        lines = [f"- {one_line(turn.task, LINE_CHARS)}" for turn in reversed(turns)]
        heading = packet.wording.dated("last conversation", turns[0].at, turns[0].branch)
        packet.add("\n".join([heading, *lines]), "timeline")
