"""Number entry, resolved at compile time.

    05 1    06 .    07 5    08 EEX    09 3    10 CHS        x = 1.5e-3

Only the person can leave a number open for the program to go on with, so only steps
at an entry are left to the run time:

    01 3    02 +                                            m.key_in("3")
"""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass

from transpile.ir.nodes import Const
from transpile.machines.rpn.hp25.listing import HP25Listing
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS, Entry
from transpile.runtime.rpn.hp25.number import Fault, Number


@dataclass(frozen=True)
class KeyedNumber:
    steps: range
    literal: Const
    minus_zero: bool = False
    fault: str = ""
    """If it is out of range: the error, at its last step."""


def keyed_number(listing: HP25Listing, first: int) -> KeyedNumber:
    """The number that starts at this step. A jump into its middle starts another."""
    entry, end = Entry(), first
    while entry.takes(listing.step(end).name):
        entry.add_key(listing.step(end).name)
        end += 1
        try:
            value = Number(entry.keyed())
        except Fault as overflow:
            shown = Const(float(overflow.result.value))
            return KeyedNumber(range(first, end), shown, fault=overflow.name)
        if entry.keyed() and value == 0:
            return KeyedNumber(range(first, end), Const(0), fault="underflow")
    return KeyedNumber(range(first, end), _literal(entry), entry.minus_zero)


def _literal(entry: Entry) -> Const:
    value = entry.keyed()
    if entry.exponent:
        mantissa = re.sub(r"^0+(?=[0-9])|\.$", "", entry.mantissa)
        exponent = f"{'-' * entry.negative_exponent}{int(entry.exponent)}"
        spelling = f"{'-' * entry.negative}{mantissa}e{exponent}"
        return Const(float(value), spelling=spelling)
    if value == int(value):
        return Const(int(value))
    return Const(float(value), spelling=f"{value:f}")


def opening_keys(listing: HP25Listing, entry: int) -> tuple[range, str]:
    """The steps at an entry that an open number would take, spelled as an input."""
    end = entry
    while listing.step(end).name in NUMBER_KEYS | {"CHS"}:
        end += 1
    names = [listing.step(step).name for step in range(entry, end)]
    words = []
    for _, group in itertools.groupby(names, len):
        keys = list(group)
        is_number = len(keys[0]) == 1 and keys.count(".") <= 1
        words += ["".join(keys)] if is_number else keys
    return range(entry, end), " ".join(words)
