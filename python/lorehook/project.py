"""Finds the wiki that a folder belongs to, and where its private state lives.

Git is never run: that takes longer than a whole hook, and a repository's configuration can name programs.
"""

from __future__ import annotations

import os

from lorehook._core import digest

WIKI = "llm-wiki"


class Checkout:
    """A git working tree."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.git_dir = self.common_dir = os.path.join(top, ".git")
        if not os.path.isdir(self.git_dir):
            self.git_dir = self.common_dir = _follow(top, ".git")
            if os.path.isfile(os.path.join(self.git_dir, "commondir")):
                self.common_dir = _follow(self.git_dir, "commondir")

    @classmethod
    def around(cls, folder: str) -> Checkout | None:
        while not os.path.exists(os.path.join(folder, ".git")):
            if folder == (folder := os.path.dirname(folder)):
                return None
        return cls(folder)

    @property
    def main_top(self) -> str | None:
        """The main working tree, if this is a linked one."""
        top, name = os.path.split(self.common_dir)
        return top if self.git_dir != self.common_dir and name == ".git" else None

    @property
    def is_submodule(self) -> bool:
        return self.git_dir == self.common_dir and f"{os.sep}modules{os.sep}" in self.git_dir.partition(".git")[2]


class Project:
    def __init__(self, root: str, checkout: Checkout | None) -> None:
        self.root = root
        self.checkout = checkout
        self.top = checkout.top if checkout else root
        self.wiki = os.path.join(root, WIKI)
        if checkout:
            self.state = os.path.join(checkout.common_dir, "lorehook")
            # Git removes a worktree's index with the worktree. A monorepo may hold several wikis.
            name = f"index-{digest(root.removeprefix(checkout.top))}"
            self.index = os.path.join(checkout.git_dir, "lorehook", name)
        else:
            self.state = os.path.join(self.wiki, ".lorehook")
            self.index = os.path.join(self.state, "index")

    @classmethod
    def find(cls, start: str) -> Project | None:
        """The nearest wiki at or above `start`, without leaving its repository.

        A submodule with no wiki of its own uses its parent's, and a linked worktree its main checkout's.
        """
        folder = os.path.realpath(start)
        checkout = Checkout.around(folder)
        while not _has_wiki(folder):
            if checkout and folder == checkout.top:
                if checkout.main_top:
                    return cls.find(checkout.main_top) if os.path.isdir(checkout.common_dir) else None
                return cls.find(os.path.dirname(folder)) if checkout.is_submodule else None
            if folder == (folder := os.path.dirname(folder)):
                return None
        return cls(folder, checkout)

    @property
    def enabled(self) -> bool:
        """Whether this user ran `init` here."""
        try:
            state = os.lstat(self.state)
        except OSError:
            return False
        is_own = os.name != "posix" or state.st_uid == os.geteuid()
        # Nothing that is cloned lands in `.git`. An unpacked archive could bring the folder, but not its inode.
        return is_own and (self.checkout is not None or os.path.exists(self._seal(state)))

    def enable(self) -> None:
        if os.path.lexists(self.state) and not self.enabled:
            # What came with an archive, or from another user, may hold links to anywhere.
            os.rename(self.state, f"{self.state}-foreign-{os.urandom(4).hex()}")
        os.makedirs(self.state, mode=0o700, exist_ok=True)
        if not self.checkout:
            with open(os.path.join(self.state, ".gitignore"), "wb") as ignore, open(self._seal(), "wb"):
                ignore.write(b"*\n")

    def _seal(self, state: os.stat_result | None = None) -> str:
        return os.path.join(self.state, f"enabled-{(state or os.lstat(self.state)).st_ino}")


def _has_wiki(folder: str) -> bool:
    wiki = os.path.join(folder, WIKI)
    return os.path.isdir(os.path.join(wiki, "wiki")) and not os.path.islink(wiki)


def _follow(folder: str, name: str) -> str:
    """The folder that one of git's pointer files names."""
    with open(os.path.join(folder, name), "rb") as pointer:
        target = os.fsdecode(pointer.readline(4096)).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(folder, target))
