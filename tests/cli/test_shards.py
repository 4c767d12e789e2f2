"""`--shard`."""

import pytest
from harness import BRIEFLY, names, read_rows, refusal, run_rows, ulpgate


def problem_of(name):
    return name.split("/variant:")[0]


@pytest.mark.parametrize("count", [1, 3, 16])
def test_shards_share_out_whole_problems_evenly(count):
    selection = "--preset full --device cpu --threads 1,2"
    shards = [names(f"{selection} --shard {k}/{count}") for k in range(1, count + 1)]
    everything = names(selection)
    assert sorted(name for shard in shards for name in shard) == sorted(everything)
    problems = [{problem_of(name) for name in shard} for shard in shards]
    assert sum(map(len, problems)) == len(set.union(*problems))
    assert max(map(len, shards)) - min(map(len, shards)) <= 30
    longest = [sum(name.endswith(f"n:{2**24}") for name in shard) for shard in problems]
    assert max(longest) <= 2 * (sum(longest) / count) + 1


def test_machines_with_other_numbers_of_cores_agree_on_the_shards():
    def problems(threads):
        return {problem_of(n) for n in names(f"--device cpu --threads {threads} --shard 2/5")}

    assert problems("1") == problems("1,8")


def test_rows_say_which_shard_they_are_of_and_how_many_there_will_be():
    rows = run_rows("--op range --n 100 --shard 2/2 --rounds 2 --benchmark_min_time 1x")
    assert {(row["shard"], row["planned"]) for row in rows} == {("2/2", str(len(rows)))}
    other = "run --op range --n 100 --shard 1/2 --rounds 2 --benchmark_min_time 1x"
    assert "another selection" in refusal(f"{other} --out out.csv --resume")


def test_a_shard_with_no_problem_writes_only_the_header():
    for _ in range(2):
        result = ulpgate(f"run --op neg --shard 2/2 {BRIEFLY} --out out.csv --resume")
        assert "this shard is empty" in result.stderr
        assert read_rows("out.csv") == []


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/0", "1/2/3", "a/b", "1/1000000"])
def test_a_malformed_shard_is_refused(shard):
    assert "--shard" in refusal(f"list --shard {shard}")
