"""Runs clang-tidy on each source of a build, unless it has passed before with all that it reads.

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
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ulpgate", "clang-tidy")
ROOT = Path.cwd()


def sources_in(file: Path) -> list[Path]:
    """A united file is taken apart: many checks read only the main file, and this also shows that
    each source includes what it needs."""
    if file.parent.name != "united":
        return [file]
    return [(file.parent / name).resolve() for name in re.findall('"(.*)"', file.read_text())]


def commands_by_source(build: Path) -> dict[Path, list[str]]:
    """The .cu files are read as the tests compile them for the host."""
    commands: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if Path(words[0]).name != "nvcc":
            for source in sources_in(Path(entry["file"])):
                commands.setdefault(source, words[: words.index("-o")])
    return commands


@cache
def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def key_of(source: Path, command: list[str], version: str) -> str:
    rule = subprocess.run([*command, "-M", source], capture_output=True, text=True)
    read = shlex.split(rule.stdout.replace("\\\n", ""))[1:]
    contents = {path: digest(path) for path in [__file__, ".clang-tidy", str(source), *read]}
    text = json.dumps([version, command, rule.returncode, contents], ensure_ascii=False)
    return hashlib.sha256(text.replace(str(ROOT), "").encode()).hexdigest()


def main(clang_tidy: str, build: str) -> int:
    version = subprocess.check_output([clang_tidy, "--version"], text=True).partition("Host CPU")[0]
    CACHE.mkdir(parents=True, exist_ok=True)

    def check(source: Path, command: list[str]) -> str:
        passed_before = CACHE / key_of(source, command, version)
        if passed_before.exists():
            return "unchanged"
        words = [clang_tidy, "--quiet", str(source), "--", *command[1:]]
        result = subprocess.run(words, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
            return "failed"
        passed_before.touch()
        return "passed"

    commands = commands_by_source(Path(build))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(check, commands, commands.values()))
    print(", ".join(f"{outcomes.count(each)} {each}" for each in ("passed", "unchanged", "failed")))
    return int("failed" in outcomes or not outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
