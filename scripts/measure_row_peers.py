"""Times our kernels for rows beside PyTorch's and NumPy's, for docs/rows.md.

python scripts/measure_row_peers.py OUT.csv     with ulpgate and PyTorch installed
"""

import sys
from pathlib import Path
from typing import Any

import ulpgate

TOPK = {"variant": ["threshold"], "order": "numeric"}
RUNS: list[tuple[str, str, dict[str, Any]]] = [
    ("sum", "1x2^20", {"variant": ["blocked", "exact", "eigen_array"]}),
    ("softmax", "16x50257", {"variant": ["three_pass"], "input": ["normal", "masked"]}),
    ("log_softmax", "16x50257", {"variant": ["three_pass"]}),
    ("logsumexp", "16x50257", {"variant": ["three_pass"]}),
    ("layer_norm", "64x4096", {"variant": ["two_pass"]}),
    ("rms_norm", "64x4096", {"variant": ["simd"]}),
    ("topk", "16x131072", TOPK | {"input": ["normal", "sorted", "equal"]}),
    ("topk", "64x4096", TOPK),
]


def main(out: Path) -> None:
    lines: list[bytes] = []
    for op, shape, selectors in RUNS:
        peers = ["torch", "numpy"] if op in ("sum", "topk") else ["torch"]
        options: dict[str, Any] = selectors | {"variant": [*selectors["variant"], *peers]}
        options |= {"n": shape, "ftz": "off", "rounds": 5, "out": out, "force": True}
        print(ulpgate.run(op, peers=peers, **options))
        lines += out.read_bytes().splitlines(keepends=True)[bool(lines) :]
    out.write_bytes(b"".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
