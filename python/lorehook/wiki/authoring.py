"""Writes and deletes pages. Nothing here changes a page that already exists."""

import datetime
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from lorehook import _core
from lorehook._core import InvalidError, redact
from lorehook.files import inside, write_atomically
from lorehook.wiki import Wiki
from lorehook.wiki.duplicates import Similar, similar_pages

FOLDERS = {
    "concept": "wiki/concepts",
    "convention": "wiki/concepts",
    "decision": "wiki/decisions",
    "architecture": "wiki/architecture",
    "debugging": "wiki/debugging",
    "source": "wiki/sources",
    "procedure": "procedures",
}
MAX_TITLE_CHARS = 80
MAX_SLUG_CHARS = 48
SEEDED_KEYWORDS = 5
MAX_COMMAND_CHARS = 500


@dataclass(frozen=True)
class Fields:
    """What an author may say about a new page."""

    title: str | None = None
    type: str = "concept"
    keywords: Sequence[str] = ()
    aliases: Sequence[str] = ()
    importance: int | None = None
    activation: str | None = None
    visibility: str | None = None
    evidence: Sequence[str] = ()
    supersedes: Sequence[str] = ()


@dataclass(frozen=True)
class Saved:
    path: str
    created: bool
    redacted: bool
    similar: list[Similar]


@dataclass(frozen=True)
class Forgotten:
    path: str
    linked_from: list[str]
    visible_again: list[str]


def remember(wiki: Wiki, text: str, fields: Fields) -> Saved:
    """Save `text` as a page of its own, unless a page says just that already."""
    body = redact(text).replace("\r\n", "\n").strip()
    if not body:
        raise InvalidError("there is nothing to remember: the text is empty")
    redacted = body.count("[REDACTED:") > text.count("[REDACTED:")
    title = redact(fields.title) if fields.title else _first_sentence(body)
    replaced = [wiki.page(name)["path"] for name in fields.supersedes]
    page = _page(wiki, title, "reviewed", fields, replaced, body)
    _check(f"{FOLDERS[fields.type]}/new.md", page)
    similar = [other for other in wiki.consult(lambda: similar_pages(wiki, body)) if other.path not in replaced]
    if similar and similar[0].identical and fields == Fields():
        return Saved(similar[0].path, created=False, redacted=redacted, similar=[])
    # The suffix keeps apart the notes that two branches give one title, so that they merge.
    stem, suffix = f"{FOLDERS[fields.type]}/{_slug(title) or 'note'}", _core.digest(page)[:6]
    while Path(wiki.project.wiki, path := f"{stem}-{suffix}.md").exists():
        suffix = _core.digest(suffix)[:6]
    _write(wiki, path, page)
    return Saved(path, created=True, redacted=redacted, similar=similar)


def new(wiki: Wiki, name: str, fields: Fields) -> str:
    """Start a page for a person to fill in, and return its path."""
    name = redact(name).removesuffix(".md")
    if not _slug(name):
        raise InvalidError(f"{name!r} has no letter or digit to name a file with")
    path = f"{FOLDERS[fields.type]}/{_slug(name)}.md"
    if Path(wiki.project.wiki, path).exists():
        raise InvalidError(f"{path} exists already. Edit it, or choose another name.")
    words = name.replace("-", " ")
    title = redact(fields.title) if fields.title else words[:1].upper() + words[1:]
    replaced = [wiki.page(name)["path"] for name in fields.supersedes]
    page = _page(wiki, title, "draft", fields, replaced, "<!-- What should the next agent know, and why? -->")
    _check(path, page)
    _write(wiki, path, page)
    return path


def forget(wiki: Wiki, path: str) -> Forgotten:
    """Delete a page, and its words from the index."""
    linked_from = [card["path"] for card in wiki.index.backlinks(path)]
    replaced = [card for name in wiki.page(path)["supersedes"] for card in wiki.index.find(name) if card["hidden"]]
    file = PurePosixPath(path)
    (inside(Path(wiki.project.wiki), str(file.parent)) / file.name).unlink()
    wiki.refresh("purge")
    visible = [now["path"] for was in replaced for now in wiki.index.find(was["path"]) if not now["hidden"]]
    return Forgotten(path, linked_from, visible)


def _check(path: str, page: str) -> None:
    if len(page.encode()) > _core.MAX_PAGE_BYTES:
        raise InvalidError(f"a page holds at most {_core.MAX_PAGE_BYTES >> 20} MiB; split the text")
    if problems := _core.page_problems(path, page):
        raise InvalidError(f"nothing was saved, because the page would be broken: it {problems[0]}")


def _write(wiki: Wiki, path: str, page: str) -> None:
    write_atomically(inside(Path(wiki.project.wiki), path), page.encode())
    wiki.consult(wiki.refresh)  # Now, so that the next prompt need not.


def _page(wiki: Wiki, title: str, status: str, fields: Fields, replaced: list[str], body: str) -> str:
    # llm-wiki-kit's lint fails a page that has none, and teammates may still run it.
    keywords = fields.keywords or _telling_words(wiki, title) or [fields.type]
    front_matter = {
        "title": _quoted(title),
        "type": fields.type,
        "status": status,
        "memory_type": "procedural" if fields.type == "procedure" else "semantic",
        "last_updated": datetime.date.today().isoformat(),
        "importance": fields.importance,
        "activation": fields.activation,
        "visibility": fields.visibility,
        "keywords": _listed(["-".join(redact(keyword).split()) for keyword in keywords]),
        "aliases": _listed(fields.aliases),
        "evidence_refs": _listed([_evidence(reference) for reference in fields.evidence]),
        "supersedes": _listed(replaced),
    }
    lines = "".join(f"{key}: {value}\n" for key, value in front_matter.items() if value)
    return f"---\n{lines}---\n{body}\n"


def _telling_words(wiki: Wiki, title: str) -> list[str]:
    words: dict[int, str] = {}
    for term in wiki.consult(lambda: wiki.index.rank(title, 1))["terms"]:
        if term["register"] == "specific":
            words.setdefault(term["group"], term["word"].lower())
    return list(words.values())[:SEEDED_KEYWORDS]


def _quoted(text: str) -> str:
    """A JSON string is a YAML string too, once it holds only printable characters."""
    printable = "".join(c if c.isprintable() else " " for c in redact(text))
    return json.dumps(" ".join(printable.split()), ensure_ascii=False)


def _listed(texts: Sequence[str]) -> str | None:
    return f"[{', '.join(map(_quoted, texts))}]" if texts else None


def _evidence(reference: str) -> str:
    kind, _, value = reference.partition(":")
    path = PurePosixPath(value.replace("\\", "/"))
    is_valid = {
        "file": not path.is_absolute() and ".." not in path.parts,
        "cmd": len(value) <= MAX_COMMAND_CHARS and "\n" not in value,
        "url": re.match(r"https?://[\w.:-]+(?:[/?#]|$)", value) is not None,
        "raw": True,
    }
    if not value or not is_valid.get(kind):
        raise InvalidError(
            f"{reference!r} is not evidence. Give file:PATH#L1-L3 with a path inside the project, "
            "cmd:COMMAND on one line, url:ADDRESS with no credentials, or raw:SOURCE."
        )
    return reference


def _first_sentence(body: str) -> str:
    line = body.partition("\n")[0].lstrip("#*-> ") or "Note"
    sentence = re.split(r"(?<=\w\w)[.!?](?:\s|$)|[。！？]", line[: MAX_TITLE_CHARS * 2], maxsplit=1)[0]
    if len(sentence) <= MAX_TITLE_CHARS:
        return sentence or line[:MAX_TITLE_CHARS]
    start = sentence[: MAX_TITLE_CHARS + 1]
    clause = re.match(r"(.{20,})[,;:] ", start)
    return clause[1] if clause else start.rpartition(" ")[0] or start


def _slug(title: str) -> str:
    slug = "-".join(re.findall(r"[^\W_]+", re.sub(r"\[REDACTED:[\w-]+\]", "", title).lower()))
    return slug if len(slug) <= MAX_SLUG_CHARS else slug[: MAX_SLUG_CHARS + 1].rsplit("-", 1)[0]
