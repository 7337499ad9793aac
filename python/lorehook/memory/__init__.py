"""Private state, shared by the worktrees of one clone: the journal, the review queue and open loops."""

DAY = 24 * 3600

# How much a turn matters, from 1 to 10.
FLOOR = 3
ROUTINE = 5
LASTING = 6
MILESTONE = 7
IDENTITY = 8
# From here up, every session is told.
CORE = MILESTONE
