"""On both calculators, a line is a step, or plainly prose, or an error."""

import pytest

import transpile

both = pytest.mark.parametrize("language", ["hp25", "hp41"])
TWELVE = "".join(f"{n:02} {'SIN' if n % 2 else '+'}\n" for n in range(1, 13))


def count(text, language):
    listing = transpile.parse(text, language)
    assert not listing.warnings
    return len(listing.places) - (language == "hp41")


def faulty_lines(text, language):
    with pytest.raises(transpile.ListingError) as caught:
        transpile.parse(text, language)
    return [each.line for each in caught.value.diagnostics]


@both
@pytest.mark.parametrize("sign", ["∕", "∗", "−", "Xˆ2", "1⁄X"])
def test_typographic_signs_are_steps_at_either_end(language, sign):
    assert count(f"{sign}\nSIN\n{sign}\n", language) == 3


@both
@pytest.mark.parametrize("slip", [":", "SQTR", "Sqtr", "X^^2", "STO", "ST0 1", "1/K"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_slip_at_either_end_is_an_error(language, slip, gap):
    assert faulty_lines(gap.join([slip, "SIN", "COS"]), language) == [1]
    last = 2 * len(gap) + 1
    assert faulty_lines(gap.join(["SIN", "COS", slip]), language) == [last]


@both
@pytest.mark.parametrize(
    "last", ["O4 SQRT", "O4 SQTR", "04SQRT", "SQRT", "04 :", "4 SQTR", "04. SQTR"]
)
def test_a_last_step_with_a_slip_is_an_error(language, last):
    assert faulty_lines(f"01 SIN\n02 2\n03 *\n{last}\n", language) == [4]


@both
@pytest.mark.parametrize("slip", ["O1 SQRT", "O1 SQTR", "Ol SIN", "l0 RCL 1", "O1 2"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_misread_number_beside_unnumbered_steps_is_an_error(language, slip, gap):
    assert faulty_lines(gap.join([slip, "SIN", "COS"]), language) == [1]
    assert faulty_lines(gap.join(["SIN", "COS", slip]), language) == [2 * len(gap) + 1]
    assert count(gap.join(["O2 sensor readings", "SIN", "COS"]), language) == 2


def test_a_misread_number_above_a_global_label_is_an_error():
    assert faulty_lines('O1 SQRT\nLBL "A"\nCOS\n', "hp41") == [1]


@both
@pytest.mark.parametrize("prose", ["Have fun with it!", "Enjoy!", "-----", "R1: sum"])
def test_plain_prose_may_touch_the_steps(language, prose):
    assert count(f"{prose}\nSIN\nCOS\n{prose}\n", language) == 2
    assert count(f"{prose}\n{TWELVE}{prose}\n", language) == 12


@both
@pytest.mark.parametrize(
    "notes",
    [
        "Example:\n13 R/S",
        "\nTry these:\n\n13 R/S  gives 4\n14 R/S",
        "\nThen\n16 R/S",
        "\n13 people have tried it",
        "\nAnd so\n1 ENTER\n2 +",
    ],
)
def test_an_example_below_is_no_step(language, notes, tmp_path):
    assert count(TWELVE + notes, language) == 12
    (tmp_path / "a.txt").write_text(f"This is my program.\n\n{TWELVE}{notes}\n")
    listing = transpile.read(tmp_path / "a.txt", language)
    assert len(listing.places) - (language == "hp41") == 12


@both
@pytest.mark.parametrize("notes", ["\n13 R/S", "\nAnd then this:\n13 R/S"])
def test_what_could_be_a_step_or_an_example_is_an_error(language, notes, tmp_path):
    assert faulty_lines(TWELVE + notes, language) == [13 + notes.count("\n")]
    (tmp_path / "a.txt").write_text(f"This is my program.\n\n{TWELVE}{notes}\n")
    with pytest.raises(transpile.ListingError, match="step 13 or a note"):
        transpile.read(tmp_path / "a.txt", language)


@both
@pytest.mark.parametrize(
    "more", ["13 R/S", "Page 2\n13 SIN", "\n13 STO 1\n\n14 SIN", "13. R/S"]
)
def test_steps_that_carry_on_are_steps(language, more):
    assert count(TWELVE + more, language) == 13 + ("14" in more)


@both
@pytest.mark.parametrize(
    "text",
    [
        "| Step | Key |\n|--|--|\n| 01 | `SIN` |\n| 02 | 2 |\n| 03 | \\* |",
        "Step Key 01 SIN 02 2 03 *",
        "01 - SIN\n02 - 2\n03 - *",
        "01 SIN    03 *\n02 2",
    ],
)
def test_both_calculators_take_every_layout(language, text):
    assert (
        transpile.interpret(transpile.parse(text, language), ["30 R/S"])[0]["x"]
        == "1E+0"
    )


@both
def test_every_slip_is_reported_in_order(language):
    numbered = "01 SQTR   04 SIN\n02 +      05 FOO\n03 1/K    06 COSS\n"
    assert faulty_lines(numbered, language) == [1, 2, 3, 3]
    assert faulty_lines("SQTR\n+\nSTO\nSIN\nFOO\nCOSS\n", language) == [1, 3, 5, 6]


@pytest.mark.parametrize("row", ["{0} {1:12}  {2}", "{0} {2:18}  {1}"])
def test_byte_codes_beside_hp41_steps_are_passed_over(row):
    steps = {
        'LBL "AB"': "C0 00 F3 00 41 42",
        "1 E3": "11 1B 13",
        "RCL X": "90 73",
        "XEQ 01": "E0 00 01",
        "LBL 01": "02",
        "SF 21": "A8 15",
        "END": "C0 00 0D",
    }
    text = "\n".join(row.format(f"0{n}", *x) for n, x in enumerate(steps.items(), 1))
    listing, clean = (transpile.parse(x, "hp41") for x in (text, "\n".join(steps)))
    assert [x.instruction for x in listing.steps] == [
        x.instruction for x in clean.steps
    ]
    assert not listing.warnings and not listing.remarks


def test_a_step_number_is_no_byte_code():
    steps = "".join(f"\t{n:02}\tSQRT\n" for n in range(1, 60))
    assert count(steps, "hp41") == 59
