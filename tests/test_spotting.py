"""Which turns are durable, and which of their sentences are kept."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capture import measure
from corpus import TURNS
from lorehook._core import Pattern
from lorehook.memory import spotting
from lorehook.memory.spotting import agent_cues, sentences, unfinished, user_cues
from lorehook.memory.spotting.cue import Cue
from lorehook.memory.steps import Step
from lorehook.memory.work import Work

EDIT = [Step("edit", "a.py")]
REPAIR = [Step("failed", "make test"), Step("edit", "a.py"), Step("passed", "make test")]


def spot(prompt, answer="Done.", steps=EDIT, earlier="", told=""):
    return spotting.spot(
        sentences.split(prompt),
        sentences.split(answer),
        Work(steps),
        lambda: (sentences.split(told), sentences.split(earlier)),
    )


@pytest.mark.parametrize(
    ("prompt", "kind", "importance", "text"),
    [
        ("Remember: the kiosk needs Node 18.", "fact", 6, "The kiosk needs Node 18."),
        ("can you remember that staging is wiped on Sundays?", "fact", 6, "staging is wiped on Sundays?"),
        ("Remember this:\n- use port 81\n- check the VPN", "fact", 6, "- use port 81\n- check the VPN"),
        ("Remember to run make relock after every upgrade.", "fact", 6, None),
        ("기억해둬: 배포는 화요일에만 해.", "fact", 6, "배포는 화요일에만 해."),
        ("배포는 화요일에만 한다고 위키에 기록해줘", "fact", 6, None),
        ("Fix the footer. From now on, open PRs as drafts.", "preference", 6, "From now on, open PRs as drafts."),
        ("Never edit the generated client.", "preference", 6, None),
        ("Always use pnpm.", "preference", 6, None),
        ("Remember: use tabs.", "fact", 6, "use tabs."),
        ("No, we use pnpm, not npm.", "fact", 6, None),
        ("Don't use emojis in commit messages.", "preference", 6, None),
        ("I prefer small commits.", "preference", 6, None),
        ("No, we use pnpm here, not npm.", "preference", 6, None),
        ("앞으로 커밋 메시지는 영어로 써줘", "preference", 6, None),
        ("We decided to keep Postgres, because nobody can run Kafka.", "decision", 6, None),
        ("**Decision:** webhooks are at-least-once.", "decision", 6, None),
        ("큐는 pg-boss로 가기로 했어. 이미 Postgres를 쓰고 있어서.", "decision", 6, None),
        ("To release, first tag it, then wait for the wheel, then deploy the workers.", "procedure", 6, None),
        ("We shipped version 2 to all clinics.", "milestone", 7, None),
        ("I'm the Android lead, and new to Go.", "identity", 8, None),
    ],
)
def test_what_users_say(prompt, kind, importance, text):
    lore = spot(prompt)
    assert (lore.kind, lore.importance, lore.speaker, lore.text) == (kind, importance, "user", text or prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "Save the file.",
        "save this to out.csv",
        "do not record this",
        "Don't add this to the wiki, it is only a guess.",
        "I don't remember why we did that.",
        "Do you remember if we always pushed first?",
        "Remember to delete that print before you finish.",
        "move the 'Remember me' checkbox down",
        'translate "Always check your mirrors. Never speed."',
        "For now, always skip the slow tests.",
        "The timer should turn red, and it must never show on untimed quizzes.",
        "```\n# Remember this: always use tabs\n```",
        "We just released 2.3 and the login page is broken, fix it.",
        "I'm a backend developer, explain this CSS to me.",
        "Make sure the date is not in the future.",
        "Fix the bug: whenever we click save the page reloads.",
        "Stop running the dev server.",
        "Remember the user's last selected tab in localStorage.",
        "Store the parsed config in memory so we don't reread it.",
        "버튼을 앞으로 옮겨줘",
        "코드 정리해줘",
        "파일 저장해줘",
        "기억이 안 나네",
    ],
)
def test_what_is_no_request(prompt):
    assert spot(prompt) is None


@pytest.mark.parametrize("label", ["Decision: ", "**Decision:** ", "- Decision: ", "## Decision\n", "결정: "])
def test_an_agents_labelled_decision(label):
    lore = spot("which queue?", f"{label}use pg-boss, since we run Postgres.", [])
    assert (lore.kind, lore.speaker) == ("decision", "agent")


def test_a_root_cause_needs_a_failure_that_then_passed_and_must_be_more_than_a_slip():
    cause = "The root cause was a stale lock left by the old worker."
    lore = spot("look at the build", f"Done. {cause} All tests pass.", REPAIR)
    assert (lore.kind, lore.signal, lore.text) == ("fix", "high", cause)
    for steps in ([], EDIT, REPAIR[:2], REPAIR[::-1]):
        assert spot("look at the build", cause, steps) is None
    assert spot("look at the build", "The root cause was a typo in the import.", REPAIR) is None


def test_a_request_that_only_points_keeps_the_answer_it_points_at():
    earlier = "The kiosk reads its clock from the till. Want me to change that?"
    lore = spot("save that to the wiki", "OK.", [], earlier)
    assert (lore.speaker, lore.text) == ("agreed", "The kiosk reads its clock from the till.")
    lore = spot(
        "Remember that.", "OK.", [], "Got it, I will connect to the staging database there.", "Staging is on 5433."
    )
    assert (lore.speaker, lore.text) == ("user", "Staging is on 5433.")


@pytest.mark.parametrize("table", [agent_cues, user_cues])
def test_every_pattern_compiles_and_has_no_empty_alternative(table):
    cues = [cue for value in vars(table).values() for cue in (value if isinstance(value, tuple) else [value])]
    for cue in (cue for cue in cues if isinstance(cue, Cue)):
        assert not any(map(cue.is_in, sentences.split("zq\n쀍\n(zq)")))
    with pytest.raises(Exception, match="is wrong"):
        Pattern("(").is_in("")


@given(
    st.lists(
        st.sampled_from([*"`\"'.?\n#*-1. 가", "```", "remember that ", "Decision: ", "always use ", "Todo: "])
    ).map("".join)
)
def test_kept_sentences_are_the_messages_own(message):
    split = sentences.split(message)
    assert all(sentence.text in message for sentence in split if not sentence.is_code)
    assert all(text in message for text in unfinished.in_answer(split))
    lore = spot(message, message, REPAIR, message)
    assert not lore or {sentence.text for sentence in lore.sentences} <= {sentence.text for sentence in split}


@pytest.mark.parametrize(("name", "least_recalled"), [("fleet", 0.65), ("farm", 0.7), ("tickets", 0.78)])
def test_labelled_turns(name, least_recalled):
    """The floors sit a little under the figures in docs/capture.md."""
    durable, others, recalled = measure(TURNS / f"{name}.jsonl")
    assert durable >= 0.9
    assert others <= 0.06
    assert recalled >= least_recalled
