"""VAL, VAL$ and INPUT of a number, which can use all that the program can."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any

from transpile.runtime.basic.spectrum.arrays import Array, StringArray, element
from transpile.runtime.basic.spectrum.console import Console
from transpile.runtime.basic.spectrum.expressions import (
    ExpressionReader,
    Step,
    tokenise,
)
from transpile.runtime.basic.spectrum.functions import (
    PI,
    acs,
    asn,
    atn,
    cos,
    exp,
    floor,
    ln,
    sgn,
    sin,
    sqr,
    tan,
)
from transpile.runtime.basic.spectrum.hardware import Hardware
from transpile.runtime.basic.spectrum.items import RESET_COLOURS, Item
from transpile.runtime.basic.spectrum.numbers import Number, num
from transpile.runtime.basic.spectrum.reports import Report, unsupported
from transpile.runtime.basic.spectrum.stack import operate, spares
from transpile.runtime.basic.spectrum.strings import chr_, code, str_, to
from transpile.runtime.basic.spectrum.variables import (
    Variables,
    attribute_of,
    find_array,
    find_number,
    find_string,
)
from transpile.runtime.positions import Locator

PURE_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "SIN": sin,
    "COS": cos,
    "TAN": tan,
    "ASN": asn,
    "ACS": acs,
    "ATN": atn,
    "LN": ln,
    "EXP": exp,
    "INT": floor,
    "SQR": sqr,
    "SGN": sgn,
    "ABS": abs,
    "CODE": code,
    "LEN": len,
    "CHR$": chr_,
    "PI": lambda: PI,
    "-": operator.neg,
    "NOT": operator.not_,
    "TO": to,
}
# Each DEF FN under a heading such as "a(x,y$)". None is one that VAL cannot call.
Functions = Mapping[str, Callable[..., Any] | None]
STOP_KEYWORD = "\xe2"
# About where the machine's memory runs out.
DEEPEST_VAL = 1000


class Evaluator(Hardware):
    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        self.variables = console.variables
        self.definitions: Functions = {}
        self.arguments: dict[str, Variables] = {}
        self.val_depth = 0

    def bind(self, function: str, /, **arguments: Number | str) -> Variables:
        """Stores a FN's arguments. All calls of one FN share them, as in the ROM."""
        scope = self.arguments.setdefault(function, Variables())
        vars(scope).update(arguments)
        return scope

    def val(self, text: str, scope: Variables | None = None) -> Number:
        return num(self._value_of(text, "n", scope))

    def val_string(self, text: str, scope: Variables | None = None) -> str:
        return str(self._value_of(text, "$", scope))

    def _value_of(self, text: str, kind: str, scope: Variables | None) -> Any:
        *spare, result = self._evaluate(ExpressionReader(text, kind).steps, scope)
        if spare:
            unsupported("VAL of a text in which STR$ or SCREEN$ leaves a spare item")
        return result

    def input_number(self, *items: Item, more: bool = False) -> Number:
        editor = self.edit(items, "number")
        while True:
            typed = self.console.read_line(editor)
            text = tokenise(typed)
            stopping = text.startswith(STOP_KEYWORD)
            try:
                steps = [] if stopping else ExpressionReader(text, "n").steps
                break
            except Report:
                editor.show(f"{text}?")
                editor.finish("")
                editor.refused = typed
        self.accept(editor, text)
        if stopping:
            raise Report("H")
        value = num(self._evaluate(steps, None)[-1])
        if not more:
            self.input()
        return value

    def builtins(self, scope: Variables | None) -> dict[str, Callable[..., Any]]:
        """All functions but INKEY$ and FN, by keyword."""
        return PURE_FUNCTIONS | {
            "RND": self.rnd,
            "PEEK": self.peek,
            "IN": self.port,
            "ATTR": self.attr,
            "POINT": self.point,
            "SCREEN$": self.screen,
            "STR$": self._str,
            "VAL": lambda text: self.val(text, scope),
            "VAL$": lambda text: self.val_string(text, scope),
            "USR": lambda x: self.usr(x) if type(x) is str else self.machine_code(x),
        }

    def _str(self, x: Number) -> str:
        if self.begun:
            self.write(RESET_COLOURS)
        return str_(x)

    def _evaluate(self, steps: list[Step], scope: Variables | None) -> list[Any]:
        """The result, above any spare items."""
        self.val_depth += 1
        if self.val_depth > DEEPEST_VAL:
            raise Report("4")
        stack: list[Any] = []
        for step in steps:
            operands = [stack.pop() for _ in range(step.operands)][::-1]
            result = self._carry_out(step, operands, scope)
            if step.action == "function":
                stack += spares(step.detail, operands, result)
            if step.action not in ("find", "argument"):
                stack.append(num(result) if isinstance(result, int) else result)
        self.val_depth -= 1
        return stack

    def _carry_out(
        self, step: Step, operands: list[Any], scope: Variables | None
    ) -> Any:
        match step.action, step.detail:
            case "constant", value:
                return value
            case "operator", (sign, on_string):
                return operate(sign, operands[0], operands[1], on_string)
            case "function", "INKEY$":
                return self.inkey(0)
            case "function", name:
                return self.builtins(scope)[name](*operands)
            case "slice", _:
                return _subscripted(*operands)
            case "array", name:
                return find_array(self.variables, name)
            case "number" | "string", name:
                find = find_string if step.action == "string" else find_number
                if scope and attribute_of(name) in vars(scope):
                    return find(scope, name)
                return find(self.variables, name)
            case "find", name:
                self._definition(name)
            case "argument", (name, index):
                self._pass(name, index, operands[0])
            case "call", (name, count):
                return self._call(name, count)
        return None

    def _definition(self, name: str) -> tuple[list[str], Callable[..., Any]]:
        for heading, body in self.definitions.items():
            if heading.startswith(f"{name}("):
                if body is None:
                    unsupported("an FN with STR$ or SCREEN$, called by VAL or INPUT")
                parameters = attribute_of(heading[len(name) + 1 : -1])
                return parameters.replace(",", " ").split(), body
        raise Report("P")

    def _pass(self, name: str, index: int, value: Any) -> None:
        parameters = self._definition(name)[0][index:]
        if not parameters or parameters[0].endswith("_s") != isinstance(value, str):
            raise Report("Q")
        self.bind(name, **{parameters[0]: value})

    def _call(self, name: str, count: int) -> Any:
        parameters, body = self._definition(name)
        if count != len(parameters):
            raise Report("Q")
        values = vars(self.bind(name))
        return body(self, self.variables, *(values[p] for p in parameters))


def _subscripted(value: Any, *subscripts: Any) -> Any:
    if isinstance(value, str | StringArray):
        return element(value, *subscripts)
    return value[subscripts] if isinstance(value, Array) else value
