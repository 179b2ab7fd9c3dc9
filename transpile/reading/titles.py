"""Which machine a post says that its listing is for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from transpile.machines.finding.lines import Line
from transpile.machines.protocol import AnyMachine
from transpile.machines.registry import MACHINES

# Machines whose listings look like those of a language here. One that is in the
# registry is known by its own `models`.
_MODEL = re.compile(
    r"""\b(?:
      HP[-‐‑– ]?(?:\d\d(?:[A-Z]{1,4}\+?)?|[12]00LX|Prime)
    | (?-i:1[0-6]C|3[348][CE]|29C|(?:2[08]|3[235]|42|48)[Ss](?:II|ii|X)?|71B|48GX?)
    | DM[- ]?\d\d[A-Z]? | WP[- ]?3\dS | Free42
    | TI[- ]?\d\d[A-Z]? | PC-\d{1,4}[A-Z]? | FX-\d{3,4}[A-Z]* | MK-\d\d | TRS-80
    | ZX[- ]?\d\d | (?:Timex(?:[ /-]Sinclair)?|T/?[SC])[- ]?[12]\d{3} | Sinclair\ QL
    | Commodore(?:\ \d+)? | C-?64 | VIC-?20 | Apple\ ?II | BBC\ Micro | Amstrad | MSX
    | Atari | SAM\ Coup[eé] | Jupiter\ Ace | Oric | GW-?BASIC | QBasic | Applesoft
    )(?![\w-])""",
    re.IGNORECASE | re.VERBOSE,
)
# The Museum of HP Calculators starts each title so: `(67/97) Biorhythm`.
_TAG = re.compile(r"\W*\(((?:\d\d[A-Za-z]{0,4}[/, ]*)+)\)")
_ORIGIN = re.compile(
    r"\b(?:from|of|than|like|unlike|before|after|based on|inspired by|original(?:ly)?"
    r"(?: written)?(?: for| on)?|not(?: for| on)?|von|vom)"
    r"(?:\s+(?:the|my|an?|his|her|old|original|classic|dem))*\s*$",
    re.IGNORECASE,
)
_TARGET = re.compile(r"\b(?:for|on|to|für)(?:\s+\w+){0,2}\s*$|^\W*$", re.IGNORECASE)
_VERSION = re.compile(r"\s*(?:version|listing|program|port|code)\b", re.IGNORECASE)
LONGEST_TITLE = 300


class Mention(NamedTuple):
    name: str
    machine: AnyMachine | None
    """None for one that has no language here."""
    line: Line
    column: int
    is_target: bool
    """The words around it say that a program is for it."""


def meant_machines(
    title: Sequence[Line], lead_in: Sequence[Line], fitting: Iterable[AnyMachine]
) -> list[AnyMachine] | Mention:
    """Those of the fitting machines that are named, or the foreign one that is.

    The lines right above a listing count first: a reply may bring another version.
    """
    known = set(fitting)
    near = [each for each in _mentions(lead_in) if each.machine or each.is_target]
    for mentions in near, list(_mentions(title)):
        if own := [each.machine for each in mentions if each.machine in known]:
            return list(dict.fromkeys(filter(None, own)))
        if foreign := [each for each in mentions if each.machine is None]:
            return foreign[0]
    return []


def is_named(machine: AnyMachine, text: str) -> bool:
    return bool(_own_names(machine).search(text))


def _own_names(machine: AnyMachine) -> re.Pattern[str]:
    """Unless the machine says otherwise, the last word of its title names it."""
    last_word = r"\W?".join(re.findall(r"\d+|[^\W\d]+", machine.title.split()[-1]))
    pattern = machine.models or last_word
    return re.compile(rf"(?<!\d)(?:{pattern})(?!\d)", re.IGNORECASE)


def _mentions(lines: Sequence[Line]) -> Iterator[Mention]:
    for line in lines:
        text = line.text[:LONGEST_TITLE].replace("\xa0", " ")
        if tag := _TAG.match(text):
            for model in re.findall(r"\w+", tag[1]):
                name = f"HP-{model}"
                yield Mention(name, _machine_called(name), line, tag.start(1), True)
        own = (x for m in MACHINES.values() for x in _own_names(m).finditer(text))
        for found in [*own, *_MODEL.finditer(text)]:
            before, name = text[: found.start()], found[0]
            is_version = bool(_VERSION.match(text, found.end()))
            if _ORIGIN.search(before) or (tag and found.start() < tag.end()):
                continue
            if name[0].isdigit() and not name.isdigit():
                if re.search(r"HP\W?$", before, re.IGNORECASE):
                    continue
                name = f"HP-{name}"
            is_target = is_version or bool(_TARGET.search(before))
            yield Mention(name, _machine_called(name), line, found.start(), is_target)


def _machine_called(name: str) -> AnyMachine | None:
    return next((m for m in MACHINES.values() if is_named(m, name)), None)
