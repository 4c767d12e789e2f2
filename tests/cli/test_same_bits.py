"""Digests, and what `check` finds of a kernel's bits."""

import re

import pytest
from harness import BRIEFLY, ONE_MODE, PLANTED, read_rows, run_rows, ulpgate

SUMS = f"check --op sum --n 5x100 {ONE_MODE}"


def digests(rows, variant):
    return {row["digest"] for row in rows if row["variant"] == variant}


def test_bits_that_vary_are_a_finding():
    variants = "blocked,bits_by_threads,bits_by_batch,bits_by_call"
    table = ulpgate(f"{SUMS} --variant {variants} --rows rows.csv", program=PLANTED).stdout
    found = {row["variant"]: row["same_bits"] for row in read_rows("rows.csv")}
    assert found.pop("bits_by_call").startswith("repeat=no ")
    assert found == {
        "blocked": "repeat=yes threads=yes batch=yes",
        "bits_by_threads": "repeat=yes threads=no batch=yes",
        "bits_by_batch": "repeat=yes threads=yes batch=no",
    }
    for way in ["threads", "batch", "call"]:
        assert re.search(rf"bits_by_{way} +pass +\S+ +by {way}$", table, re.MULTILINE), table


@pytest.mark.parametrize(
    ("way", "words"),
    [
        ("threads", "on another number of threads"),
        ("batch", "for a row alone"),
        ("call", "on a second call"),
    ],
)
def test_a_broken_promise_fails(way, words):
    table = ulpgate(f"{SUMS} --variant broken_{way}", program=PLANTED, status=1).stdout
    assert f"promises the same bits, but gave others {words}\n" in table


def test_our_variants_keep_their_promises_where_rows_are_split():
    variants = "blocked,online,welford,threshold"
    problems = "--op sum,softmax,layer_norm,topk --n 5x70001"
    ulpgate(f"check {problems} {ONE_MODE} --variant {variants} --rows rows.csv")
    assert {row["same_bits"] for row in read_rows("rows.csv")} == {
        "repeat=yes threads=yes batch=yes"
    }


def test_a_digest_follows_the_output_and_nothing_else():
    words = f"--op sum --n 9x5000 --input cancelling --device cpu --ftz off {BRIEFLY}"
    rows = run_rows(f"{words} --variant exact,blocked --isa all --threads 1,2")
    # Result files of any release are compared by it.
    assert digests(rows, "exact") == {"daf7970b65073af53"}
    assert not digests(rows, "exact") & digests(rows, "blocked")
    assert digests(run_rows(f"{words} --variant exact --seed 2"), "exact") != digests(rows, "exact")


@pytest.mark.parametrize(
    "op", ["sort --order numeric", "topk --order numeric --k 900", "add --dtype bf16"]
)
def test_nans_zeros_and_ties_leave_no_trace_in_a_digest(op):
    family = "bits" if "add" in op else "specials"
    rows = run_rows(f"--op {op} --input {family} --n 2x1000 {ONE_MODE} {BRIEFLY}")
    passed = [row["digest"] for row in rows if row["status"] == "pass"]
    assert len(passed) > 1
    assert len(set(passed)) == 1
    assert all(row["digest"] == "" for row in rows if row["status"] != "pass")
