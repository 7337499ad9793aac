"""`init`: creates a wiki, or adopts the one that is there without changing a file of it."""

from pathlib import Path

from lorehook._core import WIKI, Project
from lorehook.files import inside, write_atomically
from lorehook.wiki import INDEX_PAGE, MEMORY_PAGE, Wiki
from lorehook.wiki.blocks import without_generated

# Comments never reach a model, so these pages say nothing until somebody fills them in.
TEMPLATES = {
    MEMORY_PAGE: """\
---
title: Memory
type: context
status: draft
memory_type: semantic
last_updated: unknown
importance: 5
---
<!-- Every session starts with what you write here. Keep it to a few bullets, and link to pages for detail. -->

## Current Focus
""",
    INDEX_PAGE: """\
# Index

<!-- Every session is told the titles of the first few pages linked here, as in: - [[page-name]] -->
""",
}


def is_template(wiki: Wiki, path: str) -> bool:
    """Whether the page is still as `init` wrote it, apart from what `consolidate` adds."""
    is_known = path in TEMPLATES and any(card["path"] == path for card in wiki.index.find(path))
    return is_known and without_generated(wiki.index.source(path)).strip() == TEMPLATES[path].strip()


def project_for(start: Path, *, exactly: bool) -> Project:
    """The project that `start` is in or else, at the top of its repository, the one that `init` would create."""
    here = Project(start)
    return here if exactly else Project.find(start) or Project(here.top)


def initialise(project: Project) -> bool:
    """Returns whether the wiki is new."""
    is_new = not inside(Path(project.root), f"{WIKI}/wiki").is_dir()
    if is_new:
        for path, text in TEMPLATES.items():
            write_atomically(Path(project.wiki, path), text.encode())
    project.enable()
    return is_new
