"""The table for a terminal."""

from ulpgate.compare.model import Comparison, Finding, Verdict
from ulpgate.compare.output import wording
from ulpgate.escaping import printable

_ROWS_OF_A_HARMLESS_SECTION = 10
_RED, _GREEN, _YELLOW, _BOLD = "1;31", "1;32", "1;33", "1"


def render_text(comparison: Comparison, show_all: bool = True, colour: bool = False) -> str:
    def painted(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    undecided = comparison.is_cut_short or comparison.having(Verdict.INCONCLUSIVE)
    mood = _RED if comparison.has_failed() else _YELLOW if undecided else _GREEN
    lines = [
        painted(wording.headline(comparison), mood),
        "",
        f"Base: {wording.describe(comparison.base)}",
        f"Head: {wording.describe(comparison.head)}",
        wording.method(comparison),
        *wording.about_bits(comparison),
        *(painted(printable(f"Warning: {warning}"), _YELLOW) for warning in comparison.warnings),
    ]

    def add_section(title: str, findings: list[Finding], must_show: int) -> None:
        shown = findings if show_all else findings[: max(_ROWS_OF_A_HARMLESS_SECTION, must_show)]
        lines.extend(["", painted(title, _BOLD), *_table(comparison, shown)])
        if len(shown) < len(findings):
            lines.append(f"  ... and {len(findings) - len(shown):,} more, which --all lists")

    for verdict in Verdict:
        if verdict == wording.VERDICT_AFTER_BITS:
            for title, findings in wording.bits_sections(comparison):
                add_section(title, findings, sum(map(comparison.policy.fails_by_bits, findings)))
        if not (findings := comparison.having(verdict)):
            continue
        is_whole = verdict in (Verdict.BROKEN, Verdict.SLOWER)
        must_show = sum(is_whole or each.is_new_failure for each in findings)
        add_section(wording.section_title(verdict, len(findings)), findings, must_show)
        if verdict == Verdict.INCONCLUSIVE and comparison.advice:
            lines += ["", f"  {comparison.advice}", f"    {printable(comparison.advised_command)}"]
    return "\n".join(lines) + "\n"


def _table(comparison: Comparison, findings: list[Finding]) -> list[str]:
    titles = wording.column_titles(comparison)
    rows = [wording.figures(finding) for finding in findings]
    longest = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths = {i: max(width, len(titles[i])) for i, width in enumerate(longest) if width}

    def line(cells: list[str], last: str) -> str:
        return "  " + "".join(f"{cells[i]:>{width}}  " for i, width in widths.items()) + last

    # A remark that every row has is said once.
    remarks = [printable(wording.remark(comparison, finding)) for finding in findings]
    shared = remarks[0] if len(findings) > 1 and len(set(remarks)) == 1 else ""
    lines = [line(titles, f"case ({shared})" if shared else "case")]
    for finding, cells, remark in zip(findings, rows, remarks, strict=True):
        lines.append(line(cells, printable(finding.case)))
        if remark and not shared:
            lines.append(line([""] * len(cells), f"  {remark}"))
    return lines
