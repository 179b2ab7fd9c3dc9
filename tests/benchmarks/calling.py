"""What a call through `new_machine` costs, beside the routine's bare function."""

import time
import timeit

import transpile
from tests.benchmarks.tables import duration, markdown, ratio
from transpile import compiler
from transpile.runtime.rpn.calculator import Stopped

CALLS = 10_000
HYPOTENUSE = {
    "hp25": (1, "x^2\nx<>y\nx^2\n+\nSQRT"),
    "hp41": ("HYP", 'LBL "HYP"\nX^2\nX<>Y\nX^2\n+\nSQRT\nEND'),
}


def table(repeat):
    rows = [_row(language, repeat) for language in HYPOTENUSE]
    headings = ["machine", "bare function", "`new_machine().run`"]
    return markdown(f"{CALLS:,} calls of a hypotenuse", headings, rows)


def _row(language, repeat):
    start, steps = HYPOTENUSE[language]
    module = compiler.load(transpile.parse(steps, language), transpile.Options())
    machine, m = module.new_machine(), module.driver().switch_on()
    function, sides = module.ENTRIES[1], (m.as_number(3), m.as_number(4))
    arguments = (m, m.registers) if language == "hp41" else (m,)

    def bare():
        m.y, m.x = sides
        try:  # noqa: SIM105
            function(*arguments)
        except Stopped:
            pass

    own, whole = (
        min(timeit.repeat(call, timer=time.process_time, number=CALLS, repeat=repeat))
        for call in (bare, lambda: machine.run(start, 3, 4))
    )
    return [language, duration(own), f"{duration(whole)} ({ratio(whole / own)})"]
