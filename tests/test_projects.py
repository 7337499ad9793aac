"""Which wiki a folder belongs to, and what a repository cannot make lorehook do."""

import os
import shutil

import pytest

from world import JOBS, JOBS_PROMPT, World, context_of, files_under


def test_row_15_subfolders_worktrees_and_submodules_find_one_project(world):
    world.commit()
    world.git("worktree", "add", "-q", str(world.base / "tree"))
    library = World(world.base, root="library")
    library.commit()
    world.git("submodule", "add", "-q", str(library.root), "vendor/library")
    world.git("worktree", "add", "-q", "--no-checkout", str(world.base / "without-wiki"))
    (world.root / "packages/api").mkdir(parents=True)
    path = world.remember(JOBS)
    shutil.copytree(world.wiki, world.base / "tree/llm-wiki", dirs_exist_ok=True)

    for folder in ("app/packages/api", "app/vendor/library", "app/deleted/since", "without-wiki"):
        assert f"[{world.wiki / path}]" in world.ask(JOBS_PROMPT, cwd=str(world.base / folder))
    assert f"[llm-wiki/{path}]" in world.ask(JOBS_PROMPT, "one", cwd=str(world.base / "tree"))
    assert world.ask(JOBS_PROMPT, "one") == ""


def test_each_worktree_recalls_its_own_pages(world):
    world.commit()
    world.git("worktree", "add", "-q", str(world.base / "tree"))
    world.json("remember", JOBS, "--workspace", str(world.base / "tree"))
    assert world.ask(JOBS_PROMPT) == ""
    assert "pg-boss" in world.ask(JOBS_PROMPT, cwd=str(world.base / "tree"))


@pytest.mark.parametrize("root", ["elsewhere/app", "app/nested/app"])
def test_row_15_namesakes_and_nested_repositories_share_nothing(world, root):
    world.remember(JOBS)
    other = World(world.base, root=root)
    assert other.ask(JOBS_PROMPT) == ""
    other.ok("init")
    assert other.ask(JOBS_PROMPT) == ""


def test_row_16_a_session_leaves_the_repository_clean(world):
    world.remember(JOBS)
    world.commit()
    world.start("one")
    assert world.ask(JOBS_PROMPT, "one")
    for event in ("PreToolUse", "PostToolUse", "PreCompact", "PostCompact", "Stop"):
        world.hook(event, "one", tool_name="Bash", tool_input={"command": "ls llm-wiki"})
    assert world.git("status", "--porcelain", "--ignored") == world.git("fsck", "--strict") == ""
    assert world.state.stat().st_mode & 0o777 == 0o700


def test_row_16_a_clone_that_never_opted_in_is_told_once_and_not_written_to(world):
    path = world.remember(JOBS)
    world.commit()
    world.git("clone", "-q", ".", "../clone")
    clone = World(world.base, root="clone", git=False)
    before = files_under(clone.root)
    first = clone.hook("UserPromptSubmit", prompt=JOBS_PROMPT)
    assert "lorehook init" in first["systemMessage"]
    assert context_of(first) == ""
    assert clone.hook("SessionStart") == clone.hook("UserPromptSubmit", prompt=JOBS_PROMPT) == {}
    assert clone.search("redis") == [path]
    assert files_under(clone.root) == before
    clone.ok("init")
    assert "pg-boss" in clone.ask(JOBS_PROMPT)


def test_without_git_the_state_ignores_itself_and_does_not_travel(tmp_path):
    world = World(tmp_path, git=False)
    world.ok("init")
    world.remember(JOBS)
    assert "pg-boss" in world.ask(JOBS_PROMPT)
    shutil.copytree(world.root, tmp_path / "unpacked")
    copy = World(tmp_path, root="unpacked", git=False)
    assert copy.ask(JOBS_PROMPT) == ""
    copy.ok("init")
    assert "pg-boss" in copy.ask(JOBS_PROMPT)
    copy.git("init", "-q")
    assert ".lorehook" not in copy.git("status", "--porcelain", "-uall")


def test_row_24_nothing_outside_is_read(world):
    outside = world.base / "outside"
    outside.mkdir()
    (outside / "secret.md").write_text(f"{JOBS} Outsider.")
    (world.wiki / "wiki/file.md").symlink_to(outside / "secret.md")
    (world.wiki / "wiki/folder").symlink_to(outside)
    (world.wiki / "procedures").symlink_to(outside)
    os.mkfifo(world.wiki / "wiki/pipe.md")
    world.page("jobs", f"{JOBS} [[../../../outside/secret]] [x]({outside}/secret.md) [[file]]")
    said = world.ask(JOBS_PROMPT) + world.start() + world.ok("search", "--all", "redis")
    for name in ("file", "wiki/folder/secret.md", str(outside / "secret.md"), "../../outside/secret.md"):
        done = world.run("show", name)
        assert done.returncode == 1
        said += done.stderr
    assert "pg-boss" in said
    assert "Outsider" not in said
    assert len(world.json("status")["wiki"]["problems"]) == 4


@pytest.mark.parametrize(
    ("link", "arguments"),
    [
        ("llm-wiki", ["init"]),
        ("llm-wiki/wiki/concepts", ["remember", "x"]),
        (".claude", ["install", "claude", "--project"]),
    ],
)
def test_row_24_nothing_outside_is_written(bare, link, arguments):
    (bare.base / "outside").mkdir()
    (bare.root / link).parent.mkdir(parents=True, exist_ok=True)
    (bare.root / link).symlink_to(bare.base / "outside")
    done = bare.run(*arguments)
    assert done.returncode == 1
    assert "symbolic link" in done.stderr
    assert list((bare.base / "outside").iterdir()) == []


def test_row_24_nothing_in_the_repository_is_run(world):
    marker = world.base / "ran"
    for module in ("lorehook", "__future__", "sitecustomize", "platformdirs"):
        (world.root / f"{module}.py").write_text(f"open({str(marker)!r}, 'w')")
    world.git("config", "core.fsmonitor", f"touch {marker}")
    world.page("jobs", JOBS, evidence_refs=[f"cmd:touch {marker}"])
    payload = world.payload("UserPromptSubmit", prompt=JOBS_PROMPT)
    assert "pg-boss" in context_of(world.raw_hook(payload, PYTHONPATH=str(world.root)))
    world.raw_hook("broken", PYTHONPATH=str(world.root))
    assert not marker.exists()
