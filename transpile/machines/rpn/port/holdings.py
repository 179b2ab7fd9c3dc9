"""What the stack's levels hold as a program runs: leftovers, used values or new ones.

This tells a routine's results, "X; then any level that was computed and never used",
and what the program has ready at each stop.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.analysis.liveness import liveness
from transpile.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Do,
    Expr,
    Function,
    Local,
    Program,
    Return,
)
from transpile.ir.summary import summary
from transpile.ir.walk import Node, called_by, nodes_of, successors
from transpile.machines.rpn.lower.stack import LEVELS
from transpile.machines.rpn.port.stops import (
    CLEAR_DISPLAY,
    KEYED,
    PAUSE,
    SHOW,
    Stop,
    stop_in,
)

# A leftover's tag is negative, and a new value's from NEW up. Its copies share the tag.
USED, STORED, SHOWN, NEW = range(4)
LEFT_IN_X = -1
Tags = dict[Local, int]
MOST_HOLDINGS = 12
COUNTING = "isg", "dse"
SHOWING = (SHOW.name, PAUSE.name, "write", "append")


class Holding(NamedTuple):
    tags: tuple[tuple[Local, int], ...]
    has_message: bool
    """The display shows something other than X."""


class Visit(NamedTuple):
    call: tuple[str, Holding]
    """The function, and how it was entered."""
    block: Block
    start: int
    holding: Holding


AT_REST = Holding(
    tuple((level, LEFT_IN_X - n) for n, level in enumerate(LEVELS)), False
)


class Holdings:
    """Follows each routine once for each way in which it is entered."""

    def __init__(
        self, program: Program, starts: list[Function], stops: Mapping[int, Stop]
    ) -> None:
        self.stops = stops
        self.bare_pauses: set[int] = set()
        """The ids of those that can show X, since no message is up."""
        self.giving: set[Block] = set()
        """Those that can return with more than leftovers under a message."""
        self._entries = {f.name: f.entry for f in program.functions}
        self._live = liveness(all_blocks(program))
        # In order, so that the bound falls alike on every run.
        self._ends: dict[tuple[str, Holding], dict[Holding, None]] = defaultdict(dict)
        self._callers: dict[tuple[str, Holding], dict[Visit, None]] = defaultdict(dict)
        self._met: dict[object, set[Holding]] = defaultdict(set)
        pending = [Visit((f.name, AT_REST), f.entry, 0, AT_REST) for f in starts]
        seen: set[Visit] = set()
        while pending:
            if (visit := pending.pop()) not in seen:
                seen.add(visit)
                pending += self._follow(visit)

    def results(self, start: Function) -> list[Local]:
        levels: set[Local] = set()
        nodes = (node for block in blocks_of(start) for node in nodes_of(block))
        is_idle = all(summary(node).effects.removable for node in nodes)
        for end in self._ends[start.name, AT_REST]:
            tags = [tag for _, tag in end.tags]
            # A leftover counts where no input was used up, as after a lone X<>Y.
            is_kept = LEFT_IN_X in tags[1:4] or is_idle
            if tags[0] > USED or (not end.has_message and (tags[0] == USED or is_kept)):
                levels.add(KEYED[0])
            for n, level in enumerate(KEYED):
                if tags[n] >= NEW and tags[n] not in tags[:n]:
                    levels |= {KEYED[0], level}
        return [level for level in KEYED if level in levels]

    def _follow(self, visit: Visit) -> Iterator[Visit]:
        block, tags = visit.block, dict(visit.holding.tags)
        message = visit.holding.has_message
        for number, node in enumerate(nodes_of(block)[visit.start :], visit.start):
            if isinstance(call := called_by(node), Call):
                entered = self._bounded(call.function, _holding(tags, message))
                callee = call.function, entered
                after = visit._replace(start=number + 1)
                self._callers[callee][after._replace(holding=AT_REST)] = None
                yield Visit(callee, self._entries[call.function], 0, entered)
                if node is not block.exit:
                    yield from [after._replace(holding=e) for e in self._ends[callee]]
                return
            if isinstance(node, Return):
                end = _holding(tags, message)
                if (
                    not message
                    or any(tags[v] >= NEW for v in KEYED)
                    or tags[KEYED[0]] > USED
                ):
                    self.giving.add(block)
                if end not in self._ends[visit.call]:
                    self._ends[visit.call][end] = None
                    callers = self._callers[visit.call]
                    yield from (caller._replace(holding=end) for caller in callers)
            else:
                message = self._step(node, tags, message)
        for target in successors(block):
            holding = _holding(tags, message, self._live[target])
            holding = self._bounded((visit.call, target), holding)
            yield Visit(visit.call, target, 0, holding)

    def _bounded(self, point: object, holding: Holding) -> Holding:
        """Where too many ways meet, all but X are taken to have been used."""
        met = self._met[point]
        if len(met) < MOST_HOLDINGS:
            met.add(holding)
        if holding in met:
            return holding
        x = dict(holding.tags)[KEYED[0]]
        return _holding({KEYED[0]: max(x, USED)}, holding.has_message)

    def _step(self, node: Node, tags: Tags, has_message: bool) -> bool:
        reads = summary(node).reads
        if found := stop_in(node):
            _mark(tags, reads, SHOWN)
            self._stop(self.stops[found[0]], tags, has_message or bool(found[2]))
            return False
        match node:
            case Do(Apply(op)) if op == CLEAR_DISPLAY:
                return False
            case Do(Apply(op)) if op == PAUSE and has_message:
                return True
            case Do(Apply(op)) if op.name in SHOWING:
                if op == PAUSE:
                    self.bare_pauses.add(id(node))
                _mark(tags, reads, SHOWN)
                return has_message or op == SHOW
        values = node.values if isinstance(node, Assign) else ()
        is_pair = isinstance(node, Assign) and len(values) < len(node.targets)
        copied = [v for v in values if isinstance(v, Local) and not is_pair]
        _mark(tags, [local for local in reads if local not in copied], USED)
        if summary(node).effects.writes:
            _mark(tags, copied, STORED)
        if isinstance(node, Assign):
            old = dict[Expr, int](tags.items())
            newest = max(NEW, *tags.values())
            is_count = isinstance(values[0], Apply) and values[0].op.name in COUNTING
            for n, target in enumerate(node.targets):
                if isinstance(target, Local):
                    new = USED if is_count else newest + 1 + n
                    tags[target] = new if is_pair else old.get(values[n], new)
        return has_message

    def _stop(self, stop: Stop, tags: Tags, has_message: bool) -> None:
        held = [tags[level] for level in KEYED]
        known = max((n + 1 for n, tag in enumerate(held) if tag >= USED), default=0)
        ready = next((n for n, tag in enumerate(held) if tag < SHOWN), len(held))
        seen = (n for n in (1, 2, 3) if held[n] < NEW or held[n] in held[:n])
        stop.known, stop.ready = max(stop.known, known), min(stop.ready, ready)
        stop.unseen = min(stop.unseen, next(seen, len(held)))
        stop.shows_x |= not has_message and held[0] >= USED
        if not stop.takes_nothing:  # Most stops take one number.
            after = [USED, *(min(tag, USED) for tag in held)]
            tags.update(zip(KEYED, after, strict=False))


def _mark(tags: Tags, locals_: Sequence[Local], mark: int) -> None:
    """With their copies."""
    shared = {tags.get(local) for local in locals_} - {USED, STORED, SHOWN}
    tags.update({v: mark for v, tag in tags.items() if tag in shared or v in locals_})


def _holding(
    tags: Tags, has_message: bool, live: frozenset[Local] = frozenset()
) -> Holding:
    """New values are numbered afresh, so that holdings which are alike are equal."""
    new = {mark: mark for mark in range(NEW)}
    kept = []
    for local in *LEVELS, *sorted(live.difference(LEVELS)):
        tag = tags.get(local, USED)
        kept.append((local, tag if tag < USED else new.setdefault(tag, len(new))))
    return Holding(tuple(kept), has_message)
