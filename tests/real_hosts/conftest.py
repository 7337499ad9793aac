import tempfile
from pathlib import Path

import pytest

from world import World


@pytest.fixture
def bare():
    """Outside /tmp, which Codex's sandbox leaves writable."""
    with tempfile.TemporaryDirectory(prefix="lorehook-", dir="/var/tmp") as base:
        yield World(Path(base).resolve(), home="the user's home", root="my $app")
