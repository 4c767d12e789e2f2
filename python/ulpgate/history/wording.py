"""The phrases that the page and the Markdown share."""

from ulpgate.history.changes import Change, CommonChange
from ulpgate.history.timeline import Span, Verdict
from ulpgate.report.words import TIMES, figures


def moved(ratio: float) -> str:
    """Of a time. Twice as fast and twice as slow are the same size."""
    factor, direction = (ratio, "slower") if ratio > 1 else (1 / ratio, "faster")
    amount = f"{factor - 1:.0%}" if factor < 1.995 else f"{figures(factor)}{TIMES}"
    return f"{amount} {direction}"


def headline(change: Change) -> str:
    if change.became in ("slower", "faster"):
        return moved(change.lead.ratio)
    if change.verdict == Verdict.WRONG_ON_CORPUS:
        is_wrong = change.became == "wrong"
        return "wrong on the edge corpus" if is_wrong else "right on its input, not on the corpus"
    return change.became


def extent(change: CommonChange) -> str:
    if change.is_open:
        return "lately, and it may last"
    return "from then on" if change.move.is_lasting else "for one night"


def commits(span: Span) -> str:
    """As `git log` takes them."""
    if span.old_commit == span.new_commit:
        return f"{span.new_commit} (the same)" if span.new_commit else ""
    return f"{span.old_commit or '?'}..{span.new_commit or '?'}"


def outlook(change: Change) -> str:
    """For a case that became wrong."""
    if change.became != "wrong":
        return ""
    excuse = ", as its caveat warns" if change.cell("caveat") else ""
    return ("Still wrong" if change.stands else "Mended since") + excuse * change.stands
