"""All stored and shown text passes the redactor. Its rules are tested in the Rust core."""

import lorehook
from world import fake_token, files_under

TOKEN = fake_token()


def test_the_python_function():
    assert lorehook.redact(f"use {TOKEN}를, max_tokens = 4096") == "use [REDACTED:github]를, max_tokens = 4096"


def test_no_secret_that_is_typed_is_stored_or_printed(world):
    fields = [part for option in ("--title", "--keyword", "--alias") for part in (option, TOKEN)]
    commands = [
        ["remember", f"The deploy bot uses {TOKEN}."],
        ["remember", "Rotate it.", *fields, "--evidence", f"cmd:login {TOKEN}"],
        ["new", f"bot {TOKEN}"],
        *([verb, TOKEN] for verb in ("search", "context", "show", "forget", "install")),
        ["context", "--json", f"deploy bot {TOKEN}"],
        [TOKEN],
    ]
    said = "".join(done.stdout + done.stderr for done in (world.run(*command) for command in commands))
    said += world.ask(f"what does the deploy bot use, {TOKEN}?", TOKEN)
    world.hook("PreToolUse", host="claude", tool_name="Agent", tool_input={"prompt": TOKEN, "subagent_type": TOKEN})
    world.raw_hook(world.payload("Stop"), TOKEN)
    assert "The deploy bot uses [REDACTED:github]." in said
    assert "[REDACTED:github]" in world.log()
    stored = repr(files_under(world.base))
    assert TOKEN[-12:].lower() not in (said + stored).lower()


def test_a_secret_pasted_into_a_page_is_neither_indexed_nor_shown(world):
    body = f"Filler sentence. The deploy bot token is {TOKEN}. [[{TOKEN}]]"
    path = world.page("bot", body, title=f"Deploy bot {TOKEN}", aliases=[TOKEN], status=TOKEN, activation="always")
    world.page(TOKEN, "In a name.")
    world.write("wiki/twice.md", f"---\n{TOKEN}: 1\n{TOKEN}: 2\n---\n".encode())
    said = str(world.hook("SessionStart")) + world.ask("rotate the deploy bot token")
    for command in (["search", "--all", "bot name"], ["show", path], ["show", "twice"], ["status"]):
        done = world.run(*command)
        said += done.stdout + done.stderr + world.ok(*command, "--json")
    assert "The deploy bot token is [REDACTED:github]" in said
    assert world.search(TOKEN[-20:]) == []
    assert TOKEN[-12:].lower() not in (said + repr(files_under(world.state))).lower()
