"""The HP-41's keys on a web page: digit entry, ALPHA mode, and prompts for operands."""

from __future__ import annotations

import re
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from transpile.machines.exhibit import Event, Face, Key, Page
from transpile.machines.rpn.exhibit import HINT, Desk, Keypad

if TYPE_CHECKING:
    from transpile.listing import Listing
    from transpile.runtime.rpn.hp41.driver import HP41Driver
    from transpile.runtime.rpn.hp41.translated import HP41

# What each key does alone and after the shift key, and then the same in ALPHA mode.
LAYOUT = """\
Σ+ Σ- A a|1/X Y^X B b|SQRT X^2 C c|LOG 10^X D d|LN E^X E e
X<>Y CLΣ F Σ|RDN % G %|SIN ASIN H ≠|COS ACOS I <|TAN ATAN J >
SHIFT _ _ _|XEQ ASN K APPEND|STO _ L ASTO|RCL GTO M ARCL|SST BST SST BST
ENTER _ N ^|CHS ISG O ∡|EEX RTN P $|BACK CLX BACK CLA
- X=Y? Q -|7 SF R 7|8 CF S 8|9 FS? T 9
+ X<=Y? U +|4 BEEP V 4|5 P-R W 5|6 R-P X 6
* X>Y? Y *|1 FIX Z 1|2 SCI = 2|3 ENG ? 3
/ X=0? : /|0 PI SPACE 0|. LASTX , .|R/S VIEW R/S AVIEW"""
LEGENDS = """\
1/X 1/x|Y^X yˣ|SQRT √x|X^2 x²|10^X 10ˣ|E^X eˣ|X<>Y x⇄y|RDN R↓|ASIN SIN⁻¹|ACOS COS⁻¹|\
ATAN TAN⁻¹|BACK ←|CLX CLx|- −|* ×|/ ÷|X=Y? x=y?|X<=Y? x≤y?|X>Y? x>y?|X=0? x=0?|P-R P→R|\
R-P R→P|PI π|LASTX LASTx|Σ- Σ−"""
SHORTCUTS = """\
ENTER Enter|BACK Backspace|R/S Space|CHS n|EEX e|STO s|RCL r|XEQ q|X<>Y x|RDN d|\
SHIFT f|ALPHA '|USER u"""
TAKES_DIGIT = {"FIX", "SCI", "ENG", "TONE"}
TAKES_NAME = {"XEQ", "GTO", "ASN"}
ANNUNCIATORS = {27: "USER", 42: "GRAD", 43: "RAD", **{n: str(n) for n in range(5)}}
USER_MODE, ALPHA_MODE, ALPHA_LENGTH = 27, 48, 24
ENTRY = re.compile(r"-?(?:[\d.]{1,11}|[\d.]{1,9}E-?\d{0,2})")


class Jobs(NamedTuple):
    plain: str
    shifted: str = ""
    letter: str = ""
    shifted_letter: str = ""


ROWS = [
    {
        str(10 * row + column): Jobs(*(job.strip("_") for job in key.split()))
        for column, key in enumerate(text.split("|"), 1)
    }
    for row, text in enumerate(LAYOUT.split("\n"), 1)
]
MODES = {name: Jobs(name, name, name, name) for name in ("USER", "ALPHA")}
JOBS = MODES | {code: jobs for row in ROWS for code, jobs in row.items()}


def face(listing: Listing) -> Face:
    legends = dict(pair.split() for pair in LEGENDS.split("|"))
    shortcuts = dict(pair.split() for pair in SHORTCUTS.split("|"))

    def key(code: str, jobs: Jobs) -> Key:
        shortcut = shortcuts.get(jobs.plain, jobs.plain * (len(jobs.plain) == 1))
        label, above = (legends.get(job, job) for job in jobs[:2])
        plain = Key(code, label, shortcuts=(shortcut,) if shortcut else ())
        if code in MODES or label == "SHIFT":
            return plain._replace(style="mode" if code in MODES else "first-shift")
        return plain._replace(
            above=above,
            below=jobs.letter * (jobs.letter != jobs.plain),
            style="digit" if label in "0123456789." else "",
            width=2 if label == "ENTER" else 1,
        )

    rows = [[key(*each) for each in row.items()] for row in (MODES, *ROWS)]
    return Face(rows, HINT, example_line='12 STO 01 XEQ "NAME"')


def picture(listing: Listing) -> None:
    return None


def play(module: ModuleType, page: Page) -> NoReturn:
    Desk(module, page, HP41Keypad, {"printer": module.driver().prints()}).play()


class HP41Keypad(Keypad):
    driver: HP41Driver
    m: HP41
    run_stop = "84"
    shifted = False
    number = ""
    """The keys of a number that is being entered."""
    text: str | None = None
    """What is being typed for ALPHA."""
    prompt = operand = ""
    """A function that waits for its operand, and what it has of that."""
    name: str | None = None
    """The name that is being spelled for the prompt."""

    def connect(self, page: Page) -> None:
        shapes = self.module.PRINTED_SHAPES
        self.m.on_paper = lambda line: page.print([line.translate(shapes)])

    def menu(self) -> list[tuple[str, str]]:
        return [(line, name) for name, line in self.driver.starts.items()]

    def key_name(self, event: Event) -> str:
        typed = event.text.upper()
        if self.module.key_code(typed) and typed != " ":
            return typed
        jobs = JOBS.get(event.key, Jobs(""))
        is_letter = self.m.flags[ALPHA_MODE] or not self.module.key_code(jobs.plain)
        job = jobs.letter if is_letter and jobs.letter else jobs.plain
        return " " if job == "SPACE" else job

    def marks(self) -> list[str]:
        marks = [mark for flag, mark in ANNUNCIATORS.items() if self.m.flags[flag]]
        return marks + ["SHIFT"] * self.shifted + ["ALPHA"] * self._spells()

    def display(self) -> str:
        if self.prompt:
            keyed = self.operand if self.name is None else self.name
            return f"{self.prompt} {keyed}_"
        if self.text is not None:
            return str(self.module.text_display(f"{self.text}_"))
        if self.number:
            return f"{' ' * (self.number[0] != '-')}{self.number.replace('E', ' ')}_"
        return super().display()

    def finish(self) -> str:
        line = self.number if self.text is None else f'"{self.text}"'
        self.number = self.prompt = self.operand = ""
        self.text = self.name = None
        return line

    def press(self, event: Event) -> str:
        jobs, shifted = JOBS.get(event.key), self.shifted
        if self._spells() and event.text and event.key != "ALPHA":
            job = event.text.upper().replace('"', "")
        elif not jobs:
            return ""
        elif jobs.plain == "SHIFT":
            self._shift()
            return ""
        else:
            job = jobs[2 * self._spells() + shifted]
        self.shifted, job = False, " " if job == "SPACE" else job
        code = "-" * shifted + event.key
        if self.name is not None:
            return self._spell_name(job)
        if self.prompt and jobs:
            return self._take_operand(jobs, code)
        if self._spells():
            return self._type(job)
        if self.m.flags[USER_MODE] and event.key.isdigit():
            assigned = self.m.assignments.get(int(code), "")
            if assigned in self.module.OPERAND_NAMES:
                return self._do(assigned)
            if assigned or int(code) in self.module.LETTER_KEYS:
                return f"{self.finish()} KEY {code}"
        return self._enter(job)

    def _spells(self) -> bool:
        in_alpha_mode = self.m.flags[ALPHA_MODE] and not self.prompt
        return self.name is not None or bool(in_alpha_mode)

    def _shift(self) -> None:
        """At a prompt it means IND."""
        is_fresh = " " not in self.prompt and not self.operand and self.name is None
        if self.prompt and is_fresh and self.prompt != "ASN":
            self.prompt += " IND"
        else:
            self.shifted = not self.shifted

    def _do(self, job: str) -> str:
        keyed = self.finish()
        if job in (*self.module.OPERAND_NAMES, "ASN", "SIZE"):
            self.prompt = job
            return keyed
        if job == "ALPHA":
            job = "AOFF" if self.m.flags[ALPHA_MODE] else "AON"
        return f"{keyed} {job}".strip()

    def _enter(self, job: str) -> str:
        number = self.number
        if job == "BACK":
            return self._rub_out()
        if job == "CHS" and number:
            head, mark, tail = number.rpartition("E")
            number = head + mark + (tail[1:] if tail[:1] == "-" else f"-{tail}")
        elif job == "EEX":
            number = f"{number or 1}E"
        elif job.isdigit() or job == ".":
            number += job
        else:
            return self._do(job) if job else ""
        digits = sum(map(str.isdigit, number.partition("E")[0]))
        if ENTRY.fullmatch(number) and number.count(".") < 2 and digits <= 10:
            self.number = number
        return ""

    def _rub_out(self) -> str:
        if self.number:
            self.number = self.number[:-1] if self.number[:-1] != "-" else ""
            return "" if self.number else "0 CLX"
        if self.m.message is None:
            return "CLA" if self._spells() else "CLX"
        self.m.message = None
        return ""

    def _type(self, job: str) -> str:
        if job == "APPEND":
            self.text = self.m.alpha if self.text is None else self.text
        elif job == "BACK" and self.text is None:
            return self._rub_out()
        elif job == "BACK":
            self.text = (self.text or "")[:-1]
        elif len(job) == 1:
            self.text = f"{self.text or ''}{job}"[-ALPHA_LENGTH:]
        elif job:
            return self._do(job)
        return ""

    def _spell_name(self, job: str) -> str:
        name, prompt = self.name or "", self.prompt
        if job == "BACK":
            self.name = name[:-1] if name else None
        elif len(job) == 1:
            self.name = f"{name}{job}"[:7]
        elif job == "ALPHA" and prompt == "ASN":
            self.prompt, self.name = f'ASN "{name}"', None
        elif job == "ALPHA" and name:
            self.finish()
            is_function = prompt == "XEQ" and name not in self.m.programs.labels
            if is_function and name in (*self.module.OPERAND_NAMES, "SIZE"):
                return self._do(name)
            return f'{prompt} "{name}"'
        return ""

    def _take_operand(self, jobs: Jobs, code: str) -> str:
        function, _, more = self.prompt.partition(" ")
        job, row = jobs.plain, code.strip("-")[0]
        wanted = 3 if function == "SIZE" else 1 if self.prompt in TAKES_DIGIT else 2
        wants_register = more == "IND" or function in self.module.REGISTER_NAMES
        if function == "ASN" and more:
            return self._complete(code) if jobs not in MODES.values() else ""
        if job == "BACK" and self.operand:
            self.operand = self.operand[:-1]
        elif job == "BACK":
            self.finish()
        elif self.operand == "ST " and jobs.letter in ("X", "Y", "Z", "T", "L"):
            return self._complete(jobs.letter)
        elif job.isdigit() and function != "ASN" and self.operand != "ST ":
            self.operand += job
            if len(self.operand) == (4 if self.operand[0] == "." else wanted):
                return self._complete(self.operand)
        elif self.operand:
            pass
        elif job == "ALPHA" and self.prompt in TAKES_NAME:
            self.name = ""
        elif job == "." and (wants_register or self.prompt == "GTO"):
            self.operand = "ST " if wants_register else "."
        elif job in ("+", "-", "*", "/") and self.prompt == "STO":
            self.prompt = f"ST{job}"
        elif row in "12" and function != "ASN":
            # The top rows stand for the letter labels, and elsewhere for 01 to 10.
            is_label = self.prompt in TAKES_NAME
            number = f"{'ABCDEFGHIJ'.index(jobs.letter) + 1:02}"[-wanted:]
            return self._complete(jobs.letter if is_label else number)
        return ""

    def _complete(self, operand: str) -> str:
        line = f"{self.prompt} {operand}"
        self.finish()
        return line
