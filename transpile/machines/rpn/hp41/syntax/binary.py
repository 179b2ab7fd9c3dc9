"""Reading .raw files: the bytes of program memory, and nothing else."""

from __future__ import annotations

import re

from transpile.listing import Listing
from transpile.machines.rpn.hp41.listing import (
    Step,
    assemble,
)
from transpile.machines.rpn.hp41.syntax.bytecode import Decoder
from transpile.machines.rpn.hp41.syntax.codes import (
    Unreadable,
)
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.runtime.rpn.instructions import Instruction
from transpile.source import Source

# A global label with no key assigned, which is how a .raw file nearly always starts.
_RAW = re.compile(rb"[\xc0-\xcd].[\xf1-\xff]\x00", re.DOTALL)


def is_binary(data: bytes) -> bool:
    return bool(_RAW.match(data))


def read_binary(data: bytes, name: str, loaded: bool = True) -> list[Listing]:
    """Places are in the listing that the bytes make, with the offset in the cause."""
    if data.isascii() and b"\n" in data:
        cause = "this is text, not program bytes: give it the suffix .hp41"
        raise Source(name, "").error(cause)
    reader = Decoder(data)
    instructions: list[Instruction] = []
    try:
        instructions.extend(reader.instructions())
    except Unreadable as problem:
        cause = f"at byte {reader.start}: {problem}"
        raise _listed(name, instructions).error(cause, len(instructions) + 1) from None
    source = _listed(name, instructions)
    steps = [Step(each, source, line) for line, each in enumerate(instructions, 1)]
    return [assemble(source, steps)]


def _listed(name: str, instructions: list[Instruction]) -> Source:
    return Source(name, "".join(f"{spelled(each)}\n" for each in instructions))
