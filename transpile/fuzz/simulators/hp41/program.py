"""A listing as the bytes of program memory."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NoReturn

from transpile.fuzz.simulators.opinions import NoOpinion
from transpile.machines.rpn.hp41.listing import Focal
from transpile.machines.rpn.hp41.syntax.codes import (
    NUMBER_KEYS,
    ONE_BYTE,
    PREFIXES,
    SHORT_FORMS,
)
from transpile.machines.rpn.hp41.syntax.xroms import (
    PRESENT,
    by_number,
    name_in,
    number_of,
)
from transpile.runtime.rpn.hp41.display import to_bytes
from transpile.runtime.rpn.hp41.instructions import OPERAND_LETTERS
from transpile.runtime.rpn.instructions import Instruction

CODES = {name: code for code, name in (ONE_BYTE | PREFIXES).items()}
KEY_CODES = {key: code for code, key in NUMBER_KEYS.items()}
SHORT_CODES = {"LBL": 0x01, "RCL": 0x20, "STO": 0x30}
CHAINED = 0xC0
END, LAST_END = b"\xc0\x00\x0d", b"\xc0\x00\x2d"
REGISTER_BYTES = 7


def written_steps(listing: Focal) -> list[Instruction]:
    """Memory's steps as they were written, with each XROM by number."""
    numbers: dict[str, str] = {}
    for part in listing.parts:
        for number, function in part.functions.items():
            numbers.setdefault(function.name, by_number(*number))
    steps = []
    written = (s for part in listing.parts if not part.is_module for s in part.steps)
    for (step, *_), (linked, *_) in zip(written, listing.steps, strict=False):
        label = name_in(str(step.operand)) if step.name == "XROM" else None
        if step.name == "XROM" and (name := label or str(step.operand)) in numbers:
            steps.append(Instruction("XROM", numbers[name]))
        else:
            steps.append(linked if label else step)
    return steps or [Instruction("END")]


def program_memory(instructions: Iterable[Instruction]) -> bytes:
    """Whole registers, from the top down. The last END becomes the permanent one."""
    memory, previous_link = bytearray(), None
    after_number = False
    for code in [*map(encoded, instructions)][:-1] + [LAST_END]:
        is_number = code[0] in NUMBER_KEYS
        if is_number and after_number:
            memory.append(0)
        if code == LAST_END:
            memory += bytes(-(len(memory) + len(code)) % REGISTER_BYTES)
        if code[0] == CHAINED:
            # Global labels and ENDs each hold the distance to the one before.
            distance = 0 if previous_link is None else len(memory) - previous_link
            registers, extra = divmod(distance, REGISTER_BYTES)
            code = (CHAINED << 8 | extra << 9 | registers).to_bytes(2) + code[2:]
            previous_link = len(memory)
        memory += code
        after_number = is_number
    return bytes(memory)


def encoded(instruction: Instruction) -> bytes:
    name, operand, indirect = instruction
    if isinstance(operand, int):
        return _with_operand(name, operand, indirect)
    match name:
        case "NUMBER":
            return bytes(KEY_CODES[key] for key in operand)
        case "TEXT" | "APPEND":
            return _text(b"\x7f" * (name == "APPEND") + to_bytes(operand))
        case "LBL":
            return bytes([CHAINED, 0]) + _text(b"\0" + to_bytes(operand))
        case "GTO" | "XEQ" if not indirect:
            return (b"\x1d" if name == "GTO" else b"\x1e") + _text(to_bytes(operand))
        case "XROM":
            return _xrom(*number_of(operand) or _no_opinion(operand))
        case "UNSUPPORTED":
            _no_opinion(operand)
        case "END":
            return END
    if operand:
        return _with_operand(name, OPERAND_LETTERS[operand], indirect)
    return bytes([CODES[name]]) if name in CODES else _xrom(*PRESENT[name])


def _no_opinion(what: str) -> NoReturn:
    raise NoOpinion(f"a step with no known bytes: {what}")


def _with_operand(name: str, operand: int, indirect: bool) -> bytes:
    match name:
        case "GTO" | "XEQ" if indirect:
            return bytes([0xAE, operand | 128 * (name == "XEQ")])
        case "GTO" if operand < SHORT_FORMS["LBL"]:
            return bytes([0xB1 + operand, 0])
        case "GTO" | "XEQ":
            return bytes([0xD0 if name == "GTO" else 0xE0, 0, operand])
    if not indirect and operand < SHORT_FORMS.get(name, 0):
        return bytes([SHORT_CODES[name] + operand])
    return bytes([CODES[name], operand | 128 * indirect])


def _text(data: bytes) -> bytes:
    return bytes([0xF0 + len(data)]) + data


def _xrom(module: int, function: int) -> bytes:
    return (0xA000 | module << 6 | function).to_bytes(2)
