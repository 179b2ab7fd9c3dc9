"""Recognising tangled control flow in what the interpreter really did."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from transpile.analysis.graphs import cycles
from transpile.listing import Listing
from transpile.source import Place

Event = tuple[Place, str] | None
"""What the interpreter carried out, or None where it took an input."""
Events = Sequence[Event]
Tangle = Callable[[Any, Events], bool]
"""Whether the run of a listing shows one kind of tangle."""


def moves(events: Events) -> Iterator[tuple[int, str, int]]:
    """From which place and instruction to which place, with no wait between."""
    for event, following in itertools.pairwise(events):
        if event and following:
            yield event[0].index, event[1], following[0].index


@dataclass(frozen=True)
class Subroutines:
    """The names of a machine's calls and returns, and the tangles that need no more."""

    calls: Collection[str] = ()
    returns: Collection[str] = ()

    def enters_a_loop_twice(self, listing: Listing, events: Events) -> bool:
        """Whether some loop was entered at two places. A call counts as one step."""
        onward: dict[int, set[int]] = defaultdict(set)
        calls = {event[0].index for event in events if event and event[1] in self.calls}
        for start, name, end in set(moves(events)):
            if name not in self.returns and start != end:
                onward[start].add(start + 1 if start in calls else end)
        loops = cycles(list(onward), onward.__getitem__)
        while loops:
            loop = set(loops.pop())
            entries = loop & set().union(*(onward[n] for n in onward.keys() - loop))
            if len(entries) > 1:
                return True
            loops += cycles(loop - (entries or {min(loop)}), onward.__getitem__)
        return False

    def waits_in_a_subroutine(self, listing: Listing, events: Events) -> bool:
        """Whether a call that was made before a wait was returned from after it."""
        pending: set[int] = set()
        waited: set[int] = set()
        for event, following in itertools.pairwise(events):
            if event is None:
                waited |= pending
            elif event[1] in self.calls:
                pending.add(event[0].index + 1)
                waited.discard(event[0].index + 1)
            elif event[1] in self.returns and following:
                if following[0].index in waited:
                    return True
                pending.discard(following[0].index)
        return False
