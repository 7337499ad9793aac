"""Payloads captured from the real hosts, and the replies that they accept."""

import json
from pathlib import Path

import jsonschema
import pytest

from lorehook import hosts
from world import JOBS, JOBS_PROMPT, World

PAYLOADS = sorted((Path(__file__).parent / "payloads").glob("*/*.json"))
KINDS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "tool_failed",
    "PermissionRequest": "permission",
    "PreCompact": "before_compact",
    "PostCompact": "after_compact",
    "SubagentStart": "subagent_start",
    "SubagentStop": "subagent_stop",
    "Stop": "stop",
}
each_payload = pytest.mark.parametrize("file", PAYLOADS, ids=lambda file: f"{file.parent.name}/{file.stem}")


def read(host, name):
    return hosts.named(host).read(json.loads((PAYLOADS[0].parent.parent / host / f"{name}.json").read_bytes()))


def reply_schema(event):
    """Stricter than either host: no decision of any kind, and context only where both take it."""
    properties = {"systemMessage": {"type": "string"}}
    if event in ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart"):
        fields = {"hookEventName": {"const": event}, "additionalContext": {"type": "string", "minLength": 1}}
        properties["hookSpecificOutput"] = {"properties": fields, "required": [*fields], "additionalProperties": False}
    return {"type": "object", "properties": properties, "additionalProperties": False}


@pytest.fixture(scope="module")
def talkative(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("wire"))
    world.page("standing", "Never push to main.", activation="always")
    world.page("jobs", JOBS)
    world.write("wiki/broken.md", b"---\ntitle: a: b\n---\n")
    world.ok("init")
    return world


@each_payload
def test_a_payload_becomes_an_event(file):
    payload = json.loads(file.read_bytes())
    event = read(file.parent.name, file.stem)
    assert event.kind == KINDS.get(payload["hook_event_name"], "other")
    assert (event.host, event.session, event.cwd) == (file.parent.name, payload["session_id"], payload["cwd"])
    assert (event.model, event.permission_mode) == (payload.get("model"), payload.get("permission_mode"))
    assert (event.subagent and event.subagent.id) == payload.get("agent_id")
    assert (event.tool and event.tool.name) == payload.get("tool_name")
    assert (event.tool and event.tool.arguments) == payload.get("tool_input")


@each_payload
def test_row_5_the_reply_passes_a_strict_schema(talkative, file):
    payload = json.loads(file.read_bytes()) | {"cwd": str(talkative.root), "session_id": str(file)}
    if "prompt" in payload:
        payload["prompt"] = JOBS_PROMPT
    reply = talkative.raw_hook(json.dumps(payload), file.parent.name)
    jsonschema.validate(reply, reply_schema(payload["hook_event_name"]))
    assert bool(reply) == (payload["hook_event_name"] in ("SessionStart", "UserPromptSubmit", "SubagentStart"))
    assert talkative.log() == ""


@pytest.mark.parametrize(
    ("host", "name", "kind"),
    [
        ("codex", "PreToolUse.Bash", "shell"),
        ("codex", "PreToolUse.apply_patch", "edit"),
        ("codex", "PermissionRequest.mcp", "mcp"),
        ("codex", "PreToolUse.spawn_agent", "spawn"),
        ("claude", "PostToolUseFailure.Bash", "shell"),
        ("claude", "PreToolUse.Read", "read"),
        ("claude", "PreToolUse.Write", "edit"),
        ("claude", "PostToolUse.Skill", "other"),
    ],
)
def test_tools_have_a_kind_that_no_host_owns(host, name, kind):
    assert read(host, name).tool.kind == kind


def test_a_spawn_names_the_role_that_the_start_does():
    for host, spawn, task in (("codex", "spawn_agent", "Find the greeting"), ("claude", "Agent", "List the files")):
        spawned = read(host, f"PreToolUse.{spawn}").spawned
        assert (spawned.role, spawned.task) == (read(host, "SubagentStart").subagent.role, task)


def test_only_typed_prompts_have_text():
    assert read("claude", "UserPromptSubmit").prompt == "fix the failing test"
    assert read("claude", "UserPromptSubmit.task-notification").prompt == ""


@pytest.mark.parametrize(("event_key", "session_key"), [("eventName", "sessionId"), ("hook", "conversation_id")])
def test_aliases(event_key, session_key):
    event = hosts.named("claude").read(
        {event_key: "UserPromptSubmit", session_key: "s", "user_message": "hi", "modelId": "m"}
        | {"tool": "Bash", "tool_input": "ls", "transcript_path": "/p/s/subagents/agent-a1.jsonl"}
    )
    assert (event.kind, event.session, event.prompt, event.model, event.subagent.id) == ("prompt", "s", "hi", "m", "a1")
    assert (event.tool.kind, event.tool.arguments) == ("shell", {"value": "ls"})


def test_the_model_falls_back_to_the_hosts_variable(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_MODEL", "from-variable")
    assert read("claude", "UserPromptSubmit").model == "from-variable"
    assert read("claude", "Stop").model == "claude-opus-5-6"


@pytest.mark.parametrize(
    ("host", "prompt", "typed"),
    [
        ("claude", "<ide_selection>a</ide_selection>\n<ide_opened_file>b</ide_opened_file>\nfix it", "fix it"),
        ("claude", "<bash-input>ls</bash-input>", ""),
        (
            "codex",
            "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nfix it",
            "fix it",
        ),
    ],
)
def test_what_an_editor_adds_is_not_the_prompt(host, prompt, typed):
    assert hosts.named(host).read({"hook_event_name": "UserPromptSubmit", "prompt": prompt}).prompt == typed
