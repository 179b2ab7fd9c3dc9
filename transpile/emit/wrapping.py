"""Breaking long lines, with black."""

from __future__ import annotations

import itertools
import re

from transpile.emit.brackets import broken_at_brackets
from transpile.emit.prose import COLUMNS
from transpile.emit.statements import INDENT, Line

# In lines: what packing a list must save to be worth its `fmt: skip`.
LEAST_SAVING = 5
ROW_OF_TABLE = re.compile(r"\d+: \(")


def wrapped(line: Line) -> list[str]:
    """The line at its depth, in a form that black leaves as it is."""
    text = INDENT * line.depth + line.text
    # Black counts some characters as two columns.
    wide = len(text) + sum(character >= "\u1100" for character in text)
    if wide <= COLUMNS or line.text.startswith('"""'):
        return [text]
    texts = broken_at_brackets(line) or _blackened(line)
    packed = _packed(texts)
    if line.text.endswith(":") or len(texts) - len(packed) < LEAST_SAVING:
        return texts
    return [*packed[:-1], f"{packed[-1]}  # fmt: skip"]


def _blackened(line: Line) -> list[str]:
    import black  # Slow to load, and many modules have no line that needs it.

    before, own, after = line.as_statement()
    indent = INDENT * (line.depth - own.startswith(INDENT))
    mode = black.Mode({black.mode.TargetVersion.PY311}, COLUMNS - len(indent))
    source = "\n".join([*before, own, *after])
    result = black.format_str(source, mode=mode).rstrip("\n").split("\n")
    return [indent + text for text in result[len(before) : len(result) - len(after)]]


def _packed(texts: list[str]) -> list[str]:
    """With short items side by side, where black gives each a line."""
    packed: list[str] = []
    for short, run in itertools.groupby(texts, key=_is_short_item):
        first, *others = run
        packed.append(first)
        for text in others:
            joined = f"{packed[-1]} {text.lstrip()}"
            if short and len(joined) <= COLUMNS:
                packed[-1] = joined
            else:
                packed.append(text)
    return packed


def _is_short_item(text: str) -> bool:
    item = text.lstrip()
    if ROW_OF_TABLE.match(item):
        return False
    return item.endswith(",") and item[0] not in ")]}" and len(item) <= COLUMNS // 2
