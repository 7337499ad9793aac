"""Finds the sentences of a turn that will matter later, with no model. docs/capture.md has the measurements.

It reads the prompt and the answer. Of the tools it knows only what failed and what passed, never what they printed.
"""

from __future__ import annotations

from lorehook._core import Pattern, telling_terms
from lorehook.memory.spotting import by_agent, by_user, user_cues
from lorehook.memory.spotting.lore import Lore, fitting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lorehook.memory.spotting.sentences import Sentence
    from lorehook.memory.work import Work

MIN_TERMS = 2
# An answer with no more terms than this only acknowledges.
BRIEF_ANSWER_TERMS = 8

_SUBJECT = Pattern(r"\b(?:about|regarding) |[^ ]+ (?:관련|얘기|에 대해)")
_DOUBT_WORDS = Pattern(
    r"\b(?:scratch|forget|ignore|disregard|wrong|rule|earlier|longer|true|applies|holds)\b",
    r"(?:아까|취소|잊어|말한|무시)\S*",
)


class Doubt:
    """The user takes back their own words (`is_own`), or objects to the agent's."""

    def __init__(self, subject: str, *, is_own: bool, names_subject: bool) -> None:
        self.subject = subject
        self.is_own = is_own
        self.names_subject = names_subject


def spot(
    prompt: list[Sentence], answer: list[Sentence], work: Work, earlier_answer: Callable[[], list[Sentence]]
) -> Lore | None:
    """What the user said goes first. `earlier_answer` gives the answer before, which "remember that" may mean."""
    lore = by_user.find(prompt, answer, work) or by_agent.find(prompt, answer, work)
    if lore and lore.signal == "explicit" and by_user.only_points(lore):
        is_brief = sum(len(telling_terms(sentence.text)) for sentence in answer) <= BRIEF_ANSWER_TERMS
        earlier = earlier_answer()
        meant = earlier if earlier and (is_brief or not (work.actions or work.files)) else answer
        found = by_agent.find([], meant, work)
        sentences = found.sentences if found else fitting([part for part in meant if by_agent.has_content(part)])
        lore = Lore(sentences, found.kind if found else "fact", "agreed", "explicit")
    return lore if lore and len(telling_terms(lore.text)) >= MIN_TERMS else None


def doubt(prompt: list[Sentence]) -> Doubt | None:
    for sentence in prompt[:2]:
        is_own = user_cues.RETRACTION.is_in(sentence)
        if is_own or user_cues.OBJECTION.is_in(sentence):
            subject = _DOUBT_WORDS.replace(sentence.text, " ")
            return Doubt(subject, is_own=is_own, names_subject=_SUBJECT.is_in(sentence.said))
    return None
