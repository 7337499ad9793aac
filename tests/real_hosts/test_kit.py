"""A wiki that the real llm-wiki-kit made."""

import json
import re

import pytest

from world import JOBS, JOBS_PROMPT, NODE, NODE_PROMPT, files_under, ran

pytestmark = pytest.mark.real_hosts


def kit(world, *arguments):
    done = world.spawn("llm-wiki", *arguments, "--workspace", str(world.root), LLM_WIKI_KIT_UPDATE_NOTICE="0")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def made(bare):
    kit(bare, "install", "--no-codex", "--no-claude", "--no-opencode", "--no-skills")
    return bare


def test_it_is_adopted_unchanged(made):
    kit(made, "new", "queue-choice", "--type", "decision", "--title", "Queue choice")
    page = made.wiki / "wiki/decisions/queue-choice.md"
    page.write_text(page.read_text().replace("<one-paragraph summary>", JOBS))
    kit(made, "consolidate")
    before = files_under(made.wiki)

    made.ok("init")
    assert made.json("status")["wiki"]["problems"] == []
    assert made.search("redis") == ["wiki/decisions/queue-choice.md"]
    assert JOBS in made.ask(JOBS_PROMPT, session_id=None)
    assert made.start().split("\n")[3:-1] == [
        "[llm-wiki/wiki/index.md] LLM Wiki Index",
        "- Queue choice (llm-wiki/wiki/decisions/queue-choice.md)",
    ]
    assert files_under(made.wiki) == before


def test_its_templates_are_never_injected(made):
    made.ok("init")
    assert made.start() == made.ask("where are the durable entry points of the wiki memory index?") == ""


def test_it_reads_what_lorehook_writes(made):
    made.ok("init")
    old = made.remember("Jobs use cron.")
    path = made.remember(JOBS, "--type", "decision", "--supersedes", old, "--evidence", "cmd:make test")
    kit(made, "lint")
    assert json.loads(kit(made, "search", "pg-boss", "--json"))["hits"][0]["path"] == path


def test_its_pending_items_and_checkpoints_are_carried_over_once(made):
    turns = [
        (f"remember that {NODE}", "Noted.\n\n### Question\nA heading of its own."),
        ("which queue?", f"Decision: {JOBS}"),
        ("배포는 화요일에만 한다고 위키에 기록해줘", "알겠습니다."),
        ("which queue?", "Decision: use SQS for email."),
    ]
    for session, (prompt, answer) in enumerate(turns):
        events = {
            "UserPromptSubmit": {"prompt": prompt},
            "PostToolUse": ran("pytest -q"),
            "Stop": {"last_assistant_message": answer},
        }
        for event, fields in events.items():
            payload = made.payload(event, f"s{session}", **fields)
            made.spawn("llm-wiki", "hook", "codex", event, stdin=payload, LLM_WIKI_KIT_UPDATE_NOTICE="0")
    skipped = re.findall(r"- id: (\w+)", (made.wiki / "outputs/maintenance/queue.md").read_text())[2]
    kit(made, "maintenance", "--skip", skipped, "--note", "no")
    before = files_under(made.wiki)

    assert [made.json("init")["queued"] for _ in range(2)] == [3, 0]
    assert files_under(made.wiki) == before
    assert [(item["signal"], item["text"]) for item in made.items()] == [
        ("explicit", NODE),
        ("high", f"Decision: {JOBS}"),
        ("high", "Decision: use SQS for email."),
    ]
    assert {(turn["question"], turn["result"], *turn["verification"]) for turn in made.turns()} == {
        (*turn, "pytest -q") for turn in turns
    }
    assert NODE in made.ask(NODE_PROMPT)
