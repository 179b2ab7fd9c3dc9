"""Arrays, and the places in them and in strings that LET can assign to."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod
from typing import Any, Generic, NamedTuple, Self, TypeVar

from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.runtime.basic.reports import Report
from transpile.runtime.basic.strings import FREE_BYTES, Span, bounds

Held = TypeVar("Held", bound=Numeric)
Owner = TypeVar("Owner")
Subscript = Numeric | Span


class Target(NamedTuple):
    """A place that has been checked, as LET does before it looks at the value."""

    let: Callable[[Any], Any]
    text: str = ""

    def part(self, piece: Subscript) -> Target:
        """A slice of a place that holds text."""
        inner = target(self.text, piece)
        return Target(lambda text: self.let(inner.let(text)), inner.text)


class Grid(ABC):
    """Has sizes, and subscripts that start at 1."""

    sizes: tuple[int, ...]
    bytes_each: int

    def bytes_used(self) -> int:
        return 4 + 2 * len(self.sizes) + prod(self.sizes) * self.bytes_each

    @abstractmethod
    def __copy__(self) -> Grid: ...

    @abstractmethod
    def contents(self) -> Sequence[str]:
        """All its characters, or all its numbers as a frame writes them."""

    def plain_offset(self, subscripts: tuple[Any, ...]) -> int | None:
        """The short way, for the commonest case: a whole row and column in range."""
        if len(subscripts) == 2 == len(self.sizes):
            (row, column), (rows, columns) = subscripts, self.sizes
            row = row.value if type(row) is Number else row
            column = column.value if type(column) is Number else column
            if type(row) is int is type(column):
                inside = 0 < row <= rows and 0 < column <= columns
                return (row - 1) * columns + column - 1 if inside else None
        return None

    def offset(self, subscripts: Iterable[Numeric]) -> int:
        offset = 0
        for size, subscript in zip(self.sizes, subscripts, strict=False):
            index = whole(subscript)
            if not 0 < index <= size:
                raise Report("3")
            offset = offset * size + index - 1
        return offset


class Array(Grid, Generic[Held]):
    bytes_each = 5

    def __init__(
        self, sizes: tuple[int, ...], cells: list[Held], hold: Callable[[Any], Held]
    ) -> None:
        self.sizes, self.cells, self.hold = sizes, cells, hold
        self.length = sizes[0] if len(sizes) == 1 else 0

    def __getitem__(self, key: Numeric | tuple[Numeric, ...]) -> Held:
        index = key.value if type(key) is Number else key
        if type(index) is int and 0 < index <= self.length:
            return self.cells[index - 1]
        return self.cells[self._find(key)]

    def __setitem__(self, key: Numeric | tuple[Numeric, ...], value: Numeric) -> None:
        index = key.value if type(key) is Number else key
        if type(index) is int and 0 < index <= self.length:
            self.cells[index - 1] = self.hold(value)
        else:
            self.cells[self._find(key)] = self.hold(value)

    def __iter__(self) -> Iterator[Held]:
        """Row after row. Without it, Python would start at a subscript of 0."""
        return iter(self.cells)

    def __copy__(self) -> Array[Held]:
        return Array(self.sizes, self.cells[:], self.hold)

    def contents(self) -> list[str]:
        return [repr(float(cell)) for cell in self.cells]

    def at(self, *subscripts: Numeric) -> Target:
        offset = self._find(subscripts)
        return Target(lambda value: self.cells.__setitem__(offset, self.hold(value)))

    def _find(self, key: Numeric | tuple[Numeric, ...]) -> int:
        subscripts = key if isinstance(key, tuple) else (key,)
        if (offset := self.plain_offset(subscripts)) is not None:
            return offset
        offset = self.offset(subscripts)
        if len(subscripts) != len(self.sizes):
            raise Report("3")
        return offset


class StringArray(Grid):
    """Strings of one length, which is the last size. Stores are padded or cut."""

    bytes_each = 1

    def __init__(self, sizes: tuple[int, ...], characters: list[str]) -> None:
        self.sizes, self.characters = sizes, characters
        self.length = sizes[0] if len(sizes) == 1 else 0
        self.rows = sizes[0] if len(sizes) == 2 else 0

    @property
    def text(self) -> str:
        return self[()]

    def __getitem__(self, key: Subscript | tuple[Subscript, ...]) -> str:
        index = key.value if type(key) is Number else key
        if type(index) is int and index > 0:
            if index <= self.length:
                return self.characters[index - 1]
            if index <= self.rows:
                stop = index * self.sizes[1]
                return "".join(self.characters[stop - self.sizes[1] : stop])
        start, stop = self._find(key)
        return "".join(self.characters[start:stop])

    def __setitem__(self, key: Subscript | tuple[Subscript, ...], text: str) -> None:
        index = key.value if type(key) is Number else key
        if type(index) is int and 0 < index <= self.length:
            self.characters[index - 1] = text[0] if text else " "
        else:
            start, stop = self._find(key)
            self._store(start, stop, text)

    def __copy__(self) -> StringArray:
        return StringArray(self.sizes, self.characters[:])

    def contents(self) -> str:
        return "".join(self.characters)

    def at(self, *subscripts: Subscript) -> Target:
        start, stop = self._find(subscripts)
        return Target(lambda text: self._store(start, stop, text), self[subscripts])

    def let(self, text: str) -> None:
        self[()] = text

    def _store(self, start: int, stop: int, text: str) -> Self:
        length = stop - start
        self.characters[start:stop] = text[:length].ljust(length)
        return self

    def _find(self, key: Any) -> tuple[int, int]:
        if type(key) is not tuple:
            subscripts = (key,)
        elif len(subscripts := key) == 1:
            key = key[0]
        elif (offset := self.plain_offset(key)) is not None:
            return offset, offset + 1
        index = key.value if type(key) is Number else key
        if type(index) is int:
            if 0 < index <= self.rows:
                stop = index * self.sizes[1]
                return stop - self.sizes[1], stop
            if 0 < index <= self.length:
                return index - 1, index
        depth = len(self.sizes) - 1
        leading, width = subscripts[:depth], self.sizes[-1]
        row = self.offset(map(_row_subscript, leading)) * width
        if len(leading) < depth or (leading and type(leading[-1]) is Span):
            raise Report("3")
        start, stop = _piece(width, subscripts[depth:])
        return row + start, row + stop


def _row_subscript(subscript: Subscript) -> Numeric:
    """Where a row is wanted, the ROM reads a number before it minds a TO."""
    number = subscript.first if isinstance(subscript, Span) else subscript
    if number is None:
        raise Report("C")
    return number


def _piece(length: int, subscripts: Sequence[Any]) -> tuple[int, int]:
    if len(subscripts) > 1:
        whole(subscripts[0])
        raise Report("C")
    return bounds(length, subscripts[0]) if subscripts else (0, length)


def checked(owner: Owner, *subscripts: Any) -> Owner:
    """The array or string, if more can follow these subscripts, or this `first TO`."""
    if isinstance(owner, Array):
        owner.offset(subscripts)
        if len(subscripts) >= len(owner.sizes):
            raise Report("3")
        return owner
    depth = 0
    if isinstance(owner, StringArray):
        depth = len(owner.sizes) - 1
        owner.offset(map(_row_subscript, subscripts[:depth]))
    match subscripts[depth:]:
        case [] if isinstance(subscripts[-1], Span):
            raise Report("3")
        case [Span(first, _)]:
            whole(first or 0)
        case [index, *_]:
            whole(index)
            raise Report("C")
    return owner


def checked_sizes(sizes: Iterable[Numeric], bytes_each: int) -> tuple[int, ...]:
    """The sizes of a DIM, rounded. The ROM looks at each before the next."""
    shape: tuple[int, ...] = ()
    for size in sizes:
        shape += (whole(size),)
        if not shape[-1]:
            raise Report("3")
        if prod(shape) * bytes_each > 0xFFFF:
            raise Report("4")
    if prod(shape) * bytes_each > FREE_BYTES:
        raise Report("4")
    return shape


def dim_whole(*sizes: Numeric) -> Array[int]:
    """An array that is known to hold only small whole numbers."""
    shape = checked_sizes(sizes, 5)
    return Array(shape, [0] * prod(shape), int)


def dim_string(*sizes: Numeric) -> StringArray:
    shape = checked_sizes(sizes, 1)
    return StringArray(shape, [" "] * prod(shape))


def string_array_of(sizes: tuple[int, ...], text: str) -> StringArray:
    return StringArray(sizes, list(text))


def element(string: str | StringArray, *subscripts: Subscript) -> str:
    """`a$(subscripts)`, whether or not a$ has had a DIM."""
    if not isinstance(string, str):
        return string[subscripts]
    start, stop = _piece(len(string), subscripts)
    return string[start:stop]


def target(string: str | StringArray, *subscripts: Subscript) -> Target:
    """`LET a$(subscripts)=`, with or without a DIM. Its `let` gives the new a$."""
    if not isinstance(string, str):
        return string.at(*subscripts)
    if not subscripts:
        return Target(str, string)
    start, stop = _piece(len(string), subscripts)
    before, old, after = string[:start], string[start:stop], string[stop:]
    return Target(lambda text: before + text[: len(old)].ljust(len(old)) + after, old)
