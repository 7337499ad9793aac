"""Splits a chat message, which is far less tidy than a page, into sentences."""

from __future__ import annotations

from lorehook._core import Pattern

_LIST_MARKER = Pattern(r"^(?:[-*+•]|\d{1,2}[.)]) +")
_HEADING = Pattern(r"^#{1,6} |^\*\*[^*.]{1,40}\*\*:?$")
_SENTENCE_END = Pattern(r"""[.!?]["'’”)*]* +|[。！？] *""")
_ABBREVIATIONS = ("e.g. ", "i.e. ", " vs. ", " etc. ", " approx. ")
# What is quoted or set as code is mentioned, not said.
_MENTION = Pattern(r"""`[^`]*`|"[^"]*"|“[^”]*”|(?:^| )'[^']{1,60}'(?:\B|$)""")
_OPENERS = Pattern(
    r"^(?:(?:ok(?:ay)?|oh|ah|ugh|hmm|and|also|but|please|pls|hey)[, ]+|(?:so|right|yes|yeah|well|now), )+"
)
_PASTED = Pattern(r"^(?:\[?\d\d[-/:\d]{4}|at \S+[(:]|file \"|[$>|{}<]|(?:info|warn|warning|error|debug|fatal)\b[]:])")
_QUESTION = Pattern(
    r"^(?:what(?:'?s| is| are| does)|how (?:do|does|many|much|can)|(?:do|did|does|is|are|has|have) (?:you|we|anyone"
    r"|it|this|that|there|the))\b",
)
_PERSONAL = Pattern(r"^(?:i|you)\b|\b(?:me|my|please)\b|^(?:제가|내가)")
EXPLAINING_WORDS = 9


class Sentence:
    def __init__(self, text: str, lead: str, heading: str, *, is_code: bool = False) -> None:
        self.text = text
        # What joins it to the one before: a space, or a line break and any list marker.
        self.lead = lead
        self.heading = heading
        self.is_code = is_code
        said = _MENTION.replace(text, " _") if any(mark in text for mark in "`\"“'") else text
        # What cues are looked for in.
        self.said = "" if is_code else _OPENERS.replace(said.replace("’", "'").replace("**", "").strip(), "")
        self.is_korean = not text.isascii() and any("가" <= character <= "힣" for character in self.said)

    @property
    def is_question(self) -> bool:
        return self.said.endswith("?") or _QUESTION.is_in(self.said)

    @property
    def words(self) -> int:
        """Two Korean words say about what three English ones do."""
        return (self.said.count(" ") + 1) * (3 if self.is_korean else 2) // 2

    @property
    def explains(self) -> bool:
        """It is long enough to, and is not about the two who are talking."""
        return self.words >= EXPLAINING_WORDS and not _PERSONAL.is_in(self.said)

    @property
    def is_numbered(self) -> bool:
        return self.lead.strip()[:1].isdigit()


def split(message: str) -> list[Sentence]:
    """A fenced block is one sentence that says nothing. Headings, tables, quotes and log lines are left out."""
    sentences: list[Sentence] = []
    heading = ""
    for number, block in enumerate(message.split("```")):
        if number % 2:
            sentences.append(Sentence(f"```{block}```", "\n", heading, is_code=True))
            continue
        for line in filter(None, map(str.strip, block.split("\n"))):
            if _HEADING.is_in(line):
                heading = line.strip("#*: ")
            elif not _PASTED.is_in(line):
                _, marker, rest = _LIST_MARKER.partition(line)
                for at, text in enumerate(_of_line(rest if marker else line)):
                    sentences.append(Sentence(text, " " if at else f"\n{marker}", heading))
    return sentences


def joined(sentences: list[Sentence]) -> str:
    text = "".join(sentence.lead + sentence.text for sentence in sentences).strip()
    return text if "\n" in text else _LIST_MARKER.replace(text, "")


def _of_line(line: str) -> list[str]:
    texts, text = [], ""
    while line:
        before, end, line = _SENTENCE_END.partition(line)
        text += before + end
        if not line or not (text.endswith(_ABBREVIATIONS) or text.count("`") % 2 or text.count('"') % 2):
            texts.append(text.strip())
            text = ""
    return texts
