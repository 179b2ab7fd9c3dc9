"""Expected displays are the firmware's."""

import pytest

from transpile.runtime.console import UnknownKey
from transpile.runtime.rpn.hp25.driver import HP25Driver
from transpile.runtime.rpn.hp25.keys import read_keys


def test_a_line_is_read_as_whole_operations():
    keys = read_keys("-1.5e-7 sto 0 1 f CLEAR PRGM STO × 2 g x<>0")
    names = "1,.,5,CHS,EEX,7,CHS,STO 0,1,PRGM,STO * 2,x!=0"
    assert ",".join(map(str, keys)) == names


@pytest.mark.parametrize("line", ["STO", "STO 8", "GTO 73", "f", "1e100", "1,5", "?"])
def test_unknown_and_unfinished_keys_are_refused(line):
    with pytest.raises(UnknownKey):
        read_keys(line)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("0 CHS 5", "-05."),
        ("1 CHS 2 ENTER", "-12.00"),
        ("CLx CHS", "-0.00"),
        ("CLx CHS FIX 1", "0.0"),
        ("0000000000 CHS 0 CHS", "-0000000000."),
        ("123456789 EEX 3", "1234567893."),
        ("100 EEX 99", "9.9999999 99"),
        ("5 ENTER CHS 3 x<>y", "5.00"),
    ],
)
def test_number_entry(line, shown):
    calculator = HP25Driver([], {}, "").switch_on()
    for key in read_keys(line):
        calculator.press(key.instruction)
    assert calculator.display_text() == shown
