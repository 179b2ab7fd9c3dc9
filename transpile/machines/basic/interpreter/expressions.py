"""The reference interpreter's expressions, on a stack like the ROM's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from transpile.machines.basic.constants import numeral_value
from transpile.machines.basic.dialect import Dialect
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.workspace import UNKNOWN_FREE
from transpile.runtime.basic.arrays import Target, checked, element, target
from transpile.runtime.basic.computer import DEEPEST_FN, Computer
from transpile.runtime.basic.numbers import Number, whole
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.stack import as_number, operate, spares
from transpile.runtime.basic.strings import Span
from transpile.runtime.basic.variables import (
    Variables,
    attribute_of,
    existing,
    find_array,
    find_number,
    find_string,
)

Store = Callable[[Any], object]


class StackEvaluator:
    def __init__(
        self, zx: Computer, dialect: Dialect, note: Callable[[str], None]
    ) -> None:
        self.zx, self.dialect = zx, dialect
        self.maths = dialect.numbers
        self.note = note
        """Told the name of each function and operator that is carried out."""
        self.stack: list[Any] = []
        self.definitions: dict[str, s.DefFn] = {}
        self.scopes = [Variables()]
        """The arguments of each FN that is being evaluated, after none."""
        self.floors = [0]
        """How many items were on the stack as each of them began."""
        self.hiding: set[str] = set()
        """The FNs in which the ROM does not survive a trapped error."""
        self._builtins = zx.builtins(None)

    def value(self, node: s.Expression) -> Any:
        self._push(node)
        return self.stack.pop()

    def device(self, name: str) -> Callable[..., Any]:
        """A method that only some dialects' machines have."""
        method: Callable[..., Any] = getattr(self.zx, name)
        return method

    def numbers(self, nodes: Sequence[s.Expression]) -> list[Number]:
        """Stacks them all before it takes any, so a spare item can stand in for one."""
        for node in nodes:
            self._push(node)
        return [as_number(self.stack.pop()) for _ in nodes][::-1]

    def _push(self, node: s.Expression) -> None:
        result = self._result(node)
        self.stack.append(self.maths.num(result) if isinstance(result, int) else result)

    def _result(self, node: s.Expression) -> Any:
        match node:
            case s.Operation(sign, left, right, tested):
                self._push(left)
                on_string = isinstance(self.stack[-1], str)
                second = self.value(right)
                self.note(sign)
                return operate(
                    self.maths, sign, self.stack.pop(), second, on_string, tested
                )
            case s.Variable(name):
                return find_number(self._owner(name), name)
            case s.Numeral():
                return numeral_value(node, self.maths)
            case s.Text(text):
                return text
            case s.Element(name, subscripts):
                array = find_array(self.zx.variables, name)
                return array[self._subscripts(array, subscripts)]
            case s.StringVariable(name, subscripts):
                string = find_string(self._owner(name), name)
                return element(string, *self._subscripts(string, subscripts))
            case s.Slice(operand, piece):
                text = self.value(operand)
                return element(text, *self._subscripts(text, [piece]))
            case s.Function():
                return self._function(node)
            case s.FnCall():
                return self._call(node)

    def _owner(self, name: str) -> Variables:
        if len(self.scopes) == 1:
            return self.zx.variables
        scope = self.scopes[-1]
        return scope if attribute_of(name) in vars(scope) else self.zx.variables

    def _subscripts(
        self, owner: object, nodes: Sequence[s.Expression | s.Span]
    ) -> tuple[Any, ...]:
        """Each subscript is checked before more is evaluated."""
        done: tuple[Any, ...] = ()
        for node in nodes:
            if done:
                checked(owner, *done)
            if not isinstance(node, s.Span):
                done += (whole(self.value(node)),)
                continue
            first = whole(self.value(node.first)) if node.first else None
            checked(owner, *done, Span(first, None))
            done += (Span(first, self.value(node.last) if node.last else None),)
        return done

    def _function(self, node: s.Function) -> Any:
        name, arguments = node.name, node.arguments
        if name == "INKEY$" and arguments:
            unsupported("INKEY$ from a stream")
        operands: list[Any]
        if len(arguments) == 1:
            operands = [self.value(arguments[0])]
        else:
            operands = self.numbers(arguments)
        self.note(name)
        if name == "INKEY$":
            return self.zx.inkey(str(node.site))
        if name == UNKNOWN_FREE:
            return self.device("unknown_free")()
        if name == "FREE":
            return self.device("free")(len(self.stack) - self.floors[-1])
        in_fn = len(self.scopes) > 1 and name.startswith("VAL")
        builtins = self.zx.builtins(self.scopes[-1]) if in_fn else self._builtins
        result = builtins[name](*operands)
        if self.dialect.leaves_spares:
            self.stack += spares(name, operands, result)
        return result

    def _call(self, node: s.FnCall) -> Any:
        self.note("FN")
        definition = self.definitions.get(node.name)
        if definition is None:
            raise Report("P")
        for name, argument in zip(definition.parameters, node.arguments, strict=False):
            value = self.value(argument)
            if name.endswith("$") != isinstance(value, str):
                raise Report("Q")
            self.zx.bind(node.name, **{attribute_of(name): value})
        if len(definition.parameters) != len(node.arguments):
            raise Report("Q")
        return self.body(definition)

    def body(self, definition: s.DefFn) -> Any:
        """The value of a FN whose arguments have been stored."""
        if len(self.scopes) > DEEPEST_FN:
            raise Report("4")
        self.scopes.append(self.zx.bind(definition.name))
        self.floors.append(len(self.stack))
        if definition.name in self.hiding:
            self.device("enter_fn")()
        try:
            value = self.value(definition.body)
        finally:
            self.scopes.pop()
            self.floors.pop()
        if definition.name in self.hiding:
            self.device("leave_fn")()
        return value

    def admit(self, name: str) -> None:
        if name not in vars(self.zx.variables):
            self.zx.admit(name)

    def with_room(self, target: s.Target, value: Any, joined: bool = False) -> Any:
        """The value. A string that has had no DIM needs room for a new copy."""
        if isinstance(target, s.StringVariable) and not target.subscripts:
            old = vars(self.zx.variables).get(attribute_of(target.name), "")
            if isinstance(old, str):
                return (self.zx.fit if joined else self.zx.allot)(value)
        return value

    def store_for(self, node: s.Expression) -> Store:
        """Checks a target, as LET does first, and gives what assigns to it."""
        values = vars(self.zx.variables)
        match node:
            case s.Variable(name):
                self.admit(name)
                return lambda value: values.update({name: value})
            case s.Element(name, subscripts):
                array = find_array(self.zx.variables, name)
                return array.at(*self._subscripts(array, subscripts)).let
        place, attribute = self._string_target(node)
        return lambda text: values.update({attribute: place.let(text)})

    def _string_target(self, node: s.Expression) -> tuple[Target, str]:
        """The place, and the attribute that holds the whole string."""
        if isinstance(node, s.Slice):
            place, attribute = self._string_target(node.operand)
            return place.part(*self._subscripts(place.text, [node.part])), attribute
        assert isinstance(node, s.StringVariable)
        attribute = attribute_of(node.name)
        if not node.subscripts:
            return existing(self.zx.variables, attribute), attribute
        string = find_string(self.zx.variables, node.name)
        return target(string, *self._subscripts(string, node.subscripts)), attribute
