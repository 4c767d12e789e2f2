"""Markdown for a pull request or a job's summary."""

from collections.abc import Callable

from ulpgate.compare.model import Comparison, Finding, Verdict
from ulpgate.compare.output import wording
from ulpgate.escaping import markdown_code, markdown_text

# GitHub refuses a comment of more than 65,536 characters. The worst rows get the room first.
_ROOM_FOR_ROWS = 45_000
_LONGEST_CELL = 400
_ROWS_ALWAYS_SHOWN = 2
_MOST_UNFOLDED_ROWS = 10


def render_markdown(comparison: Comparison) -> str:
    lines = [
        f"## {wording.headline(comparison)}",
        "",
        f"- Base: {wording.describe(comparison.base, _code)}",
        f"- Head: {wording.describe(comparison.head, _code)}",
        f"- {wording.method(comparison)}",
        *(f"- {sentence}" for sentence in wording.about_bits(comparison)),
        *(
            f"- **Warning:** {markdown_text(_shortened(warning))}"
            for warning in comparison.warnings
        ),
    ]
    room = _ROOM_FOR_ROWS

    def add_section(title: str, findings: list[Finding], is_folded: bool) -> None:
        nonlocal room
        table = _table(comparison, findings, room)
        room -= sum(map(len, table))
        if is_folded:
            lines.extend(["", f"<details><summary>{title}</summary>", "", *table, "", "</details>"])
        else:
            lines.extend(["", f"### {title}", "", *table])

    policy = comparison.policy
    for verdict in Verdict:
        if verdict == wording.VERDICT_AFTER_BITS:
            for title, findings in wording.bits_sections(comparison):
                add_section(title, findings, _is_long_and_harmless(findings, policy.fails_by_bits))
        if not (findings := comparison.having(verdict)):
            continue
        is_folded = verdict == Verdict.SAME or _is_long_and_harmless(
            findings, policy.fails_by_verdict
        )
        add_section(wording.section_title(verdict, len(findings)), findings, is_folded)
        if verdict == Verdict.INCONCLUSIVE and comparison.advice:
            command = markdown_code(comparison.advised_command, in_table=False)
            lines += ["", f"{comparison.advice} {command}"]
    return "\n".join(lines) + "\n"


def _is_long_and_harmless(findings: list[Finding], fails: Callable[[Finding], bool]) -> bool:
    return len(findings) > _MOST_UNFOLDED_ROWS and not any(map(fails, findings))


def _table(comparison: Comparison, findings: list[Finding], room: int) -> list[str]:
    rows: list[list[str]] = []
    for finding in findings:
        if room <= 0 and len(rows) >= _ROWS_ALWAYS_SHOWN:
            break
        case = markdown_code(_shortened(finding.case))
        if remark := wording.remark(comparison, finding):
            case += f"<br>{markdown_text(_shortened(remark))}"
        # A narrow column would otherwise break between a number and its unit.
        rows.append([*(cell.replace(" ", "\u00a0") for cell in wording.figures(finding)), case])
        room -= len(_row(rows[-1]))

    titles = [title.capitalize() for title in (*wording.column_titles(comparison), "case")]
    rules = [*("--:" for _ in titles[1:]), ":--"]
    used = [i for i in range(len(titles)) if any(row[i] for row in rows)]
    lines = [_row([cells[i] for i in used]) for cells in (titles, rules, *rows)]
    if len(rows) < len(findings):
        lines += ["", f"And {len(findings) - len(rows):,} more, which the JSON report lists."]
    return lines


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _code(text: str) -> str:
    return markdown_code(_shortened(text), in_table=False)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}..."
