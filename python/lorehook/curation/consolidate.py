"""`consolidate`: rebuilds the generated lists in `memory.md` and `index.md`, from exportable pages alone."""

import posixpath
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from lorehook.files import inside, read_text, write_atomically
from lorehook.reports.markdown import link
from lorehook.wiki import INDEX_PAGE, MEMORY_PAGE, Wiki
from lorehook.wiki.blocks import with_block
from lorehook.wiki.scaffold import TEMPLATES
from lorehook.wiki.sharing import Sharing

if TYPE_CHECKING:
    from lorehook._core import Card

MEMORY_ENTRIES = 12
INDEX_ENTRIES = 80


def consolidate(wiki: Wiki, *, dry_run: bool = False) -> list[str]:
    """Returns the pages that change."""
    shared = wiki.consult(lambda: Sharing(wiki)).cards
    pages = [card for card in shared if card["path"] != MEMORY_PAGE and card["status"] != "stale"]
    memory = ["## Generated Memory Map", "", *map(_entry, pages[:MEMORY_ENTRIES]), *_more(pages, MEMORY_ENTRIES)]
    index = ["## Generated Page Map"]
    for folder, group in groupby(sorted(pages[:INDEX_ENTRIES], key=_folder), _folder):
        index += ["", f"### {folder}", "", *map(_entry, group)]
    changes = {}
    for path, name, lines in (
        (MEMORY_PAGE, "memory", memory),
        (INDEX_PAGE, "index", index + _more(pages, INDEX_ENTRIES)),
    ):
        file = inside(Path(wiki.project.wiki), path)
        before = read_text(file) if file.exists() else TEMPLATES[path]
        if (after := with_block(before, name, lines, path)) != before:
            changes[path] = (file, after)
    for file, text in [] if dry_run else changes.values():
        write_atomically(file, text.encode())
    wiki.consult(wiki.refresh)
    return list(changes)


def _folder(card: "Card") -> str:
    return posixpath.dirname(card["path"]).removeprefix("wiki/")


def _entry(card: "Card") -> str:
    return f"- {link(card['title'], posixpath.relpath(card['path'], 'wiki'))}"


def _more(pages: list["Card"], listed: int) -> list[str]:
    return ["", f"{len(pages) - listed:,} more: `lorehook search WORDS` finds them."] if len(pages) > listed else []
