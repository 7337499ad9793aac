"""A project memory for coding agents."""

from lorehook._core import VERSION as __version__
from lorehook._core import redact

__all__ = ["__version__", "redact"]
