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
    from typing import TypeAlias

    from lorehook.memory.spotting.sentences import Sentence
    from lorehook.memory.work import Work

    # A prompt and its answer.
    Exchange: TypeAlias = tuple[list[Sentence], list[Sentence]]

# An answer with no more terms than this only acknowledges.
BRIEF_ANSWER_TERMS = 3

_DOUBT_WORDS = Pattern(
    r"\b(?:scratch|forget|ignore|disregard|wrong|rule|earlier|longer|true|applies|holds|oops|wait)\b",
    r"(?:아까|취소|잊어|말한|말했|말씀|무시|잘못|방금|그건|그거)\S*",
)


class Doubt:
    """The user takes back their own words (`is_own`), or objects to the agent's."""

    def __init__(self, subject: str, *, is_own: bool) -> None:
        self.subject = subject
        self.is_own = is_own


def spot(prompt: list[Sentence], answer: list[Sentence], work: Work, earlier: Callable[[], Exchange]) -> Lore | None:
    """What the user said goes first. `earlier` gives the turn before, which "remember that" may mean."""
    lore = by_user.find(prompt, answer, work) or by_agent.find(prompt, answer, work)
    if lore and lore.signal == "explicit" and by_user.only_points(lore):
        lore = _pointed_at(answer, work, *earlier())
    return lore if lore and len(telling_terms(lore.text)) > (lore.speaker == "agent") else None


def _pointed_at(answer: list[Sentence], work: Work, said: list[Sentence], replied: list[Sentence]) -> Lore:
    if work.actions or work.files:
        said, replied = (said, replied) if _only_acknowledges(answer) else ([], answer)
    told = by_user.statements(said)
    if told and _only_acknowledges(replied):
        return Lore(fitting(told), "fact", "user", "explicit")
    found = by_agent.find([], replied or answer, work)
    sentences = (
        found.sentences if found else fitting([part for part in replied or answer if by_agent.has_content(part)])
    )
    return Lore(sentences, found.kind if found else "fact", "agreed", "explicit")


def _only_acknowledges(answer: list[Sentence]) -> bool:
    is_brief = sum(len(telling_terms(sentence.text)) for sentence in answer) <= BRIEF_ANSWER_TERMS
    return is_brief or user_cues.ACKNOWLEDGED.is_in(answer[0])


def doubt(prompt: list[Sentence]) -> Doubt | None:
    for sentence in prompt[:2]:
        is_own = user_cues.RETRACTION.is_in(sentence)
        if is_own or user_cues.OBJECTION.is_in(sentence):
            subject = _DOUBT_WORDS.replace(sentence.text, " ")
            return Doubt(subject, is_own=is_own)
    return None
