"""VAL, VAL$ and INPUT of a number, which can use all that the program can."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from transpile.runtime.basic.arrays import Array, StringArray, element
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.devices import Devices, Item
from transpile.runtime.basic.expressions import (
    SIGNATURES,
    ExpressionReader,
    Term,
    Vocabulary,
    tokenise,
)
from transpile.runtime.basic.numbers import Number
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.stack import operate, spares
from transpile.runtime.basic.strings import to
from transpile.runtime.basic.variables import (
    Variables,
    attribute_of,
    find_array,
    find_number,
    find_string,
)
from transpile.runtime.positions import Locator

# Each DEF FN under a heading such as "a(x,y$)". None is one that VAL cannot call.
Functions = Mapping[str, Callable[..., Any] | None]
# About where the machine's memory runs out.
DEEPEST_VAL = 1000


class Evaluator(Devices):
    keywords: ClassVar[Mapping[str, str]]
    """By code."""
    leaves_spares: ClassVar[bool] = False
    """Whether STR$ and SCREEN$ can leave an item too many on the ROM's stack."""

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
        return self.maths.num(self._value_of(text, "n", scope))

    def val_string(self, text: str, scope: Variables | None = None) -> str:
        return str(self._value_of(text, "$", scope))

    def _value_of(self, text: str, kind: str, scope: Variables | None) -> Any:
        *spare, result = self._evaluate(self._read_expression(text, kind), scope)
        if spare:
            unsupported("VAL of a text in which STR$ or SCREEN$ leaves a spare item")
        return result

    def input_number(self, *items: Item, more: bool = False) -> Number:
        editor = self.edit(items, "number")
        while True:
            typed = self.console.read_line(editor)
            text = self.tokenised(typed)
            stopping = self.keywords.get(text[:1]) == "STOP"
            try:
                terms = [] if stopping else self._read_expression(text, "n")
                break
            except Report:
                editor.refuse(typed, text)
        self.accept(editor, text)
        if stopping:
            raise Report("H")
        value = self.maths.num(self._evaluate(terms, None)[-1])
        if not more:
            self.input()
        return value

    def tokenised(self, typed: str) -> str:
        return tokenise(typed, self.keywords)

    def builtins(self, scope: Variables | None) -> dict[str, Callable[..., Any]]:
        """All functions but INKEY$ and FN, by keyword."""
        maths = self.maths
        return {
            "SIN": maths.sin,
            "COS": maths.cos,
            "TAN": maths.tan,
            "ASN": maths.asn,
            "ACS": maths.acs,
            "ATN": maths.atn,
            "LN": maths.ln,
            "EXP": maths.exp,
            "INT": maths.floor,
            "SQR": maths.sqr,
            "SGN": maths.sgn,
            "ABS": abs,
            "CODE": maths.code,
            "LEN": len,
            "CHR$": maths.chr_,
            "STR$": maths.str_,
            "PI": lambda: maths.pi,
            "-": operator.neg,
            "NOT": operator.not_,
            "TO": to,
            "RND": self.rnd,
            "PEEK": self.peek,
            "USR": self.machine_code,
            "VAL": lambda text: self.val(text, scope),
            "VAL$": lambda text: self.val_string(text, scope),
        }

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keywords, SIGNATURES, self.maths)

    def _read_expression(self, text: str, kind: str) -> list[Term]:
        return ExpressionReader(text, kind, self.vocabulary()).terms

    def _evaluate(self, terms: list[Term], scope: Variables | None) -> list[Any]:
        """The result, above any spare items."""
        self.val_depth += 1
        if self.val_depth > DEEPEST_VAL:
            raise Report("4")
        stack: list[Any] = []
        for term in terms:
            operands = [stack.pop() for _ in range(term.operands)][::-1]
            result = self._carry_out(term, operands, scope)
            if term.action == "function" and self.leaves_spares:
                stack += spares(term.detail, operands, result)
            if term.action not in ("find", "argument"):
                stack.append(
                    self.maths.num(result) if isinstance(result, int) else result
                )
        self.val_depth -= 1
        return stack

    def _carry_out(
        self, term: Term, operands: list[Any], scope: Variables | None
    ) -> Any:
        match term.action, term.detail:
            case "constant", value:
                return value
            case "operator", (sign, on_string):
                return operate(self.maths, sign, operands[0], operands[1], on_string)
            case "function", "INKEY$":
                return self.inkey(0)
            case "function", name:
                return self.builtins(scope)[name](*operands)
            case "slice", _:
                return _subscripted(*operands)
            case "array", name:
                return find_array(self.variables, name)
            case "number" | "string", name:
                find = find_string if term.action == "string" else find_number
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
