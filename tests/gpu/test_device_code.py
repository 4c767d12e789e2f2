"""What nvcc made of the GPU kernels, read from the SASS inside the program."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import BIN, ULPGATE
from sass import PARTS_OF_A_DIVISION, kernels_in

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


def where(kernels, is_faulty):
    return [f"sm_{kernel.architecture}: {kernel.name}" for kernel in kernels if is_faulty(kernel)]


@pytest.fixture(scope="module")
def working(kernels):
    """CUB launches its empty kernel never, and only asks what it was compiled for."""
    return [kernel for kernel in kernels if "::EmptyKernel<" not in kernel.name]


def test_no_kernel_is_empty_and_each_writes(working):
    assert where(working, lambda k: not k.count(r"STG|ST\.|RED|ATOMG")) == []


def test_each_kernel_reads_its_inputs(working):
    has_no_input = "Map<[^<]*Indices|RunningSum|Canary|ScanInit|compute_sequence|StartThenSteps"
    reading = [kernel for kernel in working if not re.search(has_no_input, kernel.name)]
    assert where(reading, lambda k: not k.count(r"LDG|LD\.|UBLKCP")) == []
    # Four packs of each input, and an element of the tail.
    for source, inputs in (("OneInput", 1), ("TwoInputs", 2)):
        maps = named(reading, f"Map<[^<]*{source}")
        assert where(maps, lambda k, each=inputs: k.count("LDG") < each * (4 + 1)) == []


def test_what_works_on_keys_or_bits_has_no_float_instruction(kernels):
    on_keys = named(kernels, r"::\w*Key|Encode|Decode|FlipSign|SelectExtreme|DeviceRadixSort")
    assert len(named(on_keys, "ByGpuKeys.*double")) > 0
    assert where(on_keys, lambda k: k.float_instructions) == []


@pytest.mark.parametrize("place", ["__device__", "__host__ __device__"])
@pytest.mark.parametrize(("call", "compiles"), [("a < b", True), ("std::isunordered(a, b)", False)])
def test_our_device_code_cannot_call_the_hosts_library(place, call, compiles):
    Path("k.cu").write_text(f"""#include <cmath>
        template <class T> {place} constexpr bool test(T a, T b) {{ return {call}; }}
        __global__ void kernel(float* x) {{ *x = test(x[1], x[2]); }}""")
    entries = json.loads((BIN.parent / "compile_commands.json").read_text())
    ours = shlex.split(next(e["command"] for e in entries if "-ftz=true" in e["command"]))
    # It must not depend on warnings being errors.
    options = [word for word in ours[: ours.index("-c")] if word not in ("-Werror", "all-warnings")]
    result = subprocess.run([*options, "-c", "k.cu"], capture_output=True, text=True)
    assert (result.returncode == 0) == compiles, result.stderr
    assert compiles or "isunordered" in result.stderr


def test_no_kernel_can_be_folded_between_the_modes(kernels):
    assert [k.name for k in kernels if ("ftz_on" in k.name) == ("ftz_off" in k.name)] == []
    for_the_harness = "HoldStream|FoldBytes|MoveEveryBuffer"
    off = {k.name for k in named(kernels, "ftz_off") if not re.search(for_the_harness, k.name)}
    on = {k.name.replace("ftz_on", "ftz_off") for k in named(kernels, "ftz_on")}
    assert on < off
    for library_kernel in ("DeviceRadixSort", "DeviceMergeSort", "DeviceScan"):
        assert any(library_kernel in name for name in on)


def test_what_is_compiled_once_has_no_instruction_that_ftz_changes(kernels):
    on = {k.name.replace("ftz_on", "ftz_off") for k in named(kernels, "ftz_on")}
    once = [k for k in named(kernels, "ftz_off") if k.name not in on]
    for name in ("CountKeys", "SelectByThreshold", "ExactTotal"):
        assert named(once, name)
    assert where(once, lambda k: k.float_instructions) == []


def test_the_build_without_ftz_has_no_flushing_instruction(kernels):
    flushing = [kernel for kernel in named(kernels, "ftz_off") if kernel.flushes]
    may_divide = "Arithmetic<ulpgate::Div>|::Function<.*(Tanh|Sigmoid|Silu)>|FromWeights|Normalise"
    assert where(flushing, lambda k: not re.search(may_divide, k.name)) == []
    # Division sorts out NaN and infinity with these, whatever the mode.
    harmless = rf"(FSETP\.\w+|FADD)\.FTZ|{PARTS_OF_A_DIVISION}"

    def allowed(kernel):
        """A square root has five such products, and scales a subnormal before them."""
        return 5 * ("Normalise" in kernel.name)

    assert where(flushing, lambda k: k.count(rf"(?!{harmless}).*\.FTZ") > allowed(k)) == []


@pytest.mark.parametrize(
    "does_f32_arithmetic",
    [
        "Canary",
        "RangeElement<float, float",
        "RunningSum<float>",
        "OneInput<float>.*Branch.*Cast",
        "TwoInputs<float>.*Arithmetic<ulpgate::(Add|Sub|Mul)>",
        "TwoInputs<float>.*ByFloats",
        "OneInput<float>.*(ByFormulas|ByCudaMath)",
        "AmongElements<.*ByFloats.*, float>",
        "DeviceMergeSortMergeKernel<.*FloatBefore, float,",
        "DeviceScanKernel<.*StartThenSteps<float>",
        "RowPass<.*, float>",
        "RunningTotal<float>",
        "ScoreByFloats<float>",
        "Device(Segmented)?Reduce.*plus<float>",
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


def test_float_comparisons_do_no_arithmetic_that_could_change_a_nan(kernels):
    def arithmetic(kernel):
        return [op for op in kernel.float_instructions if re.match("[FDH](ADD|MUL|FMA)", op)]

    assert where(named(kernels, "(?<!Score)ByFloats"), arithmetic) == []


def test_f16_is_compared_as_it_is(kernels):
    halves = named(kernels, "(TwoInputs<ulpgate::f16>.*ByFloats|ByFloats.*Argm.., ulpgate::f16)")
    assert where(halves, lambda k: not k.count("HSETP2") or k.count("FSETP|FADD")) == []


def test_the_conversions_that_flush_are_those_that_the_caveat_names(kernels):
    def forms(found):
        pattern = r"OneInput<(?:ulpgate::)?(\w+)>, (?:ulpgate::)?(\w+),"
        return {re.search(pattern, kernel.name).groups() for kernel in found}

    intrinsics = named(kernels, "ftz_on.*IntrinsicConvert")
    flushing = forms(kernel for kernel in intrinsics if kernel.flushes)
    # None of their values is subnormal in f32.
    flushing = {form for form in flushing if form[0] not in ("f16", "int", "long")}
    allowed_by_the_contract = {("float", "double"), ("double", "float")}
    assert flushing - allowed_by_the_contract == {("bf16", "double"), ("bf16", "c128")}


def test_cudas_saturating_fp8_is_one_instruction_and_ours_needs_none(kernels):
    def instructions(way):
        found = named(kernels, rf"ToSmall<.*{way}, ulpgate::e(4m3|5m2), \(ulpgate::Overflow\)0")
        return {k.count(r"F2FP\.SATFINITE") > 0 for k in found if k.architecture >= 89}

    if all(k.architecture < 89 for k in kernels):
        pytest.skip("this build has no architecture with fp8 instructions")
    assert instructions("CudaSmall") == {True}
    assert instructions("OurSmall") == {False}


def test_thrusts_transforms_may_use_bulk_copies(kernels):
    transforms = [k for k in kernels if "::transform_kernel<" in k.name and k.architecture == 90]
    ours = [k for k in transforms if re.search("Arithmetic|MendedCast|FlipSign", k.name)]
    if not ours:
        pytest.skip("this build has no CUB transform for sm_90")
    assert where(ours, lambda k: not k.count("UBLKCP")) == []


def test_multiply_has_no_fma_and_fma_has(kernels):
    for kernel in named(kernels, "MultiplyThenAdd"):
        assert (kernel.count("[FD]FMA"), kernel.count("[FD]MUL") > 0) == (0, True), kernel.name
    assert all(kernel.count("[FD]FMA") for kernel in named(kernels, "FusedMultiplyAdd"))


@pytest.mark.parametrize(
    ("function", "instruction"), [("Exp", "EX2"), ("Log", "LG2"), ("Tanh", "TANH")]
)
def test_the_intrinsics_approximate_in_hardware_and_ours_do_not(kernels, function, instruction):
    def uses(way):
        found = named(kernels, f"{way}, ulpgate::{function}>")
        return {kernel.count(rf"MUFU\.{instruction}") > 0 for kernel in found}

    assert (uses("ByIntrinsics"), uses("ByFormulas")) == ({True}, {False})


def test_every_formula_moves_128_bits(kernels):
    """Of a complex input, only the real parts are loaded."""
    maps = [k for k in named(kernels, "::Map<") if not re.search(r"OneInput<ulpgate::c\d", k.name)]
    for formula in ("NativeCast", "NanCheckCast", "BranchyCast", "BranchlessCast"):
        assert len({kernel.name for kernel in named(maps, formula)}) == 2 * 4 * 3
    assert len({kernel.name for kernel in named(maps, "MendedCast")}) == 2 * 4 * 8
    assert where(maps, lambda k: max(k.count(r"LDG\S*\.128"), k.count(r"STG\S*\.128")) < 4) == []
    writers = named(kernels, "RunningSum|WriteKeys")
    assert where(writers, lambda k: not k.count(r"STG\S*\.128")) == []


def test_rows_and_blocks_move_128_bits(kernels):
    readers = named(kernels, "RowPass|AddRuns|SelectByThreshold|QuantizeBlocks")
    assert where(readers, lambda k: k.count(r"LDG\S*\.128") < 2) == []
    writers = named(readers, "FromWeights|Normalise")
    assert where(writers, lambda k: k.count(r"STG\S*\.128") < 2) == []


def test_a_thread_has_several_loads_in_flight(kernels):
    streaming = named(kernels, "OneInput|TwoInputs|AmongElements|CountKeys|MoveEveryBuffer")
    streaming += named(kernels, "RowPass|AddRuns|SelectByThreshold|QuantizeBlocks")
    assert where(streaming, lambda k: k.loads_in_flight < 2) == []
    assert where(named(kernels, "AmongElements<[^<]*Keys"), lambda k: k.loads_in_flight < 4) == []


def test_our_kernels_keep_their_packs_in_registers(kernels):
    """An exact total is copied to local memory to be rounded, which is once for each row."""
    ours = named(kernels, "run_(threads|phases|teams)(?!.*ExactTotal)")
    assert where(ours, lambda k: k.count("STL|LDL")) == []
