"""A port on floats that only prints and asks for plain text needs no machine."""

from __future__ import annotations

from dataclasses import replace
from types import ModuleType, SimpleNamespace
from typing import Any

from transpile.analysis.graphs import all_blocks
from transpile.analysis.references import module_expressions
from transpile.emit.runtime import runtime_names
from transpile.ir.builder import apply
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Cell,
    Const,
    Expr,
    Function,
    Global,
    Jump,
    Program,
)
from transpile.ir.ops import ANYTHING, Form, Op
from transpile.ir.walk import changed
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.lower.operations import ZX, V
from transpile.machines.basic.lower.program import READERS
from transpile.machines.basic.port.statements import machine_call
from transpile.port.floats import MATH
from transpile.port.localise import STATE
from transpile.port.rewriting import mentions, rewrite_program
from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.porting import Port
from transpile.runtime.basic.reports import Report

LISTS = "transpile.runtime.basic.lists"
RUNTIME = "transpile.runtime.basic.plain", LISTS
RANDOM, SYS, TIME = map(Global, ("random", "sys", "time"))
READER = Cell(V, "data", "Data", "variables")
MARKS: dict[Expr, Expr] = {Global("COMMA"): Const("\t"), Global("NEWLINE"): Const("\n")}
BUILTINS = "abs", "bool", "float", "int", "iter", "len", "list", "range"
HELPERS = {
    "print": "show",
    "input_number": "ask_number",
    "randomize": "randomize",
    **dict.fromkeys(("input_string", "input_line"), "ask"),
}
METHODS = {
    "rnd": (RANDOM, "random"),
    "rnd_below": (RANDOM, "randrange"),
    **dict.fromkeys(("stop", "end"), (SYS, "exit")),
    **{name: (READER, name) for name in ("restore", *READERS.values())},
}


def needs_machine(program: Program, dialect: Dialect) -> bool:
    """Of a program that is on floats."""
    parts = [*mentions(all_blocks(program)), *module_expressions(program)]
    tables = {definition.name for definition in program.definitions}
    known = {*runtime_names(RUNTIME), *BUILTINS}

    def is_plain(part: Expr) -> bool:
        match part:
            case Apply(Op(Form.METHOD, name), (owner, *_)):
                is_known = name in HELPERS | METHODS or name == "tries"
                return owner == MATH or (owner == ZX and is_known)
            case Apply(Op(Form.FUNCTION, name)):
                return name in known and (dialect.is_ascii or name != "str_")
            case Global(name):
                return part == MATH or Global(name) in MARKS or name in tables
            case Const(str(text)):
                return text.isascii() and text.isprintable()
        return part != V and not (isinstance(part, Cell) and part.type == "StringArray")

    return not all(map(is_plain, parts))


def leave_the_screen(program: Program, main: Function, data: Expr | None) -> None:
    """`data` is the table that READ takes from, if there is one."""

    def change(expr: Expr) -> Expr:
        match expr:
            case Global(name):
                return MARKS.get(Global(name), expr)
            case Apply(Op(name="float"), (Apply(Op(name=name)) as inner,)) if name in (
                "ask_number",
                "random",
                "read_number",
            ):
                return changed(inner, op=replace(inner.op, result=expr.type))
        if call := machine_call(expr, *HELPERS):
            op = replace(call.op, form=Form.FUNCTION, name=HELPERS[call.op.name])
            more = call.keywords == ("more",)  # Only the screen's layout depends on it.
            return Apply(op, call.args[1 : len(call.args) - more], call.keywords[more:])
        if call := machine_call(expr, *METHODS):
            owner, name = METHODS[call.op.name]
            op = replace(call.op, name=name)
            return changed(call, op=op, args=(owner, *call.args[1:]))
        return expr

    rewrite_program(program, change)
    program.ambients, program.runtime = (), RUNTIME
    if READER in mentions(all_blocks(program)):
        lines = data or Apply(Op(Form.DICT, "dict", "object"))
        reader = apply(Op(Form.FUNCTION, READER.type, READER.type), lines)
        entry = main.entry
        main.entry = Block(
            entry.name, entry.order, [Assign((READER,), (reader,))], Jump(entry)
        )


def plain_sleep(seconds: Expr) -> Expr:
    return apply(Op(Form.METHOD, "sleep", "None", ANYTHING), TIME, seconds)


def on_the_machine(port: ModuleType, main: str, dialect: Dialect) -> Port:
    """For the check: what the port shows and asks goes to the machine's own screen."""
    marks = {"\t": dialect.items[","](), "\n": "\r"}

    def items(given: tuple[Any, ...]) -> list[Any]:
        return [marks.get(item, item) for item in given]

    def start(zx: Computer) -> None:
        run = vars(port)[main]
        vars(port).update(
            show=lambda *given, **end: zx.print(*items(given), **end),
            ask=lambda *given: zx.input_line(*items(given)),
            ask_number=lambda *given: float(zx.input_number(*items(given))),
            randomize=zx.randomize,
            time=SimpleNamespace(sleep=lambda seconds: None),
            random=SimpleNamespace(
                random=lambda: float(zx.rnd()), randrange=zx.rnd_below
            ),
        )
        try:
            run(*[vars(port)[STATE.type]()] if run.__code__.co_argcount else [])
        except SystemExit:
            return
        except (AttributeError, UnboundLocalError, IndexError, RuntimeError) as error:
            raise Report("C") from error

    return Port(dialect.computer, start)
