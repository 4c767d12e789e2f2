"""A result file gives the same rows however it was saved, or else a message with the cause."""

import csv
import io
import json
import random
import re
from pathlib import Path

import pandas as pd
import pytest
from harness import ONE_MODE, ROOT, ulpgate
from ulpgate.results import ResultError, read_results, write_results
from ulpgate.results.columns import COLUMNS, NUMERIC
from ulpgate.results.faults import Fault
from ulpgate.results.rounds import records
from ulpgate.results.tables import LARGEST_FILE

FIXTURE = ROOT / "tests/fixtures/schema1.csv"
TEXT = FIXTURE.read_bytes().decode()
HEADER, *RECORDS = csv.reader(io.StringIO(TEXT, newline=""))
FIRST_PASS = 2


def read(text):
    Path("in.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_results(Path("in.csv")).drop(columns=["file", "line"])


def saved(records=RECORDS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *records])
    return text.getvalue()


def with_numbers(spell):
    return [
        [
            spell(cell) if cell and name in NUMERIC else cell
            for name, cell in zip(HEADER, row, strict=True)
        ]
        for row in RECORDS
    ]


def with_cell(name, cell, row=FIRST_PASS):
    records = [list(record) for record in RECORDS]
    records[row][HEADER.index(name)] = cell
    return saved(records)


def with_last(name, count=None):
    order = sorted(range(len(HEADER)), key=lambda index: HEADER[index] == name)
    header, *records = ([row[index] for index in order] for row in [HEADER, *RECORDS[:count]])
    return saved(records, header)


def grouped(cell):
    whole, point, fraction = cell.partition(".")
    return f"{int(whole):,}{point}{fraction}"


COMMAS = with_numbers(lambda cell: cell.replace(".", ","))
SWAP_MARKS = str.maketrans(".,", ",.")
SAME_ROWS = {
    "byte_order_mark": "\ufeff" + TEXT,
    "line_feeds": saved(lineterminator="\n"),
    "carriage_returns": saved(lineterminator="\r"),
    "no_last_line_end": TEXT.rstrip(),
    "all_quoted": "\ufeff" + saved(quoting=csv.QUOTE_ALL),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "decimal_commas": saved(COMMAS, delimiter=";"),
    "quoted_decimal_commas": saved(COMMAS),
    "thousands": saved(with_numbers(grouped)),
    "thousands_by_points": saved(with_numbers(lambda cell: grouped(cell).translate(SWAP_MARKS))),
    "thousands_by_spaces": saved(with_numbers(lambda cell: grouped(cell).replace(",", "\u202f"))),
    "exponents": saved(with_numbers(lambda cell: f"{float(cell):.16E}")),
    "reversed_columns": saved([row[::-1] for row in RECORDS], HEADER[::-1]),
    "extra_columns": saved([["1", *row, "x"] for row in RECORDS], ["", *HEADER, "My notes"]),
    "letter_case": saved(header=[f" {name.title()} " for name in HEADER]).replace(
        ",pass,", ",PASS,"
    ),
    "blank_rows": TEXT.replace("\r\n", "\r\n\r\n,,,\r\n"),
    "title": 'sep=,\n"Status of each case, by night",,\n\n' + TEXT,
    "footer": TEXT + "Exported from a sheet\n",
    "joined": saved(RECORDS[:5]) + saved(RECORDS[5:]),
    "joined_unlike": saved(RECORDS[:4]) + "\ufeffTitle\n" + saved(COMMAS[4:], delimiter=";"),
    "joined_without_line_end": saved(RECORDS[:5]).rstrip() + "\ufeff" + saved(RECORDS[5:]),
    "joined_to_itself": TEXT + TEXT,
}
REFUSED = {
    "empty": ("", "line 1: it is empty"),
    "no_header": (TEXT.partition("\n")[2] + TEXT, "line 1: .*no header"),
    "no_time_column": (TEXT.replace("time_ns", "t"), "line 1: .*lacks the column time_ns"),
    "column_twice": (TEXT.replace("noise", "Time_ns"), "line 1: two columns are named time_ns"),
    "not_utf8": (with_cell("label", "\xe9").encode("latin-1"), "line 4: .*UTF-8"),
    "utf16": (TEXT.encode("utf-16"), "line 1: .*UTF-8"),
    "cut_off": (TEXT[:-40], "line 13: .*cut off"),
    "cut_off_and_ended": (TEXT[:-30] + "\n", "line 13: .*cut off"),
    "cut_off_and_joined": (TEXT[:-30] + TEXT, "line 13: .*cut off"),
    "cut_in_last_time": (with_last("time_ns", 3)[:-8], "line 4: .*cut off in time_ns"),
    "cut_in_last_hardware": (with_last("hardware")[:-5], "line 13: .*cut off in hardware"),
    "unquoted_comma": (TEXT.replace("19727.000", "19727,000"), "line 4: it has 44 cells"),
    "newer_schema": (with_cell("schema", "2"), "line 4: schema is '2', which is newer"),
    "time_of_a_failure": (with_cell("status", "mismatch"), "line 4: .*yet time_ns is filled"),
    "rate_of_a_skip": (with_cell("items_per_s", "5", 0), "line 2: .*yet items_per_s is filled"),
    "pass_without_time": (with_cell("time_ns", ""), "line 4: .*time_ns is empty"),
    "negative_time": (with_cell("time_ns", "-5"), "line 4: time_ns is -5"),
    "infinite_time": (with_cell("time_ns", "inf"), "line 4: time_ns is inf"),
    "words_for_time": (with_cell("time_ns", "5 ms"), "line 4: time_ns is '5 ms'"),
    "unknown_status": (with_cell("status", "ok"), "line 4: status is 'ok'"),
    "unknown_conforms": (with_cell("conforms", "maybe"), "line 4: conforms is 'maybe'"),
    "lost_decimal_point": (with_cell("time_ns", "19727000"), "line 4: .*decimal point"),
    "points_for_both": (with_cell("time_ns", "19.727.000"), "line 4: .*decimals or thousands"),
    "lone_comma": ("case\tstatus\ttime_ns\na\tpass\t1,234\n", "line 2: .*decimals or thousands"),
    "two_results": (TEXT + with_cell("time_ns", "5"), "line 17: .* of line 4, with another"),
    "endless_line": ("x" * 200_000, "line 1: .*past the limit"),
}


def test_the_first_schema_opens_whole():
    rows = read_results(FIXTURE)
    assert rows["line"].tolist() == list(range(2, len(RECORDS) + 2))
    for index, name in enumerate(HEADER):
        cells = [record[index] for record in RECORDS]
        if name in NUMERIC:
            expected = [float(cell or "nan") for cell in cells]
            assert rows[name].tolist() == pytest.approx(expected, rel=0, abs=0, nan_ok=True)
        else:
            assert rows[name].tolist() == cells
    assert set(rows["shard"]) == set(rows["values"]) == set(rows["flags"]) == {""}
    assert set(rows["method"]) == {"looped"}
    assert rows["cores"].isna().all()


@pytest.mark.parametrize("form", SAME_ROWS)
def test_a_resaved_file_gives_the_same_rows(form):
    pd.testing.assert_frame_equal(read(SAME_ROWS[form]), read(TEXT), check_exact=True)


@pytest.mark.parametrize("fault", REFUSED)
def test_a_refusal_names_the_file_the_line_and_the_cause(fault):
    text, cause = REFUSED[fault]
    with pytest.raises(ResultError, match=f"^in.csv, {cause}"):
        read(text)


def test_a_whole_time_needs_no_line_end_if_the_rate_confirms_it():
    text = with_last("time_ns", 3).removesuffix(".000\r\n")
    assert read(text)["time_ns"].iloc[-1] == 19727


def test_a_percentage_is_a_share():
    assert read(with_cell("limit_frac", "57.5%"))["limit_frac"][FIRST_PASS] == 0.575


def test_no_cut_changes_a_time():
    text = with_last("time_ns", 3)
    refusals = 0
    for length in range(text.rindex("\n", 0, -1) + 2, len(text)):
        try:
            assert read(text[:length])["time_ns"].dropna().tolist() == [19727]
        except ResultError:
            refusals += 1
    assert refusals > 100


def test_damage_is_read_or_refused_and_never_a_crash():
    choose = random.Random(1)
    messages = []
    for _ in range(100):
        data = bytearray(TEXT.encode())
        for _ in range(3):
            data[choose.randrange(len(data))] = choose.choice(b'",;\n\r\0\xff.-e%')
        try:
            read(bytes(data))
        except ResultError as error:
            messages.append(str(error))
    assert len(messages) > 20
    assert all(re.match(r"in\.csv, line \d+: ", message) for message in messages)


def test_what_cannot_be_opened_is_named():
    with open("huge.csv", "wb") as file:
        file.truncate(LARGEST_FILE + 1)
    for name, cause in [("huge.csv", "past the limit"), ("no.csv", "No such"), (".", "directory")]:
        with pytest.raises(ResultError, match=f"^{name}: .*{cause}"):
            read_results(Path(name))


@pytest.mark.parametrize(
    "label",
    ["NA", "1234e56", "007", "=1+1", "'quoted'", "-x", "@a", " a ", "a\ncase,status,time_ns\n"],
)
def test_text_and_a_long_seed_survive_writing_and_reading(label):
    rows = read(TEXT).assign(label=label, seed=pd.Series([2**64 - 1] * len(RECORDS)))
    write_results(rows, Path("out.csv"))
    pd.testing.assert_frame_equal(read(Path("out.csv").read_bytes()), rows, check_exact=True)
    with open("out.csv", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)


ELEMENT = "index 1: got -0 (0x80), expected 2 (0x40); input x[1] = 2; 1 of 1,000 elements wrong"
FIELDS = {"output": "out", "index": 1, "got": "-0", "got_bits": "0x80", "expected": "2"}
FIELDS |= {"expected_bits": "0x40", "input": "x[1] = 2", "wrong": 1, "of": 1000, "unwritten": False}
OLDER_DETAILS = [
    ("pass", "throttled", {"remark": "throttled"}),
    (
        "pass",
        f"throttled; on the edge corpus, {ELEMENT}; reproduce: a b",
        {"remark": "throttled", "phase": "corpus", "counterexample": FIELDS, "reproduce": "a b"},
    ),
    (
        "mismatch",
        f"stray write; {ELEMENT}; that element was never written",
        {"reason": "stray write", "phase": "input", "counterexample": FIELDS | {"unwritten": True}},
    ),
    (
        "mismatch",
        "stray write; found after timing; the call before it was right; reproduce: a",
        {"reason": "stray write", "phase": "timing", "reproduce": "a"},
    ),
    (
        "mismatch",
        "stray write; found while timing; the first call was right",
        {"reason": "stray write", "phase": "timing"},
    ),
    ("error", "on the edge corpus, hung", {"reason": "hung", "phase": "corpus"}),
    ("skipped", "too little memory", {"reason": "too little memory"}),
]


@pytest.mark.parametrize(("status", "detail", "cells"), OLDER_DETAILS)
def test_an_older_detail_is_taken_apart(status, detail, cells):
    record = ["a", status, "5" * (status == "pass"), detail]
    row = read(saved([record], ["case", "status", "time_ns", "detail"])).iloc[0].to_dict()
    row["counterexample"] = json.loads(row["counterexample"] or "{}")
    assert {name: row[name] for name in ("remark", *Fault._fields) if row[name]} == cells


@pytest.mark.parametrize(
    "path", [FIXTURE, *sorted(ROOT.glob("results/*.csv"))], ids=lambda p: p.stem
)
def test_the_later_columns_lose_nothing_of_a_kept_file(path):
    rows = read_results(path)
    for status, detail, remark, *cells in records(
        rows, ["status", "detail", "remark", *Fault._fields]
    ):
        fault = Fault(*cells)
        assert bool(fault.counterexample) == (" wrong" in detail)
        told = "; reproduce: ".join(filter(None, [fault.text(status), fault.reproduce]))
        assert detail == "; ".join(filter(None, [remark, told]))
    for kind, problem in records(rows, ["kind", "problem"]):
        assert kind == re.split("/direction:|/cols:|/k:|/input:", problem)[0]


def test_a_real_detail_gives_the_cells_that_the_program_wrote_beside_it():
    selectors = (
        "--op cast,range,sort --variant native,accumulate,radix --input normal,nan50,decimal"
    )
    ulpgate(f"run {selectors} --n 100 {ONE_MODE} --rounds 1 --benchmark_min_time 3x --out run.csv")
    written = read(Path("run.csv").read_bytes())
    assert set(written["phase"]) == {"", "corpus", "input"}
    write_results(written.loc[:, :"selection"], Path("older.csv"))
    derived = read(Path("older.csv").read_bytes())
    for rows in (written, derived):
        rows["counterexample"] = [json.loads(cell or "{}") for cell in rows["counterexample"]]
    pd.testing.assert_frame_equal(derived.loc[:, :"phase"], written.loc[:, :"phase"])


def test_a_real_run_writes_every_column_and_names_its_method():
    selectors = f"--op cast --variant simd --input normal --n 100 {ONE_MODE}"
    ulpgate(f"run {selectors} --rounds 1 --benchmark_min_time 3x --out run.csv")
    assert Path("run.csv").read_text().splitlines()[0] == ",".join(COLUMNS)
    rows = read_results(Path("run.csv"))
    assert set(records(rows, ["method", "values"])) == {("judged", "fresh")}
    assert rows["executable"].str.fullmatch("x[0-9a-f]{12}").all()


def test_the_columns_of_the_method_survive_writing_and_reading():
    cells = {"method": "judged", "values": "repeated", "cores": 1.9, "executable": "x123456e78901"}
    rows = read(TEXT).assign(**cells, corpus_err_ulp=1990.5, flags="-O3 -Wl,-z,now -g")
    write_results(rows, Path("out.csv"))
    text = Path("out.csv").read_text()
    assert text.splitlines()[0].endswith(",cores,corpus_err_ulp,digest,same_bits,flags,executable")
    pd.testing.assert_frame_equal(read(text), rows, check_exact=True)
    with pytest.raises(ResultError, match=r"line 13: .*cut off in executable"):
        read(text[:-3])


def test_a_digest_is_read_in_any_letter_case_and_a_damaged_one_is_refused():
    def with_digest(cell):
        return saved([["a", "pass", "1.5", cell]], ["case", "status", "time_ns", "digest"])

    assert read(with_digest(" D00000000000012E4"))["digest"].tolist() == ["d00000000000012e4"]
    with pytest.raises(ResultError, match="line 2: digest is 'd0012', and not the letter d"):
        read(with_digest("d0012"))


def test_an_older_audit_is_known_by_its_names_and_gives_its_causes():
    detail = "WRONG: x = [1] gives [2], not [1]; drift: start, stop, step = 0; it refused 3"
    given = [["a/input:CORPUS/b", "mismatch", "", detail], ["c/input:corpus/d", "pass", "", ""]]
    row = read(saved(given, ["case", "status", "time_ns", "detail"])).iloc[0]
    assert (row["input"], row["remark"]) == ("corpus", "it refused 3")
    assert row["method"] == ""
    assert Fault(counterexample=row["counterexample"]).causes == {
        "WRONG": "x = [1] gives [2], not [1]",
        "drift": "start, stop, step = 0",
    }


@pytest.fixture(scope="module", params=["phase", "executable"])
def later_text(tmp_path_factory, request):
    """The fixture with the columns up to this one. Its last row passed, and ends in empty cells."""
    path = tmp_path_factory.mktemp("later") / "later.csv"
    write_results(read_results(FIXTURE).loc[:, : request.param], path)
    return path.read_bytes().decode()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.rstrip(),
        lambda text: re.sub(",+\r\n", "\r\n", text),
        lambda text: text.replace(",\r\n", ",,,\r\n"),
        lambda text: TEXT + text,
    ],
    ids=["no_line_end", "empty_cells_dropped", "empty_cells_added", "joined_to_an_older_file"],
)
def test_a_resaved_file_with_every_column_gives_the_same_rows(later_text, change):
    assert later_text.startswith(",".join(COLUMNS[: COLUMNS.index("method")]))
    pd.testing.assert_frame_equal(read(change(later_text)), read(TEXT), check_exact=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace("19727,", "19727,0,"), "line 4: it has (53|61) cells"),
        (lambda text: text.rstrip()[:-1], "line 13: .*cut off"),
        (
            lambda text: text[: re.search(r"(?s).*,inp(?=ut[,\r])", text).end()],
            "line 12: .*cut off",
        ),
        (lambda text: text.replace('false}"', 'false"'), "line 5: counterexample is .*JSON"),
    ],
    ids=["unquoted_comma", "cut_off", "cut_in_phase", "no_json"],
)
def test_a_damaged_file_with_every_column_is_refused(later_text, change, cause):
    with pytest.raises(ResultError, match=f"^in.csv, {cause}"):
        read(change(later_text))


def test_rows_with_only_the_older_columns_can_still_be_written():
    write_results(read(TEXT)[list(COLUMNS[: COLUMNS.index("params")])], Path("out.csv"))
    pd.testing.assert_frame_equal(read(Path("out.csv").read_bytes()), read(TEXT), check_exact=True)
