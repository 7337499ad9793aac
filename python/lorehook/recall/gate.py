"""Decides whether a page is worth the model's attention. docs/recall.md has the measurements.

A ranking score only orders pages: it grows with the wiki and with the prompt. Evidence is that score,
rescaled so that it can be held against a threshold.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from lorehook._core import Hit, Ranking

# Any one word can match by chance, so the best counts for less than those that confirm it.
BEST_WORD_SHARE = 0.5
# The further terms of one word (`user` in `load_user`, a Korean word's other syllables) add less.
SAME_WORD_SHARE = 0.5
# A long prompt and a long page both give chance more to work with. A long page's title does not.
PROMPT_LENGTH_POWER = 0.4
PAGE_LENGTH_POWER = 0.5
USUAL_PAGE_TERMS = 70
PAGE_TERMS_RANGE = (40, 1000)
# A page that scores no better than the third of the others stands out less.
CROWD_PENALTY = 0.2
CROWD_RANK = 3


def threshold(pages: int) -> float:
    """Rises slowly, since the best of many pages matches better by chance than the best of few."""
    return float(0.425 * max(pages, 1) ** 0.042)


def evidence(ranking: Ranking) -> list[float]:
    """For each hit."""
    terms, hits, unit = ranking["terms"], ranking["hits"], ranking["unique_weight"]
    asked = sum(_by_word((term["group"], min(term["weight"], unit)) for term in terms)) / unit
    scale = unit * (asked + 2) ** PROMPT_LENGTH_POWER

    def of(hit: Hit) -> float:
        length = min(max(hit["length"], PAGE_TERMS_RANGE[0]), PAGE_TERMS_RANGE[1]) / USUAL_PAGE_TERMS
        in_body = length**PAGE_LENGTH_POWER
        words = _by_word(
            (terms[match["term"]]["group"], match["score"] / (min(in_body, 1) if match["in_head"] else in_body))
            for match in hit["matches"]
        )
        matched = sum(words) - (1 - BEST_WORD_SHARE) * max(words, default=0)
        others = [other["score"] for other in hits if other is not hit]
        crowd = min(others[CROWD_RANK - 1] / hit["score"], 1) if len(others) >= CROWD_RANK else 0
        return float(matched * (1 - CROWD_PENALTY * crowd) / scale)

    return [of(hit) for hit in hits]


def _by_word(scores: Iterable[tuple[int, float]]) -> list[float]:
    words: dict[int, list[float]] = {}
    for word, score in scores:
        words.setdefault(word, []).append(score)
    return [max(parts) + SAME_WORD_SHARE * (sum(parts) - max(parts)) for parts in words.values()]
