"""Compiles a subject, or one mutant of it, into a library that ulpgate_mutants can load."""

import hashlib
import json
import shlex
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from subjects import Subject

ROOT = Path(__file__).resolve().parents[2]
# Most of a small file's time goes to these, so they are compiled once.
HEADERS = "algorithm atomic bit cmath functional memory vector ulpgate/variant.h core/names.h"
AVX2_FLAGS = ("-march=haswell", "-maes", "-DHWY_COMPILE_ONLY_STATIC")


def command_in(build: Path) -> list[str]:
    """The build's own compiler and flags, with less optimisation."""
    entries = json.loads((build / "compile_commands.json").read_text())
    words = next(shlex.split(e["command"]) for e in entries if "mutants/drivers" in e["file"])
    kept = [word for word in words[: words.index("-o")] if not word.startswith(("-W", "-O"))]
    return [*kept, "-O1", "-w", "-fPIC", "-fvisibility=hidden", "-pipe"]


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:20]


class Compiler:
    """Keeps its libraries in the build folder until a source that they may read changes."""

    def __init__(self, build: Path) -> None:
        self.command = command_in(build)
        folders = ["include", "core", "impl_common", "impl_cpu"]
        headers = sorted(path for name in folders for path in (ROOT / name).rglob("*.h"))
        headers += sorted((ROOT / "impl_cpu" / "sort").glob("*.cpp"))  # A driver includes some.
        version = subprocess.check_output([self.command[0], "--version"], text=True)
        key = digest(version, HEADERS, *self.command, *(path.read_text() for path in headers))
        self.folder = build / "mutants" / key
        if not self.folder.exists():
            shutil.rmtree(self.folder.parent, ignore_errors=True)
            self.folder.mkdir(parents=True)

    def precompile(self, for_avx2: bool) -> None:
        header = self.header(for_avx2)
        if not Path(f"{header}.gch").exists():
            names = HEADERS.split() + (["immintrin.h"] if for_avx2 else [])
            header.write_text("".join(f"#include <{name}>\n" for name in names))
            command = [*self.flags(for_avx2), "-xc++-header", str(header), "-o", f"{header}.part"]
            subprocess.run(command, check=True)
            Path(f"{header}.part").replace(f"{header}.gch")

    def header(self, for_avx2: bool) -> Path:
        return self.folder / ("avx2.h" if for_avx2 else "plain.h")

    def flags(self, for_avx2: bool) -> list[str]:
        return [*self.command, *(AVX2_FLAGS if for_avx2 else ())]

    def library(self, subject: Subject, path: str, source: str) -> Path | str:
        """With `source` in place of the file `path`. Gives the errors if it does not compile."""
        files = {subject.driver: (ROOT / subject.driver).read_text(), path: source}
        library = self.folder / f"{digest(*files, *files.values())}.so"
        if library.exists():
            return library
        with TemporaryDirectory(dir=self.folder) as shadow:
            for name, text in files.items():
                Path(shadow, name).parent.mkdir(parents=True, exist_ok=True)
                Path(shadow, name).write_text(text)
            command = [
                *self.flags(subject.needs_avx2),
                *("-iquote", shadow, "-include", str(self.header(subject.needs_avx2))),
                *("-shared", f"{shadow}/{subject.driver}", "-o", f"{shadow}/made.so"),
            ]
            result = subprocess.run(command, capture_output=True, text=True)
            if result.returncode != 0:
                return result.stderr
            Path(shadow, "made.so").replace(library)
        return library
