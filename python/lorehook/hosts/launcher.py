"""The script that installed hooks run.

Settings hold one fixed command, because Codex revokes its trust in a command that changes. What does
change, the interpreter and the import paths, is recorded in the launcher that the command names.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import platformdirs

import lorehook
from lorehook.files import write_atomically
from lorehook.hosts import NAMES
from lorehook.hosts.wire import PROBE

RELATIVE_PATH = ".local/share/lorehook/hook"
MAX_SHEBANG_BYTES = 127

PROGRAM = """\
# Written by lorehook, which rewrites it when it stops working.
import sys

sys.path += {paths!a}
try:
    from lorehook.hooks import run
except ImportError:  # A new Python version moves the packages of its environment.
    import site

    site.main()
    from lorehook.hooks import run
run(sys.argv[1:])
"""


def command(host: str) -> str:
    """Reads the same in sh, bash, zsh and fish, and exits 0 whatever has become of the launcher."""
    return f'"$HOME/{RELATIVE_PATH}" {host} 2>/dev/null || true'


def location() -> Path:
    return Path.home() / RELATIVE_PATH


def write() -> None:
    if not _is_current():
        write_atomically(location(), _script(), mode=0o700)


def ensure() -> None:
    """Write the launcher, unless the one that is there runs another copy of this version."""
    if not _is_current() and running_version(NAMES[0]) != lorehook.__version__:
        write()


def repair() -> None:
    if location().parent.is_dir():
        ensure()


def running_version(host: str) -> str | None:
    """Run the command as a host would, and return the version of lorehook that answers."""
    probe = json.dumps({"hook_event_name": PROBE})
    try:
        done = subprocess.run(command(host), shell=True, input=probe.encode(), capture_output=True, timeout=10, check=False)
        return str(json.loads(done.stdout)["systemMessage"])
    except (subprocess.TimeoutExpired, ValueError, LookupError, TypeError):
        return None


def _is_current() -> bool:
    return os.access(location(), os.X_OK) and location().read_bytes() == _script()


def _script() -> bytes:
    paths = [os.path.dirname(package.__path__[0]) for package in (lorehook, platformdirs)]
    program = PROGRAM.format(paths=list(dict.fromkeys(paths)))
    python = shlex.quote(sys.executable)
    # -I keeps the repository and the environment off the import path. -S skips `site`, which is slow.
    shebang = f"#!{python} -IS"
    if python == sys.executable and len(shebang) <= MAX_SHEBANG_BYTES:
        return os.fsencode(f"{shebang}\n{program}")
    # A shebang cannot quote, so this path costs the start of a shell.
    return os.fsencode(f'#!/bin/sh\nexec {python} -ISc {shlex.quote(program)} "$@"\n')
