"""A port's functions as lines: each takes only the ambients that it has a use for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from transpile.analysis.graphs import reachable
from transpile.analysis.references import exported
from transpile.emit.prose import docstring
from transpile.emit.statements import Line, Printer
from transpile.ir.nodes import (
    Ambient,
    Apply,
    Assign,
    Call,
    Cell,
    Const,
    Expr,
    Function,
    Local,
    Record,
    Select,
    Transfer,
)
from transpile.ir.ops import Form, Op, Type
from transpile.ir.spelling import COMPARISON, SELECT, Speller
from transpile.ir.walk import subexpressions
from transpile.passes.naming import UNUSED
from transpile.port.arguments import BY_NAME
from transpile.port.draft import Draft
from transpile.port.idioms import BETWEEN
from transpile.port.rewriting import evaluated_by, in_text_order, targets_of
from transpile.structure.tree import Item, Structured

LAMBDA = Op(Form.FUNCTION, "lambda", "Callable")
"""Its operands are its parameters, which hide the locals of their names, and a body."""
SHARED = "What the routines share."
SHARED_UNSET = f"{SHARED} A field is missing until the program sets it."

Needs = Mapping[str, Sequence[Ambient]]


def ambients_needed(draft: Draft, functions: Sequence[Structured]) -> Needs:
    """Functions that the runtime calls take all, and so do those under `dispatch`."""
    program = draft.program
    users: dict[str, set[str]] = defaultdict(set)
    callers: dict[str, set[str]] = defaultdict(set)
    take_all = exported(program) - {f.name for f in program.functions if f.public}
    for each in functions:
        name = each.function.name
        for item in in_text_order(each.code):
            if isinstance(item, Transfer):
                take_all |= {name, item.function}
            for expr in subexpressions([*evaluated_by(item), *targets_of(item)]):
                if isinstance(expr, Call):
                    callers[expr.function].add(name)
                elif isinstance(expr, Apply) and expr.op.catches:
                    take_all.add(name)  # it hands them on to what it tries
                elif isinstance(expr, Ambient | Cell):
                    users[(expr.owner if isinstance(expr, Cell) else expr).name].add(
                        name
                    )
    takers = {
        ambient: reachable(users[ambient.name] | take_all, callers.__getitem__)
        for ambient in program.ambients
    }
    names = (each.function.name for each in functions)
    return {name: [a for a in takers if name in takers[a]] for name in names}


class PortSpeller(Speller):
    def __init__(self, draft: Draft, needs: Needs) -> None:
        super().__init__(draft.program.ambients)
        self.needs, self.keywords = needs, draft.keywords
        self.parameters = {f.name: f.parameters for f in draft.program.functions}

    def spell(self, expr: Expr, at_least: int = SELECT) -> str:
        match expr:
            case Call(function, args):
                words = [self.spell(arg) for arg in args]
                first = len(args) - len(self.keywords.get(function, ()))
                marked = (n for n, arg in enumerate(args) if _is_by_name(arg))
                for rank in range(min([first, *marked]), len(args)):
                    words[rank] = (
                        f"{self.parameters[function][rank].name}={words[rank]}"
                    )
                ambients = (ambient.name for ambient in self.needs[function])
                return f"{function}({', '.join([*ambients, *words])})"
            case Apply(_, (value,)) if _is_by_name(expr):
                return self.spell(value)
            case Apply(op, (*parameters, body)) if op == LAMBDA:
                heading = f"lambda {self.listed(parameters)}".rstrip()
                return f"{heading}: {self.spell(body)}"
            case Apply(op, (low, Const(first), value, Const(second), high)) if (
                op == BETWEEN
            ):
                parts = (
                    self.spell(low),
                    first,
                    self.spell(value),
                    second,
                    self.spell(high),
                )
                chain = " ".join(map(str, parts))
                return f"({chain})" if at_least > COMPARISON else chain
        return super().spell(expr, at_least)


def _is_by_name(arg: Expr) -> bool:
    return isinstance(arg, Apply) and arg.op.name == BY_NAME


class PortPrinter(Printer):
    def __init__(
        self, draft: Draft, needs: Needs, functions: Sequence[Structured]
    ) -> None:
        super().__init__(draft.program, functions)
        self.needs, self.keywords = needs, draft.keywords
        self.speller = PortSpeller(draft, needs)
        self.spell, self.listed = self.speller.spell, self.speller.listed

    def record(self, record: Record) -> Iterator[Line]:
        decorator, heading, *fields = super().record(record)
        text = SHARED if record.decorators == ("dataclass",) else SHARED_UNSET
        yield from (decorator, heading, Line(1, docstring(text, one_line=True)))
        yield from (Line(0, ""), *fields) if record.fields else ()

    def function(self, structured: Structured) -> Iterator[Line]:
        function, lines = structured.function, list(super().function(structured))
        rank = len(function.decorators)
        result = lines[rank].text.rpartition(" -> ")[2]
        heading = f"def {function.name}({self._signature(function)}) -> {result}"
        lines[rank] = replace(lines[rank], text=heading)
        body = rank + 1 + bool(function.doc)
        declared = (f"{local.name}: {local.type}" for local in _unclear(structured))
        lines[body:body] = (Line(1, text) for text in declared)
        if any(isinstance(item, Transfer) for item in in_text_order(structured.code)):
            # Beside returns of where to go on, that of nowhere is spelled out.
            lines += [Line(1, "return")] * structured.code.falls
            return (
                replace(n, text="return None") if n.text == "return" else n
                for n in lines
            )
        return iter(lines)

    def _signature(self, function: Function) -> str:
        variables: list[Ambient | Local] = [
            *self.needs[function.name],
            *function.parameters,
        ]
        words = [f"{variable.name}: {variable.type}" for variable in variables]
        if defaults := self.keywords.get(function.name):
            for rank, default in enumerate(defaults, -len(defaults)):
                words[rank] += f" = {self.spell(default)}" if default else ""
            words.insert(-len(defaults), "*")
        return ", ".join(words)


def _unclear(structured: Structured) -> list[Local]:
    """The locals whose first mention would not tell a type checker their type."""
    seen = {UNUSED, *(local.name for local in structured.function.parameters)}
    items = list(in_text_order(structured.code))
    assigned = {target for item in items for target in targets_of(item)}
    unclear = []
    for item in items:
        reads = (e for e in subexpressions(evaluated_by(item)) if e in assigned)
        firsts = [*((read, None) for read in reads), *_given_types(item)]
        for local, kind in firsts:
            if isinstance(local, Local) and local.name not in seen:
                seen.add(local.name)
                unclear += [local] * (kind != local.type)
    return unclear


def _given_types(item: Item) -> Iterator[tuple[Expr, Type | None]]:
    targets = targets_of(item)
    if not isinstance(item, Assign) or len(item.values) != len(targets):
        return ((target, target.type) for target in targets)
    kinds = map(_inferred, item.values, targets)
    return zip(targets, kinds, strict=True)


def _inferred(value: Expr, target: Expr) -> Type | None:
    match value:
        case Call():
            return target.type
        case Const(plain):
            return type(plain).__name__
        case Select(_, then, otherwise):
            one, other = _inferred(then, target), _inferred(otherwise, target)
            return one if one == other else None
    # The lowering leaves out what an array holds.
    return target.type if target.type.startswith(f"{value.type}[") else value.type
