"""Memory dumps: sixteen words of fourteen nibbles, the last seven being the program."""

from __future__ import annotations

import re

from transpile.machines.rpn.hp25.listing import EMPTY_STEP
from transpile.machines.rpn.hp25.syntax.notation import STEPS_BY_CODES, spelled_codes
from transpile.runtime.rpn.hp25.keys import Key
from transpile.source import Source

NIBBLES = 16 * 14
FIRST_STEP = 9 * 14
DUMP_LINE = re.compile(
    r"^[^\S\n]*(?:0[0-9a-f],[^\S\n]*){7,}", re.IGNORECASE | re.MULTILINE
)
OTHER_KEYS = (41, 51, 61, 71, 73, 74, 31, 32, 33, 34, 21, 22, 25, 99, 99, 99)
REGISTER_KEYS = ((23,), (24,), (23, 41), (23, 51), (23, 61), (23, 71))
PREFIXES = ((14,), (15,), ())


def is_dump(text: str) -> bool:
    return DUMP_LINE.search(text) is not None


def list_dump(source: Source) -> Source:
    """The program as a listing, under whatever title stands above the dump."""
    text = source.text
    first = DUMP_LINE.search(text)
    title_end = first.start() if first else 0
    cells = list(re.compile(r"[^\s,]+").finditer(text, title_end))

    def fault(cause: str, cell: re.Match[str]) -> Exception:
        before = text[: cell.start()].split("\n")
        return source.error(cause, len(before), len(before[-1]) + 1)

    for cell in cells:
        if not re.fullmatch("0[0-9a-fA-F]", cell[0]):
            raise fault("a memory dump holds only values from 00 to 0f", cell)
    if len(cells) != NIBBLES:
        cause = f"an HP-25 memory dump has {NIBBLES} values, not {len(cells)}"
        raise fault(cause, cells[-1])
    steps = []
    for high, low in zip(cells[FIRST_STEP::2], cells[FIRST_STEP + 1 :: 2], strict=True):
        step = STEPS_BY_CODES.get(_codes(int(high[0], 16), int(low[0], 16)))
        if step is None:
            raise fault(f"no step is stored as {high[0]},{low[0]}", high)
        steps.append(step)
    while steps and steps[-1] == EMPTY_STEP:
        steps.pop()
    if not steps:
        raise source.error("the memory dump holds no program")
    lines = (_listed(number, step) for number, step in enumerate(steps, 1))
    return Source(source.name, text[:title_end] + "".join(lines))


def _codes(high: int, low: int) -> tuple[int, ...]:
    if high >= 10:
        return (*PREFIXES[(high - 10) % 3], low if high <= 12 else OTHER_KEYS[low])
    if low >= 10:
        return (*REGISTER_KEYS[low - 10], high)
    if high < 5:
        return 13, 10 * high + low
    return 14, 6 + high, low


def _listed(number: int, step: Key) -> str:
    return f"{number:02}: {spelled_codes(step.codes):8} : {step}\n"
