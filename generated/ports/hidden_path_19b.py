"""Ported from hidden_path_19b.hp17b, a listing for the HP-17B solver.

Hidden Path for the HP-19B and HP-27S

A model-written equation for the game that Don Shepherd invented and described.

A path crosses a board of 8 rows and 8 columns from left to right. It has one point
in each column, at most one row away from the point before it. Find all eight points.

Solve for INIT to hide a new path.
Store your guess in GUESS as row.column, so that 3.5 is row 3 of column 5.
Solve for EVAL to have it scored:
  99 means that the guess is on the path,
  0 to 3 tells how many points of the path touch it, and
  -1 means that it is off the board or that no path is hidden, and is not counted.
When the last point is found the machine says SOLUTION NOT FOUND.
Then recall GUESS to see how many guesses you needed. A point counts only once.

PATH holds the row of each column as a digit, and FOUND a 1 for each column found.
Leave out the remarks after the semicolons when you key the equation in.

Each `solve_` function takes the other variables by name, or in a `State`.
Run this file, and type NAME=12.5 to store, NAME to solve, or help.
"""

import sys
from dataclasses import dataclass
from decimal import Decimal

from _hp17b_port_runtime import (
    ZERO,
    Port,
    Variables,
    fail,
    fp,
    ip,
    mod,
    notes_in,
    num,
    power,
    ran,
    root_in,
    solution,
    steps,
)


@dataclass
class State:
    """What the routines share."""

    path: Decimal = ZERO
    found: Decimal = ZERO
    tries: Decimal = ZERO
    guess: Decimal = ZERO


@solution
def solve_init(memory: Variables, state: State) -> Decimal:
    state.path = state.found = state.tries = num(0)  # 21
    low, high = num(1), num(8)  # 22
    for _ in range(8):  # 23
        row = low + ip((high - low + 1) * ran(memory))  # 24
        state.path = 10 * state.path + row  # 25
        low = max(row - 1, num(1))  # 26
        high = min(row + 1, num(8))
    return num(0)  # 23


@solution
def solve_guess(state: State, *, eval_: Decimal) -> Decimal:
    return root_in(state, "guess", lambda: difference(state, eval_), stairs=True)  # 20


@solution
def solve_eval(state: State) -> Decimal:
    row = ip(state.guess)  # 29
    col = 10 * fp(state.guess)
    # 30
    if (
        min(row, col) < 1
        or max(row, col) > 8
        or fp(col) != 0
        or state.path == 0
        or state.found == 11_111_111
    ):
        term = num(-1)  # 32
    else:
        state.tries += 1  # 34
        digit = power(10, 8 - col)
        if mod(ip(state.path / digit), 10) == row:  # 35
            if ip(state.found / digit) % 10 == 0:  # 36
                state.found += digit
            term = num(99)
        else:
            term = num(0)  # 38: this column and its neighbours
            for c in steps(max(col - 1, num(1)), min(col + 1, num(8)), 1):  # 38-39
                if abs(mod(ip(state.path / power(10, 8 - c)), 10) - row) <= 1:  # 39
                    term += 1
    if state.found == 11_111_111:  # 40: the error announces the win
        state.guess = state.tries
        fail()
    return term


def difference(state: State, eval_: Decimal) -> Decimal:
    """The left side less the right."""
    return solve_eval(state) - eval_  # 20


GAME = Port(
    "INIT PATH FOUND TRIES LOW HIGH ROW GUESS COL DIGIT EVAL",
    {"INIT": solve_init, "GUESS": solve_guess, "EVAL": solve_eval},
    state=State,
    notes=notes_in(__doc__),
    draws_randoms=True,
)

if __name__ == "__main__":
    sys.exit(GAME.play(sys.argv[1:]))
