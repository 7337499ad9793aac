import os
import pty
import subprocess

import pytest

from lorehook.cli import cli
from world import JOBS, files_under


def on_terminal(world, *arguments, typed="", **environment):
    ours, theirs = pty.openpty()
    command = [world.python, "-m", "lorehook", *arguments]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, cwd=world.root, env=world.environment | environment, **streams):
        os.close(theirs)
        os.write(ours, typed.encode())
        output = b""
        try:
            while chunk := os.read(ours, 4096):
                output += chunk
        except OSError:  # How Linux reports that the other end has closed.
            pass
    os.close(ours)
    return output.decode()


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_command_has_help_and_takes_a_workspace(bare, name):
    assert "--workspace DIR" in bare.ok(name, "--help")


def test_exit_statuses(bare):
    assert bare.run("search").returncode == 2
    assert "Did you mean" in bare.run("serach").stderr
    done = bare.run("search", "x")
    assert done.returncode == 1
    assert "Run `lorehook init`" in done.stderr
    assert bare.json("status")["wiki"] is None


def test_colour_only_on_a_terminal_and_never_from_a_page(world):
    world.page("jobs", f"{JOBS} \x1b]0;title\x07")
    assert "\x1b[1m" in on_terminal(world, "search", "redis")
    assert "\x1b" not in world.ok("search", "redis")
    assert "\x1b" not in on_terminal(world, "search", "redis", NO_COLOR="1")
    assert "\x1b" not in on_terminal(world, "show", "jobs")


def test_long_work_shows_progress_on_a_terminal(world):
    world.fill(600)
    assert "100%" in on_terminal(world, "reindex")
    assert world.run("reindex").stderr == ""


def test_forget_asks_on_a_terminal(world):
    path = world.page("jobs", JOBS)
    on_terminal(world, "forget", "jobs", typed="n\n")
    assert (world.wiki / path).exists()
    on_terminal(world, "forget", "jobs", typed="y\n")
    assert not (world.wiki / path).exists()


def test_completion(world):
    world.page("jobs", JOBS)
    assert "_LOREHOOK_COMPLETE" in world.ok("completion", "zsh")
    for words, expected in (("lorehook rem", "remember"), ("lorehook install cl", "claude")):
        variables = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" ")), "_LOREHOOK_COMPLETE": "bash_complete"}
        assert world.ok(**variables).strip() == f"plain,{expected}"


def test_the_demo_plays_its_story_and_leaves_no_trace(bare):
    before = files_under(bare.base)
    given = bare.ok("demo", CODEX_HOME=str(bare.home), TMPDIR=str(bare.base)).split("The agent is given")[1:]
    assert [answer.startswith(" nothing") for answer in given] == [False, True, True, True, False, True, False]
    assert "| Background jobs go through pg-boss" in given[0]
    assert "| Background jobs now go through River" in given[4]
    assert "| Always open pull requests as drafts" in given[6]
    assert files_under(bare.base) == before
