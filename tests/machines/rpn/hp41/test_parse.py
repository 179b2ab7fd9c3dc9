import pytest

import transpile
from transpile.machines.rpn.hp41.syntax.binary import read_binary
from transpile.machines.rpn.hp41.syntax.spelling import spelled


def parse(text):
    return transpile.parse(text, "hp41")


def listed(listing):
    return [spelled(step.instruction) for step in listing.steps]


def causes(listing):
    return [warning.cause for warning in listing.warnings]


@pytest.mark.parametrize(
    ("line", "instruction"),
    [
        ("sto+ 1", "ST+ 01"),
        ("STO × IND ST X", "ST* IND X"),
        ("RCL\xa007\t; total", "RCL 07"),
        ("ARCLX", "ARCL X"),
        ("X<> [", "X<> M"),
        ("X <> Y", "X<>Y"),
        ("X<>Y?", "X≠Y?"),
        ("X<>F", "X<>F"),
        ("X<> F", "X<> 107"),
        ("X NE 0?", "X≠0?"),
        ("x#y? # differ", "X≠Y?"),
        ("FS?C 22", "FS?C 22"),
        ("LAST X", "LASTX"),
        ("sREG 04", "ΣREG 04"),
        ("x²", "X^2"),
        ("π", "PI"),
        ("→POL", "R-P"),
        ("lbl a", "LBL a"),
        ("*LBL A", "LBL A"),
        ("LBL 'AB'", 'LBL "AB"'),
        ("LBL“AB”", 'LBL "AB"'),
        ('GTO IND "X"', "GTO IND X"),
        ("XROM 25,01", "ALENG"),
        ("1,5 ᴇ−3", "1.5 E-3"),
        ("-E-2", "-E-2"),
        ('"A; #B" // text', '"A; #B"'),
        ('"5" TALL"', '"5\\x22 TALL"'),
        ('"|-↑\\0A∑"', '>"^\\x0AΣ"'),
        ('APPEND "AB"', '>"AB"'),
        ('">5"', '">5"'),
        ('->"CD"', '>"CD"'),
        ('"\\-CD"', '>"CD"'),
        ('TEXT "AB"', '"AB"'),
        (r'"A\"B\\41\n\x7"', r'"A\x22B\x5C41\x0A\x07"'),
        ('"A""B"', r'"A\x22B"'),
        (r'"Y\N"', r'"Y\x5CN"'),
        ('LBL "AB" Key: -11', 'LBL "AB"'),
        ("LBL^T TWICE", 'LBL "TWICE"'),
        ("XEQᵀAB ; twice", 'XEQ "AB"'),
        ("^T NO. OF X=", '"NO. OF X="'),
        ("^T|-A", '>"A"'),
        ("Xˆ2", "X^2"),
    ],
)
def test_spellings(line, instruction):
    assert listed(parse(line)) == [instruction, "END"]


@pytest.mark.parametrize("sign", [">", "->", "~", "`"])
def test_a_leading_sign_appends_throughout_if_text_would_be_lost(sign):
    listing = parse(f'"A"\nARCL X\n"{sign}B"\nFS? 01\n"{sign}C"\n"ΣD"')
    assert listed(listing)[2:6] == ['>"B"', "FS? 01", '>"C"', '"ΣD"']
    assert causes(listing) == [f"texts that start with {sign} are read as appended"]


def test_a_leading_sign_is_otherwise_text():
    listing = parse('"A"\nAVIEW\n">B"\nAVIEW\n"->C"\nAVIEW\n"\\x3ED"')
    assert listed(listing)[2:7:2] == ['">B"', '"->C"', '">D"']
    assert [warning.line for warning in listing.warnings] == [3, 5]


@pytest.mark.parametrize(
    "lines",
    [
        '01: LBL "T"|02: "A"|03: STO 12|04:1 E3|05: "B"|06: END',
        '1. LBL "T"|2. "A"|3. STO 12|4. 1 E3|5. "B"|6. END',
        '01LBL "T"|02 "A"|03 STO 12|04 1 E3|05 "B"|06 END',
        '01+LBL "T"|02 "A"|1. ENTER the rest|03 STO 12|04 1 E3|05 "B"|06 END',
        '01 LBL "T"   04 1 E3|02 "A"       05 "B"|03 STO 12    06 END',
        '01 LBL "T" 03 STO 12 05 "B"|02 "A" 04 1 E3 06 END',
        '01 LBL "T"\t03 STO 12|02 "A"\t04 1 E3|Page 2|05 "B"\t06 END',
        '01 LBL "T"|02 "A"  for "a"|03 STO 12 (sum)|04 1 E3\t1/x|05 "B"|06 END',
    ],
)
def test_ways_to_lay_out_numbered_steps(lines):
    listing = parse(lines.replace("|", "\n"))
    assert listed(listing) == ['LBL "T"', '"A"', "STO 12", "1 E3", '"B"', "END"]
    assert [place.label for place in listing.places] == [f"0{n}" for n in range(1, 7)]
    assert not listing.warnings


def test_a_remark_needs_no_mark_if_it_stands_apart():
    listing = parse("01 RCL 01   the total\n02 SIN")
    assert list(listing.remarks.values()) == ["the total"]


def test_numbered_keys_around_a_program_are_not_part_of_it():
    listing = parse('1 ENTER\n2 +\n01 LBL "T"\n02 SIN\n03 END\n1 CHS\n2 then wait')
    assert listed(listing) == ['LBL "T"', "SIN", "END"]
    assert listing.notes == "1 ENTER\n2 +\n\n1 CHS\n2 then wait"


def test_prose_becomes_notes_remarks_and_names():
    listing = parse(
        "Dice\nRegisters:\n  00 = total\nLBL 01: roll\n\n"
        '01*LBL "D"\n; first\n02 RCL 00 ; so far\n.END.\n00 is all it needs\n'
    )
    assert listed(listing) == ['LBL "D"', "RCL 00", "END"]
    assert listing.notes.startswith("Dice") and listing.notes.endswith("all it needs")
    assert list(listing.remarks.values()) == ["first\nso far"]
    assert listing.names == {"R0": "total", "LBL 01": "roll"}


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ('LBL "A"\nSQTR\n', (2, 1), "unknown instruction 'SQTR'; did you mean SQRT?"),
        ("SQTR\nSIN\n", (1, 1), "unknown instruction"),
        ("01 SQTR\n02 SIN\n03 COS\n", (1, 4), "unknown instruction"),
        ("01 SIN\n02 COS\n03 SQTR\n", (3, 4), "unknown instruction"),
        ('LBL "A"\n  "OPEN\nEND\n', (2, 3), "no closing quote"),
        ('LBL "A\nLBL "B"\n', (1, 5), "no closing quote"),
        ('LBL "A" and more\nSIN\n', (1, 5), ""),
        ("SIN\nSTO\n", (2, 1), "needs an operand"),
        ("SIN\nSTO 128\n", (2, 1), "not a number from 0 to 127"),
        ("SIN\nXEQ NAME\n", (2, 1), "needs quotes"),
        ('SIN\n"SIXTEEN LETTERS."\n', (2, 1), "at most 15"),
        ('SIN\n"A\\B"\n', (2, 1), "may or may not be an escape"),
        ("01 SIN\n02 ^T A  B\n", (2, 4), ""),
        ('SIN\n"€"\n', (2, 1), "no character"),
        ("01 SIN\n02COS\n03 TAN\n", (2, 1), "step 02 is missing"),
        ('O1 LBL "A"\n02 COS\n03 TAN\n', (1, 1), "step 01 is missing"),
        ("01 SIN  03 ABS\n02 COS  04 SQTR\n", (2, 12), "unknown instruction"),
        ("01 SIN  07 ABS\n02 COS\n", (1, 12), "step 03 comes next"),
        ("01 SIN\n02 1  E3\n", (2, 4), "neither one number"),
        ("01 SIN\n02 RCL 01  RCL 02\n", (2, 12), "cannot be read"),
        ('SIN\n"A" "B"\n', (2, 1), "one text"),
        ("SIN\nX>=0?\n", (2, 1), "HP-42S"),
        ('SIN\nSTO "A"\n', (2, 1), "no variables"),
        ("SIN\nSIZE 050\n", (2, 1), "cannot be a step"),
        ("SIN\nKEYMENU\n", (2, 1), 'XEQ "KEYMENU"'),
        ("01 +  02 +\n" * 10_001, (10_001, 1), "at most 20,000 lines"),
        ("; nothing\n", (1, 1), "no HP-41 program steps"),
        ("SIN\n" * 20_001, (20_001, 1), "at most 20,000 lines"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_faults_have_a_place_and_a_cause(text, place, cause):
    with pytest.raises(transpile.ListingError) as raised:
        parse(text)
    diagnostic = raised.value.diagnostic
    assert (diagnostic.line, diagnostic.column) == place
    assert cause in diagnostic.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("GTO 07", "LBL 07 is missing"),
        ('XEQ "NONE"', 'LBL "NONE" is missing'),
        ("XROM 20,11", "XROM 20,11 is in no module"),
        ("PRA", "play it with --printer"),
        ("PMTK", "PMTK belongs to the CCD module"),
        ("XROM 22,29", "in the Advantage Pac it is MATDIM"),
        ("RCL b", "the status register b is not supported"),
        ("STO Q\n1\nRCL Q", "what the system leaves in register Q"),
        ('LBL "A"\nGTO A', 'LBL "A" is another label'),
        ("LBL 01\nEND\nGTO 01", "past an END"),
        ("01 SIN\n03 COS", "step 02 is missing"),
        ("XYZALM", "XYZALM is not supported"),
        ("0.1234567891", "enters this number as 0.123456789"),
        ("01 SIN\nCOS\n02 TAN\n03 ABS", "taken as prose"),
    ],
)
def test_warnings(text, cause):
    (warned,) = causes(parse(text))
    assert cause in warned


def test_linking_finds_labels_and_keeps_other_warnings():
    main = parse('LBL "M"\nXEQ "TWICE"\nRTN\nXEQ "NONE"')
    library = transpile.parse('LBL "TWICE"\nST+ X', "hp41", "library")
    linked = transpile.link(main, [library])
    assert [cause[:10] for cause in causes(linked)] == ['LBL "NONE"']
    assert transpile.interpret(linked, ['4 XEQ "M"'])[0]["x"] == "8E+0"
    assert linked.source.text.split("\n")[linked.places[-2].line - 1] == "ST+ X"
    assert "hidden by" in causes(transpile.link(library, [parse('LBL "TWICE"')]))[0]


RAW = bytes.fromhex("c000f3004142 11 1a 15 00 1c 12 90f3 f37f4344 a641 b200 02 c0000d")


@pytest.mark.parametrize("trailer", [b"", b"\x5a" + bytes(40)])
def test_raw_file(trailer):
    (listing,) = read_binary(RAW + trailer, "a.raw")
    expected = 'LBL "AB"|1.5|-2|RCL IND X|>"CD"|ALENG|GTO 01|LBL 01|END'
    assert listed(listing) == expected.split("|") == listed(parse(listing.source.text))


def test_a_text_file_is_not_read_as_bytes():
    with pytest.raises(transpile.ListingError, match="this is text"):
        read_binary(b'LBL "A"\nSIN\nEND\n', "a.raw")


@pytest.mark.parametrize("length", sorted({*range(2 * len(RAW))} - {len(RAW)}))
def test_a_cut_off_raw_file_is_refused(length):
    with pytest.raises(transpile.ListingError, match="at byte .* cut off"):
        read_binary((RAW + RAW)[:length], "a.raw")


def test_an_example_with_its_result_is_no_faulty_step():
    listing = parse("01 SQRT\n02 2\n03 *\n\nExample:\n4 R/S gives 4")
    assert listing.notes == "Example:\n4 R/S gives 4"
