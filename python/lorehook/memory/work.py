"""What a turn's steps add up to."""

from __future__ import annotations

from lorehook._core import WIKI, Pattern
from lorehook.memory.steps import MAX_FILES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorehook.memory.steps import Step

MAX_ACTIONS = 12
MAX_CHECKS = 6

_VERIFIES = Pattern(
    r"tests?\b|\b(?:jest|playwright|cypress|rspec|phpunit|nox|tox|lint|eslint|ruff|mypy|clippy|vet|tsc|typecheck)\b",
    r"\b(?:build|check|verify|validate|doctor|e2e)\b",
)
_DURABLE_PAGE = Pattern(rf"^{WIKI}/(?:wiki|procedures)/.*\.md$")
_EPISODIC_PAGE = Pattern(rf"^{WIKI}/wiki/(?:queries/|context/|log\.md)")
# What stands before the program in a command.
_PRELUDE = Pattern(r"^(?:\w+=\S* +|cd \S+ *&& *|sudo +|time +)+")


class Work:
    def __init__(self, steps: list[Step]) -> None:
        edited = list(dict.fromkeys(step.text for step in steps if step.kind == "edit"))
        self.files = edited[-MAX_FILES:]
        done = [step for step in steps if step.kind not in ("edit", "read")] or steps
        self.actions = list(dict.fromkeys(_described(step) for step in done if step.kind != "edit"))[-MAX_ACTIONS:]
        outcomes = {step.text: step.kind for step in steps if step.kind in ("passed", "failed")}
        self.checks = [text for text, kind in outcomes.items() if kind == "passed" and _VERIFIES.is_in(text)]
        del self.checks[:-MAX_CHECKS]
        self.wrote_a_page = any(step.kind == "page" for step in steps) or any(
            WIKI in path and _DURABLE_PAGE.is_in(path) and not _EPISODIC_PAGE.is_in(path) for path in edited
        )
        # The first failure of a program that passed later on.
        self.overcome = _overcome(steps)
        # Where a host gives no exit code, this may be all that shows of a failure.
        self.reran_after_edit = _reran_after_edit(steps)


def _described(step: Step) -> str:
    return f"{step.text} (failed{': ' * bool(step.error)}{step.error})" if step.kind == "failed" else step.text


def _overcome(steps: list[Step]) -> Step | None:
    failures: dict[str, Step] = {}
    for step in steps:
        if step.kind == "failed":
            failures.setdefault(_program(step.text), step)
        elif failures and step.kind == "passed" and (failure := failures.get(_program(step.text))):
            return failure
    return None


def _reran_after_edit(steps: list[Step]) -> bool:
    ran: set[str] = set()
    before_edit: set[str] = set()
    for step in steps:
        if step.kind == "edit":
            before_edit |= ran
            ran = set()
        elif step.kind == "passed":
            if step.text in before_edit:
                return True
            ran.add(step.text)
    return False


def _program(command: str) -> str:
    return _PRELUDE.replace(command, "").partition(" ")[0]
