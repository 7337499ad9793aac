"""Decisions, root causes, traps and procedures in an agent's answer."""

from __future__ import annotations

from lorehook._core import Pattern
from lorehook.memory.spotting import agent_cues as cues
from lorehook.memory.spotting.lore import WINDOW, Lore, Passage, fitting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.spotting.sentences import Sentence
    from lorehook.memory.work import Work

# Lower than for the user's words, since an agent's conclusion that nobody reviews expires.
THRESHOLD = 2.5
# A command failed, and later passed.
BACKED = 2.0
# The user reported a fault and the agent changed code, or a command was run again after an edit.
HALF_BACKED = 1.0
# For every so many words that explain how things are, up to three times.
EXPLAINS = 0.5
EXPLAINING_WORDS = 11
# The agent ran commands, and lists them as steps.
LISTS_STEPS = 2.0
MIN_STEPS = 3

_CAUSE_HEADING = Pattern(r"^(?:root cause|cause|diagnosis|findings?|what (?:happened|was|went)|원인)")
_DECISION_HEADING = Pattern(r"^(?:decision|결정)$")
_CLOSING_HEADING = Pattern(r"^(?:verif|test|check|next|remaining|still|not done|검증|확인|테스트|남은|다음)")


def find(prompt: list[Sentence], answer: list[Sentence], work: Work) -> Lore | None:
    has_worked = bool(work.actions or work.files)
    is_delegated = any(map(cues.DELEGATES.is_in, prompt[:WINDOW]))
    if not (
        has_worked or is_delegated or any(map(cues.LABELLED.is_in, answer)) or any(map(cues.ASKS_BACK.is_in, prompt))
    ):
        return _under_decision_heading(answer)  # Anything else is general knowledge, or a guess.
    said = [
        part for part in answer if part.is_numbered or not (part.is_question or _CLOSING_HEADING.is_in(part.heading))
    ]
    found = [[cue for cue in cues.CUES if cue.is_in(sentence)] for sentence in said]
    for sentence, own in zip(said, found, strict=True):
        if _CAUSE_HEADING.is_in(sentence.heading):
            own.append(cues.CAUSE)
    passage = Passage(found)
    kept = [
        at
        for at, part in enumerate(said)
        if found[at] or part.is_numbered or ("`" in part.text and work.overcome) or not cues.REPORT.is_in(part)
    ]
    near = [said[at] for at in kept if passage.start - 1 <= at < passage.start + WINDOW]
    words = sum(sentence.words for sentence in near if sentence.explains)
    score = passage.score + EXPLAINS * min(words // EXPLAINING_WORDS, 3)
    is_repair = work.reran_after_edit or (bool(work.files) and _reports_fault(prompt[:WINDOW]))
    kind = passage.kind("fix" if work.overcome or is_repair else "fact")
    if work.actions and sum(map(_is_step, said)) + any(map(cues.ASKS_HOW.is_in, prompt)) >= MIN_STEPS:
        score, kind = score + LISTS_STEPS, "procedure"
    score += BACKED if work.overcome else HALF_BACKED if is_repair else -EXPLAINS if kind == "fix" else 0
    if is_delegated and kind in ("fact", "decision"):
        score, kind = score + cues.DELEGATES.weight, "decision"
    if score < THRESHOLD or (kind == "fix" and any(map(cues.SLIP.is_in, said[: passage.start + WINDOW]))):
        return _under_decision_heading(answer)
    first = 0 if kind == "procedure" or (kind == "fix" and passage.start <= WINDOW) else max(passage.start - 1, 0)
    last = len(said) if kind == "procedure" else passage.start + WINDOW + 1
    sentences = fitting([said[at] for at in kept if first <= at < last])
    return Lore(sentences, kind, "agent", "high" if work.overcome or cues.LABELLED in passage.cues else "low")


def has_content(sentence: Sentence) -> bool:
    return sentence.is_numbered or not (sentence.is_question or cues.REPORT.is_in(sentence))


def _reports_fault(prompt: list[Sentence]) -> bool:
    return any(map(cues.SYMPTOM.is_in, prompt)) and not any(map(cues.ORDERS_FEATURE.is_in, prompt))


def _is_step(sentence: Sentence) -> bool:
    is_listed = sentence.is_numbered or cues.SEQUENCE.is_in(sentence)
    return is_listed and ("`" in sentence.text or sentence.is_korean) and not cues.NARRATION.is_in(sentence)


def _under_decision_heading(answer: list[Sentence]) -> Lore | None:
    sentences = [part for part in answer if part.heading and _DECISION_HEADING.is_in(part.heading)]
    return Lore(fitting(sentences), "decision", "agent", "low") if sentences else None
