"""The HP-25's keys on a web page."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from transpile.machines.exhibit import Event, Face, Key, Page
from transpile.machines.rpn.exhibit import HINT, Desk, Keypad

if TYPE_CHECKING:
    from transpile.listing import Listing
    from transpile.runtime.rpn.hp25.calculator import HP25

# A keycode, the legends alone, after f and after g, and keys of the person's keyboard.
LAYOUT = """\
11 SST FIX _|12 BST SCI _|13 GTO ENG _ t|14 f _ _ f|15 g _ _ g
21 x⇄y x̄ % x|22 R↓ s 1/x d|23 STO _ _ s|24 RCL _ _ r|25 Σ+ Σ− _
31 ENTER _ _ Enter|32 CHS PRGM DEG n|33 EEX REG RAD e|34 CLx STK GRD Backspace
41 − x<y x<0 -|7 7 ln eˣ 7|8 8 log 10ˣ 8|9 9 →R →P 9
51 + x≥y x≥0 +|4 4 sin sin⁻¹ 4|5 5 cos cos⁻¹ 5|6 6 tan tan⁻¹ 6
61 × x≠y x≠0 *|1 1 INT FRAC 1|2 2 √x x² 2|3 3 yˣ ABS 3
71 ÷ x=y x=0 /|0 0 →H.MS →H 0|73 . LASTx π . ,|74 R/S PAUSE NOP Space"""
F, G, GO_TO = 14, 15, 13
PREFIXES = {F: "f", G: "g", GO_TO: "GTO", 23: "STO", 24: "RCL"}


def face(listing: Listing) -> Face:
    rows = [[*map(_key, row.split("|"))] for row in LAYOUT.split("\n")]
    return Face(rows, HINT, example_line="12 ENTER 3 + STO 1")


def _key(text: str) -> Key:
    code, label, above, below, *shortcuts = (word.strip("_") for word in text.split())
    key = Key(code, label, above, below, shortcuts=tuple(shortcuts))
    if int(code) in (F, G):
        return key._replace(style="first-shift" if int(code) == F else "second-shift")
    if label in "0123456789.":
        return key._replace(style="digit")
    return key._replace(width=2 if label == "ENTER" else 1)


def picture(listing: Listing) -> None:
    return None


def play(module: ModuleType, page: Page) -> NoReturn:
    Desk(module, page, HP25Keypad, {}).play()


class HP25Keypad(Keypad):
    m: HP25
    run_stop = "74"

    def __init__(self, module: ModuleType, driver: Any, m: Any) -> None:
        super().__init__(module, driver, m)
        keys = [*module.key_table().values(), *module.STEPPING_KEYS.values()]
        self.lines = {_keystrokes(key.codes): _spelling(key) for key in keys}
        self.begun = {codes[:n] for codes in self.lines for n in range(1, len(codes))}
        self.codes: tuple[int, ...] = ()

    def press(self, event: Event) -> str:
        """A key that does not go on with a prefix counts as itself."""
        if not event.key:
            return ""
        codes = (*self.codes, int(event.key))
        if codes not in self.lines and codes not in self.begun:
            codes = codes[-1:]
        self.codes = codes if codes in self.begun else ()
        return self.lines.get(codes, "")

    def finish(self) -> str:
        self.codes = ()
        return ""

    def marks(self) -> list[str]:
        mode = self.m.angle_mode
        return [PREFIXES[code] for code in self.codes[:1]] + [mode] * (mode != "DEG")


def _keystrokes(codes: tuple[int, ...]) -> tuple[int, ...]:
    return (GO_TO, *divmod(codes[1], 10)) if codes[0] == GO_TO else codes


def _spelling(key: Any) -> str:
    shift = PREFIXES[key.codes[0]] if key.codes[0] in (F, G) else ""
    return f"{shift} {key}".strip()
