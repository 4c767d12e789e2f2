"""Keeps users' text as text in terminals, Markdown, XML and spreadsheets."""

import re

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
# Controls, line breaks, overrides of the writing direction, and what XML 1.0 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$!]")
# GitHub makes mentions, links and emoji out of text even where it is escaped.
_STARTS_OF_LINKS = re.compile(r"@|www(?=\.)|:(?=//|[a-z+-][\w+-]*:)|#(?=\d)", re.IGNORECASE)


def spreadsheet_cell(text: str) -> str:
    """With an apostrophe in front where a spreadsheet would see a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def from_spreadsheet_cell(cell: str) -> str:
    return cell.removeprefix("'")


def printable(text: str) -> str:
    """One line that is safe in a terminal, and in XML once a serialiser has escaped it."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def markdown_text(text: str) -> str:
    """For the inside of a paragraph or of a table's cell."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text))
    return _STARTS_OF_LINKS.sub("\\g<0>\N{WORD JOINER}", escaped)


def markdown_code(text: str, in_table: bool = True) -> str:
    """A code span, in which GitHub makes no link, mention or emoji."""
    text = printable(text)
    if not text.strip():
        return ""
    if in_table:
        # A table is split at its bars first, and parsers differ on a backslash before one.
        text = text.replace("\\|", "\\ |").replace("|", "\\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"
