"""`--git`: builds a copy of each revision, to be run in pairs."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ulpgate.compare.launch import Launch, Subject, end_group, ending
from ulpgate.compare.model import CompareError
from ulpgate.compare.repository import Repository
from ulpgate.modules import interpreter_of

_STANDARD_ERROR = 2


@dataclass(frozen=True)
class Recipe:
    """Paths are from the folder of a copy that matches the user's own."""

    program: str
    build: str | None
    python: str | None


@contextmanager
def built_revisions(
    repository: Repository,
    revisions: Sequence[str],
    pythons: Sequence[str | None],
    recipe: Recipe,
    keep_in: Path | None,
) -> Iterator[list[Subject]]:
    _check_paths(repository, recipe, pythons)
    commits = [repository.commit_of(revision) for revision in revisions]
    if "HEAD" in revisions and repository.has_uncommitted_changes():
        print("Uncommitted changes are not compared.", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="ulpgate-revisions-") as temporary:
        subjects: list[Subject] = []
        for revision, commit, python in zip(revisions, commits, pythons, strict=True):
            root = (keep_in or Path(temporary)).absolute() / commit[:12]
            folder = root / repository.prefix
            subject = Subject(
                name=f"{recipe.program} at {revision}" + (f" in {python}" if python else ""),
                path=str(folder / recipe.program),
                python=str(folder / recipe.python) if recipe.python else python,
                folder=folder,
                environment=_importing_from([folder, root], repository.environment),
            )
            if all(folder != earlier.folder for earlier in subjects):
                print(f"Preparing {revision} in {root}", file=sys.stderr, flush=True)
                repository.copy(commit, root)
                _build(subject, revision, recipe, repository)
            subjects.append(subject)
        yield subjects


def _check_paths(repository: Repository, recipe: Recipe, pythons: Sequence[str | None]) -> None:
    """A path that left the copy would compare one thing with itself."""
    for flag, path in (("--program", recipe.program), ("--python", recipe.python)):
        from_root = Path(os.path.normpath(repository.prefix / (path or "")))
        if from_root.is_absolute() or from_root.parts[:1] == ("..",):
            raise CompareError(f"{flag} takes a relative path within the repository, not {path}")
    for python in filter(None, pythons):
        interpreter_of(python)


def _importing_from(folders: list[Path], environment: dict[str, str]) -> dict[str, str]:
    """Or an installed version of the user's package would stand in for both revisions."""
    places = [str(place) for folder in folders for place in (folder / "src", folder)]
    places += filter(None, [environment.get("PYTHONPATH")])
    return environment | {"PYTHONPATH": os.pathsep.join(dict.fromkeys(places))}


def _build(subject: Subject, revision: str, recipe: Recipe, repository: Repository) -> None:
    if not subject.folder or not subject.folder.is_dir():
        raise CompareError(f"{revision} has no folder {repository.prefix}")
    if recipe.build:
        shell = Subject("sh", "sh", folder=subject.folder, environment=repository.environment)
        # Standard output is left to the report.
        process = Launch(shell, ["sh", "-c"]).start(
            [recipe.build], _STANDARD_ERROR, _STANDARD_ERROR
        )
        try:
            status = process.wait()
        finally:
            end_group(process, signal.SIGTERM)
        if status:
            raise CompareError(f"the build of {revision} ended with {ending(status)}")
    if not os.path.isfile(subject.path):
        hint = "after its build" if recipe.build else "in git; if it has to be built, add --build"
        raise CompareError(f"{revision} has no {recipe.program} {hint}")
