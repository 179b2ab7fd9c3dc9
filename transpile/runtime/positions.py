"""Finding the listing's position from Python's own, so that no code keeps a counter.

Line numbers change with a header or a formatter, and the source may not be at hand.
What stays is the order in which a function writes its globals and attributes, and its
bytecode tells that. So positions are keyed by function and by that order.
"""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    import dis

Position = tuple[int, ...]


class PythonLine(NamedTuple):
    """Stands for a position in code that was edited, so that the table does not fit."""

    line: int


def position_text(position: Position) -> str:
    if isinstance(position, PythonLine):
        return f"Python line {position.line}"
    return ":".join(map(str, position))


class Locator(Protocol):
    def of_error(self, error: BaseException) -> Position | None:
        """The innermost place of the listing that the error passed through."""

    def current(self) -> Position | None:
        """The innermost place of the listing that is running now."""

    def is_program(self, frame: FrameType) -> bool:
        """Whether the frame runs the program itself, and not the runtime."""


class NameOrder:
    """The globals and attributes that a function names, in the order of its text."""

    def __init__(self, instructions: Iterable[dis.Instruction]) -> None:
        import dis
        import zlib

        naming = set(dis.hasname)
        # Python may repeat an instruction, but only one name can end at each spot.
        names = {
            (span.end_lineno or 0, span.end_col_offset or 0): instruction.argval
            for instruction in instructions
            if instruction.opcode in naming and (span := instruction.positions)
        }
        self.ends = sorted(names)
        self.checksum = zlib.crc32(" ".join(names[end] for end in self.ends).encode())

    def slot(self, span: dis.Positions) -> int:
        """2n + 1 if name n is the first in the span; 2n if the span lies before it."""
        import bisect

        start = span.lineno or 0, span.col_offset or 0
        end = span.end_lineno or 0, span.end_col_offset or 0
        number = bisect.bisect_right(self.ends, start)
        return 2 * number + (number < len(self.ends) and self.ends[number] <= end)


class PositionTable:
    """`function=checksum`, then rows of `slot,position...`, each good until the next.

    A row of a slot alone has no position, and one with a position of -1 has several.
    """

    def __init__(self, text: str, module: dict[str, Any]) -> None:
        self.module = module
        self._rows: dict[str, list[str]] = {}
        self._checksums: dict[str, int] = {}
        for word in text.split():
            if "=" in word:
                function, checksum = word.split("=")
                self._checksums[function] = int(checksum, 16)
                rows = self._rows[function] = []
            else:
                rows.append(word)
        self._orders: dict[str, NameOrder] = {}
        self._known: dict[tuple[str, int], Position | None] = {}

    def is_program(self, frame: FrameType) -> bool:
        """Whether it runs one of the program's own functions."""
        ours = frame.f_globals is self.module
        return ours and frame.f_code.co_qualname in self._rows

    def of_error(self, error: BaseException) -> Position | None:
        frames = []
        link = error.__traceback__
        while link:
            frames.append((link.tb_frame, link.tb_lasti))
            link = link.tb_next
        for frame, offset in reversed(frames):
            if position := self._position(frame, offset):
                return position
        if frames and not self._rows.keys() <= self.module.keys():
            return PythonLine(frames[-1][0].f_lineno)  # A function was renamed.
        return None

    def current(self) -> Position | None:
        frame: FrameType | None = sys._getframe()
        while frame:
            if position := self._position(frame, frame.f_lasti):
                return position
            frame = frame.f_back
        return None

    def _position(self, frame: FrameType, offset: int) -> Position | None:
        if not self.is_program(frame):
            return None
        key = frame.f_code.co_qualname, offset
        if key not in self._known:
            self._known[key] = self._look_up(frame.f_code, offset)
        return self._known[key]

    def _look_up(self, code: CodeType, offset: int) -> Position | None:
        import bisect
        import dis

        function = code.co_qualname
        if function not in self._orders:
            self._orders[function] = NameOrder(dis.get_instructions(code))
        order, rows = self._orders[function], self._rows[function]
        spans = itertools.islice(code.co_positions(), offset // 2, None)
        span = dis.Positions(*next(spans))
        if span.lineno is None:
            return None
        if order.checksum != self._checksums[function] or span.col_offset is None:
            return PythonLine(span.lineno)
        row = bisect.bisect_right(
            rows, order.slot(span), key=lambda row: int(row.partition(",")[0])
        )
        position = tuple(map(int, rows[row - 1].split(",")[1:])) if row else ()
        return PythonLine(span.lineno) if position == (-1,) else position
