"""Work that a turn says is still to do."""

from __future__ import annotations

from lorehook._core import Pattern, telling_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.spotting.sentences import Sentence

MAX_PER_TURN = 4

_LABEL = (
    r"(?:still to do|left to do|still open|to.?do|remaining(?: work)?|what.?s left|not done(?: yet)?|follow.?ups?"
    r"|남은 (?:작업|일|것)|할 일|후속 (?:작업|조치))"
)
_HEADING = Pattern(rf"^[*_ :]*{_LABEL}[*_ :]*$")
_IN_ANSWER = Pattern(
    rf"^[*_ :]*{_LABEL}(?:\**:\**|[은는]) +|^[*_ :]*(?:what.?s left|remaining work|still to do) (?:is|are) +",
    r"\b(?:still (?:needs?|have|has) to|still needs|remains? to be|(?:is|are) still (?:missing|to do|outstanding))\b",
    r"\b(?:haven.?t|have not|hasn.?t been|not) (?:yet )?(?:implemented|written|migrated|wired)\b",
    r"남아 있습니다|남았습니다|아직 .{0,30}(?:구현|작성|적용)(?:하지|되지) 않",
)
_IN_PROMPT = Pattern(
    r"^[*_ :]*(?:remind me (?:later |tomorrow )?to|to.?do:|(?:later|next time),? we (?:need|have) to|할 일:) *",
    r"나중에 .{0,40}(?:해야|하자)",
)
_MAY_BE_FOR_NOW = Pattern(r"\bwe still (?:need|have) to\b")


def in_prompt(prompt: list[Sentence], *, is_done: bool) -> list[str]:
    """ "We still need to" also introduces the task at hand, so it counts only where no file changed."""
    return _found(prompt, _IN_PROMPT) or ([] if is_done else _found(prompt, _MAY_BE_FOR_NOW))


def in_answer(answer: list[Sentence]) -> list[str]:
    return _found(answer, _IN_ANSWER)


def _found(sentences: list[Sentence], cue: Pattern) -> list[str]:
    texts = []
    heading, is_listing = "", False
    for sentence in sentences:
        if sentence.heading != heading:
            heading, is_listing = sentence.heading, _HEADING.is_in(sentence.heading)
        if is_listing and sentence.lead.strip():
            texts.append(sentence.text)
        elif sentence.lead != " " and _HEADING.is_in(sentence.said):
            is_listing = True
        elif cue.is_in(sentence.said) and not sentence.is_question:
            before, label, rest = cue.partition(sentence.text)
            texts.append(rest if not before and label.endswith(" ") else sentence.text)
        elif sentence.lead == "\n":
            is_listing = False
    return [text for text in texts if telling_terms(text)][:MAX_PER_TURN]
