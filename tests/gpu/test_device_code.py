"""What nvcc made of the GPU kernels, read from the SASS inside the program."""

import re

import pytest
from harness import BIN, ULPGATE
from sass import kernels_in

pytestmark = [
    pytest.mark.skipif(
        "ULPGATE_CUDA:BOOL=ON" not in (BIN.parent / "CMakeCache.txt").read_text(),
        reason="built without nvcc",
    ),
    # Disassembling takes half a minute, so one process does it for all.
    pytest.mark.xdist_group("sass"),
]


@pytest.fixture(scope="module")
def kernels():
    return kernels_in(ULPGATE)


def named(kernels, pattern):
    found = [kernel for kernel in kernels if re.search(pattern, kernel.name)]
    assert found, pattern
    return found


def test_no_kernel_can_be_folded_between_the_modes(kernels):
    assert [k.name for k in kernels if ("ftz_on" in k.name) == ("ftz_off" in k.name)] == []
    for_the_harness = "HoldStream|FoldWords|MoveEveryBuffer"
    off = {k.name for k in named(kernels, "ftz_off") if not re.search(for_the_harness, k.name)}
    on = {k.name.replace("ftz_on", "ftz_off") for k in named(kernels, "ftz_on")}
    assert on < off
    for library_kernel in ("DeviceRadixSort", "DeviceMergeSort", "DeviceScan"):
        assert any(library_kernel in name for name in on)


def test_what_is_compiled_once_has_no_instruction_that_ftz_changes(kernels):
    on = {k.name.replace("ftz_on", "ftz_off") for k in named(kernels, "ftz_on")}
    once = [k for k in named(kernels, "ftz_off") if k.name not in on]
    assert named(once, "CountKeys")
    assert [k.name for k in once if k.count("F(ADD|MUL|FMA|SET|MNMX|RND)|F2F")] == []


def test_the_build_without_ftz_has_no_flushing_instruction(kernels):
    flushing = [kernel for kernel in named(kernels, "ftz_off") if kernel.flushes]
    assert [
        kernel.name for kernel in flushing if "Arithmetic<ulpgate::Div>" not in kernel.name
    ] == []
    # Division sorts out NaN and infinity with these, whatever the mode.
    assert all(k.count(r".*\.FTZ") == k.count(r"(FSETP\.\w+|FADD)\.FTZ") for k in flushing)


@pytest.mark.parametrize(
    "does_f32_arithmetic",
    [
        "Canary",
        "RangeElement<float, float",
        "WholeRun<float>",
        r"MapItems<float const\*.*Branch.*Cast",
        "Pairs<float>.*Arithmetic<ulpgate::(Add|Sub|Mul)>",
        "Pairs<float>.*ByFloats",
        "AmongElements<.*ByFloats.*, float>",
        "DeviceMergeSortMergeKernel<.*FloatBefore, float,",
        "DeviceScanKernel<.*StartThenSteps<float>",
    ],
)
def test_the_ftz_build_flushes(kernels, does_f32_arithmetic):
    assert all(k.flushes for k in named(named(kernels, "ftz_on"), does_f32_arithmetic))


def test_branchy_branches_and_branchless_does_not(kernels):
    """Beyond the branches of the loop, which the bare conversion has too."""

    def branches(formula):
        found = named(kernels, f"{formula}<")
        assert len({kernel.name for kernel in found}) == 2 * 4 * 3
        return [kernel.count("BRA") for kernel in sorted(found, key=lambda kernel: kernel.name)]

    of_the_loop = branches("NativeCast")
    assert branches("BranchlessCast") == of_the_loop
    assert all(own > loop for own, loop in zip(branches("BranchyCast"), of_the_loop, strict=True))


def test_the_branchy_conversion_alone_leaves_the_straight_path(kernels):
    def calls(by):
        return [k.count("CALL") for k in named(kernels, f"FormulaConvert<ulpgate::b?f16, .*{by}")]

    assert (min(calls("ByBranches")) > 0, max(calls("ByMasks"))) == (True, 0)


def test_keys_are_compared_with_no_float_instruction(kernels):
    assert [k.name for k in named(kernels, "ByKeys") if k.count("[FDH]SET|[FH]MNMX")] == []


def test_multiply_has_no_fma_and_fma_has(kernels):
    for kernel in named(kernels, "MultiplyThenAdd"):
        assert (kernel.count("[FD]FMA"), kernel.count("[FD]MUL") > 0) == (0, True), kernel.name
    assert all(kernel.count("[FD]FMA") for kernel in named(kernels, "FusedMultiplyAdd"))


def test_simd_moves_128_bits(kernels):
    packed = named(kernels, "EachLane<.*MendedCast")
    assert len({kernel.name for kernel in packed}) == 2 * 4 * 3
    for kernel in packed:
        assert kernel.count("LDG") == kernel.count("STG"), kernel.name
        widest = max(kernel.count(r"LDG\.E\.128"), kernel.count(r"STG\.E\.128"))
        assert widest == kernel.count("STG"), kernel.name
    for kernel in named(packed, r"Pack<float, 4ul>.*Pack<int, 4ul>"):
        assert kernel.count(r"LDG\.E\.128") == kernel.count(r"STG\.E\.128") > 0
    for kernel in named(kernels, "Pairs<.*Pack<.*OfPair"):
        assert kernel.count(r"LDG\.E\.128") == 2 * kernel.count("STG"), kernel.name
    assert all(k.count(r"STG\.E\.128") for k in named(kernels, "EachIndex<.*RangeElement"))


def test_our_kernels_keep_their_packs_in_registers(kernels):
    assert [k.name for k in named(kernels, "run_threads|run_phases") if k.count("STL|LDL")] == []
