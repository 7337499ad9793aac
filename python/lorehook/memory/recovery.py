"""A conversation's state in a plain file, for when the store could not take its checkpoint."""

from __future__ import annotations

from lorehook._core import redact, variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook._core import Project

MAX_CHARS = 3000


def leave(project: Project, conversation: str, text: str) -> None:
    import os

    for file in _files(project, conversation):
        try:
            os.makedirs(os.path.dirname(file), mode=0o700, exist_ok=True)
            with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as packet:
                packet.write(redact(text)[:MAX_CHARS].encode())
            return
        except OSError as error:
            from lorehook import log

            log.record("recovery packet", error)


def take(project: Project, conversation: str) -> str:
    for file in _files(project, conversation):
        try:
            with open(file, "rb") as packet:
                text = packet.read().decode(errors="replace")
            import os

            os.unlink(file)
            return redact(text)
        except OSError:
            continue
    return ""


def _files(project: Project, conversation: str) -> list[str]:
    """Whatever stopped the store may stop its folder too."""
    home = variable("HOME")
    folders = [project.state, *([f"{home}/.local/state/lorehook"] if home else [])]
    return [f"{folder}/recovery-{conversation}" for folder in folders]
