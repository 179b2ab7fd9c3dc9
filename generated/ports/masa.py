"""Ported from masa.hp41, a listing for the HP-41.

MASA: Mastermind for the HP-41CX, scoring through the ALPHA register.

A model-written program that follows the description of MASA in Auke Hoekstra's
article "MAS". The article prints no listing, so these are not his steps.

Type XEQ "MASA". Answer 4 R/S for a code of four digits from 1 to 6, or 5 R/S for
five digits from 1 to 8. No digit occurs twice. Then key in each guess, and R/S.
"5216 3.2 1" means: of the guess 5216, 3 digits are in the code, 2 of them in the
right place, and it was guess number 1. After a win, R/S starts a new game.

R01 to R08 hold the place of each digit in the code, or 0. R00 and R09 stay 0.
R10: length
R11: place
R12: digit
R13: score
R14: turns

Each function takes its numbers in the order of keying, and gives X first.
Run this file to play it with the calculator's keys: `help` lists them.
"""

import sys

from _hp41_port_runtime import (
    ZERO,
    Game,
    ask,
    calc,
    clear_block,
    dse,
    ind,
    int_part,
    isg_range,
    notes_in,
    r,
    random_number,
    set_seed,
    show,
    time_now,
)


def masa() -> None:
    set_seed(calc, time_now(calc))  # 01-03
    calc.fix(0)  # 04
    calc.clear_flag(29)  # 05
    while True:
        length = ask("4 OR 5?")  # 06-08
        if abs(length - 4.5) == 0.5:  # 09-15
            break
    clear_block(calc, 0.009)  # 16-17
    place = length  # 18-19
    # 20: Give each place a digit that has none yet.
    while True:
        digit = int_part(random_number(calc) * ((length - 1) * 2)) + 1  # 20-30
        if r[ind(digit)] == 0:  # 31-34
            r[ind(digit)] = place  # 35-36
            place, more = dse(place)  # 37
            if not more:  # 37-38
                break
    calc.alpha = "0000"  # 39-42
    if length == 5:  # 43-45
        calc.append("0")  # 46
    score, turns = ZERO, ZERO
    # 47: ALPHA holds the guess. Add its score and the number of turns.
    while True:
        calc.append(" ")  # 47-48
        calc.fix(1)  # 49
        calc.append(score)  # 50
        calc.fix(0)  # 51
        calc.append(" ", turns)  # 52-53
        if score == length * 1.1:  # 54-58
            break  # 59
        calc.write(int_part(abs(ask(calc.alpha))))  # 60-64
        turns += 1  # 65-66
        score = ZERO  # 74
        for count in isg_range(calc.aleng() / 1000 + 1):  # 94
            # 75: Take the characters from the left, and put each back on the right.
            code = calc.atox()  # 75-76
            calc.xtoa(code)  # 77
            value = r[ind(code - 48)]  # 78-81
            if value != 0:  # 82-83
                score += 1  # 84-85
                if count == value:  # 86-90
                    score += 0.1  # 91-92
    calc.beep()  # 97-98
    show(calc.alpha)  # 99


GAME = Game({"MASA": masa}, hidden=[10, 11, 12, 13, 14], notes=notes_in(__doc__))

if __name__ == "__main__":
    sys.exit(GAME.play(sys.argv[1:]))
