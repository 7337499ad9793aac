"""Labelled sets and page collections, in BEIR's layout."""

import hashlib
import json
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import Any

SETS = Path(__file__).parent / "sets"
TURNS = Path(__file__).parent / "turns"
Row = dict[str, Any]


def read_rows(file: Path) -> list[Row]:
    with lzma.open(file) if file.suffix == ".xz" else file.open("rb") as lines:
        return [json.loads(line) for line in lines]


def page_path(document_id: str) -> str:
    """Says nothing about the page, so that ranking cannot lean on it."""
    return f"wiki/concepts/{hashlib.sha256(document_id.encode()).hexdigest()[:12]}.md"


def write_pages(root: Path, documents: Iterable[Row]) -> None:
    (root / "llm-wiki/wiki/concepts").mkdir(parents=True, exist_ok=True)
    for document in documents:
        page = f"---\ntitle: {json.dumps(document['title'], ensure_ascii=False)}\n---\n{document['text']}\n"
        (root / "llm-wiki" / page_path(document["_id"])).write_bytes(page.encode())
