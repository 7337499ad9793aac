"""The main job, with nothing mocked but the model."""

import json
import re
import shlex
import shutil

import pytest
from agents import claude, codex

from lorehook.hosts.launcher import FOLDER
from world import JOBS, JOBS_PROMPT

pytestmark = pytest.mark.real_hosts
each_agent = pytest.mark.parametrize("agent", [codex, claude])
STANDING = "Never push to main."


@pytest.fixture
def project(bare):
    bare.ok("init")
    bare.remember(JOBS)
    bare.remember(STANDING, "--activation", "always")
    return bare


def hook_outcomes(agent, conversation):
    """Each event, with how its hook ended in the host's own words."""
    if agent is codex:
        return set(re.findall(r"(?m)^hook: (\w+) (\w+)", conversation.output))
    lines = map(json.loads, conversation.output.splitlines())
    return {(line["hook_event"], line["outcome"]) for line in lines if line.get("subtype") == "hook_response"}


@each_agent
@pytest.mark.parametrize("scopes", [[[]], [["--project"]], [[], ["--project"]]], ids=["user", "project", "both"])
def test_the_note_reaches_the_model_when_it_is_needed(project, agent, scopes):
    for scope in scopes:
        project.ok("install", agent.__name__, *scope)
    needed = agent(project, JOBS_PROMPT).requests[-1]
    assert needed.count(JOBS) == needed.count(STANDING) == 1
    needless = agent(project, "make the logo smaller").requests[-1]
    assert "pg-boss" not in needless
    assert STANDING in needless
    assert project.log() == ""


@each_agent
@pytest.mark.parametrize("removed", [False, True], ids=["installed", "removed"])
def test_the_host_accepts_every_hook(project, agent, removed):
    project.ok("install", agent.__name__)
    if removed:
        shutil.rmtree(project.home / FOLDER)
    events = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}
    if agent is codex:
        conversation = codex(project, JOBS_PROMPT, "echo hi", "false")
        expected = {(event, "Completed") for event in events}
    else:
        conversation = claude(project, JOBS_PROMPT, ("Bash", {"command": "echo hi"}), ("Bash", {"command": "exit 3"}))
        expected = {(event, "success") for event in (*events, "PostToolUseFailure")}
    assert hook_outcomes(agent, conversation) == expected
    assert JOBS_PROMPT in conversation.requests[-1]


def test_codex_skips_hooks_until_they_are_trusted(project):
    assert "trust" in project.ok("install", "codex")
    assert JOBS not in codex(project, JOBS_PROMPT, trust_hooks=False).requests[-1]


def test_remember_and_search_work_in_the_codex_sandbox(project):
    project.ok("install", "codex")
    fact = "The quokkaboard dashboard needs the VPN."
    conversation = codex(
        project,
        "save what you learned",
        "touch .git/lorehook/probe; touch ~/probe",
        f"lorehook remember {shlex.quote(fact)}",
        "lorehook search quokka",
    )
    assert conversation.requests[1].count("Read-only file system") == 2
    assert "Saved llm-wiki/wiki/concepts/the-quokkaboard" in conversation.requests[2]
    assert conversation.requests[3].count(fact) == conversation.requests[2].count(fact) + 1
    assert fact in codex(project, "why does the quokkaboard dashboard not load?").requests[-1]


def test_the_orientation_returns_after_codex_compacts(project):
    project.ok("install", "codex")
    conversation = codex(project, JOBS_PROMPT, compact=True)
    assert JOBS in conversation.requests[0]
    assert JOBS not in conversation.requests[-1]
    assert conversation.requests[-1].count(STANDING) == 1


def test_claude_repeats_a_note_only_after_compaction(project):
    project.ok("install", "claude")
    claude(project, JOBS_PROMPT)
    assert claude(project, JOBS_PROMPT, options=["-c"]).requests[-1].count(JOBS) == 1
    claude(project, "/compact", options=["-c"])
    after = claude(project, JOBS_PROMPT, options=["-c"]).requests[-1]
    assert after.count(JOBS) == after.count(STANDING) == 1


def test_a_claude_subagent_gets_the_note_for_its_task(project):
    project.ok("install", "claude")
    spawn = ("Agent", {"description": "Job", "prompt": JOBS_PROMPT, "run_in_background": False})
    parent, child, *_ = claude(project, "delegate it", spawn).requests
    assert JOBS not in parent
    assert "delegate it" not in child
    assert JOBS in child
