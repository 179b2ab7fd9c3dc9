"""From the text of an HP-41 listing to its programs."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence

from transpile.machines.rpn.hp41.listing import END, Focal, ListedStep, Part
from transpile.machines.rpn.hp41.syntax.assemble import assemble
from transpile.machines.rpn.hp41.syntax.notation import NOTATION
from transpile.machines.rpn.syntax.steps import read_steps
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.instructions import Instruction
from transpile.source import Diagnostic, Source

# hp41uc appends with the first three, and listings typed in ASCII with the others.
APPEND_SIGN = re.compile("->|>-?|~|`")


def parse(source: Source, notes: str = "") -> Focal:
    found, own_notes, warnings = read_steps(source, NOTATION)
    steps = [
        ListedStep(x.step, source, x.line, x.key_column, x.digits, "\n".join(x.remarks))
        for x in found
    ]
    steps, append_warnings = _read_appends(steps, source.text.split("\n"))
    warnings += [*_doubts(steps), *append_warnings]
    all_notes = "\n\n".join(filter(None, (notes, own_notes)))
    if steps[-1].instruction != END:
        steps.append(ListedStep(END, source, steps[-1].line))
    return assemble([Part(source, tuple(steps), tuple(warnings))], all_notes)


def _doubts(steps: Sequence[ListedStep]) -> Iterator[Diagnostic]:
    for step in steps:
        name, keys, _ = step.instruction
        if name == "NUMBER" and re.fullmatch(r"-?[\d.]*\d[\d.]*(E-?\d+)?", str(keys)):
            value = entered(str(keys)).real
            if value != float(keys):
                yield step.warning(f"the HP-41 enters this number as {value}")


def _read_appends(
    steps: list[ListedStep], lines: Sequence[str]
) -> tuple[list[ListedStep], list[Diagnostic]]:
    """A sign appends throughout, if as text it would somewhere wipe unused text."""

    def sign_of(step: ListedStep) -> str:
        name, text, _ = step.instruction
        sign = APPEND_SIGN.match(lines[step.line - 1], step.column)
        is_signed = name == "TEXT" and sign and len(str(text)) > len(sign[0])
        return sign[0] if sign and is_signed else ""

    if any(step.instruction.name == "APPEND" for step in steps):
        return steps, []
    names = (step.instruction.name for step in steps)
    unused = itertools.accumulate(names, _builds_text, initial=False)
    first = next(filter(sign_of, itertools.compress(steps, unused)), None)
    if not first:
        doubtful = (step for step in steps if ">" in sign_of(step))
        return steps, [step.warning(_as_plain(sign_of(step))) for step in doubtful]
    sign = sign_of(first)
    read = [_appending(step, sign) if sign_of(step) == sign else step for step in steps]
    return read, [first.warning(f"texts that start with {sign} are read as appended")]


def _as_plain(sign: str) -> str:
    return (
        f'this text is read as starting with {sign}: write >"..." to append it, or '
        f"\\x{ord(sign[0]):02X} for its first character to keep it"
    )


def _appending(step: ListedStep, sign: str) -> ListedStep:
    text = str(step.instruction.operand)[len(sign) :]
    return step._replace(instruction=Instruction("APPEND", text))


def _builds_text(before: bool, name: str) -> bool:
    """Whether ALPHA holds text after this instruction that nothing has used yet."""
    if name in ("TEXT", "ARCL", "XTOA", "ADATE", "ATIME", "ATIME24"):
        return True
    return before and name in ("FIX", "SCI", "ENG", "SF", "CF", "RCL", "NUMBER")
