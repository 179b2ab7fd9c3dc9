"""The reference interpreter's PRINT, INPUT, simple commands and tape."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from transpile.machines.basic.interpreter.expressions import StackEvaluator
from transpile.machines.basic.loading import list_operands, tape_method
from transpile.machines.basic.syntax import nodes as s
from transpile.runtime.basic.arrays import string_array_of
from transpile.runtime.basic.devices import NEWLINE, Stream
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.variables import attribute_of, find_array, find_string

DRAWING = ("PLOT", "DRAW", "CIRCLE")


def carry_out_print(evaluator: StackEvaluator, statement: s.Print) -> None:
    evaluator.zx.write(*([Stream(3)] if statement.keyword == "LPRINT" else []))
    _write(evaluator, statement.items)
    goes_on = statement.items and isinstance(statement.items[-1], s.Separator)
    evaluator.zx.print(end="" if goes_on else NEWLINE)


def carry_out_input(evaluator: StackEvaluator, statement: s.Input) -> None:
    evaluator.zx.prompt()
    _write(evaluator, statement.items)
    evaluator.zx.input()


def _write(evaluator: StackEvaluator, printed: Iterable[s.InputItem]) -> None:
    zx, items = evaluator.zx, evaluator.dialect.items
    for item in printed:
        match item:
            case s.Separator(";"):
                pass
            case s.Separator(mark):
                zx.write(items[mark]())
            case s.Control(keyword, arguments):
                operands = evaluator.numbers(arguments)
                evaluator.note(keyword)
                zx.write(items[keyword](*operands))
            case s.Bracketed(inner):
                _write(evaluator, inner)
            case s.Ask(target, line):
                store = evaluator.store_for(target)
                ask_text = zx.input_line if line else zx.input_string
                ask = ask_text if s.is_string(target) else zx.input_number
                store(evaluator.with_room(target, ask(more=True)))
            case _:
                zx.write(evaluator.value(item))


def carry_out_command(evaluator: StackEvaluator, command: s.Command) -> None:
    dialect, keyword, arguments = evaluator.dialect, command.keyword, command.arguments
    arguments = list_operands(command) if "LIST" in keyword else arguments
    if keyword in DRAWING and dialect.has_colours:
        evaluator.device("pen")()
        _write(evaluator, command.controls)
    elif keyword in dialect.items:
        evaluator.device("tint")()
    if keyword == "SOUND":
        for pair in zip(arguments[::2], arguments[1::2], strict=True):
            evaluator.device("sound")(*evaluator.numbers(pair))
        return
    operands: list[Any]
    if any(map(s.is_string, arguments)):
        operands = [evaluator.value(argument) for argument in arguments]
    else:
        operands = evaluator.numbers(arguments)
    is_arc = keyword == "DRAW" and len(operands) == 3
    evaluator.device("arc" if is_arc else dialect.commands[keyword])(*operands)


def saved_value(saved: s.SavedVariable, maths: Maths) -> Any:
    if not isinstance(saved, s.SavedArray):
        value = saved.value
        return value if isinstance(value, str) else maths.from_bytes(value)
    if isinstance(saved.contents, str):
        return string_array_of(saved.sizes, saved.contents)
    return maths.array_from_bytes(saved.sizes, saved.contents)


def carry_out_tape(evaluator: StackEvaluator, command: s.TapeCommand) -> None:
    """All but the LOAD and MERGE of a program."""
    operands, v = [evaluator.value(command.name)], evaluator.zx.variables
    operands += evaluator.numbers(command.arguments)
    if command.kind == "SCREEN$":
        operands += s.SCREEN_BYTES
    if command.array and command.keyword != "LOAD":
        operands.append(
            (find_string if "$" in command.array else find_array)(v, command.array)
        )
    if command.array and command.keyword != "VERIFY":
        operands.append(command.array[0])
    result = evaluator.device(tape_method(command))(*operands)
    if command.array and command.keyword == "LOAD":
        vars(v)[array_attribute(command.array)] = result


def array_attribute(name: str) -> str:
    return attribute_of(name) if name.endswith("$") else f"{name}_a"
