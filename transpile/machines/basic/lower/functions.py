"""DEF FN and DATA: the parts of a program that the ROM finds wherever they stand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from transpile.ir.builder import Builder, apply, table
from transpile.ir.names import AMBIGUOUS, Namespace
from transpile.ir.nodes import (
    Block,
    Call,
    Const,
    Expr,
    Function,
    Global,
    Local,
    Plain,
    Return,
)
from transpile.ir.ops import (
    ANYTHING,
    PURE,
    STR,
    TUPLE,
    Effects,
    Form,
    Op,
    Type,
    touching,
)
from transpile.ir.summary import summary
from transpile.ir.walk import nodes_of
from transpile.machines.basic.analysis.steps import Step, Unit
from transpile.machines.basic.constants import constant, quoted_numeral
from transpile.machines.basic.lower.expressions import Expressions, NeedsSteps, Scope
from transpile.machines.basic.lower.operations import (
    ARGUMENTS,
    NUMBER,
    SCOPE,
    ZX,
    V,
    Value,
    method,
    report,
)
from transpile.machines.basic.lower.storage import Storage
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.fn_calls import (
    built_ins_of,
    called_by,
    heading,
    hiding_variables,
    is_fit_for_val,
)
from transpile.machines.basic.syntax.walk import Node, walk
from transpile.runtime.basic.variables import attribute_of

# FNs that leave spare items on the stack are written out in place, up to this many.
MOST_INLINED = 200


class TooIntricate(Exception):
    """A statement that cannot be translated exactly at a reasonable size."""


@dataclass
class Body:
    name: str
    effects: Effects = ANYTHING
    leaves_spares: bool = False


class Functions:
    """The FNs and DATA of one program. It adds the Python functions to `output`."""

    def __init__(
        self, unit: Unit, storage: Storage, names: Namespace, output: list[Function]
    ) -> None:
        self._unit, self._storage = unit, storage
        self._names, self._output = names, output
        self._definitions = {
            name: at.action
            for name, at in unit.functions.items()
            if isinstance(at.action, s.DefFn)
        }
        self._bodies = {
            name: Body(names.claim(f"fn_{attribute_of(name)}"))
            for name in self._definitions
        }
        self._callees = {
            name: called_by(each, self._definitions)
            for name, each in self._definitions.items()
        }
        calls = (node for node in unit.nodes if isinstance(node, s.FnCall))
        self._reentered = {call.name for call in calls if self._reenters(call)}
        self._collectors: dict[str, str] = {}
        self._inlined = 0
        self._hiding = hiding_variables(unit.program)
        # A callee reaches fewer FNs than its caller, so its effects are known first.
        for name in sorted(
            self._definitions, key=lambda name: len(self._callees[name])
        ):
            self._define(self._definitions[name])

    def scope(self, facts: int) -> Scope:
        self._inlined = 0
        return Scope(self._storage, self, facts)

    def function_table(self) -> Expr | None:
        """For VAL and INPUT, which can call any FN."""
        bodies: dict[Plain, Expr] = {
            heading(each): Global(self._bodies[name].name)
            if is_fit_for_val(each, self._definitions)
            else Const(None)
            for name, each in self._definitions.items()
        }
        return table(bodies) if bodies else None

    def data_table(self) -> Expr | None:
        lines: dict[int, list[Expr]] = defaultdict(list)
        for step, item in self._unit.data:
            lines[step.line].append(self._datum(step, item, len(lines[step.line]) + 1))
        return (
            table({n: apply(TUPLE, *items) for n, items in lines.items()})
            if lines
            else None
        )

    def has_str(self, root: s.Expression) -> bool:
        """Whether evaluating it evaluates a STR$."""
        return "STR$" in built_ins_of(root, self._definitions)

    def call(self, expressions: Expressions, call: s.FnCall) -> Value:
        definition, kind = self._definitions.get(call.name), _type_of(call.name)
        if definition is None:
            return Value(report("P", kind))
        fitting = _fitting_arguments(call, definition)
        if fitting is not None:
            if fitting and not expressions.stepwise:
                raise NeedsSteps
            for argument in call.arguments[:fitting]:
                expressions.value(argument)
            return Value(report("Q", kind))
        body = self._bodies[call.name]
        expressions.spares += body.leaves_spares
        if self._reenters(call):
            return Value(self._call_through_store(expressions, call, definition))
        arguments = [expressions.value(argument) for argument in call.arguments]
        if body.leaves_spares and expressions.stepwise:
            return self._inline(expressions, definition, arguments)
        return Value(
            Call(body.name, tuple(a.boxed for a in arguments), kind, body.effects)
        )

    def _inline(
        self, expressions: Expressions, definition: s.DefFn, arguments: list[Value]
    ) -> Value:
        self._inlined += 1
        if (
            self._inlined > MOST_INLINED
            or definition.name in self._callees[definition.name]
        ):
            raise TooIntricate("STR$ or SCREEN$ lies too deep in these FNs to be exact")
        outer = expressions.scope
        expressions.scope = self._scope_of(expressions.builder, definition, arguments)
        result = expressions.value(definition.body)
        expressions.scope = outer
        return result

    def _call_through_store(
        self, expressions: Expressions, call: s.FnCall, definition: s.DefFn
    ) -> Expr:
        """Arguments are stored in the definition, where an inner call changes them."""
        pairs = zip(definition.parameters, call.arguments, strict=True)
        stores = [
            expressions.kept(
                Value(_bind(call.name, {name: expressions.value(node)}))
            ).expr
            for name, node in pairs
        ]
        if call.name not in self._collectors:
            self._collectors[call.name] = self._collector(definition)
        return Call(self._collectors[call.name], tuple(stores), _type_of(call.name))

    def _collector(self, definition: s.DefFn) -> str:
        body, kind = self._bodies[definition.name], _type_of(definition.name)
        stores = tuple(
            Local("stored", SCOPE, n) for n in range(len(definition.parameters))
        )
        arguments = tuple(_stored(stores[-1], name) for name in definition.parameters)
        place = self._unit.functions[definition.name].place
        name = self._names.claim(f"{body.name}_as_stored")
        result = Return((Call(body.name, arguments, kind),))
        self._output.append(
            Function(name, Block(name, place.index, [], result), stores, (kind,))
        )
        return name

    def _define(self, definition: s.DefFn) -> None:
        body = self._bodies[definition.name]
        locals_ = Namespace({ZX.name, V.name, *AMBIGUOUS})
        parameters = tuple(
            Local(locals_.claim(attribute_of(name)), _type_of(name))
            for name in definition.parameters
        )
        recurses = definition.name in self._callees[definition.name]

        def enter(builder: Builder) -> Scope:
            if recurses:
                builder.do(method(ZX, "recurse"))
            if definition.name in self._hiding:
                builder.do(method(ZX, "enter_fn"))
            return self._scope_of(builder, definition, [*map(Value, parameters)])

        function, body.leaves_spares = self._function(
            body.name,
            self._unit.functions[definition.name],
            definition.body,
            enter,
        )
        function.parameters = parameters
        if not recurses:
            body.effects = PURE
            for node in nodes_of(function.entry):
                body.effects |= summary(node).effects

    def _scope_of(
        self, builder: Builder, definition: s.DefFn, values: list[Value]
    ) -> Scope:
        # Of two parameters with one name, the ROM finds the first.
        parameters = dict(
            reversed(list(zip(definition.parameters, values, strict=True)))
        )
        evaluates = any(map(is_val, walk(definition)))
        if not evaluates and definition.name not in self._reentered:
            return Scope(self._storage, self, parameters=parameters)
        store = builder.keep(_bind(definition.name, parameters), "arguments")
        parameters = {name: Value(_stored(store, name)) for name in parameters}
        return Scope(self._storage, self, parameters=parameters, arguments=store)

    def _datum(self, step: Step, item: s.Expression, rank: int) -> Expr:
        if isinstance(item, s.Text):
            return Const(item.value)
        if constant(item, self._storage.dialect.numbers) is not None:
            plain = Expressions(Scope(self._storage, self), Builder()).value(item).expr
            if isinstance(plain, Const):
                return plain
        name = self._names.claim(f"data_{step.line}_{rank}")
        self._function(name, step, item, lambda _: Scope(self._storage, self))
        return Global(name)

    def _function(
        self,
        name: str,
        step: Step,
        node: s.Expression,
        scope: Callable[[Builder], Scope],
    ) -> tuple[Function, bool]:
        """A function for the expression, and whether it leaves spare items."""
        for stepwise in False, True:
            builder = Builder()
            # Without a position, an error is reported where the function was called.
            builder.start(
                Block(name, step.place.index), replace(step.place, position=())
            )
            expressions = Expressions(scope(builder), builder, stepwise)
            try:
                result = expressions.value(node).boxed
                break
            except NeedsSteps:
                continue
        if isinstance(step.action, s.DefFn) and step.action.name in self._hiding:
            result = builder.keep(result)
            builder.do(method(ZX, "leave_fn"))
        builder.end(Return((result,)))
        self._output.append(Function(name, builder.block, results=(result.type,)))
        return self._output[-1], expressions.spares > 0

    def _reenters(self, call: s.FnCall) -> bool:
        return any(
            call.name in called_by(later, self._definitions)
            for later in call.arguments[1:]
        )


def is_val(node: Node) -> bool:
    """Whether it is a VAL or VAL$ that needs the evaluator."""
    return (
        isinstance(node, s.Function)
        and node.name in ("VAL", "VAL$")
        and not quoted_numeral(node)
    )


def _type_of(name: str) -> Type:
    return STR if name.endswith("$") else NUMBER


def _fitting_arguments(call: s.FnCall, definition: s.DefFn) -> int | None:
    """How many arguments the ROM evaluates before report Q, if it gives that."""
    pairs = list(zip(definition.parameters, call.arguments, strict=False))
    for count, (name, argument) in enumerate(pairs, 1):
        if name.endswith("$") != s.is_string(argument):
            return count
    return None if len(call.arguments) == len(definition.parameters) else len(pairs)


def _bind(name: str, values: dict[str, Value]) -> Expr:
    keywords = {attribute_of(key): values[key].boxed for key in sorted(values)}
    effects = touching(writes=ARGUMENTS)
    return method(
        ZX, "bind", Const(name), result=SCOPE, effects=effects, keywords=keywords
    )


def _stored(store: Expr, name: str) -> Expr:
    op = Op(Form.ATTRIBUTE, attribute_of(name), _type_of(name), touching(ARGUMENTS))
    return apply(op, store)
