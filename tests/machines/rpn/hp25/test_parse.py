import pytest

import transpile
from transpile import ListingError
from transpile.machines.rpn.hp25.lower.registers import register_attributes
from transpile.machines.rpn.hp25.syntax.parse import parse
from transpile.machines.rpn.syntax.register_notes import register_names
from transpile.source import Source


def read(text):
    return transpile.parse(text, "hp25")


def steps(text):
    return [str(step) for step in read(text).steps]


def dump(program):
    values = [0] * (9 * 14) + program + [0] * (7 * 14 - len(program))
    rows = (values[start : start + 14] for start in range(0, 224, 14))
    return "".join("".join(f"{value:02x}," for value in row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "01: 23 51 02 : STO + 2\n02: 15 61 : g x<>0\n03: 13 01 : GTO 01\n04: 07 : 7",
        "01:\xa023\xa051\xa002\xa0:\xa0STO\xa0+\xa02\n02: x≠0\n03: GTO 1\n04: 7",
        "01 23 51 02\tSTO + 2\t(Lbl 01)\r\n02 15 61\tg X!=0\r\n03 13 01\r\n04 07\t7",
        " 1 : sto+2 # add\n 2 : x # 0?\n 3 : gto01\n 4 : 7",
        "1. STO + 02\n2. g x ≠ 0\n3. GTO 01\n4. 7",
        "00\n01- 23 51 02\n02-    15 61\n03-    13 01\n04-       07\n05\n06",
        "23 51 02\n15 61\n13 01\n07",
        "23 51 02  STO + 2\n15 61  g x!=0\n13 01  GTO 01\n07  7",
        "Counting\n\nSTO + 2\nx!=0 ; again\n\nGTO 01\n7\n\nKey in a number first.",
        "01: STO + 2     03: 13 01 : GTO 01\n02: 15 61 : x!=0   04: 7",
        "01 STO + 2    03 GTO 01\n02 g x!=0     04 7",
        "01  23 51 02   03  13 01\n02     15 61   04     07",
        "|Step|Key|\n|--|--|\n| 01 | `STO + 2` |\n| 02 | x!=0 |\n|03|GTO 01|\n|04|7|",
        "2 sums\n1. Enter it.\n01: STO + 2\n02: x!=0\n03: GTO 01\n04: 7\n\n1 R/S",
        "01 - STO + 2\n02 - x!=0\n03 - GTO 01\n04 - 7",
        "01-23 51 02\n02-   15 61\n03-   13 01\n04-      07",
        "01 -  23 51 02  STO + 2\n02 -  15 61\n03 -  13 01\n04 -  07",
        "01 STO + 2   23 51 02\n02 x!=0   15 61\n03 GTO 01 13 01\n04 7\t07",
        "STO + 2   23 51 02\nx!=0   15 61\nGTO 01   13 01\n7   07",
        "Line,Code,Key\n1,23 51 02,STO + 2\n2,15 61,x!=0\n3,13 01,GTO 01\n4,7,7",
        "01 [STO] [+] [2]\n02 [g] [x!=0]\n03 [GTO] [01]\n04 [7]",
        "01 (23 51 02) STO + 2\n02 [15 61] x!=0\n03 {13 01} GTO 01\n04 (07) 7",
        "001 STO + 2    003 GTO 01\n002 x!=0       004 7",
        "1. STO + 2    3. GTO 01\n2. x!=0       4. 7",
        "01 STO + 2 ; add    03 GTO 01 ; loop\n02 x!=0 ; done?    04 7",
        "01 STO + 2; 02 x!=0; 03 GTO 01; 04 7",
        "1 Key it in\n2 f PRGM\n\n01 STO + 2\n02 x!=0\n03 GTO 01\n04 7",
        "01 STO + 2\n02 x!=0\n03 GTO 01\n04 7\n\nExample:\n16 R/S\n\n24 May 1976",
        "00 13 00 GTO 00\n01 STO + 2\n02 x!=0\n03 GTO 01\n04 7",
        dump([2, 13, 14, 2, 0, 1, 12, 7]),
    ],
)
def test_every_spelling_gives_the_same_steps(text):
    assert steps(text) == ["STO + 2", "x!=0", "GTO 01", "7"]
    assert not read(text).warnings


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("x<>y", "x<>y"),
        ("f x<>y", "x!=y"),
        ("14 61 x<>y", "x!=y"),
        ("x<>y   14 61", "x!=y"),
        ("X", "*"),
        ("x = 0", "x=0"),
        ("–", "-"),
        ("STO × 3", "STO * 3"),
        ("LAST x", "LASTx"),
        ("f CLEAR REG", "REG"),
        ("g 10^x", "10^x"),
        ("1 / x", "1/x"),
        ("f → H.MS", "->H.MS"),
        ("f FIX 0", "FIX 0"),
        ("FRAC", "FRAC"),
        ("g GRD", "GRD"),
        ("Σ +", "Σ+"),
        (".", "."),
    ],
)
def test_mnemonics(written, name):
    assert steps(f"01 {written}") == [name]


@pytest.mark.parametrize("text", ["01: 1   03: *\n02: 2", "01 1   03 *\n02 2"])
def test_a_first_column_of_digits_is_not_read_as_keycodes(text):
    assert steps(text) == ["1", "2", "*"]


def test_a_sign_may_touch_its_step_number():
    assert steps("01 3\n02.\n03 5\n04-") == ["3", ".", "5", "-"]


def test_a_second_column_may_start_beside_step_00():
    rows = [f"{n:02} 51 +     {n + 25} 41 -" for n in range(1, 25)]
    text = "\n".join(["00 ////     25 32 CHS", *rows])
    assert steps(text) == ["+"] * 24 + ["CHS"] + ["-"] * 24


def test_the_mnemonic_counts_and_a_warning_names_the_step():
    listing = read("01 31 ENTER\n02 73 R/S")
    [warning] = listing.warnings
    assert listing.steps[1].name == "R/S"
    assert warning.line == 2
    assert warning.cause.startswith("step 02: the keycodes 73 are not those of R/S")


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("", 1, 1, "no HP-25 program steps"),
        ("Only a few words of prose.", 1, 1, "no HP-25 program steps"),
        ("+\n" * 50, 50, 1, "holds 49 steps"),
        ("".join(f"{n:02} +\n" for n in range(1, 51)), 50, 1, "holds 49 steps"),
        ("01 +\n02\tSQTR", 2, 4, "unknown key 'SQTR'; did you mean SQRT?"),
        ("01 FOO\n02 +", 1, 4, "unknown key 'FOO'"),
        ("01: FOO", 1, 5, "unknown key 'FOO'"),
        ("FOO\n+", 1, 1, "unknown key 'FOO'"),
        ("+\nfrobnicate\n-", 2, 1, "unknown key"),
        ("+\nFROBNICATE", 2, 1, "unknown key"),
        ("+\n\nENTRE", 3, 1, "unknown key 'ENTRE'"),
        ("01 GTO 73", 1, 8, "there is no step 73"),
        ("GTO 73", 1, 5, "there is no step 73"),
        ("01: 13 73", 1, 5, "there is no step 73"),
        ("01 +\n02 STO + 8", 2, 10, "there is no register 8"),
        ("01 +\n02 f FIX 12", 2, 10, "0 to 9 digits"),
        ("01 +\n02 RCL", 2, 7, "'RCL' must be followed by its number"),
        ("01 +\n02 x > y", 2, 4, "unknown key 'x > y'"),
        ("01 +\n02 g SIN", 2, 4, "unknown key"),
        ("01 +\n02 1.5", 2, 4, "each digit is a step"),
        ("01 +\n02 f PRGM", 2, 4, "cannot be a program step"),
        ("01 +\n02 23 2", 2, 7, "two digits"),
        ("01 +\n02 14 31", 2, 4, "no step has the keycodes 14 31"),
        ("01 RCL 1 RCL 2\n02 +", 1, 10, "one step a line"),
        ("RCL 1   RCL 2\n+", 1, 9, "one step a line"),
        ("1 ENTER 2 +", 1, 9, "one step a line"),
        ("01 +\n02 fİx 1", 2, 4, "unknown key"),
        ("RCL 1; RCL 2\n+", 1, 6, "one step a line"),
        ("RCL 1 ; 2 ; +", 1, 7, "one step a line"),
        ("01 +   03 FOO\n02 -", 1, 1, "neither step 03 nor a remark"),
        ("01 +   03 *\n02 -   04 FOO", 2, 11, "unknown key 'FOO'"),
        ("00 STO 1\n01 +\n02 -", 1, 1, "number the steps from 01"),
        ("01 STO 1\n02 +\nGTO 01", 3, 1, "no sound number"),
        ("01 STO 1\n\n02 +\n\nO3 GTO 01", 5, 1, "no sound number"),
        ("01 STO 1\n02 +\n0-3 GTO 01", 3, 1, "no sound number"),
        ("01 +\n02 -\n\nPart two:\n20 STO 1\n21 R/S", 5, 1, "step 20 or a note"),
        ("01 +\n03 -", 2, 1, "step 02 is missing"),
        ("01 +\n02 -\n02 *", 3, 1, "step 02 is given twice"),
        (dump([8, 0]), 10, 1, "no step is stored as 08,00"),
        (dump([12, 1])[:-10], 16, 31, "has 224 values, not 221"),
        (dump([]), 1, 1, "holds no program"),
        ("+\n" * 6000, 2001, 1, "at most 2,000 lines"),
        ("01 +\n02 - #" + "." * 1000, 2, 4, "exceed 1000 characters"),
    ],
)
def test_faults_have_a_place_and_a_cause(text, line, column, cause):
    with pytest.raises(ListingError) as caught:
        read(text)
    fault = caught.value.diagnostic
    assert cause in fault.cause
    assert (fault.line, fault.column) == (line, column)


def test_remarks_go_to_their_steps_and_prose_to_the_notes():
    listing = read(
        "# Sums\nLINE CODE KEY\n01 STO 1 (keep it)\n# now add\n02 +  ()\n"
        "03 R/S      R1: addend\n\nPress R/S."
    )
    remarks = {place.label: text for place, text in listing.remarks.items()}
    assert remarks == {"01": "keep it", "02": "now add"}
    assert listing.notes == "Sums\n\nPress R/S.\nR1: addend"
    assert listing.names == {"R1": "addend"}


def test_an_article_gives_notes_and_names():
    listing = parse(Source("", "01 +\nR2: own"), notes="R2: occupied (SCORE)")
    assert listing.notes == "R2: occupied (SCORE)\n\nR2: own"
    assert listing.names == {"R2": "SCORE"}


@pytest.mark.parametrize(
    ("note", "names"),
    [
        ("R2: score", {"R2": "score"}),
        ("R2: sum of squares\nR3: on entry: 0", {"R2": "sum of squares"}),
        ("R2: check is there\nR3: how far the last throw went", {}),
        ("REG 0 = Sum", {"R0": "Sum"}),
        ("R5: occupied\xa0\xa0 (GOAL WORK)", {"R5": "GOAL WORK"}),
        ("R3\theight (feet)", {"R3": "height"}),
        ("R0: a, R1: b", {"R0": "a", "R1": "b"}),
        ("R1: 10\nR0: -free-\nR4 = R4 + 1\nR6 is used", {}),
    ],
)
def test_register_names(note, names):
    assert register_names(note) == names


def test_names_give_way_to_python_the_calculator_and_each_other():
    listing = read("01 +\nR0: if\nR1: stop\nR2: n\nR3: n\nR4: r5\nR6: old")
    attributes = register_attributes(listing, {"r6": "New Name"})
    assert attributes == ["if_", "stop_", "n", "n_2", "r5_", "r5", "new_name", "r7"]


def test_naming_an_unknown_register_is_an_error():
    with pytest.raises(ListingError, match="R0 to R7"):
        register_attributes(read("+"), {"R8": "score"})
