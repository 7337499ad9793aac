"""What a session starts with: `memory.md`, pages marked `activation: always`, and the index's entry points."""

from __future__ import annotations

from lorehook._core import digest, excerpt
from lorehook.wiki import INDEX_PAGE, MEMORY_PAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.recall.packet import Packet
    from lorehook.wiki import Wiki

MEMORY_CHARS = 1200
STANDING_NOTE_CHARS = 900
ENTRY_POINTS = 8
NAMED_PROBLEMS = 3
# How the lines begin that llm-wiki-kit puts into every `memory.md`.
TEMPLATE_LINES = ("Short active memory for hook", "- Add the current durable", "- [Index](index.md)", "- [Log](log.md)")


def orient(wiki: Wiki, packet: Packet) -> None:
    for card in wiki.index.find(MEMORY_PAGE):
        # Its type makes it episodic to llm-wiki-kit, which is no reason to keep it back here.
        if card["hidden"] in (None, "episodic"):
            note = wiki.read(card["path"])
            if text := _written_by_people(note["body"]):
                packet.add_page(card, excerpt(text, [], MEMORY_CHARS), note["digest"])
    standing_notes(wiki, packet)
    for card in wiki.index.find(INDEX_PAGE):
        pages = [
            f"- {page['title']} ({packet.location(page)})"
            for page in wiki.index.links(card["path"], ENTRY_POINTS * 4)
            if not page["hidden"] and page["activation"] == "model_decision" and page["path"] != MEMORY_PAGE
        ]
        if text := "\n".join(pages[:ENTRY_POINTS]):
            packet.add_page(card, text, digest(text))


def standing_notes(wiki: Wiki, packet: Packet) -> None:
    cards = [card for card in wiki.index.always() if not card["hidden"] and card["path"] != MEMORY_PAGE]
    cards.sort(key=lambda card: -card["importance"])
    for number, card in enumerate(cards, 1):
        note = wiki.read(card["path"])
        if packet.add_page(card, excerpt(note["body"], [], STANDING_NOTE_CHARS), note["digest"]) == "no room":
            packet.left_out += len(cards) - number
            break


def problems_notice(wiki: Wiki) -> str:
    return "\n".join([*(f"lorehook: {problem}" for problem in wiki.config.problems), *_broken_pages(wiki)])


def _broken_pages(wiki: Wiki) -> list[str]:
    broken = wiki.broken_pages()
    if not broken:
        return []
    named = "; ".join(f"{card['path']}: {card['problems'][0]}" for card in broken[:NAMED_PROBLEMS])
    more = f"; and {len(broken) - NAMED_PROBLEMS} more (`lorehook status`)" if len(broken) > NAMED_PROBLEMS else ""
    return [f"lorehook skips broken pages. {named}{more}"]


def _written_by_people(body: str) -> str:
    """`body` without template lines, and without the headings that have nothing under them."""
    lines: list[str] = []
    for line in [*body.split("\n"), "## "]:
        if line.startswith("## "):
            while lines and (not lines[-1].strip() or lines[-1].startswith("## ")):
                lines.pop()
        if not line.startswith(TEMPLATE_LINES):
            lines.append(line)
    return "\n".join(lines[:-1]).strip()
