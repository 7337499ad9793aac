"""From the queue to a page."""

import json

import pytest

from world import DAY, JOBS, NODE, NODE_PROMPT, files_under, ran


def review(world, *arguments):
    return json.loads(world.ok("review", *arguments, "--json"))


def conclude(world, count):
    for number in range(count):
        answer = (
            f"I went with zq{number}a rather than zq{number}b, because zq{number}c would block zq{number}d for long."
        )
        world.turn("pick one", answer, ran("make"))


def test_an_item_has_its_signal_and_real_evidence(world):
    tools = [world.edited("kiosk/build.sh"), world.edited("gone.py"), ran("make test", "ok"), ran("git push")]
    (world.root / "gone.py").unlink()
    world.edited(".nvmrc.txt")
    world.turn(f"Remember this: {NODE} See .nvmrc.txt and nonesuch.txt.", "Done.", *tools)
    [item] = world.items()
    assert (item["signal"], item["speaker"], item["importance"]) == ("explicit", "user", 6)
    assert item["evidence_refs"] == ["file:kiosk/build.sh", "file:.nvmrc.txt", "cmd:make test"]


@pytest.mark.parametrize(
    ("how", "queued"),
    [
        ("llm-wiki/wiki/decisions/node.md", 0),
        ("llm-wiki/procedures/node.md", 0),
        ("llm-wiki/wiki/queries/q.md", 1),
        (None, 0),
    ],
)
def test_a_turn_that_wrote_a_durable_page_is_not_queued(world, how, queued):
    tool = world.edited(how) if how else ran("lorehook remember 'Use 18.'", "Saved llm-wiki/wiki/concepts/use.md")
    world.turn(f"Remember this: {NODE}", "Saved.", tool)
    assert len(world.items()) == queued
    assert world.turns()[0]["importance"] == 6


def test_accept_shows_exactly_what_it_writes(world):
    text = "Releases are signed off by ops@example.com, with the key in /home/dana/keys."
    world.turn(f"Thanks. We decided this today. {text} Can you fix the footer?", "Fixed it.", world.edited("foot.css"))
    before = files_under(world.wiki)
    draft = review(world, "accept", "1", "--dry-run")
    assert files_under(world.wiki) == before
    assert draft["personal_details"] == ["ops@example.com", "/home/dana"]

    done = world.run("review", "accept", "1")
    page = (world.wiki / draft["path"]).read_text()
    assert page == draft["text"] == "".join(f"{line[4:]}\n" for line in done.stdout.splitlines() if line[:4] == "  | ")
    assert "ops@example.com, /home/dana" in done.stderr
    assert page.endswith(f"{text}\n")
    assert "footer" not in page
    assert draft["path"].startswith("wiki/decisions/")
    assert "importance: 3\n" in page
    assert 'evidence_refs: ["file:foot.css"]' in page
    assert [(item["state"], item["target"]) for item in world.items("--all")] == [("done", draft["path"])]
    assert "done already" in world.run("review", "accept", "1").stderr


def test_accept_extends_a_page_and_keeps_its_bytes(world):
    before = "\ufeff---\r\ntitle: Kiosk\r\n---\r\nIt runs in the lobby.".encode()
    world.write("wiki/kiosk.md", before)
    world.turn(f"Remember this: {NODE}")
    review(world, "accept", "1", "--target", "kiosk", "--text", "It needs Node 18.\nNot 20.")
    assert (world.wiki / "wiki/kiosk.md").read_bytes() == before + b"\r\n\r\nIt needs Node 18.\r\nNot 20.\r\n"
    assert "[llm-wiki/wiki/kiosk.md]" in world.ask(NODE_PROMPT)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["accept", "9"], 1, "no item 9"),
        (["skip", "1", "9"], 1, "no item 9"),
        (["done", "1", "--target", "nonesuch"], 1, "no page is called"),
        (["done", "1"], 2, "--target"),
        (["accept", "1", "--target", "old"], 1, "archived"),
        (["accept", "1", "--text", " "], 1, "empty"),
        (["accept", "1", "--target", "old", "--personal"], 2, "new page"),
        (["skip", "9" * 30], 2, "range"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(world, arguments, status, cause):
    world.page("old", "Gone.", status="archived")
    world.turn(f"Remember this: {NODE}")
    before = files_under(world.wiki)
    done = world.run("review", *arguments)
    assert (done.returncode, cause in done.stderr) == (status, True), done.stderr
    assert (files_under(world.wiki), len(world.items())) == (before, 1)


def test_the_walk_through(world):
    world.page("kiosk", "# Kiosk")
    for text in (
        NODE,
        JOBS,
        "Invoices are numbered per clinic.",
        "Dates are in UTC.",
        "I read diffs on a phone.",
        "Tabs win.",
    ):
        world.turn(f"Remember this: {text}")
    editor = world.base / "editor"
    editor.write_text('#!/bin/sh\nsleep 0.05; echo "Jobs use River." > "$1"\n')
    editor.chmod(0o755)
    keys = ["t", "nonesuch", "t", "kiosk", "a", "e", "a", "s", "", "p", "a", "q"]
    assert "2 items pending" in world.ok("review", stdin="\n".join(keys) + "\n", EDITOR=str(editor))
    items = sorted(world.items("--all"), key=lambda item: item["id"])
    assert [item["state"] for item in items] == ["done", "done", "skipped", "pending", "done", "pending"]
    assert NODE in (world.wiki / "wiki/kiosk.md").read_text()
    assert (world.wiki / items[1]["target"]).read_text().endswith("---\nJobs use River.\n")
    assert items[4]["target"].startswith(str(world.home))


def test_old_low_signal_items_are_skipped_once_the_queue_is_long_and_reviewed_ones_archived(world):
    world.turn(f"Remember this: {NODE}")
    conclude(world, 13)
    world.let_pass(15 * DAY)
    assert world.json("dream")["skipped"] == 0
    world.turn(f"Remember this: {JOBS}")
    assert len(world.items()) == 15
    dreamt = world.json("dream")
    assert (dreamt["skipped"], dreamt["archived"]) == (13, 3)
    assert [len(world.items(*options)) for options in ([], ["--all"], ["--archived"])] == [2, 12, 3]


def reminded(world, event="UserPromptSubmit", prompt="make the logo smaller", session=None):
    reply = world.hook(event, session, prompt=prompt)
    assert "lorehook review" not in json.dumps(reply.get("hookSpecificOutput"))
    return "lorehook review" in reply.get("systemMessage", "")


def test_an_ordinary_item_reminds_only_on_upkeep_prompts_or_when_overdue(world):
    assert not reminded(world, prompt="tidy the wiki")
    world.turn("From now on, open pull requests as drafts.")
    assert not reminded(world)
    assert not reminded(world, "SessionStart")
    assert reminded(world, prompt="tidy the wiki")
    world.let_pass(8 * DAY)
    assert reminded(world, "SessionStart")
    assert not reminded(world)


def test_an_explicit_item_or_a_long_queue_reminds_once_per_conversation(world):
    conclude(world, 14)
    assert not reminded(world)
    world.turn(f"Remember this: {NODE}")
    assert NODE in world.hook("UserPromptSubmit", "one", prompt="hello")["systemMessage"]
    assert not reminded(world, session="one")
    world.ok("review", "skip", "15")
    assert not reminded(world)
    world.turn("From now on, open pull requests as drafts.")
    assert reminded(world)
