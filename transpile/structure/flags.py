"""Flags that carry a jump past code that it must skip."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from transpile.ir.names import Namespace, identifier
from transpile.ir.nodes import Apply, Block, Local
from transpile.ir.ops import BOOL
from transpile.structure.tree import (
    EMPTY,
    Code,
    If,
    Item,
    SetFlag,
    choose,
    goto,
    replace_gotos,
    sequence,
    with_parts,
)


class Flags:
    """One for each target. It is true only while a jump there is under way."""

    def __init__(self) -> None:
        self._names = Namespace()
        self._flags: dict[Block, Local] = {}

    def flag(self, target: Block) -> Local:
        if target not in self._flags:
            name = self._names.claim(f"to_{identifier(target.name)}")
            self._flags[target] = Local(name, BOOL)
        return self._flags[target]

    def of(self, targets: Iterable[Block]) -> set[Local]:
        return {self._flags[target] for target in targets if target in self._flags}

    def retire(self, target: Block, code: Code) -> None:
        """For code whose jumps end in a copy of the target, with the flag still up."""
        if self._flags.get(target) in code.flags:
            del self._flags[target]

    def raising(self, target: Block) -> Code:
        return Code(SetFlag(self.flag(target), True))

    def running_on(
        self,
        code: Code,
        target: Block,
        others: Collection[Block],
        kept: Collection[Block] = (),
    ) -> Code:
        """The code, with its jumps as running off its end: to others, under a flag."""
        return replace_gotos(
            self.uncleared(code, others),
            {target, *others}.difference(kept),
            lambda block: EMPTY if block is target else self.raising(block),
        )

    def around(self, code: Code, targets: Collection[Block], rest: Code) -> Code:
        """Clears the flags, runs the code, and goes to `rest` unless one is raised."""
        for target in targets:
            rest = choose(self.flag(target), goto(target), rest, ())
        clearing = [SetFlag(self.flag(target), False) for target in targets]
        return sequence([*clearing, *code], rest)

    def direct(self, code: Code) -> Code:
        """With plain jumps again for the flags that lead out of the code."""
        leaving = {
            f: target for target, f in self._flags.items() if target in code.gotos
        }
        return _unflagged(code, leaving)

    def uncleared(self, code: Code, targets: Collection[Block]) -> Code:
        """The code without its own clearing of flags that are now cleared before it."""
        flags = self.of(targets)
        items = []
        while not code.flags.isdisjoint(flags):
            item = code.first
            if not (
                isinstance(item, SetFlag) and item.flag in flags and not item.value
            ):
                items.append(with_parts(item, lambda p: self.uncleared(p, targets)))
            code = code.rest
        return sequence(items, code)


def _unflagged(code: Code, targets: Mapping[Local, Block]) -> Code:
    if not targets:
        return code
    items: list[Item] = []
    for item in code:
        match item:
            case SetFlag(flag, raised) if flag in targets:
                kept = goto(targets[flag]) if raised else EMPTY
            case If(Local() as flag, _, lowered) if flag in targets:
                kept = _unflagged(lowered, targets)
            case If(Apply(_, (Local() as flag,)), lowered, _) if flag in targets:
                kept = _unflagged(lowered, targets)
            case _:
                kept = Code(with_parts(item, lambda part: _unflagged(part, targets)))
        items += kept
        if not kept.falls:
            break
    return sequence(items)
