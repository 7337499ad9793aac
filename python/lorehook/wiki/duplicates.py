"""Finds the pages that already say what a new note does."""

from dataclasses import dataclass

from lorehook._core import terms
from lorehook.wiki import Wiki

CANDIDATES = 5
# The share of the shorter text's terms that the longer one must have too, and the reverse.
MIN_CONTAINED = 0.6
MIN_CONTAINING = 0.25


@dataclass(frozen=True)
class Similar:
    path: str
    title: str
    overlap: float
    identical: bool


def similar_pages(wiki: Wiki, text: str) -> list[Similar]:
    """The most alike first."""
    own = set(terms(text))
    similar = []
    for hit in wiki.index.rank(text, CANDIDATES, literal=True)["hits"]:
        card = hit["card"]
        body = wiki.read(card["path"])["body"]
        shorter, longer = sorted((own, set(terms(body))), key=len)
        shared = len(shorter & longer)
        if shared and shared >= max(MIN_CONTAINED * len(shorter), MIN_CONTAINING * len(longer)):
            overlap = round(shared / len(shorter | longer), 2)
            similar.append(Similar(card["path"], card["title"], overlap, identical=body.split() == text.split()))
    return sorted(similar, key=lambda page: (page.identical, page.overlap), reverse=True)
