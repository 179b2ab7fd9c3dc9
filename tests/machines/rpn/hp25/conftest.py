import pytest

import transpile
from transpile import compiler
from transpile.listing import Options
from transpile.machines.rpn.hp25.interpreter import INTERPRETER


class Script:
    """A console that types the given lines, and keeps what it is shown and told."""

    def __init__(self, lines):
        self.lines, self.shown, self.told = iter(lines), [], []
        self.show, self.tell = self.shown.append, self.told.append

    def read(self):
        return next(self.lines, "quit")

    def pause(self, display):
        if display == "13.00":
            raise KeyboardInterrupt
        self.shown.append(f"({display})")


@pytest.fixture(params=["interpreter", "module"])
def engine(request):
    return request.param


@pytest.fixture
def play(engine):
    """Plays steps, written with commas between them. A pause on 13 is a Ctrl-C."""

    def played(steps, *lines, arguments=()):
        listing = transpile.parse(steps.replace(",", "\n"), "hp25")
        console = Script(lines)
        if engine == "interpreter":
            status = INTERPRETER.play(listing, arguments, console)
        else:
            driver = compiler.load(listing, Options()).driver()
            status = driver.play(arguments, console)
        assert status == 0
        return console

    return played
