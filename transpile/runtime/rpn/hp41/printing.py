"""The printer's functions. Each checks its operand even if flag 21 keeps it silent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NoReturn

from transpile.runtime.rpn.errors import MachineError, unsupported
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.display import printed_value, shown_digits, to_text
from transpile.runtime.rpn.hp41.functions import require
from transpile.runtime.rpn.hp41.messages import NONEXISTENT
from transpile.runtime.rpn.hp41.number import AlphaData, Number, fields
from transpile.runtime.rpn.hp41.printer import CELL, LINE_WIDTH, Printer

SUM_NAMES = ("ΣX", "ΣX^2", "ΣY", "ΣY^2", "ΣXY", "N")
PLOT_MARK = "\x01"


def require_printer(m: Mainframe) -> None:
    if not m.printer:
        raise MachineError(NONEXISTENT)


def listening_printer(m: Mainframe) -> Printer:
    """While flag 21 silences a program, one whose paper nobody sees."""
    require_printer(m)
    if m.running and not m.flags[21] or not m.printer:
        return Printer(len)
    if not m.flags[55]:
        raise unsupported("printing while flag 55 is clear")
    return m.printer


def adding_printer(m: Mainframe, takes_columns: bool = False) -> Printer:
    printer = listening_printer(m)
    printer.set_mode(m.print_mode(takes_columns))
    return printer


def count_below(m: Mainframe, limit: int, x: Number | float) -> int:
    require_printer(m)
    require(abs(x.real) < limit)
    return int(abs(x.real))


def print_lines(m: Mainframe, lines: Iterable[str], at_right: bool = False) -> None:
    printer = listening_printer(m)
    for line in lines if printer is m.printer else ():
        m.print_line(line, at_right)


def not_in_this_printer(m: Mainframe, name: str) -> NoReturn:
    require_printer(m)
    raise unsupported(name)


# The buffer


def buffer_alpha(m: Mainframe) -> None:
    adding_printer(m).add_text(m.alpha)


def buffer_value(m: Mainframe, x: Number | float) -> None:
    adding_printer(m).add_text(printed_value(x, m.flags))


def buffer_character(m: Mainframe, x: Number | float) -> None:
    code = count_below(m, 128, x)
    adding_printer(m).add_text(to_text(bytes([code])))


def buffer_column(m: Mainframe, x: Number | float) -> None:
    dots = count_below(m, 128, x)
    adding_printer(m, takes_columns=True).add_column(dots)


def buffer_special(m: Mainframe, x: Number) -> None:
    require_printer(m)
    require(isinstance(x, AlphaData))
    printer = adding_printer(m, takes_columns=True)
    for shift in range(42, -1, -7):
        printer.add_column(_dots_of(x) >> shift & 127)


def build_special(m: Mainframe, y: Number, x: Number) -> Number:
    """Seven columns of seven dots, in the form of alpha data."""
    dots = (_dots_of(y) << 7 | count_below(m, 128, x)) % 2**49
    return AlphaData((1 << 52 | dots).to_bytes(7))


def _dots_of(value: Number) -> int:
    return int.from_bytes(value.data) if isinstance(value, AlphaData) else 0


def skip_cells(m: Mainframe, x: Number | float) -> None:
    count = count_below(m, LINE_WIDTH // CELL, x)
    adding_printer(m).skip_cells(count)


def skip_columns(m: Mainframe, x: Number | float) -> None:
    count = count_below(m, LINE_WIDTH, x)
    adding_printer(m).skip_columns(count)


def print_buffer(m: Mainframe) -> None:
    listening_printer(m).end_line(at_right=False)


def advance_paper(m: Mainframe) -> None:
    """With no printer it does nothing."""
    if m.printer and m.prints():
        m.printer.end_line(at_right=True)


# Whole lines


def print_alpha(m: Mainframe) -> None:
    print_lines(m, [m.alpha])


def print_value(m: Mainframe, x: Number | float) -> None:
    print_lines(m, [f"{printed_value(x, m.flags)}    ***"], at_right=True)


def print_stack(m: Mainframe, t: Number, z: Number, y: Number, x: Number) -> None:
    print_lines(m, _table(m, zip("TZYX", (t, z, y, x), strict=True)))


def print_registers(m: Mainframe) -> None:
    _print_block(m, 0, len(m.registers) - 1)


def print_block(m: Mainframe, x: Number | float) -> None:
    count_below(m, 1000, x)
    _print_block(m, *fields(x, 3))


def _print_block(m: Mainframe, first: int, last: int) -> None:
    numbers = range(first, max(first, last) + 1)
    print_lines(m, _table(m, ((f"R{n:02}", m.rcl(n)) for n in numbers)))


def print_sums(m: Mainframe) -> None:
    require_printer(m)
    sums = m.registers[m.block(m.sums, len(SUM_NAMES))]
    print_lines(m, _table(m, zip(map("{:4}".format, SUM_NAMES), sums, strict=True)))


def _table(m: Mainframe, rows: Iterable[tuple[str, Number]]) -> Iterator[str]:
    yield ""
    yield from (f"{name}= {printed_value(value, m.flags)}" for name, value in rows)


def print_flags(m: Mainframe) -> None:
    flags = m.flags
    angles = "RAD" if flags[43] else "GRAD" if flags[42] else "DEG"
    notation = "FIX" if flags[40] else "ENG" if flags[41] else "SCI"
    status = [f"SIZE= {len(m.registers):03}", f"Σ= {m.sums:02}", angles]
    status.append(f"{notation} {shown_digits(flags)}")
    each = (f"F {n:02}  {'SET' if m.flag(n) else 'CLEAR'}" for n in range(len(flags)))
    print_lines(m, ["", "STATUS:", *status, "", "FLAGS:", *each])


def print_keys(m: Mainframe) -> None:
    lines = [
        f'{key:3} "{name}"' if name in m.programs.labels else f"{key:3} {name}"
        for key in sorted(m.assignments, key=lambda key: (abs(key), -key))
        for name in [m.assignments[key]]
    ]
    print_lines(m, ["", "USER KEYS:" + "NONE" * (not lines), *lines])


# Plots


def plot_registers(m: Mainframe, x: Number) -> None:
    require_printer(m)
    low, high, shape = m.registers[m.block(0, 3)]
    plot(m, x, low, high, shape)


def plot(m: Mainframe, value: Number, low: Number, high: Number, shape: Number) -> None:
    """`shape` is www.aaa: the width in dot columns, and the axis's. Minus has none."""
    count_below(m, LINE_WIDTH + 1, shape)
    (width, axis), span = fields(shape, 3), high.real - low.real
    require(width > 0 and span > 0)

    def column_of(number: float) -> int:
        return int(min(max((number - low.real) / span, 0), 1) * (width - 1) + 0.5)

    mark = max(min(column_of(value.real) - CELL // 2, width - CELL), 0)
    axis = min(axis, width) - 1 if axis else column_of(0)
    marks = {mark: CELL}
    if shape.real > 0 and not mark <= axis < mark + CELL:
        marks[axis] = 1
    printer, column = adding_printer(m), 0
    for start, size in sorted(marks.items()):
        printer.skip_columns(start - column)
        if size == CELL:
            printer.add_text(PLOT_MARK)
        else:
            printer.add_column(127)
        column = start + size
    printer.skip_columns(max(width - column, 0))
    printer.end_line(at_right=True)
