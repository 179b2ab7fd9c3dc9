"""What an equation can see: its variables, the lists, the clock and RAN#."""

from __future__ import annotations

import datetime
import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from transpile.runtime.solver.arithmetic import (
    EXACT,
    Number,
    fail,
    rounded,
    saturated,
    whole_number,
)
from transpile.runtime.solver.dates import written_date
from transpile.runtime.state import stored_as

Entry = Decimal | float | str


def entered(value: Entry) -> Decimal:
    """A number from a person or a caller, to twelve digits."""
    text = re.sub("[−–]", "-", str(value).strip())
    if not re.fullmatch(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([Ee][-+]?[0-9]+)?", text):
        raise ValueError(f"'{text[:40]}' is no number; write them as 1234.5 or -2E6")
    if len(text.upper().partition("E")[2]) < 8:
        exact = Decimal(text)
        if not exact or -499 <= exact.adjusted() <= 499:
            return saturated(exact)
    raise ValueError(f"{text[:40]} is out of range: exponents run from -499 to 499")


def stored_number(value: object, what: str) -> Decimal:
    """A number in a saved state is a string, as JSON's own would lose digits."""
    return entered(stored_as(str, value, what))


def seeded_state(seed: Entry | None) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(8)) % 10**12 * 1000 + 1
    fraction = entered(seed)
    if not 0 < fraction < 1:
        raise ValueError("a seed lies between 0 and 1, like 0.4711")
    return int(EXACT.scaleb(fraction, 12)) * 1000 + 1


class Variables:
    """Each variable of the equation is an attribute, beside these settings."""

    def __init__(
        self,
        *,
        angle: str = "DEG",
        clock: str | None = None,
        seed: Entry | None = None,
        random: Iterable[Entry] = (),
        lists: Mapping[str, Iterable[Entry]] | None = None,
        flows: Mapping[str, Iterable[tuple[Entry, Entry]]] | None = None,
    ) -> None:
        self.angle_mode = angle.upper()
        if self.angle_mode not in ("DEG", "RAD", "GRAD"):
            raise ValueError("the angle mode is DEG, RAD or GRAD")
        self.stopped_clock = datetime.datetime.fromisoformat(clock) if clock else None
        self.random_state = seeded_state(seed)
        self.given_randoms = tuple(map(entered, random))
        self.solving_for = ""
        self.other_estimate: Decimal | None = None
        self.sum_lists = {
            name.upper(): [entered(value) for value in values]
            for name, values in (lists or {}).items()
        }
        self.flow_lists = {
            name.upper(): [(entered(amount), entered(times)) for amount, times in rows]
            for name, rows in (flows or {}).items()
        }

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Decimal: ...
        def __setattr__(self, name: str, value: Decimal) -> None: ...


def dump_settings(v: Variables) -> dict[str, Any]:
    return {
        "angle": v.angle_mode,
        "random_state": v.random_state,
        "lists": {name: list(map(str, items)) for name, items in v.sum_lists.items()},
        "flows": {
            name: [list(map(str, row)) for row in rows]
            for name, rows in v.flow_lists.items()
        },
    }


def restore_settings(v: Variables, memory: dict[str, Any]) -> None:
    def numbers(items: object, name: str) -> list[Decimal]:
        what = f"the list {name}"
        return [stored_number(each, what) for each in stored_as(list, items, what)]

    def amount_and_times(row: object, name: str) -> tuple[Decimal, Decimal]:
        if len(pair := numbers(row, name)) != 2:
            raise ValueError(f"a flow of {name} is an amount and its times")
        return pair[0], pair[1]

    v.angle_mode = Variables(angle=str(memory.get("angle"))).angle_mode
    v.random_state = stored_as(int, memory.get("random_state"), "the state of RAN#")
    if not 0 < v.random_state < 10**15:
        raise ValueError("the state of RAN# is out of range")
    lists, flows = (
        stored_as(dict, memory.get(k), f"'{k}'") for k in ("lists", "flows")
    )
    v.sum_lists = {name: numbers(items, name) for name, items in lists.items()}
    v.flow_lists = {
        name: [amount_and_times(row, name) for row in stored_as(list, rows, name)]
        for name, rows in flows.items()
    }


def ran(v: Variables) -> Decimal:
    """RAN#: the values given in the setup, and then those of the generator."""
    if v.given_randoms:
        value, v.given_randoms = v.given_randoms[0], v.given_randoms[1:]
        return rounded(value)
    v.random_state = v.random_state * 2_851_130_928_467 % 10**15
    digits = str(v.random_state)
    return rounded(Decimal(f"0.{digits[:12]}E{len(digits) - 15}"))


def local_time(v: Variables) -> datetime.datetime:
    return v.stopped_clock or datetime.datetime.now().astimezone()


def cdate(v: Variables) -> Decimal:
    return written_date(local_time(v))


def ctime(v: Variables) -> Decimal:
    return rounded(Decimal(f"{local_time(v):%H.%M%S}"))


def sum_list(v: Variables, name: str) -> list[Decimal]:
    return v.sum_lists[name] if name in v.sum_lists else fail()


def sizes(v: Variables, name: str) -> Decimal:
    return rounded(len(sum_list(v, name)))


def item(v: Variables, name: str, k: Number) -> Decimal:
    values = sum_list(v, name)
    return rounded(values[whole_number(k, 1, len(values)) - 1])


def cash_flow(v: Variables, name: str, k: Number) -> tuple[Decimal, Decimal]:
    rows = v.flow_lists.get(name, [])
    return rows[whole_number(k, 0, len(rows) - 1)]


def sizec(v: Variables, name: str) -> Decimal:
    return rounded(len(v.flow_lists.get(name) or fail()) - 1)


def flow(v: Variables, name: str, k: Number) -> Decimal:
    return rounded(cash_flow(v, name, k)[0])


def flow_times(v: Variables, name: str, k: Number) -> Decimal:
    return rounded(cash_flow(v, name, k)[1])
