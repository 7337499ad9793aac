"""What each kind of event does. A handler imports what it needs, so that tool hooks stay light."""

from __future__ import annotations

from lorehook._core import VERSION, WIKI, Index, Project, digest
from lorehook.hosts import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lorehook.hosts import Kind
    from lorehook.memory.session import Session
    from lorehook.recall.packet import Packet


def handle(event: Event, context_limit: int) -> Reply:
    if event.kind == "probe":
        return Reply(notice=VERSION)
    handler = HANDLERS.get(event.kind)
    project = Project.find(event.cwd) if handler else None
    if not handler or not project:
        return Reply()
    if not project.enabled:
        return _invite(project) if event.kind in ("session_start", "prompt") else Reply()
    return handler(event, project, context_limit) or Reply()


def _session_start(event: Event, project: Project, limit: int) -> Reply:
    from lorehook.recall.orientation import broken_pages_notice, orient
    from lorehook.wiki import Wiki

    wiki = Wiki.for_hook(project, thorough=True)
    session = _session(event, project)
    if event.source in ("compact", "clear"):
        session.forget_shown()
    packet = _packet(event, project, session, limit)
    wiki.consult(lambda: orient(wiki, packet))
    notice = broken_pages_notice(wiki)
    # A fork has a new id, but inherits its parent's orientation.
    context = "" if event.source == "fork" else packet.render()
    return Reply(context, notice if notice and session.claim(digest(notice)) else "")


def _prompt(event: Event, project: Project, limit: int) -> Reply | None:
    if not event.prompt:
        return None
    from lorehook.recall.prompt import recall
    from lorehook.wiki import Wiki

    wiki = Wiki.for_hook(project)
    packet = _packet(event, project, _session(event, project), limit)
    wiki.consult(lambda: recall(wiki, event.prompt, packet))
    return Reply(packet.render())


def _before_tool(event: Event, project: Project, limit: int) -> None:
    # A subagent gets no prompt event, and its start event does not say what it is to do.
    if event.spawned:
        _session(event, project).leave_task(event.spawned.role, event.spawned.task)


def _subagent_start(event: Event, project: Project, limit: int) -> Reply:
    from lorehook.recall.orientation import standing_notes
    from lorehook.recall.prompt import recall
    from lorehook.wiki import Wiki

    wiki = Wiki.for_hook(project)
    session = _session(event, project)
    task = session.take_task(event.subagent.role) if event.subagent else ""
    packet = _packet(event, project, session, limit)
    wiki.consult(lambda: recall(wiki, task, packet))
    wiki.consult(lambda: standing_notes(wiki, packet))
    return Reply(packet.render())


def _after_tool(event: Event, project: Project, limit: int) -> None:
    if event.tool and event.tool.kind != "read" and WIKI in f"{event.cwd} {event.tool.arguments}":
        Index.mark_edited(project.index)


def _before_compact(event: Event, project: Project, limit: int) -> None:
    # Not after: Claude Code starts the compacted session first, and a subagent's has no start.
    _session(event, project).forget_shown()


HANDLERS: dict[Kind, Callable[[Event, Project, int], Reply | None]] = {
    "session_start": _session_start,
    "prompt": _prompt,
    "before_tool": _before_tool,
    "after_tool": _after_tool,
    "tool_failed": _after_tool,
    "before_compact": _before_compact,
    "subagent_start": _subagent_start,
}


def _session(event: Event, project: Project) -> Session:
    from lorehook.memory.session import Session

    conversation = event.session and f"{event.host} {event.session}"
    return Session(project, conversation, event.subagent.id if event.subagent else "")


def _packet(event: Event, project: Project, session: Session, limit: int) -> Packet:
    from lorehook.recall.packet import Packet

    return Packet(project, event.cwd, session.claim, limit)


def _invite(project: Project) -> Reply:
    """Once per clone. The mark is kept in the user's folder, since the clone has not opted in."""
    from lorehook import log

    try:
        (log.user_state() / f"invited-{digest(project.state)}").touch(exist_ok=False)
    except FileExistsError:
        return Reply()
    return Reply(notice=f"This project has notes in {WIKI}/. Run `lorehook init` to have them recalled here.")
