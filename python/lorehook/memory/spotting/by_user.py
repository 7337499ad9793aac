"""Requests to remember, preferences, corrections, decisions and procedures in a prompt."""

from __future__ import annotations

from lorehook._core import Pattern, telling_terms
from lorehook.memory.spotting import user_cues as cues
from lorehook.memory.spotting.lore import WINDOW, Lore, Passage, fitting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.spotting.cue import Cue
    from lorehook.memory.spotting.sentences import Sentence
    from lorehook.memory.work import Work

THRESHOLD = 3.0
# Per sentence that explains how things are.
EXPLAINS = 0.5
# No tool ran, so the prompt was more likely typed to tell the agent something.
NO_WORK = 0.5
# These three mark a piece of work, whose "must" and "never" are its own.
OPENS_WITH_TASK = -0.5
LONG_ANSWER = -1.0
FAULT_FIXED = -1.5
LONG_ANSWER_WORDS = 35
# With a cue of this weight, they do not count.
STRONG_CUE = 2.5
MIN_STEPS = 2
CORE_KINDS = ("milestone", "identity")

_POINTER = Pattern(r"\b(?:that|this|it)(?: (?:down|please|(?:to|in|for) .*))?[.!?]*$", r"이거|그거|방금")
_REQUEST_WORDS = Pattern(
    r"\b(?:remember|memori[sz]e|save|store|record|document|persist|capture|jot|note|write|add|wiki|memory|notes"
    r"|mind)\b",
    r"\b(?:future|reference|later|next|time|sessions?|decision|fix|steps|procedure|solution|cause|root|learned"
    r"|found)\b",
    r"(?:기억|메모|기록|저장|정리|추가|남겨|적어|위키|내용|방금|나중)\S*",
)


def find(prompt: list[Sentence], answer: list[Sentence], work: Work) -> Lore | None:
    found = [_cues_of(sentence) for sentence in prompt]
    passage = Passage(found)
    is_task = list(map(asks, prompt))
    told = [sentence for sentence, task in zip(prompt, is_task, strict=True) if not task]
    near = range(max(passage.start - 1, 0), min(passage.start + WINDOW, len(prompt)))
    score = passage.score + EXPLAINS * min(sum(prompt[at].explains and not is_task[at] for at in near), 2)
    if not score:
        return None
    if sum(sentence.is_numbered or cues.SEQUENCE.count(sentence) for sentence in told) >= MIN_STEPS:
        score += cues.SEQUENCE.weight
    score += sum(cue.weight for cue in cues.IN_ANSWER if told and any(map(cue.is_in, answer[:WINDOW])))
    score += NO_WORK * (not work.files and not work.actions)
    if score >= THRESHOLD and not any(cue in cues.CERTAIN for cue in passage.cues):
        # A task beside the passage has its own wording, which says nothing about the passage.
        weighed = [part for part, task, own in zip(prompt, is_task, found, strict=True) if own or not task]
        score += sum(cue.weight for cue in cues.IN_PROMPT if any(map(cue.is_in, weighed)))
    if all(cue.weight < STRONG_CUE for cue in passage.cues):
        score += OPENS_WITH_TASK * is_task[0] + FAULT_FIXED * bool(work.overcome)
        score += LONG_ANSWER * (sum(sentence.words for sentence in answer) > LONG_ANSWER_WORDS)
    if score < THRESHOLD:
        return None
    kind = passage.kind("fact")
    reach = len(prompt) if kind == "procedure" or cues.REQUEST in passage.cues else WINDOW + 1
    kept = [
        at
        for at in range(max(passage.start - WINDOW, 0), min(passage.start + reach, len(prompt)))
        if (not is_task[at] or prompt[at].is_numbered or _is_carrier(at, found, prompt))
        and (found[at] or telling_terms(prompt[at].text))
    ]
    sentences = fitting([prompt[at] for at in kept], sum(at < passage.start for at in kept))
    return Lore(sentences, kind, "user", "explicit" if cues.REQUEST in passage.cues else "high")


def revision(prompt: list[Sentence]) -> Lore | None:
    for sentence in statements(prompt[:WINDOW]):
        if sentence.words > 3 and cues.REVISES.is_in(sentence):
            return Lore([sentence], "fact", "user", "high", only_if_it_corrects=True)
    return None


def only_points(lore: Lore) -> bool:
    """As "save that to the wiki" does, which does not say what."""
    terms = telling_terms(_REQUEST_WORDS.replace(lore.text, " "))
    return not terms or (len(terms) == 1 and _POINTER.is_in(lore.text))


def asks(sentence: Sentence) -> bool:
    """For an answer or for work."""
    return sentence.is_question or cues.TASK.is_in(sentence)


def statements(prompt: list[Sentence]) -> list[Sentence]:
    return [sentence for sentence in prompt if not asks(sentence)]


def _cues_of(sentence: Sentence) -> list[Cue]:
    is_request = cues.REQUEST.is_in(sentence) and not (
        cues.NO_REQUEST.is_in(sentence) or (cues.ERRAND.is_in(sentence) and not cues.WIDELY.is_in(sentence))
    )
    found = [] if sentence.is_question else [cue for cue in cues.CUES if cue.is_in(sentence)]
    if found and not is_request and cues.PASSING.is_in(sentence):
        return []
    if any(cue.kind in CORE_KINDS for cue in found) and cues.LEADS_TO_TASK.is_in(sentence):
        found = [cue for cue in found if cue.kind not in CORE_KINDS]
    return [cues.REQUEST, *found] if is_request else found


def _is_carrier(at: int, found: list[list[Cue]], prompt: list[Sentence]) -> bool:
    """A command is itself the knowledge if it has cues, follows one that announces it, or is listed under one."""
    is_announced = at > 0 and any(cue.weight >= 2 for cue in found[at - 1]) and _only_announces(prompt[at - 1])
    is_announced |= at > 0 and bool(prompt[at].lead.strip()) and any(found[:at])
    return bool(found[at]) or (is_announced and not prompt[at].is_question)


def _only_announces(sentence: Sentence) -> bool:
    return sentence.text.endswith(":") or len(telling_terms(_REQUEST_WORDS.replace(sentence.text, " "))) <= 2
