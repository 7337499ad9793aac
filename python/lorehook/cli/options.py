"""What commands have in common."""

import os
import sys
from pathlib import Path

import click

from lorehook._core import WIKI, InvalidError, Project
from lorehook.cli.terminal import counted, indexing_progress, note
from lorehook.wiki import Wiki

NAMED_BROKEN_PAGES = 5

workspace = click.option(
    "--workspace",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of the project.  [default: the current one]",
    metavar="DIR",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def find_project(workspace: Path | None) -> Project:
    start = workspace or Path.cwd()
    project = Project.find(start)
    if not project:
        raise InvalidError(f"there is no {WIKI}/ at or above {start}. Run `lorehook init` in the project.")
    return project


def open_wiki(project: Project, *, name_broken: bool = False) -> Wiki:
    with indexing_progress() as progress:
        wiki = Wiki.for_command(project, progress)
    broken = wiki.broken_pages() if name_broken else []
    for card in broken[:NAMED_BROKEN_PAGES]:
        note(f"Skipped {card['path']}: {card['problems'][0]}")
    if len(broken) > NAMED_BROKEN_PAGES:
        note(f"Skipped {counted(len(broken) - NAMED_BROKEN_PAGES, 'more broken page')}; `lorehook status` lists them.")
    return wiki


def text_of(words: tuple[str, ...]) -> str:
    """The words of a command line or, for `-`, standard input."""
    raw = sys.stdin.buffer.read() if words == ("-",) else os.fsencode(" ".join(words))
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidError(f"the text is not UTF-8 (at byte {error.start})") from None
