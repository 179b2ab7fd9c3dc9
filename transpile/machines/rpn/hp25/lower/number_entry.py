"""Number entry, resolved at compile time.

    05 1    06 .    07 5    08 EEX    09 3    10 CHS        x = 1.5e-3

Only the person can leave a number open for the program to go on with, so only steps
at an entry are left to the run time:

    01 3    02 +                                            m.key_in("3")
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

from transpile.machines.rpn.lower.flow import Flow
from transpile.runtime.rpn.errors import MachineError
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS, Entry
from transpile.runtime.rpn.hp25.number import Number


class KeyedNumber(NamedTuple):
    end: int
    """The step after it."""
    value: float = 0
    minus_zero: bool = False
    error: str = ""
    """If it is out of range: the error, at its last step."""


def keyed_number(flow: Flow, first: int) -> KeyedNumber:
    """The number that starts at this step. A jump into its middle starts another."""
    entry, end = Entry(), first
    while entry.takes(flow.at(end).name):
        entry.add_key(flow.at(end).name)
        end += 1
        try:
            value = Number.nearest(entry.keyed())
        except MachineError as overflow:
            return KeyedNumber(end, error=overflow.message)
        if entry.keyed() and value == 0:
            return KeyedNumber(end, error="underflow")
    return KeyedNumber(end, float(entry.keyed()), entry.minus_zero)


def opening_keys(flow: Flow, entry: int) -> tuple[int, str]:
    """The steps at an entry that an open number would take: their end, and as input."""
    end = entry
    while flow.at(end).name in NUMBER_KEYS | {"CHS"}:
        end += 1
    names = [flow.at(step).name for step in range(entry, end)]
    words = []
    for length, keys in itertools.groupby(names, len):
        words.append(("" if length == 1 else " ").join(keys))
    return end, " ".join(words)
