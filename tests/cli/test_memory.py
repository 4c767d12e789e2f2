import resource

import pytest
from harness import (
    BRIEFLY,
    ONE_MODE,
    TIME_COLUMNS,
    needs_real_memory,
    read_rows,
    run_rows,
    with_peak_bytes,
)

MEGABYTE = 10**6


def peak_bytes(words):
    return with_peak_bytes(
        f"run {words} {ONE_MODE} --rounds 1 --benchmark_min_time 1x --out r.csv"
    )[1]


@needs_real_memory
@pytest.mark.parametrize(
    ("words", "bytes_per_element"),
    [
        ("--op sort --dtype f16 --order total --variant radix", 2 + 2),
        ("--op argsort --dtype f16 --order total --variant radix", 2 + 4),
        ("--op cast --dtype f16 --to u8 --variant simd", 2 + 1),
        ("--op argsort --dtype f16 --order total --variant merge", 2 + 4),
        ("--op logaddexp --dtype f16 --variant simd", 2 + 2 + 2),
        ("--op softmax --dtype f16 --variant online", 2 + 2),
        ("--op topk --dtype f16 --order total --variant threshold", 2),
        ("--op range --dtype f16 --input decimal --variant fma", 2),
    ],
)
def test_peak_memory_is_within_eight_times_the_case(words, bytes_per_element):
    """With the narrowest types, since the harness's own cost per element weighs most there."""
    n = 2**24
    peak = peak_bytes(f"{words} --n {n}")
    assert read_rows("r.csv")[0]["status"] == "pass"
    assert n * bytes_per_element < peak <= 8 * n * bytes_per_element + 200 * MEGABYTE


@needs_real_memory
def test_a_case_too_large_is_skipped_before_anything_is_allocated():
    assert peak_bytes("--op cast --dtype f64 --variant simd --n 100,2^40") < 200 * MEGABYTE
    rows = {row["n"]: row for row in read_rows("r.csv")}
    assert rows["100"]["status"] == "pass"
    assert rows[str(2**40)]["status"] == "skipped"
    assert "too little memory" in rows[str(2**40)]["detail"]
    assert not any(rows[str(2**40)][column] for column in TIME_COLUMNS)


@needs_real_memory
def test_a_limit_on_address_space_counts():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (600 * MEGABYTE, 600 * MEGABYTE))

    rows = run_rows(
        f"--op cast --variant simd --n 2^20,2^26 {ONE_MODE} {BRIEFLY}", preexec_fn=limit
    )
    assert {row["n"]: row["status"] for row in rows} == {"1048576": "pass", "67108864": "skipped"}
