"""A BASIC machine on a web page. The board says all that a dialect does its own way."""

from __future__ import annotations

import base64
import contextlib
import sys
import time
from collections.abc import Hashable
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from transpile.machines.exhibit import (
    Event,
    Face,
    Key,
    Page,
    Pixels,
    Switch,
    free_traceback,
)
from transpile.runtime.basic.keyboard import (
    ARROW_KEYS,
    DELETE,
    FOCUS_LOST,
    PRESSED,
    RELEASED,
    REPEATED,
    KeyEvent,
)

if TYPE_CHECKING:
    from transpile.machines.basic.syntax.nodes import BasicListing
    from transpile.runtime.basic.game import Game
    from transpile.runtime.basic.terminal import Terminal

LETTERS = "1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm"
SYMBOLS = "!@#$%&'()_", '[]©<>   ;"', "~|\\{}^-+=", ":£?/*,."
ARROWS = ("D", "←", "Left"), ("B", "↓", "Down"), ("A", "↑", "Up"), ("C", "→", "Right")
ACTIONS = {"down": PRESSED, "repeat": REPEATED, "up": RELEASED, "blur": FOCUS_LOST}
CONTROL_KEYS = {*ARROW_KEYS.values(), DELETE, "\r"}
HINT = "Type on your own keyboard while the machine has the focus. Esc is BREAK."
FLASH_SECONDS = 0.32
# Reading the screen's text is slow, so a moving picture is read only now and then.
READING_SECONDS = 1.0


def face(listing: BasicListing) -> Face:
    has_keys_for = listing.dialect.computer.board_type().has_keys_for

    def key(letter: str, symbol: str) -> Key:
        shown = symbol.strip() * has_keys_for(symbol)
        return Key(letter, letter.upper(), below=shown, shifted=(letter.upper(), shown))

    digits, top, middle, bottom = (
        [*map(key, *row)] for row in zip(LETTERS, SYMBOLS, strict=True)
    )
    arrows = [
        Key(ARROW_KEYS[letter], label, shortcuts=(f"Arrow{way}",), style="mode")
        for letter, label, way in ARROWS
    ]
    shift = Key("", "Shift", style="first-shift", width=1.5)
    delete = Key(DELETE, "Delete", shortcuts=("Backspace",), style="mode", width=1.5)
    last = [
        Key("", "Sym", style="second-shift", width=1.5),
        Key(" ", "Space", width=2.5),
        *arrows,
        Key("\r", "Enter", shortcuts=("Enter",), style="mode", width=2),
    ]
    return Face([digits, top, middle, [shift, *bottom, delete], last], HINT, True)


def picture(listing: BasicListing) -> bytes:
    from transpile.machines.basic.posing import best_screenshot

    return best_screenshot(listing)


def play(module: ModuleType, page: Page) -> NoReturn:
    Screen(module, page).play()


class Switches(dict[str, str]):
    """Stands for a parser, to learn which options of a board are switches."""

    def add_argument(self, option: str, **settings: Any) -> None:
        if settings.get("action") == "store_true":
            self[option] = settings["help"]


class Screen:
    """Does for the live console what its own thread does at a terminal."""

    def __init__(self, module: ModuleType, page: Page) -> None:
        self.module, self.page = module, page
        self.game: Game = module.driver()
        self.board = self.game.new_board()
        self._set_switches()
        self.console: Terminal = module.Terminal(self.board, None, True, False)
        self.console.presses.sees_releases, self.console.sounds = True, []
        self.running = False
        self.pacer: Any = None
        self.drawn: tuple[Hashable, bool] | None = None
        self.read: Hashable = None
        self.read_at = 0.0

    def _set_switches(self) -> None:
        self.board.add_options(offered := Switches())
        chosen = [option for option in offered if self.page.switches.get(option)]
        self.module.read_options(self.board, chosen)
        self.page.show(
            switches={
                option: Switch(help=help_, on=option in chosen)
                for option, help_ in offered.items()
            }
        )

    def play(self) -> NoReturn:
        page, outcome = self.page, None
        page.show(running=True)
        page.listen(self._on_event, self.refresh)
        # BREAK can come a moment before the program starts, or as it ends.
        with (
            self.module.machine_pace(self.game.locator),
            contextlib.suppress(KeyboardInterrupt),
        ):
            self.pacer, self.running = sys.gettrace(), True
            self._set_pace()
            try:
                outcome = self.game.run_at(self.console)
            finally:
                self.running = False
        free_traceback(outcome)
        self.read_at = 0
        self.refresh()
        page.show(
            running=False,
            status=f"{self.console.last_words}\n{self.board.parting_words()}".strip(),
            place={"position": getattr(outcome, "position", None)},
        )
        while True:
            page.wait(FLASH_SECONDS / 4)

    def _set_pace(self) -> None:
        self.console.paced = not self.page.fast
        sys.settrace(self.pacer if self.console.paced else None)
        # Calls that began at full speed have not been seen by the pacer.
        frame: FrameType | None = sys._getframe()
        while frame and self.console.paced:
            if self.game.locator.is_program(frame):
                frame.f_trace = self.pacer(frame, "call", None)
            frame = frame.f_back

    def _on_event(self, event: Event) -> None:
        if not self.running:
            return
        if event.kind == "break":
            raise KeyboardInterrupt
        key = event.key or event.text
        if event.kind == "pace":
            self._set_pace()
        elif event.kind in ("up", "blur") or self._has_key(key):
            press = KeyEvent(key, ACTIONS[event.kind], event.source)
            self.console.presses.add(press, time.monotonic())

    def _has_key(self, key: str) -> bool:
        return key in CONTROL_KEYS or (len(key) == 1 and self.board.has_keys_for(key))

    def pass_on_sound(self) -> None:
        notes, self.console.sounds = self.console.sounds or [], []
        self.page.sound([(seconds, hertz) for seconds, hertz in notes if hertz])

    def refresh(self) -> None:
        page, console, now = self.page, self.console, time.monotonic()
        self.pass_on_sound()
        lines, console.paper = console.paper, []
        page.print([line.removeprefix(self.module.PAPER_EDGE) for line in lines])
        looks, flashing = self.board.appearance(), now / FLASH_SECONDS % 2 > 1
        is_still = self.drawn is not None and self.drawn[0] == looks
        if self.drawn != (looks, flashing):
            self.drawn = looks, flashing
            page.show(pixels=self._pixels(flashing))
        if looks != self.read and (is_still or now > self.read_at + READING_SECONDS):
            self.read, self.read_at = looks, now
            parts = self.board.upper_text(), self.board.lower_text()
            page.show(screen_text="\n".join(filter(None, parts)))
        if self.running:
            position = self.game.locator.current()
            page.show(place={"line": page.running_line(), "position": position})

    def _pixels(self, flashing: bool) -> Pixels:
        rows, palette = self.board.raster(flashing)
        colours = base64.b64encode(b"".join(rows)).decode()
        return {"width": len(rows[0]), "colours": colours, "palette": list(palette)}
