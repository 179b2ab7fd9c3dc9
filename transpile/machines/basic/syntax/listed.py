"""Stored programs as text, so that messages and `explain` have lines to show."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.coded import CodedLine
from transpile.machines.basic.syntax.notation import LINE_END, Notation
from transpile.machines.basic.syntax.saved import saved_lines
from transpile.machines.basic.syntax.statements import LineParser
from transpile.source import Diagnostic, Source

PIECE = re.compile(r'(?s)"[^"]*"?|\x0e.{5}|[\x10-\x15].|[\x16\x17]..|.')
UNSPACED = ("RND", "PI", "INKEY$", "FREE", "OPEN #", "CLOSE #")


def parse_stored(
    name: str, programs: Sequence[s.BasicProgram], notation: Notation
) -> tuple[Source, list[s.BasicProgram], list[Diagnostic]]:
    """The text of all, each with the lines of its stored bytes, and their faults."""
    rows: list[str] = []
    coded = [list(_list(program, notation, rows)) for program in programs]
    source = Source(name, "\n".join(rows) + "\n")
    parser = LineParser(source, notation)
    parsed = []
    for program, lines in zip(programs, coded, strict=True):
        found = list(parser.loaded_lines(lines))
        if lines and not program.stored.startswith(lines[-1].stored, lines[-1].offset):
            found.append(parser.stray_end(lines[-1]))
        parsed.append(replace(program, lines=tuple(found)))
    return source, parsed, parser.warnings


def typed_lines(program: s.BasicProgram, notation: Notation) -> Iterator[str]:
    """The codes that a person would key for each line, its number included."""
    for line in saved_lines(program.stored, notation):
        digits = (notation.code_of_shape[digit] for digit in str(line.number))
        pieces = (codes for plain, codes in _pieces(line, notation) if plain != "\x0e")
        yield "".join([*digits, *pieces])


def _pieces(line: CodedLine, notation: Notation) -> Iterator[tuple[str, str]]:
    """The first of each piece's plain codes, and all its codes. REM has its text."""
    for piece in PIECE.finditer(notation.plain(line.codes)):
        first = piece[0][0]
        if first == LINE_END:
            return
        if first == notation.tokens["REM"]:
            yield first, line.codes[piece.start() :].removesuffix(notation.line_end)
            return
        yield first, line.codes[slice(*piece.span())]


def _list(
    program: s.BasicProgram, notation: Notation, rows: list[str]
) -> Iterator[CodedLine]:
    """Adds a program's lines to the rows, as text that reads back as the same codes."""
    for line in saved_lines(program.stored, notation):
        row, remark = f"{line.number:4} ", ""
        columns: list[int] = []
        for first, codes in _pieces(line, notation):
            if first == notation.tokens["REM"]:
                codes, remark = codes[0], notation.readable(codes[1:])
            is_unseen = first < " " or first == " " == row[-1]
            text = "" if is_unseen else _listed(codes, row, notation)
            columns += [len(row) + len(text) - len(text.lstrip()) + 1] * len(codes)
            row += text
        rows.append((row + remark).rstrip())
        origins = [(len(rows), column) for column in (*columns, len(rows[-1]) + 1)]
        yield replace(line, origins=origins, remark=remark)


def _listed(codes: str, before: str, notation: Notation) -> str:
    word = notation.keywords.get(codes)
    if word is None:
        return notation.spelled(codes)
    if not word[0].isalpha():
        return word
    gap = " " if before[-1].isalnum() or before[-1] in ':$")' else ""
    return gap + word + " " * (word not in UNSPACED)
