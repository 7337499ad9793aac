"""`import`: what a project already knows. It runs on request only, and a second run adds only what is new."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Report:
    transcripts: int = 0
    turns: int = 0
    queued: int = 0
    pages: int = 0
    documents: list[str] = field(default_factory=list)
    # Pages of an export that were not written, since another text has their path.
    differing: list[str] = field(default_factory=list)
    # How many of what were left out, by the reason.
    skipped: Counter[str] = field(default_factory=Counter)
