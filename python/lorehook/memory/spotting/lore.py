"""What a turn taught, and how cues are added up to find it."""

from __future__ import annotations

from lorehook._core import Pattern
from lorehook.memory import IDENTITY, LASTING, MILESTONE
from lorehook.memory.spotting.sentences import joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.queue import Kind, Signal, Speaker
    from lorehook.memory.spotting.cue import Cue
    from lorehook.memory.spotting.sentences import Sentence

# Cues add up over this many sentences and no more, so that a long message does not pass by its length.
WINDOW = 3
MAX_CHARS = 900

_REQUEST_ITSELF = Pattern(
    r"^(?:(?:ok|oh|and|also|please|pls|(?:can|could) you)[, ]+)*"
    r"(?:remember|note|keep in mind|don.?t forget|for future reference)(?: this| that)?"
    r"(?: for (?:later|next time|the future))?(?:,? please)?(?: *[-:,—.]+\s+| that )",
    r"^(?:이거 |이것 )?(?:꼭 )?(?:기억|메모|기록)해 ?(?:둬|줘|주세요|두세요)? *[:,.]\s*",
)
_PLAIN_OPENINGS = ("the", "a", "an", "we", "our", "always", "never")


class Lore:
    def __init__(
        self,
        sentences: list[Sentence],
        kind: Kind,
        speaker: Speaker,
        signal: Signal,
        *,
        only_if_it_corrects: bool = False,
    ) -> None:
        self.sentences = sentences
        self.kind = kind
        self.speaker = speaker
        self.signal = signal
        self.only_if_it_corrects = only_if_it_corrects

    @property
    def text(self) -> str:
        text = _REQUEST_ITSELF.replace(joined(self.sentences), "")
        # Any other word may be a name, whose case matters.
        return text[:1].upper() + text[1:] if text.partition(" ")[0] in _PLAIN_OPENINGS else text

    @property
    def importance(self) -> int:
        return {"milestone": MILESTONE, "identity": IDENTITY}.get(self.kind, LASTING)


class Passage:
    """The run of sentences whose cues, each counted once, weigh the most. `cues` has a list for each sentence."""

    def __init__(self, cues: list[list[Cue]]) -> None:
        self.start = 0
        self.cues: list[Cue] = []
        self.score = 0.0
        for start in (number for number, own in enumerate(cues) if own):
            found = list(dict.fromkeys(cue for own in cues[start : start + WINDOW] for cue in own))
            if (score := sum(cue.weight for cue in found)) > self.score:
                self.start, self.cues, self.score = start, found, score

    def kind(self, default: Kind) -> Kind:
        kinds = {cue.kind: cue.weight for cue in self.cues if cue.kind and cue.kind != "fact"}
        return max(kinds, key=kinds.__getitem__) if kinds else default


def fitting(sentences: list[Sentence], centre: int = 0) -> list[Sentence]:
    """As many as there is room for: from `centre` on, and then the ones before it."""
    start, end, room = centre, centre, MAX_CHARS
    while end < len(sentences) and (end == centre or len(sentences[end].text) <= room):
        room -= len(sentences[end].text)
        end += 1
    while start and len(sentences[start - 1].text) <= room:
        start -= 1
        room -= len(sentences[start].text)
    return sentences[start:end]
