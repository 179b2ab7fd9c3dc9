"""Which lines of a listing without step numbers are steps, or are meant to be."""

from __future__ import annotations

import bisect
import re
from collections.abc import Sequence
from typing import Any

from transpile.machines.finding.lines import is_prose
from transpile.machines.rpn.syntax.cells import Cell, spacing
from transpile.machines.rpn.syntax.checks import after_damaged_number
from transpile.machines.rpn.syntax.notation import TYPOGRAPHIC, Notation, Role, T
from transpile.machines.rpn.syntax.register_notes import is_register_note
from transpile.mojibake import MOJIBAKE
from transpile.runtime.console import suggestion

_REMARK = re.compile(r"\t|  |;|\s[#@(]|\s//")
_QUOTES = "\"“”„'‘’"
_GLOBAL_LABEL = re.compile(rf"\W?LB\w*\s*[{_QUOTES}]", re.IGNORECASE)
_RULE = re.compile(r"[-=*_~+.·•─═ ]{3,}|--")
_TERSE = re.compile(r"(?:[fg] )?\S{1,7}(?: [0-9]+)?")
_WORD_OR_MODEL = re.compile(r"[^\W\d_ˆ]+[.!,]?|[A-Za-z]+-?[0-9]{2}[A-Za-z]*")


def bare_steps(cells: Sequence[Cell[T]], notation: Notation[T]) -> list[Cell[T]]:
    """All from the first line that may be a step to the last, and not the prose
    above a global label or below an END."""
    sure = [n for n, cell in enumerate(cells) if cell.is_sure]
    reach = spacing([cells[n].line.number for n in sure])

    def is_meant(index: int) -> bool:
        cell, rank = cells[index], bisect.bisect_left(sure, index)
        above = cells[sure[rank - 1]] if rank else None
        below = cells[sure[rank]] if rank < len(sure) else None
        if cell is below:
            return True
        is_closed = above and above.role is Role.END
        is_opened = below and below.role is Role.GLOBAL_LABEL
        if (is_closed or not above) and (is_opened or (is_closed and not below)):
            return _is_out_of_place(cell.body, notation)
        if above and below:
            return True
        if not (beside := above or below):
            return resembles_a_step(cell, notation, adjoins=True, follows=False)
        adjoins = abs(beside.line.number - cell.line.number) <= reach
        return resembles_a_step(cell, notation, adjoins, follows=bool(above))

    return [cell for index, cell in enumerate(cells) if is_meant(index)]


def resembles_a_step(
    cell: Cell[Any], notation: Notation[Any], adjoins: bool, follows: bool
) -> bool:
    """A mistyped step must be reported, not taken for a title or a note."""
    text = _REMARK.split(cell.body.translate(TYPOGRAPHIC))[0].strip()
    words = text.split()
    if not words or is_register_note(cell.body) or _RULE.fullmatch(text):
        return False
    if text.endswith(":") and len(text) > 1:
        return False
    if adjoins and len(words) <= 2 and MOJIBAKE.match(cell.body.lstrip()):
        return True
    if _is_misnumbered(text, notation, adjoins):
        return True
    if _opens_like_a_step(text, notation):
        return len(words) <= 3 or (adjoins and not words[0].istitle())
    if is_prose(text) or len(words) > 3:
        return adjoins and _opens_with_a_key(words[0], notation)
    if cell.reads or _opens_with_a_key(words[0], notation):
        return True
    if suggestion(notation.folded(text), notation.names, 0.75 if adjoins else 0.8):
        return True
    is_terse = bool(_TERSE.fullmatch(text))
    if is_terse and not _WORD_OR_MODEL.fullmatch(words[0]):
        return adjoins or not re.fullmatch(r"[-\d.,]+", text)
    if follows:
        return len(words) <= 2 and (adjoins or (is_terse and text.isupper()))
    return adjoins and is_terse and not text.istitle()


def _opens_like_a_step(text: str, notation: Notation[Any]) -> bool:
    if text[0] in _QUOTES or re.match(r"[0-9]{2}(?: |$)", text):
        return True
    name = re.match(rf"(?:[fg] )?(.[^\s\d{_QUOTES}]*)", text)
    return bool(name and notation.folded(name[1]) in notation.operand_names)


def _is_misnumbered(text: str, notation: Notation[Any], adjoins: bool) -> bool:
    """As `O1 SQRT` is. An example such as `4 R/S` has a sound number."""
    rest = after_damaged_number(text, adjoins)
    if not rest or not re.search("[OIl]", text.removesuffix(rest)):
        return False
    is_near = rest.isupper() and suggestion(notation.folded(rest), notation.names, 0.75)
    return bool(is_near or notation.step_in(rest))


def _opens_with_a_key(word: str, notation: Notation[Any]) -> bool:
    return word.isupper() and notation.folded(word) in notation.names


def _is_out_of_place(text: str, notation: Notation[Any]) -> bool:
    """Outside any program, only strong signs make a line a step."""
    if _GLOBAL_LABEL.match(text) or _is_misnumbered(text, notation, adjoins=False):
        return True
    first, *rest = text.partition(";")[0].replace('"', ' "', 1).split() or [""]
    takes_operand = notation.folded(first) in notation.operand_names
    return takes_operand and len(rest) <= 2 and not re.search("[:=]", text)
