"""Reads the machine code of the GPU kernels in a program or an object file."""

import os
import re
import shutil
import sysconfig
import zlib
from collections import Counter
from hashlib import sha256
from pathlib import Path
from subprocess import check_output
from typing import NamedTuple

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ulpgate", "sass")
WORTH_KEEPING = re.compile(rb"Function : .*|/\*[0-9a-f]{4,}\*/[^;\n]*")
INSTRUCTION = re.compile(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\w+\s+)?([A-Z][\w.]*)")
# Integer division goes through a float, and flushes whatever the mode.
PART_OF_A_DIVISION = "F2I.FTZ.U32.TRUNC.NTZ"


class Kernel(NamedTuple):
    name: str
    instructions: Counter

    def count(self, pattern):
        return sum(n for opcode, n in self.instructions.items() if re.match(pattern, opcode))

    @property
    def flushes(self):
        return any(".FTZ" in op and op != PART_OF_A_DIVISION for op in self.instructions)


def listing_of(binary):
    """A whole program takes half a minute, so the listing is kept under a hash of its code."""
    installed = Path(sysconfig.get_path("purelib")).glob("nvidia/*/bin/cuobjdump")
    cuobjdump = next(installed, None) or shutil.which("cuobjdump")
    if cuobjdump is None:
        pytest.skip("cuobjdump is not installed")
    code = check_output(["objcopy", "-O", "binary", "-j", ".nv_fatbin", binary, "/dev/stdout"])
    assert code, f"{binary} has no device code"
    kept = CACHE / sha256(check_output([cuobjdump, "--version"]) + code).hexdigest()
    if not kept.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        listing = check_output([cuobjdump, "-sass", binary], env={"PATH": Path(cuobjdump).parent})
        whole = kept.with_suffix(f".{os.getpid()}")
        whole.write_bytes(zlib.compress(b"\n".join(WORTH_KEEPING.findall(listing)), 1))
        whole.replace(kept)
    return zlib.decompress(kept.read_bytes()).decode()


def kernels_in(binary):
    names, bodies = [], []
    for function in listing_of(binary).split("Function : ")[1:]:
        names.append(function.split(maxsplit=1)[0])
        bodies.append(Counter(INSTRUCTION.findall(function)))
    readable = check_output(["c++filt"], input="\n".join(names), text=True)
    return list(map(Kernel, readable.splitlines(), bodies))
