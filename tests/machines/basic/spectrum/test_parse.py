import pytest

import transpile
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.tree import DEEPEST


def parse(text):
    return transpile.parse(text, "spectrum")


def statements(text):
    return [each for line in parse(text).program.lines for each in line.statements]


def fault(text):
    with pytest.raises(transpile.ListingError) as raised:
        parse(text)
    return raised.value.diagnostic


def bracketed(node):
    match node:
        case s.Operation(operator, left, right):
            return f"({bracketed(left)} {operator} {bracketed(right)})"
        case s.Function(name, (argument,)):
            return f"({name} {bracketed(argument)})"
    return node.text


@pytest.mark.parametrize(
    ("text", "grouping"),
    [
        ("1+2*3", "(1 + (2 * 3))"),
        ("2^3^2", "((2 ^ 3) ^ 2)"),
        ("-2^2", "(- (2 ^ 2))"),
        ("2^-1^2", "(2 ^ (- (1 ^ 2)))"),
        ("INT 2.5^2", "((INT 2.5) ^ 2)"),
        ("INT -2.5^2", "(INT (- (2.5 ^ 2)))"),
        ("INT -2.5*2", "((INT (- 2.5)) * 2)"),
        ("1+NOT 0+1", "(1 + (NOT (0 + 1)))"),
        ("NOT 1=2 AND 3", "((NOT (1 = 2)) AND 3)"),
        ("1 OR 2 AND 3<+4", "(1 OR (2 AND (3 < 4)))"),
    ],
)
def test_priorities(text, grouping):
    assert bracketed(statements(f"10 LET a={text}")[0].value) == grouping


CLEAN = "10 FOR i=0 TO 7: PRINT \"it's\";-i'i<=2: NEXT i\n20 GO SUB 10: RANDOMIZE\n"


@pytest.mark.parametrize(
    "text",
    [
        "10FOR i=0TO7:PRINT\"it's\";-i'i<=2:NEXT i\n20GOSUB10:RANDOMISE",
        "10 for I=0to7: print \"it's\";-i'i<=2: next i\n20 gosub10: randomize",
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("0 ", "0\t").replace("\n", "\r\n\r\n") + "\x1a",
        CLEAN.replace('"it\'s"', "“it’s”").replace("-i'", "–i’").replace("<=", "≤"),
        CLEAN.replace("10 FOR", "0010 FOR").replace(": NEXT", ":\\\n NEXT"),
        CLEAN.replace(": NEXT", ":\n     NEXT"),
        CLEAN.replace("GO SUB 10", "GO SUB\n   10"),
        CLEAN.replace("20 ", "20>"),
        " " * 12 + CLEAN.replace("PRINT", "PRI\nNT"),
        "20 CLS\n30 STOP\n" + CLEAN + "30\n",
        "Check 1A2B3C4D\nAuto 10\n# Run-time Variables\nVar a: Num = 3\n" + CLEAN,
        "Run for your life\n=================\n\n" + CLEAN,
    ],
)
def test_spellings_change_nothing(text):
    assert statements(text) == statements(CLEAN)


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        ("▘█Ⓐ£©↑", "\x82\x8f\x90`\x7f^"),
        (r"\' \::\a`\*\\", "\x82\x8f\x90`\x7f\\"),
        (r"\{16}\{0x02}\#144\{vi}\{p6b1}", "\x10\x02\x90\x14\x01\x11\x06\x13\x01"),
        ("{-2}{+8}{A}{(C)}{0D}{AT 1,2}{TAB 3}", "\x82\x8f\x90\x7f\r\x16\1\2\x17\3\0"),
        (r'say ""hi"" \{34}', 'say "hi" "'),
    ],
)
def test_escapes(written, codes):
    assert statements(f'10 LET a$="{written}"')[0].value == s.Text(codes)


def test_data_may_go_on_in_an_indented_row():
    (data,) = statements("10 DATA 1,2,\n    3,4")
    assert [item.text for item in data.items] == ["1", "2", "3", "4"]


def test_an_assigned_keyword_is_a_name_unless_in_capitals():
    _, ink = statements("10 LET ln=3: INK LN ln")
    assert ink == s.Command("INK", (s.Function("LN", (s.Variable("ln"),)),))


def test_a_word_that_only_input_assigns_is_a_name_too():
    assert statements('10 input "Colour";ink: ink ink')[1].arguments == (
        s.Variable("ink"),
    )


def test_fn_may_touch_its_letter():
    assert statements("10 PRINT FNa(1)") == statements("10 PRINT FN a(1)")


def test_a_row_without_a_number_is_named_as_the_cause():
    assert "no line number" in fault("10 GO TO 10\nRUN").cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10 CLS\n10 STOP", "replaces the line 10 above"),
        ("10 CLS\n10\n20 STOP", "deletes the line 10 above"),
        ("10 REM go\n   PRINT 1", "part of the REM in line 10"),
    ],
)
def test_no_statement_is_lost_without_a_warning(text, cause):
    (warning,) = parse(text).warnings
    assert (cause in warning.cause, warning.line) == (True, 2)


def test_a_wrapped_remark_gets_no_warning():
    assert not parse("10 CLS:\n  PRINT 1: REM we\n  print the score\n   1983").warnings


def test_input_tells_variables_from_what_it_prints():
    (statement,) = statements("10 INPUT (a;b);AT 0,(c);d$(1);LINE e$")
    assert [type(item) for item in statement.items[::2]] == [
        s.Bracketed,
        s.Control,
        s.Ask,
        s.Ask,
    ]


def test_then_and_empty_statements_are_numbered():
    places = parse("\n10 IF 1 THEN CLS ::\n  STOP").places
    assert [(p.position, p.line) for p in places] == [
        ((10, 1), 2),
        ((10, 2), 2),
        ((10, 3), 2),
        ((10, 4), 3),
    ]


def test_title_and_opening_rems_are_notes_and_the_rest_remarks():
    listing = parse("Maze\n10 REM by née\n# walls\n20 CLS : REM “wipe”: STOP")
    assert listing.notes == "Maze\n\nby née"
    assert list(listing.remarks.values()) == ["walls", "“wipe”: STOP"]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("10 a=1", 4, "an assignment needs LET"),
        ('10 PRNT "a"', 4, "did you mean PRINT?"),
        ("10 IF a THEN 20", 14, "a jump needs GO TO"),
        ("10 IF a GO TO 20", 9, "GO TO cannot stand here"),
        ("10 LET a=(1+2", 14, "expected ')'"),
        ("10 LET a=b(1,2", 15, "a bracket is not closed"),
        ("10 LET a=1+", 12, "expected an expression"),
        ('10 PRINT "a', 10, "no closing quote"),
        ('10 PRINT "é"', 11, "no character 'é'"),
        ('10 LET a="x"', 10, "LET needs a number here"),
        ("10 PRINT LEN 5", 14, "LEN needs a string here"),
        ('10 PRINT "a"*2', 10, "* needs a number here"),
        ('10 LET name$=""', 8, "must be one letter"),
        ("10 FOR ix=1 TO 2", 8, "must be one letter"),
        ("10 PRINT a(1 TO 2)", 10, "only a string can be sliced"),
        ("10 LET PI=3", 8, "in capitals it is a keyword"),
        ("10 INPUT a+1", 10, "only if it is in brackets"),
        ("10 PRINT 1E39", 10, "too big"),
        ('10 SAVE "a" CODE 1', 13, "a start and a length"),
        ("10000 STOP", 1, "from 0 to 9999"),
        ("CLS\n10 STOP", 1, "no line number"),
        ("GO TO @top", 7, "there is no label @top"),
        ("GO TO 10", 1, "the lines have no numbers"),
        ("", 1, "no line of BASIC"),
        ("10 " + "CLS:" * 127, 512, "at most 127 statements"),
        ("10 LETa=1", 4, "LET needs a space after it"),
        ("10 newscore=1", 4, "an assignment needs LET"),
        ("10 LET a=RND(1)", 13, "RND takes no argument"),
        ("10 NEXT", 4, "the name of its variable"),
        ("10 NEXT i,j", 10, "a NEXT of its own"),
        ("10 DIM a(3),b(3)", 12, "a DIM of its own"),
        ("10 IF a=>1 THEN STOP", 8, "comparisons are written"),
        ("10 FOR i=1 T0 5", 12, "with a zero"),
        ("10 CLS: END", 9, "END is from Microsoft"),
        ("10 END IF", 4, "Boriel"),
        ("10 PRINT LEFT$(a$,1)", 10, "LEFT$ is from Microsoft"),
        ('10 PLAY "c"', 4, "PLAY is from 128K"),
        ("10 CLS: SOUND 1,2", 9, "SOUND is from Timex"),
        ("10 LET a=STICK(1,1)", 10, "STICK is from Timex"),
        ("10 UNPLOT 1,1", 4, "UNPLOT is from ZX81"),
        ("10 PRINT 2**3", 11, "** is from ZX81"),
        ("10 DIM a AS UBYTE", 10, "Boriel"),
        ('10 LOAD *"m";1;"a"', 4, "Interface 1"),
    ],
)
def test_refusals_give_place_and_cause(text, column, cause):
    diagnostic = fault(text)
    assert cause in diagnostic.cause
    assert (diagnostic.line, diagnostic.column) == (1, column)


def test_a_fault_in_a_wrapped_line_is_placed_in_its_row():
    diagnostic = fault("10 PRINT 1:\n   LET a$=2")
    assert (diagnostic.line, diagnostic.column) == (2, 11)


@pytest.mark.parametrize("nest", ["ABS ({})", "a({})", "1+({})", "({} AND a)"])
def test_the_deepest_expression_compiles_and_a_deeper_one_is_refused(nest):
    text = "a"
    for _ in range(DEEPEST):
        text = nest.format(text)
    compile(transpile.to_python(parse(f"10 PRINT {text}")), "deep", "exec")
    assert "operations deep" in fault(f"10 PRINT {nest.format(text)}").cause


def test_a_long_sum_is_not_deep(run):
    assert run("10 LET a=1: PRINT a" + "+a" * 190)["text"] == "191"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("RANDOMIZE USR 1234", "code at 1234 is not modelled"),
        ('POKE VAL "23635",0', "POKE 23635 is not modelled"),
        ("PRINT PEEK 100", "PEEK 100 is not modelled"),
        ("PRINT IN 31", "--kempston"),
        ('LOAD ""', "--tape"),
        ("IF IN 65278=254 THEN STOP", "--issue-2"),
    ],
)
def test_warnings(statement, cause):
    (warning,) = parse(f'10 POKE USR "a",PEEK 23672\n20 {statement}').warnings
    assert cause in warning.cause
    assert warning.line == 2


def test_a_slip_in_basins_heading_hides_no_other():
    with pytest.raises(transpile.ListingError) as refusal:
        transpile.parse("Auto 10\nVar a: Num = x\n10 PRNT 1\n20 NEXT", "spectrum")
    assert [slip.line for slip in refusal.value.diagnostics] == [2, 3, 4]
