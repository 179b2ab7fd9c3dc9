"""The syntax tree of Sinclair BASIC, and of what a tape holds besides.

Names are in lower case without spaces, and a string's name ends in "$". Keywords are
spelled as the Spectrum lists them. In strings, CHR$ n is `chr(n)`. A tree that comes
from the parser has been checked for types.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from transpile.listing import Listing
from transpile.source import Place

if TYPE_CHECKING:
    from transpile.machines.basic.dialect import Dialect

# Expressions


@dataclass(frozen=True)
class Numeral:
    text: str
    """As written, without spaces: ".5", "1e3", "BIN101"."""
    stored: bytes | None = None
    """The 5 bytes that follow it in its line. If there are any, they count."""


@dataclass(frozen=True)
class Text:
    value: str


@dataclass(frozen=True)
class Variable:
    """A numeric variable or FN parameter."""

    name: str


@dataclass(frozen=True)
class Element:
    """An element of a numeric array."""

    name: str
    subscripts: tuple[Expression, ...]


@dataclass(frozen=True)
class Span:
    """`first TO last`. Empty brackets are a span with neither."""

    first: Expression | None = None
    last: Expression | None = None


@dataclass(frozen=True)
class StringVariable:
    """`a$`, with what its first brackets hold. Only the last of that may be a span."""

    name: str
    subscripts: tuple[Expression | Span, ...] = ()


@dataclass(frozen=True)
class Slice:
    """Brackets after any other string operand, or further ones after a variable's."""

    operand: Expression
    part: Expression | Span


@dataclass(frozen=True)
class Function:
    """A built-in function, from RND to SCREEN$, or the prefix operator "-" or NOT."""

    name: str
    arguments: tuple[Expression, ...] = ()
    site: int = field(default=0, compare=False)
    """Tells each INKEY$ of a listing from the others; they count from 1."""


@dataclass(frozen=True)
class Operation:
    operator: str
    """One of ^ * / + - = <> < > <= >= AND OR."""
    left: Expression
    right: Expression
    tested: bool = field(default=False, compare=False)
    """It is an AND or OR of which an IF wants only the truth."""


@dataclass(frozen=True)
class FnCall:
    name: str
    arguments: tuple[Expression, ...]


Target = Variable | Element | StringVariable | Slice
Expression = Numeral | Text | Target | Function | Operation | FnCall


def is_string(expression: Expression) -> bool:
    while isinstance(expression, Operation):
        if expression.operator not in ("+", "AND"):
            return False
        expression = expression.left
    if isinstance(expression, Function | FnCall):
        return expression.name.endswith("$")
    return isinstance(expression, Text | StringVariable | Slice)


# The items of PRINT, LPRINT and INPUT


@dataclass(frozen=True)
class Separator:
    mark: str
    """A semicolon, comma or apostrophe."""


@dataclass(frozen=True)
class Control:
    """AT, TAB, "#" or a colour word, with its operands."""

    keyword: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Ask:
    """A variable that INPUT waits for."""

    target: Target
    line: bool = False


@dataclass(frozen=True)
class Bracketed:
    """Items that INPUT prints. They end without the new line that PRINT would add."""

    items: tuple[PrintItem, ...]


PrintItem = Expression | Separator | Control
InputItem = PrintItem | Ask | Bracketed

# Statements


@dataclass(frozen=True)
class Command:
    """A keyword and its expressions: GO TO, POKE, INK, RETURN, OPEN # and the like.

    An argument that is left out (RUN, CLEAR, RESTORE, RANDOMIZE) is absent. LIST and
    LLIST have their stream, if any, in `controls`, as PLOT, DRAW and CIRCLE have their
    colours.
    """

    keyword: str
    arguments: tuple[Expression, ...] = ()
    controls: tuple[Control, ...] = ()


NONSENSE = "nonsense"
"""The keyword of a faulty statement on a tape that gives report C and does no more."""
FAULTY = "a faulty statement"
"""That of one which the ROM would carry out in part."""
UNSUPPORTED = frozenset({FAULTY})
"""The keywords of the commands that stop a translation."""


@dataclass(frozen=True)
class Let:
    target: Target
    value: Expression


@dataclass(frozen=True)
class Print:
    keyword: str
    """PRINT or LPRINT."""
    items: tuple[PrintItem, ...]


@dataclass(frozen=True)
class Input:
    items: tuple[InputItem, ...]


@dataclass(frozen=True)
class If:
    """`IF condition THEN`. What it guards is the rest of its line."""

    condition: Expression


@dataclass(frozen=True)
class For:
    name: str
    start: Expression
    limit: Expression
    step: Expression | None = None


@dataclass(frozen=True)
class Next:
    name: str


@dataclass(frozen=True)
class Dim:
    name: str
    sizes: tuple[Expression, ...]


@dataclass(frozen=True)
class Read:
    targets: tuple[Target, ...]


@dataclass(frozen=True)
class Data:
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class DefFn:
    name: str
    parameters: tuple[str, ...]
    body: Expression


@dataclass(frozen=True)
class Rem:
    text: str
    """For people to read: Unicode, with keywords spelled out."""


@dataclass(frozen=True)
class Empty:
    """Nothing between two colons, or after THEN. It has a statement number."""


SCREEN_BYTES = 16384, 6912
"""The start and length of the CODE that SCREEN$ stands for."""


@dataclass(frozen=True)
class TapeCommand:
    keyword: str
    """LOAD, SAVE, VERIFY or MERGE."""
    name: Expression
    kind: str = ""
    """CODE, SCREEN$, DATA or LINE; empty for a program."""
    arguments: tuple[Expression, ...] = ()
    """The start and length of CODE, as far as given, or the number after LINE."""
    array: str = ""
    """The name after DATA."""


Statement = (
    Command
    | Let
    | Print
    | Input
    | If
    | For
    | Next
    | Dim
    | Read
    | Data
    | DefFn
    | Rem
    | Empty
    | TapeCommand
)


@dataclass(frozen=True)
class Line:
    number: int
    statements: tuple[Statement, ...]
    places: tuple[Place, ...]
    """One for each statement. Its `position` is (line number, statement from 1)."""
    offset: int = field(default=0, compare=False)
    """Of its number, in the stored program."""


# What a tape holds. Numbers are in their 5 bytes.


@dataclass(frozen=True)
class SavedScalar:
    name: str
    value: bytes | str


@dataclass(frozen=True)
class SavedLoop:
    """A FOR variable, with the line and statement at which NEXT goes on."""

    name: str
    value: bytes
    limit: bytes
    step: bytes
    line: int
    statement: int


@dataclass(frozen=True)
class SavedArray:
    name: str
    sizes: tuple[int, ...]
    contents: bytes | str
    """Row by row: 5 bytes a number, or the characters of a string array."""


SavedVariable = SavedScalar | SavedLoop | SavedArray


@dataclass(frozen=True)
class BasicProgram:
    lines: tuple[Line, ...]
    """As stored, which on a tape may not be in rising order."""
    name: str = ""
    """Its name on the tape. All such names have their 10 characters."""
    variables: tuple[SavedVariable, ...] = ()
    auto_start: int | None = None
    stored: bytes = b""
    """The lines as they lie in memory."""
    stored_variables: bytes = b""
    address: int = 0
    """Where the lines start."""
    block: int | None = field(default=None, compare=False)
    """The index of its header among the blocks of the tape."""

    @cached_property
    def search_keys(self) -> list[int]:
        """To bisect for a jump, which takes the first line whose number is not less."""
        return list(itertools.accumulate((line.number for line in self.lines), max))

    @cached_property
    def hidden_lines(self) -> frozenset[int]:
        """The index of each line that is out of order, so that no jump can find it."""
        pairs = enumerate(itertools.pairwise(self.search_keys), 1)
        return frozenset(index for index, (above, key) in pairs if above == key)


@dataclass(frozen=True, kw_only=True)
class BasicListing(Listing):
    """`places` and `source` cover the programs further down the tape too."""

    dialect: Dialect
    program: BasicProgram
    tape: tuple[BasicProgram, ...] = ()
    """The later programs that LOAD or MERGE can bring."""
    blocks: tuple[bytes, ...] = ()
    """All that the ROM can hear on the tape: a flag, data and a checksum each."""
    memory: tuple[tuple[int, bytes], ...] = ()
    """What a snapshot hands on besides the program, by address."""

    @property
    def programs(self) -> tuple[BasicProgram, ...]:
        return self.program, *self.tape
