"""The rules from evidence to verdict, which files and paired runs share."""

import math

from ulpgate.compare.bits import judge_bits
from ulpgate.compare.model import Finding, Verdict
from ulpgate.compare.sides import Side, methods_differ
from ulpgate.compare.statistics import ALPHA, Estimate, holm


def first_look(name: str, base: Side | None, head: Side | None) -> tuple[Finding, bool]:
    """A finding with a plain ratio, and whether its verdict is still up to a test of speed."""
    settled = _settled_without_timing(base, head)
    finding = Finding(name, *(settled or (Verdict.INCONCLUSIVE, "")))
    finding.is_audit = any(side.is_audit for side in (base, head) if side)
    finding.is_settled = settled is not None
    finding.is_across_methods = bool(base and head and methods_differ(base.method, head.method))
    finding.is_new_failure = finding.verdict == Verdict.NEW and bool(head and head.failed_unexcused)
    finding.shape = next((side.shape for side in (head, base) if side), None)
    if base and head:
        finding.bits, finding.bits_remark = judge_bits(base, head, is_on_other_hardware(base, head))
    if base and base.rounds:
        finding.base_ns, finding.base_rounds = base.time_ns, len(base.rounds)
        finding.base_cores = base.cores
    if head and head.rounds:
        finding.head_ns, finding.head_rounds = head.time_ns, len(head.rounds)
        finding.head_cores = head.cores
    if finding.base_ns and finding.head_ns:
        finding.estimate = Estimate(math.log(finding.head_ns / finding.base_ns))
    return finding, settled is None


def judge_speed(tested: list[tuple[Finding, Estimate]], margin: float) -> None:
    """Gives verdicts to one family of tests, with Holm's correction in each direction."""
    slower = holm([estimate.p_slower for _, estimate in tested])
    faster = holm([estimate.p_faster for _, estimate in tested])
    for (finding, estimate), p_slower, p_faster in zip(tested, slower, faster, strict=True):
        finding.estimate, finding.p_value = estimate, p_slower
        if estimate.low > margin and p_slower <= ALPHA:
            finding.verdict = Verdict.SLOWER
        elif estimate.high < -margin and p_faster <= ALPHA:
            finding.verdict = Verdict.FASTER
        else:
            _judge_by_interval(finding, estimate, margin)


def _judge_by_interval(finding: Finding, estimate: Estimate, margin: float) -> None:
    """Can find a case unchanged, and nothing else."""
    finding.estimate = estimate
    if estimate.is_within(margin):
        finding.verdict = Verdict.SAME
    elif math.isinf(estimate.low):
        finding.reason = "too few pairs"
    elif estimate.low > margin:
        finding.reason, finding.looks_slower = "looks slower, but is not proven", True
    elif estimate.high < -margin:
        finding.reason = "looks faster, but is not proven"


def is_on_other_hardware(base: Side, head: Side) -> bool:
    # `threads:all` is one name for any number of cores.
    return base.hardware.lower() != head.hardware.lower() or abs(base.threads - head.threads) > 0


def _settled_without_timing(base: Side | None, head: Side | None) -> tuple[Verdict, str] | None:
    if head is None:
        return Verdict.MISSING, ""
    if base is None:
        return Verdict.NEW, _state(head)
    if reason := _wrong_by_luck(base, head):
        return Verdict.SAME, reason
    if base.status == "pass" and head.failed:
        return Verdict.BROKEN, _state(head)
    if (base.conforms, head.conforms) == (True, False):
        return Verdict.BROKEN, _with_detail("no longer conforms", head)
    if head.status == "skipped":
        return Verdict.INCONCLUSIVE if base.status == "skipped" else Verdict.MISSING, _state(head)
    if base.status == "skipped":
        return Verdict.NEW, _state(head) or "the base skipped it"
    if head.is_audit and base.failed and head.failed:
        return _between_failed_audits(base, head)
    if head.failed_unexcused and not base.failed_unexcused:
        return Verdict.BROKEN, _with_detail(f"{head.status} that no caveat excuses", head)
    if head.failed:
        return Verdict.SAME, "fails the gate on both sides"
    if base.failed:
        return Verdict.FIXED, f"{base.status} in the base"
    if (base.conforms, head.conforms) == (False, True):
        return Verdict.FIXED, "now conforms"
    if head.is_audit:
        return Verdict.SAME, "passes on both sides"
    if methods_differ(base.method, head.method):
        return Verdict.INCONCLUSIVE, "different methods"
    if is_on_other_hardware(base, head):
        return Verdict.INCONCLUSIVE, "different hardware"
    return None


def _wrong_by_luck(base: Side, head: Side) -> str:
    """On new values, a mismatch that a caveat excuses comes and goes. The corpus does not."""
    if {base.conforms, head.conforms} != {True, False} and (
        base.has_new_values or head.has_new_values
    ):
        for name, side, other in (("base", base, head), ("head", head, base)):
            if side.failed_as_warned and other.status == "pass":
                return f"wrong in the {name} only, on some values, as its caveat warns"
    return ""


def _between_failed_audits(base: Side, head: Side) -> tuple[Verdict, str]:
    """By the causes that each names. Faults, in capitals, count before conventions."""
    before, after = (
        {"ERROR"} if side.status == "error" else set(side.fault.causes) for side in (base, head)
    )
    if not before or not after:
        return Verdict.SAME, "fails on both sides"
    for counts in (str.isupper, str.islower):
        if gained := sorted(filter(counts, after - before)):
            return Verdict.BROKEN, _with_detail(f"now {' and '.join(gained)}", head)
        if lost := sorted(filter(counts, before - after)):
            return Verdict.FIXED, f"no longer {' or '.join(lost)}, but still a mismatch"
    return Verdict.SAME, "fails alike on both sides"


def _state(side: Side) -> str:
    return "" if side.status == "pass" else _with_detail(side.status, side)


def _with_detail(text: str, side: Side) -> str:
    return f"{text}: {side.detail}" if side.detail else text
