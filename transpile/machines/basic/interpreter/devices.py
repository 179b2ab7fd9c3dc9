"""The reference interpreter's PRINT, INPUT, simple commands and tape."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from transpile.machines.basic.interpreter.expressions import Calculator
from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.spectrum import items
from transpile.runtime.basic.spectrum.arrays import array_of, string_array_of
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.numbers import from_bytes
from transpile.runtime.basic.spectrum.reports import Report
from transpile.runtime.basic.spectrum.stack import as_number

SEPARATORS = {";": "", ",": items.COMMA, "'": items.NEWLINE}
CONTROLS: dict[str, Callable[..., items.Item]] = {
    "AT": items.at,
    "TAB": items.tab,
    "#": items.stream,
    "INK": items.ink,
    "PAPER": items.paper,
    "FLASH": items.flash,
    "BRIGHT": items.bright,
    "INVERSE": items.inverse,
    "OVER": items.over,
}
COMMANDS: dict[str, Callable[..., object]] = {
    "INK": Spectrum.ink,
    "PAPER": Spectrum.paper,
    "FLASH": Spectrum.flash,
    "BRIGHT": Spectrum.bright,
    "INVERSE": Spectrum.inverse,
    "OVER": Spectrum.over,
    "BORDER": Spectrum.border,
    "CLS": Spectrum.cls,
    "COPY": Spectrum.copy,
    "BEEP": Spectrum.beep,
    "PAUSE": Spectrum.pause,
    "STOP": Spectrum.stop,
    "POKE": Spectrum.poke,
    "OUT": Spectrum.out,
    "RANDOMIZE": Spectrum.randomize,
    "PLOT": Spectrum.plot,
    "DRAW": Spectrum.draw,
    "CIRCLE": Spectrum.circle,
    "CLOSE #": Spectrum.close_stream,
}


def carry_out_print(calculator: Calculator, statement: s.Print) -> None:
    calculator.zx.write(*([items.stream(3)] if statement.keyword == "LPRINT" else []))
    _write(calculator, statement.items)
    goes_on = statement.items and isinstance(statement.items[-1], s.Separator)
    calculator.zx.print(end="" if goes_on else items.NEWLINE)


def carry_out_input(calculator: Calculator, statement: s.Input) -> None:
    calculator.zx.prompt()
    _write(calculator, statement.items)
    calculator.zx.input()


def _write(calculator: Calculator, printed: Iterable[s.InputItem]) -> None:
    zx = calculator.zx
    for item in printed:
        match item:
            case s.Separator(mark):
                zx.write(SEPARATORS[mark])
            case s.Control(keyword, arguments):
                operands = calculator.numbers(arguments)
                calculator.note(keyword)
                zx.write(CONTROLS[keyword](*operands))
            case s.Bracketed(inner):
                _write(calculator, inner)
            case s.Ask(target, line):
                store = calculator.store_for(target)
                ask_text = zx.input_line if line else zx.input_string
                store((ask_text if s.is_string(target) else zx.input_number)(more=True))
            case _:
                zx.write(calculator.value(item))


def carry_out_command(calculator: Calculator, command: s.Command) -> None:
    zx, keyword = calculator.zx, command.keyword
    if keyword in ("PLOT", "DRAW", "CIRCLE"):
        zx.pen()
        _write(calculator, command.controls)
    elif keyword in CONTROLS:
        zx.tint()
    if keyword in COMMANDS:
        operands = calculator.numbers(command.arguments)
        is_arc = keyword == "DRAW" and len(operands) == 3
        (Spectrum.arc if is_arc else COMMANDS[keyword])(zx, *operands)
        return
    values = [calculator.value(argument) for argument in command.arguments]
    if keyword != "OPEN #":
        raise Report("O")  # CAT, ERASE, FORMAT and MOVE, with no Microdrive
    zx.open_stream(as_number(values[0]), values[1])


def saved_value(saved: s.SavedVariable) -> Any:
    if not isinstance(saved, s.SavedArray):
        return saved.value if isinstance(saved.value, str) else from_bytes(saved.value)
    contents = saved.contents
    if isinstance(contents, str):
        return string_array_of(saved.sizes, contents)
    forms = (contents[start : start + 5] for start in range(0, len(contents), 5))
    return array_of(saved.sizes, map(from_bytes, forms))


def tape_of(listing: s.SpectrumListing) -> list[tuple[Any, ...]]:
    return [_tape_entry(file) for file in listing.tape]


def _tape_entry(file: s.TapeFile) -> tuple[Any, ...]:
    match file:
        case s.CodeFile(name, address, data):
            return "code", name, address, data
        case s.ArrayFile(name, s.SavedArray(_, sizes, contents)):
            kind = "strings" if isinstance(contents, str) else "numbers"
            return kind, name, sizes, contents
    return "program", file.name
