"""A keystroke calculator on a web page. Its keypad makes lines for its own session."""

from __future__ import annotations

import contextlib
import random
import sys
import time
import traceback
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn, cast

from transpile.machines.exhibit import Event, Page, Switch, remembered, table_rows

if TYPE_CHECKING:
    from transpile.runtime.console import Console
    from transpile.runtime.rpn.calculator import Calculator
    from transpile.runtime.rpn.driver import Driver
    from transpile.runtime.rpn.instructions import Instruction
    from transpile.runtime.rpn.panel import Panel

PAUSE_SECONDS, VIEW_SECONDS, IDLE_SECONDS = 1.0, 0.3, 10.0
# A translation that computes for this long in silence leaves the rest to the stepper.
SILENT_SECONDS = 0.3
# A second R/S within this time was typed ahead, and is not meant to stop the run.
TYPING_AHEAD_SECONDS = 0.25
# How far the stepper runs on, when it takes over to stop a translation. It varies,
# since some games draw their luck from where a loop is stopped.
TAKEOVER_STEPS = 500, 1500
BEEP = 0.2, 1050.0
HINT = (
    "Your own keyboard works too: digits, + − * /, Enter, and Space for R/S. "
    "Point at a key to see its shortcut."
)


class Keypad(ABC):
    """Gathers keys until they make a line of actions."""

    run_stop: str
    """The name of R/S."""

    def __init__(self, module: ModuleType, driver: Any, m: Any) -> None:
        self.module, self.driver, self.m = module, driver, m

    @abstractmethod
    def press(self, event: Event) -> str:
        """The line that the key completes, if any."""

    @abstractmethod
    def finish(self) -> str:
        """The line for what has been keyed so far. A half-keyed function is dropped."""

    @abstractmethod
    def marks(self) -> list[str]: ...

    def display(self) -> str:
        return str(self.m.display_text())

    def menu(self) -> list[tuple[str, str]]:
        """Lines that deserve a key of their own, each with its label."""
        return []

    def key_name(self, event: Event) -> str:
        """For an instruction that reads the keyboard."""
        return ""

    def connect(self, page: Page) -> None:
        """Joins the machine's own devices to the page."""
        return


class Desk:
    """The person at the page: the console of the module's player, and its panel."""

    def __init__(
        self,
        module: ModuleType,
        page: Page,
        keypad: Callable[[ModuleType, Any, Any], Keypad],
        defaults: Mapping[str, bool],
    ) -> None:
        self.module, self.page = module, page
        driver: Driver[Any] = module.driver()
        offered, chosen = driver.switches or {}, {**defaults, **page.switches}
        setup = {name: chosen.get(name, False) for name in offered}
        page.show(switches={n: Switch(help=offered[n], on=setup[n]) for n in offered})
        m, save = remembered(page, driver.language, lambda: driver.switch_on(**setup))
        self.m: Calculator[Any] = m
        self.player = driver.player(m, cast("Console", self))
        self.player.save, m.panel = save, cast("Panel", self)
        self.reports = driver.reports(m)
        self.keypad = keypad(module, driver, m)
        self.keypad.connect(page)
        self.waiting: deque[Event] = deque()
        self.lines: deque[str] = deque()
        self.started_at = self.silent_since = 0.0
        self.answers_seen = 0
        self.is_stopping = self.wants_key = False

    def play(self) -> NoReturn:
        self.page.show(menu=self.keypad.menu())
        self.page.listen(self._on_event, self._watch)
        while True:
            with contextlib.suppress(EOFError):  # A page cannot be left with `quit`.
                self.player.serve()

    def _on_event(self, event: Event) -> None:
        is_late = time.monotonic() > self.started_at + TYPING_AHEAD_SECONDS
        is_run_stop = event.kind == "down" and event.key == self.keypad.run_stop
        stops = is_run_stop and is_late and not (self.waiting or self.wants_key)
        if self.m.running and (stops or event.kind == "break"):
            self._stop()
        elif event.kind in ("down", "line"):
            self.waiting.append(event)

    def _stop(self) -> None:
        """A translation holds the stack in its formulas, so the stepper must take over.

        It runs again from the last stop, past all that has been shown, and then halts.
        """
        self.is_stopping = True
        self.waiting.clear()
        self.player.keys.clear()
        is_translated = self.page.running_line() is not None
        steps = iter(range(random.randrange(*TAKEOVER_STEPS) * is_translated))

        def halt_when_due(number: int, name: str) -> None:
            if not self.m.replies and next(steps, None) is None:
                self.m.halt()

        self.m.on_step = halt_when_due
        if is_translated:
            raise self.module.Deoptimised

    def _watch(self) -> None:
        """Stopping a translation undoes its silent work, so it may not do much."""
        self._refresh()
        m, now = self.m, time.monotonic()
        callers = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
        is_computing = m.running and m.outside.__code__ not in callers
        if not is_computing or len(m.journal) != self.answers_seen:
            self.silent_since, self.answers_seen = now, len(m.journal)
        is_due = now > self.silent_since + SILENT_SECONDS and not self.page.fast
        if is_due and self.page.running_line():
            raise self.module.Deoptimised

    def _refresh(self) -> None:
        if self.m.running:
            line = self.page.running_line()
            self.page.show(
                running=True,
                place={"line": line} if line else {"rank": self.m.pointer - 1},
            )

    def _show_machine(self, display: str) -> None:
        tables = {name: table_rows(report()) for name, report in self.reports.items()}
        self.page.show(display=display, marks=self.keypad.marks(), tables=tables)
        self._refresh()

    def _next_event(self, seconds: float) -> Event | None:
        end = time.monotonic() + seconds
        while not self.waiting and not self.is_stopping and time.monotonic() < end:
            self.page.wait(end - time.monotonic())
        return self.waiting.popleft() if self.waiting else None

    def _take(self, event: Event) -> None:
        self.page.show(status="")
        if event.kind == "line":
            self.lines += filter(None, (self.keypad.finish(), event.text))
        elif line := self.keypad.press(event):
            self.lines.append(line)

    def _linger(self, seconds: float) -> None:
        end = time.monotonic() + seconds * (not self.page.fast)
        while not self.is_stopping and time.monotonic() < end:
            self.page.wait(end - time.monotonic())
        if self.is_stopping and not self.page.running_line():
            self.m.halt()

    # As a console

    def read(self) -> str:
        self.is_stopping, self.m.on_step = False, None
        while not self.lines:
            if not self.waiting:
                self._show_machine(self.keypad.display())
                rank = max(self.m.pointer - 1, 0)
                self.page.show(running=False, place={"rank": rank})
            if event := self._next_event(IDLE_SECONDS):
                self._take(event)
        self.started_at = self.silent_since = time.monotonic()
        return self.lines.popleft()

    def show(self, display: str) -> None:
        self.page.show(display=display)

    def tell(self, message: str) -> None:
        self.page.show(status=message)

    # As a panel

    def wait(self) -> None:
        self.player.wait()

    def view(self, text: str, display: str) -> None:
        self._show_machine(display)
        self._linger(VIEW_SECONDS * self.m.running)

    def pause(self, text: str | None, display: str) -> None:
        self._show_machine(display)
        self._linger(PAUSE_SECONDS)

    def keyed_in_pause(self) -> Sequence[Instruction]:
        """Each key makes the pause last a second longer."""
        if (keys := self.player.keyed_in_pause()) or not self.waiting:
            return keys
        self.wants_key = True
        while not self.lines and (event := self._next_event(PAUSE_SECONDS)):
            self._take(event)
            self._show_machine(self.keypad.display())
        self.wants_key = False
        line, self.lines = " ".join([*self.lines, self.keypad.finish()]), deque()
        try:
            return self.player.read_keys(line)
        except self.module.UnknownKey as problem:
            self.tell(str(problem))
            return ()

    def beep(self) -> None:
        self.page.sound([BEEP])
        self._linger(BEEP[0])

    def key(self, seconds: float) -> str:
        self._refresh()
        self.wants_key = True
        event = self._next_event(seconds)
        self.wants_key = False
        return self.keypad.key_name(event) if event else ""
