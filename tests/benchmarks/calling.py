"""What a call through `new_machine` costs, beside the routine's bare function."""

import time
import timeit

import transpile
from tests.benchmarks.tables import duration, markdown, ratio
from transpile import compiler
from transpile.runtime.basic.console import Script
from transpile.runtime.rpn.calculator import Stopped

CALLS = 10_000
HYPOTENUSE = {
    "hp25": (1, "x^2\nx<>y\nx^2\n+\nSQRT"),
    "hp41": ("HYP", 'LBL "HYP"\nX^2\nX<>Y\nX^2\n+\nSQRT\nEND'),
}


def table(repeat):
    rows = [_row(language, repeat) for language in HYPOTENUSE]
    rows.append(_basic_row(repeat))
    headings = ["machine", "bare function", "through `new_machine()`"]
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

    return _compared(language, bare, lambda: machine.run(start, 3, 4), repeat)


def _basic_row(repeat):
    """Without the root: that would take far longer than any call."""
    listing = transpile.parse("10 STOP\n20 LET h=a*a+b*b: RETURN", "spectrum")
    module = compiler.load(listing, transpile.Options(entries=(20,)))
    machine, game = module.new_machine(), module.driver()
    zx = game.switch_on(Script(game.new_board(), []))
    v, sides = zx.variables, (module.num(3), module.num(4))

    def bare():
        v.a, v.b = sides
        module.ENTRIES[20](zx, v)

    return _compared("spectrum", bare, lambda: machine.gosub(20, a=3, b=4)["h"], repeat)


def _compared(language, bare, called, repeat):
    own, whole = (
        min(timeit.repeat(call, timer=time.process_time, number=CALLS, repeat=repeat))
        for call in (bare, called)
    )
    return [language, duration(own), f"{duration(whole)} ({ratio(whole / own)})"]
