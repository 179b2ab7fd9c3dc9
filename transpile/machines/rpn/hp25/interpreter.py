"""The reference interpreter: a program is its keys, pressed one after another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from transpile.machines.protocol import Trace
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.runtime.console import Console
from transpile.runtime.frames import Frame
from transpile.runtime.rpn.hp25.keys import LAST_STEP, Key
from transpile.runtime.rpn.hp25.machine import Machine
from transpile.runtime.rpn.hp25.number import Fault
from transpile.runtime.rpn.hp25.session import play_keys, replay_keys


class Interpreter(Machine):
    def __init__(self, listing: HP25Listing, trace: Trace | None = None) -> None:
        super().__init__()
        self._listing = listing
        self._trace = trace

    def run_program(self) -> None:
        self.pointer = self.pointer or 1
        try:
            while 0 < self.pointer <= LAST_STEP:
                if self._run_step().name == "R/S":
                    return
            self.pointer = 0
        finally:
            self.end_entry()

    def recovery_note(self) -> str:
        return f"the program stopped at step {self.pointer:02}"

    def _run_step(self) -> Key:
        number = self.pointer
        key = self._listing.step(number)
        if self._trace and number <= len(self._listing.steps):
            self._trace(self._listing.places[number - 1], key.name)
        self.pointer += 1
        if key.name == "PAUSE":
            self.open_number = None
            self.on_pause(self.display_text())
            return key
        try:
            self.carry_out(key)
        except Fault:
            self.pointer = number
            raise
        return key


def interpret(
    listing: HP25Listing, inputs: Iterable[str], *, trace: Trace | None = None
) -> list[Frame]:
    return replay_keys(Interpreter(listing, trace), inputs)


def play(
    listing: HP25Listing, arguments: Sequence[str], console: Console | None = None
) -> int:
    names = {int(register[1:]): name for register, name in listing.names.items()}
    return play_keys(Interpreter(listing), listing.notes, names, arguments, console)
