"""A machine on a web page: the face that the page draws, and the page as play meets it.

Play happens in the browser, on the module that `build` writes. That module has its own
copy of the runtime, so an exhibit takes classes from the module, and only their types
from the package.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypedDict, TypeVar, Unpack

from transpile.runtime.state import (
    ContinuousMemory,
    UnusableState,
    restore_state_text,
    state_text,
)

Remembering = TypeVar("Remembering", bound=ContinuousMemory)


class Key(NamedTuple):
    name: str
    """What an event calls it."""
    label: str
    above: str = ""
    below: str = ""
    """Its legends after the first shift key, and after the second."""
    shifted: tuple[str, ...] = ()
    """Its names after those, on a machine that leaves its shift keys to the page."""
    shortcuts: tuple[str, ...] = ()
    """The keys of the person's own keyboard that press it, as browsers call them."""
    style: Literal["", "digit", "first-shift", "second-shift", "mode"] = ""
    width: float = 1


class Face(NamedTuple):
    rows: Sequence[Sequence[Key]]
    hint: str
    """A sentence or two on using the person's own keyboard."""
    has_screen: bool = False
    """If not, it has one line of display and a continuous memory."""
    has_pace: bool = True
    example_line: str = ""
    """A line of actions, if it takes such lines."""


class Event(NamedTuple):
    kind: Literal["down", "repeat", "up", "blur", "line", "break", "pace"]
    key: str = ""
    """The name of a key of the face, if it is one."""
    text: str = ""
    """The character or line that the person typed, if any."""
    source: str = ""
    """What was pressed, so that a release finds its press."""


class Pixels(TypedDict):
    width: int
    colours: str
    """Each pixel's number in the palette, row by row, in Base64."""
    palette: list[int]


class RunningPlace(TypedDict, total=False):
    line: int | None
    """In the module."""
    position: Sequence[int] | None
    rank: int
    """A place of the listing, by its position or by its index."""


class Switch(TypedDict):
    help: str
    on: bool


class State(TypedDict, total=False):
    pixels: Pixels
    screen_text: str
    display: str
    marks: Sequence[str]
    """The annunciators that are on."""
    menu: Sequence[tuple[str, str]]
    """The keys that the program adds: the line that each one types, and its label."""
    tables: Mapping[str, Sequence[Sequence[str]]]
    status: str
    running: bool
    place: RunningPlace
    switches: Mapping[str, Switch]
    """Changing one starts play afresh."""
    memory: str


class Page(Protocol):
    """It ends play by raising, from any wait, what no exhibit catches."""

    fast: bool
    switches: Mapping[str, bool]
    """Those that the person has set."""
    memory: str | None
    """What was last shown as `memory`, on any visit."""

    def listen(
        self, on_event: Callable[[Event], None], refresh: Callable[[], None]
    ) -> None:
        """Both are called in waits and sleeps, and also by a timer, wherever play is.

        They may raise. `refresh` is called about as often as a picture can be drawn.
        """

    def wait(self, seconds: float) -> None:
        """Until an event has come, but for no longer than that."""

    def sleep(self, seconds: float) -> None: ...

    def show(self, **state: Unpack[State]) -> None: ...

    def sound(self, notes: Sequence[tuple[float, float]]) -> None:
        """Plays each for so many seconds, at so many hertz."""

    def stream(self, samples: bytes, rate: int) -> None:
        """Plays them after the last ones, beside any notes. 128 is silence."""

    def print(self, lines: Sequence[str]) -> None: ...

    def running_line(self) -> int | None:
        """The innermost line of the module's program part that is running."""


def remembered(
    page: Page, language: str, switch_on: Callable[[], Remembering]
) -> tuple[Remembering, Callable[[], None]]:
    """A machine with the page's memory, and the function that saves it there."""
    machine = switch_on()
    try:
        if page.memory is not None:
            restore_state_text(language, machine, page.memory)
    except UnusableState as problem:
        advice = "Nothing is saved until you clear it."
        page.show(status=f"The saved memory is left as it is: {problem}. {advice}")
        return switch_on(), lambda: None
    return machine, lambda: page.show(memory=state_text(language, machine))


def table_rows(report: str) -> list[list[str]]:
    """What `tabulate` has laid out, taken apart again."""
    return [[cell.strip() for cell in row.split("  ", 1)] for row in report.split("\n")]


def free_traceback(error: BaseException | None) -> None:
    """Frees its frames one by one, from the innermost.

    Python would free them by recursion, and the thousands that runaway GO SUBs leave
    overflow the stack of WebAssembly, which ends the interpreter.
    """
    while error:
        links = []
        link, error.__traceback__ = error.__traceback__, None
        while link:
            links.append(link)
            link = link.tb_next
        while links:
            link = links.pop()
            link.tb_next = None
            with contextlib.suppress(RuntimeError):  # It is still running.
                link.tb_frame.clear()
        error = error.__context__
