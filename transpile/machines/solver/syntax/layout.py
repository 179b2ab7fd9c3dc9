"""Telling the equation in a file from the notes around it and the comments in it."""

from __future__ import annotations

import itertools
import re
import textwrap
from dataclasses import dataclass

from transpile.machines.solver.syntax.mistakes import FOREIGN_SIGNS
from transpile.machines.solver.syntax.scanner import function_terminal
from transpile.mojibake import MOJIBAKE
from transpile.source import Source

WORD = r"(?!(?:X|AND|X?OR|NOT)\b)(?![Xx]\S)[^\W\d_][\w'’]*[,.]?"
THREE_WORDS = re.compile(rf"(?<!\S){WORD}\s+{WORD}\s+{WORD}", re.IGNORECASE)
TWO_WORDS = re.compile(rf"(?<!\S){WORD}\s+\(?({WORD}|\d)", re.IGNORECASE)
FORMULA = re.compile(r"[=+×÷*^<>≠≤≥]|[\w∑]\(")
RULE = re.compile(r"\s*(```\w*|([-=*_~#])\2{2,})\s*")
# A # is a letter to the machine, so one that an operator follows is a variable.
COMMENT = re.compile(r"(?:^|(?<=\s))(?:;+|//+|#+(?=\s(?!\s*(?:[-+×*÷/^=<>:)]|X\s))))")
DASHES = "-−–—‑"
# A sign from print counts, so that its line is refused and not taken for a title.
PRINTED = "".join(FOREIGN_SIGNS)
UNFINISHED = re.compile(
    rf"([{DASHES}+×÷*/^=<>({PRINTED}]|\s(X|AND|X?OR|NOT))\s*$", re.IGNORECASE
)
CONTINUATION = re.compile(r"\s*([+×÷*/^=):]|X\s(?!\s*[-+×÷*/^=]))", re.IGNORECASE)
NOTE_OPENING = re.compile(
    r"\s*(?:(?i:where|with|examples?|usage|notes?)\b(?!\s*[-+×÷*/^=])"
    r"|\S+\s?:\s+[a-z]{3,}[a-z ]*$|[A-Z][a-z]+[!,]\s*$)"
)
UNCLEAR = (
    "this line could be {} or a part of the equation; start it with ; or join it to {}"
)
# A-B or P/2, as against BREAK-EVEN or HP-17B.
SHORT_FORMULA = re.compile(
    rf"(?=.*\b\w\b)\s*[A-Z\d.]+(\s*[{DASHES}/{PRINTED}]\s*[A-Z\d.]+)+\s*"
)
SIGNATURE = re.compile(r"--\s*")
LIST_ITEM = re.compile(rf"\s*[{DASHES}*+Xx]+\s*[^\W\d]*[a-wyz]{{2}}")
# Marks around a whole equation. The machine would take them for letters.
QUOTED = re.compile(r"""(\s*)["“„'‘]([^"“”]*=[^"“”]*)["“”'’]\s*""")


@dataclass(frozen=True)
class TextParts:
    code: str
    """The text with all but the equation left out. Lines and columns stay."""
    notes: str
    remarks: dict[int, str]
    """The comments inside the equation, by the line of code that they describe."""


def split_text(source: Source) -> TextParts:
    lines = source.text.split("\n")
    codes, comments = zip(*map(_split_comment, lines), strict=True)
    filled = [number for number, code in enumerate(codes) if code.strip()]
    body = _without_footer(codes, _without_header(source, codes, filled))
    _check_list_items(source, codes, body)
    first, last = (body[0], body[-1]) if body else (len(lines), len(lines))
    around = [
        "" if RULE.fullmatch(line) else line if code.strip() else comment
        for line, code, comment in zip(lines, codes, comments, strict=True)
    ]
    parts = (_paragraphs(around[:first]), _paragraphs(around[last + 1 :]))
    return TextParts(
        "\n" * first + "\n".join(codes[first : last + 1]),
        "\n\n".join(filter(None, parts)),
        _remarks(codes, comments, first, last),
    )


def _split_comment(line: str) -> tuple[str, str]:
    if not line.strip("# \t") and "#" in line or RULE.fullmatch(line):
        return "", ""
    marker = COMMENT.search(line)
    start, end = marker.span() if marker else (len(line), len(line))
    return _undecorated(line[:start]), line[end:].removeprefix(" ").rstrip()


def _undecorated(code: str) -> str:
    """Without quotes around it or Markdown in it. Columns stay."""
    if quoted := QUOTED.fullmatch(code):
        code = f"{quoted[1]} {quoted[2]}"
    return code.replace("`", " ").replace("\\*", " *")


def _without_header(
    source: Source, codes: tuple[str, ...], filled: list[int]
) -> list[int]:
    for rank, (number, following) in enumerate(itertools.pairwise(filled)):
        heading = _is_heading(codes[number], codes[following], following > number + 1)
        if heading is None:
            raise source.error(UNCLEAR.format("a title", "the next"), number + 1)
        if not heading:
            return filled[rank:]
    return filled[-1:]


def _without_footer(codes: tuple[str, ...], body: list[int]) -> list[int]:
    """Notes below start after a blank line, once the equation is complete."""
    body = body[: _notes_opening(codes, body)]
    end, open_brackets = len(body), sum(_open_brackets(codes[n]) for n in body)
    for rank in range(len(body) - 1, 0, -1):
        line, before = codes[body[rank]], codes[body[rank - 1]]
        if not _is_prose(line) or CONTINUATION.match(line):
            break
        open_brackets -= _open_brackets(line)
        apart = body[rank] > body[rank - 1] + 1
        if apart and not open_brackets and not UNFINISHED.search(before):
            is_text = TWO_WORDS.match(line.lstrip()) or line.rstrip().endswith(":")
            end = rank if is_text else end
    return body[:end]


def _notes_opening(codes: tuple[str, ...], body: list[int]) -> int | None:
    """Where a word like `where` or a signature line says that the rest is notes."""
    open_brackets = 0
    for rank, (above, number) in enumerate(itertools.pairwise(body), 1):
        open_brackets += _open_brackets(codes[above])
        if open_brackets or UNFINISHED.search(codes[above]):
            continue
        opens = number > above + 1 and NOTE_OPENING.match(codes[number])
        if opens or SIGNATURE.fullmatch(codes[number]):
            goes_on = any(CONTINUATION.match(codes[n]) for n in body[rank:])
            return None if goes_on else rank
    return None


def _check_list_items(source: Source, codes: tuple[str, ...], body: list[int]) -> None:
    """Below an equation in capitals, `- Don` or `Xmas` may be a note or a term."""
    for above, number in itertools.pairwise(body):
        if re.search("[a-wyz]", codes[above]):
            return
        item = LIST_ITEM.match(codes[number])
        if item and (number > above + 1 or _is_prose(codes[number].lstrip(" *"))):
            raise source.error(UNCLEAR.format("a note", "the one above"), number + 1)


def _is_heading(line: str, following: str, apart: bool) -> bool | None:
    """Whether a line at the top is prose that the next does not carry on, if clear."""
    if not _is_prose(line):
        return False
    if THREE_WORDS.search(line) and not FORMULA.search(line):
        return True
    if _open_brackets(line) > 0 or MOJIBAKE.search(line) and not TWO_WORDS.search(line):
        return False
    if (sign := UNFINISHED.search(line)) and not (apart and sign[1] in PRINTED):
        return False
    if CONTINUATION.match(following) and not THREE_WORDS.search(following):
        return False
    start = following.lstrip()[0]
    if start == "(":
        return not function_terminal(re.split(r"[-\s/]", line.rstrip())[-1])
    if start not in DASHES + "Xx" or line.rstrip().endswith(":"):
        return None if not apart and SHORT_FORMULA.fullmatch(line) else True
    # The next line could subtract from this one, or multiply it.
    if TWO_WORDS.search(line):
        return apart or not FORMULA.search(line)
    if not (apart or re.search("[A-Z][a-wyz]", line)):
        return False
    return True if start in "Xx" else None


def _is_prose(line: str) -> bool:
    return bool(THREE_WORDS.search(line)) or not FORMULA.search(line)


def _open_brackets(line: str) -> int:
    return line.count("(") - line.count(")")


def _paragraphs(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines).replace("\xa0", " ")).strip("\n").rstrip()


def _remarks(
    codes: tuple[str, ...], comments: tuple[str, ...], first: int, last: int
) -> dict[int, str]:
    remarks, waiting = {}, []
    for number in range(first, min(last + 1, len(codes))):
        waiting.append(comments[number].strip())
        if codes[number].strip():
            if remark := " ".join(filter(None, waiting)):
                remarks[number + 1] = remark
            waiting = []
    return remarks
