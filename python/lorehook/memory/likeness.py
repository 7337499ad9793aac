"""Whether one statement repeats or corrects another, judged by their words alone."""

from __future__ import annotations

from lorehook._core import Pattern, excerpt, telling_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook._core import Card
    from lorehook.wiki import Wiki

# An agent that repeats a note rewords it, so this share of its terms is enough.
ECHO_SHARE = 0.7
# A statement that says it corrects something must share this much with it.
CORRECTED_SHARE = 0.5
TELLING_TERMS = 3
CANDIDATE_PAGES = 3

_NEGATION = Pattern(r"\b(?:no|not|never|cannot|dont|avoid|stop)\b|n['’]t\b|않|금지|없|(?:^| )안 |못 |지 ?[마말]")
_CORRECTS = Pattern(
    r"^(?:no|actually|wait|sorry)\b|\b(?:correction|update:|no longer|any ?more|i was wrong|scratch that|i meant)",
    r"\b(?:changed (?:my|our) minds?|after all)\b",
    r"정정|^아니|취소|잘못",
)
_CHANGES = Pattern(
    r"\b(?:now \w+s|now(?:[,.]|$)|instead|switch(?:ed|ing)|moved|changed to|replaced)", r"이제|바뀌|바꿨|변경됐"
)
_ADDS = Pattern(r"\b(?:also|as well|too[.!]|in addition)", r"추가로|게다가")
_REJECTED = Pattern(
    r"\b(?:not|instead of|rather than|no longer(?: uses?| needs?)?|(?:away|moved|moving|switch\w+) (?:from|off)"
    r"|stop using|(?:never|don.?t) use|drop(?:ped|ping)?) (?:the |with |use |on )?[^\s,;]+(?: \d\S*)?",
    r"\S+ ?(?:말고|대신|아니라|아니고)",
)
_CHOSEN = Pattern(r"\b(?:use|uses|using|prefer) [^\s,;]+", r"\S+ (?:써|쓰|사용)")
_REJECTING = Pattern(r"^(?:no longer(?: uses?| needs?)?|\w+) ", r"말고|대신|아니라|아니고")


class Gist:
    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = telling_terms(text)
        self.vocabulary = set(self.terms)

    @property
    def is_negative(self) -> bool:
        return _NEGATION.is_in(self.text)

    def restates(self, other: Gist) -> bool:
        """Says nothing more, and in the same order: "tabs, not spaces" is not "spaces, not tabs"."""
        theirs = iter(other.terms)
        is_part = bool(self.terms) and all(term in theirs for term in self.terms)
        # "Always use pnpm" is not said by every text that mentions pnpm.
        is_telling = len(self.terms) >= TELLING_TERMS or self.vocabulary == other.vocabulary
        return is_part and is_telling and not self._flips(other)

    def echoes(self, other: Gist) -> bool:
        new = self.vocabulary - other.vocabulary
        is_mostly_known = bool(self.terms) and len(new) <= (1 - ECHO_SHARE) * len(self.vocabulary)
        return is_mostly_known and not (any(map(str.isdigit, new)) and self.contradicts(other))

    def contradicts(self, other: Gist) -> bool:
        """The same sentence but for one value near its end, a "not", or which of two things is rejected."""
        if len(self.vocabulary & other.vocabulary) < 2:
            return False
        if self.vocabulary == other.vocabulary:
            mine, theirs = self._rejected(), other._rejected()
            return self._flips(other) or bool(mine and theirs and mine.isdisjoint(theirs))
        gone, new = other.vocabulary - self.vocabulary, self.vocabulary - other.vocabulary
        if not gone or not new or not all(term.isdigit() for term in gone | new):
            return False
        differing = [at for at, term in enumerate(other.terms) if term in gone]
        return 2 * differing[0] >= len(other.terms) - 1 and differing[0] >= 2

    def revises(self, other: Gist) -> bool:
        """Mostly the same words, and a sign that something has changed."""
        more = max(len(self.vocabulary), len(other.vocabulary))
        is_close = len(self._overturned_part(other)) > CORRECTED_SHARE * more
        is_announced = is_close and (_CHANGES.is_in(self.text) or _CORRECTS.is_in(self.text))
        return is_announced or self.contradicts(other) or self._rejects_choice_of(other)

    def corrects(self, other: Gist) -> bool:
        """For a statement that is known to be lasting, which needs less in common than `revises` asks."""
        shared = self._overturned_part(other)
        if (self._rejected() & shared) - other._rejected():
            return len(shared) >= CORRECTED_SHARE / 2 * len(other.vocabulary)
        is_close = len(shared) >= max(CORRECTED_SHARE * min(map(len, (self.vocabulary, other.vocabulary))), 1)
        return self.revises(other) or (is_close and _CORRECTS.is_in(self.text))

    def _rejects_choice_of(self, other: Gist) -> bool:
        """As "pnpm, not yarn" does to a short "always use yarn", with which it shares just that word."""
        chosen = {term for phrase in _CHOSEN.all(other.text) for term in telling_terms(phrase)} - other._rejected()
        unshared = [len(one.vocabulary - another.vocabulary) for one, another in ((self, other), (other, self))]
        return bool(chosen & self._rejected()) and max(unshared) < TELLING_TERMS + 1 and min(unshared) < 2

    def _overturned_part(self, other: Gist) -> set[str]:
        """The shared terms, or none if this can only be repeating the other or adding to it."""
        shared = self.vocabulary & other.vocabulary
        only_adds = _ADDS.is_in(self.text) or (shared == other.vocabulary and self.is_negative == other.is_negative)
        return set() if len(shared) < 2 or only_adds or self.restates(other) else shared

    def _rejected(self) -> set[str]:
        objects = (_REJECTING.replace(phrase, "") for phrase in _REJECTED.all(self.text))
        return {term for words in objects for term in telling_terms(words)}

    def _flips(self, other: Gist) -> bool:
        """One has a "not" that the other lacks. In a longer text, only the clause with these words counts."""
        clauses = other.text.replace(";", ",").replace(". ", ",").replace("\n", ",").split(",")
        same = next((part for part in clauses if self.vocabulary <= set(telling_terms(part))), None)
        return self.is_negative != _NEGATION.is_in(same) if same else self.is_negative and not other.is_negative


def nearby_passages(wiki: Wiki, gist: Gist) -> list[tuple[Card, Gist]]:
    """From each of the pages most like `gist`, the passage that is most like it."""
    weights, size = [(term, 1.0) for term in gist.vocabulary], 2 * len(gist.text) + 200

    def look() -> list[tuple[Card, Gist]]:
        cards = [hit["card"] for hit in wiki.index.rank(gist.text, CANDIDATE_PAGES)["hits"]]
        return [(card, Gist(excerpt(wiki.read(card["path"])["body"], weights, size))) for card in cards]

    return wiki.consult(look)
