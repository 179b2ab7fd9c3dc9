"""From text to a listing: telling steps from the prose and comments around them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence

from transpile.machines.rpn.hp41.listing import (
    END,
    LONGEST_LISTING,
    TOO_LONG,
    Focal,
    Step,
    assemble,
)
from transpile.machines.rpn.hp41.syntax.lines import QUOTES, Misreading, read_line
from transpile.machines.rpn.hp41.syntax.numbering import (
    Row,
    as_numbered,
    check_gaps,
    numbered_steps,
)
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.hp41.instructions import (
    OPERAND_NAMES,
    PLAIN_NAMES,
    Instruction,
    own_spelling,
)
from transpile.source import Diagnostic, Source

COMMENT_MARK = re.compile(r"\s*(;+|#+|@|//+) ?")
DIRECTIVE = re.compile(r"\s*(00\s*\{.*\}\s*$|\.?import\s+\w+\s*$)")
# hp41uc appends with ">AB", and listings typed in ASCII with "~AB" or "`AB".
APPEND_SIGNS = ">~`"


def parse(source: Source, notes: str = "") -> Focal:
    lines = source.text.split("\n")
    if len(lines) > LONGEST_LISTING + 1:
        raise source.error(TOO_LONG, LONGEST_LISTING + 1)
    texts = {
        line: text
        for line, text in enumerate(lines, 1)
        if text.strip() and not COMMENT_MARK.match(text) and not DIRECTIVE.match(text)
    }
    plain = [Row(n, text, read_line(text, numbered=False)) for n, text in texts.items()]
    numbered = as_numbered(source, plain)
    rows = numbered_steps(numbered) if numbered else _plain_steps(plain)
    if not rows:
        raise source.error("there is no instruction in the listing")
    steps, own_notes = _with_prose(source, rows, lines)
    steps, append_warnings = _read_appends(steps, lines)
    warnings = [
        *_passed_over(source, plain, numbered or (), rows),
        *(check_gaps(source, plain, rows) if numbered else ()),
        *_doubts(steps),
        *append_warnings,
    ]
    all_notes = "\n\n".join(filter(None, (notes, own_notes)))
    return assemble(source, steps, all_notes, warnings)


def _plain_steps(rows: Sequence[Row]) -> list[Row]:
    """All but a title above the first instruction, and notes below the last END."""
    readable = [n for n, row in enumerate(rows) if row.instruction]
    if not readable:
        return list(rows)
    first, last = readable[0], readable[-1]
    name, operand, _ = rows[first].instruction or END
    is_named = name == "LBL" and isinstance(operand, str)
    title = [n for n in range(first) if _may_be_step(rows[n].text, sure=is_named)]
    below = [row for row in rows[last + 1 :] if _may_be_step(row.text, sure=True)]
    closed = rows[last].instruction == END and not below
    return list(rows[min(title, default=first) : last + 1 if closed else None])


def _may_be_step(text: str, *, sure: bool) -> bool:
    """`sure` asks for strong signs, where a step would be out of place."""
    first, *rest = text.partition(";")[0].replace('"', ' "', 1).split()
    if sure and re.match(f"LB\\w*\\s*[{QUOTES}]", text.strip(), re.IGNORECASE):
        return True
    if own_spelling(first) in OPERAND_NAMES and not re.search("[:=]", text):
        return not sure or len(rest) <= 2
    if sure:
        return False
    is_terse = len(first) <= 7 and not first.istitle() and len(rest) <= 1
    is_name = own_spelling(first) in PLAIN_NAMES and not first.istitle()
    return is_terse or is_name or first[0] in QUOTES


def _with_prose(
    source: Source, rows: Sequence[Row], lines: Sequence[str]
) -> tuple[list[Step], str]:
    """The steps with their remarks, and the notes above and below them."""
    taken = sorted({row.line for row in rows})
    gaps = {last: lines[first : last - 1] for first, last in itertools.pairwise(taken)}
    steps: list[Step] = []
    for row in rows:
        if isinstance(row.reading, Misreading):
            raise source.error(row.reading.cause, row.line, row.reading.column)
        instruction, column, number, comment = row.reading
        remark = re.sub("\n+", "\n", _prose([*gaps.pop(row.line, ()), comment]))
        steps.append(Step(instruction, source, row.line, column, number, remark))
    around = lines[: taken[0] - 1], lines[taken[-1] :]
    return steps, "\n\n".join(filter(None, map(_prose, around)))


def _prose(lines: Sequence[str]) -> str:
    bare = (
        line[mark.end() :] if (mark := COMMENT_MARK.match(line)) else line
        for line in lines
        if not DIRECTIVE.match(line)
    )
    return "\n".join(line.rstrip() for line in bare).strip("\n")


def _passed_over(
    source: Source, plain: Sequence[Row], numbered: Sequence[Row], steps: Sequence[Row]
) -> Iterator[Diagnostic]:
    taken = {row.line for row in steps}
    left = {row for row in plain if row.line not in taken} | {*numbered} - {*steps}
    for line in sorted({row.line for row in left if row.instruction}):
        cause = "this reads as a step, but is outside the numbering: taken as prose"
        yield source.warning(cause, line)


def _doubts(steps: Sequence[Step]) -> Iterator[Diagnostic]:
    for step in steps:
        name, keys, _ = step.instruction
        if name == "NUMBER" and re.fullmatch(r"-?[\d.]*\d[\d.]*(E-?\d+)?", str(keys)):
            value = entered(str(keys)).real
            if value != float(keys):
                yield step.warning(f"the HP-41 enters this number as {value}")


def _read_appends(
    steps: list[Step], lines: Sequence[str]
) -> tuple[list[Step], list[Diagnostic]]:
    """A sign appends throughout, if as text it would somewhere wipe unused text."""

    def sign_of(step: Step) -> str:
        is_text = step.instruction.name == "TEXT"
        return lines[step.line - 1][step.column] if is_text else " "

    if any(step.instruction.name == "APPEND" for step in steps):
        return steps, []
    names = (step.instruction.name for step in steps)
    unused = itertools.accumulate(names, _builds_text, initial=False)
    wiping = itertools.compress(steps, unused)
    first = next((step for step in wiping if sign_of(step) in APPEND_SIGNS), None)
    if not first:
        return steps, []
    sign = sign_of(first)
    read = [_appending(step) if sign_of(step) == sign else step for step in steps]
    return read, [first.warning(f"texts that start with {sign} are read as appended")]


def _appending(step: Step) -> Step:
    text = str(step.instruction.operand)
    return step._replace(instruction=Instruction("APPEND", text[1:]))


def _builds_text(before: bool, name: str) -> bool:
    """Whether ALPHA holds text after this instruction that nothing has used yet."""
    if name in ("TEXT", "ARCL", "XTOA", "ADATE", "ATIME", "ATIME24"):
        return True
    return before and name in ("FIX", "SCI", "ENG", "SF", "CF", "RCL", "NUMBER")
