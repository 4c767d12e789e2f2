"""Copies commits out of a git repository, and writes nothing in it."""

import os
import subprocess
import sys
from pathlib import Path

from ulpgate.compare.model import CompareError

_SUBMODULE_MODE = "160000"


class Repository:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise CompareError(f"{folder} is not a folder")
        self._folder = folder.resolve()
        self.environment = dict(os.environ)
        # In a git hook, these would point every command at the user's repository and index.
        for name in self._git(folder, "rev-parse", "--local-env-vars").split():
            self.environment.pop(name, None)
        self._git_dir = self._git_dir_of(self._folder)
        # The way from the root to `folder`.
        self.prefix = Path(self._git(folder, "rev-parse", "--show-prefix"))
        self._root = (self._folder / self._git(folder, "rev-parse", "--show-cdup")).resolve()

    def commit_of(self, revision: str) -> str:
        words = ["rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
        try:
            return self._git(self._folder, *words)
        except CompareError as error:
            is_shallow = self._git(self._folder, "rev-parse", "--is-shallow-repository") == "true"
            hint = "; this is a shallow clone, so fetch it first" * is_shallow
            raise CompareError(f"{revision!r} is not a commit in {self._root}{hint}") from error

    def has_uncommitted_changes(self) -> bool:
        if self._git(self._folder, "rev-parse", "--is-inside-work-tree") != "true":
            return False
        # Without this option, `status` rewrites the index.
        return bool(self._git(self._folder, "--no-optional-locks", "status", "--porcelain", "-uno"))

    def copy(self, commit: str, target: Path) -> None:
        self._copy(self._git_dir, self._root, commit, target)

    def _copy(self, git_dir: Path, work_tree: Path, commit: str, target: Path) -> None:
        """Unlike `git worktree` this leaves no trace, and unlike an archive it knows its commit."""
        target.mkdir(parents=True, exist_ok=True)
        hashes = "sha1" if len(commit) == 40 else "sha256"
        self._git(target, "init", "--quiet", "--template=", f"--object-format={hashes}")
        # Version 2 serves a commit that no branch points at.
        fetch = ["-c", "protocol.version=2", "fetch", "--depth=1", "--no-recurse-submodules"]
        self._git(target, *fetch, "--quiet", str(git_dir), commit)
        checkout = ["-c", "core.hooksPath=/dev/null", "checkout", "--no-recurse-submodules"]
        self._git(target, *checkout, "--quiet", "--force", "--detach", commit)

        for path, pinned in self._submodules(target).items():
            source = self._git_dir_of_submodule(git_dir, work_tree / path, target, path)
            if not source:
                print(f"The submodule {path} is not checked out, so stays empty.", file=sys.stderr)
                continue
            try:
                self._copy(source, work_tree / path, pinned, target / path)
            except CompareError as error:
                raise CompareError(
                    f"cannot copy commit {pinned[:12]} of the submodule {path}; fetch it first "
                    f"({error})"
                ) from error

    def _submodules(self, copy: Path) -> dict[str, str]:
        """The commit at each path."""
        entries = self._git(copy, "ls-files", "--stage", "-z").split("\0")
        links = [entry.split("\t", 1) for entry in entries if entry.startswith(_SUBMODULE_MODE)]
        return {path: facts.split()[1] for facts, path in links}

    def _git_dir_of_submodule(
        self, git_dir: Path, checked_out: Path, copy: Path, path: str
    ) -> Path | None:
        if (checked_out / ".git").exists():
            return self._git_dir_of(checked_out)
        if not (copy / ".gitmodules").exists():
            return None
        # One that has since been moved or removed is still kept under its name.
        for setting in self._git(copy, "config", "--file=.gitmodules", "--list", "-z").split("\0"):
            key, _, value = setting.partition("\n")
            kept = git_dir / "modules" / key.removeprefix("submodule.").removesuffix(".path")
            if key.endswith(".path") and value == path and kept.is_dir():
                return kept
        return None

    def _git_dir_of(self, folder: Path) -> Path:
        return Path(self._git(folder, "rev-parse", "--absolute-git-dir"))

    def _git(self, folder: Path, *words: str) -> str:
        try:
            result = subprocess.run(
                ["git", *words],
                cwd=folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
        except OSError as error:
            raise CompareError(f"git cannot be run: {error.strerror}") from error
        if result.returncode:
            cause = os.fsdecode(result.stderr).strip().partition("\n")[0]
            raise CompareError(f"git failed in {folder}: {cause.removeprefix('fatal: ')}")
        return os.fsdecode(result.stdout).removesuffix("\n")
