"""Structured code as lines of Python, each with the places it stands for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from transpile.analysis.graphs import reachable
from transpile.emit.prose import docstring
from transpile.emit.runs import Run
from transpile.ir.nodes import (
    Apply,
    Assign,
    Call,
    Cell,
    Const,
    Definition,
    Do,
    Expr,
    Global,
    Halt,
    Program,
    Record,
    Return,
    Transfer,
)
from transpile.ir.ops import NOT, OPPOSITES, Form, Op
from transpile.ir.spelling import Speller, literal
from transpile.ir.summary import effects_of
from transpile.ir.walk import subexpressions
from transpile.source import Place
from transpile.structure.tree import (
    Break,
    Code,
    Continue,
    If,
    Item,
    Loop,
    Match,
    SetFlag,
    Structured,
    all_items,
    lone_if,
)

INDENT = "    "


@dataclass
class Line:
    """One statement, or the first line of a compound one, before any wrapping."""

    depth: int
    text: str
    places: tuple[Place, ...] = ()
    connectives: Sequence[Place | None] = ()
    """For each `and` and `or` in it, the place of what follows."""
    implies: tuple[Place, ...] = ()
    """The jumps and returns that the end of its block stands for."""
    sources: tuple[Place, ...] = ()
    """The statements that a table is made of."""

    def as_statement(self) -> tuple[list[str], str, list[str]]:
        """The text amid the least that makes it a whole statement, for a parser."""
        text = self.text
        body = [f"{INDENT}pass"] if text.endswith(":") else []
        match text.partition(" ")[0]:
            case "elif":
                return ["if _:", *body], text, body
            case "try:":
                return [], text, [*body, "finally:", *body]
            case "except" if body:
                return ["try:", *body], text, body
            case "match" if body:
                return [], text, [f"{INDENT}case _:", INDENT + body[0]]
            case "case" if body:
                return ["match _:"], INDENT + text, [INDENT + body[0]]
        return [], text, body


class Printer:
    def __init__(self, program: Program, functions: Sequence[Structured]) -> None:
        self.program = program
        self.dispatching = _ending_in_dispatch(functions)
        self.speller = Speller(program.ambients)
        self.spell, self.listed = self.speller.spell, self.speller.listed
        self.parameters = {f.name: f.parameters for f in program.functions}
        self.tangled = False
        self.loops_on_own_attribute = False
        """Whether it has written the like of `for v.i in range(v.n)`."""

    def line(self, depth: int, text: str, places: tuple[Place, ...] = ()) -> Line:
        connectives, self.speller.connectives = self.speller.connectives, []
        return Line(depth, text, places, connectives)

    def record(self, record: Record) -> Iterator[Line]:
        yield from (Line(0, f"@{decorator}") for decorator in record.decorators)
        bases = f"({', '.join(record.bases)})" if record.bases else ""
        yield Line(0, f"class {record.name}{bases}:")
        fields = [f"{name}: {type}" for name, type in record.fields]
        yield from (Line(1, text) for text in fields or ["pass"])

    def definition(self, definition: Definition) -> Line:
        annotation = f": {definition.annotation}" if definition.annotation else ""
        text = f"{definition.name}{annotation} = {self.spell(definition.value)}"
        return replace(self.line(0, text), sources=definition.sources)

    def function(self, structured: Structured) -> Iterator[Line]:
        function = structured.function
        self.tangled = bool(function.tangle)
        for decorator in function.decorators:
            yield Line(0, f"@{decorator.name}")
        variables = self.program.signature(function)
        parameters = ", ".join(f"{v.name}: {v.type}" for v in variables)
        result = _result(structured, function.name in self.dispatching)
        heading = f"def {function.name}({parameters}) -> {result}:"
        yield Line(0, heading, implies=structured.returns)
        if function.doc:
            yield Line(1, docstring(function.doc, one_line=True))
        yield from self.block(structured.code, 1)

    def block(self, code: Code, depth: int) -> Iterator[Line]:
        if not code:
            yield Line(depth, "pass")
        while code:
            item, code = code.first, code.rest
            if isinstance(item, Assign):
                run = Run([item], self.program.exact_places)
                while code and run.takes(code.first):
                    code = code.rest
                yield self.line(depth, self.assignment(run.assigns), run.places())
            elif isinstance(item, Do) and _catches(item.value):
                yield from self.attempt(item.value, depth)
            elif isinstance(item, If) and (tried := _tried(item.condition)):
                failed, passed = item.then, item.otherwise
                if tried is not item.condition:
                    failed, passed = passed, failed
                yield from self.attempt(tried, depth)
                yield from self.block(failed, depth + 1) if failed else ()
                yield from self.otherwise(passed, depth)
            elif isinstance(item, If):
                yield from self.conditional(item, depth)
            elif isinstance(item, Loop):
                yield from self.loop(item, depth)
            elif isinstance(item, Match):
                yield from self.match(item, depth)
            else:
                yield self.line(depth, self.simple(item), item.places)

    def attempt(self, call: Expr, depth: int) -> Iterator[Line]:
        assert isinstance(call, Apply) and call.op.catches
        (owner, function), (errors, handler) = call.args, call.op.catches
        assert isinstance(function, Global)
        yield Line(depth, "try:")
        yield self.line(depth + 1, self.spell(Call(function.name)))
        yield Line(depth, f"except {errors} as error:")
        yield self.line(depth + 1, f"{self.spell(owner)}.{handler}(error)")

    def conditional(self, item: If, depth: int) -> Iterator[Line]:
        word = "if"
        while True:
            yield self.line(depth, f"{word} {self.spell(item.condition)}:", item.places)
            yield from self.block(item.then, depth + 1)
            if not (following := lone_if(item.otherwise)):
                break
            item, word = following, "elif"
        yield from self.otherwise(item.otherwise, depth)

    def loop(self, item: Loop, depth: int) -> Iterator[Line]:
        start = f"for {self.spell(item.target)} in" if item.target else "while"
        over = self.spell(item.over or Const(True))
        if isinstance(item.target, Cell) and item.over:
            cells = (e for e in subexpressions([item.over]) if isinstance(e, Cell))
            self.loops_on_own_attribute |= item.target.owner in (c.owner for c in cells)
        line = self.line(depth, f"{start} {over}:", item.places)
        yield replace(line, implies=item.repeats)
        yield from self.block(item.body, depth + 1)
        yield from self.otherwise(item.otherwise, depth)

    def otherwise(self, code: Code, depth: int) -> Iterator[Line]:
        if code:
            yield Line(depth, "else:")
            yield from self.block(code, depth + 1)

    def match(self, item: Match, depth: int) -> Iterator[Line]:
        yield self.line(depth, f"match {self.spell(item.subject)}:", item.places)
        for values, arm in item.arms:
            if values or arm:
                pattern = " | ".join(map(literal, values)) or "_"
                yield Line(depth + 1, f"case {pattern}:")
                yield from self.block(arm, depth + 2)

    def simple(self, item: Item) -> str:
        match item:
            case Do(value) | Halt(value):
                return self.evaluation(value)
            case Return(values):
                return f"return {self.listed(values)}".rstrip()
            case Transfer():
                return self.transfer(item)
            case SetFlag(flag, raised):
                return f"{flag.name} = {raised}"
        assert isinstance(item, (Break, Continue))
        return "break" if isinstance(item, Break) else "continue"

    def evaluation(self, value: Expr) -> str:
        match value:
            case Apply(
                Op(Form.SET_ITEM),
                (Apply(_, (Apply(Op(Form.ITEM), read), _)) as new, *item),
            ):
                same = list(read) == item and not any(
                    effects_of(i).writes for i in item
                )
                return (same and self.augmented(new)) or self.spell(value)
            case Call() | Apply(Op(Form.FUNCTION | Form.METHOD | Form.SET_ITEM)):
                return self.spell(value)
        # Evaluated only because it can fail.
        return f"_ = {self.spell(value)}"

    def assignment(self, run: list[Assign]) -> str:
        match run:
            case [Assign((target,), (Apply(_, (left, _)) as value,))] if left == target:
                if text := self.augmented(value):
                    return text
        targets = [self.listed(assign.targets) for assign in run]
        return " = ".join([*targets, self.listed(run[0].values)])

    def augmented(self, value: Apply) -> str | None:
        if value.op.form is not Form.INFIX or value.op.name in OPPOSITES:
            return None
        left, right = value.args
        return f"{self.spell(left)} {value.op.name}= {self.spell(right)}"

    def transfer(self, transfer: Transfer) -> str:
        piece = transfer.function
        if transfer.args:
            pairs = zip(self.parameters[piece], transfer.args, strict=True)
            keywords = (
                f"{parameter.name}={self.spell(arg)}" for parameter, arg in pairs
            )
            piece = f"partial({piece}, {', '.join(keywords)})"
        if self.tangled:
            return f"return {piece}"
        return f"return dispatch({', '.join([piece, *self.speller.ambients])})"


def _catches(value: Expr) -> bool:
    return isinstance(value, Apply) and value.op.catches is not None


def _tried(condition: Expr) -> Expr | None:
    """The call that catches errors, if the condition is that or its opposite."""
    if isinstance(condition, Apply) and condition.op == NOT:
        (condition,) = condition.args
    return condition if _catches(condition) else None


def _ending_in_dispatch(functions: Sequence[Structured]) -> set[str]:
    """A type checker cannot tell that such a call never comes back."""
    callers: dict[str, set[str]] = defaultdict(set)
    dispatching = set()
    for each in functions:
        for item in all_items(each.code):
            if isinstance(item, Transfer):
                dispatching.add(each.function.name)
            elif isinstance(item, Halt) and isinstance(item.value, Call):
                callers[item.value.function].add(each.function.name)
    return reachable(dispatching, callers.__getitem__)


def _result(structured: Structured, ends_in_dispatch: bool) -> str:
    function, code = structured.function, structured.code
    items = list(all_items(code))
    if function.tangle or any(isinstance(item, Transfer) for item in items):
        return "Onward"
    if ends_in_dispatch:
        return "Onward" if function.results else "None"
    if not code.falls and not any(isinstance(item, Return) for item in items):
        return "NoReturn"
    if len(function.results) > 1:
        return f"tuple[{', '.join(function.results)}]"
    return function.results[0] if function.results else "None"
