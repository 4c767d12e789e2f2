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
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if Path(path).exists() else ""


def files_read(source: Path, command: list[str]) -> list[str]:
    """Ours are named from the root, so that a checkout in any folder finds them."""
    rule = subprocess.check_output([*command, "-M", source], text=True)
    paths = [__file__, ".clang-tidy", *shlex.split(rule.replace("\\\n", ""))[1:]]
    return [path.removeprefix(f"{ROOT}/") for path in paths]


def main(clang_tidy: str, build: str) -> int:
    version = subprocess.check_output([clang_tidy, "--version"], text=True).partition("Host CPU")[0]
    CACHE.mkdir(parents=True, exist_ok=True)

    def check(source: Path, command: list[str]) -> str:
        key = json.dumps([version, command, str(source)], ensure_ascii=False).replace(str(ROOT), "")
        last_pass = CACHE / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
        if last_pass.exists():
            digests = json.loads(last_pass.read_text())
            if all(digest(path) == then for path, then in digests.items()):
                return "unchanged"
        digests = {path: digest(path) for path in files_read(source, command)}
        words = [clang_tidy, "--quiet", str(source), "--", *command[1:]]
        result = subprocess.run(words, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
            return "failed"
        whole = last_pass.with_suffix(f".{os.getpid()}")
        whole.write_text(json.dumps(digests))
        whole.replace(last_pass)
        return "passed"

    commands = commands_by_source(Path(build))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(check, commands, commands.values()))
    print(", ".join(f"{outcomes.count(each)} {each}" for each in ("passed", "unchanged", "failed")))
    return int("failed" in outcomes or not outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
