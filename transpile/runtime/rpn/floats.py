"""A calculator's functions on plain floats. A port copies those that it calls."""

from __future__ import annotations

import functools
import math
import random
import time
from collections.abc import Iterator, Sequence
from typing import NoReturn

from transpile.runtime.rpn.counting import counter_fields, isg_range


def past_half(x: float) -> float:
    """So that a half rounds away from zero, where Python would take the even digit."""
    return x * (1 + 1e-14)


class Settings:
    """How numbers are shown, the ALPHA register, and the flags."""

    def __init__(self) -> None:
        self.format, self.alpha = ".4f", ""
        self.flags = {26, 28, 29}
        self.sums = 11

    def fix(self, digits: float) -> None:
        self.format = f".{abs(int(digits))}f"

    def sci(self, digits: float) -> None:
        self.format = f".{abs(int(digits))}E"

    def rnd(self, x: float) -> float:
        return float(format(past_half(x), self.format))

    def numeral(self, x: float, grouping: str = "") -> str:
        """FIX keeps to ten digits, and gives way to SCI where it would show none."""
        x = past_half(x)
        decimals = min(int(self.format[1]), 10 - len(f"{abs(x):.0f}"))
        if "E" in self.format or decimals < 0 or (x and not round(x, decimals)):
            return f"{x:{self.format[:2]}E}"
        return f"{x:{grouping}.{decimals}f}"

    def write(self, *parts: str | float) -> None:
        self.alpha = ""
        self.append(*parts)

    def append(self, *parts: str | float) -> None:
        grouping = "#," * (29 in self.flags)
        words = (p if isinstance(p, str) else self.numeral(p, grouping) for p in parts)
        self.alpha = (self.alpha + "".join(words))[-24:]

    def aleng(self) -> float:
        return len(self.alpha)

    def ashf(self) -> None:
        self.alpha = self.alpha[6:]

    def atox(self) -> float:
        first, self.alpha = self.alpha[:1], self.alpha[1:]
        return ord(first) if first else 0

    def xtoa(self, code: float) -> None:
        self.append(chr(abs(int(code))))

    def posa(self, code: float) -> float:
        return self.alpha.find(chr(abs(int(code))))

    def arot(self, places: float) -> None:
        count = int(places) % (len(self.alpha) or 1)
        self.alpha = self.alpha[count:] + self.alpha[:count]

    def flag(self, number: float) -> bool:
        return abs(int(number)) in self.flags

    def set_flag(self, number: float) -> None:
        self.flags.add(abs(int(number)))

    def clear_flag(self, number: float) -> None:
        self.flags.discard(abs(int(number)))

    def take_flag(self, number: float) -> bool:
        """Tests the flag, and clears it."""
        was_set = self.flag(number)
        self.clear_flag(number)
        return was_set

    def isg(self, register: int) -> bool:
        r[register], more = isg(r[register])
        return more

    def dse(self, register: int) -> bool:
        r[register], more = dse(r[register])
        return more

    def isg_loop(self, register: int) -> Iterator[None]:
        yield
        while self.isg(register):
            yield

    def dse_loop(self, register: int) -> Iterator[None]:
        yield
        while self.dse(register):
            yield

    def clear_registers(self) -> None:
        r[:] = [0.0] * len(r)


calc = Settings()
r = [0.0] * 100


def show(*parts: str | float) -> None:
    """A number, or a text and what follows it."""
    if len(parts) == 1 and not isinstance(parts[0], str):
        print(calc.numeral(parts[0]))
    elif parts:
        calc.write(*parts)
        print(calc.alpha)


def ask_for(
    count: int,
    *parts: str | float,
    earlier: Sequence[float] = (),
    behind: Sequence[float] = (),
) -> list[float]:
    """Numbers with blanks between them. The last of `earlier` make up for too few.

    Anything else is a text for ALPHA.
    """
    show(*parts)
    for result in behind:
        show(result)
    while True:
        try:
            line = input("> ")
            typed = [float(word) for word in line.split()]
        except EOFError:
            raise SystemExit from None
        except ValueError:
            calc.write(line.strip())
            calc.set_flag(23)
            typed = []
        if typed:
            calc.set_flag(22)
        values = [*earlier, *typed]
        if len(values) >= count:
            return values[len(values) - count :]


def ask(
    *parts: str | float,
    default: float | None = None,
    required: bool = False,
    behind: Sequence[float] = (),
) -> float:
    """A number that is shown alone is its own default."""
    if len(parts) == 1 and not isinstance(parts[0], str) and not required:
        default = parts[0]
    earlier = [] if default is None else [default]
    return ask_for(1, *parts, earlier=earlier, behind=behind)[0]


def wait(*parts: str | float, behind: Sequence[float] = ()) -> None:
    ask_for(0, *parts, behind=behind)


def hold(*parts: str | float, behind: Sequence[float] = ()) -> None:
    """Shows a result, and goes on with what it has: a number is refused."""
    show(*parts)
    for result in behind:
        show(result)
    try:
        while input("> ").strip():
            print("The port takes no number here: press Enter alone.")
    except EOFError:
        raise SystemExit from None


def pause(*parts: str | float) -> None:
    show(*parts)
    sleep(1)


def sleep(seconds: float) -> None:
    time.sleep(seconds)


def evaluate(value: object) -> None:
    """For a value that nothing uses, but whose error would stop the program."""


def missing_label(label: object, unported: Sequence[object] = ()) -> NoReturn:
    if label in unported:
        raise ValueError(f"the port has no case for label {label} here")
    raise ValueError(f"there is no label {label}")


def missing_program(label: object, x: float, unported: Sequence[object] = ()) -> float:
    """Stands for a program that the listing calls, and does not hold."""
    missing_label(label, unported)


def ind(address: float) -> int:
    return abs(int(address))


def frac(x: float) -> float:
    return math.modf(x)[0]


def sign(x: float) -> float:
    return -1.0 if x < 0 else 1.0


def percent(base: float, rate: float) -> float:
    return base * rate / 100


def percent_change(old: float, new: float) -> float:
    return 100 * (new - old) / old


def factorial(x: float) -> float:
    if x % 1:
        raise ValueError(f"{x} is no whole number")
    return math.gamma(x + 1)


def deviation(count: float, total: float, squares: float) -> float:
    return math.sqrt(abs((squares - total**2 / count) / (count - 1)))


def to_polar(y: float, x: float, unit: float) -> tuple[float, float]:
    return math.hypot(x, y), math.atan2(y, x) / unit


def to_rectangular(angle: float, radius: float, unit: float) -> tuple[float, float]:
    return radius * math.cos(angle * unit), radius * math.sin(angle * unit)


def to_hours(hms: float) -> float:
    """From h.mmss."""
    hours, rest = divmod(round(abs(hms) * 10_000, 8), 10_000)
    minutes, seconds = divmod(rest, 100)
    return math.copysign(hours + minutes / 60 + seconds / 3600, hms)


def to_hms(hours: float) -> float:
    whole, rest = divmod(round(abs(hours) * 3600, 8), 3600)
    minutes, seconds = divmod(rest, 60)
    return math.copysign(whole + minutes / 100 + seconds / 10_000, hours)


def hms_add(y: float, x: float) -> float:
    return to_hms(to_hours(y) + to_hours(x))


def hms_subtract(y: float, x: float) -> float:
    return to_hms(to_hours(y) - to_hours(x))


def place_sums(calc: Settings, first: float) -> None:
    calc.sums = ind(first)


def clear_sums(calc: Settings) -> None:
    r[calc.sums : calc.sums + 6] = [0.0] * 6


def add_point(calc: Settings, y: float, x: float, weight: int = 1) -> float:
    """Gives the new count."""
    for register, term in enumerate((x, x * x, y, y * y, x * y, 1), calc.sums):
        r[register] += weight * term
    return r[calc.sums + 5]


def remove_point(calc: Settings, y: float, x: float) -> float:
    return add_point(calc, y, x, -1)


def mean(calc: Settings) -> tuple[float, float]:
    x, _, y, _, _, count = r[calc.sums : calc.sums + 6]
    return x / count, y / count


def sdev(calc: Settings) -> tuple[float, float]:
    x, x_squared, y, y_squared, _, count = r[calc.sums : calc.sums + 6]
    return deviation(count, x, x_squared), deviation(count, y, y_squared)


def clear_block(calc: Settings, block: float) -> None:
    """The registers of a counter fff.lllss."""
    for register in isg_range(abs(block)):
        r[register] = 0.0


def time_now(calc: Settings) -> float:
    return float(time.strftime("%H.%M%S"))


def date_now(calc: Settings) -> float:
    return float(time.strftime("%m.%d%Y"))


def set_seed(calc: Settings, seed: float) -> None:
    random.seed(seed)


def random_number(calc: Settings) -> float:
    return random.random()


@functools.lru_cache(maxsize=4096)
def counted(counter: float, direction: int) -> tuple[float, bool]:
    """Of a counter with decimals. Loops come round again, so the counts are kept."""
    before, limit, step = counter_fields(counter)
    count = before + direction * step
    more = count <= limit if direction > 0 else count > limit
    return math.copysign(abs(count) - abs(before) + abs(counter), count), more


def isg(counter: float) -> tuple[float, bool]:
    """The counter's next value, and whether the loop goes on."""
    return counted(counter, 1) if counter % 1 else (counter + 1, counter < 0)


def dse(counter: float) -> tuple[float, bool]:
    """The counter's next value, and whether the loop goes on."""
    return counted(counter, -1) if counter % 1 else (counter - 1, counter > 1)
