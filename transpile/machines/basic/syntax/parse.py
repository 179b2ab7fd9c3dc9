"""Reading a text listing, in any of the dialects that people and their tools write."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from transpile.machines.basic.syntax.assemble import assemble
from transpile.machines.basic.syntax.coded import CodedLine, Refusal
from transpile.machines.basic.syntax.layout import NUMBERED, TextLine, lay_out
from transpile.machines.basic.syntax.nodes import BasicProgram, Rem, SpectrumListing
from transpile.machines.basic.syntax.statements import LineParser
from transpile.machines.basic.syntax.tokenise import (
    assigned_words,
    starts_statement,
    tokenise,
)
from transpile.source import Diagnostic, Source

LAST_LINE = 9999
LABEL = re.compile(r"\s*@\w+:")


def parse(source: Source, notes: str = "") -> SpectrumListing:
    layout = lay_out(source)
    _check_heading(source, layout.heading)
    variables = assigned_words("\n".join(line.text for line in layout.lines))
    # As at the keyboard, a line replaces an earlier one, and a bare number deletes it.
    typed: dict[int, CodedLine] = {}
    comments: dict[int, str] = {}
    doubts: list[Diagnostic] = []
    for text in layout.lines:
        line = _encode(source, text, variables)
        doubts += _swallowed(source, text, line)
        if line.number in typed and typed[line.number].codes:
            doubts.append(_replacing(source, text, line))
        typed[line.number] = line
        comments[line.number] = "\n".join(text.comments)
    lines = LineParser(source).lines(typed[n] for n in sorted(typed) if typed[n].codes)
    if not lines:
        raise source.error("there is no numbered line of BASIC")
    title = "\n".join(row.text.strip().lstrip("# ") for row in layout.heading)
    listing = assemble(
        source,
        BasicProgram(lines),
        heading=f"{notes}\n\n{title}",
        comments={line.places[0]: comments[line.number] for line in lines},
    )
    return replace(listing, warnings=(*doubts, *listing.warnings))


def _replacing(source: Source, text: TextLine, line: CodedLine) -> Diagnostic:
    verb = "replaces" if line.codes else "deletes"
    cause = f"this {verb} the line {line.number} above, as it would at the keyboard"
    return source.warning(cause, text.origins[0][0])


def _swallowed(source: Source, text: TextLine, line: CodedLine) -> Iterator[Diagnostic]:
    """Warns of rows that look like BASIC, and have been joined to a REM."""
    cause = f"this is read as part of the REM in line {line.number}"
    for row, words in text.rows() if line.remark else ():
        is_after_rem = row > line.origins[-2][0]
        if is_after_rem and _is_basic(source, words.lstrip("0123456789 \t")):
            yield source.warning(cause, row)


def _encode(source: Source, line: TextLine, variables: frozenset[str]) -> CodedLine:
    start = len(NUMBERED.findall(line.text)[0])
    digits = line.text[:start].strip().rstrip(">").lstrip("0")
    if not 0 < len(digits) <= len(str(LAST_LINE)):
        indent = len(line.text) - len(line.text.lstrip())
        cause = f"line numbers run from 1 to {LAST_LINE}"
        raise source.error(cause, *line.origins[indent])
    origins = line.origins[start:]
    try:
        codes, offsets, remark = tokenise(line.text[start:], variables)
    except Refusal as refusal:
        cause = f"line {digits}: {refusal.cause}"
        raise source.error(cause, *origins[refusal.offset]) from None
    row, column = line.origins[len(line.text.rstrip()) - 1]
    places = [*(origins[offset] for offset in offsets), (row, column + 1)]
    return CodedLine(int(digits), codes, places, remark)


def _check_heading(source: Source, heading: list[TextLine]) -> None:
    """Prose may stand above the listing, but no BASIC that has lost its number."""
    for row in heading:
        if LABEL.match(row.text):
            cause = "labels in place of line numbers are not 48K Spectrum BASIC"
            raise source.error(cause, *row.origins[0])
        if _is_basic(source, row.text.strip()):
            raise source.error("this statement has no line number", *row.origins[0])


def _is_basic(source: Source, text: str) -> bool:
    if not starts_statement(text):
        return False
    try:
        codes, _, remark = tokenise(text, frozenset())
        statements, _ = LineParser(source).statements(CodedLine(0, codes, (), remark))
    except Refusal:
        return False
    # Names may hold spaces, so "Run for your life" would pass as a statement.
    words = text.split()
    prose = len(words) > 1 and all(map(str.isalpha, words)) and not words[0].isupper()
    return not prose and not isinstance(statements[0], Rem)
