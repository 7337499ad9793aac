"""Which pages may leave the wiki, and their text with no trace of the others or of this machine."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from lorehook._core import WIKI
from lorehook.privacy import HOME_PATH
from lorehook.wiki import Wiki, is_team_page
from lorehook.wiki.blocks import without_generated
from lorehook.wiki.scaffold import is_template

if TYPE_CHECKING:
    from lorehook._core import Card

WITHHELD = "(private page)"
# More than a Markdown parser would call links, since one in a comment or in code names the page as well.
_REFERENCE = re.compile(
    r"!?\[\[(?P<name>[^\[\]\n]{1,500})\]\]"
    r"|!?\[(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,500}\]\(\s*(?:<(?P<spaced>[^<>\n]{1,500})>|(?P<address>[^\s()]{1,500}))[^()\n]{0,300}\)"
    r"|<a\s[^<>]{0,200}?href=[\"'](?P<href>[^\"'<>]{1,500})[\"'][^<>]{0,200}>.{0,500}?</a>"
    r"|(?<![\w./-])(?P<file>[\w./-]{1,500}\.(?:md|markdown))\b",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"^ {0,3}\[(?P<label>[^\[\]\n]{1,200})\]:[ \t]*<?(?P<address>[^\s<>]+).*$", re.MULTILINE)
_NAMING_FIELDS = ("supersedes", "superseded_by", "related", "see_also", "links")


@dataclass(frozen=True)
class SharedPage:
    card: "Card"
    fields: dict[str, Any]
    body: str

    def field(self, name: str, default: str = "") -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) and value else default


def is_shared(card: "Card") -> bool:
    return is_team_page(card["path"]) and not card["hidden"] and card["visibility"] == "default"


def shared_pages(wiki: Wiki) -> list[SharedPage]:
    """The most important first."""
    cards = wiki.index.all()
    cleaner = _Cleaner(wiki, cards)
    pages = []
    for card in filter(is_shared, cards):
        path = card["path"]
        if not is_template(wiki, path):
            fields, body = wiki.index.parts(path)
            clean: Card = {**card, "title": cleaner.text(path, card["title"])}
            pages.append(SharedPage(clean, cleaner.fields(path, fields), cleaner.text(path, without_generated(body))))
    return sorted(pages, key=lambda page: -page.card["importance"])


class _Cleaner:
    def __init__(self, wiki: Wiki, cards: list["Card"]) -> None:
        self._index = wiki.index
        # A broken page's visibility is not known.
        self._private = {
            card["path"] for card in cards if card["visibility"] != "default" or card["path"].startswith("/")
        }
        places = {wiki.project.root: ".", str(Path.home()): "~"}
        self._places = [
            (re.compile(rf"(?<![\w.~-]){re.escape(place)}(?![\w-])"), short)
            for place, short in places.items()
            if place.count("/") > 1
        ]

    def text(self, page: str, text: str) -> str:
        for pattern, short in self._places:
            text = pattern.sub(short, text)
        text = HOME_PATH.sub("~", text)
        if not self._private:
            return text
        for definition in list(_DEFINITION.finditer(text)):
            if self._is_private(page, definition["address"]):
                label = re.escape(definition["label"])
                uses = rf"\[[^\[\]\n]{{0,500}}\]\[{label}\]|\[{label}\](?:\[\])?"
                text = re.sub(uses, WITHHELD, text.replace(definition[0], ""), flags=re.IGNORECASE)
        return _REFERENCE.sub(lambda match: self._reference(page, match), text)

    def fields(self, page: str, value: Any, *, holds_names: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: self.fields(page, item, holds_names=key in _NAMING_FIELDS) for key, item in value.items()}
        if isinstance(value, list):
            # An unquoted `[[link]]` is a list in a list.
            return [self.fields(page, item, holds_names=holds_names or isinstance(item, list)) for item in value]
        if not isinstance(value, str):
            return value
        names = [value, *value.split(",")] if holds_names else []
        return WITHHELD if any(self._is_private(page, name) for name in names) else self.text(page, value).strip()

    def _reference(self, page: str, match: re.Match[str]) -> str:
        return WITHHELD if self._is_private(page, match[match.lastgroup or 0]) else match[0]

    def _is_private(self, page: str, target: str) -> bool:
        """Also if only one of an ambiguous name's pages is."""
        name = unquote(re.split(r"\\?\||#", target.strip("[] "))[0])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(page), name))
        spellings = {name, beside, name.rpartition(f"{WIKI}/")[2]} if name else set()
        return any(card["path"] in self._private for spelling in spellings for card in self._index.find(spelling))
