"""`ulpgate list` and `ulpgate run` with fixed times, read from a file beside the program.

`times` maps each case to a time or to a status. From the nth run in the folder on, `stop_at: n`
does what `stop_by` says. `cells` are further columns of every row. It starts hundreds of times, so
it imports no module that is slow to load, such as json or signal.
"""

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
    print({"name": os.path.basename(program), "cases": cases, "words": words}, file=log)
    log.seek(0)
    run_number = len(log.readlines())
match settings["stop_by"] if run_number >= settings.get("stop_at", float("inf")) else None:
    case "crashing":
        os.kill(os.getpid(), 9)
    case "being_rebuilt":
        os.utime(program, (0, 0))
    case "hanging":
        time.sleep(60)
    case "SIGINT" | "SIGTERM" as name:
        os.kill(os.getppid(), {"SIGINT": 2, "SIGTERM": 15}[name])
        time.sleep(10)
        print(f"ulpgate: {name} did not stop the comparison", file=sys.stderr)
        sys.exit(2)

with open(value_of("--out"), "x") as out:
    cells = {"hardware": "Made-up CPU", "compiler": "Made-up 1"} | settings.get("cells", {})
    print("schema,run_id,round,case,problem,status,conforms,time_ns", *cells, sep=",", file=out)
    for case in cases:
        status, time_ns = (
            (times[case], "") if isinstance(times[case], str) else ("pass", times[case])
        )
        print(f"1,r,1,{case},{case[0]},{status},yes,{time_ns}", *cells.values(), sep=",", file=out)
sys.exit(any(times[case] == "mismatch" for case in cases))
