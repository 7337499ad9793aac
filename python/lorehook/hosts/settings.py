"""Adds lorehook's hooks to a host's settings file and takes them out again, changing no other byte."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NoReturn

from lorehook import _core
from lorehook._core import InvalidError
from lorehook.files import inside, read_text, write_atomically
from lorehook.hosts import launcher
from lorehook.hosts.wire import Host

# Part of what Codex trusts, so it never changes.
TIMEOUT_SECONDS = 10
# Payloads of these kinds are understood, but no hook is installed for them.
NOT_WIRED = ("permission", "probe")
BOM = "\ufeff"

State = Literal["installed", "partial", "absent"]


@dataclass(frozen=True)
class Removal:
    changed: bool
    moved_others: bool = False


def user_folder(host: Host) -> Path:
    return Path(os.environ.get(host.home_variable) or Path.home() / host.settings_folder)


class Settings:
    """One host's settings file: the user's or, given `root`, a project's."""

    def __init__(self, host: Host, root: Path | None = None) -> None:
        self.host = host
        self.command = launcher.command(host.name)
        self.events = [name for name, kind in host.events.items() if kind not in NOT_WIRED]
        if root:
            self.path = inside(root, f"{host.settings_folder}/{host.settings_name}")
        else:
            # Dotfile managers link to the file, and the link must survive.
            self.path = (user_folder(host) / host.settings_name).resolve()
        # What was there but empty before the install, which an uninstall could not otherwise tell from ours.
        self._receipt = launcher.folder() / "receipts" / f"{_core.digest(str(self.path))}.json"

    def state(self) -> State:
        missing = self._missing(self._parse(self._read()[1]))
        return "installed" if not missing else "absent" if missing == self.events else "partial"

    def install(self) -> bool:
        """Returns whether the file changed."""
        bom, text = self._read()
        document = self._parse(text)
        missing = self._missing(document)
        if not missing:
            return False
        if missing == self.events:
            self._write_receipt(text, document)
        text = text if text.strip() else "{}\n"
        if "hooks" not in document:
            text = _core.json_append(text, [], "hooks", {})
        # Always last: Codex ties its trust in a hook to the hook's position.
        group = {"hooks": [{"type": "command", "command": self.command, "timeout": TIMEOUT_SECONDS}]}
        for event in missing:
            if event in document.get("hooks", {}):
                text = _core.json_append(text, ["hooks", event], None, group)
            else:
                text = _core.json_append(text, ["hooks"], event, [group])
        self._write(bom, text)
        return True

    def uninstall(self) -> Removal:
        bom, text = self._read()
        document = self._parse(text)
        found = list(self._ours(document))
        if not found:
            return Removal(changed=False)
        before = self._read_receipt()
        moved_others = False
        for handler in reversed(found):
            path = _outermost_ours(document, handler, before)
            if not path:
                self.path.unlink()
                break
            holder = _at(document, path[:-1])
            del holder[path[-1]]
            moved_others |= isinstance(path[-1], int) and path[-1] < len(holder)
            text = _core.json_remove(text, path)
            if not holder:
                was = before[_name(path[:-1])]
                text = _core.json_replace(text, path[:-1], was) if was.strip() else was
        else:
            self._write(bom, text)
        self._receipt.unlink(missing_ok=True)
        return Removal(changed=True, moved_others=moved_others)

    def _ours(self, document: dict[str, Any]) -> Iterator[list[str | int]]:
        for event, groups in document.get("hooks", {}).items():
            for group_number, group in enumerate(groups):
                for number, handler in enumerate(group.get("hooks", [])):
                    if handler.get("command") == self.command:
                        yield ["hooks", event, group_number, "hooks", number]

    def _missing(self, document: dict[str, Any]) -> list[str]:
        wired = {path[1] for path in self._ours(document)}
        return [event for event in self.events if event not in wired]

    def _read(self) -> tuple[str, str]:
        """The byte order mark, if any, and the text after it."""
        text = read_text(self.path) if self.path.exists() else ""
        return BOM * text.startswith(BOM), text.removeprefix(BOM)

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            document = json.loads(text, object_pairs_hook=_without_repeats) if text.strip() else {}
        except (ValueError, RecursionError) as error:
            self._refuse(f"is not strict JSON, which {self.host.title} needs ({error})")
        if not isinstance(document, dict):
            self._refuse("does not hold a JSON object")
        if unknown := [key for key in document if self.host.root_keys and key not in self.host.root_keys]:
            self._refuse(f'has the key "{unknown[0]}", for which {self.host.title} rejects the whole file')
        if not isinstance(document.get("hooks", {}), dict):
            self._refuse('has a "hooks" that is not an object')
        for event, groups in document.get("hooks", {}).items():
            if not _is_objects(groups) or not all(_is_objects(group.get("hooks", [])) for group in groups):
                self._refuse(f'has a "{event}" that is not a list of hook groups')
        return document

    def _refuse(self, cause: str) -> NoReturn:
        raise InvalidError(f"{self.path} {cause}. It was left as it is; fix it and try again.")

    def _write(self, bom: str, text: str) -> None:
        self._parse(text)
        write_atomically(self.path, (bom + text).encode())

    def _write_receipt(self, text: str, document: dict[str, Any]) -> None:
        paths: list[list[str | int]] = [[], ["hooks"]] if "hooks" in document else [[]]
        paths += [["hooks", event] for event in document.get("hooks", {})]
        empty = {
            _name(path): _core.json_source(text, path) if text.strip() else text
            for path in paths
            if self.path.exists() and not _at(document, path)
        }
        write_atomically(self._receipt, json.dumps(empty).encode())

    def _read_receipt(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._receipt.read_bytes()))
        except (OSError, ValueError):  # A teammate installed it, say.
            return {}


def _at(document: Any, path: list[str | int]) -> Any:
    for step in path:
        document = document[step]
    return document


def _outermost_ours(document: dict[str, Any], path: list[str | int], before: dict[str, str]) -> list[str | int]:
    """Climbs from a handler through the containers that hold nothing else and were not there before."""
    while path and _name(path[:-1]) not in before:
        # A group's matcher goes with its handlers.
        if len(_at(document, path[:-1])) > 1 and path[3:] != ["hooks"]:
            break
        path = path[:-1]
    return path


def _name(path: list[str | int]) -> str:
    return "/".join(map(str, path))


def _is_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise ValueError(f'the key "{key}" is given twice')
    return dict(pairs)
