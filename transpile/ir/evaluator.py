"""Runs the IR directly on the runtime, to tell which pass changed a program."""

from __future__ import annotations

import builtins
import importlib
import operator
from collections.abc import Callable, Iterable, Sequence
from types import FrameType
from typing import Any

from transpile.ir.nodes import (
    Ambient,
    Apply,
    Assign,
    Block,
    Branch,
    Call,
    Cell,
    Const,
    Do,
    Exit,
    Expr,
    Function,
    Global,
    Halt,
    Iterate,
    Jump,
    Local,
    Logic,
    Positions,
    Program,
    Return,
    Select,
    Switch,
    Transfer,
    Variable,
)
from transpile.ir.ops import Form
from transpile.ir.verifier import MalformedProgram
from transpile.ir.walk import Node
from transpile.runtime.positions import Position

INFIX: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, items: item in items,
    "not in": lambda item, items: item not in items,
}
PREFIX: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "not": operator.not_,
}


def evaluate(program: Program, inputs: Iterable[str], **setup: Any) -> list[Any]:
    """The frames that the program's module would give."""
    evaluator = Evaluator(program)
    driver = Activation(evaluator, {}).value(program.driver)
    return list(driver.replay(inputs, **setup))


def runtime_namespace(modules: Iterable[str]) -> dict[str, Any]:
    """The names that a program sees, bound to the package's own runtime."""
    return {
        name: value
        for module in modules
        for name, value in vars(importlib.import_module(module)).items()
        if not name.startswith("__")
    }


class Evaluator:
    """A program's module-level names. It is also the program's `Locator`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.functions = {function.name: function for function in program.functions}
        self.names = vars(builtins) | runtime_namespace(program.runtime)
        self.running: list[Activation] = []
        self._failure: tuple[BaseException, Position | None] | None = None
        for function in program.functions:
            self.names[function.name] = self._callable(function)
        for definition in program.definitions:
            self.names[definition.name] = Activation(self, {}).value(definition.value)

    def is_program(self, frame: FrameType) -> bool:
        return False

    def current(self) -> Position | None:
        positions = (activation.position for activation in reversed(self.running))
        return next(filter(None, positions), None)

    def of_error(self, error: BaseException) -> Position | None:
        if self._failure and self._failure[0] is error:
            return self._failure[1]
        return None

    def _callable(self, function: Function) -> Any:
        def call(*args: Any) -> Any:
            variables = self.program.signature(function)
            activation = Activation(self, dict(zip(variables, args, strict=True)))
            self.running.append(activation)
            try:
                return activation.run(function.entry)
            except BaseException as error:
                if not self._failure or self._failure[0] is not error:
                    self._failure = error, self.current()
                raise
            finally:
                self.running.pop()

        call.__name__ = function.name
        for decorator in reversed(function.decorators):
            call = self.names[decorator.name](call)
        return call


class Activation:
    """One call of one function."""

    def __init__(self, module: Evaluator, values: dict[Local | Ambient, Any]) -> None:
        self.module = module
        self.values = values
        self.position: Position | None = None

    def run(self, block: Block) -> Any:
        while True:
            for statement in block.statements:
                self._reach(statement)
                if isinstance(statement, Do):
                    self.value(statement.value)
                else:
                    self._assign(statement)
            self._reach(block.exit)
            if isinstance(block.exit, Return):
                results = self._all(block.exit.values)
                return tuple(results) if len(results) > 1 else next(iter(results), None)
            block = self._follow(block.exit)

    def _reach(self, node: Node) -> None:
        self.position = node.places[-1].position if node.places else None

    def _follow(self, exit: Exit) -> Block:
        match exit:
            case Jump(target):
                return target
            case Branch(condition, then, otherwise):
                return then if self.value(condition) else otherwise
            case Switch(subject, cases, default):
                value = self.value(subject)
                return next((to for values, to in cases if value in values), default)
            case Iterate(variable, iterator, body, done):
                if (item := next(self.values[iterator], None)) is None:
                    return done
                self._store(variable, item)
                return body
            case Transfer(name, args):
                function = self.module.functions[name]
                self.values.update(
                    zip(function.parameters, self._all(args), strict=True)
                )
                return function.entry
            case Halt(call):
                self.value(call)
        raise MalformedProgram("a call that never returns has returned")

    def _assign(self, assign: Assign) -> None:
        values = self._all(assign.values)
        if len(values) < len(assign.targets):
            values = values[0]
        for target, value in zip(assign.targets, values, strict=True):
            self._store(target, value)

    def _store(self, target: Variable, value: Any) -> None:
        if isinstance(target, Local):
            self.values[target] = value
        elif isinstance(target.key, str):
            setattr(self.values[target.owner], target.key, value)
        else:
            self.values[target.owner][self.value(target.key)] = value

    def _all(self, exprs: Sequence[Expr]) -> list[Any]:
        return [self.value(expr) for expr in exprs]

    def value(self, expr: Expr) -> Any:
        match expr:
            case Local() | Ambient():
                return self.values[expr]
            case Const():
                return expr.value
            case Apply():
                return self._apply(expr)
            case Cell(owner, key):
                if isinstance(key, str):
                    return getattr(self.values[owner], key)
                return self.values[owner][self.value(key)]
            case Global(name):
                return self.module.names[name]
            case Call(function) if self.module.functions[function].fragment:
                return self.run(self.module.functions[function].entry)
            case Call(function, args):
                arguments = self._all([*self.module.program.ambients, *args])
                return self.module.names[function](*arguments)
            case Select(condition, then, otherwise):
                return self.value(then if self.value(condition) else otherwise)
            case Logic():
                return self._logic(expr)
            case Positions():
                return self.module

    def _logic(self, logic: Logic) -> Any:
        for number, arg in enumerate(logic.args):
            if logic.places and (place := logic.places[number]):
                self.position = place.position
            value = self.value(arg)
            if bool(value) == (logic.operator == "or"):
                break
        return value

    def _apply(self, expr: Apply) -> Any:
        name, args = expr.op.name, self._all(expr.args)
        split = len(args) - len(expr.keywords)
        args, keywords = (
            args[:split],
            dict(zip(expr.keywords, args[split:], strict=True)),
        )
        match expr.op.form:
            case Form.INFIX:
                return INFIX[name](*args)
            case Form.PREFIX:
                return PREFIX[name](*args)
            case Form.FUNCTION:
                return self.module.names[name](*args, **keywords)
            case Form.METHOD:
                return getattr(args[0], name)(*args[1:], **keywords)
            case Form.ATTRIBUTE:
                return getattr(args[0], name)
            case Form.ITEM:
                return args[0][_subscript(args[1:])]
            case Form.SET_ITEM:
                return operator.setitem(args[1], _subscript(args[2:]), args[0])
            case Form.TUPLE:
                return tuple(args)
            case Form.LIST:
                return args
            case Form.DICT:
                return dict(zip(args[::2], args[1::2], strict=True))


def _subscript(indexes: list[Any]) -> Any:
    return indexes[0] if len(indexes) == 1 else tuple(indexes)
