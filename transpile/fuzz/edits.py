"""Ways to make a case smaller, as text. Many results are no listing at all."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
Record = Mapping[str, Any]
"""A case as JSON."""
Edit = Callable[[Record], Iterator[Record]]

TOKEN = re.compile(r'"[^"\n]*"|[\w.$%#]+\s*|\S\s*|\s+')
LONGEST_PHRASE = 5


def all_edits(of_listing: Sequence[Edit]) -> Sequence[Edit]:
    return _without_inputs, *of_listing, _without_keys, _without_settings


def gaps(length: int) -> Iterator[range]:
    """Runs to leave out: halves, quarters and so on, then each pair and each item."""
    size = length
    while size:
        starts = range(0, length - (size == 2), size if size > 2 else 1)
        yield from (range(start, min(start + size, length)) for start in starts)
        size = 2 if size == 3 else size // 2


def _without_runs(items: Sequence[T]) -> Iterator[list[T]]:
    return ([*items[: gap.start], *items[gap.stop :]] for gap in gaps(len(items)))


def _without_inputs(record: Record) -> Iterator[Record]:
    return ({**record, "inputs": fewer} for fewer in _without_runs(record["inputs"]))


def _without_keys(record: Record) -> Iterator[Record]:
    inputs = record["inputs"]
    for number, line in enumerate(inputs):
        for fewer in filter(None, _without_runs(line.split())):
            shorter = [*inputs[:number], " ".join(fewer), *inputs[number + 1 :]]
            yield {**record, "inputs": shorter}


def _without_settings(record: Record) -> Iterator[Record]:
    setup, entries = record.get("setup", {}), record.get("entries", [])
    for key in setup:
        yield {**record, "setup": {k: v for k, v in setup.items() if k != key}}
    # Without an entry that is used, a module rightly refuses.
    keyed = re.findall(r"[A-Z] (\d+)", " ".join(record["inputs"]))
    yield {**record, "entries": [n for n in entries if n in map(int, keyed)]}


def _without_lines(record: Record) -> Iterator[Record]:
    lines = re.findall(".*\n?", record["listing"])[:-1]
    return ({**record, "listing": "".join(fewer)} for fewer in _without_runs(lines))


def _in_listing(edit: Callable[[str], Iterator[str]]) -> Edit:
    return lambda record: ({**record, "listing": t} for t in edit(record["listing"]))


def _without_statements(text: str) -> Iterator[str]:
    """Leaves out what lies between two colons, or between one and an end of a line."""
    for pattern in r":[^:\n]*", r"(?<=\d )[^:\n]*: *", r"IF .*? THEN ":
        for found in re.finditer(pattern, text):
            yield text[: found.start()] + text[found.end() :]


def _without_brackets(text: str) -> Iterator[str]:
    """Puts a constant, or one of its own parts, in place of a call or a bracket."""
    for start, parts, end in sorted(_brackets(text), key=lambda b: b[0] - b[2]):
        for part in "1", '"a"', *parts, *(f"({part})" for part in parts):
            yield text[:start] + part + text[end:]


def _brackets(text: str) -> Iterator[tuple[int, list[str], int]]:
    """Where each starts, with any name before it; its parts; and where it ends."""
    unclosed: list[tuple[int, list[int]]] = []
    for mark in re.finditer(r"[\w$#%]*\(|[:,)]", text):
        if mark[0].endswith("("):
            unclosed.append((mark.start(), [mark.end()]))
        elif unclosed:
            unclosed[-1][1].append(mark.end())
            if mark[0] == ")":
                start, cuts = unclosed.pop()
                spans = itertools.pairwise(cuts)
                yield start, [text[a : b - 1] for a, b in spans], mark.end()


def _without_phrases(text: str) -> Iterator[str]:
    tokens = TOKEN.findall(text)
    for size in range(LONGEST_PHRASE, 0, -1):
        for start in range(len(tokens) - size + 1):
            if "\n" not in "".join(tokens[start : start + size]).rstrip():
                line_end = "\n" * ("\n" in tokens[start + size - 1])
                yield "".join([*tokens[:start], line_end, *tokens[start + size :]])


TEXT_EDITS = (
    _without_lines,
    *map(_in_listing, (_without_statements, _without_brackets, _without_phrases)),
)
"""For a language whose jumps survive the loss of a line."""
