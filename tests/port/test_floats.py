"""The helpers of a port on floats, some of which its check has to stand in for."""

import random

import pytest

from tests.ports import port_of


@pytest.mark.parametrize(("seed", "draws"), [("0", 2), ("", 2), ("7", 1)])
def test_only_a_seed_repeats_the_random_numbers(seed, draws, capsys):
    port = port_of(f"10 RANDOMIZE {seed}: PRINT RND;RND", floats=True).load()
    state = random.getstate()
    port.run()
    port.run()
    random.setstate(state)
    assert len(set(capsys.readouterr().out.split())) == draws


def test_str_gives_the_machines_text():
    port = port_of("10 INPUT a: PRINT LEN STR$ a", floats=True, checked=False).load()
    numbers = 0, 0.5, -0.05, 10.05, 1e8, 2.5e-7
    assert [*map(port.str_, numbers)] == ["0", "0.5", "-.05", "10.05", "1E+8", "2.5E-7"]


def test_a_numeral_is_written_as_the_listing_has_it():
    assert "1.234e-05" in port_of("10 INPUT a: PRINT a+.00001234", floats=True).text


def test_a_calculator_rounds_halves_away_from_zero(capsys):
    steps = 'LBL "F"\nFIX 0\nVIEW X\nRND\nEND'
    assert port_of(steps, "hp41", floats=True).load().f(-2.5) == -3
    assert capsys.readouterr().out == "-3\n"
