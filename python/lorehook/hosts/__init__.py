"""One module per host. A host's wire format ends here: the rest of lorehook sees an `Event`."""

from __future__ import annotations

import sys

from lorehook._core import InvalidError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.hosts.wire import Host

NAMES = ("codex", "claude")


def named(name: str) -> Host:
    """Imports only the host that is asked for."""
    if name not in NAMES:
        raise InvalidError(f"unknown host {name!r}; choose from {', '.join(NAMES)}")
    module = f"{__name__}.{name}"
    __import__(module)
    host: Host = sys.modules[module].HOST
    return host
