"""A keystroke program on plain floats: what its functions become."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from transpile.analysis.graphs import all_blocks
from transpile.emit.runtime import runtime_names
from transpile.ir.builder import apply
from transpile.ir.nodes import (
    Apply,
    Assign,
    Const,
    Definition,
    Do,
    Expr,
    Global,
    Program,
)
from transpile.ir.ops import INT, Form, Op
from transpile.ir.walk import Node, changed, compact, nodes_of, operands, subexpressions
from transpile.listing import Listing
from transpile.machines.rpn.lower.ops import NUMBER
from transpile.machines.rpn.port.stops import CLEAR_DISPLAY, STOP
from transpile.machines.rpn.port.variables import CALC, Memory, Slot, variable
from transpile.port import floats
from transpile.port.floats import FLOAT, Translation, from_math, renamed, use_floats
from transpile.port.rewriting import mentions, rewrite_program
from transpile.runtime.rpn.floats import Settings

RUNTIME = "transpile.runtime.rpn.floats", "transpile.runtime.rpn.counting"
UNIT = variable("unit")
"""Of angles, in radians."""
UNITS = {"deg": ("DEGREE", 180), "rad": ("RADIAN", 0), "grad": ("GRAD", 200)}
DEGREE = Global("DEGREE", NUMBER)
SILENT = "beep", "tone", "advance_paper", "alpha_on", "alpha_off"
FIRST_SYSTEM_FLAG, PRINTER_FLAG = 30, 55
TIMES, OVER = Op(Form.INFIX, "*", NUMBER), Op(Form.INFIX, "/", NUMBER)


def _infix(sign: str, other: int) -> Translation:
    return lambda call: apply(Op(Form.INFIX, sign, FLOAT), *call.args, Const(other))


def _first_operand(translate: Translation) -> Translation:
    return lambda call: translate(Apply(call.op, call.args[:1]))


def _of_ten(call: Apply) -> Expr:
    return floats.power(changed(call, args=(Const(10), *call.args)))


NAMED_ALIKE = "exp expm1 log10 sin cos tan asin acos atan"
FUNCTIONS: dict[str, Callable[[Apply], Expr]] = {
    **{name: from_math(name) for name in NAMED_ALIKE.split()},
    "sqrt": _first_operand(from_math("sqrt")),
    "ln": from_math("log"),
    "ln1p": from_math("log1p"),
    "to_radians": from_math("radians"),
    "to_degrees": from_math("degrees"),
    "int_part": from_math("trunc", INT),
    "power": floats.power,
    "exp10": _of_ten,
    "square": _infix("**", 2),
    "eng": renamed("sci"),
    "label_in": renamed("ind"),
    "nonexistent": renamed("missing_label"),
}


def modes(notation: str, digits: int, angles: str) -> dict[Slot, object]:
    """The machine's, as such a port holds them."""
    half_turn = UNITS[angles][1]
    return {
        Slot("format"): f".{digits}{'f' if notation == 'FIX' else 'E'}",
        Slot("unit"): math.pi / half_turn if half_turn else 1.0,
    }


def without_modes(program: Program, memory: Memory) -> None:
    """The unit of angles becomes a variable, and sounds go."""
    memory.cells[Slot("unit")], memory.defaults[UNIT] = UNIT, DEGREE

    def statement(node: Node) -> list[Node]:
        match node:
            case Do(Apply(op)) if op.name in UNITS:
                unit = Global(UNITS[op.name][0], NUMBER)
                return [Assign((UNIT,), (unit,), places=node.places)]
            case Do(Apply(op)) if op.name in SILENT:
                return []
        return [node]

    def angles(expr: Expr) -> Expr:
        if not isinstance(expr, Apply) or expr.args[:1] != (CALC,):
            return expr
        op, args = replace(expr.op, form=Form.FUNCTION), expr.args[1:]
        if op.name in ("sin", "cos", "tan"):
            return apply(op, apply(TIMES, *args, UNIT))
        if op.name in ("asin", "acos", "atan"):
            return apply(OVER, apply(op, *args), UNIT)
        if op.name in ("to_polar", "to_rectangular"):
            return apply(op, *args, UNIT)
        return expr

    for block in all_blocks(program):
        compact(block, statement)
    rewrite_program(program, angles)


def refuse_the_rest(program: Program, listing: Listing) -> None:
    known = {*FUNCTIONS, *runtime_names(RUNTIME), *vars(Settings), "num", "abs"}

    def needs_machine(expr: Expr) -> bool:
        match expr:
            case Apply(Op(name="flag"), (_, Const(int(number)))):
                return number >= FIRST_SYSTEM_FLAG and number != PRINTER_FLAG
            case Apply(op) if op not in (STOP, CLEAR_DISPLAY):
                return op.form in (Form.FUNCTION, Form.METHOD) and op.name not in known
        return False

    for block in sorted(all_blocks(program), key=lambda block: block.order):
        for node in nodes_of(block):
            if any(map(needs_machine, subexpressions(operands(node)))):
                place = (node.places or listing.places)[-1]
                cause = "this step needs the calculator: port it without --floats"
                raise listing.source.error(cause, place.line, place.column)


def on_floats(program: Program, defaults: list[Expr]) -> None:
    def without_radians(expr: Expr) -> Expr:
        match expr:
            case Apply(op, (value, Global("RADIAN"))) if op in (TIMES, OVER):
                return value
        return expr

    rewrite_program(program, without_radians)
    use_floats(program, NUMBER, FUNCTIONS, {"ZERO": Const(0.0), "PI": floats.PI})
    named = [*mentions(all_blocks(program)), *defaults]
    for name, half_turn in UNITS.values():
        if Global(name, NUMBER) in named:
            size = apply(OVER, floats.PI, Const(half_turn)) if half_turn else Const(1.0)
            program.definitions.append(Definition(name, size))
    program.records = [
        replace(each, fields=tuple((n, _plain(kind)) for n, kind in each.fields))
        for each in program.records
    ]


def _plain(declared: str) -> str:
    """Constants follow the dataclass, so a default cannot name one."""
    plain = declared.replace(NUMBER, FLOAT).replace("ZERO", "0.0")
    return plain.replace(DEGREE.name, "math.pi / 180")
