"""Gives every block to one function.

Code that several functions reach is copied if it is short, and otherwise becomes a
function that they end by calling. Where such calls would go round in a circle, the
functions on it hand over to each other through `dispatch`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from transpile.analysis.graphs import (
    all_blocks,
    cycles,
    predecessors,
    reverse_postorder,
)
from transpile.analysis.liveness import liveness
from transpile.analysis.references import exported
from transpile.ir.names import Namespace, identifier, in_reading_order, reserved_names
from transpile.ir.nodes import (
    Assign,
    Block,
    Const,
    Do,
    Function,
    Halt,
    Jump,
    Local,
    Program,
    Return,
    Transfer,
)
from transpile.ir.ops import Type
from transpile.ir.summary import weight
from transpile.ir.walk import copy_blocks, redirect, successors
from transpile.passes.jumps import straighten
from transpile.structure.reducible import split_loops

# In lines added: about what a function and its calls would cost.
LARGEST_COPY = 5
# Calls that only carry on must not pile up towards Python's recursion limit.
LONGEST_CHAIN = 40

MANY_WAYS_IN = "a loop is entered at several places, too far apart to copy"
TOO_MANY_JUMPS = "more jumps cross here than flags and functions can untangle"
LONG_CHAIN = "it ends a long chain of routines that run on into each other"


def find_functions(program: Program) -> None:
    _add_entry_blocks(program)
    entries, buried = split_loops(program)
    reason = TOO_MANY_JUMPS if buried else MANY_WAYS_IN
    Separator(program, entries + buried, reason).run()


def promote(program: Program, blocks: Iterable[Block]) -> None:
    """Starts a function at each of the blocks."""
    _add_entry_blocks(program)
    Separator(program, blocks, TOO_MANY_JUMPS).run()


def _add_entry_blocks(program: Program) -> None:
    """Gives each function a first block to which nothing jumps."""
    for function in program.functions:
        entry = function.entry
        function.entry = Block(entry.name, entry.order, [], Jump(entry))


class Separator:
    def __init__(self, program: Program, heads: Iterable[Block], reason: str) -> None:
        self.program = program
        self.reason = reason
        self.required = {*heads, *(function.entry for function in program.functions)}
        self.heads = set(self.required)
        self.functions: dict[Block, Function] = {}

    def run(self) -> None:
        self.find_heads()
        if len(self.heads) > len(self.program.functions):
            self.copy_short_tails()
            self.make_functions()
        straighten(self.program.functions)

    def body(self, head: Block) -> list[Block]:
        return reverse_postorder(
            [head], lambda block: [b for b in successors(block) if b not in self.heads]
        )

    def onward(self, head: Block) -> list[Block]:
        targets = (target for block in self.body(head) for target in successors(block))
        return [t for t in dict.fromkeys(targets) if t in self.heads and t is not head]

    def find_heads(self) -> None:
        blocks = all_blocks(self.program)
        sources = predecessors(blocks)
        owner: dict[Block, Block] = {}
        while True:
            for block in blocks:
                owners = {owner[source] for source in sources[block] if source in owner}
                if len(owners) != 1:
                    self.heads.add(block)
                owner[block] = block if block in self.heads else owners.pop()
            # Only a jump back can have been missed.
            late = {
                b for b in blocks if any(owner[s] is not owner[b] for s in sources[b])
            }
            if late <= self.heads:
                return
            self.heads |= late
            owner.clear()

    def copy_short_tails(self) -> None:
        heads = [block for block in all_blocks(self.program) if block in self.heads]
        users: dict[Block, dict[Block, None]] = defaultdict(dict)
        for head in heads:
            for target in self.onward(head):
                users[target][head] = None
        for head in reversed(heads):
            body = self.body(head)
            lines = sum(map(weight, body))
            if head in self.required or self.onward(head) or cycles(body, successors):
                continue
            if lines <= 1 or lines * (len(users[head]) - 1) <= LARGEST_COPY:
                for user in users[head]:
                    blocks, copy = self.body(user), copy_blocks(body)[head]
                    for block in blocks:
                        redirect(block, {head: copy})
                self.heads.remove(head)

    def make_functions(self) -> None:
        blocks = all_blocks(self.program)
        heads = [block for block in blocks if block in self.heads]
        onward = {head: self.onward(head) for head in heads}
        tangles = self.tangles(blocks, onward)
        self.live = liveness(blocks)
        results = self.results(blocks)
        self.functions = {f.entry: f for f in self.program.functions}
        self.adopt(tangles)
        names = Namespace(reserved_names(self.program))
        for head in sorted(heads, key=lambda head: head.order):
            if head not in self.functions:
                self.functions[head] = function = Function(
                    names.claim(identifier(head.name)),
                    head,
                    in_reading_order(self.live[head]),
                    results.get(head, ()),
                    tangle=tangles.get(head, ""),
                )
                self.program.functions.append(function)
        for head, body in [(head, self.body(head)) for head in heads]:
            calls = {to: self.call(to, to in results) for to in onward[head]}
            for block in body:
                redirect(block, calls)

    def tangles(
        self, blocks: list[Block], onward: dict[Block, list[Block]]
    ) -> dict[Block, str]:
        circles = cycles(onward, onward.__getitem__)
        tangles = {head: self.reason for circle in circles for head in circle}
        # Whatever is cut out of a tangle stays in it.
        transfers = [block for block in blocks if isinstance(block.exit, Transfer)]
        inside = reverse_postorder(transfers, predecessors(blocks).__getitem__)
        tangles |= {block: self.reason for block in inside if block in onward}
        depth: dict[Block, int] = defaultdict(int)
        for head, targets in onward.items():
            if depth[head] > LONGEST_CHAIN:
                tangles.setdefault(head, LONG_CHAIN)
            for target in targets:
                depth[target] = max(depth[target], depth[head] + 1)
        return tangles

    def results(self, blocks: list[Block]) -> dict[Block, tuple[Type, ...]]:
        """For each block from which a function can return."""
        ends = [block for block in blocks if isinstance(block.exit, (Return, Transfer))]
        returning = set(reverse_postorder(ends, predecessors(blocks).__getitem__))
        results: dict[Block, tuple[Type, ...]] = {}

        def unclaimed(block: Block) -> list[Block]:
            return [b for b in successors(block) if b in returning and b not in results]

        for function in self.program.functions:
            reached = reverse_postorder(returning & {function.entry}, unclaimed)
            results |= dict.fromkeys(reached, function.results)
        return results

    def adopt(self, tangles: dict[Block, str]) -> None:
        """Lets a function be the one that others call when they run into its start."""
        fixed = exported(self.program)
        for function in self.program.functions:
            (start,) = successors(function.entry)
            if start not in self.heads or start in self.functions or start in tangles:
                continue
            spare = function.name in fixed and {*function.parameters} - self.live[start]
            if not (spare or function.decorators or function.tangle):
                function.entry = start
                self.functions[start] = function

    def call(self, head: Block, returns: bool) -> Block:
        function = self.functions[head]
        # An argument that is never read is pruned later, whatever it is.
        args = tuple(
            p if p in self.live[head] else Const(None) for p in function.parameters
        )
        block = Block(head.name, head.order)
        results = tuple(
            Local("value", type, -number)
            for number, type in enumerate(function.results, 1)
        )
        call = function.call(args)
        if function.tangle:
            block.exit = Transfer(function.name, args)
        elif not returns:
            block.exit = Halt(call)
        else:
            block.statements.append(Assign(results, (call,)) if results else Do(call))
            block.exit = Return(results)
        return block
