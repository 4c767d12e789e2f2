"""Which overflow a conversion is held to, and types that a framework lacks."""

import re

import ml_dtypes
import numpy as np
import pytest
from audit_support import sets_in
from ulpgate.adapters import ADAPTERS
from ulpgate.adapters.dtypes import NAMES, SMALL_FLOATS
from ulpgate.audit.values import widened

CONVERT = "--framework numpy --op convert --dtype f32"


@pytest.mark.parametrize("dtype", SMALL_FLOATS)
def test_the_codes_mean_what_they_do_to_ml_dtypes(dtype):
    codes = np.arange(16 if dtype == "e2m1" else 256, dtype=np.uint8)
    theirs = codes.view(getattr(ml_dtypes, NAMES[dtype])).astype(np.float64)
    assert list(map(str, widened(codes, dtype))) == list(map(str, theirs))


def test_each_conversion_is_held_to_the_overflow_that_it_follows(audit, plant):
    plant({"cast": "(x.clip(-448, 448) if 'e4m3' in '{to}' else x).astype({to})"})
    output = audit(f"{CONVERT} --to float8_e4m3fn,e5m2 --strict")
    assert re.findall("^convert +f32 to (.*)", output, re.M) == [
        "e4m3  ok saturate",
        "e5m2  ok nonfinite",
    ]


def test_a_type_that_is_lacking_is_skipped_once(audit, plant):
    plant({}, types=ADAPTERS["numpy"].types | {"e4m3": "np.float8_e4m3fn"})
    sets = sets_in(audit(f"{CONVERT},e4m3 --to f32,e4m3 --json --strict"))
    assert [(each["status"], each["remark"]) for each in sets] == [
        ("skipped", "this version has no type for e4m3")
    ] * 2
