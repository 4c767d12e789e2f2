"""Values and types as frameworks print them, and as Python and C spell them."""

import ml_dtypes
import numpy as np
import pytest
from harness import bits_of, evaluate, names, refusal, ulpgate
from ulpgate.audit.arguments import parse_arguments

QUICKLY = "--device cpu --ftz off --variant simd"


def negated(text, words=""):
    return evaluate(f"neg {words} {QUICKLY}", f"--x={text}")["reference"]


@pytest.mark.parametrize(
    ("dtype", "text"),
    [
        ("f16", "tensor([1.5000,    nan,   -inf], dtype=torch.float16)"),
        ("bf16", "tensor([1.5, nan, -inf], device='cuda:0',\n       dtype=torch.bfloat16)"),
        ("f32", "tensor([1.5000e+00, nan, -inf], grad_fn=<SoftmaxBackward0>)"),
        ("f32", "Parameter containing:\ntensor([1.5000, nan, -inf], requires_grad=True)"),
        ("f32", "torch.tensor([1.5, float('nan'), -float(\"inf\")], dtype=torch.float)"),
        ("f64", "[tensor(1.5, dtype=torch.float64), tensor(nan, dtype=torch.float64), -torch.inf]"),
        ("f32", "Array([ 1.5,  nan, -inf], dtype=float32, weak_type=True)"),
        ("bf16", "jnp.array([1.5, jnp.nan, -jnp.inf], jnp.bfloat16)"),
        ("f16", "tf.Tensor([ 1.5  nan -inf], shape=(3,), dtype=float16)"),
        (
            "f64",
            "<tf.Tensor: shape=(1, 3), dtype=float64, numpy=\narray([[ 1.5,  nan, -inf]])>",
        ),
        (
            "f16",
            "<tf.Variable 'w:0' shape=(3,) dtype=float16, "
            "numpy=array([ 1.5,  nan, -inf], dtype=float16)>",
        ),
        ("f64", "np.array([1.5, np.NaN, np.NINF], dtype=float)"),
        ("f16", "np.asarray((1.5, math.nan, float('-inf')), dtype='half')"),
        ("f32", "{1.5f, NAN, -INFINITY};"),
        ("f32", "0x1.8p0F, nan(ind), -HUGE_VALF"),
        ("f32", "15e-1L, std::numeric_limits<float>::quiet_NaN(), -inf"),
        ("f32", "1.5,\N{NO-BREAK SPACE}NaN, \N{MINUS SIGN}\N{INFINITY}"),
    ],
)
def test_a_printout_reads_as_a_clean_list_of_its_type(dtype, text):
    assert negated(text) == negated("1.5,nan,-inf", f"--dtype {dtype}")


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32, np.float64])
def test_what_numpy_really_prints(dtype):
    x = np.array([[1.5, -np.inf, 0.25], [-0.0, 1024, 3]], dtype)
    for text in (repr(x), repr(list(x))):
        assert negated(text) == bits_of(-x)
        sums = evaluate("sum --device cpu --ftz off --variant exact", f"--x={text}")
        assert sums["reference"] == bits_of(x.astype(float).sum(axis=1).astype(dtype))
    assert negated(str(x), f"--dtype {x.dtype}") == bits_of(-x)


def test_numpys_scalars_integers_and_complex_numbers_name_their_types():
    assert negated(repr([np.float16(1), np.float16(2)])) == ["0xbc00", "0xc000"]
    for x in (np.array([2**40 + 1]), np.array([3], np.int32), np.array([1 + 2j], np.complex64)):
        title = ulpgate(f"eval convert --to bf16 {QUICKLY}", f"--x={x!r}").stdout
        assert title.startswith(f"convert {x.dtype.kind}{8 * x.itemsize} to bf16")


def test_the_flag_overrules_a_printout_with_a_note():
    result = ulpgate(f"eval neg --dtype f64 {QUICKLY}", "--x=array([1.], dtype=float16)")
    assert result.stdout.startswith("neg f64")
    assert "--x says 'f16', and is read as f64" in result.stderr


def test_a_claim_names_the_type_of_the_result():
    def title(op, claim):
        return ulpgate(f"eval {op} --x=-1", f"--claim={claim}").stdout.split(",")[0]

    assert title("cast", "tensor([0], dtype=torch.uint8)") == "cast f32 to u8"
    assert title("cast", "tensor([-1])") == "cast f32 to i64"
    assert title("neg", "tensor([1.], dtype=torch.half)") == "neg f16"
    assert title("lt --y=0", "tensor([True], dtype=torch.bool)") == "lt f32"


def test_a_literal_with_an_f_is_an_f32():
    assert negated("0.1f", "--dtype f64") == bits_of(-np.array([0.1], np.float32).astype(float))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([f"--x={np.zeros(2000)!r}"], "shortened with ..."),
        (["--x=[1, \N{HORIZONTAL ELLIPSIS}, 2]"], "shortened with ..."),
        (["--x=np.exp([1, 2])"], "calls 'np.exp'"),
        (["--x=tensor([1.]).half()"], "'.half', is no f32"),
        (["--x=-tensor([1., 2.])"], "'-', is no f32"),
        (["--x=tensor(indices=tensor([[0]]), values=tensor([1.]))"], "unknown part 'indices='"),
        (["--x=np.pi"], "'pi', is no f32"),
        (["--x=e.5"], "'e.5', is no f32"),
        (["--x=nanf"], "'nanf', is no f32"),
        (["--x=array([1], dtype=int16)"], "says 'i16', but the types of neg are f16"),
        (["--x=np.float16(1)", "--claim=np.float32(1)"], "--x says f16, and --claim says f32"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(arguments, cause):
    assert cause in refusal("eval neg", *arguments)


ALIASES = {
    "f16": "float16 fp16 half torch.half np.float16",
    "bf16": "bfloat16 torch.bfloat16 BFloat16",
    "f32": "float32 fp32 single torch.float jnp.float32",
    "f64": "float64 double torch.double tf.float64",
    "i32": "int32 torch.int",
    "i64": "int64 torch.long",
    "c64": "complex64 torch.cfloat",
    "c128": "complex128 torch.cdouble",
}


@pytest.mark.parametrize("dtype", ALIASES)
def test_the_usual_names_of_types_serve_in_the_program_and_the_audit(dtype):
    aliases = ALIASES[dtype].replace(" ", ",")
    assert names(f"--op convert --dtype {aliases}") == names(f"--op convert --dtype {dtype}")
    assert set(parse_arguments(["--dtype", aliases]).dtype) == {dtype}


def test_float_alone_is_refused_since_python_and_c_differ():
    assert "choose from f16, bf16, f32, f64" in refusal("list --op neg --dtype float")
