"""Random HP-25 programs and inputs, for the fuzzer.

Programs end by construction. Jumps lead forward, but for counted ones: those first
take one from R0, and jump back only while some is left. Nothing else writes R0.
A loop of its own counts R7 between constants.
"""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any

from transpile.fuzz.generators.rpn.detours import with_detours
from transpile.runtime.rpn.hp25.catalog import OPERATIONS
from transpile.runtime.rpn.hp25.keys import KEYS, LAST_STEP
from transpile.runtime.rpn.instructions import Control

INSTRUCTIONS = frozenset(key.name for key in KEYS.values()) - {"PRGM"}
TESTS = [name for name, each in OPERATIONS.items() if each.control is Control.TEST]

STACK = ("ENTER", "x<>y", "Rv", "CLx", "CHS", "CHS", "LASTx", "PI")
HARMLESS = ("+", "-", "*", "INT", "FRAC", "ABS", "%", "x^2", "PAUSE", "NOP")
RARE = (
    *("SIN", "COS", "TAN", "ATAN", "->R", "->P", "DEG", "RAD", "GRD"),
    *("STK", "REG", "Σ+", "Σ-"),
)
# Steps that can fail, each after steps that make that unlikely.
GUARDED = (
    *("7,/", "PI,+,1/x", "ABS,SQRT", "ABS,2,+,LN", "ABS,3,+,LOG", "FRAC,e^x"),
    *("FRAC,10^x", "FRAC,2,x<>y,y^x", "FRAC,ASIN", "FRAC,ACOS", "FRAC,->H"),
    *("FRAC,->H.MS", "Σ+,mean", "Σ+,Σ+,s"),
)
MINUS_ZERO = (
    "CHS,x<0",
    "CHS,x>=0",
    "CHS,PAUSE",
    "CLx,CHS,PAUSE,CHS,x<0",
    "CHS,SQRT",
    "0,NOP,CHS,x>=0",
    "CLx,CHS,x<0,PI",
)
# Steps that can fail, and whose result nobody sees.
UNUSED = ("LN,CLx", "SQRT,CLx", "ASIN,x=0,NOP,CLx", "LN,x<0,NOP,CLx")
# NOP closes any number before it, and is what a skip passes over.
COUNTED_JUMP = ("NOP", "1", "STO - 0", "Rv", "RCL 0", "x>=0")
# Loops that count R7 between constants: the first value, and the last test.
COUNTS = (
    ("4", "1,STO - 7,RCL 7,x!=0"),
    ("1,2", "3,STO - 7,RCL 7,x>=0"),
    ("0", "2,STO + 7,RCL 7,9,x>=y"),
    ("3,CHS", "RCL 7,1,+,STO 7,x<0"),
    ("1", "RCL 7,x^2,1,+,STO 7,9,9,x>=y"),
)
IN_COUNTS = (
    *("RCL 7,x^2,STO + 1", "RCL 7,PAUSE", "RCL 7,2,/,INT,STO - 2", "RCL 7,CHS,x<0,Rv"),
    *("RCL 7,EEX,9,*,1,+,STO 3", "FRAC,6,*,INT,RCL 7,x=y,+", "RCL 7,ABS,3,-,1/x"),
)
HUGE = ("9,EEX,9,9", "EEX,6,0", "1,0,EEX,9,9", ".,1,EEX,CHS,9,9")
# The share of programs that are mostly jumps, and are run more often.
KNOTTED = 0.2


@dataclass(frozen=True)
class Piece:
    """Steps that belong together, and perhaps a GTO after them."""

    steps: tuple[str, ...]
    jumps: bool = False
    head: int = 0
    """If it is a loop, how many of its steps come before that."""

    @property
    def counted(self) -> bool:
        return self.steps == COUNTED_JUMP


def draw_case(random: Random) -> dict[str, Any]:
    knotted = random.random() < KNOTTED
    steps, starts, looped = _draw_steps(random, knotted)
    listing = "".join(f"{number:02}: {step}\n" for number, step in enumerate(steps, 1))
    inputs = _draw_session(random, starts)
    lines = inputs["inputs"]
    if knotted:
        lines[1:] = [f"{random.randint(2, 9)} STO 0 {line}" for line in lines * 2]
    lines[0] = f"{_draw_registers(random)} {lines[0]}"
    # A start inside a loop of its own, with any number in R7, might not end.
    places = [step for step in range(LAST_STEP + 1) if step not in looped]
    jumps = [f"GTO {random.choice(places):02}{key}" for key in ("", " R/S", " SST")]
    inputs["inputs"] = with_detours(lines, [*jumps, "0 R/S"], random)
    return {"language": "hp25", "listing": listing, "setup": {"go_on": True}, **inputs}


def _draw_steps(random: Random, knotted: bool) -> tuple[list[str], list[int], set[int]]:
    """The program, the steps that a jump may lead to, and those that count R7."""
    room = LAST_STEP if knotted else random.choice((6, 12, 20, 30, LAST_STEP))
    steps: list[str] = []
    starts: list[int] = []
    pieces, looped = [], set[int]()
    while len(steps) < room:
        piece = _draw_piece(random, jumpiness=8 if knotted else 1)
        length = len(piece.steps) + piece.jumps
        if len(steps) + length > LAST_STEP:
            continue
        first = len(steps) + 1
        is_closed = piece.counted or piece.head
        starts += [first] if is_closed else range(first, first + length)
        steps += [*piece.steps, *["GTO"] * piece.jumps]
        pieces.append((piece, len(steps)))
    for piece, last in pieces:
        if piece.head:
            looped.update(range(last - len(piece.steps), last + 1))
            steps[last - 1] = f"GTO {last - len(piece.steps) + piece.head:02}"
        elif piece.jumps:
            targets = [step for step in starts if piece.counted or step > last]
            if not targets or random.random() < 0.05:
                targets = [0, LAST_STEP] if len(steps) < LAST_STEP else [0]
            steps[last - 1] = f"GTO {random.choice(targets):02}"
    return steps, starts, looped


def _draw_piece(random: Random, jumpiness: int) -> Piece:
    if random.random() < 0.03:
        start, count = random.choice(COUNTS)
        opening = "NOP", *start.split(","), "STO 7"
        rest = f"{random.choice(IN_COUNTS)},NOP,{count}".split(",")
        return Piece((*opening, *rest), jumps=True, head=len(opening))
    register, test = random.randint(1, 7), random.choice(sorted(TESTS))
    choices = {
        _draw_keys(random): 12,
        random.choice(STACK): 18,
        random.choice(HARMLESS): 18,
        random.choice(RARE): 7,
        random.choice(GUARDED): 7,
        random.choice(GUARDED).split(",")[-1]: 1,
        random.choice(MINUS_ZERO): 4,
        random.choice(UNUSED): 1,
        f"{random.choice(HUGE)},{random.choice('+*')},STO * {register}": 0.3,
        f"RCL {register}": 10,
        f"STO {register}": 6,
        f"STO {random.choice('+-*+-*/')} {register}": 5,
        f"{random.choice(('FIX', 'SCI', 'ENG'))} {random.randint(0, 9)}": 2,
        test: 4,
        # A register's old value, which outlives a store on only one side of a test.
        f"RCL {register},x<>y,STO {register},{test},x<>y,ENTER,ENTER,ENTER": 2,
        "R/S": 3,
        f"{test},GTO": 9 * jumpiness,
        "GTO": 2,
        f"{','.join(COUNTED_JUMP)},GTO": 4 * jumpiness,
    }
    [text] = random.choices(list(choices), list(choices.values()))
    steps = tuple(text.split(","))
    return Piece(steps[:-1], jumps=True) if steps[-1] == "GTO" else Piece(steps)


def _draw_keys(random: Random) -> str:
    keys = random.choices("0123456789.", k=random.choice((1, 1, 1, 2, 2, 3, 4, 11)))
    if random.random() < 0.15:
        keys.insert(random.randint(0, len(keys)), "CHS")
    if random.random() < 0.1:
        keys = [*keys[:2], "EEX", *random.choice((["2"], ["CHS", "3"], ["."], ["0"]))]
        keys.append("NOP" if keys[-1] != "." else "5")
    return ",".join(keys)


def _draw_registers(random: Random) -> str:
    stores = [f"{_draw_number(random)} STO {register}" for register in range(1, 8)]
    return " ".join([*stores, f"{random.randint(0, 6)} STO 0"])


def _draw_session(random: Random, starts: list[int]) -> dict[str, Any]:
    inputs, entries = [], set()
    for _ in range(random.randint(1, 4)):
        keys = [f"{_draw_number(random)} ENTER" for _ in range(random.randint(0, 2))]
        keys += [_draw_number(random)] * (random.random() < 0.8)
        if random.random() < 0.2:
            keys.append(random.choice(("CLx", "CLx CHS", "ENTER", "x<>y", "f PRGM")))
        if random.random() < 0.12:
            entries.add(step := random.choice(starts))
            keys.insert(random.choice((0, len(keys))), f"GTO {step:02}")
        inputs.append(" ".join([*keys, "R/S"]))
    return {"inputs": inputs, "entries": sorted(entries)}


def _draw_number(random: Random) -> str:
    sign = "-" * (random.random() < 0.2)
    digits = random.choices(
        (
            str(random.randint(0, 9)),
            str(random.randint(10, 9999)),
            f"{random.uniform(0, 20):.{random.randint(1, 8)}f}",
            f"{random.randint(1, 9)}e{random.randint(-99, 99)}",
        ),
        (50, 20, 27, 3),
    )
    return sign + digits[0]
