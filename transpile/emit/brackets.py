"""Breaks a long call, table or test as black does, without the time that black takes.

Black needs longer to load than a game needs to compile, and most long lines are these.
"""

from __future__ import annotations

import ast
import unicodedata

from transpile.emit.prose import COLUMNS
from transpile.emit.statements import INDENT, Line


class NotPlain(Exception):
    """Black has a choice to make here."""


def broken_at_brackets(line: Line) -> list[str] | None:
    if not line.text.isascii() and not all(map(_is_narrow, line.text)):
        return None
    # The parser counts columns in bytes.
    masked = line.text.encode("ascii", "replace").decode()
    keyword, _, condition = masked.partition(" ")
    if keyword in ("if", "elif", "while"):
        return _broken_test(line, ast.parse(condition[:-1], mode="eval").body)
    if masked.endswith(":"):
        return None
    match ast.parse(masked).body[0]:
        case ast.Expr(ast.Call() as value) | ast.Return(ast.Call() as value):
            pass
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(value=ast.expr() as value):
            if isinstance(value, ast.Call):
                return None
        case _:
            return None
    try:
        return _broken(line.text, 0, value, INDENT * line.depth, "")
    except NotPlain:
        return None


def _is_narrow(character: str) -> bool:
    is_mark = unicodedata.category(character).startswith(("M", "C"))
    return not is_mark and unicodedata.east_asian_width(character) not in ("W", "F")


def _broken_test(line: Line, test: ast.expr) -> list[str] | None:
    """Three or more conditions that one `and` or `or` joins go in brackets."""
    if not isinstance(test, ast.BoolOp) or len(test.values) < 3:
        return None
    keyword, _, text = line.text[:-1].partition(" ")
    inner = (each for each in test.values if isinstance(each, ast.BoolOp))
    if not all(text.startswith(")", each.end_col_offset) for each in inner):
        return None
    indent = INDENT * line.depth
    body = [indent + INDENT + text]
    if len(body[0]) > COLUMNS:
        word = " or " if isinstance(test.op, ast.Or) else " and "
        gaps = [text.index(word, each.end_col_offset) for each in test.values[:-1]]
        starts = [0, *(gap + 1 for gap in gaps)]
        spans = zip(starts, [*gaps, len(text)], strict=True)
        body = [indent + INDENT + text[start:end] for start, end in spans]
    fits = all(len(each) <= COLUMNS for each in body)
    return [f"{indent}{keyword} (", *body, f"{indent}):"] if fits else None


def _broken(
    text: str, start: int, value: ast.expr, indent: str, comma: str
) -> list[str]:
    """The text from `start` to the end of the value, which closes with a bracket."""
    end = value.end_col_offset or 0
    whole = f"{indent}{text[start:end]}{comma}"
    if len(whole) <= COLUMNS:
        return [whole]
    opening, items = _items(text, value)
    head, inner = indent + text[start:opening], indent + INDENT
    body = [inner + text[opening : end - 1]]
    if len(head) > COLUMNS or len(items) < 2:
        raise NotPlain
    if len(body[0]) > COLUMNS or not isinstance(value, ast.Call):
        body = []
        for item in items:
            # An item in brackets of its own would start or end elsewhere.
            after = item.end_col_offset or 0
            if after != end - 1 and text[after : after + 2] != ", ":
                raise NotPlain
            body += _broken(text, opening, item, inner, ",")
            opening = after + 2
    return [head, *body, f"{indent}{text[end - 1]}{comma}"]


def _items(text: str, value: ast.expr) -> tuple[int, list[ast.expr]]:
    """Where the inside of its brackets starts, and the value that ends each item."""
    match value:
        case ast.Call(ast.Name() | ast.Attribute(ast.Name()) as called, args, keywords):
            inside = (called.end_col_offset or 0) + 1
            return inside, [*args, *(keyword.value for keyword in keywords)]
        case ast.Dict(values=items) | ast.List(items):
            return value.col_offset + 1, items
        case ast.Tuple(items) if items and items[0].col_offset == value.col_offset + 1:
            if text[(items[-1].end_col_offset or 0) :].startswith(")"):
                return value.col_offset + 1, items
    raise NotPlain
