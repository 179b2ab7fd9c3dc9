import re

import pytest

import transpile
from transpile import compiler
from transpile.analysis.intervals import Interval
from transpile.machines.rpn.lower.bounds import counted, of_literal, result_of

FILLED = "3 STO 01 4 STO 02 5 STO 03 6 STO 04 7 STO 05"


def checked(lines, inputs=(f'{FILLED} XEQ "T"',), language="hp41", **setup):
    """The program's Python, once its frames have agreed with the interpreter's."""
    text = f'LBL "T"|{lines}|END' if language == "hp41" else lines
    listing = transpile.parse(text.replace("|", "\n"), language)
    frames = compiler.load(listing, transpile.Options()).replay(
        inputs, go_on=True, **setup
    )
    assert frames == transpile.interpret(listing, inputs, go_on=True, **setup)
    return compiler.translate(listing, transpile.Options()).program_part()


@pytest.mark.parametrize(
    ("start", "count", "rounds", "last"),
    [
        ("1.005", "ISG 00", "range(1, 6)", "6.005"),
        ("1.00502", "ISG 00", "range(1, 6, 2)", "7.00502"),
        ("5.001", "DSE 00", "range(5, 1, -1)", "1.001"),
        ("40", "DSE 00", "range(40, 0, -1)", "0"),
        ("40", "1|ST- 00|RCL 00|X≠0?", "range(40, 0, -1)", "0"),
    ],
)
def test_a_known_count_is_a_range(start, count, rounds, last):
    text = checked(f"{start}|STO 00|LBL 01|RCL IND 00|ST+ 50|{count}|GTO 01")
    assert f"for i in {rounds}:" in text and "r[i]" in text
    assert f"num({last})" in text


def test_the_hp25_counts_on_ints_too():
    lines = "CLx|9|STO 0|RCL 0|g x^2|STO + 1|1|STO - 0|RCL 0|g x<>0|GTO 04|RCL 1"
    text = checked(lines, ["R/S"], "hp25")
    assert "for i in range(9, 0, -1):" in text and "i**2" in text


@pytest.mark.parametrize(
    "body",
    [
        "RCL IND 03",  # its range holds its own register
        "RCL IND 01",
        "STOP",
        "XEQ 02",
        "RCL 03|FRC|ST+ 09",
        "Σ+",
    ],
)
def test_a_counter_that_others_can_see_stays_in_its_register(body):
    lines = f"1.004|STO 03|LBL 01|{body}|ISG 03|GTO 01|RTN|LBL 02|RCL 03|ST+ 09"
    text = checked(lines, [f'{FILLED} XEQ "T"', "3.5 STO 03 R/S", "R/S"])
    assert "range(" not in text


def test_a_counter_is_exact_after_a_way_out_and_after_an_error():
    search = "1.005|STO 00|LBL 01|RCL IND 00|5|X=Y?|GTO 02|ISG 00|GTO 01"
    assert "range(1, 6)" in checked(f"{search}|BEEP|RTN|LBL 02|VIEW X")
    failing = "1.005|STO 00|LBL 01|RCL IND 00|5|-|1/X|ST+ 09|ISG 00|GTO 01"
    assert "range(1, 6)" in checked(failing)
    beyond_size = "7.012|STO 00|LBL 01|STO IND 00|ISG 00|GTO 01"
    assert "range(7, 13)" in checked(beyond_size, size=10)


def test_a_zero_that_is_an_int_may_still_be_compared_with_text():
    lines = '"A"|ASTO 09|2|STO 00|LBL 01|RCL 09|RCL 00|1|-|X=Y?|BEEP|DSE 00|GTO 01'
    assert "== r[9]" in checked(lines)


def test_a_product_beyond_ten_digits_is_rounded():
    lines = "7|STO 00|LBL 01|RCL 00|9999999999|*|1|+|ST+ 09|DSE 00|GTO 01"
    assert "num(i) * 9999999999" in checked(lines)


@pytest.mark.parametrize("division", ["/|INT", "MOD"])
def test_a_division_by_the_counter_stays_behind_its_test(division):
    loop = "4|STO 00|CLST|LBL 01|ST+ 09|CLST|DSE 00|GTO 02|+|RTN"
    checked(f"{loop}|LBL 02|RDN|60|RCL 00|{division}|ABS|GTO 01")


def test_a_counter_in_the_stack_runs_over_its_values():
    lines = "RCL 01|E3|/|1|+|LBL 01|ST+ 09|ISG X|GTO 01"
    assert "in isg_values(r[1] / 1000 + 1):" in checked(
        lines, [FILLED, *['XEQ "T"'] * 2]
    )


@pytest.mark.parametrize(
    "start", ["1.004|1.003|X<>Y", "RCL 01|X>0?|GTO 01|CLX", "RCL 01|STO 08|BEEP"]
)
def test_a_loops_variable_is_not_in_its_own_header(start):
    text = checked(f"{start}|LBL 01|ST+ 09|ISG X|GTO 01")
    ((target, first),) = re.findall(r"for (\w+) in isg_values\((.*)\):", text)
    assert target not in re.findall(r"\w+", first)


def test_bounds_keep_a_control_words_decimals():
    word = result_of("+", of_literal(2.01003), of_literal(1))
    assert counted("isg", word).value == 6.01003
    assert counted("dse", of_literal(0.5)) is None
    die = result_of("int_part", result_of("*", result_of("frac", None), of_literal(6)))
    assert die.part == Interval(-6, 6, whole=True) and die.is_whole
