"""The IR: blocks of statements over typed expression trees.

Expressions, statements and exits are immutable. Blocks, functions and the program are
changed in place by the passes.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from transpile.ir.ops import ANY, ANYTHING, BOOL, Effects, Op, Type
from transpile.source import Diagnostic, Place

Plain = int | float | str | bytes | bool | None


@dataclass(frozen=True)
class Const:
    """A plain Python value. The machine's own numbers are these inside a box."""

    value: Plain
    type: Type = ""
    spelling: str = field(default="", compare=False)
    """A Python literal of the same value that is nearer to the listing's: `1e4`."""

    def __post_init__(self) -> None:
        if not self.type:
            name = "None" if self.value is None else type(self.value).__name__
            object.__setattr__(self, "type", name)


@dataclass(frozen=True, order=True)
class Local:
    """A variable of one function. Nobody can see it after an error."""

    name: str
    type: Type
    version: int = 0
    named: bool = field(default=False, compare=False)
    """Its name is the listing's own, and stays however short it is."""


@dataclass(frozen=True)
class Ambient:
    """An object that every function is given, such as the machine `m`."""

    name: str
    type: Type = field(compare=False)


@dataclass(frozen=True)
class Global:
    """A module-level name: a function of the program, a definition, or the runtime's.

    A function that is named this way keeps its signature.
    """

    name: str
    type: Type = ANY


@dataclass(frozen=True)
class Cell:
    """A piece of the machine's state: `m.r2`, or `r[2]` when the key is no string.

    Cells that are not equal never share storage.
    """

    owner: Ambient
    key: str | Const | Global
    type: Type
    group: str
    fails: bool = field(default=False, compare=False)
    """This access can stop the program: the register or variable may not exist."""
    write_fails: bool = field(default=False, compare=False)
    """So can this store."""

    @property
    def location(self) -> str:
        key = self.key
        if isinstance(key, str):
            return f"{self.group}.{key}"
        return f"{self.group}.{key.name if isinstance(key, Global) else key.value!r}"


@dataclass(frozen=True)
class Apply:
    op: Op
    args: tuple[Expr, ...] = ()
    keywords: tuple[str, ...] = ()
    """The names of the last arguments."""

    @property
    def type(self) -> Type:
        return self.op.result


@dataclass(frozen=True)
class Call:
    """A call of one of the program's functions. The ambients go along unsaid."""

    function: str
    args: tuple[Expr, ...] = ()
    type: Type = ANY
    effects: Effects = field(default=ANYTHING, compare=False)


@dataclass(frozen=True)
class Select:
    """`then if condition else otherwise`"""

    condition: Expr
    then: Expr
    otherwise: Expr

    @property
    def type(self) -> Type:
        return self.then.type


@dataclass(frozen=True)
class Logic:
    """Python's `and` or `or` over conditions: later ones may not be evaluated."""

    operator: str
    args: tuple[Expr, ...]
    places: tuple[Place | None, ...] = field(default=(), compare=False)
    """Where each condition came from, once separate tests have been merged."""
    type: ClassVar[Type] = BOOL


@dataclass(frozen=True)
class Positions:
    """The `transpile.runtime.positions.Locator` of this program, for its driver."""

    type: ClassVar[Type] = "Locator"


Variable = Local | Cell
Expr = (
    Const | Local | Ambient | Global | Cell | Apply | Call | Select | Logic | Positions
)


@dataclass(frozen=True)
class Located:
    places: tuple[Place, ...] = field(default=(), kw_only=True, compare=False)
    """All that went into it. An error in it is reported at the last one."""


@dataclass(frozen=True)
class Assign(Located):
    """Evaluates all values, then stores them. One value may be unpacked into many."""

    targets: tuple[Variable, ...]
    values: tuple[Expr, ...]


@dataclass(frozen=True)
class Do(Located):
    """Evaluates an expression for its effects."""

    value: Expr


Statement = Assign | Do


@dataclass(frozen=True)
class Jump(Located):
    target: Block


@dataclass(frozen=True)
class Branch(Located):
    condition: Expr
    then: Block
    otherwise: Block
    jumps: tuple[tuple[Place, ...], ...] = field(default=((), ()), compare=False)
    """For each side, the listing's own jump that it has taken over, if any."""


@dataclass(frozen=True)
class Switch(Located):
    """Compares a plain int or str with each case's constants."""

    value: Expr
    cases: tuple[tuple[tuple[Plain, ...], Block], ...]
    default: Block


@dataclass(frozen=True)
class Iterate(Located):
    """The head of a `for`: takes the next item (never None) into the target.

    `Builder.loop_over` makes it, alone in its block, and sets the iterator up.
    Nothing else leads to its body, which therefore differs from `done`.
    """

    target: Variable
    iterator: Local
    body: Block
    done: Block


@dataclass(frozen=True)
class Return(Located):
    values: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Halt(Located):
    """Evaluates a call that never returns (`NoReturn` in the runtime)."""

    value: Expr


@dataclass(frozen=True)
class Transfer(Located):
    """Goes on in another function, through `dispatch`. Only structuring makes it."""

    function: str
    args: tuple[Expr, ...]


Exit = Jump | Branch | Switch | Iterate | Return | Halt | Transfer


@dataclass(eq=False, repr=False)
class Block:
    name: str
    """What to call a function that starts here: "step_28", "line_300"."""
    order: int
    """The `Place.index` at which it starts; output follows this order."""
    statements: list[Statement] = field(default_factory=list)
    exit: Exit = field(default_factory=Return)

    def __repr__(self) -> str:
        return f"<block {self.name}>"


@dataclass(eq=False)
class Function:
    """A way into the graph. As lowered, functions may share blocks freely."""

    name: str
    entry: Block
    parameters: tuple[Local, ...] = ()
    results: tuple[Type, ...] = ()
    doc: str = ""
    decorators: tuple[Global, ...] = ()
    """Builtins or imports only: the runtime is defined after the program."""
    public: bool = False
    """Kept, with its signature, even if nothing in the program names it."""
    tangle: str = ""
    """Why it runs under `dispatch`, if it does."""
    fragment: bool = False
    """It is only code that several places share, and it may read their locals. Its
    own differ from theirs. It never calls itself. The first pass places it."""

    def call(self, args: tuple[Expr, ...]) -> Call:
        return Call(self.name, args, self.results[0] if len(self.results) == 1 else ANY)


@dataclass(frozen=True)
class Definition:
    """A module-level constant or table. It may name functions, but not the runtime."""

    name: str
    value: Expr
    annotation: Type = ""
    sources: tuple[Place, ...] = ()
    """The statements that it is made of, whose remarks go above it."""


@dataclass(frozen=True)
class Record:
    """A class that only declares attributes. Its bases come from imports."""

    name: str
    fields: tuple[tuple[str, Type], ...]
    bases: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()


OwnPasses = Mapping[str, Callable[["Program"], None]]


@dataclass(eq=False, kw_only=True)
class Program:
    ambients: tuple[Ambient, ...]
    functions: list[Function]
    definitions: list[Definition] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    runtime: tuple[str, ...]
    """The modules whose top-level names, imports included, the program may use."""
    driver: Expr
    """Makes an object with `replay(inputs, **setup)` and `play(arguments) -> int`."""
    usage: str = ""
    """How to play, for the module's docstring."""
    library: str = ""
    """Further Python for the end of the module. Nothing in it comes from a listing."""
    exact_places: bool = False
    """Errors name their place, so what can fail must stay in its own statement."""
    warnings: list[Diagnostic] = field(default_factory=list)
    """Those that only the lowering's analyses can give."""
    own_passes: OwnPasses = field(default_factory=dict)
    """The machine's, each under the name of the pass that it follows."""

    def defined_names(self) -> list[str]:
        names = [f.name for f in self.functions] + [d.name for d in self.definitions]
        return names + [record.name for record in self.records]

    def signature(self, function: Function) -> tuple[Ambient | Local, ...]:
        return *self.ambients, *function.parameters
