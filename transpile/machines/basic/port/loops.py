"""FOR and NEXT without the machine, which knows a loop's variable by its name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from transpile.analysis.graphs import all_blocks, predecessors, reachable
from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Cell,
    Const,
    Expr,
    Iterate,
    Jump,
    Local,
    Program,
    Select,
)
from transpile.ir.ops import BOOL, INT, Form, Op
from transpile.ir.summary import is_constant
from transpile.ir.walk import (
    Node,
    changed,
    nodes_of,
    operands,
    rewrite_node,
    set_nodes,
    successors,
    with_operands,
)
from transpile.machines.basic.lower.operations import NUMBER, Value, function
from transpile.machines.basic.port.counters import with_plain_counter
from transpile.machines.basic.port.statements import machine_call
from transpile.port.rewriting import mentions
from transpile.port.usage import Usage, Variables
from transpile.source import Place

ONE = Const(1)
STEPS = Op(Form.FUNCTION, "steps", "Iterator")


def _stepped(counter: Cell, step: Expr) -> Expr:
    match step:
        case Const(int(stride)) if stride < 0:
            return apply(Op(Form.INFIX, "-", counter.type), counter, Const(-stride))
    return apply(Op(Form.INFIX, "+", counter.type), counter, step)


def _goes_on(counter: Cell, limit: Expr, step: Expr) -> Expr:
    def compared(sign: str, left: Expr, right: Expr) -> Expr:
        return apply(Op(Form.INFIX, sign, BOOL), left, right)

    up, down = (compared(sign, counter, limit) for sign in ("<=", ">="))
    if isinstance(step, Const) and isinstance(step.value, int | float):
        return down if step.value < 0 else up
    return Select(compared("<", step, Const(0)), down, up)


def _bounds(call: Apply) -> tuple[Expr, Expr, Expr]:
    _, _, start, limit, *step = call.args[: len(call.args) - len(call.keywords)]
    return start, limit, step[0] if step else ONE


class Records:
    """Loops whose NEXT may be anywhere keep their limit and step in variables."""

    def __init__(
        self,
        program: Program,
        counters: Mapping[tuple[Place, str], Cell],
        loopless: Collection[object],
    ) -> None:
        """A NEXT of the `loopless` must fail without a FOR, and does, for its step."""
        self.counters, self.loopless = counters, loopless
        self.blocks = all_blocks(program)
        self.starts: dict[object, list[Apply]] = defaultdict(list)
        for expr in mentions(self.blocks):
            if call := machine_call(expr, "loop"):
                self.starts[call.args[1]].append(call)

    def run(self) -> None:
        for block in self.blocks:
            set_nodes(
                block, [new for old in nodes_of(block) for new in self._node(old)]
            )

    def _node(self, node: Node) -> list[Node]:
        call = machine_call(next(iter(operands(node)), ONE), "loop", "next", "resume")
        if not call:
            return [node]
        name = call.args[1]
        assert isinstance(name, Const)
        counter = self.counters[node.places[-1], str(name.value)]
        limit, step = self._held(counter, 1, "limit"), self._held(counter, 2, "step")
        which = replace(counter, key=f"{counter.key}_from_line", type=INT)
        if call.op.name == "resume":
            return [with_operands(node, [which])]
        stores: list[tuple[Expr, Expr]]
        if call.op.name == "next":
            stores = [(counter, _stepped(counter, _as(step, counter)))]
        else:
            start, *bounds = _bounds(call)
            stores = [*zip((counter, limit, step), (start, *bounds), strict=True)]
            tags = dict(zip(call.keywords[::-1], call.args[::-1], strict=False))
            stores += [(which, tags["resume"])] if "resume" in tags else []
        pairs = [
            (to, Value(v).stored_as(to.type))
            for to, v in stores
            if isinstance(to, Cell)
        ]
        targets, values = zip(*pairs, strict=True)
        test = with_operands(node, [_goes_on(counter, limit, step)])
        return [Assign(targets, values, places=node.places), test]

    def _held(self, counter: Cell, rank: int, noun: str) -> Expr:
        """The constant itself, if every FOR of the variable has the same."""
        values = {_bounds(call)[rank] for call in self.starts[Const(str(counter.key))]}
        is_proof = noun == "step" and counter.key in self.loopless
        if len(values) == 1 and not is_proof and all(map(is_constant, values)):
            return values.pop()
        kind = INT if all(Value(value).native for value in values) else NUMBER
        fails = counter.fails or is_proof
        return replace(counter, key=f"{counter.key}_{noun}", type=kind, fails=fails)


def _as(step: Expr, counter: Cell) -> Expr:
    return Value(step).stored_as(INT) if counter.type == INT else step


@dataclass
class ForLoop:
    """One that the machine counts, as `zx.range` or `zx.count`."""

    start: Block
    head: Block
    call: Apply
    counter: Cell

    @property
    def exit(self) -> Iterate:
        assert isinstance(self.head.exit, Iterate)
        return self.head.exit

    def run_over(self, items: Expr) -> None:
        making = self.start.statements[-1]
        self.start.statements[-1] = rewrite_node(
            making, lambda expr: items if expr is self.call else expr
        )


def free_loops(program: Program, variables: Variables, assigned: set[Place]) -> None:
    """`assigned` has the FORs whose bodies assign to the variable."""
    loops = _for_loops(program)
    endings = {}
    for loop in loops:
        # For the analysis: the loop leaves a value of its own in the variable.
        ending = Block(
            loop.exit.done.name, loop.exit.done.order, [], Jump(loop.exit.done)
        )
        ending.statements.append(Assign((loop.counter,), (ONE,)))
        endings[loop.head] = loop.exit.done
        loop.head.exit = changed(loop.exit, done=ending)
    usage, sources = Usage(program, variables), predecessors(all_blocks(program))
    plans = []
    for loop in loops:
        done = endings[loop.head]
        is_seen = usage.is_wanted(loop.counter, done)
        is_while = loop.exit.places[-1] in assigned or (is_seen and not _last(loop))
        body = [] if is_while else _private_body(loop, usage, sources)
        plans.append((loop, is_while, body, is_seen))
    for loop, is_while, body, is_seen in plans:
        ending = loop.exit.done
        ending.statements.clear()
        if is_seen and not is_while:
            last = Value(Const(_last(loop)[0])).stored_as(loop.counter.type)
            ending.statements.append(
                Assign((loop.counter,), (last,), places=loop.exit.places)
            )
        if body:
            loop.counter = with_plain_counter(loop.counter, body)
            loop.head.exit = changed(loop.exit, target=loop.counter)
    for loop, is_while, _, _ in plans:
        # An enclosing loop may have changed how the bounds are written.
        (loop.call,) = _machine_loops(loop.start)
        if is_while:
            _as_while(loop)
        else:
            loop.run_over(_items(loop))


def _for_loops(program: Program) -> list[ForLoop]:
    loops = []
    for block in all_blocks(program):
        for call in _machine_loops(block):
            (head,) = successors(block)
            assert isinstance(head.exit, Iterate) and isinstance(head.exit.target, Cell)
            loops.append(ForLoop(block, head, call, head.exit.target))
    return loops


def _machine_loops(block: Block) -> list[Apply]:
    calls = (machine_call(expr, "range", "count") for expr in mentions([block]))
    return list(filter(None, calls))


def _whole(value: Expr) -> int | None:
    match value:
        case Const(int(whole)) if value.type == INT:
            return whole
    return None


def _last(loop: ForLoop) -> Sequence[int]:
    """What the variable holds afterwards, if that is known."""
    start, limit, step = map(_whole, _bounds(loop.call))
    if start is None or limit is None or not step:
        return ()
    return (start + step * len(range(start, limit + (1 if step > 0 else -1), step)),)


def _private_body(
    loop: ForLoop, usage: Usage, sources: Mapping[Block, list[Block]]
) -> list[Block]:
    """The blocks that see the counter, if it is whole and nothing else sees it."""
    start, _, step = _bounds(loop.call)
    counter, head = loop.counter, loop.head
    if counter.type == INT or not (Value(start).native and _whole(step)):
        return []
    if not usage.is_free(counter):
        return []

    def seeing(block: Block) -> list[Block]:
        onward = (to for to in successors(block) if to is not head)
        return [to for to in onward if usage.is_wanted(counter, to)]

    first = loop.exit.body
    body = reachable([first], seeing)
    accesses = [usage.access(node) for block in body for node in nodes_of(block)]
    called = (n for a in accesses for n in filter(None, [a.call, *a.inner_calls]))
    returns = any(
        not successors(block) and any(counter in o for o in usage.outputs.values())
        for block in body
    )
    if returns or any(counter in usage.inputs[name] for name in called):
        return []
    is_entered = any(s not in body for b in body - {first} for s in sources[b])
    is_stored = any(counter in access.stores for access in accesses)
    return [] if is_entered or is_stored else list(body)


def _items(loop: ForLoop) -> Expr:
    start, limit, step = _bounds(loop.call)
    more = [step] * (step != ONE)
    if loop.counter.type != INT:
        return apply(STEPS, Value(start).boxed, limit, *more)
    stride = _whole(step)
    if not stride or not Value(limit).native:
        return function("span", "range", start, limit, *more)
    stop = _plus(limit, 1 if stride > 0 else -1)
    first = [start] * (start != Const(0) or bool(more))
    return function("range", "range", *first, stop, *more)


def _plus(value: Expr, amount: int) -> Expr:
    match value:
        case Const(int(whole)):
            return Const(whole + amount)
        case Apply(Op(Form.INFIX, "+" | "-" as sign), (left, Const(int(whole)))):
            return _plus(left, amount + (whole if sign == "+" else -whole))
    op = Op(Form.INFIX, "+" if amount > 0 else "-", INT)
    return apply(op, value, Const(abs(amount))) if amount else value


def _as_while(loop: ForLoop) -> None:
    counter, exit, builder = loop.counter, loop.exit, Builder()
    start, *bounds = _bounds(loop.call)
    loop.start.statements.pop()
    builder.start(loop.start, exit.places[-1])
    # The bounds may name the variable, so it is set last.
    first = builder.keep(Value(start).stored_as(counter.type))
    limit, step = (
        value if is_constant(value) else _kept(builder, value, f"{counter.key}_{noun}")
        for value, noun in zip(bounds, ("limit", "step"), strict=True)
    )
    builder.assign(counter, first)
    test = builder.new_block()
    builder.jump(test)
    builder.start(test)
    builder.branch(_goes_on(counter, limit, step), exit.body, exit.done)
    # Every NEXT leads to the head.
    loop.head.order = max(exit.done.order - 1, loop.head.order)
    builder.start(loop.head)
    builder.assign(counter, _stepped(counter, step))
    builder.jump(test)


def _kept(builder: Builder, value: Expr, name: str) -> Local:
    assert builder.place
    local = Local(name, value.type, builder.place.index + 1)
    builder.assign(local, value)
    return local
