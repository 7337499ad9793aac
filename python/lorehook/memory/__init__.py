"""Private state, shared by the worktrees of one clone."""
