"""Warnings about what a listing asks for and a translation cannot give well."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.assemble import STOPS, warnings_at
from transpile.machines.basic.syntax.walk import (
    Node,
    is_machine_code,
    statements_of,
    walk,
)
from transpile.runtime.basic.spectrum.addresses import is_modelled
from transpile.runtime.basic.spectrum.hardware import is_joystick_port
from transpile.runtime.basic.spectrum.memory import PIXELS
from transpile.runtime.basic.spectrum.rom import ROM_ROUTINES
from transpile.runtime.basic.spectrum.stored import lines_in
from transpile.source import Diagnostic, Place

# With bit 6 set, as only an issue 2 machine has it while the tape is silent.
ISSUE_2_READINGS = range(224, 256)
LOADER = (
    "this is the loader of a machine-code program, so there is little to translate; "
    "the code runs on a Z80, and stops where it needs interrupts or more of the ROM"
)
MOST_IN_A_LOADER, LEAST_IN_A_GAME, SCREEN_BLOCK = 40, 2000, 6914
BETA_BASIC = (
    "this program is in Beta BASIC, which extends the ROM and is not supported; "
    "it stops at the first of those statements and functions"
)
BETA_FUNCTION = re.compile(rb"\)=\xc0")
BETA_STATEMENT = re.compile(rb"[\x80-\xa4][^\x80-\xa4]")


def cautions(listing: s.BasicListing) -> tuple[Diagnostic, ...]:
    programs = listing.programs
    placed = [each for program in programs for each in statements_of(program)]
    saves = any(vars(each).get("keyword") == "SAVE" for _, each in placed)
    found = [*_kind_of_program(listing, placed)]
    found += [
        (place, keyword, cause)
        for place, statement in placed
        for node in walk(statement)
        for keyword, cause in _causes(node, listing, saves or bool(found))
    ]
    return warnings_at(listing, found)


def _kind_of_program(
    listing: s.BasicListing, placed: Sequence[tuple[Place, s.Statement]]
) -> Iterator[tuple[Place, str, str]]:
    """What it is, if that is not a program in the Spectrum's own BASIC."""
    maths = listing.dialect.numbers
    calls = [
        (place, constant_whole(node.arguments[0], maths))
        for place, statement in placed
        for node in walk(statement)
        if is_machine_code(node)
    ]
    if _is_beta_basic(listing.program):
        yield listing.places[0], "", BETA_BASIC
        return
    acting = [each for _, each in placed if not isinstance(each, s.Rem | s.Data)]
    first = listing.program.block
    later = listing.blocks[first + 2 :] if first is not None else ()
    code = sum(len(block) for block in later if len(block) != SCREEN_BLOCK)
    code -= sum(len(each.stored) for each in listing.tape)
    into_ram = [at for at, address in calls if address is None or address >= PIXELS]
    if into_ram and len(acting) <= MOST_IN_A_LOADER and code >= LEAST_IN_A_GAME:
        yield into_ram[-1], "USR", LOADER


def _is_beta_basic(program: s.BasicProgram) -> bool:
    """Its functions are DEF FNs in line 0. Its statements have the graphics' codes."""
    lines = [
        program.stored[at.start + 4 : at.remark] for at in lines_in(program.stored)
    ]
    has_functions = len(BETA_FUNCTION.findall(b"".join(lines[:1]))) >= 8
    return has_functions or sum(bool(BETA_STATEMENT.match(n)) for n in lines) >= 3


def _causes(
    node: Node, listing: s.BasicListing, is_explained: bool
) -> Iterator[tuple[str, str]]:
    maths = listing.dialect.numbers
    match node:
        case s.Function("USR", (argument,)) if is_machine_code(node):
            address = constant_whole(argument, maths)
            in_rom = address is not None and address < PIXELS
            if in_rom and address not in ROM_ROUTINES:
                yield "USR", f"the ROM's code at {address} is not modelled; {STOPS}"
        case s.Function("PEEK" as word, (where,)) | s.Command(
            "POKE" as word, (where, _)
        ):
            address = constant_whole(where, maths)
            if address is not None and not is_modelled(address, word == "POKE"):
                yield word, f"the effect of {word} {address} is not modelled; {STOPS}"
        case s.TapeCommand("LOAD" | "MERGE" | "VERIFY" as word) if not is_explained:
            if not listing.blocks:
                yield word, f"{word} needs a tape; play with --tape FILE"
        case s.Function("IN", (port,)) if is_joystick_port(
            constant_whole(port, maths) or 0
        ):
            yield "IN", "this reads a joystick; play with --kempston"
        case s.Operation("=" | "<>", s.Function("IN", (port,)), reading):
            is_keyboard = (constant_whole(port, maths) or 1) % 2 == 0
            if is_keyboard and constant_whole(reading, maths) in ISSUE_2_READINGS:
                yield "IN", "this test needs an early keyboard; play with --issue-2"
