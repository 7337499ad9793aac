"""Past conversations as hosts keep them on disk. Only `import` reads them, never a hook.

The formats are the hosts' own business, so a row of an unknown kind is passed over.
"""

import datetime
import json
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

from lorehook.hosts import Tool, named
from lorehook.hosts.settings import user_folder

MAX_LINE_BYTES = 64 << 20
# How many rows may come before the first that says where the conversation ran.
HEADER_ROWS = 200
Json = dict[str, Any]


@dataclass
class PastTurn:
    id: str
    at: float
    # Where it starts in the file, so that a later import can read on from there.
    offset: int
    prompt: str = ""
    answer: str = ""
    branch: str = ""
    tools: list[Tool] = field(default_factory=list)


@dataclass(frozen=True)
class Header:
    cwd: str
    session: str
    branch: str = ""
    is_subagent: bool = False


class Transcript:
    host: ClassVar[str]
    patterns: ClassVar[tuple[str, ...]]

    def __init__(self, path: Path, skips: Counter[str]) -> None:
        self.path = path
        self._skips = skips
        self._turn: PastTurn | None = None
        self._calls: dict[str, Json] = {}

    @classmethod
    def files(cls) -> list[Path]:
        folder = user_folder(named(cls.host))
        return sorted(path for pattern in cls.patterns for path in folder.glob(pattern))

    def header(self) -> Header | None:
        with self.path.open("rb") as file:
            rows = zip(range(HEADER_ROWS), _rows(file, Counter()), strict=False)
            return next(filter(None, (self._header_in(row) for _, (_, row) in rows)), None)

    def turns(self, start: int) -> Iterator[PastTurn]:
        """One row is in memory at a time, and one turn's tool calls."""
        with self.path.open("rb") as file:
            file.seek(start)
            for offset, row in _rows(file, self._skips):
                before = self._turn
                try:
                    self._read(row, offset)
                except (LookupError, TypeError, AttributeError, ValueError):
                    self._skips["rows that lack a field which their kind should have"] += 1
                if before and before is not self._turn:
                    yield before
        if self._turn:
            yield self._turn

    def _header_in(self, row: Json) -> Header | None:
        raise NotImplementedError

    def _read(self, row: Json, offset: int) -> None:
        raise NotImplementedError


class CodexTranscript(Transcript):
    host = "codex"
    patterns = ("sessions/**/rollout-*.jsonl", "archived_sessions/**/rollout-*.jsonl")

    def _header_in(self, row: Json) -> Header | None:
        meta = row.get("payload")
        if row.get("type") != "session_meta" or not isinstance(meta, dict):
            return None
        git = meta.get("git")
        branch = git.get("branch") if isinstance(git, dict) else ""
        is_subagent = meta.get("thread_source") == "subagent"
        return Header(str(meta.get("cwd")), str(meta.get("id")), str(branch or ""), is_subagent)

    def _read(self, row: Json, offset: int) -> None:
        # `response_item` rows repeat these, mixed with the host's instructions and with what hooks injected.
        if row.get("type") != "event_msg":
            return
        event = row["payload"]
        item = event["item"] if event["type"] == "item_completed" else event
        match item["type"], self._turn:
            case "task_started", _:
                self._turn = PastTurn(str(event.get("turn_id") or ""), _time(row), offset)
            # The names in snake case are those of older versions, which may not mark where a turn starts.
            case "UserMessage" | "user_message", turn:
                turn_id = str(event.get("turn_id") or "")
                if not turn or (turn.id != turn_id if turn.id and turn_id else bool(turn.prompt or turn.answer)):
                    turn = self._turn = PastTurn(turn_id, _time(row), offset)
                typed = named(self.host).typed(_text(item.get("content") or item["message"]))
                turn.prompt = f"{turn.prompt}\n\n{typed}".strip()
            case "AgentMessage" | "agent_message", PastTurn() as turn:
                turn.answer = _text(item.get("content") or item.get("message") or "")
            case "CommandExecution", PastTurn() as turn:
                tool, words = Tool("Bash", "shell", {}), item["command"]
                tool.command = words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)
                tool.failed = bool(item.get("exit_code"))
                tool.output = _text(item.get("aggregated_output") or "") if tool.failed else ""
                turn.tools.append(tool)
            case "FileChange", PastTurn() as turn:
                tool = Tool("apply_patch", "edit", {})
                tool.files, tool.failed = list(map(str, item["changes"])), item.get("status") != "completed"
                turn.tools.append(tool)
            case "McpToolCall", PastTurn() as turn:
                turn.tools.append(Tool(f"mcp__{item['server']}__{item['tool']}", "mcp", {}))


class ClaudeTranscript(Transcript):
    host = "claude"
    patterns = ("projects/*/*.jsonl",)

    def _header_in(self, row: Json) -> Header | None:
        if row.get("type") not in ("user", "assistant") or "cwd" not in row:
            return None
        return Header(str(row["cwd"]), str(row.get("sessionId") or self.path.stem), "", bool(row.get("isSidechain")))

    def _read(self, row: Json, offset: int) -> None:
        if row.get("type") not in ("user", "assistant") or row.get("isSidechain") or row.get("isApiErrorMessage"):
            return
        content = row["message"]["content"]
        blocks = content if isinstance(content, list) else []
        results = [block for block in blocks if block["type"] == "tool_result"]
        if row["type"] == "assistant":
            self._calls |= {block["id"]: block for block in blocks if block["type"] == "tool_use"}
            if self._turn and (text := _text(content)):
                self._turn.answer = text
        elif results:
            self._add_results(results)
        elif not (
            row.get("isMeta") or row.get("isCompactSummary") or _text(content).startswith("[Request interrupted")
        ):
            typed = "" if row.get("promptSource") == "system" else named(self.host).typed(_text(content))
            turn_id, branch = str(row.get("promptId") or row.get("uuid") or ""), str(row.get("gitBranch") or "")
            if self._turn and turn_id and self._turn.id == turn_id:
                self._turn.prompt = f"{self._turn.prompt}\n\n{typed}".strip()
            else:
                self._turn, self._calls = PastTurn(turn_id, _time(row), offset, typed, branch=branch), {}

    def _add_results(self, results: list[Json]) -> None:
        for result in results:
            if self._turn and (call := self._calls.pop(result["tool_use_id"], None)):
                error = {"error": _text(result.get("content") or "")} if result.get("is_error") else {}
                tool = named(self.host).tool({"tool_name": call["name"], "tool_input": call["input"], **error})
                if tool:
                    tool.arguments = {}  # A written file's whole text is of no use here.
                    self._turn.tools.append(tool)


KINDS: dict[str, type[Transcript]] = {kind.host: kind for kind in (CodexTranscript, ClaudeTranscript)}


def _rows(file: BinaryIO, skips: Counter[str]) -> Iterator[tuple[int, Json]]:
    while True:
        offset, line = file.tell(), file.readline(MAX_LINE_BYTES)
        if not line:
            return
        if len(line) == MAX_LINE_BYTES:
            skips[f"lines longer than {MAX_LINE_BYTES >> 20} MiB"] += 1
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_LINE_BYTES)
            continue
        try:
            row = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError):
            row = None
        if isinstance(row, dict):
            yield offset, row
        else:
            skips["lines that are not JSON objects" if line.endswith(b"\n") else "last lines still being written"] += 1


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if block["type"].lower() == "text")


def _time(row: Json) -> float:
    return datetime.datetime.fromisoformat(row["timestamp"]).timestamp()
