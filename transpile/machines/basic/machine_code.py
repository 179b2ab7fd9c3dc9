"""The machine code that a listing calls, as a short trial run finds it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.disassembly import disassemble
from transpile.machines.basic.interpreter.driver import game_of
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import (
    is_machine_code,
    statements_of,
    walk,
)
from transpile.machines.survey import MachineCode
from transpile.runtime.basic.console import Script
from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.source import Place

FIRST_RAM = 16384
TRIAL_INPUTS, TRIAL_STEPS = ["1"] * 12, 60_000
MOST_ROUTINES, MOST_INSTRUCTIONS = 32, 500
# So many zeros in a row are memory that nothing has been put in.
EMPTY = bytes(16)


class TrialOver(Exception):
    pass


def routines_of(listing: s.BasicListing) -> list[MachineCode]:
    calls = list(_calls(listing))
    if not calls:
        return []
    found, last = _trial(listing)
    for place, address in calls:
        if address is not None:
            found.setdefault(address, (place, last))
    names = listing.dialect.rom_routines
    routines = []
    for address, (place, memory) in list(found.items())[:MOST_ROUTINES]:
        lines = disassemble(_filled(memory), address, names)
        if address < FIRST_RAM:
            about = f"{names.get(address, 'a part that is not modelled')}, in the ROM"
        elif len(lines) > MOST_INSTRUCTIONS:
            about = f"the first {MOST_INSTRUCTIONS} of {len(lines)} instructions"
        else:
            about = "as a trial run finds it" if lines else "its bytes are not known"
        routines.append(
            MachineCode(place, f"USR {address}, {about}", lines[:MOST_INSTRUCTIONS])
        )
    return sorted(routines)


def _calls(listing: s.BasicListing) -> Iterator[tuple[Place, int | None]]:
    for program in listing.programs:
        for place, statement in statements_of(program):
            for node in filter(is_machine_code, walk(statement)):
                yield place, constant_whole(node.arguments[0], listing.dialect.numbers)


def _trial(listing: s.BasicListing) -> tuple[dict[int, tuple[Place, bytes]], bytes]:
    """Memory at the first call of each address, and at the end."""
    found: dict[int, tuple[Place, bytes]] = {}
    steps, here = itertools.count(), listing.places[0]

    def trace(place: Place, name: str) -> None:
        nonlocal here
        here = place
        # The trace hears of running machine code only now and then.
        if max(itertools.islice(steps, 20 if name == "USR" else 1)) > TRIAL_STEPS:
            raise TrialOver

    game = game_of(listing, trace)
    zx = game.switch_on(Script(game.new_board(), TRIAL_INPUTS))
    call = zx.machine_code

    def note_and_call(address: Numeric) -> Number:
        if whole(address) not in found and len(found) < MOST_ROUTINES:
            found[whole(address)] = here, bytes(zx.memory)
        return call(address)

    vars(zx)["machine_code"] = note_and_call
    with suppress(TrialOver):
        game.run_to_report(zx, game.start)
    return found, bytes(zx.memory)


def _filled(memory: bytes) -> dict[int, int]:
    addresses = range(FIRST_RAM, len(memory))
    return {at: memory[at] for at in addresses if not memory.startswith(EMPTY, at)}
