"""`--out-dir`: every format and both sides' rows, from one measurement."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from ulpgate.compare.model import CompareError, Comparison, Verdict
from ulpgate.compare.output.json_report import render_json
from ulpgate.compare.output.junit import render_junit
from ulpgate.compare.output.markdown import render_markdown
from ulpgate.compare.output.text import render_text
from ulpgate.escaping import printable
from ulpgate.results import write_results

UNDECIDED_FILE = "inconclusive.txt"


def _undecided_names(comparison: Comparison) -> str:
    return "".join(f"{printable(f.case)}\n" for f in comparison.having(Verdict.INCONCLUSIVE))


_ROW_FILES = ("base.csv", "head.csv")
_REPORTS: dict[str, Callable[[Comparison], str]] = {
    "report.txt": render_text,
    "report.md": render_markdown,
    "report.json": render_json,
    "junit.xml": render_junit,
    UNDECIDED_FILE: _undecided_names,
}


def prepare_folder(folder: Path, inputs: Sequence[Path], force: bool) -> None:
    """Before measuring, so that a measurement is never lost for want of a place to keep it."""
    existing = [folder / name for name in (*_ROW_FILES, *_REPORTS) if (folder / name).exists()]
    for path in existing:
        if any(given.exists() and path.samefile(given) for given in inputs):
            raise CompareError(f"--out-dir would overwrite the input {path}; name another folder")
    if existing and not force:
        raise CompareError(f"{existing[0]} exists; name another --out-dir, or add --force")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CompareError(f"cannot write in the folder {folder}: {error.strerror}") from error


def write_folder(comparison: Comparison, folder: Path) -> None:
    for name, source in zip(_ROW_FILES, (comparison.base, comparison.head), strict=True):
        write_results(source.rows, folder / name)
    for name, render in _REPORTS.items():
        (folder / name).write_text(render(comparison), encoding="utf-8")
