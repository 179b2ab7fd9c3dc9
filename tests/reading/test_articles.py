"""Listings inside saved posts. The posts are model-written."""

import html
import itertools
import string

import pytest

import transpile
from transpile.reading import attempt
from transpile.reading.article import LONGEST_ARTICLE

HP25 = """\
01: 23 02    : STO 2
02: 15 02    : g x^2
03: 24 02    : RCL 2
04: 51       : +
05: 13 00    : GTO 00
"""
HP41 = """\
01*LBL "SQ"
02 STO 02
03 X^2
04 RCL 02
05 +
06 END
"""
BARE_HP41 = 'LBL "SQ"\nSTO 02\nX^2\nRCL 02\n+\nEND\n'
SOLVER = "SQ:Y=IF(A<0:0:\n  A×A\n  +A)\n"
BASIC = '10 INPUT a\n20 IF a<0 THEN STOP\n30 PRINT "=";a*a+a\n'
# Each gives 12 for 3.
PROGRAMS = {
    "hp25": (HP25, ["3 R/S"], "12.00"),
    "hp41": (HP41, ['3 XEQ "SQ"'], " 12.0000"),
    "bare-hp41": (BARE_HP41, ['3 XEQ "SQ"'], " 12.0000"),
    "hp17b": (SOLVER, ["A=3", "Y"], "Y=12.00"),
    "spectrum": (BASIC, ["3"], "=12"),
}
BEFORE = """\
Squares and more

I wrote this on the train, and it took me 3 tries.

1. Enter the program.
2. Press R/S

"""
AFTER = (
    "\nIt should show 12 for an input of 3. Have fun with it!\n\nRegards,\nA. Poster\n"
)
LAYOUTS = {
    "plain": "{}",
    "no-gap": "It goes like this:\n{}That is all there is to it.\n",
    "rules": "-----\n{}=====\n",
    "greeting": "{}Enjoy!\n",
    "label": "Code:\n\n{}",
    "select-all": "CODE: SELECT ALL\n{}",
    "fence": "```text\n{}```\n",
    "bbcode": "Here it is: [code]{}[/code]\n",
    "pre": "<pre>{}</pre>\n",
    "bbcode-pre": "[pre]{}[/pre]\n",
}


def shown(listing, inputs):
    frame = transpile.interpret(listing, inputs)[-1]
    return frame.get("display", frame.get("text"))


@pytest.fixture
def post(tmp_path):
    def save(text, name="post.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_listing_is_found_among_prose(post, program, layout):
    text, inputs, expected = PROGRAMS[program]
    (listing,) = transpile.read_all(post(BEFORE + LAYOUTS[layout].format(text) + AFTER))
    assert shown(listing, inputs) == expected
    assert "on the train" in listing.notes
    assert "Have fun" in listing.notes


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_saved_web_page(post, program):
    text, inputs, expected = PROGRAMS[program]
    code = html.escape(text).replace("\n", "<br />").replace("  ", "&nbsp; ")
    page = (
        "<html><script>\nA=B*C\n</script><body><p>Try <b>this</b> one.</p>\n"
        f"<code>{code}</code></body></html>"
    )
    listing = transpile.read(post(page, "page.html"))
    assert shown(listing, inputs) == expected
    assert listing.notes.startswith("Try this one.")


@pytest.mark.parametrize("layout", ["plain", "label", "fence"])
def test_one_post_may_hold_every_language(post, layout):
    programs = [PROGRAMS[name] for name in ("hp25", "hp41", "hp17b", "spectrum")]
    parts = [
        f"\nNow for version {n} of the same thing.\n\n{LAYOUTS[layout].format(text)}"
        for n, (text, _, _) in enumerate(programs)
    ]
    listings = transpile.read_all(post("".join(parts)))
    assert len(listings) == 4
    for n, (listing, (_, inputs, expected)) in enumerate(
        zip(listings, programs, strict=True)
    ):
        assert shown(listing, inputs) == expected
        assert listing.notes.count("version") == 1
        assert f"version {n}" in listing.notes


@pytest.mark.parametrize("program", PROGRAMS)
def test_two_versions_are_two_listings(post, program):
    text, inputs, expected = PROGRAMS[program]
    other = text.replace("+", "-").replace(": 51 ", ": 41 ")
    path = post(f"{BEFORE}{text}\nAnd this one takes it away again.\n\n{other}{AFTER}")
    first, second = transpile.read_all(path)
    assert shown(first, inputs) == expected
    assert shown(second, inputs) == expected.replace("12", "6")


@pytest.mark.parametrize("program", PROGRAMS)
def test_naming_the_language_loses_no_listing_and_adds_no_example(post, program):
    text, inputs, expected = PROGRAMS[program]
    other = text.replace("+", "-").replace(": 51 ", ": 41 ")
    example = "\nThen key in this much:\n\n10 STO 01\n"
    path = post(f"{text}\nAnd this one takes it away.\n\n{other}{example}")
    first, second = transpile.read_all(path, program.removeprefix("bare-"))
    assert shown(first, inputs) == expected
    assert "STO 01" in second.notes


def test_a_listing_that_a_reply_repeats_counts_once(post):
    assert (
        len(transpile.read_all(post(f"{HP25}\nYou wrote the following:\n{HP25}"))) == 1
    )


def test_register_names_come_from_the_prose(post):
    text = f"These are the registers:\nR2: in use (SIDE)\n\nCode:\n{HP25}"
    assert transpile.read(post(text)).names["R2"].lower() == "side"


def test_fragments_beside_code_blocks_are_not_listings(post):
    text = f"""\
Begin by entering this much:

IF(S(A):1-A:2-Y)

or in BASIC, if you prefer:

10 LET a=1
20 LET b=2
30 PRINT a

Code:
{SOLVER}
You could also have written it as

Y=A×(A+1)
"""
    (listing,) = transpile.read_all(post(text))
    assert shown(listing, ["A=3", "Y"]) == "Y=12.00"


@pytest.mark.parametrize("layout", ["{}\nExample\n\n{}", "```\n{}```\n```\n{}```"])
def test_a_worked_example_is_not_a_listing(post, layout):
    session = "f FIX 0\nf PRGM\nCLx\nf REG\n10 STO 1\nRCL 1\n\n3 R/S\n12.\n"
    (listing,) = transpile.read_all(post(BEFORE + layout.format(HP25, session)))
    assert len(listing.places) == 5


def test_a_corrected_line_is_not_a_listing(post):
    text = f"```\n{BASIC}```\nFor cubes, change one line:\n```\n30 PRINT a*a*a\n```\n"
    (listing,) = transpile.read_all(post(text))
    assert shown(listing, ["3"]) == "=12"


@pytest.mark.parametrize("program", ["hp25", "hp41", "bare-hp41", "spectrum"])
@pytest.mark.parametrize("layout", ["plain", "fence"])
def test_a_listing_printed_in_pieces_is_one(post, program, layout):
    text, inputs, expected = PROGRAMS[program]
    lines = text.splitlines(keepends=True)
    pieces = [LAYOUTS[layout].format("".join(part)) for part in (lines[:2], lines[2:])]
    path = post(BEFORE + "\nThe rest of it does the sum.\n\n".join(pieces) + AFTER)
    (listing,) = transpile.read_all(path)
    assert shown(listing, inputs) == expected


def test_a_subroutine_in_a_block_of_its_own_joins_its_caller(post):
    main = '01 LBL "MAIN"\n02 3\n03 XEQ "SQ"\n04 END\n'
    (listing,) = transpile.read_all(post(f"Code:\n{main}It needs this:\nCode:\n{HP41}"))
    assert shown(listing, ['XEQ "MAIN"']) == " 12.0000"


@pytest.mark.parametrize("program", PROGRAMS)
def test_no_line_with_words_after_it_is_lost(post, program):
    text, inputs, expected = PROGRAMS[program]
    lines = text.splitlines()
    for start, end in itertools.combinations(range(len(lines) + 1), 2):
        remarked = [f"{line} (and that is what we want)" for line in lines[start:end]]
        listing = "\n".join([*lines[:start], *remarked, *lines[end:]])
        try:
            (found,) = transpile.read_all(post(f"{BEFORE}{listing}\n{AFTER}"))
        except transpile.ListingError:
            continue
        assert shown(found, inputs) == expected, listing


def test_numbered_instructions_are_not_a_listing(post):
    steps = "\nTo use it:\n\n1. f REG\n2. STO 1\n3. CLx\n4. R/S\n"
    (listing,) = transpile.read_all(post(BEFORE + HP25 + steps))
    assert len(listing.places) == 5


def test_two_columns(post):
    columns = "01 STO 2      04 +\n02 g x^2      05 GTO 00\n03 RCL 2\n"
    assert shown(transpile.read(post(BEFORE + columns + AFTER)), ["3 R/S"]) == "12.00"


def test_a_post_under_a_listing_suffix(post):
    path = post(f"{BEFORE}```\n{BASIC}```\n{AFTER}", "post.bas")
    assert shown(transpile.read(path), ["3"]) == "=12"


def test_a_mark_inside_a_string_is_text(post):
    text = '10 REM <pre> here\n20 PRINT "[code]x[/code]"\n30 STOP\n'
    assert shown(transpile.read(post(BEFORE + text)), []) == "[code]x[/code]"


SECTIONS = """\
Variables:

  A - the side
  B - not used at all

{skeleton}

{a}  this section squares the side
   and adds the side to that

0×L(T:A×A)
  + G(T) + A

{b}  this section halves it

A ÷ 2
"""


@pytest.mark.parametrize(
    ("skeleton", "a", "b"),
    [
        ("IF(S(Y): A below - Y : B below - Z)", "A", "B"),
        ("IF(S(Y):(A below)-Y:(B below)-Z)", "A.", "B."),
        ("IF(S(Y): section P - Y :\n section Q - Z)", "Section P:", "Section Q:"),
        ("IF(S(Y):Y-[C]:Z-[D])", "[C]", "[D]"),
    ],
)
def test_sections_are_set_into_their_skeleton(post, skeleton, a, b):
    (listing,) = transpile.read_all(post(SECTIONS.format(skeleton=skeleton, a=a, b=b)))
    assert shown(listing, ["A=3", "Y"]) == "Y=12.00"
    assert shown(listing, ["A=3", "Z"]) == "Z=1.50"


def test_sections_may_nest_and_have_blocks_of_their_own(post):
    text = (
        "```\nY=1+(A below)\n```\nPart A does the sum:\n```\n2×(B below)\n```\n"
        "And the last of them:\n```\nB: N+4\n```\n"
    )
    (listing,) = transpile.read_all(post(text))
    assert shown(listing, ["N=1", "Y"]) == "Y=11.00"


def test_a_missing_section_is_named(post):
    text = SECTIONS.format(skeleton="IF(S(Y): A below - Y : C below)", a="A", b="B")
    with pytest.raises(transpile.ListingError, match="txt:6:24: error: .* section C"):
        transpile.read(post(text))


def test_a_fault_in_a_section_points_into_the_article(post):
    text = SECTIONS.format(skeleton="IF(S(Y): A below : B below)", a="A", b="B")
    with pytest.raises(transpile.ListingError) as caught:
        transpile.read(post(text.replace("G(T)", "GG(T)")))
    fault = caught.value.diagnostic
    assert (fault.line, fault.column, fault.quoted) == (12, 5, "  + GG(T) + A")


def test_each_listing_of_an_article_has_its_own_fault(post):
    broken = HP41.replace("X^2", "X^^2")
    path = post(f"Code:\n{HP25}\nThe next has a slip in it.\nCode:\n{broken}")
    good, bad = attempt(path)
    assert good.language == transpile.read(path).language == "hp25"
    assert (bad.diagnostic.line, bad.diagnostic.quoted) == (12, "03 X^^2")


def test_a_warning_points_into_the_article(post):
    listing = transpile.read(post(BEFORE + HP25.replace("51   ", "41   ")))
    assert [warning.line for warning in listing.warnings] == [11]


def test_an_article_that_only_describes_a_program_says_so(post):
    text = """\
The game shows this after a guess:
1234 2.1 3
2.1 = 2 digits are right, 1 of them in place
R01: 3, R02: 2

1. Lines 10-90: the main loop, which asks for a guess.
2. Lines 100-200: scoring, which line 40 reaches with GO SUB 100.

```
https://example.org/watch?v=a/b
sed -i 's/a=1/a=2/' game
```

* `.raw` files load into emulators
* `.txt` files are the sources
- 4 pegs
- 6 colours
- no repeats

• S(I) = S(I) + B*10

10 people tried it, and all of them won.
"""
    with pytest.raises(transpile.ListingError, match="prints no program"):
        transpile.read(post(text))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x\n" * LONGEST_ARTICLE, "30,000 lines"),
        ("".join(f"Code:\nA=B*{n}\n" for n in range(101)), "100 listings"),
        (
            "Y=1+A below\n"
            + "".join(
                f"\n{a}: 1+{b} below+{b} below\n"
                for a, b in itertools.pairwise(string.ascii_uppercase[:20])
            )
            + "\nT: 1+1\n",
            "200 times",
        ),
    ],
    ids=["lines", "listings", "sections"],
)
def test_an_article_past_a_limit_is_refused(post, text, limit):
    with pytest.raises(transpile.ListingError, match=f"at most {limit}"):
        transpile.read(post(text))


@pytest.mark.parametrize(
    "row",
    [
        "{}- {}  {}",
        "{} - {}  {}",
        "{},{},{}",
        "{};{};{}",
        "{0} {2}   {1}",
        "{} [{}] {}",
    ],
)
def test_other_ways_to_print_hp25_steps(post, row):
    cells = ([cell.strip() for cell in line.split(":")] for line in HP25.splitlines())
    text = "".join(f"{row.format(*three)}\n" for three in cells)
    [listing] = transpile.read_all(post(BEFORE + text + AFTER))
    assert shown(listing, ["3 R/S"]) == "12.00"


@pytest.mark.parametrize("start", ["<html>", "<!-- saved -->\n<html>", "<h1>Mine</h1>"])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_table_in_a_web_page(post, start, gap):
    rows = (line.replace(":", f"</td>{gap}<td>") for line in HP25.splitlines())
    table = "".join(f"<tr>{gap}<td>{row}</td>{gap}</tr>\n" for row in rows)
    listing = transpile.read(post(f"{start}<table>\n{table}</table>", "page.html"))
    assert shown(listing, ["3 R/S"]) == "12.00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("STO 1\n2\n*\nRCL 1\nf INT\nloop:\nCHS\nGTO 00\n", "unknown key 'loop:'"),
        ("Y=A×B\n\nand now the tax\n\n+TAX\n", "carries on the equation"),
        ("- Y=A×B\n", "a bullet or a minus"),
        ("Y=A+B\n\n- cost\n- price\n", "could be a note"),
    ],
)
def test_prose_never_cuts_a_listing_short_or_adds_to_it(post, text, cause):
    with pytest.raises(transpile.ListingError, match=cause):
        transpile.read_all(post(BEFORE + text + AFTER))


def test_an_equation_with_a_small_x_and_a_signature(post):
    [listing] = transpile.read_all(post(BEFORE + "Y=AxA+A\n-- \nDon\n"))
    assert shown(listing, ["A=3", "Y"]) == "Y=12.00"


@pytest.mark.parametrize("lead_in", ["Here it is: ", "Code: "])
@pytest.mark.parametrize("program", ["hp25", "hp41", "bare-hp41", "spectrum"])
def test_a_listing_may_start_on_the_line_that_introduces_it(post, program, lead_in):
    text, inputs, expected = PROGRAMS[program]
    [listing] = transpile.read_all(post(BEFORE + lead_in + text + AFTER))
    assert shown(listing, inputs) == expected


@pytest.mark.parametrize(
    ("page", "line"),
    [
        ("Try this one.\n<pre>{}</pre>", "{}\n"),
        ("<p>Try this one.</p>{}", "<code>{}</code><br>\n"),
        ("<p>Try this one.</p><code>{}</code>", '{}<br class="line">'),
    ],
)
@pytest.mark.parametrize("program", PROGRAMS)
def test_pieces_of_html(post, program, page, line):
    text, inputs, expected = PROGRAMS[program]
    code = "".join(line.format(html.escape(row)) for row in text.splitlines())
    [listing] = transpile.read_all(post(page.format(code)))
    assert shown(listing, inputs) == expected


def test_a_worked_example_is_no_listing_whatever_its_numbers(post):
    example = "\nTo try it, do this:\nf PRGM\n102 R/S\n12 R/S\n1 R/S\n"
    [listing] = transpile.read_all(post(BEFORE + HP25 + example + AFTER))
    assert len(listing.places) == 5


@pytest.mark.parametrize("layout", ["plain", "fence"])
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_quoted_listing_is_read(post, program, layout):
    text, inputs, expected = PROGRAMS[program]
    quoted = "".join(f"> {x}\n" for x in LAYOUTS[layout].format(text).splitlines())
    [listing] = transpile.read_all(post(f"A reader wrote:\n{quoted}Nice.\n"))
    assert shown(listing, inputs) == expected


def test_a_reply_that_quotes_a_part_adds_no_listing(post):
    part = "".join(f"> {line}\n" for line in HP41.splitlines()[:4])
    [listing] = transpile.read_all(post(f"{HP41}\nYou wrote this:\n{part}Why so?\n"))
    assert len(listing.places) == 6


@pytest.mark.parametrize("quote", ["", "> "])
def test_an_append_is_no_quotation(post, quote):
    steps = ['LBL "T"', '"A"', "", '> "B"', '> "C"', "AVIEW", "END"]
    listing = transpile.read(post("".join(f"{quote}{x}\n" for x in steps), "a.hp41"))
    assert shown(listing, ["R/S"]) == "ABC"


def test_a_page_may_leave_its_comparisons_unescaped(post):
    code = "10 LET a=1: LET b=2\n20 IF a<b THEN PRINT 7\n30 IF a>b THEN PRINT 8\n"
    page = f'<html><!-- 5 STOP\n6 STOP --><p title="a>b">Mine</p><pre>{code}</pre>'
    assert shown(transpile.read(post(page, "page.html")), []) == "7"
