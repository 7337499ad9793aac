"""A way of speaking that makes it more, or less, likely that a sentence will matter later."""

from __future__ import annotations

from lorehook._core import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.queue import Kind
    from lorehook.memory.spotting.sentences import Sentence


class Cue:
    """`english` matches whole words, and `korean` anywhere. Both are lists of regular expressions."""

    def __init__(self, weight: float, english: list[str], korean: list[str], kind: Kind | None = None) -> None:
        self.weight = weight
        self.kind = kind
        self._english = Pattern(rf"\b(?:{'|'.join(english)})(?:\W|$)") if english else None
        self._korean = Pattern(*korean) if korean else None

    def is_in(self, sentence: Sentence) -> bool:
        if sentence.is_korean and self._korean and self._korean.is_in(sentence.said):
            return True
        # A Korean sentence may open in English, as in "Decision: …".
        may_be_english = not sentence.is_korean or sentence.said[:4].isascii()
        return may_be_english and self._english is not None and self._english.is_in(sentence.said)

    def count(self, sentence: Sentence) -> int:
        pattern = self._korean if sentence.is_korean else self._english
        return len(pattern.all(sentence.said)) if pattern else 0
