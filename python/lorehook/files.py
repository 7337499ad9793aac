"""The one way that notes and settings are written."""

import os
import stat
from pathlib import Path

from lorehook._core import InvalidError


def write_atomically(path: Path, content: bytes, mode: int | None = None) -> None:
    """A reader sees the old file or the new one. An existing file keeps its mode unless `mode` is given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode is None and path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
    # The leading dot keeps it out of the index.
    temporary = path.with_name(f".lorehook-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def inside(root: Path, relative: str) -> Path:
    """`root / relative`, refused if a symbolic link leads there: a cloned repository can aim one anywhere."""
    path = root / relative
    if Path(os.path.realpath(path)) != path:
        raise InvalidError(f"{path} is reached through a symbolic link, which lorehook does not follow")
    return path
