"""Runs clang-tidy on the sources of a build, unless they have passed with all that they read.

python .ci/tidy.py CLANG_TIDY BUILD_FOLDER
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from pathlib import Path
from tempfile import NamedTemporaryFile

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ulpgate", "clang-tidy")
ROOT = Path.cwd()

# Sources that are read as one, since their headers cost as much as they do.
Unit = tuple[Path, ...]


def units_in(file: Path) -> list[Unit]:
    """A united file gives one for each folder, so that a change is read again with few others."""
    if file.parent.name != "united":
        return [(file,)]
    sources = [(file.parent / name).resolve() for name in re.findall('"(.*)"', file.read_text())]
    return [tuple(group) for _, group in groupby(sources, lambda source: source.parent)]


def commands_by_unit(build: Path) -> dict[Unit, list[str]]:
    """The .cu files are read as the tests compile them for the host."""
    commands: dict[Unit, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # Clang does not know GCC's options for scheduling.
        words = [word for word in shlex.split(entry["command"]) if not word.startswith("-fsched")]
        if Path(words[0]).name != "nvcc":
            for unit in units_in(Path(entry["file"])):
                commands.setdefault(unit, [*words[: words.index("-o")], f"-iquote{unit[0].parent}"])
    return commands


def lines_of(unit: Unit) -> dict[str, str]:
    """By FILE:NUMBER. The sources are pasted and not included, as many checks read only the main
    file. What an earlier one has included is left out."""
    lines: dict[str, str] = {}
    for source in unit:
        included = {line for line in lines.values() if line.startswith("#include")}
        for number, line in enumerate(source.read_text().splitlines(), 1):
            lines[f"{source}:{number}"] = "" if line in included else line
    return lines


def run_on(unit: Unit, before: list[str], after: list[str]) -> tuple[int, str]:
    with NamedTemporaryFile("w", suffix=".cpp") as pasted:
        lines = lines_of(unit)
        print(*lines.values(), sep="\n", file=pasted, flush=True)
        main_file = pasted.name if len(unit) > 1 else str(unit[0])
        result = subprocess.run([*before, main_file, *after], capture_output=True, text=True)
    places = ["", *lines]
    text = result.stdout + result.stderr
    return result.returncode, re.sub(rf"{pasted.name}:(\d+)", lambda at: places[int(at[1])], text)


@cache
def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if Path(path).exists() else ""


def files_read(unit: Unit, command: list[str]) -> list[str]:
    """Ours are named from the root, so that a checkout in any folder finds them."""
    _, rule = run_on(unit, [*command, "-w", "-M"], [])
    paths = [__file__, ".clang-tidy", *map(str, unit), *shlex.split(rule.replace("\\\n", ""))[2:]]
    return [path.removeprefix(f"{ROOT}/") for path in paths]


def main(clang_tidy: str, build: str) -> int:
    version = subprocess.check_output([clang_tidy, "--version"], text=True).partition("Host CPU")[0]
    CACHE.mkdir(parents=True, exist_ok=True)
    commands = commands_by_unit(Path(build))

    def check(unit: Unit) -> str:
        command = commands[unit]
        key = " ".join([version, *command, *map(str, unit)]).replace(str(ROOT), "")
        last_pass = CACHE / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
        if last_pass.exists():
            digests = json.loads(last_pass.read_text())
            if all(digest(path) == then for path, then in digests.items()):
                return "unchanged"
        digests = {path: digest(path) for path in files_read(unit, command)}
        options = ["--quiet", "--config-file=.clang-tidy"]
        status, complaints = run_on(unit, [clang_tidy, *options], ["--", *command[1:]])
        if status != 0:
            print(complaints, flush=True)
            return "failed"
        whole = last_pass.with_suffix(f".{os.getpid()}")
        whole.write_text(json.dumps(digests))
        whole.replace(last_pass)
        return "passed"

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(check, sorted(commands, key=len, reverse=True)))
    print(", ".join(f"{outcomes.count(each)} {each}" for each in ("passed", "unchanged", "failed")))
    return int("failed" in outcomes or not outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
