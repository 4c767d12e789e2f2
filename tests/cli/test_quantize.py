"""`quantize`, held against its definition, gfloat and, where it is installed, torchao."""

import gfloat
import numpy as np
import pytest
from gfloat import formats
from harness import BRIEFLY, evaluate, refusal, run_rows
from small_floats import SOURCES, TARGETS, TYPES, greatest_of, reference_blocks

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("dtype", SOURCES)
@pytest.mark.parametrize("to", TARGETS)
@pytest.mark.parametrize("scale", ["floor", "ceil"])
def test_the_reference_follows_the_definition(dtype, to, scale):
    x, codes, scales = reference_blocks(dtype, to, scale)
    is_finite = np.isfinite(x).all(1)
    assert set(scales[~is_finite]) == {0xFF}
    x, limit = x[is_finite].astype(np.float64), greatest_of(to)
    greatest = np.abs(x).max(1)
    if scale == "floor":
        exponents = np.where(greatest == 0, -127, np.frexp(greatest)[1] - np.frexp(limit)[1])
    else:
        exponents = np.searchsorted(limit * 2.0 ** np.arange(-127, 128), greatest) - 127
    exponents = np.clip(exponents, -127, 127)
    np.testing.assert_array_equal(scales[is_finite], exponents + 127)
    assert len(set(exponents)) >= (40 if dtype == "f16" else 240)
    quotients = np.clip(x / 2.0 ** exponents[:, None], -limit, limit).astype(np.float32)
    np.testing.assert_array_equal(codes[is_finite], quotients.astype(TYPES[to]).view(np.uint8))


@pytest.mark.parametrize("to", TARGETS)
def test_gfloat_agrees_on_finite_blocks(to):
    x, codes, scales = reference_blocks("f32", to, "floor")
    block = getattr(formats, f"format_info_mxfp{4 if to == 'e2m1' else 8}_{to}")
    # It takes half a millisecond for a block.
    for i in np.flatnonzero(np.isfinite(x).all(1))[::11]:
        values = x[i].astype(np.float64)
        scale = gfloat.compute_scale_amax(block.etype.emax, values)
        assert list(gfloat.encode_block(block, scale, values / scale)) == [scales[i], *codes[i]]


@pytest.mark.parametrize("dtype", ["f32", "bf16"])
@pytest.mark.parametrize("to", TARGETS)
@pytest.mark.parametrize(("scale", "mode"), [("floor", "FLOOR"), ("ceil", "RCEIL")])
def test_torchao_differs_only_as_the_docs_say(dtype, to, scale, mode):
    mx = pytest.importorskip("torchao.prototype.mx_formats.mx_tensor")
    torch = mx.torch
    x, codes, scales = reference_blocks(dtype, to, scale)
    element = {"e4m3": "float8_e4m3fn", "e5m2": "float8_e5m2", "e2m1": "float4_e2m1fn_x2"}[to]
    tensor = torch.from_numpy(x).to(torch.float32 if dtype == "f32" else torch.bfloat16)
    made = mx.to_mx(tensor, getattr(torch, element), 32, mx.ScaleCalculationMode[mode])
    its_scales, its_codes = (each.view(torch.uint8).numpy() for each in made)
    if to == "e2m1":
        its_codes = np.stack([its_codes & 15, its_codes >> 4], -1).reshape(-1, 32)
    its_scales = its_scales.ravel()
    differs = (its_scales != scales) | ((its_codes != codes).any(1) & (scales != 0xFF))
    has_infinity, has_least_scale = np.isinf(x).any(1) & ~np.isnan(x).any(1), scales == 0
    assert (its_scales[has_infinity] != 0xFF).all()
    assert differs[has_least_scale].any()
    one_below = np.nextafter(np.abs(x).max(1), 0, dtype=np.float32)
    is_an_ulp_past = np.frexp(one_below)[0] == np.frexp(greatest_of(to))[0]
    explained = has_infinity | has_least_scale | (is_an_ulp_past & (scale == "ceil"))
    assert not (differs & ~explained).any()


def claimed(words, codes, scales, status=0):
    return evaluate(f"quantize {words} --claim={codes} --claim-scales={scales}", status=status)


def test_floor_clips_and_ceil_does_not():
    claimed("--x=500,1", "448,1", "1")
    claimed("--x=500,1 --scale ceil", "256,0.5", "2")
    claimed("--x=448,1 --scale ceil", "448,1", "1")
    detail = claimed("--x=1,500", "0.5,256", "2", status=1)["results"][-1]["detail"]
    assert "x[0] = 1 (0x3f800000), under the scale 2^0" in detail
    detail = claimed("--x=1,500", "1,448", "2", status=1)["results"][-1]["detail"]
    assert "x[1] = 500 (0x43fa0000), the block's greatest" in detail


def test_e2m1_is_packed_low_half_first_and_padded_with_zero():
    claimed("--to e2m1 --x=6,-0.5,1", "0x97,0x02", "1")
    claimed("--to e2m1 --x=6,-0.5,1", "0x79,0x20", "1", status=1)
    claimed("--to e2m1 --x=6,nan,1", "0xab,0x0c", "nan")
    claimed("--to e2m1 --x=6,nan,1", "0xab,0x1c", "nan", status=1)
    assert "--claim with --claim-scales" in refusal("eval quantize --x=1 --claim=256")


def test_only_the_block_with_an_infinity_is_free():
    x = "--x=" + ",".join(["inf"] * 32 + ["256"])
    claimed(x, "3," * 32 + "256", "nan,1")
    claimed(x, "3," * 32 + "3", "nan,1", status=1)
    claimed(x, "448," * 32 + "256", "0xfe,1", status=1)


def test_every_variant_has_one_digest_where_codes_are_free():
    words = (
        f"--op quantize --to e2m1 --dtype f16 --input bits --n 4099 --ftz off --threads 1 {BRIEFLY}"
    )
    rows = [row for row in run_rows(words) if row["status"] == "pass"]
    assert len(rows) >= 4
    assert len({row["digest"] for row in rows}) == 1
