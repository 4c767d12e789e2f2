"""What `eval` says of a claim beside its verdict."""

import pytest
from harness import evaluate, ulpgate


def claim_in(words, status):
    result = evaluate(f"{words} --device cpu --ftz off", status=status)["results"][-1]
    assert result["variant"] == "claim"
    return result


@pytest.mark.parametrize(
    ("words", "status"),
    [
        # jax-ml/jax#6443
        ("sort --x=-nan,nan,-inf,inf,-1,1 --claim=-inf,-1,1,inf,nan,nan", 0),
        ("sort --x=-nan,nan,-inf,inf,-1,1 --claim=nan,-inf,-1,1,inf,nan", 1),
        ("sort --x=nan,-nan,0x7f800001 --claim=-nan,nan,nan", 0),
        ("sort --x=nan,-nan,0x7f800001 --claim=nan,nan,0x7fc00000", 0),
        ("sort --x=nan,-nan --claim=-nan,-nan", 1),
        ("sort --order total --x=1,-nan --claim=nan,1", 0),
        ("neg --x=nan,1,0x7f800001 --claim=nan,-1,nan", 0),
        ("sort --x=-nan --claim=+nan", 1),
        ("neg --x=inf --claim=nan", 1),
    ],
)
def test_a_bare_nan_is_any_nan(words, status):
    claim_in(words, status)


@pytest.mark.parametrize(
    ("words", "lacks_digits"),
    [
        ("exp --x=1,nan,-inf --claim=2.7183,nan,0", True),
        ("exp --x=1 --claim=2.7182", False),
        ("exp --x=1 --claim=2.7", False),
        ("exp --x=1,2 --claim=2.7183,7.3890", False),
        ("exp --x=-20,20 --claim=2.0612e-09,4.8517e+08", True),
        ("exp --x=-20 --claim=0.0000", True),
        ("exp --x=-20 --claim=-0.0000", False),
        ("exp --x=-20 --claim=0", False),
        ("softmax --x=1,2 --claim=0.2689,0.7311", True),
        ("add --dtype f64 --x=0.1 --y=0.2 --claim=0.3", True),
        ("add --dtype f64 --x=0.1 --y=0.2 --claim=0.30000000000000000", False),
        # Four decimals tell the values of f16 apart here, and this one is the next.
        ("div --dtype f16 --x=1 --y=3 --claim=0.3335", False),
    ],
)
def test_a_claim_may_be_right_to_its_digits(words, lacks_digits):
    claim = claim_in(words, 1)
    assert (claim["status"], claim["lacks_digits"]) == ("mismatch", lacks_digits)
    text = ulpgate(f"eval {words} --device cpu", status=1).stdout
    assert ("too few digits" in text) == ("right to the digits" in text) == lacks_digits


@pytest.mark.parametrize(
    ("words", "note"),
    [
        (
            "neg --dtype bf16 --x=-3808 --claim=3811",
            "its 3811 at index 0, which was judged as 3808",
        ),
        ("neg --dtype f16 --x=0,-inf --claim=-0,1e5", "1e5 at index 1, which was judged as inf"),
        ("neg --dtype bf16 --x=-0.1,-3808 --claim=0.1001,3.81e3", None),
        ("neg --dtype f64 --x=-0.1 --claim=0.1000000000000000055511151231257827", None),
        (
            "range --start 1 --stop 1.35 --step 0.1 --claim=1,1.1,1.2,1.3000001",
            "not the reference at 1 of 4 elements: index 3 is 1.3000001, not 1.3, off by 1.19e-07",
        ),
        (
            "exp --x=0,1e-20,1 --claim=1,1.0000001,2.7182822",
            "index 1 is 1.0000001, not 1, off by 1.19e-07. The furthest: index 2 is 2.7182822",
        ),
        ("range --stop 3 --claim=0,1,2", None),
    ],
)
def test_a_pass_says_what_was_not_exact(words, note):
    assert [note in each for each in claim_in(words, 0)["notes"]] == [True] * bool(note)


@pytest.mark.parametrize(
    ("claim", "detail", "mismatches"),
    [
        # pytorch/pytorch#5556
        ("0.1,0.15,0.2,0.25,0.3,0.35,0.4", "it has 7 elements, but the range has 8", 1),
        ("0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5", "it has 9 elements, but the range has 8", 1),
        ("0.1,0.2", "it has 2 elements, but the range has 8; index 1: got 0.2", 7),
        ("[]", "it has 0 elements", 8),
    ],
)
def test_a_range_of_another_length_is_a_mismatch(claim, detail, mismatches):
    result = claim_in(f"range --start=0.1 --stop=0.5 --step=0.05 --claim={claim}", 1)
    assert (result["status"], result["mismatches"]) == ("mismatch", mismatches)
    assert result["detail"].startswith(detail)


@pytest.mark.parametrize(
    ("words", "conventions"),
    [
        ("cast --to u8 --x=300,-1,nan,7 --claim=44,255,0,7", ["wraps"]),
        ("cast --x=3e9 --claim=-1294967296", ["wraps"]),
        ("cast --x=nan,3e9,1 --claim=INT_MIN,INT_MIN,1", ["as x86 does"]),
        ("cast --x=nan,3e9 --claim=5,6", ["C defines no result"]),
        ("cast --x=nan,1.5 --claim=INT_MIN,2", []),
        ("cast --to u8 --x=-0.5 --claim=255", []),
        ("sort --direction desc --x=1,nan,2 --claim=2,1,nan", ["NaNs last when descending"]),
        ("argsort --direction desc --x=1,nan,2 --claim=2,0,1", ["NaNs last when descending"]),
        ("argsort --direction desc --x=1,nan,2 --claim=2,1,0", ["NaNs otherwise"]),
        ("argsort --x=1,nan,nan --claim=1,1,0", []),
        ("topk --k 1 --x=[[1,nan],[3,4],[nan,2]] --claim=0,1,1", ["NaNs last when descending"]),
        ("topk --k 1 --x=[[1,nan],[3,4]] --claim=0,0", []),
        ("argmax --x=1,nan,2 --claim=2", ["NaNs otherwise"]),
        ("argsort --x=0,-0 --claim=1,0", ["total order"]),
        ("argsort --x=1e-45,0,nan,-1 --claim=2,3,0,1", ["flushes", "NaNs otherwise"]),
        ("sort --x=0x7fc00001 --claim=-nan", ["payload"]),
        ("mul --x=1e-20 --y=1e-20 --claim=0", ["flushes"]),
        ("neg --x=1e-40 --claim=-0", ["flushes"]),
        ("range --stop 4e-40 --step 1e-40 --claim=0,0,0,0", ["flushes"]),
        ("convert --dtype i32 --to bf16 --x=16842753 --claim=16777216", ["rounds twice"]),
        ("add --x=1e-45 --y=1e-45 --claim=4e-45", []),
    ],
)
def test_a_known_convention_is_named(words, conventions):
    notes = claim_in(words, 1)["notes"]
    assert len(notes) == len(conventions)
    assert all(phrase in note for phrase, note in zip(conventions, notes, strict=True))
