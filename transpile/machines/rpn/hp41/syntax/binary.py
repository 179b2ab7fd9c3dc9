"""Reading binary files: program bytes in their containers, and images of modules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from transpile.listing import Listing
from transpile.machines.rpn.hp41.listing import (
    LONGEST_LISTING,
    TOO_LONG,
    ListedStep,
    Part,
)
from transpile.machines.rpn.hp41.syntax import xroms
from transpile.machines.rpn.hp41.syntax.assemble import assemble
from transpile.machines.rpn.hp41.syntax.bytecode import Decoder
from transpile.machines.rpn.hp41.syntax.codes import Unreadable
from transpile.machines.rpn.hp41.syntax.containers import is_container, programs_in
from transpile.machines.rpn.hp41.syntax.modules import MODULE_MARK, Module, read_module
from transpile.machines.rpn.hp41.syntax.spelling import spelled
from transpile.runtime.rpn.hp41.display import to_bytes
from transpile.runtime.rpn.instructions import Instruction
from transpile.source import Source, suffix_of

# The HP-42S keeps its own instructions in texts that start with a high byte: STO "A" is
# 81 and the name. On an HP-41 such a text is of use only if its bytes are taken apart.
_HP42S_TEXT = re.compile(rb"[\x81-\xff][!-~]{1,7}|[\xd0-\xe7].{0,2}|\xf7..", re.DOTALL)
_TAKING_BYTES = ("ATOX", "AROT", "POSA", "ASTO", "XROM")
# The XROM numbers under which it keeps its further functions.
_HP42S_MODULES = (1, 9, 27)


def is_binary(data: bytes) -> bool:
    return data.startswith(MODULE_MARK) or is_container(data)


def is_from_hp42s(data: bytes) -> bool:
    """Its exports are plain bytes. Without a number in them, nothing tells."""
    decoder = Decoder(data)
    try:
        if data.startswith(MODULE_MARK) or programs_in(data, ".raw") != [data]:
            return False
        list(decoder.instructions())
    except Unreadable:
        return False
    return decoder.closes_every_number


def read_binary(data: bytes, name: str, loaded: bool = True) -> list[Listing]:
    """Places are in the listing that the bytes make, with the offset in the cause."""
    suffix = suffix_of(name)
    try:
        if data.startswith(MODULE_MARK):
            module = read_module(data)
            return [assemble([_module_part(module, data, name)], module.title)]
        if suffix == ".mod":
            raise Unreadable(
                "this is no image of a module: it does not start with MOD1"
            )
        return [assemble([_memory_part(programs_in(data, suffix), name)])]
    except Unreadable as problem:
        raise Source(name, "").error(str(problem)) from None


def _memory_part(programs: Sequence[bytes], name: str) -> Part:
    instructions: list[Instruction] = []
    for decoder in map(Decoder, programs):
        try:
            instructions.extend(decoder.instructions())
        except Unreadable as problem:
            listed = _listed(name, map(spelled, instructions))
            cause = f"at byte {decoder.start}: {problem}"
            raise listed.error(cause, len(instructions) + 1) from None
        if len(instructions) > LONGEST_LISTING:
            raise Unreadable(TOO_LONG)
    source = _listed(name, map(spelled, instructions))
    if line := _hp42s_line(instructions, decoder.closes_every_number):
        cause = "this is a program for the HP-42S or Free42, which is not supported"
        raise source.error(cause, line)
    return Part(source, _steps(instructions, source))


def _hp42s_line(instructions: Sequence[Instruction], is_free42s: bool) -> int | None:
    """The first that only an HP-42S understands."""
    is_synthetic = any(
        name in _TAKING_BYTES or (name != "TEXT" and operand in ("M", "N", "O"))
        for name, operand, _ in instructions
    )
    for line, (name, operand, _) in enumerate(instructions, 1):
        if name == "TEXT" and _HP42S_TEXT.fullmatch(to_bytes(str(operand))):
            if is_free42s or not is_synthetic:
                return line
        elif name == "XROM" and is_free42s:
            module, _ = xroms.number_of(str(operand)) or (0, 0)
            if module in _HP42S_MODULES:
                return line
    return None


def _module_part(module: Module, image: bytes, name: str) -> Part:
    if not module.instructions:
        raise Unreadable(
            "the module holds no program in user code, at most machine code"
        )
    source = _listed(name, (_as_listed(each, module) for each in module.instructions))
    steps = _steps(module.instructions, source)
    return Part(source, steps, (), image, module.functions, module.jumps)


def _as_listed(instruction: Instruction, module: Module) -> str:
    """With the module plugged in, its own functions are listed by name."""
    name, operand, _ = instruction
    number = xroms.number_of(str(operand) if name == "XROM" else name)
    if not (number and (function := module.functions.get(number)) and function.name):
        return spelled(instruction)
    if function.start is None:
        return function.name
    return spelled(Instruction("XEQ", function.name)).replace("XEQ", "XROM", 1)


def _listed(name: str, lines: Iterable[str]) -> Source:
    return Source(name, "".join(f"{line}\n" for line in lines))


def _steps(
    instructions: Sequence[Instruction], source: Source
) -> tuple[ListedStep, ...]:
    return tuple(
        ListedStep(each, source, line) for line, each in enumerate(instructions, 1)
    )
