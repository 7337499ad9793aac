"""How files are read as pages."""

import unicodedata

import pytest

from world import JOBS, JOBS_PROMPT, context_of, files_under

PAGE = f"---\ntitle: Job queue, 작업\ntype: decision\nlast_updated: 2026-12-01\n---\n{JOBS}\nSee the runbook.\n"


@pytest.mark.parametrize(
    "content",
    [
        PAGE.encode(),
        PAGE.encode("utf-8-sig"),
        PAGE.encode("utf-16"),
        PAGE.replace("\n", "\r\n").encode(),
        PAGE.replace("\n", "\r").encode(),
        PAGE.replace("title:", "Title:").replace("decision", "Decision").encode(),
        PAGE.replace("2026-12-01", "1 Dec 2026").encode(),
        PAGE.replace("---\n", "--- \n").encode(),
        f"\n\n{PAGE}".encode(),
        PAGE.replace(JOBS, f"# Job queue, 작업\n\n{JOBS}").encode(),
        f"# Job queue, 작업\n\n{JOBS}\nSee the runbook.".encode(),
        f"Job queue, 작업\n===\n{JOBS}\nSee the runbook.".encode(),
    ],
    ids=lambda _: "",
)
def test_row_25_a_page_reads_the_same_however_it_was_saved(world, content):
    world.write("wiki/Jobs.MD", content)
    assert f"[llm-wiki/wiki/Jobs.MD] Job queue, 작업\n{JOBS}\nSee the runbook.\n</" in world.ask(JOBS_PROMPT)


BROKEN = {
    "colon": (b"---\ntitle: a: b\n---\nx", "front matter, line 2"),
    "twice": (b"---\ntitle: a\nTitle: b\n---\nx", "line 3: `title` is given twice"),
    "alias": (b"---\na: &x 1\nb: *x\n---\nx", "YAML aliases are not allowed"),
    "tag": (b"---\na: !!python/object/apply:os.system [id]\n---\nx", "YAML tags are not allowed"),
    "open": (b"---\ntitle: a\nx", "no closing `---`"),
    "deep": (b"---\na: " + b"[" * 100_000 + b"\n---\nx", "front matter, line 2"),
    "conflict": (b"Redis\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge conflict at line 2"),
    "latin": ("café".encode("latin-1"), "not UTF-8"),
    "large": (b"x " * (3 << 20), "larger than 4 MiB"),
}


def test_row_25_broken_pages_are_named_and_the_rest_are_served(world):
    for name, (content, _) in BROKEN.items():
        world.write(f"wiki/{name}.md", content)
    world.page("jobs", f"{JOBS}\n```\n<<<<<<< HEAD\n=======\n>>>>>>> an example\n```")
    before = files_under(world.wiki)

    assert "pg-boss" in world.ask(JOBS_PROMPT, "one")
    start = world.hook("SessionStart", "one")
    assert "wiki/alias.md" in start["systemMessage"]
    assert context_of(start) == ""
    assert world.hook("SessionStart", "one") == {}
    assert "Skipped wiki/colon.md: front matter, line 2" in world.run("search", "redis").stderr
    problems = {problem["path"]: problem["cause"] for problem in world.json("status")["wiki"]["problems"]}
    assert len(problems) == len(BROKEN)
    for name, (_, cause) in BROKEN.items():
        assert cause in problems[f"wiki/{name}.md"]
    assert files_under(world.wiki) == before


def test_an_unknown_value_is_named_and_the_page_is_served(world):
    path = world.page("jobs", JOBS, status="acceptd", visibility="privat")
    assert world.search("redis") == [path]
    shown = world.json("show", path)
    assert shown["problems"][0].startswith("`status: acceptd` is not one of: draft")
    assert shown["visibility"] == "private"


@pytest.mark.parametrize(
    ("name", "fields", "hidden"),
    [
        ("a", {"status": "Archived"}, "archived"),
        ("a", {"status": "deprecated"}, "archived"),
        ("a", {"superseded_by": "missing"}, "superseded"),
        ("a", {"superseded-by": ["missing"]}, "superseded"),
        ("a", {"superseded_by": None, "supersedes": "a"}, None),
        ("a", {"superseded_by": []}, None),
        ("a", {"memory_type": "episodic"}, "episodic"),
        ("a", {"type": "session-log"}, "episodic"),
        ("queries/a", {}, "episodic"),
        ("queries/a", {"memory_type": "semantic", "importance": 4}, None),
        ("a", {"visibility": "no-export", "extensions": {"status": "archived"}}, None),
    ],
)
def test_what_is_hidden(world, name, fields, hidden):
    path = world.page(name, JOBS, **fields)
    assert [hit["hidden"] for hit in world.json("search", "--all", "redis")["hits"]] == [hidden]
    assert world.search("redis") == ([] if hidden else [path])
    assert bool(world.ask(JOBS_PROMPT)) == (not hidden)


@pytest.mark.parametrize("name", ["old", "Job Queue", "[[past/old]]", "wiki/past/old.md", "./past/old", "other, old"])
def test_supersedes_alone_hides_the_old_page(world, name):
    world.page("past/old", JOBS, title="Job queue")
    new = world.page("new", "Use River.", title="Job queue", supersedes=name)
    assert world.search("redis") == [new]


def test_pages_that_supersede_each_other_end_the_search(world):
    world.page("a", JOBS, supersedes="b")
    world.page("b", JOBS, supersedes="a")
    assert world.search("redis") == []


def test_only_wiki_and_procedures_are_searched(world):
    for path in ("procedures/a.md", "raw/sources/a.md", "outputs/a.md", "wiki/.trash/a.md", "wiki/a.txt"):
        world.write(path, JOBS.encode())
    assert world.search("redis") == ["procedures/a.md"]


def test_a_name_from_macos_is_the_same_name(world):
    path = world.page(unicodedata.normalize("NFD", "배포"), "Deploys.")
    assert world.json("show", "배포")["path"] == path
