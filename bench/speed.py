"""Whole-process time and peak memory of each hook and command, interleaved with a bare interpreter start."""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from pathlib import Path
from statistics import median

from corpus import SETS, Row, read_rows, write_pages
from lorehook.hosts.launcher import command

LOREHOOK = shlex.quote(str(Path(sys.executable).with_name("lorehook")))
FLOOR = "bare interpreter"


class Bench:
    def __init__(self, base: Path) -> None:
        self.home, self.root = base / "home", base / "app"
        self.root.mkdir()
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "CLAUDE_PROJECT_DIR": str(self.root)}
        self.times: dict[str, list[float]] = defaultdict(list)
        self.last: dict[str, tuple[str, str]] = {}

    def run(self, line: str, stdin: str = "") -> str:
        done = subprocess.run(
            ["bash", "-c", line],
            input=stdin.encode(),
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            check=True,
        )
        return done.stderr.decode()

    def time(self, name: str, line: str, stdin: str = "") -> None:
        start = time.perf_counter()
        self.run(line, stdin)
        self.times[name].append(1000 * (time.perf_counter() - start))
        self.last[name] = (line, stdin)

    def peak_megabytes(self, name: str) -> str:
        """Through GNU time, since a child of this process would start out at this process's size."""
        if not os.path.exists("/usr/bin/time") or sys.platform != "linux":
            return "?"
        line, stdin = self.last[name]
        stdin = re.sub(r'"session_id": "', r"\g<0>again-", stdin)
        return f"{int(self.run(f'/usr/bin/time -f %M bash -c {shlex.quote(line)}', stdin).split()[-1]) / 1024:.0f}"

    def payload(self, event: str, session: str, **fields: object) -> str:
        return json.dumps({"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields})


def measure(bench: Bench, pages: list[Row], runs: int, deja: Path | None) -> None:
    bench.run("git init -q")
    write_pages(bench.root, pages)
    bench.time("`init`, indexing from nothing", f"{LOREHOOK} init")
    bench.last["`init`, indexing from nothing"] = (f"{LOREHOOK} reindex", "")
    if deja:
        _give_to_deja(bench, pages, deja)
    chance = random.Random(0)
    for _ in range(runs):
        session, page = str(uuid.uuid4()), chance.choice(pages)
        words = f"fix the failing check around {page['title']}"
        prompt = bench.payload("UserPromptSubmit", session, prompt=words)
        call = {"tool_name": "Bash", "tool_input": {"command": "make test"}, "tool_response": page["text"][:4000]}
        bench.time(FLOOR, f"{shlex.quote(sys.executable)} -I -S -c pass")
        bench.time("session start hook", command("claude"), bench.payload("SessionStart", session, source="startup"))
        bench.time("prompt hook", command("claude"), prompt)
        bench.time("tool hook", command("claude"), bench.payload("PostToolUse", session, **call))
        if deja:
            bench.time("deja-vu's prompt hook", f"{shlex.quote(str(deja))} hook-prompt", prompt)
        for verb in ("search", "context"):
            bench.time(f"`{verb}`", f"{LOREHOOK} {verb} {shlex.quote(words)}")
    for number in range(min(runs, 10)):
        bench.time("`remember`", f"{LOREHOOK} remember 'The relay{number} service needs a restart after a deploy.'")
        next(bench.root.glob("llm-wiki/wiki/concepts/the-relay*")).unlink()
        after_edit = bench.payload("UserPromptSubmit", str(number), prompt=words)
        bench.time("prompt hook, first after a change", command("claude"), after_edit)


def _give_to_deja(bench: Bench, pages: list[Row], deja: Path) -> None:
    """It indexes Claude Code transcripts, so each page becomes a question and its answer."""
    folder = bench.home / ".claude/projects" / re.sub(r"\W", "-", str(bench.root))
    folder.mkdir(parents=True)
    for number, page in enumerate(pages):
        common = {"sessionId": f"page{number}", "cwd": str(bench.root), "timestamp": "2026-12-01T00:00:00Z"}
        turns = {"user": page["title"] or "page", "assistant": page["text"]}
        rows = [{**common, "type": role, "message": {"role": role, "content": text}} for role, text in turns.items()]
        (folder / f"page{number}.jsonl").write_text("\n".join(map(json.dumps, rows)) + "\n")
    bench.run(f"{shlex.quote(str(deja))} index")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=SETS / "fleet/corpus.jsonl", help="repeated if it is too short")
    parser.add_argument("--pages", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--deja", type=Path, help="a deja-vu binary to time in the same run")
    options = parser.parse_args()
    corpus = read_rows(options.corpus)
    table: dict[str, list[str]] = defaultdict(list)
    for count in options.pages:
        pages = [corpus[number % len(corpus)] | {"_id": str(number)} for number in range(count)]
        with tempfile.TemporaryDirectory() as base:
            bench = Bench(Path(base).resolve())
            measure(bench, pages, options.runs, options.deja and options.deja.resolve())
            floor = median(bench.times[FLOOR])
            for name, times in bench.times.items():
                table[name].append(
                    f"{median(times):,.1f} ms, {median(times) / floor:.2f}x, {bench.peak_megabytes(name)} MB"
                )
    print("| |", *(f"{count:,} pages |" for count in options.pages))
    print("|---" * (len(options.pages) + 1) + "|")
    for name, cells in table.items():
        print(f"| {name} |", *(f"{cell} |" for cell in cells))


if __name__ == "__main__":
    main()
