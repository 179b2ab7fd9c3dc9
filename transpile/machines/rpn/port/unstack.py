"""Turns routines of the whole stack into functions of what they take and give.

    def hyp_steps(x, y, z, t, lastx):           def hyp(y, x):
        ...                                         x, ... = hyp_steps(x, y, 0, 0, 0)
        return x, y, z, t, lastx                    return x

Every level that nothing wants becomes a zero, which the compiler's passes then remove.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.analysis.references import callees
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Const,
    Do,
    Expr,
    Function,
    Jump,
    Local,
    Program,
    Return,
    Transfer,
)
from transpile.ir.summary import effects_of
from transpile.ir.walk import (
    Node,
    called_by,
    changed,
    compact,
    nodes_of,
    rename,
    set_nodes,
    subexpressions,
    successors,
    with_operands,
)
from transpile.machines.rpn.lower.ops import NUMBER, literal
from transpile.machines.rpn.lower.stack import LEVELS
from transpile.machines.rpn.port.depth import is_counted
from transpile.machines.rpn.port.holdings import Holdings
from transpile.machines.rpn.port.stops import CLEAR_DISPLAY, KEYED, PAUSE, Stop, stop_in
from transpile.machines.rpn.port.wants import Wants
from transpile.passes.jumps import straighten
from transpile.port.rewriting import (
    evaluated_by,
    in_text_order,
    rewrite_code,
    rewrite_program,
)
from transpile.structure.tree import Code, Item, Structured, sequence, with_parts

NOTHING = literal(0)
NO_RESULT = Const(None, NUMBER)
"""Stands for each result of a run that ends with a message and nothing else."""


def unstack(
    program: Program,
    starts: Sequence[Function],
    stops: Mapping[int, Stop],
    last_x: Expr,
) -> dict[str, list[int]]:
    """Each start hands its steps to a new routine. Gives the levels of its results."""
    blocks = all_blocks(program)
    for node in (node for block in blocks for node in block.statements):
        if found := stop_in(node):
            stops[found[0]].lifts &= found[1]
    _unshare_returns(blocks)
    blocks = all_blocks(program)
    holdings = Holdings(program, [*starts], stops)
    _settle_displays(blocks, holdings)
    results = {start.name: holdings.results(start) for start in starts}
    _mark_empty_returns(program, [f for f in starts if results[f.name]], holdings)
    wants = Wants(program, results, stops)
    while _count_answers(blocks, wants, stops):
        wants = Wants(program, results, stops)
    for block in blocks:
        pairs = zip(nodes_of(block), wants.after(block), strict=True)
        set_nodes(block, [_trimmed(*pair, block, wants, stops) for pair in pairs])
    for function in program.functions:
        # A routine that starts where others run into it can be the one that they call.
        passed = set()
        while _only_jumps(function.entry) and function.entry not in passed:
            passed.add(function.entry)
            (function.entry,) = successors(function.entry)
    inner = {start.name: f"{start.name}_steps" for start in starts}
    _rename_calls(program, inner)
    for start in starts:
        given = results[start.name]
        taken = wants.taken(start.name, given)
        routine = changed(start, name=inner[start.name], public=False)
        program.functions.insert(program.functions.index(start) + 1, routine)
        depth = max((n + 1 for n, v in enumerate(KEYED) if v in taken), default=0)
        args: list[Expr] = [level if level in taken else NOTHING for level in KEYED]
        args.append(last_x if LEVELS[4] in taken else NOTHING)
        call = Assign(LEVELS, (routine.call(tuple(args)),))
        start.parameters, start.results = KEYED[:depth][::-1], (NUMBER,) * len(given)
        start.entry = Block(start.name, start.entry.order, [call], Return((*given,)))
    return {name: [*map(KEYED.index, given)] for name, given in results.items()}


def _unshare_returns(blocks: list[Block]) -> None:
    """So that each way out has holdings of its own."""
    for block in blocks:
        match block.exit:
            case Jump(Block(statements=[], exit=Return() as end)):
                block.exit = end


def _mark_empty_returns(
    program: Program, starts: list[Function], holdings: Holdings
) -> None:
    """Only in code of a start's own, since a routine's callers may use any level."""
    called = {name for function in program.functions for name in callees(function)}
    owners = Counter(block for each in program.functions for block in blocks_of(each))
    for start in starts:
        for block in () if start.name in called else blocks_of(start):
            is_own = isinstance(block.exit, Return) and owners[block] == 1
            if is_own and block not in holdings.giving:
                block.exit = changed(block.exit, values=(NO_RESULT,) * len(LEVELS))


def with_empty_returns(each: Structured, zero: Expr) -> None:
    """`return None`, where the listing only has a message such as "NO ROOT"."""
    function = each.function

    def is_empty(item: Item) -> bool:
        return isinstance(item, Return) and NO_RESULT in item.values

    def emptied(code: Code) -> Code:
        return sequence(
            changed(item, values=(Const(None),))
            if is_empty(item)
            else with_parts(item, emptied)
            for item in code
        )

    values = (v for item in in_text_order(each.code) for v in evaluated_by(item))
    if NO_RESULT not in subexpressions(values):
        return
    if not function.public or function.tangle:  # Its caller expects numbers.
        each.code = rewrite_code(each.code, lambda e: zero if e == NO_RESULT else e)
    else:
        each.code, given = emptied(each.code), ", ".join(function.results)
        given = f"tuple[{given}]" if function.results[1:] else given
        function.results = (f"{given} | None",)


def _only_jumps(block: Block) -> bool:
    return isinstance(block.exit, Jump) and not block.statements


def _settle_displays(blocks: list[Block], holdings: Holdings) -> None:
    def settled(node: Node) -> list[Node]:
        match node:
            case Do(Apply(op)) if op == CLEAR_DISPLAY:
                return []
            case Do(Apply(op)) if op == PAUSE and id(node) not in holdings.bare_pauses:
                return [with_operands(node, [Apply(PAUSE)])]
        return [node]

    for block in blocks:
        compact(block, settled)


def _count_answers(
    blocks: list[Block], wants: Wants, stops: Mapping[int, Stop]
) -> bool:
    """Tells whether it has found further stops that take nothing."""
    used: dict[int, set[int]] = {line: set() for line in stops}
    for block in blocks:
        for node, wanted in zip(nodes_of(block), wants.after(block), strict=True):
            if found := stop_in(node):
                used[found[0]].update(n for n, v in enumerate(KEYED) if v in wanted)
    found_more = False
    for line, stop in stops.items():
        stop.count = max(used[line], default=-1) + 1
        skips_x = 0 not in used[line] and stop.count <= stop.known
        is_ready = skips_x or stop.count <= stop.ready
        if stop.count > 1 and is_ready and not (stop.is_question or stop.takes_nothing):
            stop.takes_nothing = stop.is_between_results = found_more = True
    return found_more


def _trimmed(
    node: Node,
    wanted: set[Local],
    block: Block,
    wants: Wants,
    stops: Mapping[int, Stop],
) -> Node:
    def only(levels: set[Local]) -> tuple[Expr, ...]:
        return tuple(level if level in levels else NOTHING for level in LEVELS)

    if isinstance(node, Return) and NO_RESULT not in node.values:
        return changed(node, values=only(wants.given(block)))
    if found := stop_in(node):
        return changed(stops[found[0]].statement(found[2]), places=node.places)
    if isinstance(call := called_by(node), Call):
        args = only(wants.taken(call.function, wanted))
        return with_operands(node, [changed(call, args=args)])
    return node


def _rename_calls(program: Program, names: Mapping[str, str]) -> None:
    def change(expr: Expr) -> Expr:
        if isinstance(expr, Call) and expr.function in names:
            return changed(expr, function=names[expr.function])
        return expr

    rewrite_program(program, change)


def order_as_keyed(program: Program) -> None:
    """Routines take their levels as the starts do, X last."""
    private = {f.name: f for f in program.functions if not f.public and not f.tangle}
    for function in private.values():
        function.parameters = function.parameters[::-1]

    def change(expr: Expr) -> Expr:
        if isinstance(expr, Call) and expr.function in private:
            return changed(expr, args=expr.args[::-1])
        return expr

    rewrite_program(program, change)


def merge_starts(program: Program) -> None:
    """A start that takes and gives just what its routine does becomes that routine."""
    straighten(program.functions)
    routines = (f for f in program.functions if not f.public and not is_counted(f))
    private = {f.name: f for f in routines if not f.tangle}
    for start in [f for f in program.functions if f.public]:
        routine = private.get(_forwarded_to(start))
        if routine and len(routine.results) == len(start.results):
            # The keyboard knows a keyword parameter by its name.
            names = {
                old: changed(old, name=own.name, named=True)
                for own, old in zip(start.parameters, routine.parameters, strict=True)
                if own.named
            }
            for block in blocks_of(routine):
                set_nodes(block, [rename(node, names) for node in nodes_of(block)])
            start.entry = routine.entry
            start.parameters = tuple(names.get(old, old) for old in routine.parameters)
            program.functions.remove(private.pop(routine.name))
            _rename_calls(program, {routine.name: start.name})


def give_once(program: Program, levels: dict[str, list[int]]) -> None:
    """A register that was recalled twice is one result. Updates `levels` too."""
    called = {name for function in program.functions for name in callees(function)}
    for start in program.functions:
        if start.name not in levels or start.name in called:
            continue
        exits = {block: block.exit for block in blocks_of(start)}
        returns = {b: exit for b, exit in exits.items() if isinstance(exit, Return)}
        if not returns or any(isinstance(exit, Transfer) for exit in exits.values()):
            continue
        columns = [*zip(*(exit.values for exit in returns.values()), strict=True)]
        kept = [
            n
            for n, column in enumerate(columns)
            if column not in columns[:n] or any(effects_of(v).writes for v in column)
        ]
        start.results = tuple(start.results[n] for n in kept)
        levels[start.name] = [levels[start.name][n] for n in kept]
        for block, exit in returns.items():
            block.exit = changed(exit, values=tuple(exit.values[n] for n in kept))


def _forwarded_to(start: Function) -> str:
    first, *rest = (node for block in blocks_of(start) for node in nodes_of(block))
    call = called_by(first)
    if not isinstance(call, Call) or call.args != start.parameters:
        return ""
    targets = first.targets if isinstance(first, Assign) else ()
    return call.function if rest in ([], [Return(targets)]) else ""
