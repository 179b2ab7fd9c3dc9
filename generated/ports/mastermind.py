"""Ported from mastermind.hp25, a listing for the HP-25.

Mastermind for the HP-25

Model-written, with the controls of D. Krejtscha's game (DISPLAY V4N5&6) and a method
of its own: one pass over the pegs for each colour.

Set up:   f FIX 0 10 STO 1
Hide:     a secret of digits 1-9, negative: -4711 R/S shows 0.
Guess:    as many digits: 7813 R/S shows 11.
The tens count the digits in the right place, the units those in a wrong place.
A right guess is shown itself. To allow zeros, set up with 100 STO 1 and put a 1
after each digit: 8050 is 81015101.

R0: secret
R1: base
R2: score
R3: colour
R4: guess
R5: secret left
R6: guess left
R7: surplus (of this colour in the secret, times the colour)

Each function takes its numbers in the order of keying, and gives X first.
Run this file to play it with the calculator's keys: `help` lists them.
"""

import sys
from dataclasses import dataclass

from _hp25_port_runtime import (
    ZERO,
    Game,
    Number,
    frac,
    int_part,
    notes_in,
    num,
    takes_numbers,
)


@dataclass
class State:
    """What the routines share."""

    secret: Number = ZERO


@takes_numbers
def run(state: State, guess: Number, *, base: Number) -> Number:
    negated = -guess  # 01-02
    if negated > 0:  # 03
        state.secret = negated  # 04: a negative number is the new secret
    score, colour = ZERO, ZERO  # 05-07
    while True:
        reciprocal = 1 / base  # 08-10
        if guess == state.secret:  # 12-16
            return guess  # 17: a right guess is shown itself
        colour += reciprocal  # 11: the next colour, as a fraction like the pegs
        surplus, guess_left, secret_left = ZERO, guess, state.secret
        while True:
            secret_left /= base  # 18-19
            guess_left /= base  # 20
            guess_left_fraction = frac(guess_left)  # 21-22
            guess_left -= guess_left_fraction  # 23: take the last peg off the guess
            if colour == guess_left_fraction:  # 24-25
                surplus -= colour  # 26
            secret_left_fraction = frac(secret_left)  # 27-28
            secret_left -= secret_left_fraction  # 29: and off the secret
            if secret_left_fraction == colour:  # 30-31
                surplus += secret_left_fraction  # 32
                # 37: 10 if the guess has it here, else 1 on credit
                score += num(10) if colour == guess_left_fraction else num(1)  # 33-37
            if secret_left == 0:  # 38-40
                break
        quotient = surplus / colour  # 41
        if quotient >= 0:  # 42
            score -= quotient  # 43: take back the credit for pegs that the guess lacks
        if int_part(colour) != 0:  # 44-47
            return score  # 48


GAME = Game(
    {1: run},
    state=State,
    registers={"secret": 0, "base": 1},
    hidden=[2, 3, 4, 5, 6, 7],
    notes=notes_in(__doc__),
)

if __name__ == "__main__":
    sys.exit(GAME.play(sys.argv[1:]))
