"""What becomes of the stack, the registers and the flags."""

from decimal import Decimal
from pathlib import Path

import pytest

import transpile
from tests.ports import code_of, port_of

SNAPSHOTS = Path(__file__).parents[3] / "snapshots"
LISTINGS = sorted([*SNAPSHOTS.glob("hp25/*.hp25"), *SNAPSHOTS.glob("hp41/*.hp41")])


def hp41(steps, **options):
    return port_of(steps.replace("; ", "\n"), "hp41", **options)


def hp25(steps, notes="", **options):
    lines = (f"{n:02} {step}" for n, step in enumerate(steps.split("; "), 1))
    return port_of("\n".join([*lines, notes]), "hp25", **options)


@pytest.mark.parametrize("path", LISTINGS, ids=lambda path: path.name)
def test_snapshot(path, snapshot):
    port = port_of(path.read_text("utf-8"), path.suffix[1:])
    snapshot(port.text, path.with_suffix(".port.txt"))


def test_parameters_come_in_the_order_of_keying_and_take_plain_numbers():
    share = hp41('LBL "SHARE"; /; END').load().share
    assert str(share(1, 3)) == "0.3333333333"
    assert share("1.5", Decimal("0.5")) == 3


def test_results_are_x_and_then_what_was_never_used():
    port = hp41('LBL "BOTH"; STO 01; X^2; RCL 01; SQRT; END')
    assert port.load().both(9) == (3, 81)


def test_a_leftover_under_a_message_is_no_result():
    port = hp41('LBL "SIGN"; "PLUS"; X<0?; "MINUS"; AVIEW; END')
    assert "def sign_(x: Number) -> None:" in code_of(port)


def test_a_register_that_nothing_sets_is_a_keyword_parameter():
    port = hp25("RCL 1; *; GTO 00", "R1: height")
    assert port.load().run(2, height=3) == 6


def test_last_x_at_a_start_is_a_keyword_parameter():
    assert hp25("f LASTx; -; GTO 00").load().run(5, last_x=2) == 3


def test_a_register_that_outlasts_a_call_is_a_field():
    module = hp25("STO + 0; RCL 0; GTO 00", "R0: total").load()
    state = module.State()
    assert [module.run(state, n) for n in (2, 3)] == [2, 5]


def test_a_register_that_is_never_recalled_is_kept_as_a_result():
    module = hp41('LBL "KEEP"; X^2; STO 05; 1; END').load()
    module.keep(state := module.State(), 4)
    assert state.r5 == 16


def test_a_flag_is_a_bool():
    port = hp41('LBL "F"; FS? 01; CHS; END')
    assert (port.load().f(2), port.load().f(2, flag_1=True)) == (2, -2)


def test_computed_addresses_keep_the_registers_in_a_list():
    module = hp41('LBL "AT"; 7; STO 03; RDN; RCL IND X; END').load()
    assert module.at(3) == 7
    with pytest.raises(Exception, match="NONEXISTENT"):
        module.at(500)


def test_m_is_a_variable_where_alpha_is_unused():
    assert "calc" not in hp41('LBL "F"; STO M; X^2; RCL M; +; END').text


def test_a_subroutine_takes_only_what_it_uses():
    port = hp41('LBL "F"; XEQ 01; X<>Y; XEQ 01; +; RTN; LBL 01; X^2; LN; END')
    assert "def lbl_01(x: Number) -> Number:" in code_of(port)


def test_a_start_gives_no_more_for_being_called():
    port = hp41('LBL "F"; STO 01; X^2; RTN; LBL "G"; XEQ "F"; RCL 01; +; END')
    assert (port.load().f(3), port.load().g(3)) == (9, 12)


def test_an_error_in_an_unused_value_is_kept():
    port = hp41('LBL "F"; 1/X; CLX; 5; END')
    assert "evaluate(1 / x)" in code_of(port)


@pytest.mark.parametrize(
    ("port", "line"),
    [
        (lambda: hp41('LBL "F"; 0; X<>Y; LBL 01; ST+ Y; DSE X; GTO 01; RDN; END'),
         "for counter in counting(dse, x):"),
        (lambda: hp41('LBL "F"; 2.00803; LBL 01; ENTER; INT; PSE; RDN; ISG X; GTO 01; '
                      'CLST; END'),
         "for count in range(2, 9, 3):"),
        (lambda: hp41('LBL "F"; LBL 01; ENTER; INT; PSE; RDN; DSE X; GTO 01; CLST'),
         "for count in dse_range(x):"),
        (lambda: hp41('LBL "F"; 5; STO 00; LBL 01; BEEP; DSE 00; GTO 01; END'),
         "for _ in range(5):"),
        (lambda: hp41('LBL "F"; 20; STO 00; LBL 01; DSE 00; GTO 01; BEEP; END'),
         "sleep(2.0)"),
        (lambda: hp25("5; 0; ENTER; 1; -; g x!=0; GTO 04; 7; GTO 00"), "sleep(10.0)"),
    ],
)  # fmt: skip
def test_counted_loops(port, line):
    assert line in code_of(port())


def test_flag_25_still_hides_an_error():
    module = hp41('LBL "F"; SF 25; 1/X; FC?C 25; 99; END').load()
    assert (module.f(4), module.f(0)) == (0.25, 99)


def test_a_label_is_called_by_its_name():
    steps = 'LBL "F"; "SQ"; ASTO 00; XEQ IND 00; RTN; LBL "SQ"; X^2; END'
    assert hp41(steps).load().f(3) == 9


@pytest.mark.parametrize(
    ("steps", "line", "cause"),
    [
        ('LBL "F"; "F"; 11; PASN; END', 4, "key assignments"),
        ('LBL "F"; 0; STO a; END', 3, "pending returns"),
        ('LBL "F"; LBL 01; PSE; FC?C 22; GTO 01; END', 3, "during a pause"),
    ],
)
def test_what_cannot_be_kept_is_refused_at_its_place(steps, line, cause):
    with pytest.raises(transpile.ListingError, match=f":{line}:1: .*{cause}"):
        hp41(steps)


def test_floats_need_no_runtime():
    port = hp41('LBL "F"; SIN; *; END', floats=True)
    assert port.runtime is None
    assert port.load().f(4, 30) == pytest.approx(2)
    assert port.load().f(4, 1, unit=1) == pytest.approx(3.365883939)


def test_floats_refuse_what_needs_the_calculator():
    with pytest.raises(transpile.ListingError, match=":3:1: .*without --floats"):
        hp41('LBL "F"; "A"; ASTO 01; END', floats=True)


def test_routines_that_stir_the_stack_in_every_way_are_followed_a_few_times_each():
    moves = "RDN", "ENTER", "RCL 01", "STO 02", "X<>Y", "LASTX", "VIEW Z", "R^"
    tests = "; ".join(f"FS? {n:02}; {move}" for n, move in enumerate(moves))
    steps = f'LBL "F"; LBL 01; {tests}; DSE 00; XEQ 01; {tests}; DSE 00; GTO 01; END'
    assert "def f(" in hp41(steps, checked=False).text


def test_a_register_that_is_recalled_twice_is_one_result():
    steps = 'LBL "GCD"; LBL 01; STO 01; MOD; RCL 01; X<>Y; X≠0?; GTO 01; RCL 01; END'
    assert repr(hp41(steps).load().gcd(30, 50)) == "10"


def test_a_local_may_have_the_name_of_its_function():
    steps = 'LBL "AREA"; X^2; STO 01; "AREA="; ARCL 01; AVIEW; RCL 01; 2; *; END'
    assert "area = square(x)" in code_of(hp41(steps))


def test_x_is_the_result_of_a_mere_shuffle():
    assert hp41('LBL "SWAP"; X<>Y; RTN').load().swap(1, 2) == 1
    assert hp25("GTO 00").load().run(4) == 4


def test_rolling_stored_inputs_away_asks_for_no_further_one():
    port = hp41('LBL "KEEP"; STO 01; RDN; STO 02; RDN; END')
    assert "def keep(state: State, y: Number, x: Number) -> None:" in code_of(port)


@pytest.mark.parametrize("floats", [False, True])
def test_a_way_out_with_only_a_message_gives_none(floats):
    steps = 'LBL "F"; X<0?; GTO 01; SQRT; LASTX; CHS; RTN; LBL 01; "NONE"; AVIEW; END'
    port = hp41(steps, floats=floats)
    assert (port.load().f(4), port.load().f(-4)) == ((-4, 2), None)
    assert "] | None:" in port.text


def test_a_running_product_is_named_so():
    port = hp41('LBL "F"; STO 00; 1; LBL 01; RCL 00; *; DSE 00; GTO 01; END')
    assert "return product" in code_of(port)


def test_copies_on_several_levels_are_one_parameter_and_one_result():
    call = "MOD; X=0?; XEQ 01"
    halve = "LBL 01; X<> L; ST/ Y; ST/ Z; ST/ T; MOD; X=0?; GTO 01; END"
    port = hp41(
        f'LBL "F"; ENTER; ENTER; ENTER; 2; {call}; CLX; 3; {call}; CLX; +; RTN; {halve}'
    )
    assert "def lbl_01(divisor: Number, dividend: Number) -> Number:" in code_of(port)
    assert port.load().f(360) == (5, 5)


def test_a_value_is_not_compared_with_itself():
    assert "==" not in hp41('LBL "F"; ENTER; X=Y?; SQRT; END').text


def test_an_exchange_is_one_statement():
    port = hp41('LBL "F"; RCL 01; X<> 02; STO 01; CLST; END')
    assert "state.r2, state.r1 = state.r1, state.r2" in code_of(port)


def test_a_jump_back_after_the_end_is_no_second_function():
    assert hp41('LBL "F"; LBL 01; X^2; RTN; GTO 01; END').text.count("def ") == 1
