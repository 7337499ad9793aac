"""`dream` tidies private memory, and never a page."""

import pytest

from world import DAY, JOBS, JOBS_PROMPT, NODE, NODE_PROMPT, files_under


def dream(world):
    before = files_under(world.wiki)
    dreamt = {name: count for name, count in world.json("dream").items() if count}
    assert files_under(world.wiki) == before
    assert not any(world.json("dream").values())
    return dreamt


def test_it_merges_items_into_a_fuller_item_or_a_page(world):
    world.turn(f"Remember this: {NODE}", "Noted.", world.edited("build.sh"))
    world.turn("Remember this: the kiosk build needs Node 18, because its serial driver is old.")
    world.turn(f"Remember this: {JOBS}")
    page = world.remember(JOBS)
    assert dream(world) == {"merged": 2}
    assert [(item["id"], item["evidence_refs"]) for item in world.items()] == [(2, ["file:build.sh"])]
    assert {item["target"] or item["note"] for item in world.items("--all")[1:]} == {page, "merged into item 2"}


@pytest.mark.parametrize(
    ("turn", "is_core"), [((f"Remember this: {NODE}",), True), (("which?", f"Decision: {NODE}"), False)]
)
def test_what_is_recalled_grows_stronger_but_only_the_users_word_becomes_core(world, turn, is_core):
    world.turn(*turn)
    for _ in range(3):
        assert dream(world) == {}
        assert NODE in world.ask(NODE_PROMPT)
    assert dream(world) == ({"strengthened": 1} if is_core else {})
    assert (NODE in world.start()) == is_core


def test_it_prunes_old_routine_turns_only(world):
    world.turn("rename the quokka helper")
    world.turn(f"Remember this: {NODE}")
    world.let_pass(31 * DAY)
    world.turn("rename the other helper")
    assert dream(world) == {"pruned": 1}
    assert len(world.turns()) == 2
    assert world.json("search", "quokka")["turns"] == []


def test_it_proposes_a_link_that_a_review_writes(world):
    world.page("jobs", JOBS)
    world.page("kiosk", NODE)
    for session in "abc":
        assert world.ask(JOBS_PROMPT, session)
        assert world.ask(NODE_PROMPT, session)
    assert dream(world) == {"links": 1}
    assert "Link them" not in world.ask("link the jobs and kiosk conversations")
    world.ok("review", "accept", "1")
    assert world.json("show", "jobs")["links"] == ["wiki/kiosk.md"]


def test_it_proposes_contradictions_between_pages_and_with_what_was_said(world):
    world.page("one", f"It is in the lobby. {NODE}")
    world.page("two", "The kiosk build needs Node 20.")
    world.page("jobs", JOBS)
    world.turn("We decided to use River instead of pg-boss for background jobs.")
    assert dream(world) == {"contradictions": 2}
    said, pages = (item for item in world.items() if item["kind"] == "contradiction")
    assert all(part in said["text"] for part in ("item 1", "wiki/jobs.md"))
    assert all(part in pages["text"] for part in ("wiki/one.md", "Node 18", "wiki/two.md", "Node 20"))
    assert "no text to publish" in world.run("review", "accept", str(pages["id"])).stderr
    world.ok("review", "skip", str(pages["id"]))
    assert dream(world) == {}
