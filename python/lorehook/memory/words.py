"""Word search over the store's rows: SQLite's FTS5, fed by the analyzer that pages go through."""

from __future__ import annotations

from lorehook._core import telling_terms, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypeAlias

    from lorehook.memory.store import Store

    Table: TypeAlias = Literal["turn_words", "item_words"]

MAX_QUERY_TERMS = 24


def index(store: Store, table: Table, row: int, text: str) -> None:
    store.execute(f"INSERT OR REPLACE INTO {table} (rowid, words) VALUES (?, ?)", row, " ".join(terms(text)))


def best_rows(store: Store, table: Table, text: str, limit: int, joiner: Literal["AND", "OR"] = "OR") -> list[int]:
    # A term holds no quote, so quoting it leaves no way into the query syntax.
    query = f" {joiner} ".join(f'"{term}"' for term in list(dict.fromkeys(telling_terms(text)))[:MAX_QUERY_TERMS])
    sql = f"SELECT rowid FROM {table} WHERE {table} MATCH ? ORDER BY rank, rowid DESC LIMIT ?"
    return [row for (row,) in store.execute(sql, query, limit)] if query else []
