"""The two kinds of prompt that are about lorehook's own subject."""

from __future__ import annotations

from lorehook._core import Pattern

READ_CHARS = 200

_CONTINUES = Pattern(
    r"^\W*(?:(?:ok|okay|so|now|please|let.?s|can (?:you|we)|could you)[, ]+)*"
    r"(?:(?:continue|resume|proceed|carry on|go on|keep going|pick (?:it |this |that )?(?:back )?up)"
    r"(?:\W*$|,? (?:please|with|from|where|on|the|our|that|work))|finish (?:up|it|what))",
    r"계속|이어서|이어 ?가|마저",
)
_ASKS_BACK = Pattern(
    r"\b(?:left off|leave off|where were we|where did we (?:stop|get)|what (?:were we|was i) (?:doing|working))",
    r"\b(?:last|previous) (?:session|conversation|chat)\b",
    r"어디까지 (?:했|작업|진행)|하던 (?:거|것|작업)|(?:지난|이전|저번) ?(?:대화|세션)",
)
# One of these is in each match. Looking for them first spares most prompts the patterns.
_HINTS = (
    *("continue", "resume", "proceed", "carry", "go on", "going", "pick", "finish", " off", "where", "what w"),
    *("last ", "previous", "계속", "이어", "마저", "어디까지", "하던", "대화", "세션"),
)
_UPKEEP_WORDS = ("wiki", "lorehook", "review queue", "maintenance queue", "위키", "검토 대기")
# "계속" also means "keeps on", as in a bug report, which is longer.
BARE_KOREAN_CHARS = 16


def continues(prompt: str, *, is_first: bool) -> bool:
    """A bare "continue" is about an earlier conversation only where this one has nothing to continue."""
    start = prompt[:READ_CHARS].lower()
    if not any(hint in start for hint in _HINTS):
        return False
    may_be_bare = is_first and (start.isascii() or len(start) <= BARE_KOREAN_CHARS or "이어" in start)
    return (may_be_bare and _CONTINUES.is_in(start)) or _ASKS_BACK.is_in(start)


def is_about_upkeep(prompt: str) -> bool:
    start = prompt[:READ_CHARS].lower()
    return any(word in start for word in _UPKEEP_WORDS)
