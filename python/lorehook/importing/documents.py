"""Makes a project's own documents searchable where they are, by listing them in its settings."""

from pathlib import Path

from lorehook import _core, config
from lorehook._core import WIKI, InvalidError, Project
from lorehook.config import Config
from lorehook.files import inside, read_text, write_atomically

USUAL_FOLDERS = ("docs", "doc", "documentation", "adr", "adrs", "decisions", "architecture", "rfcs")


def usual(project: Project) -> list[Path]:
    folders = (path for path in sorted(Path(project.root).iterdir()) if path.name.lower() in USUAL_FOLDERS)
    return [folder for folder in folders if project.locate(folder) and _has_markdown(folder)]


def add(project: Project, paths: list[Path]) -> list[str]:
    """Returns those that were not listed yet."""
    settings = Config(project)
    if paths and settings.problems:
        raise InvalidError(f"{settings.problems[0]}. Fix it and try again.")
    listed = [project.locate(path) for path in settings.documents]
    new = []
    for path in paths:
        relative = project.locate(path.absolute())
        if not relative or Path(relative).parts[0] == WIKI:
            raise InvalidError(f"{path} must be a folder or a file inside {project.root}, and outside {WIKI}/")
        if not _has_markdown(path):
            raise InvalidError(f"{path} holds no Markdown")
        if not any(other and Path(relative).is_relative_to(other) for other in listed):
            listed.append(relative)
            new.append(relative)
    if new:
        file = inside(Path(project.root), config.FILE)
        text = (read_text(file).removeprefix("\ufeff") if file.exists() else "").strip() or "{}"
        if not settings.lists_documents:
            text = _core.json_append(text, [], "documents", [])
        for relative in new:
            text = _core.json_append(text, ["documents"], None, relative)
        write_atomically(file, f"{text}\n".encode())
    return new


def _has_markdown(path: Path) -> bool:
    return any(file.suffix.lower() in (".md", ".markdown") for file in (path.rglob("*") if path.is_dir() else [path]))
