import contextlib
import functools
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import IS_EMULATED, ONE_MODE, PLANTED, command, names, read_rows, refusal, ulpgate

SELECTORS = f"--op range --n 100,200,300 --variant fma,multiply {ONE_MODE}"
SLOW = f"run {SELECTORS} --rounds 2 --benchmark_min_time 0.03s --out r.csv"
FAST = f"run {SELECTORS} --rounds 2 --benchmark_min_time 3x --out r.csv"
FILE = Path("r.csv")
# In seconds, for what should take a fraction of one.
PATIENCE = 120 if IS_EMULATED else 20


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def living_processes(session):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, its_session = stat.read_text().rpartition(")")[2].split()[:4]
            if int(its_session) == session and state != "Z":
                found.append(int(stat.parent.name))
    return found


def has_rows(count):
    return lambda: FILE.exists() and FILE.read_bytes().count(b"\n") > count


@contextlib.contextmanager
def started(arguments):
    with subprocess.Popen(
        arguments, start_new_session=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def finished_bytes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    # With no file yet, --resume starts a run.
    ulpgate(f"{FAST} --resume", cwd=folder)
    return (folder / FILE).read_bytes()


@pytest.fixture
def finished(finished_bytes):
    FILE.write_bytes(finished_bytes)


@functools.cache
def case_names():
    return names(SELECTORS)


def assert_finished():
    rows = read_rows(FILE)
    expected = [(case, r) for case in case_names() for r in "12"]
    assert sorted((row["case"], row["round"]) for row in rows) == sorted(expected)
    assert {row["status"] for row in rows} == {"pass"}
    assert len({row["run_id"] for row in rows}) == 1


@pytest.mark.usefixtures("ctrl_c_works")
@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGTERM), (os.kill, signal.SIGKILL)],
    ids=["ctrl_c", "term", "kill"],
)
def test_a_stopped_run_leaves_whole_rows_and_no_worker_and_resumes(send, number):
    with started(command(SLOW)) as process:
        wait_until(has_rows(2))
        send(process.pid, number)
        _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == -number
    assert ("--out r.csv --resume" in errors) == (number != signal.SIGKILL)
    wait_until(lambda: not living_processes(process.pid))

    before = FILE.read_bytes()
    assert before.endswith(b"\r\n")
    assert 2 <= len(read_rows(FILE)) < 24
    ulpgate(f"{SLOW} --resume")
    assert FILE.read_bytes().startswith(before)
    assert_finished()


@pytest.mark.usefixtures("ctrl_c_works")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_hung_worker_dies_with_its_supervisor(number):
    words = f"run --op cast --variant hang {ONE_MODE} --out r.csv"
    with started(command(words, program=PLANTED)) as process:
        assert "edge corpus" in process.stderr.readline()
        wait_until(lambda: len(living_processes(process.pid)) == 2)
        time.sleep(0.5)
        process.send_signal(number)
        process.wait(PATIENCE)
    wait_until(lambda: not living_processes(process.pid))
    assert read_rows(FILE) == []


def test_two_runs_cannot_write_one_file():
    words = f"run --op cast --variant hang {ONE_MODE} --out r.csv"
    with started(command(words, program=PLANTED)):
        wait_until(has_rows(0))
        assert "another run" in refusal(f"{FAST} --force")


def test_an_existing_file_is_kept_unless_forced():
    FILE.write_text("precious\n")
    assert "--force" in refusal(FAST)
    assert "not the header" in refusal(f"{FAST} --resume")
    refusal(f"{FAST} --force --dtype f8")
    refusal(f"{FAST} --force --benchmark_out /proc/nowhere/r.json")
    refusal(f"{FAST} --force --benchmark_out ./r.csv")
    assert FILE.read_text() == "precious\n"
    ulpgate(f"{FAST} --force")
    assert_finished()


def test_benchmark_out_overwrites_json_but_no_result_file(finished):
    FILE.rename("old")
    for name in ("old", "old.CSV"):
        Path(name).write_bytes(before := Path("old").read_bytes())
        assert "is a CSV file" in refusal(f"{FAST} --force --benchmark_out {name}")
        assert Path(name).read_bytes() == before
    Path("r.json").write_text('{"time_ns": 1}')
    ulpgate(f"{FAST} --benchmark_out r.json")
    assert "benchmarks" in Path("r.json").read_text()


@pytest.mark.parametrize(
    ("meddle", "kept_in"),
    [
        (FILE.unlink, "r.csv"),
        (lambda: FILE.write_text(""), "r.csv"),
        (lambda: FILE.write_text("precious"), "r-2.csv"),
        (lambda: Path("other").rename(FILE), "r-2.csv"),
    ],
    ids=["deleted", "emptied", "overwritten", "replaced"],
)
def test_a_file_that_is_lost_during_the_run_is_written_again(meddle, kept_in):
    Path("other").write_text("precious")
    with started(command(SLOW)) as process:
        wait_until(has_rows(2))
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        meddle()
        process.send_signal(signal.SIGCONT)
        output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, "during the run" in errors) == (0, True)
    assert f"Results are in {kept_in}" in output
    assert kept_in == "r.csv" or FILE.read_text().startswith("precious")
    Path(kept_in).rename(FILE)
    assert_finished()


def test_a_refused_run_leaves_no_file_behind():
    FILE.write_text("precious\n")
    refusal(f"{FAST} --benchmark_out r.json")
    assert list(Path().iterdir()) == [FILE]


def first_lines(count):
    return lambda text: b"".join(text.splitlines(keepends=True)[:count])


@pytest.mark.parametrize(
    ("change", "rows_kept"),
    [
        (lambda text: b"", 0),
        (first_lines(1), 0),
        (lambda text: text, 24),
        (lambda text: first_lines(6)(text)[:-100], 4),
        (lambda text: first_lines(6)(text)[:-5], 4),
        (lambda text: first_lines(6)(text)[:-2], 5),
        (lambda text: first_lines(6)(text).replace(b"\r\n", b"\n"), 5),
    ],
    ids=["empty", "header", "whole", "cut", "cut_in_last_cell", "no_line_end", "unix_lines"],
)
def test_resume_finishes_whatever_is_left(finished, change, rows_kept):
    before = read_rows(FILE)
    FILE.write_bytes(change(FILE.read_bytes()))
    ulpgate(f"{FAST} --resume")
    assert read_rows(FILE)[:rows_kept] == before[:rows_kept]
    assert_finished()


def test_resume_passes_over_what_an_editor_adds(finished):
    saved = b"\xef\xbb\xbfSchema " + FILE.read_bytes()[6:].replace(b"\r\n", b"\r,,\r\n\n")
    FILE.write_bytes(saved)
    assert "12 passed" in ulpgate(f"{FAST} --resume").stdout
    assert FILE.read_bytes() == saved


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace(b",", b";"), "save it with commas"),
        (lambda text: b"My results\r\n" + text, "column 1 is 'My results' and not 'schema'"),
        (lambda text: text.replace(b"op,dtype", b"dtype,op"), "column 6 is 'dtype' and not 'op'"),
        (lambda text: text.replace(b"\r\n", b",note\r\n"), "columns and not"),
    ],
    ids=["semicolons", "title", "reordered", "extra"],
)
def test_resume_says_why_it_cannot_add_to_a_rearranged_file(finished, change, cause):
    changed = change(FILE.read_bytes())
    FILE.write_bytes(changed)
    assert cause in refusal(f"{FAST} --resume")
    assert FILE.read_bytes() == changed


def test_resume_keeps_the_exit_status_of_earlier_rows():
    words = f"run --op cast --n 10 --variant bit_first {ONE_MODE} --out r.csv --resume"
    for _ in range(2):
        ulpgate(words, program=PLANTED, status=1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"{FAST} --seed 2", "another seed"),
        (f"{FAST} --n 400", "another selection"),
        (f"{FAST} --benchmark_filter fma", "another selection"),
        (FAST.replace("3x", "4x"), "another selection"),
        (f"{FAST} --label other", "another label"),
        (FAST.replace("--rounds 2", "--rounds 1"), "--rounds"),
    ],
    ids=["seed", "wider", "narrower", "min_time", "label", "rounds"],
)
def test_resume_refuses_another_run(finished, words, cause):
    before = FILE.read_bytes()
    assert cause in refusal(f"{words} --resume")
    assert FILE.read_bytes() == before


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ("commit", "line 2: it is from another commit"),
        ("hardware", "line 2: it is from another hardware"),
        ("time_ns", "line 2: time_ns is 'changed'"),
        ("status", "line 2: unknown status 'changed'"),
    ],
)
def test_resume_refuses_rows_from_elsewhere(finished, column, cause):
    changed = FILE.read_bytes().replace(read_rows(FILE)[0][column].encode(), b"changed")
    FILE.write_bytes(changed)
    assert cause in refusal(f"{FAST} --resume")
    assert FILE.read_bytes() == changed


def test_resume_never_takes_whole_rows_for_a_cut_one(finished):
    damaged = FILE.read_bytes().replace(b",pass,", b',"pass,', 1)
    FILE.write_bytes(damaged)
    assert "line 2" in refusal(f"{FAST} --resume")
    assert FILE.read_bytes() == damaged


def test_a_full_disk_is_an_error_that_says_so():
    assert "the disk is full" in refusal(FAST.replace("r.csv", "/dev/full"))
    assert "the disk is full" in refusal(f"{FAST} --benchmark_out /dev/full")
    assert_finished()
    with open("/dev/full", "w") as full:
        listing = subprocess.run(command("list"), stdout=full, stderr=subprocess.PIPE, text=True)
    assert listing.returncode == 2
    assert "No space left" in listing.stderr


@pytest.mark.skipif(IS_EMULATED, reason="the limit would hold for the emulator's own files too")
def test_a_row_that_does_not_fit_is_taken_back():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2500, 2500))

    assert "File too large" in refusal(FAST, preexec_fn=limit_file_size)
    assert FILE.read_bytes().endswith(b"\r\n")
    assert len(read_rows(FILE)) >= 3
    ulpgate(f"{FAST} --resume")
    assert_finished()
