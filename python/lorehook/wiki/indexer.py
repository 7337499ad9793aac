"""Works off a large backlog in a process of its own, which exits when it is done."""

import subprocess
import sys

from lorehook._core import Index, Project


def start(project: Project, others: list[str]) -> None:
    if Index.is_being_saved(project.index):
        return
    program = f"import sys; sys.path[:] = {sys.path!a}; from {__name__} import run; run(*sys.argv[1:])"
    # With none of the hook's pipes, or the host would wait for it.
    subprocess.Popen(
        [sys.executable, "-ISc", program, project.wiki, project.index, *others],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def run(wiki: str, folder: str, *others: str) -> None:
    try:
        if not Index.is_being_saved(folder):
            Index(wiki, others, None).save(folder, "full")
    except Exception as error:
        from lorehook import log

        log.record("indexer", error)
