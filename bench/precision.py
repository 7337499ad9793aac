"""How often a prompt gets a helpful note, and how often one that needs none gets one."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from corpus import SETS, Row, page_path, read_rows, write_pages
from lorehook._core import Project
from lorehook.hosts.wire import Host
from lorehook.recall.explain import explain
from lorehook.wiki import Wiki


def measure(folder: Path, group_size: int | None = None, distractors: list[Row] | None = None) -> tuple[float, float]:
    """The shares of right and of needless notes. With `group_size`, the notes are dealt into small wikis."""
    notes = sorted(read_rows(folder / "corpus.jsonl"), key=lambda note: page_path(note["_id"]))
    helpful = defaultdict(set)
    for line in (folder / "qrels.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        query, note, _ = line.split("\t")
        helpful[query].add(page_path(note))
    right: list[bool] = []
    needless: list[bool] = []
    size = group_size or len(notes)
    for group in (notes[start : start + size] for start in range(0, len(notes), size)):
        with tempfile.TemporaryDirectory() as root:
            write_pages(Path(root), group + (distractors or []))
            wiki = Wiki.for_command(Project(root))
            present = {page_path(note["_id"]) for note in group}
            answerable = [query for query in read_rows(folder / "queries.jsonl") if helpful[query["_id"]] & present]
            right += [bool(_shown(wiki, query) & helpful[query["_id"]]) for query in answerable]
            needless += [bool(_shown(wiki, query)) for query in read_rows(folder / "silent.jsonl")]
    return mean(right), mean(needless)


def _shown(wiki: Wiki, query: Row) -> set[str]:
    return {note.path for note in explain(wiki, None, query["text"], Host.context_limit).notes if note.selected}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, default=sorted(SETS.glob("*/")), help="BEIR folders")
    parser.add_argument("--distractors", type=Path, help="JSON Lines of other pages to bury the notes in")
    options = parser.parse_args()
    others = read_rows(options.distractors) if options.distractors else []
    print("Right note / needless note")
    for folder in options.sets:
        cases = {"5 pages": measure(folder, 5), "whole set": measure(folder)}
        if others:
            cases[f"+{len(others):,} pages"] = measure(folder, distractors=others)
        print(folder.name, *(f"{name}: {right:.0%} / {wrong:.0%}" for name, (right, wrong) in cases.items()), sep="   ")


if __name__ == "__main__":
    main()
