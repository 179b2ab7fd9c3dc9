"""Playing and replaying, the same for a compiled program and an interpreted one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from transpile.runtime.console import (
    Console,
    UnknownKey,
    UnusableSeed,
    help_text,
    next_action,
    play_session,
    tabulate,
)
from transpile.runtime.frames import Frame, canonical
from transpile.runtime.rpn.hp25.display import displayed
from transpile.runtime.rpn.hp25.keys import NUMBER, folded, read_keys
from transpile.runtime.rpn.hp25.machine import Machine
from transpile.runtime.rpn.hp25.number import Fault, Number

HELP = """\
Type keys with blanks between them: 12 ENTER 3 + STO 1. The f or g may be left out.
  numbers    12  -1.5e-7  CHS  EEX  PI
  program    R/S  GTO 14  PRGM
  stack      ENTER  x<>y  Rv  CLx  STK  LASTx
  registers  STO 0  RCL 7  STO + 1  STO - 1  STO * 1  STO / 1  REG  E+  E-  mean  s
  functions  + - * /  %  1/x  x^2  SQRT  y^x  LN  LOG  e^x  10^x  INT  FRAC  ABS
             SIN  COS  TAN  ASIN  ACOS  ATAN  ->R  ->P  ->H  ->H.MS
  modes      FIX 2  SCI 4  ENG 3  DEG  RAD  GRD
Type stack or registers to see them."""


class NoEntry(Exception):
    """The keyboard chose a step that the module was not built to start from."""


def replay_keys(machine: Machine, inputs: Iterable[str]) -> list[Frame]:
    """A frame for each line, up to the first error."""
    frames: list[Frame] = []
    for line in inputs:
        pauses: list[str] = []
        machine.on_pause = pauses.append
        try:
            press_line(machine, line)
        except Fault as fault:
            display = fault_display(machine, fault)
            frames.append({"display": display, "pauses": pauses, "error": fault.name})
            break
        frames.append({**state_of(machine), "pauses": pauses, "error": None})
    return frames


def press_line(machine: Machine, line: str) -> None:
    for key in read_keys(line):
        machine.press(key)


def fault_display(machine: Machine, fault: Fault) -> str:
    if fault.name in ("Error", "OF"):
        return fault.name
    return displayed(fault.result.value, *machine.display_mode)


def stack_of(m: Machine) -> dict[str, Number]:
    return {"t": m.t, "z": m.z, "y": m.y, "x": m.x, "lastx": m.lastx}


def state_of(machine: Machine) -> Frame:
    frame: Frame = {} if machine.open_number else {"display": machine.display_text()}
    frame |= {name: canonical(x.value) for name, x in stack_of(machine).items()}
    frame["registers"] = [canonical(machine.read_register(n).value) for n in range(8)]
    return frame


def play_keys(
    machine: Machine,
    notes: str,
    names: Mapping[int, str],
    arguments: Sequence[str],
    console: Console | None,
) -> int:
    labels = [f"R{n} {names.get(n, '').lower().replace('_', ' ')}" for n in range(8)]
    reports = {
        "help": lambda: help_text(HELP, notes),
        "stack": lambda: stack_report(machine),
        "registers": lambda: register_report(machine, labels),
    }

    def session(console: Console, seed: str | None) -> None:
        if seed is not None:
            store_seed(machine, labels, seed)
        machine.on_pause = console.pause
        while True:
            answer_line(machine, console, next_action(console, reports))

    return play_session(arguments, "HP-25", session, console)


def answer_line(machine: Machine, console: Console, line: str) -> None:
    """Keys after a fault or a break are dropped: they counted on another result."""
    try:
        keys = read_keys(line)
        for key in keys:
            machine.press(key)
    except (UnknownKey, NoEntry) as refusal:
        console.tell(str(refusal))
    except Fault as fault:
        console.show(fault_display(machine, fault))
        if key.name == "R/S":
            console.tell(f"{fault.name}: {machine.recovery_note()}")
    except KeyboardInterrupt:
        console.tell(f"Break: {machine.recovery_note()}")
        console.show(machine.display_text())
    else:
        console.show(machine.display_text())


def stack_report(machine: Machine) -> str:
    levels = stack_of(machine).items()
    return tabulate({name.upper(): in_full(value) for name, value in levels})


def register_report(machine: Machine, labels: Sequence[str]) -> str:
    values = map(in_full, map(machine.read_register, range(8)))
    return tabulate(dict(zip(labels, values, strict=True)))


def in_full(number: Number) -> str:
    value = Decimal(canonical(number.value))
    return f"{value:f}" if -10 < value.adjusted() < 10 else f"{value:E}"


def store_seed(machine: Machine, labels: Sequence[str], seed: str) -> None:
    """The HP-25 has no random numbers, so a program keeps its seed in a register."""
    homes = [n for n, label in enumerate(labels) if "seed" in label.split()]
    if not homes:
        raise UnusableSeed("the listing's notes name no register 'seed'")
    if not re.fullmatch(NUMBER, folded(seed)):
        raise UnusableSeed(f"'{seed}' is not a number")
    keypad = Machine()
    press_line(keypad, seed)
    machine.write_register(homes[0], keypad.x)
