"""Reads the machine code of the GPU kernels in a program or an object file."""

import re
import shutil
import subprocess
import sysconfig
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

INSTRUCTION = re.compile(r"\s+/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\w+\s+)?([A-Z][\w.]*)")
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


def kernels_in(binary):
    installed = Path(sysconfig.get_path("purelib")).glob("nvidia/*/bin/cuobjdump")
    cuobjdump = next(installed, None) or shutil.which("cuobjdump")
    if cuobjdump is None:
        pytest.skip("cuobjdump is not installed")
    names, bodies = [], []
    with subprocess.Popen(
        [cuobjdump, "-sass", binary],
        stdout=subprocess.PIPE,
        text=True,
        env={"PATH": str(Path(cuobjdump).parent)},
    ) as dump:
        for line in dump.stdout:
            if found := INSTRUCTION.match(line):
                bodies[-1][found[1]] += 1
            elif "Function : " in line:
                names.append(line.split()[-1])
                bodies.append(Counter())
    assert dump.returncode == 0
    readable = subprocess.check_output(["c++filt"], input="\n".join(names), text=True)
    return list(map(Kernel, readable.splitlines(), bodies))
