"""The reports that end a run."""

from __future__ import annotations

from typing import NoReturn

REPORTS = {
    "0": "OK",
    "1": "NEXT without FOR",
    "2": "Variable not found",
    "3": "Subscript wrong",
    "4": "Out of memory",
    "5": "Out of screen",
    "6": "Number too big",
    "7": "RETURN without GOSUB",
    "8": "End of file",
    "9": "STOP statement",
    "A": "Invalid argument",
    "B": "Integer out of range",
    "C": "Nonsense in BASIC",
    "D": "BREAK - CONT repeats",
    "E": "Out of DATA",
    "F": "Invalid file name",
    "G": "No room for line",
    "H": "STOP in INPUT",
    "I": "FOR without NEXT",
    "J": "Invalid I/O device",
    "K": "Invalid colour",
    "L": "BREAK into program",
    "M": "RAMTOP no good",
    "N": "Statement lost",
    "O": "Invalid stream",
    "P": "FN without DEF",
    "Q": "Parameter error",
    "R": "Tape loading error",
    "NEW": "starts the machine afresh",
}


class Report(Exception):
    """One of the machine's reports. The driver adds the line and statement."""

    def __init__(self, code: str, position: tuple[int, ...] | None = None) -> None:
        super().__init__(f"{code} {REPORTS[code]}")
        self.code = code
        self.position = position


class Unsupported(Exception):
    """The program needs a part of the machine that a translation does not have."""

    def __init__(self, what: str) -> None:
        super().__init__(f"Not supported: {what}")


def report(code: str) -> NoReturn:
    raise Report(code)


def unsupported(what: str) -> NoReturn:
    raise Unsupported(what)
