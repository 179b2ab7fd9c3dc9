"""BASIC as people and their tools write it down."""

import struct

import pytest

import transpile
from transpile.source import Source


def parse(text, escapes=None):
    parser = transpile.MACHINES["spectrum"].parser()
    return parser.parse(Source("game.bas", text, escapes=escapes))


def stored(text):
    return parse(text).program.stored


def faults(text):
    with pytest.raises(transpile.ListingError) as raised:
        parse(text)
    return [(each.line, each.cause) for each in raised.value.diagnostics]


def shown(text, escapes=None):
    return transpile.interpret(parse(text, escapes), [])[-1]["text"]


def test_a_text_is_stored_as_the_editor_would():
    line = (
        b'\xcea(x\x0e\0\0\0\0\0)=.5\x0e\x7f\x7f\xff\xff\xff:\xf1a b=\xaf"""":\xea x?\r'
    )
    text = '300 DEF FN a(x) = .5: LET a  b=CODE """": REM  xé'
    assert stored(text) == b"\1\x2c" + struct.pack("<H", len(line)) + line


PROSE = [
    "Have fun",
    "HAVE FUN!",
    "Subroutines",
    "And that is all there is to it.",
    "- John",
    "--------",
    "Print it out",
    "   Good luck",
    'Press "q" to leave the game.',
]


@pytest.mark.parametrize("prose", PROSE)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_prose_joins_no_line(prose, gap):
    above, below = "10 LET t=5\n20 PRINT t", "30 PRINT t"
    between, after = parse(f"{above}{gap}{prose}\n{below}"), parse(above + gap + prose)
    assert between.program.stored == stored(f"{above}\n{below}")
    assert after.program.stored == stored(above)
    assert prose.strip() in after.notes
    assert list(between.remarks.values()) == [prose.strip()]


def test_a_title_may_start_with_a_digit():
    assert parse("3D Maze\n\n10 CLS").notes == "3D Maze"


LONG = (
    "10 DATA " + ",".join(map(str, range(1000, 1060))) + "\n"
    '20 LET score=1: PRINT "' + "press   1 FOR yes, " * 9 + '": GO TO 1000\n'
    "30 IF score>100 AND score<2000 THEN " + "LET score=score+1000: " * 9 + "STOP\n"
)


@pytest.mark.parametrize("width", [32, 40, 53, 64, 72, 80])
@pytest.mark.parametrize("trim", [str, str.rstrip])
def test_cut_lines_lose_nothing(width, trim):
    rows = [
        trim(line[start : start + width])
        for line in LONG.splitlines()
        for start in range(0, len(line), width)
    ]
    assert stored("\n".join(rows)) == stored(LONG)


@pytest.mark.parametrize(
    "text",
    ["10 GO TO\n100", "10 GO TO 50\n+50"],
)
def test_a_line_may_be_wrapped_between_words(text):
    assert len(parse(text).program.lines) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "10 DATA 11,22,33,44,55,66,77,88,99,110,121,1\n87\n90 STOP",
            "deletes no line",
        ),
        ("10 RESTORE\n20\n30 STOP", "deletes no line"),
        ('10 PRINT "one two three four five six se\nven"', "a string is cut here"),
        ('10 PRINT "a";\nThanks', "if it is prose"),
        ("10 PRINT a\nb=2", "has no number"),
        ("10 REM go\nPRINT 1", "no line number"),
        ("10 REM go\nl5 PRINT 1", "mistyped"),
    ],
)
def test_a_row_that_is_neither_line_nor_prose_is_an_error(text, cause):
    ((row, found),) = faults(text)
    assert (row, cause in found) == (2, True)


def test_a_remark_may_end_in_a_backslash():
    assert shown("10 REM /\\\n20 PRINT 2") == "2"


def test_every_slip_is_reported_in_order():
    text = '30 PRNT 1\n20 PRINT "é"\n10 LET a=)\nCLS\n40 CLS\n50 PRINT 1E99\n60 NEXT'
    assert [row for row, _ in faults(text)] == [1, 2, 3, 4, 6, 7]


def test_lines_without_numbers_are_numbered_as_the_tools_do():
    text = '@top: PRINT 1\n# why\n@end:\nIF 0 THEN GO TO @top\nPRINT "@end \\@end @x"'
    assert [line.number for line in parse(text).program.lines] == [10, 12, 14]
    assert shown(text) == "1\n12 @end @x"
    assert shown(f"Auto @end\n{text}") == "20 @end @x"


def test_a_line_may_be_only_a_colon():
    assert [line.number for line in parse("10 CLS:\n20 :").program.lines] == [10, 20]


def test_line_0_runs():
    assert shown("0 PRINT 0\n1 PRINT 1") == "0\n1"


BASIN = """Check 1A2B3C4D
Auto 20
# Run-time Variables
Var top: Num = -2.5
Var b: NumArray(2) = 1, 2
Var i: NumFOR = 1, 2, 1, 20, 1
Var s$: Str = "\\::"
Var w$: StrArray(2, 3) = "onetwo"
# End Run-time Variables
  10 STOP
  20 PRINT top;b(2);s$;w$(i): NEXT i
"""


def test_basin_starts_at_auto_with_its_variables():
    assert shown(BASIN) == "-2.52█one\n-2.52█two"
    assert shown(BASIN.replace("Auto 20", "Auto 8224")) == ""
    assert faults(BASIN.replace("1, 2\n", "1\n"))[0][0] == 5


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        (r"\{020}\{0X42}\{66}", "\x10BB"),
        (r"\{a5,3}\{i2o1}", "\x16\5\3\x10\2\x15\1"),
        (r"\::\* {A} {10}", "\x8f\x7f {A} {10}"),
        (r"{ink 2}{0d}{(c)}{TAB 5,0}\o/", "\x10\2\r\x7f\x17\5\0\\o/"),
        ("{0x1002}{UDG-B}{A}", "\x10\2\x91{A}"),
        (r"\__/ \  .", r"\__/ \  ."),
        (r"\a", "\x90"),
        ("{A}", "\x90"),
    ],
)
def test_a_file_has_one_style_of_escapes(written, codes):
    (line,) = parse(f'10 LET a$="{written}"').program.lines
    assert line.statements[0].value.value == codes


@pytest.mark.parametrize("written", [r"\o/", "Press {A}", r"\{16}{INK 2}", r"\::\_"])
def test_open_escapes_are_refused_until_named(written):
    text = f'10 PRINT "{written}"'
    assert "--escapes" in faults(text)[0][1]
    assert shown(text, "none") == written


def test_tapinfo_gives_a_hidden_value():
    assert shown("10 PRINT 0{23.5};1{7}") == "23.57"


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{n} PRINT 1,2\n" for n in range(1, 3000)),
        "1 REM " + "x" * 42000,
        "1 PRINT " + "1+" * 1_000_000,
    ],
    ids=["lines", "remark", "row"],
)
def test_a_program_that_cannot_fit_is_refused(text):
    assert "does not fit" in faults(text)[0][1]


@pytest.mark.parametrize("ending", ['"5"', "5"])
@pytest.mark.parametrize("width", [32, 72, 80])
def test_a_line_that_opens_with_a_colon_is_not_the_rest_of_a_full_row(width, ending):
    first = '10 PRINT "'.ljust(width - len(ending) - 2, "x") + f'";{ending}'
    lines = parse(f"{first}\n20 : PRINT 1\n30 STOP\n").program.lines
    assert [line.number for line in lines] == [10, 20, 30]
