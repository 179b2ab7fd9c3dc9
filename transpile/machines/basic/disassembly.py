"""Z80 code as text, found by following it from an entry through the known bytes."""

from __future__ import annotations

import importlib
import itertools
import re
from collections.abc import Mapping
from typing import NamedTuple

from transpile.analysis.graphs import reverse_postorder

LONGEST_INSTRUCTION = 4
TRANSFER = re.compile(r"(?:JP|JR|DJNZ|CALL|RST) (?:\w+,)?(\d+)")
# RST 8 is the way to a report on all of Sinclair's machines.
NEVER_GOES_ON = re.compile(r"J[PR] [^,]+|RET[IN]?|RST [08]")


class Decoded(NamedTuple):
    size: int
    text: str
    target: int
    """Of a jump or a call, or else -1."""


def disassemble(
    known: Mapping[int, int], entry: int, routines: Mapping[int, str]
) -> list[str]:
    """A line for each instruction, in decimal. `routines` names ROM addresses."""
    found: dict[int, Decoded] = {}

    def successors(address: int) -> list[int]:
        if (decoded := _decode(known, address)) is None:
            return []
        size, text, target = found[address] = decoded
        ahead = [] if NEVER_GOES_ON.fullmatch(text) else [address + size]
        return ahead if target < 0 else [*ahead, target]

    reverse_postorder([entry], successors)
    return [
        f"{at:5}  {text:18}; {routines[to]}" if to in routines else f"{at:5}  {text}"
        for at, (_, text, to) in sorted(found.items())
    ]


def _decode(known: Mapping[int, int], address: int) -> Decoded | None:
    library = importlib.import_module("z80dis.z80")  # it has no type annotations
    ahead = range(address, address + LONGEST_INSTRUCTION)
    code = bytes(known[at] for at in itertools.takewhile(known.__contains__, ahead))
    instruction = library.decode(code.ljust(LONGEST_INSTRUCTION, b"\0"), address)
    size, text = instruction.len, library.disasm(instruction)
    if size > len(code):
        return None
    text = re.sub(r"0x\w+", lambda number: str(int(number[0], 16)), text).upper()
    jump = TRANSFER.fullmatch(text)
    text = text or f"DEFB {','.join(map(str, code[:size]))}"
    return Decoded(size, text, int(jump[1]) if jump else -1)
