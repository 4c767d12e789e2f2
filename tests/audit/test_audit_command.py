"""Statuses, isolation, other environments, and result files."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from audit_support import sets_in
from harness import read_rows
from ulpgate.audit.cli import main
from ulpgate.compare.cli import main as compare
from ulpgate.report.cli import main as report
from ulpgate.results import read_results, write_results
from ulpgate.results.columns import COLUMNS

NEG = "--op neg --dtype f32"


def test_mismatches_change_the_status_only_when_strict(audit, plant):
    plant({})
    audit(f"--framework NumPy {NEG} --strict")
    plant({"neg": "0 - x"})
    output = audit(f"--framework numpy {NEG}")
    assert re.search("^neg +f32 +WRONG$", output, re.M)
    assert "    out = 0 - x\n" in output
    audit(f"--framework numpy {NEG} --strict", status=1)


def test_the_table_comes_first_then_the_faults_and_conventions_only_if_asked(audit, plant):
    plant({"neg": "0 - x", "add": "np.where(abs(x) < 1e-38, np.copysign(0, x), x) + y"})
    words = "--framework numpy --op neg,add --dtype f32"
    brief, verbose = audit(words), audit(f"{words} --verbose")
    title = f"NumPy {np.__version__}"
    assert brief.splitlines()[0].strip() == title
    assert re.search("^add +f32 +flush$", brief, re.M)
    assert re.findall("^== (.*)", brief, re.M) == [f"{title}: WRONG"]
    assert re.findall("^== (.*)", verbose, re.M) == [f"{title}: WRONG", f"{title}: flush"]
    assert ("--verbose" in brief, "--verbose" in verbose) == (True, False)


def test_a_fault_in_bf16_is_ml_dtypes_own(audit, plant):
    plant({"neg": "abs(x)"}, companions=("ml_dtypes",))
    words = "--framework numpy --op neg --dtype f32,bf16"
    output = audit(words)
    assert re.search(r"^neg +f32 +WRONG\nneg +bf16 +WRONG \(ml_dtypes\)$", output, re.M)
    assert re.search(r"^== ml_dtypes [\d.]+, under NumPy \S+: WRONG\n.*\n\nneg bf16", output, re.M)
    assert [each["module"] for each in sets_in(audit(f"{words} --json"))] == ["numpy", "ml_dtypes"]


def test_no_descending_sort_is_said_in_plain_words_and_once(audit, plant):
    plant({"sort desc": "(lambda x: x)(x, descending=True)"})
    output = audit("--framework numpy --op sort --dtype f16,f32")
    assert output.count("this version has no descending sort") == 1
    assert "TypeError" not in output


def test_a_framework_that_is_not_installed(audit, plant):
    for place in ("torch", "jax", "tensorflow"):
        plant({}, place, name="no_such_module", title=place.title())
    assert "\nJax: not installed\n" in audit(NEG)
    assert "Jax: not installed" in audit(f"--framework numpy,jax {NEG}", status=2)


def test_a_framework_that_cannot_be_loaded(audit, plant):
    for place in ("torch", "jax", "tensorflow"):
        plant({}, place, title=place.title(), imports="raise ImportError('no libcuda')")
    assert "\nJax: cannot be loaded: ImportError: no libcuda\n" in audit(NEG)
    assert "no libcuda" in audit(f"--framework jax {NEG}", status=2)


def test_another_environment(audit):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "empty"], check=True)
    for python in ("empty", "empty/bin/python"):
        assert "NumPy: not installed; PyTorch: not installed" in audit("--python", python, status=2)
    assert "neither a program" in audit("--python absent", status=2)
    assert "is it a Python?" in audit("--python /bin/echo", status=2)


def test_numpy_without_ml_dtypes_skips_bf16_and_says_how_to_get_it(audit, plant, monkeypatch):
    Path("ml_dtypes.py").write_text(
        "import sys\nsys.modules.pop(__name__)\nsys.path[:] = []\nimport ml_dtypes"
    )
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    plant({})
    sets = sets_in(audit("--framework numpy --op neg --dtype f32,bf16 --json"))
    assert [(each["status"], each["remark"]) for each in sets] == [
        ("pass", ""),
        ("skipped", f"bf16 needs ml_dtypes: {sys.executable} -m pip install ml_dtypes"),
    ]


@pytest.mark.parametrize(
    ("call", "remark"),
    [
        ("os.abort()", "it crashed (Aborted)"),
        ("print('last words', flush=True) or os._exit(3)", "it ended with status 3: last words"),
        ("time.sleep(60)", "it gave no answer in 5 s"),
        ("-x[:1]", "it gave 1 elements, not 5"),
    ],
)
def test_a_failure_costs_one_set(audit, plant, call, remark):
    plant({"neg": call}, imports="import os, time")
    sets = sets_in(
        audit("--framework numpy --op neg,add --dtype f32 --timeout 5 --json --strict", status=1)
    )
    assert [(each["status"], each["remark"]) for each in sets] == [("error", remark), ("pass", "")]


def test_an_answer_in_another_type_is_not_judged(audit, plant):
    plant({"neg": "-x.astype('f8')"})
    for each in sets_in(audit("--framework numpy --op neg --dtype f32,bf16 --json")):
        assert (each["status"], each["remark"]) == ("skipped", "TypeError: it answers in float64")


def test_an_adapter_that_converts_is_not_trusted(audit, plant):
    plant({}, put="{array}.astype('f8').astype('f4')")
    (only,) = sets_in(audit(f"--framework numpy {NEG} --json"))
    assert (only["status"], only["remark"][:16]) == ("error", "the bits changed")


def test_inputs_that_raise_are_counted_and_the_others_judged(audit, plant):
    plant({"neg": "1 / 0 if len(x) == 5 else -x"})
    (only,) = sets_in(audit(f"--framework numpy {NEG} --json"))
    assert only["status"] == "pass"
    assert re.match(r"it refused \d+ of the inputs: ZeroDivisionError", only["remark"])


def test_a_changed_mode_stays_with_its_framework(audit, plant):
    # FE_UPWARD on x86-64 and on AArch64.
    rounds_up = (
        "import ctypes; m = ctypes.CDLL('libm.so.6'); m.fesetround(0x800) and m.fesetround(1 << 22)"
    )
    plant({}, "torch", title="Meddler", imports=rounds_up)
    plant({})
    sets = sets_in(audit("--framework torch,numpy --op add --dtype f32 --json"))
    assert [each["status"] for each in sets] == ["mismatch", "pass"]


def test_each_device_has_a_column_and_rows(audit, plant):
    accelerators = '[("gpu", "card", 0, "Card A"), ("gpu", "card", 1, "=Card B")]'
    plant({"neg": "0 - x if {number} == 1 else -x"}, accelerators=accelerators)
    output = audit(f"--framework numpy {NEG} --out audit.csv")
    assert re.search(
        r"NumPy \S+ +NumPy gpu:0 \S+ +NumPy gpu:1 \S+\nneg +f32 +ok +ok +WRONG\n", output
    )
    assert [(row["gpu"], row["hardware"], row["status"]) for row in read_rows("audit.csv")[1:]] == [
        ("0", "Card A", "pass"),
        ("1", "'=Card B", "mismatch"),
    ]


def test_compare_says_what_an_upgrade_broke_and_fixed(audit, plant, capsys):
    flushing = "np.where(abs(x) < 1e-38, np.copysign(0, x), x)"
    words = "--framework numpy --op neg,add,sub,mul,div --dtype f32 --out"
    plant({"neg": "0 - x", "sub": f"{flushing} - y", "mul": "x * y + 0"})
    audit(f"{words} old.csv")
    plant({"add": "x + y + 0", "sub": "x - y + 0", "mul": f"{flushing} * y"})
    audit(f"{words} new.csv")
    assert compare(["old.csv", "new.csv", "--format", "json"]) == 1
    verdicts = re.findall(r'"case": "(\w+)/[^}]*"verdict": "(\w+)"', capsys.readouterr().out)
    assert dict(verdicts) == {
        "neg": "fixed",
        "add": "broken",
        "sub": "broken",
        "mul": "fixed",
        "div": "same",
    }
    assert compare(["old.csv", "old.csv", "--strict"]) == 0
    assert "Passed: 5 same" in capsys.readouterr().out


def test_its_rows_say_what_the_reader_finds_in_those_of_the_first_release(audit, plant):
    plant({"neg": "1 / 0 if len(x) == 5 else 0 - x", "add": "x[:1]", "sub": "1 / 0"})
    audit("--framework numpy --op neg,add,sub,range,argmin --dtype f32 --out audit.csv")
    rows = read_results(Path("audit.csv"))[list(COLUMNS)]
    assert rows["status"].tolist() == ["pass", "mismatch", "mismatch", "error", "skipped"]
    assert Path("audit.csv").read_text().splitlines()[0] == ",".join(COLUMNS)
    assert set(rows["method"]) == set(rows["values"]) == set(rows["executable"]) == {""}
    assert rows["kind"][0] == "argmin/dtype:f32/order:numeric"
    assert rows["counterexample"][2] == '{"causes":{"WRONG":"x = [0.0] gives [0.0], not [-0.0]"}}'
    write_results(rows.loc[:, :"selection"], Path("older.csv"))
    pd.testing.assert_frame_equal(read_results(Path("older.csv"))[list(COLUMNS)], rows)


def test_a_report_of_two_frameworks_has_no_warning(audit, plant, capsys):
    plant({"neg": "0 - x"}, "torch", name="jinja2")
    audit(f"--framework numpy,torch {NEG} --out audit.csv")
    assert report(["audit.csv", "--format", "markdown"]) == 0
    captured = capsys.readouterr()
    assert "**Failed the gate:** neg jinja2." in captured.out
    assert captured.err == ""


def test_an_existing_file_is_kept(audit):
    Path("audit.csv").write_text("mine")
    assert "--force" in audit(f"--framework numpy {NEG} --out audit.csv", status=2)
    assert Path("audit.csv").read_text() == "mine"
    assert "Is a directory" in audit(f"--framework numpy {NEG} --out . --force", status=2)


def test_bad_usage(audit, plant, capsys):
    plant({})
    assert "no operation" in audit("--framework numpy --op logaddexp --dtype i32", status=2)
    assert main(["--ulpgate", "absent"]) == 2
    with pytest.raises(SystemExit, match="2"):
        main(["--framework", "keras"])
    assert "choose from numpy, torch, jax, tensorflow" in capsys.readouterr().err


def test_the_sets_come_in_order_whichever_ends_first(audit, plant):
    plant({"neg": "time.sleep(0.005) or -x"}, imports="import time")
    sets = sets_in(audit("--framework numpy --op sub,add,neg --dtype f32 --json"))
    assert [each["op"] for each in sets] == ["neg", "add", "sub"]


def test_sigterm_ends_the_workers_and_keeps_what_was_found(audit, plant):
    stops_us = f"open('pid', 'w').write(str(os.getpid())) and os.kill({os.getpid()}, 15)"
    plant(
        {"neg": f"{stops_us} or time.sleep(600) if x.itemsize == 8 else -x"},
        imports="import os, time",
    )
    words = "--framework numpy --op neg --dtype f32,f64 --timeout 600 --out audit.csv"
    assert "interrupted" in audit(words, status=130)
    assert [(row["dtype"], row["status"]) for row in read_rows("audit.csv")] == [("f32", "pass")]
    assert not Path("/proc", Path("pid").read_text()).exists()
