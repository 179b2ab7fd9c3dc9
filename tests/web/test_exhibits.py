"""What exhibits need of a module, and the BASIC pages, without a browser."""

import inspect
import re
import sys

import pytest

import transpile
from transpile.machines.basic.machine import BasicMachine

BASICS = [name for name, m in transpile.MACHINES.items() if isinstance(m, BasicMachine)]
SMALLEST = {"hp25": "01 2", "hp41": "2\nEND", "hp17b": "A=B"} | dict.fromkeys(
    BASICS, "10 STOP"
)
SAVING = """\
10 DIM s(1)
20 IF INKEY$="l" THEN LOAD "score" DATA s(): GO TO 50
30 IF INKEY$="s" THEN LET s(1)=1234: SAVE "score" DATA s(): GO TO 50
40 GO TO 20
50 PRINT "score ";s(1)
"""


@pytest.mark.parametrize("language", transpile.MACHINES)
def test_the_smallest_module_has_each_name_that_its_exhibit_takes(visitor, language):
    exhibitor = transpile.MACHINES[language].exhibitor()
    classes = filter(inspect.isclass, vars(exhibitor).values())
    homes = {base.__module__ for each in classes for base in each.__mro__}
    source = "".join(
        inspect.getsource(sys.modules[home])
        for home in {exhibitor.__name__, *homes}
        if home.endswith(".exhibit")
    )
    names = set(re.findall(r"\bmodule\.(\w+)", source))
    assert names
    assert names - vars(visitor(SMALLEST[language], language).module).keys() == set()


@pytest.mark.parametrize("language", BASICS)
def test_a_basic_takes_a_key_and_reports(visitor, language):
    text = '10 IF INKEY$="" THEN GOTO 10\n20 PRINT "DONE"\n'
    shown = visitor(text, language).press("!A")
    assert shown["screen_text"].startswith("DONE")
    assert "20" in shown["status"]


@pytest.mark.parametrize("language", ["spectrum", "ts2068"])
def test_what_is_saved_can_be_loaded_on_a_later_visit(visitor, language):
    game = visitor(SAVING, language)
    shown = game.press("!S")
    assert shown["status"] == "0 OK, 50:1"
    game.memory = shown["memory"]
    assert "score 1234" in game.press("!L")["screen_text"]
    game.memory = shown["memory"].replace('"version": 1', '"version": 2')
    assert "memory" not in game.press("!S")
