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
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ulpgate", "sass")
WORTH_KEEPING = re.compile(rb"code for sm_\d+|Function : .*|/\*[0-9a-f]{4,}\*/[^;\n]*")
INSTRUCTION = re.compile(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\w+\s+)?([A-Z][\w.]*)(.*)")
# Integer division goes through a float, and flushes whatever the mode.
PARTS_OF_A_DIVISION = r"U?I2F\.U\d+\.RP|MUFU\.RCP$|F2I\.FTZ\.U32\.TRUNC\.NTZ|F2I\.U64\.TRUNC"


class Kernel(NamedTuple):
    name: str
    architecture: int
    # Each is an opcode and its operands.
    code: list[tuple[str, str]]
    opcodes: Counter

    def count(self, pattern):
        return sum(n for opcode, n in self.opcodes.items() if re.match(pattern, opcode))

    @property
    def flushes(self):
        return self.count(rf"(?!{PARTS_OF_A_DIVISION}).*\.FTZ") > 0

    @property
    def float_instructions(self):
        """But for the HFMA2 that only loads a constant."""
        floats = re.compile(rf"(?!{PARTS_OF_A_DIVISION}|DEPBAR|FENCE|FLO)(U?F|[DH]|U?I2F|MUFU)")
        return {op for op, operands in self.code if floats.match(op) and "-RZ, RZ" not in operands}

    @property
    def loads_in_flight(self):
        """The most loads that are issued before the result of any of them is needed."""
        most, pending = 0, []
        for opcode, operands in self.code:
            registers = [int(number) for number in re.findall(r"\bR(\d+)", operands)]
            if any(register in loaded for loaded in pending for register in registers[1:]):
                pending = []
            if opcode.startswith("LDG"):
                words = 4 if ".128" in opcode else 2 if ".64" in opcode else 1
                pending.append(range(registers[0], registers[0] + words))
                most = max(most, len(pending))
        return most


def listing_of(binary):
    """A whole program takes half a minute, so the listing is kept under a hash of its code."""
    installed = Path(sysconfig.get_path("purelib")).glob("nvidia/*/bin/cuobjdump")
    cuobjdump = next(installed, None) or shutil.which("cuobjdump")
    if cuobjdump is None:
        pytest.skip("cuobjdump is not installed")
    # Not to /dev/stdout: when objcopy fails, it deletes its output.
    with TemporaryDirectory() as folder:
        check_output(["objcopy", "-O", "binary", "-j", ".nv_fatbin", binary, f"{folder}/code"])
        code = Path(folder, "code").read_bytes()
    assert code, f"{binary} has no device code"
    tools = check_output([cuobjdump, "--version"]) + WORTH_KEEPING.pattern
    kept = CACHE / sha256(tools + code).hexdigest()
    if not kept.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        listing = check_output([cuobjdump, "-sass", binary], env={"PATH": Path(cuobjdump).parent})
        whole = kept.with_suffix(f".{os.getpid()}")
        whole.write_bytes(zlib.compress(b"\n".join(WORTH_KEEPING.findall(listing)), 1))
        whole.replace(kept)
    return zlib.decompress(kept.read_bytes()).decode()


def kernels_in(binary):
    found = []
    for part in listing_of(binary).split("code for sm_")[1:]:
        heading, *functions = part.split("Function : ")
        for function in functions:
            code = INSTRUCTION.findall(function)
            opcodes = Counter(opcode for opcode, _ in code)
            found.append(Kernel(function.split(maxsplit=1)[0], int(heading), code, opcodes))
    names = check_output(["c++filt"], input="\n".join(k.name for k in found), text=True)
    return [k._replace(name=name) for k, name in zip(found, names.splitlines(), strict=True)]
