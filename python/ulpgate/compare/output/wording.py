"""The sentences and cells that the formats share. All of it is plain text, not yet escaped."""

from collections import Counter
from collections.abc import Callable, Iterator

from ulpgate.compare.model import Bits, Comparison, Finding, Source, Verdict
from ulpgate.compare.provenance import commits_of, distinct, listed
from ulpgate.compare.statistics import CONFIDENCE
from ulpgate.escaping import printable

# The sections on bits follow those of what got worse.
VERDICT_AFTER_BITS = Verdict.INCONCLUSIVE
_SPEED_VERDICTS = (Verdict.SLOWER, Verdict.FASTER, Verdict.SAME)
_BITS_WORDS = {
    Bits.CHANGED: "changed",
    Bits.NOW_VARIES: "no longer deterministic",
    Bits.VARIES: "not deterministic",
    Bits.SAME: "identical",
    None: "not compared",
}


def headline(comparison: Comparison) -> str:
    parts = []
    for verdict in Verdict:
        if findings := comparison.having(verdict):
            asides = Counter(aside for each in findings for aside in _asides(comparison, each))
            text = ", ".join(f"{count:,} {aside}" for aside, count in asides.items())
            parts.append(f"{len(findings):,} {verdict}" + (f" ({text})" if text else ""))
    return "; ".join([f"{_outcome(comparison)}: {', '.join(parts)}", *_news_of_bits(comparison)])


def _news_of_bits(comparison: Comparison) -> Iterator[str]:
    if changed := comparison.with_bits(Bits.CHANGED):
        yield f"bits changed in {len(changed):,}"
    if varying := comparison.with_bits(Bits.NOW_VARIES):
        yield f"{len(varying):,} no longer deterministic"
    if comparison.policy.fail_on_bits and not comparison.with_bits(*Bits):
        yield "no bits compared"


def about_bits(comparison: Comparison) -> list[str]:
    """One sentence, or none if nobody asked and neither side has a digest."""
    sides = {"base": comparison.base, "head": comparison.head}
    lacking = [name for name, side in sides.items() if not side.rows["digest"].any()]
    if len(lacking) == len(sides) and not comparison.policy.fail_on_bits:
        return []
    counts = Counter(finding.bits for finding in comparison.findings)
    if counts.keys() == {None}:
        cause = "no case has a digest for the same seed on both sides"
        if lacking:
            cause = f"there are no digests in the {' or the '.join(lacking)}"
        return [f"Bits: not compared, since {cause}."]
    parts = [f"{counts[bits]:,} {words}" for bits, words in _BITS_WORDS.items() if counts[bits]]
    return [f"Bits: {', '.join(parts)}."]


def bits_sections(comparison: Comparison) -> Iterator[tuple[str, list[Finding]]]:
    for title, outcomes in (
        ("Bits changed", [Bits.CHANGED]),
        ("Not deterministic", [Bits.NOW_VARIES, Bits.VARIES]),
    ):
        if findings := comparison.with_bits(*outcomes):
            yield f"{title} ({len(findings):,})", findings


def _asides(comparison: Comparison, finding: Finding) -> Iterator[str]:
    if finding.is_new_failure:
        yield "failing the gate"
    if comparison.policy.allows(finding):
        yield "allowed"
    if finding.looks_slower:
        yield "looking slower"
    if finding.verdict == Verdict.SAME and not finding.ratio and not comparison.is_of_audits:
        yield f"with no time on {'one' if finding.base_ns or finding.head_ns else 'either'} side"


def _outcome(comparison: Comparison) -> str:
    if comparison.has_failed():
        return "Failed"
    if comparison.is_cut_short:
        return "Unfinished"
    if comparison.is_of_audits:
        return "Passed"
    if not any(f.ratio and f.verdict in _SPEED_VERDICTS for f in comparison.findings):
        return "No verdict on speed"
    return "Passed, but not all is decided" if comparison.having(Verdict.INCONCLUSIVE) else "Passed"


def describe(source: Source, as_code: Callable[[str], str] = printable) -> str:
    values = {
        "commit": commits_of(source.rows),
        "label": distinct(source.rows, "label"),
        "on": distinct(source.rows, "hardware"),
    }
    facts = [f"{word} {as_code(listed(each))}" for word, each in values.items() if each]
    return ", ".join([as_code(source.name), *facts])


def method(comparison: Comparison) -> str:
    if comparison.is_of_audits:
        return "These are audits, which judge outputs and have no times."
    unit = "adjacent pairs of processes" if comparison.is_paired else "the files' rounds"
    return (
        f"A ratio is the head's time over the base's, from {unit}. "
        f"The threshold is {100 * comparison.threshold:g}%."
    )


def section_title(verdict: Verdict, count: int) -> str:
    return f"{verdict.capitalize()} ({count:,})"


def column_titles(comparison: Comparison) -> list[str]:
    unit = "pairs" if comparison.is_paired else "rounds"
    return ["ratio", f"{CONFIDENCE:.0%} interval", "base", "head", unit, "size"]


def figures(finding: Finding) -> list[str]:
    """One cell under each of `column_titles`."""
    rounds = dict.fromkeys(filter(None, (finding.base_rounds, finding.head_rounds)))
    return [
        f"{_ratio(finding.ratio)}x" if finding.ratio else "",
        " to ".join(map(_ratio, finding.interval or ())),
        _duration(finding.base_ns),
        _duration(finding.head_ns),
        "/".join(map(str, rounds)),
        str(finding.shape or ""),
    ]


def remark(comparison: Comparison, finding: Finding) -> str:
    allowed = "allowed" if comparison.policy.allows(finding) else ""
    crowded = [
        f"the {side} kept {cores:g} cores busy"
        for side, cores in (("base", finding.base_cores), ("head", finding.head_cores))
        if cores
    ]
    return "; ".join(filter(None, (allowed, finding.reason, finding.bits_remark, *crowded)))


def _ratio(ratio: float) -> str:
    return f"{ratio:.3f}" if 0.01 <= ratio < 10 else f"{ratio:.3g}"


def _duration(nanoseconds: float | None) -> str:
    if nanoseconds is None:
        return ""
    for unit, scale in (("ns", 1), ("us", 1e3), ("ms", 1e6)):
        if nanoseconds < 999.5 * scale:
            return f"{nanoseconds / scale:#.3g}".removesuffix(".") + f" {unit}"
    return f"{nanoseconds / 1e9:,.2f} s"
