"""A wiki that the real llm-wiki-kit made."""

import json

import pytest

from world import JOBS, JOBS_PROMPT, files_under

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
    assert JOBS in made.ask(JOBS_PROMPT)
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
