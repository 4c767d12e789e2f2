"""`ulpgate list` and `ulpgate run` with fixed times, read from a file beside the program.

`times` maps each case to a time or to a status. From the nth run in the folder on, `stop_at: n`
does what `stop_by` says, in round `stop_in` or the first. `cells` are further columns of every row,
and `commits` gives cases theirs. With `waits`, each round is logged, and the next waits until the
run is continued. It starts hundreds of times, so it imports no module that is slow to load, such as
json or signal.
"""

import _signal
import marshal
import os
import sys
import time

program, command, *words = sys.argv
with open(f"{program}.settings", "rb") as file:
    settings = marshal.load(file)
times = settings["times"]


def value_of(flag):
    return words[words.index(flag) + 1]


cases = list(times)
if "--cases" in words:
    with open(value_of("--cases")) as file:
        cases = file.read().split()
if unknown := set(cases) - set(times):
    print(f"ulpgate: unknown case {min(unknown)}", file=sys.stderr)
    sys.exit(2)
if command == "list":
    print("\n".join(cases))
    sys.exit()

with open("log", "a+") as log:
    print({"pid": os.getpid(), "words": words}, file=log)
    log.seek(0)
    run_number = len(log.readlines())


def stop():
    match settings["stop_by"]:
        case "crashing":
            os.kill(os.getpid(), 9)
        case "being_rebuilt":
            os.utime(program, (0, 0))
        case "hanging":
            time.sleep(60)
        case "SIGINT" | "SIGTERM" as name:
            os.kill(os.getppid(), getattr(_signal, name))
            time.sleep(10)
            print(f"ulpgate: {name} did not stop the comparison", file=sys.stderr)
            sys.exit(2)


def wait_for_turn():
    # Being suspended interrupts the wait, which Python then takes up again.
    _signal.sigwait({_signal.SIGCONT})


_signal.pthread_sigmask(_signal.SIG_BLOCK, {_signal.SIGCONT})
with open(value_of("--out"), "x", buffering=1) as out:
    cells = {"hardware": "Made-up CPU", "compiler": "Made-up 1"} | settings.get("cells", {})
    print(
        "schema,run_id,round,case,problem,status,conforms,time_ns,commit", *cells, sep=",", file=out
    )
    for number in range(1, int(value_of("--rounds")) + 1):
        if settings.get("waits"):
            if number > 1:
                wait_for_turn()
            with open("turns", "a") as turns:
                print(os.path.basename(program), number, *cases, file=turns)
        is_due = run_number >= settings.get("stop_at", float("inf"))
        if is_due and number == settings.get("stop_in", 1):
            stop()
        for case in cases:
            status, time_ns = (
                (times[case], "") if isinstance(times[case], str) else ("pass", times[case])
            )
            row = f"1,r,{number},{case},{case[0]},{status},yes,{time_ns}"
            print(
                row, settings.get("commits", {}).get(case, ""), *cells.values(), sep=",", file=out
            )
sys.exit(any(times[case] == "mismatch" for case in cases))
