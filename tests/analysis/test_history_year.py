"""Made-up nights in the shape of a real result file, with a slowdown every tenth night.

As a script, it writes the year that docs/history.md times:  test_history_year.py QUICK.csv FOLDER
"""

import csv
import random
import sys
from datetime import date, timedelta
from pathlib import Path


def write_nights(real_file, folder, nights):
    """Gives the name of each case that became slower, with its night."""
    with open(real_file, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    chance = random.Random(1)
    times = {row["case"]: float(row["time_ns"]) for row in rows if row["time_ns"]}
    planted = []
    Path(folder).mkdir()
    for night in range(nights):
        day = date(2025, 1, 1) + timedelta(days=night)
        if night % 10 == 5:
            name = chance.choice(sorted(times))
            times[name] *= 1.25
            planted.append((name, day))
        tonight = {name: time * chance.gauss(1, 0.02) for name, time in times.items()}
        run = {"run_id": f"night{night}", "timestamp": f"{day}T02:00:00Z", "commit": f"c{night}"}
        with Path(folder, f"{day}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            for row in rows:
                writer.writerow(row | run | _timings(row, tonight, chance))
    return planted


def _timings(row, times, chance):
    if not row["time_ns"]:
        return {}
    time = times[row["case"]] * chance.gauss(1, 0.01)
    factor = float(row["time_ns"]) / time
    rates = {name: round(float(row[name]) * factor) for name in ("items_per_s", "bytes_per_s")}
    return rates | {"time_ns": f"{time:.3f}"}


def test_a_slowdown_is_found_in_copies_of_a_real_run():
    from harness import ulpgate
    from report_rows import report

    ulpgate(
        "run --op cast --input normal,nan50 --n 1024 --device cpu --threads 1 --rounds 1 "
        "--benchmark_min_time 3x --out real.csv"
    )
    [(name, day)] = write_nights("real.csv", "nights", 10)
    text, _ = report("--history", "nights", "--format=markdown")
    [line] = [line for line in text.splitlines() if "slower" in line]
    assert f"| `{name}` | {day}, `night5` | `c4..c5` |" in line


if __name__ == "__main__":
    print(f"{len(write_nights(sys.argv[1], sys.argv[2], 365))} slowdowns are planted")
