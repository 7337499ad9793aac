"""Compaction, handoff, and what a session starts with."""

import json

import pytest

from world import DAY, JOBS, JOBS_PROMPT, NODE, context_of, ran

GOAL = "move the exporter to streaming"
RESULT = "The CSV half is done. Still to do: the Parquet writer."


def work(world, session="old", **options):
    world.turn(GOAL, RESULT, world.edited("reports/stream.py"), ran("make test"), session=session, **options)


def test_after_compaction_the_agent_has_its_goal_files_and_notes(world):
    world.remember(JOBS)
    work(world)
    world.turn(JOBS_PROMPT, "", world.edited("jobs.py"), session="old", stop=False)
    assert world.hook("PreCompact", "old") == {}
    context = world.start("old", "compact")
    assert context.split("\n\n")[1].split("\n") == [
        "This conversation before compaction:",
        f"Goal: {GOAL}",
        f"Question: {JOBS_PROMPT}",
        "Result: (not finished)",
        "Changed files: jobs.py, reports/stream.py",
        "Verification: make test",
        "Still to do: the Parquet writer.",
    ]
    assert context.count(JOBS) == 1
    assert world.ask(JOBS_PROMPT, "old") == ""


@pytest.mark.parametrize("next_event", ["SessionStart", "UserPromptSubmit"])
@pytest.mark.parametrize(("mode", "warns"), [(None, True), ("limited", True), ("soft", True), ("off", False)])
def test_a_checkpoint_that_cannot_be_stored_comes_back_once(world, mode, warns, next_event):
    world.write("lorehook.json", json.dumps({"precompactEnforcement": mode}).encode())
    work(world, stop=False)
    with world.locked_store():
        reply = world.hook("PreCompact", "old")
    assert list(reply) == ["systemMessage"] * warns
    assert world.hook("PostCompact", "old") == {}
    assert "could not be stored" not in world.start("another")
    context = world.context(next_event, "old", source="compact", prompt="yes")
    assert "could not be stored" in context
    assert context.count("reports/stream.py") == 1
    assert world.ask("yes", "old") == ""


@pytest.mark.parametrize(
    "prompt",
    [
        "continue",
        "Please continue.",
        "ok, pick up where we left off",
        "where were we?",
        "Hi, continue implementing it",
        "계속",
        "이어서 해줘",
    ],
)
def test_a_new_conversation_on_another_host_can_continue(world, prompt):
    world.turn("rename the helper", "Renamed.")
    work(world)
    world.turn("thanks", "You're welcome.", session="old")
    world.turn("hello", "Hi.")
    context = world.ask(prompt, host="claude")
    for part in (GOAL, RESULT, "reports/stream.py", "main"):
        assert part in context


@pytest.mark.parametrize(
    "prompt",
    [
        "why is there a continue here?",
        "resume.pdf fails to upload",
        "Resume the upload when online",
        "the last chat message is cut off",
        "계속 에러가 나",
        "테스트가 계속 실패하는데 이유를 찾아서 고쳐줘",
    ],
)
def test_other_prompts_get_no_handoff(world, prompt):
    work(world)
    assert world.ask(prompt) == ""


def test_row_10_a_session_never_gets_its_own_handoff_nor_one_twice(world):
    work(world)
    assert world.ask("continue", "old") == ""
    assert GOAL not in world.start("old", "resume")
    assert [GOAL in world.start("new") for _ in range(30)] == [True] + [False] * 29
    assert [RESULT in world.turn("continue", "OK.", session="new") for _ in range(2)] == [True, False]
    assert RESULT in world.ask("continue")
    world.turn("rename the helper", "Renamed.", session="busy")
    assert world.ask("continue", "busy") == ""


def test_this_worktree_goes_before_a_later_conversation_in_another(world):
    world.commit()
    world.git("worktree", "add", "-q", "-b", "side", str(world.base / "side"))
    work(world)
    world.ask("restyle the footer", cwd=str(world.base / "side"))
    assert GOAL in world.ask("continue")
    assert "restyle the footer" in world.ask("continue", cwd=str(world.base / "side"))


def test_a_session_starts_with_core_memories_the_timeline_and_open_loops(world):
    world.turn("I'm the Android lead here, and new to Go.")
    world.turn("The EU region went live this morning.")
    world.turn(f"Remember this: {NODE}")
    world.turn("rename the helper", "Renamed.", session="old")
    work(world)
    context = world.start()
    assert [part.split("\n")[1:] for part in context.removesuffix("\n</project-notes>").split("\n\n")[1:]] == [
        ["I'm the Android lead here, and new to Go."],
        ["The EU region went live this morning."],
        ["- rename the helper", f"- {GOAL}"],
        ["- 1: the Parquet writer."],
    ]
    assert [turn["importance"] for turn in world.turns()] == [8, 7, 6, 5, 5]
    assert world.json("context")["context"] == context


def test_it_stays_within_its_budget(world):
    for number in range(8):
        world.ok("store", "-i", "9", f"Pillar{number} holds. " + f"It has reason{number} for it. " * 60)
        world.ok("todo", "add", f"chore{number} " * 30)
        world.turn(f"task{number} " * 200, session="old")
    assert 1500 < len(world.start()) < 2500


def test_a_core_memory_outlives_its_review_but_an_agents_word_is_not_one(world):
    world.ok("store", "-i", "8", "We serve small clinics.")
    world.ok("store", "-i", "8", "Hospitals are our future.", CLAUDECODE="1")
    assert "small clinics" in world.start()
    assert "Hospitals" not in world.start()
    world.ok("review", "accept", "2")
    world.ok("review", "skip", "1")
    assert "small clinics" not in world.start()
    assert "[llm-wiki/wiki/concepts/hospitals" in world.start()


def test_store_publishes_nothing_and_has_a_floor(world):
    world.commit()
    assert world.json("store", "-i", "2", "A whim.")["turn"] is None
    assert world.json("store", "The lobby kiosk is beige.") == {"turn": 1, "item": None, "importance": 5}
    assert world.json("store", "-i", "6", NODE)["item"] == 1
    assert [turn["result"] for turn in world.turns()] == ["The lobby kiosk is beige.", NODE]
    assert world.ask("is the lobby kiosk beige?").count("beige") == 0
    assert world.git("status", "--porcelain") == ""
    assert "longer than 2,000" in world.run("store", "x " * 2000).stderr


def test_open_loops_are_noticed_listed_and_resolved(world):
    def open_loops():
        return [loop["text"] for loop in world.json("todo")["loops"]]

    work(world)
    world.turn(
        "remind me to renew the certificate", "Done:\n- a thing\n\n## Remaining\n- Kiosk docs\n\n## Notes\n- Fine"
    )
    world.ok("todo", "add", "ask legal about fonts")
    assert open_loops() == ["ask legal about fonts", "renew the certificate", "Kiosk docs", "the Parquet writer."]
    world.turn("go on", "The Parquet writer works now.", world.edited("parquet.py"))
    world.ok("todo", "done", "4")
    assert open_loops() == ["renew the certificate", "Kiosk docs"]
    assert world.turns()[-1]["result"] == "Resolved: ask legal about fonts"
    world.let_pass(15 * DAY)
    assert open_loops() == ["renew the certificate"]
    assert "no open loop 99" in world.run("todo", "done", "2", "99").stderr
    assert open_loops() == ["renew the certificate"]


def test_timeline_windows(world):
    def asked(window):
        return [turn["question"] for turn in world.json("timeline", window)["turns"]]

    for question, days in (("ancient", 9), ("recent", 1), ("newest", 0)):
        world.turn(question)
        world.let_pass(days * DAY)
    assert asked("today") == asked("last_session") == ["newest"]
    assert asked("yesterday") == ["recent"]
    assert asked("last_3_days") == asked(f"since:{world.turns()[1]['at'][:10]}") == ["recent", "newest"]
    assert asked("all") == ["ancient", "recent", "newest"]
    for window in ("soon", "since:01/02/2027", "last_99999999999_days"):
        assert "is not a window" in world.run("timeline", window).stderr


def test_the_markdown_timeline_is_a_qa_log_in_which_text_stays_text(world):
    world.turn("add <img> to [it]", "```\n## Done\n```", world.edited("a.py"))
    world.turn("버튼 색을 바꿔줘", "바꿨습니다.")
    english, korean = world.ok("timeline", "--markdown").split("\n\n## ")
    assert english.partition(" - ")[2] == (
        "add \\<img\\> to \\[it\\]\n\n### Question\n\n```text\nadd <img> to [it]\n```\n\n"
        "### Result\n\n````text\n```\n## Done\n```\n````\n\n### Changed files\n\n```text\na.py\n```"
    )
    assert "### 질문" in korean


def test_guidance_follows_the_prompt_then_the_conversation_then_the_project(world):
    def is_korean(prompt, session=None):
        world.hook("PreCompact", session)
        return "참고 자료" in context_of(world.hook("UserPromptSubmit", session, prompt=prompt))

    neutral = "Implement the plan."
    world.page(
        "plan",
        "To implement a plan, start with its riskiest part. 계획 구현은 위험한 부분부터.",
        title="Implement plan",
    )
    assert world.ask(neutral)
    assert not is_korean(neutral)
    assert is_korean("implement plan 계획 구현", "one")
    assert is_korean(neutral, "one")
    assert not is_korean("implement a plan for me", "one")
    (world.root / "AGENTS.md").write_text("커밋 메시지는 영어로 씁니다.")
    assert is_korean(neutral)
    assert not is_korean(neutral, "one")
    world.write(".kit-state.json", b'{"preferredLanguage": "en"}')
    assert not is_korean(neutral)
    world.write("lorehook.json", '\ufeff{"preferredLanguage": "KO"}\r\n'.encode())
    assert is_korean(neutral)


def test_settings_that_cannot_be_read_are_named_and_cost_no_note(world):
    world.remember(JOBS)
    world.write("lorehook.json", b'{"documents": ["docs",]}')
    assert "line 1" in world.hook("SessionStart")["systemMessage"]
    assert JOBS in world.ask(JOBS_PROMPT)
    world.write("lorehook.json", b'{"preferredLanguage": "fr"}')
    assert "must be one of: en, ko" in world.ok("status")
    world.write("lorehook.json", b'{"document": []}')
    assert "'document' is not one of" in world.ok("status")


def test_the_goal_is_the_task_that_changed_files_and_is_handed_on(world):
    world.turn("What does the Makefile do?", "It builds.", session="old")
    work(world)
    world.turn("also run the linter", "Clean.", session="old")
    world.turn("continue", "Updated the orders.", world.edited("orders.py"))
    assert f"Goal: {GOAL}\nResult: Updated the orders." in world.ask("continue")
    assert f"Goal: {GOAL}\nQuestion: What does the Makefile do? / also run the linter" in world.start("old", "compact")


def test_only_what_is_left_for_later_opens_a_loop_and_the_user_can_reopen_one(world):
    answer = "I haven't done anything to the config. Todo is stored in localStorage."
    world.turn("We still need to add pagination, do it now", answer, world.edited("list.py"))
    for _ in range(2):
        world.turn("TODO: rotate the signing keys")
        assert [loop["text"] for loop in world.json("todo")["loops"]] == ["rotate the signing keys"]
        world.ok("todo", "done", "1")
