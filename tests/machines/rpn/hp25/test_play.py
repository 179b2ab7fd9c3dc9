import pytest


def test_each_line_shows_the_display_after_its_pauses(play):
    console = play("PAUSE,2,*", "21", "R/S", "f FIX 0")
    assert console.shown == ["21.", "(21.00)", "42.00", "42."]
    assert console.told == []


def test_a_mistyped_key_gets_a_hint_and_changes_nothing(play):
    console = play("+", "9 ENTER", "16 STO 1 SQTR", "RCL 1 x<>y")
    assert console.shown == ["9.00", "9.00"]
    assert console.told == ["unknown key 'SQTR'; did you mean SQRT?"]


def test_reports_leave_the_number_open(play):
    notes = ",,Adds two numbers.,R1: addend"
    lines = "2.5 STO 1 1", "help", "stack", "registers", "2 R/S"
    console = play("+" + notes, *lines)
    keys, stack, registers = console.told
    assert "STO + 1" in keys
    assert keys.endswith("leaves.\n\nAdds two numbers.\nR1: addend")
    assert stack.split("\n")[2:4] == ["Y      2.5", "X      1"]
    assert registers.split("\n")[1] == "R1 addend  2.5"
    assert console.shown == ["1.", "14.50"]


def test_an_error_names_its_step_and_leaves_the_machines_stack(play):
    console = play("STO 1,ENTER,0,/,STO 1", "4 ENTER 5 R/S 7", "x<>y", "RCL 1")
    assert console.shown == ["Error", "4.00", "5.00"]
    assert console.told == ["Error: the program stopped at step 04"]


@pytest.mark.parametrize(
    ("steps", "display", "register"),
    [
        ("STO + 1", "OF", "9.9999999 99"),
        ("RCL 1,+,STO 1", "9.9999999 99", "9.0000000 99"),
        ("RCL 1,+,STO + 1,CLx", "9.9999999 99", "9.0000000 99"),
    ],
)
def test_only_register_arithmetic_overflows_a_register(play, steps, display, register):
    assert play(steps, "9e99 STO 1 R/S", "RCL 1").shown == [display, register]


def test_a_keyed_error_keeps_the_stack(play):
    console = play("+", "7 ENTER 1 CHS SQRT", "x<>y")
    assert (console.shown, console.told) == (["Error", "7.00"], [])


def test_ctrl_c_breaks_the_program_and_play_goes_on(play):
    console = play("STO 1,PAUSE,GTO 02", "13 R/S", "RCL 1 1 +")
    assert console.told[0].startswith("Break: ")
    assert console.shown[-1] == "14.00"


def test_any_step_can_be_started(play):
    console = play(
        "ENTER,+,x^2", "3 GTO 03", "R/S", "GTO 40 R/S", "SST SST BST BST SST SST"
    )
    assert console.shown == ["3.00", "9.00", "9.00", "36.00"]


def test_the_seed_goes_to_the_register_of_that_name(play):
    console = play("RCL 4,R4: random seed", "R/S", arguments=["--seed", ".25"])
    assert console.shown == ["0.25"]


@pytest.mark.parametrize(("steps", "seed"), [("RCL 4", "1"), ("+,R4: seed", "R/S")])
def test_a_seed_that_cannot_be_used_is_refused(play, steps, seed):
    with pytest.raises(SystemExit, match="2"):
        play(steps, arguments=["--seed", seed])


def test_a_keyed_sigma_minus_that_overflows_leaves_x_negated(play):
    console = play("+", "-9e99 STO 6 9e49 E-", "FIX 2")
    assert console.shown == ["OF", "-9.0000000 49"]


def test_a_jump_with_one_digit_is_offered_its_zero(play):
    assert play("+", "GTO 7").told == ["unknown key 'GTO 7'; did you mean GTO 07?"]
