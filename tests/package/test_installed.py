"""What `cmake --install` and CPack give. from_a_clone.py has the slower tests."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness import BIN, BRIEFLY, IS_ARM, ROOT, names, refusal, run_rows, ulpgate
from package_support import (
    HERE,
    assert_ftz_is_as_asked,
    assert_mine_runs_beside_the_built_in,
    build,
    cached,
    casts_of,
    configure,
    run,
    tutorial_blocks,
    unpack_cpack,
)
from sass import kernels_in

pytestmark = pytest.mark.xdist_group("installed")

COMPILER = f"-DCMAKE_CXX_COMPILER={cached('CMAKE_CXX_COMPILER')}"
CUDA = [f"-DCMAKE_CUDA_COMPILER={cached('CMAKE_CUDA_COMPILER')}", "-DCMAKE_CUDA_ARCHITECTURES=90"]
HAS_CUDA = cached("ULPGATE_CUDA") == "ON"
needs_cuda = pytest.mark.skipif(not HAS_CUDA, reason="built without nvcc")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    top = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BIN.parent, "--prefix", top / "first")
    return (top / "first").rename(top / "moved here")


@pytest.fixture
def build_against(prefix, tmp_path_factory, monkeypatch):
    for language in ("CXX", "CUDA"):
        launcher = f"CMAKE_{language}_COMPILER_LAUNCHER"
        monkeypatch.setenv(launcher, cached(launcher))
    # Or ccache would take each run's temporary folder for other sources.
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path_factory.getbasetemp()))

    def build_project(source, *options, status=0):
        return build(source, "b", COMPILER, f"-Dulpgate_ROOT={prefix}", *options, status=status)

    return build_project


def example_with(source_text):
    shutil.copytree(ROOT / "examples/cpu", "example", dirs_exist_ok=True)
    Path("example/my_cast.cpp").write_text(source_text)
    return "example"


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_the_headers_are_few_and_nothing_names_the_checkout(prefix):
    headers = {
        "build.h",
        "call.h",
        "exact.h",
        "functions.h",
        "gpu.h",
        "operation.h",
        "rows.h",
        "signatures.h",
        "types.h",
        "variant.h",
    }
    assert files_in(prefix / "include/ulpgate") == headers
    for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.h")]:
        assert str(ROOT) not in path.read_text(), path
    assert str(ROOT) not in run("readelf", "--dynamic", prefix / "bin/ulpgate")


def test_cpack_holds_the_same_files(prefix, tmp_path):
    unpacked = unpack_cpack(BIN.parent, tmp_path)
    assert files_in(unpacked) == files_in(prefix)
    assert casts_of(unpacked / "bin/ulpgate")["simd"]["status"] == "pass"


@pytest.mark.parametrize(("example", "most"), [("cpu", 25), ("cuda", 25), ("operation", 30)])
def test_the_examples_are_short(example, most):
    lines = {p.name: p.read_text().count("\n") for p in (ROOT / "examples" / example).iterdir()}
    assert lines.pop("CMakeLists.txt") <= 6
    assert 0 < sum(lines.values()) <= most


def test_the_tutorial_leads_from_a_wrong_kernel_to_the_example(build_against):
    wrong, mended_line = tutorial_blocks("cpp")[:2]
    assert tutorial_blocks("cmake")[0] == (ROOT / "examples/cpu/CMakeLists.txt").read_text()
    build_against(example_with(wrong))
    row = casts_of("b/my_cast", status=1)["mine"]
    assert (row["status"], row["conforms"], row["time_ns"]) == ("mismatch", "no", "")
    assert "2147483647" in row["detail"]

    mended = re.sub(r".*std::clamp.*\n", mended_line, wrong)
    assert (ROOT / "examples/cpu/my_cast.cpp").read_text().endswith(mended)
    build_against(example_with((ROOT / "examples/cpu/my_cast.cpp").read_text()))
    assert_mine_runs_beside_the_built_in("b/my_cast")


def test_the_rows_of_a_users_kernel_say_how_it_was_built(build_against):
    project = Path(example_with((ROOT / "examples/cpu/my_cast.cpp").read_text()), "CMakeLists.txt")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgSign=false"]
    for words in (["init"], ["add", "example"], ["commit", "--message=First"]):
        run(*git, *words)
    commit = run("git", "rev-parse", "--short=12", "HEAD").strip()

    def rows_of(*options):
        build_against("example", *options)
        rows = casts_of("b/my_cast", "--variant", "mine,simd")
        return rows["mine"], rows["simd"]

    mine, ours = rows_of("-DCMAKE_BUILD_TYPE=Release")
    assert (mine["commit"], mine["flags"]) == (commit, "'-O3 -DNDEBUG")
    assert (mine["compiler"], mine["isa"]) == (ours["compiler"], "NEON" if IS_ARM else "SSE2")
    assert mine["libraries"].endswith(f"; ulpgate {ours['commit']}")

    isa_flag, isa = ("-ftrapv", "NEON") if IS_ARM else ("-msse4.2", "SSE4")
    project.write_text(
        project.read_text()
        + f"target_compile_options(my_cast PRIVATE {isa_flag})\n"
        + 'target_compile_definitions(my_cast PRIVATE BLOCK=8 NAME="a")\n'
        + 'string(APPEND CMAKE_CXX_FLAGS " -fwrapv")\n'
    )
    mine, ours_again = rows_of("-DCMAKE_BUILD_TYPE=Debug")
    assert (mine["commit"], mine["isa"]) == (f"{commit}-dirty", isa)
    assert mine["flags"] == f'\'-fwrapv -g {isa_flag} -DBLOCK=8 -DNAME="a"'
    assert mine["compiler"] == f"{ours['compiler']} (unoptimised)"
    assert all(ours[column] == ours_again[column] for column in ("commit", "compiler", "isa"))


def test_released_kernels_build_against_these_headers(build_against):
    build_against(HERE / "released", *(CUDA if HAS_CUDA else []))
    assert casts_of("b/tutorial", "--variant", "mine", status=1)["mine"]["status"] == "mismatch"
    assert_mine_runs_beside_the_built_in("b/my_cast")
    if HAS_CUDA:
        assert "for the gpu" in refusal("list --variant mine --device cpu", program="b/my_mul")


def test_a_fused_multiply_add_passes_and_an_unfused_one_is_refused(build_against):
    assert (ROOT / "examples/operation/mul_add.cpp").read_text() in (
        ROOT / "docs/your-operation.md"
    ).read_text()
    build_against(ROOT / "examples/operation")
    rows = run_rows(f"--op mul_add --n 4096 {BRIEFLY}", program="b/mul_add", status=1)
    assert {
        (r["variant"], r["ftz"], r["status"], r["conforms"], r["time_ns"] > "") for r in rows
    } == {
        *(("fused", ftz, "pass", "yes", True) for ftz in ("off", "on")),
        *(("unfused", ftz, "mismatch", "no", False) for ftz in ("off", "on")),
    }


@needs_cuda
def test_an_operation_in_a_cuda_file_is_defined_once_and_compiled_in_both_modes(build_against):
    build_against(HERE / "own_on_gpu", *CUDA)
    for ftz in ("off", "on"):
        (kernel,) = kernels_in(f"b/square_ftz_{ftz}-.o")
        assert (kernel.count("FMUL"), kernel.flushes) == (1, ftz == "on")
    assert "for the gpu" in refusal("list --variant mine --device cpu", program="b/square")
    ulpgate("corpus --op square --dtype f32 --n 1 --out corpus", program="b/square")


@needs_cuda
def test_a_call_that_nvcc_would_drop_is_an_error_where_that_is_asked_for(build_against):
    shutil.copytree(ROOT / "examples/cuda", "example")
    source, project = Path("example/my_mul.cu"), Path("example/CMakeLists.txt")
    build_against("example", *CUDA)
    dropped = source.read_text().replace("x[i] * y[i]", "std::isunordered(x[i], y[i]) ? 7 : 9")
    source.write_text("#include <cmath>\n" + dropped)
    assert "isunordered" in build_against("example", *CUDA, status=1)
    project.write_text(project.read_text().replace("CONSTEXPR ON", "CONSTEXPR OFF"))
    build_against("example", *CUDA)


def test_a_wrong_signature_gives_one_short_error(build_against):
    source = (ROOT / "examples/cpu/my_cast.cpp").read_text()
    log = build_against(example_with(source.replace(", const ulpgate::Context&", "")), status=1)
    (error,) = (line for line in log.splitlines() if "error:" in line)
    assert "expected (span<const T> x, span<To> out, const Context&)" in error
    assert len(log.splitlines()) < 25
    assert len(log) < 4000


def test_a_kernel_with_scratch_for_one_type_and_order(build_against):
    build_against(HERE / "options", "-DCMAKE_EXE_LINKER_FLAGS=-ffast-math")
    selection = "--op sort --dtype f32,f64 --direction asc,desc --n 1000 --device cpu --threads 1"
    listed = ulpgate(f"list {selection} --variant mine", program="b/my_sort").stdout.split()
    assert len(listed) == 4
    assert all("dtype:f64/order:total/" in name for name in listed)
    ulpgate(f"check {selection} --variant mine", program="b/my_sort")
    assert set(names(selection)) < set(
        ulpgate(f"list {selection}", program="b/my_sort").stdout.split()
    )
    assert_ftz_is_as_asked("b/my_sort")


@needs_cuda
@pytest.mark.parametrize("flags", ["", "--use_fast_math"])
def test_the_cuda_example_is_compiled_in_both_modes(build_against, flags):
    # A kernel in a header is a template or inline, which the linker would keep one copy of.
    shutil.copytree(ROOT / "examples/cuda", "example")
    if flags:
        source = Path("example/my_mul.cu")
        shared = source.read_text().replace("namespace {", "inline namespace shared {")
        source.write_text(shared.replace("__global__", "template <class = void> __global__"))
    build_against("example", *CUDA, f"-DCMAKE_CUDA_FLAGS={flags}")
    for ftz in ("off", "on"):
        (kernel,) = kernels_in(f"b/my_mul_ftz_{ftz}-.o")
        assert kernel.count("FMUL") == 1
        assert kernel.flushes == (ftz == "on")
    symbols = run("nm", "--demangle", "b/my_mul").splitlines()
    assert (
        sum(
            bool(re.search(r"[a-z)]::multiply(<void>)?\(float.*\)$", line))
            for line in symbols
            if "stub" not in line
        )
        == 2
    )
    assert "mine is for the gpu" in refusal("list --variant mine --device cpu", program="b/my_mul")
    assert casts_of("b/my_mul")["simd"]["status"] == "pass"


def test_cuda_sources_without_the_language_get_a_message(prefix):
    shutil.copytree(ROOT / "examples/cuda", "example")
    lists = Path("example/CMakeLists.txt")
    lists.write_text(lists.read_text().replace(" CUDA", ""))
    log = configure("example", "b", COMPILER, f"-Dulpgate_ROOT={prefix}", status=1)
    assert "LANGUAGES CXX CUDA" in " ".join(log.split())


def test_as_a_subproject_it_keeps_to_itself():
    source = f"-DFETCHCONTENT_SOURCE_DIR_ULPGATE={ROOT}"
    configure(HERE / "parent", "b", COMPILER, source, "-DULPGATE_BUILD_TESTS=ON")
    commands = {
        Path(entry["file"]): entry["command"].split()
        for entry in json.loads(Path("b/compile_commands.json").read_text())
    }
    assert [path for path in commands if "tests" in path.parts] == [HERE / "parent/unrelated.cpp"]
    assert "No tests were found" in run("ctest", "--test-dir", "b")
    assert "CMAKE_BUILD_TYPE:STRING=\n" in Path("b/CMakeCache.txt").read_text()

    def flags(path):
        return {word for word in commands[ROOT / path] if re.match("-[fWOD]", word)}

    assert flags("tests/package/parent/unrelated.cpp") == {"-ffast-math"}
    assert flags("examples/cpu/my_cast.cpp") == {"-ffast-math", "-O3"}
    for folder in ("validate", "impl_cpu"):
        ours = [words for path, words in commands.items() if folder in path.parts]
        assert ours
        assert all(words.index("-fno-fast-math") > words.index("-ffast-math") for words in ours)


@needs_cuda
def test_as_a_subproject_it_follows_its_parent_to_cuda_but_not_to_fast_math():
    shutil.copytree(ROOT / "examples/cuda", "example")
    lists = Path("example/CMakeLists.txt")
    lists.write_text(re.sub("find_package.*", f'add_subdirectory("{ROOT}" u)', lists.read_text()))
    configure("example", "b", COMPILER, *CUDA, "-DCMAKE_CUDA_FLAGS=--use_fast_math")
    commands = [
        line for line in run("ninja", "-C", "b", "-t", "commands").split("\n") if "-x cu" in line
    ]
    kinds = {("/impl_gpu/" in line, "use_fast_math" in line) for line in commands}
    assert kinds == {(True, False), (False, True)}
