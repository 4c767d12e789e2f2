"""Times our kernels beside PyTorch's and NumPy's, for the pages that quote such ratios.

python scripts/measure_peers.py rows|exact|sorts OUT.csv     with ulpgate and PyTorch installed
"""

import sys
from pathlib import Path
from typing import Any

import ulpgate

TOPK = {"variant": ["threshold"], "order": "numeric"}
Runs = list[tuple[str, str, dict[str, Any]]]
ROWS: Runs = [
    ("sum", "1x2^20", {"variant": ["blocked", "exact", "eigen_array"]}),
    ("softmax", "16x50257", {"variant": ["three_pass"], "input": ["normal", "masked"]}),
    ("log_softmax", "16x50257", {"variant": ["three_pass"]}),
    ("logsumexp", "16x50257", {"variant": ["three_pass"]}),
    ("layer_norm", "64x4096", {"variant": ["two_pass"]}),
    ("rms_norm", "64x4096", {"variant": ["simd"]}),
    ("topk", "16x131072", TOPK | {"input": ["normal", "sorted", "equal"]}),
    ("topk", "64x4096", TOPK),
]
EXACT: Runs = [
    ("convert", "2^24", {"variant": ["simd"], "dtype": ["f32", "bf16"], "to": "e4m3"}),
    ("convert", "2^16", {"variant": ["simd"], "dtype": "f32", "to": "e4m3"}),
]
SORT = {"variant": ["radix"], "dtype": ["f32", "f64"], "order": "numeric"}
FAMILIES = ["normal", "few", "sparse", "zipf", "repeated", "widened"]
SORTS: Runs = [("sort", n, SORT | {"input": FAMILIES}) for n in ("2^13", "2^20")]
PEERS = {"sum": ["torch", "numpy"], "topk": ["torch", "numpy"], "sort": ["numpy"]}


def main(runs: Runs, out: Path) -> None:
    lines: list[bytes] = []
    for op, shape, selectors in runs:
        peers = PEERS.get(op, ["torch"])
        options: dict[str, Any] = selectors | {"variant": [*selectors["variant"], *peers]}
        options |= {"n": shape, "ftz": "off", "rounds": 5, "out": out, "force": True}
        print(ulpgate.run(op, peers=peers, **options))
        lines += out.read_bytes().splitlines(keepends=True)[bool(lines) :]
    out.write_bytes(b"".join(lines))


if __name__ == "__main__":
    main({"rows": ROWS, "exact": EXACT, "sorts": SORTS}[sys.argv[1]], Path(sys.argv[2]))
