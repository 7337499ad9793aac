import pytest
from hypothesis import settings

from world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """Not even a test that calls lorehook in process can reach the real home."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_STATE_HOME", "ANTHROPIC_MODEL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def bare(tmp_path):
    """A home and a git repository in which lorehook has never run."""
    return World(tmp_path)


@pytest.fixture
def world(bare):
    """The same, initialised and installed for Codex."""
    bare.ok("init")
    bare.ok("install", "codex")
    return bare
