"""Points, lines and the ROM's curves. (0, 0) is at the bottom left."""

from __future__ import annotations

from typing import NamedTuple

from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import Number, Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.spectrum.colours import INVERSE_ON, OVER_ON, colour_cell
from transpile.runtime.basic.spectrum.memory import ATTRIBUTES, COORDS, P_FLAG, PIXELS
from transpile.runtime.basic.timing import takes

PIXEL_ROWS = [
    PIXELS + 32 * (down & 192) + 256 * (down & 7) + 4 * (down & 56)
    for down in range(175, -1, -1)
]


class Vector(NamedTuple):
    x: Number
    y: Number


class Chords(NamedTuple):
    """How a curve is cut up."""

    number: int
    turn: Number
    half_sine: Number


def pixel_address(x: int, y: int) -> int:
    if y > 175:
        raise Report("B")
    return PIXEL_ROWS[y] + (x >> 3)


@takes(0.00025)
def plot_pixel(memory: bytearray, x: int, y: int) -> None:
    memory[COORDS], memory[COORDS + 1] = x, y
    address, bit, flags = pixel_address(x, y), 128 >> (x & 7), memory[P_FLAG]
    pixels = memory[address] if flags & OVER_ON else memory[address] & ~bit
    memory[address] = pixels if flags & INVERSE_ON else pixels ^ bit
    colour_cell(memory, ATTRIBUTES + 32 * (175 - y >> 3) + (x >> 3))


def plot_point(memory: bytearray, x: Numeric, y: Numeric) -> None:
    plot_pixel(memory, abs(signed_byte(x)), abs(signed_byte(y)))


def draw_line(memory: bytearray, across: Numeric, up: Numeric) -> None:
    dx, dy = signed_byte(across), signed_byte(up)
    diagonal = -1 if dx < 0 else 1, -1 if dy < 0 else 1
    straight = (diagonal[0], 0) if abs(dx) >= abs(dy) else (0, diagonal[1])
    short, long = sorted((abs(dx), abs(dy)))
    x, y, error = memory[COORDS], memory[COORDS + 1], long // 2
    for _ in range(long):
        error += short
        step_x, step_y = diagonal if error >= long else straight
        error %= long
        x, y = x + step_x, y + step_y & 255
        if not 0 <= x <= 255:
            raise Report("B")
        plot_pixel(memory, x, y)


def draw_circle(
    maths: Maths, memory: bytearray, centre: Vector, radius: Number
) -> None:
    size = abs(radius)
    if size.value >= 1:
        chords = _chords(maths, size, maths.pi * 2)
        half_chord = size * chords.half_sine
        if half_chord.value >= 0.5:
            start = Vector(centre.x + size, centre.y - half_chord)
            memory[COORDS], memory[COORDS + 1] = (
                whole(start.x, 255),
                whole(start.y, 255),
            )
            first = Vector(maths.num(0), half_chord * 2)
            return _draw_chords(maths, memory, chords, start, first, start)
    return plot_point(memory, *centre)


def draw_arc(maths: Maths, memory: bytearray, way: Vector, angle: Number) -> None:
    half_sine = maths.sin(angle * maths.exact(0.5))
    size = abs((abs(way.x) + abs(way.y)) / half_sine) if half_sine else half_sine
    if size.value < 1:
        return draw_line(memory, *way)
    chords = _chords(maths, size, angle)
    scale = chords.half_sine / half_sine
    a, b, lean = way.x * scale, way.y * scale, (angle - chords.turn) * maths.exact(0.5)
    first = Vector(
        b * maths.sin(lean) + a * maths.cos(lean),
        b * maths.cos(lean) - a * maths.sin(lean),
    )
    if (abs(first.x) + abs(first.y)).value < 1:
        return draw_line(memory, *way)
    start = Vector(maths.num(memory[COORDS]), maths.num(memory[COORDS + 1]))
    end = Vector(start.x + way.x, start.y + way.y)
    return _draw_chords(maths, memory, chords, start, first, end)


def _chords(maths: Maths, size: Number, angle: Number) -> Chords:
    wanted = abs(angle / (2 / maths.sqr(size)))
    number = min(252, (whole(wanted) & ~3) + 4) if wanted.value < 256 else 252
    turn = angle / number
    return Chords(number, turn, maths.sin(turn * maths.exact(0.5)))


def _draw_chords(
    maths: Maths,
    memory: bytearray,
    chords: Chords,
    start: Vector,
    first: Vector,
    end: Vector,
) -> None:
    square = chords.half_sine * chords.half_sine
    s, c = maths.sin(chords.turn), -(square + square - 1)
    (x, y), (dx, dy) = start, first
    for _ in range(chords.number - 1):
        x, y = x + dx, y + dy
        draw_line(memory, x - memory[COORDS], y - memory[COORDS + 1])
        dx, dy = dx * c - dy * s, dx * s + dy * c
    draw_line(memory, end.x - memory[COORDS], end.y - memory[COORDS + 1])
