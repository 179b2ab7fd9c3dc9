"""Ported from electric_brain.bas, a listing for the ZX Spectrum.

Electric Brain, for the ZX Spectrum

Think of three different digits from 1 to 9, and the computer finds them.
Answer each guess with its blacks (right digit, right place) and its
whites (right digit, wrong place).

The article that describes this game prints no listing. This one is
model-written from the description, with its line numbers and oddities:
b and B are one variable, line 600 is missing, FN X is never used, and
one loop runs across lines 410 and 420. Answers are not checked, so a
wrong one can leave the computer searching until you press BREAK.

Run this file to play; --help lists the options. Ctrl-C is BREAK.
"""

import sys
from dataclasses import dataclass

from _spectrum_port_runtime import (
    NEWLINE,
    Array,
    Number,
    Port,
    Spectrum,
    dim,
    flash,
    floor,
    ink,
    num,
    paper,
    span,
    tab,
)


@dataclass(init=False)
class State:
    """What the routines share. A field is missing until the program sets it."""

    aid: Number
    b_a: Array[Number]
    c: Array[Number]
    e: Array[Number]
    guess: Number
    k: Array[Number]


Q = 9


def run(zx: Spectrum, state: State) -> None:
    set_up(zx, state)  # 5
    # 10
    zx.print(
        ink(7), paper(1), " ELECTRIC BRAIN ", NEWLINE, NEWLINE,
        "Think of three different digits", NEWLINE, "from 1 to 9.", NEWLINE,
    )  # fmt: skip
    # 20: One turn
    while state.guess != 100:  # 30
        if state.guess < 3:  # 40
            state.b_a[1] = 3 * state.guess + 1
            state.b_a[2] = state.b_a[1] + 1
            state.b_a[3] = state.b_a[1] + 2
        else:
            pick_a_guess(zx, state)  # 50
        state.guess += 1  # 60
        m = 100 * state.b_a[1] + 10 * state.b_a[2] + state.b_a[3]  # 70
        state.k[state.guess] = m  # 80
        zx.poke(23692, 255)  # 110: scroll without asking
        zx.print(state.guess, tab(4), "Is it ", ink(2), m, ink(0), "?", end="")  # 120
        b = zx.input_number("Blacks? ")  # 140
        if b == 3:  # 150
            zx.print(NEWLINE, NEWLINE, flash(1), "Cracked it in ", state.guess)  # 610
            zx.beep(0.1, 7)  # 620
            zx.beep(0.3, 12)
            return  # 630
        w = num(0) if b == 2 else zx.input_number("Whites? ")  # 160
        zx.print(tab(16), b, " black ", w, " white")  # 180
        if b > state.aid:  # 190
            state.aid = b
            for z in range(1, 4):
                state.e[z] = state.b_a[z]
        if b + w == 0:  # 200
            state.c[state.b_a[1]] = 0
            state.c[state.b_a[2]] = 0
            state.c[state.b_a[3]] = 0
        else:
            # 210: Credit the digits that are still in the pool
            for i in range(1, 4):  # 220
                z2 = state.b_a[i]  # 230
                if state.c[z2] > 0:  # 240
                    state.c[z2] = state.c[z2] + (b + w) * 100 + w * 10
    zx.print(NEWLINE, "I give up.")  # 30


def pick_a_guess(zx: Spectrum, state: State) -> None:
    while True:
        for i in range(1, 4):  # 290
            while True:
                d1 = state.c[zx.rnd_below(Q) + 1]  # 300
                d2 = state.c[zx.rnd_below(Q) + 1]  # 310
                if d1 != 0 and d2 != 0:  # 320
                    break
            # 330: Of two candidates, take the one with more credit
            d = d2 if floor(d1 / 10) < floor(d2 / 10) else d1  # 340
            while d > 100:  # 370
                d -= 100
            while d > 10:  # 380
                d -= 10
            state.b_a[i] = d  # 390
        # 400
        if (
            state.b_a[1] == state.b_a[2]
            or state.b_a[2] == state.b_a[3]
            or state.b_a[3] == state.b_a[1]
        ):
            continue
        # 405: Keep at least AID places of the best guess so far
        if state.aid > 0:  # 410
            count = num(0)
            for z in range(1, 4):
                count += state.b_a[z] == state.e[z]
                if state.aid <= 0:  # 420
                    break
            else:
                if count < state.aid:
                    continue
        # 430: Never ask the same thing twice
        m = 100 * state.b_a[1] + 10 * state.b_a[2] + state.b_a[3]  # 440
        count = num(0)  # 450
        for z in span(1, state.guess):  # 460
            if state.k[z] == m:  # 470
                count += 1
        if count <= 0:  # 490
            return  # 500


def set_up(zx: Spectrum, state: State) -> None:
    state.b_a = dim(3)  # 530
    state.c = dim(9)
    state.e = dim(3)
    state.k = dim(100)
    zx.randomize()  # 540
    state.guess = state.aid = num(0)  # 550
    for z in range(1, Q + 1):  # 560
        state.c[z] = z  # 570


GAME = Port(Spectrum, run, State, size=2037, nameable="aid b guess")

if __name__ == "__main__":
    sys.exit(GAME.play(sys.argv[1:]))
