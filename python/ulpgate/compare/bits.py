"""Whether a case's output is the same bits on both sides."""

from ulpgate.compare.model import Bits
from ulpgate.compare.sides import Side


def judge_bits(base: Side, head: Side, is_elsewhere: bool) -> tuple[Bits | None, str]:
    """With a remark. None unless both sides passed, and have digests for the same seed."""
    if base.failed or head.failed:
        return None, ""
    before, after = _by_seed(base), _by_seed(head)
    base_varies, head_varies = (
        any(len(set(digests)) > 1 for digests in side.values()) for side in (before, after)
    )
    seeds = before.keys() & after.keys()
    if head_varies and not base_varies and any(len(before[seed]) > 1 for seed in seeds):
        return Bits.NOW_VARIES, "no longer deterministic: the head's rounds give different bits"
    if base_varies or head_varies:
        where = "the head" if not base_varies else "the base" if not head_varies else "each side"
        return Bits.VARIES, f"not deterministic: the rounds of {where} give different bits"
    changed = [seed for seed in seeds if before[seed][0] != after[seed][0]]
    if not changed:
        return Bits.SAME if seeds else None, ""
    remark = "bits changed"
    if is_elsewhere or base.isa.lower() != head.isa.lower():
        remark += ", but so did the hardware, instruction set or thread count"
    elif all(len(before[seed]) == len(after[seed]) == 1 for seed in changed):
        remark += ", or vary: each side has one round"
    return Bits.CHANGED, remark


def _by_seed(side: Side) -> dict[float | None, list[str]]:
    """A side is of one commit, so its runs count as further rounds."""
    digests: dict[float | None, list[str]] = {}
    for (seed, _), own in side.digests.items():
        digests.setdefault(seed, []).extend(own)
    return digests
