"""The solver on a web page: its menu, and the keys that enter a value."""

from __future__ import annotations

import re
from collections import deque
from types import ModuleType
from typing import TYPE_CHECKING, NoReturn

from transpile.machines.exhibit import Event, Face, Key, Page, remembered, table_rows

if TYPE_CHECKING:
    from transpile.listing import Listing
    from transpile.runtime.solver.keyboard import Keyboard

LAYOUT = "STO RCL FIX ALL", "( ) ^ E", "7 8 9 ÷", "4 5 6 ×", "1 2 3 −", "0 . +/− +"
SHORTCUTS = {"÷": "/", "×": "*", "−": "-", "+/−": "n", "E": "e", "STO": "s", "RCL": "r"}
CLEARING = [
    Key("CLR", "CLR", shortcuts=("Delete",), style="mode"),
    Key("←", "←", shortcuts=("Backspace",), style="mode"),
]
HINT = (
    "Key in a value and press a menu key to store it. A menu key alone solves for its "
    "variable. Your own keyboard works too: point at a key to see its shortcut."
)
PREFIXES = "STO", "RCL", "FIX"
LAST_NUMBER = re.compile(r"((?<![\d.)])-)?([\d.]*)$")


def face(listing: Listing) -> Face:
    def key(label: str) -> Key:
        plain = Key(label, label, shortcuts=(SHORTCUTS.get(label, label),))
        return plain._replace(style="digit") if label in "0123456789." else plain

    rows = [[*map(key, row.split())] for row in LAYOUT]
    return Face([*rows, CLEARING], HINT, has_pace=False, example_line="NAME=12.5")


def picture(listing: Listing) -> None:
    return None


def play(module: ModuleType, page: Page) -> NoReturn:
    Menu(module, page).play()


class Menu:
    """Gathers keys until they make a line for the module's own keyboard."""

    def __init__(self, module: ModuleType, page: Page) -> None:
        self.module, self.page = module, page
        self.keyboard: Keyboard
        self.keyboard, self.save = remembered(
            page, "hp17b", lambda: module.Keyboard(module.new_solver())
        )
        self.waiting: deque[Event] = deque()
        self.value = self.prefix = ""
        self.display = self._last_number()
        self.is_solving = False

    def play(self) -> NoReturn:
        page = self.page
        page.show(menu=[(name, name) for name in self.keyboard.solver.menu])
        page.listen(self._on_event, self._refresh)
        while True:
            while not self.waiting:
                page.show(
                    running=False,
                    display=f"{self.value}_" if self.value else self.display,
                    marks=[self.prefix] if self.prefix else [],
                    tables={"variables": table_rows(self.keyboard.menu_values())},
                )
                page.wait(10)
            if line := self._line_of(self.waiting.popleft()):
                self._carry_out(line)

    def _on_event(self, event: Event) -> None:
        if event.kind == "break" and self.is_solving:
            self.is_solving = False
            raise KeyboardInterrupt
        if event.kind in ("down", "line"):
            self.waiting.append(event)

    def _refresh(self) -> None:
        if self.is_solving:
            self.page.show(running=True, place={"line": self.page.running_line()})

    def _last_number(self) -> str:
        return str(self.module.show_number(self.keyboard.number, self.keyboard.places))

    def _line_of(self, event: Event) -> str:
        key, value, prefix = event.key, self.value, self.prefix
        self.prefix = key if key in PREFIXES and event.kind == "down" else ""
        if event.kind == "line":
            self.value = ""
            if event.text not in self.keyboard.solver.menu:
                return event.text
            words = value * (prefix != "RCL"), prefix * (prefix != "FIX"), event.text
            return " ".join(filter(None, words))
        if key == "ALL" or (prefix == "FIX" and key.isdigit()):
            return key if key == "ALL" else f"FIX {key}"
        if key == "CLR":
            self.value, self.display = "", self._last_number()
        elif key == "←":
            self.value = value[:-1]
        elif key == "+/−":
            self.value = LAST_NUMBER.sub(lambda n: "-" * (not n[1]) + n[2], value, 1)
        elif key not in PREFIXES:
            goes_on = not value and key in ("÷", "×", "+", "^")
            shown = str(self.keyboard.number) * goes_on
            self.value = shown + value + key.replace("−", "-")
        return ""

    def _carry_out(self, line: str) -> None:
        page, menu = self.page, self.keyboard.solver.menu
        if line.lower() == "help" and line.upper() not in menu:
            page.show(status=self.module.KEYS)
            return
        page.show(status="")
        try:
            self.is_solving = True
            self.display = self.keyboard.press(line)["display"]
        except ValueError as mistake:
            page.show(status=str(mistake))
        except KeyboardInterrupt:
            self.display = "INTERRUPTED"
        finally:
            self.is_solving = False
        code = getattr(menu.get(line.upper()), "__code__", None)
        page.show(place={"line": code.co_firstlineno if code else None})
        self.save()
