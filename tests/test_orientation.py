"""What a session starts with."""

import re

import pytest

from world import JOBS, JOBS_PROMPT


def test_a_wiki_that_nobody_has_filled_in_says_nothing(world):
    world.remember(JOBS)
    assert world.hook("SessionStart", source="startup") == {}


def test_memory_standing_pages_and_entry_points(world):
    world.page("memory", "# Memory\n\n## Current Focus\n\n- Moving billing to Go.\n\n## Empty\n")
    world.page("index", "# Index\n\n- [[jobs]]\n- [[old]]\n- [[missing]]\n- [Memory](memory.md)")
    world.page("jobs", JOBS, title="Job queue")
    world.page("old", "Gone.", status="archived", activation="always")
    world.page("main", "Never push to it.", title="Main is shared", activation="always")
    assert world.start().split("\n\n")[1:] == [
        "[llm-wiki/wiki/memory.md] Memory\n## Current Focus",
        "- Moving billing to Go.",
        "[llm-wiki/wiki/main.md] Main is shared\nNever push to it.",
        "[llm-wiki/wiki/index.md] Index\n- Job queue (llm-wiki/wiki/jobs.md)\n</project-notes>",
    ]


def test_it_is_repeated_only_after_compaction(world):
    world.page("jobs", JOBS, activation="always")
    assert "pg-boss" in world.start("one")
    assert world.start("one") == world.start("one", "resume") == world.ask(JOBS_PROMPT, "one") == ""
    assert world.start("forked", "fork") == ""
    # In Claude Code's order.
    world.hook("PreCompact", "one")
    assert "pg-boss" in world.start("one", "compact")
    world.hook("PostCompact", "one")
    assert world.ask(JOBS_PROMPT, "one") == ""


@pytest.mark.parametrize("sentence", ["Keep it short. ", "🙂" * 40 + ". "])
def test_row_7_five_thousand_standing_notes_stay_under_the_cap(world, sentence):
    for number in range(5000):
        world.page(f"n/{number}", sentence * 12 + "End.", activation="always", importance=5 if number == 4321 else 3)
    world.ok("reindex")
    context = world.start()
    shown = context.count("[llm-wiki/")
    assert len(context.encode()) <= 10_000
    assert context.count("End.") == shown > 1
    assert int(re.search(r"\((\d+) more left out", context)[1]) == 5000 - shown
    assert context.split("\n\n")[1].startswith("[llm-wiki/wiki/n/4321.md]")
