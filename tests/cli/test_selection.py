import itertools
import shlex
from pathlib import Path

import numpy as np
import pytest
from harness import BRIEFLY, IS_ARM, ONE_MODE, names, refusal, run_rows, ulpgate


def axis(case_names, name):
    return {
        part.split(":")[1]
        for c in case_names
        for part in c.split("/")
        if part.startswith(f"{name}:")
    }


def operations(case_names):
    return {name.split("/")[0] for name in case_names}


def test_a_case_is_named_by_the_axes_that_apply():
    assert names(
        "--op sort --order total --variant radix --device cpu --threads all --ftz off"
    ) == [
        "sort/dtype:f32/order:total/direction:asc/input:normal/n:1048576"
        "/variant:radix/device:cpu/threads:all/ftz:off"
    ]
    assert names(f"--op cast --to u8 --n 10 --variant simd {ONE_MODE}") == [
        "cast/dtype:f32/to:u8/input:normal/n:10/variant:simd/device:cpu/threads:1/ftz:off"
    ]
    assert names(f"--start -10 --stop 10 --step 0.01 --variant fma {ONE_MODE}") == [
        "range/dtype:f32/input:start=-10_stop=10_step=0.01/n:2000"
        "/variant:fma/device:cpu/threads:1/ftz:off"
    ]


@pytest.mark.parametrize("dtype", ["f16", "bf16", "f32", "f64"])
def test_every_type_has_every_variant(dtype):
    sorts = {"radix", "merge", "float_merge", "std_sort", "std_stable_sort", "tbb_parallel_sort"}
    sorts |= {"radix_lsd", "vqsort"}
    expected = {
        "sort": sorts | ({"vqsort_float"} if dtype in ("f32", "f64") else set()),
        "argsort": sorts,
        "range": {"accumulate", "multiply", "fma", "widened", "eigen_linspaced"},
        "cast": {"branchy", "branchless", "simd", "native", "nan_check", "eigen_cast"},
        **{op: {"simd", "eigen_array"} for op in ("add", "sub", "mul", "div", "neg")},
        **{
            op: {"keys", "float_compare"}
            for op in ("argmax", "argmin", "lt", "le", "gt", "ge", "eq", "ne")
        },
    }
    for op, variants in expected.items():
        assert axis(names(f"--op {op} --dtype {dtype} --device cpu"), "variant") == variants


def test_quick_is_the_default_and_a_part_of_full():
    quick, full = names(""), names("--preset full")
    assert quick == names("--preset quick")
    assert set(quick) < set(full)
    assert len(set(full)) == len(full)
    integers, small = {"i32", "i64", "u32", "u64"}, {"e4m3", "e5m2", "e2m1", "e8m0"}
    assert axis(full, "dtype") == {"f16", "bf16", "f32", "f64", "c64", "c128"} | integers | small
    assert len(axis(full, "n")) >= 7


def test_quick_gives_short_problems_one_thread_unless_asked():
    def counts(words):
        listed = names(f"--device cpu --benchmark_filter ^exp/ {words}")
        return {name.partition("/threads:")[2].partition("/")[0] for name in listed}

    assert (counts(""), counts("--threads 1,all")) == ({"1"}, {"1", "all"})


def test_named_axes_are_crossed():
    cases = names(
        f"--op cast --dtype f16,f64 --to i64,u8 --n 1e3,2^10,1024 --variant simd {ONE_MODE}"
    )
    assert len(cases) == 8
    assert axis(cases, "n") == {"1000", "1024"}


def test_an_axis_alone_means_the_operations_that_have_it():
    assert operations(names("--order numeric")) == {"sort", "argsort", "argmax", "argmin", "topk"}
    assert operations(names("--direction desc")) == {"sort", "argsort", "topk"}
    assert operations(names("--dtype i64")) == {"convert"}
    assert operations(names("--input nan50")) == {"cast"}
    assert operations(names("--n 10")) == operations(names(""))


def test_letter_case_spaces_and_repeated_flags_change_nothing():
    clean = names("--op sort,cast --dtype bf16 --ftz on --threads all")
    assert names("--dtype BF16 --ftz ON --threads ALL --op", "Sort, CAST,") == clean
    assert names("--op sort --op cast --op sort --dtype bf16 --ftz on --threads all") == clean


def test_isa_holds_the_kernels_to_an_instruction_set():
    words = f"--op cast --n 100 --variant simd {ONE_MODE}"
    (best,) = run_rows(f"{words} {BRIEFLY}")
    rows = run_rows(f"{words} --isa all {BRIEFLY}")
    assert best["isa"] in {row["isa"] for row in rows}
    # On Arm the baseline is the only one.
    assert len({row["isa"] for row in rows}) == len(rows) >= (1 if IS_ARM else 2)
    assert all(row["case"] == f"{best['case']}/isa:{row['isa'].lower()}" for row in rows)
    Path("cases.txt").write_text(rows[0]["case"])
    assert (
        names("--cases cases.txt") == names(f"{words} --isa {rows[0]['isa']}") == [rows[0]["case"]]
    )
    assert f"choose from {best['isa'].lower()}, " in refusal("list --isa mmx")


def test_what_is_left_out_is_said():
    assert "range is left out" in ulpgate("list --op sort,range --input normal").stderr
    assert "std_sort" in ulpgate("list --op sort --threads 2").stderr
    assert "fma covers range" in ulpgate("list --op sort --variant radix,fma").stderr


def test_the_filter_searches_names_and_a_minus_negates_it():
    every = names("")
    kept = names("--benchmark_filter", "variant:(radix|merge)/.*ftz:on$")
    assert (axis(kept, "variant"), axis(kept, "ftz")) == ({"radix", "merge"}, {"on"})
    assert names("--benchmark_filter=-sort") == [name for name in every if "sort" not in name]


def test_a_case_file_gives_exactly_its_cases():
    np.save("my data.npy", np.ones(5, np.float32))
    listed = names("--preset full")[::7] + names("--op sort --threads 3 --input", "my data.npy")
    Path("cases.txt").write_text("\n".join(listed))
    assert names("--cases cases.txt --input", "my data.npy") == listed
    assert "give --input the path" in refusal("list --cases cases.txt")


def test_a_case_file_is_run():
    listed = names(f"--op range --start 1 --stop 2 --step 0.25 --variant fma,widened {ONE_MODE}")
    Path("cases.txt").write_text("\n".join(listed) + "\n")
    assert sorted(row["case"] for row in run_rows(f"--cases cases.txt {BRIEFLY}")) == listed


def test_a_case_file_may_come_from_an_editor_or_a_spreadsheet():
    first, second = names("")[:2]
    text = f'\ufeff# chosen cases\r\n\r\n  {first.upper()} \r\n"{second}";\r,,\r\n{first}'
    Path("cases.txt").write_text(text, encoding="utf-8")
    assert names("--cases cases.txt") == [first, second]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "names no case"),
        (b"\nMy cases\n", "line 2: 'My cases' is not a case's name"),
        ("cases\n".encode("utf-16"), "must be UTF-8"),
        (b"sort/dtype:f32\n", "the nearest is sort/dtype:f32/order:total/"),
        (b"sort/dtype:f8\n", "line 1: unknown --dtype 'f8'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_case_file_is_refused_with_its_line(content, cause):
    Path("cases.txt").write_bytes(content)
    assert cause in refusal("run --cases cases.txt")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "run, check, list, eval, corpus and judge"),
        ("walk", "run, check, list, eval, corpus and judge"),
        ("run --fast", "--fast"),
        ("run --op shuffle", "'shuffle'; choose from sort, argsort, argmax"),
        ("run --dtype float", "choose from f16, bf16, f32, f64"),
        ("run --op cast --to f32", "choose from i32, i64, u8"),
        ("run --op sort --order ieee", "choose from total, numeric"),
        ("run --direction up", "choose from asc, desc"),
        ("run --op cast --input sorted", "choose from normal, nan1, nan50, bits"),
        ("run --variant bubble", "radix"),
        ("run --device tpu", "choose from cpu, gpu"),
        ("run --ftz maybe", "choose from off, on"),
        ("run --preset slow", "choose from quick, full"),
        ("run --op= --n 5", "--op is given an empty list"),
        ("run --op cast --direction asc", "--direction does not apply to cast"),
        ("run --to u8 --order total", "matches nothing"),
        ("run --op cast --variant radix", "choose from branchless, branchy"),
        ("run --op sort --order total --variant float_merge", "in order numeric"),
        ("run --variant std_sort --threads 2", "only --threads 1 suits std_sort"),
        ("run --benchmark_filter nothing", "matches nothing"),
        ("run --benchmark_filter (", "no regular expression"),
        ("run --n 1.5", "--n takes a whole number"),
        ("run --n many", "1024, 1e3 or 2^10"),
        ("run --n -1", "outside the limits"),
        ("run --n 2^41", "outside the limits"),
        ("run --n 1e99999", "outside the limits"),
        ("run --op argsort --n 2^32", "at most 4,294,967,295 elements"),
        ("run --threads 0", "1 to 1,024"),
        ("run --rounds 0", "1 to 1,000"),
        ("run --seed 2^64", "outside the limits"),
        ("run --timeout 0", "--timeout takes seconds above 0"),
        ("run --timeout 1e-2553s", "--timeout takes seconds above 0"),
        ("run --seed 1e-9999", "--seed takes a whole number"),
        ("run --seed 2^-99999", "--seed takes a whole number"),
        ("run --benchmark_min_time soon", "0.1s"),
        ("run --benchmark_out_format csv", "must be json"),
        ("run --resume", "--out"),
        ("run --out a.csv --force --resume", "excludes"),
        ("run --cases missing.txt", "No such file"),
        ("run --cases /dev/zero", "past the limit of 33,554,432 bytes"),
        ("run --cases missing.txt --op sort", "exactly the names listed"),
        (f"run --n {','.join(map(str, range(2000)))}", "the limit of 100,000 cases"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_usage_is_refused_with_its_cause(words, cause):
    assert cause in refusal(words)
    assert not any(Path().iterdir())


def test_without_a_gpu_a_run_says_why_and_asking_for_one_is_an_error():
    listing = ulpgate("list")
    if "/device:gpu/" in listing.stdout:
        pytest.skip("this machine has a GPU")
    assert [line for line in listing.stderr.splitlines() if "no gpu cases: " in line]
    assert "--device gpu cannot be used" in refusal("run --device gpu")


@pytest.mark.parametrize("verb", ["", "run", "check", "list", "eval"])
def test_the_examples_in_the_help_are_accepted(verb):
    np.save("data.npy", np.ones(3))
    header = b'{"h.mlp.up.weight":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}'
    Path("model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + bytes(4))
    help_lines = [line.strip() for line in ulpgate(f"{verb} --help").stdout.splitlines()]
    examples = [line.split(" >")[0] for line in help_lines[help_lines.index("Examples:") :]]
    examples = [shlex.split(line)[1:] for line in examples if line.startswith("ulpgate ")]
    assert len(examples) >= 2
    for name, *arguments in examples:
        selectors = itertools.takewhile(lambda word: word != "--out", arguments)
        selectors = [word for word in selectors if word != "--exhaustive"]
        assert ulpgate("eval" if name == "eval" else "list", *selectors).stdout


@pytest.mark.parametrize("text", ["1,048,576", "65,536", "1,000", "16,777,216", "2^10,262,144"])
def test_commas_between_thousands_are_named(text):
    assert "commas between thousands" in refusal("list --n", text)


@pytest.mark.parametrize("text", ["100,200,300", "128,256,512", "65, 536", "1024,2048", "0,1,10"])
def test_a_list_of_short_lengths_is_a_list(text):
    cases = names("--op neg --variant simd --device cpu --threads 1 --ftz off --n", text)
    assert len(cases) == text.count(",") + 1


def test_all_names_every_type():
    one = "--op cast,neg --n 1 --variant simd --device cpu --threads 1 --ftz off"
    spelt_out = names(f"{one} --dtype f16,bf16,f32,f64 --to i32,i64,u8,u32,u64,i8,i16,u16")
    assert names(f"{one} --dtype ALL --to all") == spelt_out
    assert len(spelt_out) == 4 * 8 + 4
