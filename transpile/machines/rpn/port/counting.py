"""Turns a loop that ends in ISG or DSE into a `for`, and an empty one into a sleep.

while True:                             for n in counting(dse, x):
    total += n                              total += n
    n, more = dse(n)
    if not more: break

Where the body has no use for the counter's decimals, it counts in a `range` of ints.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from transpile.analysis.graphs import blocks_of, predecessors, reachable
from transpile.analysis.liveness import liveness
from transpile.ir.builder import Builder, apply
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Branch,
    Cell,
    Const,
    Do,
    Expr,
    Function,
    Global,
    Jump,
    Local,
    Program,
)
from transpile.ir.ops import ANY, FAILS, INT, NONE, PURE, Form, Op, touching
from transpile.ir.summary import effects_of, summary
from transpile.ir.walk import (
    changed,
    nodes_of,
    operands,
    redirect,
    rename,
    rewrite_block,
    set_nodes,
    subexpressions,
    successors,
)
from transpile.machines.rpn.lower.ops import BOX, CUTTING, RANGE, literal, range_call
from transpile.machines.rpn.port.copies import constant_in
from transpile.passes.dead import drop_dead_values
from transpile.passes.jumps import straighten
from transpile.port.delays import sleep_for_delays
from transpile.port.rewriting import mentions
from transpile.runtime.rpn.counting import SECONDS_A_TURN, dse_range, isg_range

RANGES = {"isg": isg_range, "dse": dse_range}
COUNTING = Op(Form.FUNCTION, "counting", ANY, FAILS)
COUNTER, INDEX = "counter", "count"
SLEEP = Op(Form.FUNCTION, "sleep", NONE, touching("", "outside"))
DURATION = Op(Form.FUNCTION, "duration", "float", FAILS)
SECONDS_A_COUNTDOWN = 2 * SECONDS_A_TURN  # an estimate, for a loop of four steps


def find_counted_loops(program: Program) -> None:
    """Follows `coalesce_locals`, which gives each counter one name."""
    for function in program.functions:
        while any(_as_for(function, block) for block in blocks_of(function)):
            straighten([function])
        _count_in_fields(function)
        _sleep_for_countdowns(function)
    sleep_for_delays(program, _sleep)


def _sleep_for_countdowns(function: Function) -> None:
    """`50`, then a loop of `1 - x≠0`: the HP-25 has no DSE."""
    blocks = blocks_of(function)
    sources = predecessors(blocks)
    for loop in blocks:
        ways_in = [block for block in sources[loop] if block is not loop]
        if len(ways_in) != 1 or not isinstance(ways_in[0].exit, Jump):
            continue
        match ways_in[0].statements[-1:], loop.statements, loop.exit:
            case (
                [Assign((Local() as n,), (Apply(box, (Const(int(turns)),)),))],
                [Assign(targets, (Apply(Op(name="-"), (counted, Const(1))),))],
                Branch(Apply(Op(name=sign), (tested, Const(0))), then, otherwise),
            ) if box.boxes and turns > 0 and {*targets, counted, tested} == {n}:
                if (sign, loop) in (("!=", then), (">", then), ("==", otherwise)):
                    seconds = Const(round(turns * SECONDS_A_COUNTDOWN, 1))
                    places = loop.statements[0].places + loop.exit.places
                    loop.statements = [Do(apply(SLEEP, seconds), places=places)]
                    loop.statements.append(Assign((n,), (literal(0),)))
                    loop.exit = Jump(otherwise if then is loop else then)
                    drop_dead_values(function)
    straighten([function])


def _count_in_fields(function: Function) -> None:
    """`state.n, more = dse(state.n)`, with no local on the way."""
    blocks = blocks_of(function)
    reads = Counter(r for b in blocks for n in nodes_of(b) for r in summary(n).reads)
    for block in blocks:
        match block.statements[-2:]:
            case [
                Assign((Local() as value, more), (Apply(op),)) as count,
                Assign((Cell() as field,), (stored,)),
            ] if op.name in RANGES and stored == value and reads[value] == 1:
                block.statements[-2:] = [changed(count, targets=(field, more))]


def _as_for(function: Function, foot: Block) -> bool:
    """Tells whether it has changed anything."""
    match foot.statements[-1:], foot.exit:
        case [
            Assign((Local() as counter, Local() as more), (Apply(op, (same,)),))
        ], Branch(tested, head, done) if (
            op.name in RANGES and same == counter and tested == more
        ):
            blocks = blocks_of(function)
        case _:
            return False
    sources, live = predecessors(blocks), liveness(blocks)
    body = reachable([foot], lambda block: [] if block is head else sources[block])
    nodes = [node for block in body for node in nodes_of(block)]
    ways_in = [block for block in sources[head] if block not in body]
    if (
        function.entry in body - {head}
        or done in body
        or len(sources[head]) != len(ways_in) + 1
        or not live[done].isdisjoint([counter, more])
        or more in live[head]
        or sum(counter in summary(node).assigns for node in nodes) > 1
    ):
        return False
    if counter in function.parameters or not (counter.named or counter.name == COUNTER):
        _rename_counter(function, counter)
        return True
    count = foot.statements.pop()
    foot.exit = Jump(head, places=count.places + foot.exit.places)
    live = liveness(blocks)
    is_read = counter in live[head]
    # A way out of the loop may take the counter along.
    reading = reachable(
        [head], lambda b: [to for to in successors(b) if counter in live[to]]
    )
    is_private = all(set(sources[b]) <= reading for b in reading - {head}) and not any(
        counter in summary(node).assigns for b in reading for node in nodes_of(b)
    )
    builder = Builder()
    builder.start(opening := Block(head.name, head.order), *count.places[-1:])
    first = _first_value(counter, ways_in) or counter
    target, items = counter, apply(COUNTING, Global(op.name), first)
    if not is_read:
        target = Local("turn", ANY, -foot.order - 1)
        items = _counts(op.name, first)
    elif is_private and _needs_only_counts(counter, first, reading):
        outside = mentions(block for block in blocks if block not in reading)
        taken = {each.name for each in outside if isinstance(each, Local)}
        name = counter.name if counter.named and counter.name not in taken else INDEX
        target = Local(name, INT, -foot.order - 1, named=True)
        items = _counts(op.name, first)
        _read_counts(counter, target, items, reading)
    loop = builder.loop_over(target, items, head, done)
    _own_iterator(opening, loop, foot.order)
    for block in ways_in:
        redirect(block, {head: opening})
    if function.entry is head:
        function.entry = opening
    foot.exit = changed(foot.exit, target=loop)
    return True


def _rename_counter(function: Function, old: Local) -> None:
    """It is no level of the stack, and a `for` should not hide a parameter."""
    new = Local(COUNTER, old.type, old.version)
    for block in blocks_of(function):
        set_nodes(block, [rename(node, {old: new}) for node in nodes_of(block)])
    if old in function.parameters:
        entry, copy = function.entry, Assign((new,), (old,))
        function.entry = Block(entry.name, entry.order, [copy], Jump(entry))


def _own_iterator(opening: Block, loop: Block, number: int) -> None:
    (made,) = opening.statements
    assert isinstance(made, Assign)
    iterator = changed(made.targets[0], version=-number - 1)
    opening.statements = [changed(made, targets=(iterator,))]
    loop.exit = changed(loop.exit, iterator=iterator)


def _first_value(counter: Local, ways_in: list[Block]) -> Expr | None:
    """Takes it out of a statement before the loop, if it can be moved to there."""
    if len(ways_in) != 1 or not isinstance(ways_in[0].exit, Jump):
        return None
    statements, changing = ways_in[0].statements, set[Local]()
    passed = PURE
    for number, node in reversed(list(enumerate(statements))):
        reads, assigns, effects = summary(node)
        if isinstance(node, Assign) and counter in node.targets:
            if len(node.targets) != len(node.values):
                break
            others = dict(zip(node.targets, node.values, strict=True))
            first = others.pop(counter)
            rest = changed(node, targets=(*others,), values=(*others.values(),))
            changing.update(summary(rest).assigns)
            moves = effects_of(first).commutes_with(passed | summary(rest).effects)
            if not moves or not changing.isdisjoint(subexpressions([first])):
                break
            statements[number : number + 1] = [rest] * bool(others)
            return first
        if counter in reads + assigns:
            break
        changing.update(assigns)
        passed |= effects
    return None


def _counts(step: str, first: Expr) -> Apply:
    if (number := constant_in(first)) is None:
        return apply(Op(Form.FUNCTION, RANGES[step].__name__, ANY, FAILS), first)
    return range_call(RANGES[step](number))


def _needs_only_counts(counter: Local, first: Expr, blocks: set[Block]) -> bool:
    """Whether it has no decimals, or these blocks cut them off."""
    nodes = [node for block in blocks for node in nodes_of(block)]
    parts = list(subexpressions(part for node in nodes for part in operands(node)))
    cut = sum(_cuts(part, counter) for part in parts)
    number = constant_in(first)
    is_whole = number is not None and number % 1 == 0 and abs(number) < 1e10
    return is_whole or cut == parts.count(counter)


def _cuts(expr: Expr, counter: Expr) -> bool:
    return (
        isinstance(expr, Apply) and expr.op.name in CUTTING and expr.args == (counter,)
    )


def _read_counts(
    counter: Local, count: Local, items: Apply, blocks: set[Block]
) -> None:
    boxed, counts = apply(BOX, count), _range_of(items)

    def change(expr: Expr) -> Expr:
        if isinstance(expr, Apply) and _cuts(expr, boxed):
            if expr.op.name == "int_part":
                return apply(replace(BOX, noun=expr.op.noun), count)
            is_address = counts and min(counts[0], counts[-1]) >= 0
            return count if is_address else apply(expr.op, count)
        return boxed if expr == counter else expr

    for block in blocks:
        rewrite_block(block, change)


def _range_of(items: Expr) -> range | None:
    if not isinstance(items, Apply) or items.op != RANGE:
        return None
    bounds = (end.value for end in items.args if isinstance(end, Const))
    return range(*(end for end in bounds if isinstance(end, int)))


def _sleep(items: Expr) -> Expr:
    turns = _range_of(items)
    seconds = Const(round(len(turns or ()) * SECONDS_A_TURN, 1))
    return apply(SLEEP, seconds if turns else apply(DURATION, items))
