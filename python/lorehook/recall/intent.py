"""The two kinds of prompt that are about lorehook's own subject."""

from __future__ import annotations

from lorehook._core import Pattern

READ_CHARS = 200

_OPENING = r"^(?:(?:hi|hey|hello|ok|okay|so|now|please|let.?s|can (?:you|we)|could you)[,!. ]+)*"
_GO_ON = r"(?:continue|resume|proceed|carry on|go on|keep going|pick (?:it |this |that )?(?:back )?up)"
_CONTINUES = Pattern(
    rf"{_OPENING}{_GO_ON}(?: *[-.,!?—]*$| *[-.,!?—]+ | (?:please|with|from|where|on|our|work)\b)",
    rf"{_OPENING}(?:continue (?:\w+ing|the)|finish (?:up|it|what))\b",
    r"계속 ?(?:해|하자|하죠|진행|[.!?]*$)|이어서|이어 ?가|마저",
)
_ASKS_BACK = Pattern(
    r"\b(?:(?:we|you|i) (?:left|leave) off|where were we|where did we (?:stop|get))\b",
    r"\bwhat (?:were we|was i) (?:doing|working)",
    r"\b(?:our|from the) (?:last|previous) (?:session|conversation|chat)(?:\W*$|[.,?])",
    r"어디까지 (?:했|작업|진행)|하던 (?:거|것|작업)|(?:지난|이전|저번) ?대화",
)
# One of these is in each match. Looking for them first spares most prompts the patterns.
_HINTS = (
    *("continue", "resume", "proceed", "carry", "go on", "going", "pick", "finish", " off", "where", "what w"),
    *("last ", "previous", "계속", "이어", "마저", "어디까지", "하던", "대화"),
)
_UPKEEP_WORDS = ("wiki", "lorehook", "review queue", "maintenance queue", "위키", "검토 대기")


def continues(prompt: str, *, is_first: bool) -> bool:
    """A bare "continue" is about an earlier conversation only where this one has nothing to continue."""
    start = prompt[:READ_CHARS].strip().lower()
    if not any(hint in start for hint in _HINTS):
        return False
    return (is_first and _CONTINUES.is_in(start)) or _ASKS_BACK.is_in(start)


def is_about_upkeep(prompt: str) -> bool:
    start = prompt[:READ_CHARS].lower()
    return any(word in start for word in _UPKEEP_WORDS)
