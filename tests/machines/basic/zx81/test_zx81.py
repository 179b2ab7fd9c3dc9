"""The ZX81's files, how it is told from the Spectrum, and what no kept case shows."""

import io
import sys
from pathlib import Path

import pytest

import transpile
from transpile.compiler import load
from transpile.fuzz.generators.zx81.images import VARIABLES, saved_memory
from transpile.runtime.basic.zx81.board import ZX81Board
from transpile.runtime.basic.zx81.font import font_rows

DRIFT = Path(__file__).parents[4] / "sources" / "drift.bas"


def parse(text):
    return transpile.parse(text.replace(" / ", "\n"), "zx81")


def frames(program, *inputs):
    listing = parse(program) if isinstance(program, str) else program
    found = load(listing, transpile.Options()).replay(inputs)
    assert found == transpile.interpret(listing, inputs)
    return found


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return transpile.read(path)

    return read


PLAIN = '10 LET A=1\n20 PRINT CODE "A"\n30 PLOT A,A\n'


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.bas", PLAIN, "spectrum"),
        ("a.bas", PLAIN + "40 SCROLL", "zx81"),
        ("a.txt", PLAIN + "40 PRINT 2**3", "zx81"),
        ("a.bas", PLAIN + "40 LET D=PEEK 16396", "zx81"),
        ("a.bas", PLAIN + "40 LET D=PEEK 16396: CLS", "spectrum"),
        ("a.bas", PLAIN + '40 PRINT "**";A\n50 REM SLOW **', "spectrum"),
        ("a.bas", "Note: it is **new**\n\n" + PLAIN, "spectrum"),
        ("a.bas", "Dots, for the Timex 1000\n\n" + PLAIN, "zx81"),
        ("a.bas", PLAIN + r'40 PRINT "TYPE \"Y\""', "zx81"),
        ("a.bas", "# ZX-81\n" + PLAIN, "zx81"),
        ("a.txt", f"Dots\n\n{PLAIN}\nIt runs well on my ZX81.\n", "zx81"),
        ("a.txt", "Dots, ported from the ZX81\n\n" + PLAIN, "spectrum"),
        ("a.txt", "Dots for the ZX81 and the Spectrum\n\n" + PLAIN, "spectrum"),
        ("a.txt", f"Dots for the ZX81\n\n{PLAIN}40 INK 2\n", "spectrum"),
    ],
)
def test_the_machine_is_told_by_code_or_title(read, name, text, language):
    assert read(name, text).language == language


def test_a_hint_gets_a_warning_unless_the_machine_is_named(read):
    text = PLAIN + '40 PRINT "%H%I"'
    (warning,) = read("a.bas", text).warnings
    assert (warning.line, "--language zx81" in warning.cause) == (4, True)
    assert not read("a.bas", "For the Spectrum\n\n" + text).warnings


def image(text, starts_itself=False):
    return saved_memory(parse(text).program.stored, VARIABLES, starts_itself)


@pytest.mark.parametrize(
    ("name", "title"), [("a.p", b""), ("A.81", b""), ("a.p81", b"\x26\xa7"), ("a", b"")]
)
@pytest.mark.parametrize("starts_itself", [False, True])
def test_a_saved_file_keeps_its_variables(read, name, title, starts_itself):
    listing = read(name, title + image("10 PRINT A;BIG;S$;I", starts_itself) + b"\0")
    assert listing.source.text == "  10 PRINT A;BIG;S$;I\n"
    assert frames(listing)[-1]["text"] == "71.5HI0"


def test_a_damaged_file_is_refused(read):
    with pytest.raises(transpile.ListingError, match="cut off"):
        read("a.81", image("10 CLS")[:-20])
    with pytest.raises(transpile.ListingError, match="no ZX81 program"):
        read("a.81", bytes(900))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10 CLS:CLS", "one statement a line"),
        ("10 DATA 1", "--language spectrum"),
        ('10 PRINT "HI!"', "the ZX81 has no character '!'"),
        ('10 INPUT "N";N', "expected a variable's name"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(transpile.ListingError, match=cause):
        parse(text)


def test_cont_runs_the_whole_line_again():
    first, second = frames(
        "10 PRINT AT 21,0 / 20 IF RND<2 THEN PRINT INT (RND*100);INT (RND*100)"
        " / 30 PRINT INT (RND*100)",
        "CONT",
    )
    assert (first["report"], second["report"]) == ("5/20", "0/30")
    assert second["text"] == "7926\n18"


def test_cont_goes_on_after_a_plot():
    found = frames("10 POKE 16418,3 / 20 PLOT 1,1", "CONT")
    assert [each["report"] for each in found] == ["5/20", "0/20"]
    assert found[1]["text"].strip("\n") == "▝"


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("10 GOSUB 30 / 20 STOP / 30 RUN 40 / 40 RETURN", "9/20"),
        ("10 GOTO 30 / 20 RETURN / 30 GOSUB 20", "0/20"),
        ("10 FOR I=2 TO 1 / 20 NEXT I", "0/10"),
        ("10 POKE 16513,0", "Not supported: POKE at address 16513, 10"),
        ("10 PRINT PEEK 17400", "Not supported: PEEK at address 17400, 10"),
        (r"1 REM \CF\0A / 10 RAND USR 16514", "B/10"),
        (
            r"1 REM \DB\FE / 10 RAND USR 16514",
            "Not supported: machine code (it reads a port), 10",
        ),
    ],
)
def test_reports(text, report):
    assert frames(text)[-1]["report"] == report


def test_machine_code_prints_through_the_rom():
    assert frames(r"1 REM \3E\26\D7\C9 / 10 RAND USR 16514")[-1]["text"] == "A"


def test_only_a_program_with_usr_carries_the_z80():
    assert "class Z80" not in transpile.to_python(parse("10 INPUT A"))


def test_python_calls_a_subroutine():
    listing = parse("10 STOP / 100 LET S=A**2 / 110 RETURN")
    machine = load(listing, transpile.Options(entries=(100,))).new_machine()
    assert machine.gosub(100, a=2)["s"] == 4


def test_piped_play_goes_on_at_cont(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("CONT\nno\n"))
    listing = parse('10 PRINT AT 21,0;"A" / 20 GOTO 5+25 / 30 PRINT "B" / 40 GOTO 10')
    assert transpile.MACHINES["zx81"].interpreter().play(listing, []) == 0
    assert capsys.readouterr().out.split() == ["A", "5/30", "B", "A", "5/30"]


def test_the_command_line_goes_on_after_stop(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("LET A=2\nCONT\n"))
    listing = parse("10 STOP / 20 PRINT A")
    transpile.MACHINES["zx81"].interpreter().play(listing, [])
    assert capsys.readouterr().out.split() == ["9/10", "0/0", "2", "0/20"]


def test_the_picture_shows_inverse_letters():
    board = ZX81Board()
    board.memory[16510:16512] = b"\x26\xa6"
    assert board.terminal_lines(False, False, False)[0].startswith("A\x1b[7mA\x1b[27m")
    assert len(board.terminal_lines(True, True, False)) == 48
    assert board.screenshot().startswith(b"\x89PNG")
    assert len({font_rows()[n : n + 8] for n in range(0, 512, 8)}) == 64


def test_drift_is_played_to_its_end():
    last = frames(transpile.read(DRIFT), "A", *"8" * 60)
    assert any("AGAIN? Y OR N" in each["text"] for each in last)
    assert last[-1]["report"] == "9/150"


def test_list_shows_the_lines_as_the_rom_does():
    (frame,) = frames('10 LIST 20 / 20 IF 0 AND PI THEN PRINT "A""B";1.5 / 1000 REM X')
    assert frame["text"].split("\n") == [
        '  20＞IF 0 AND PI THEN PRINT "A""',
        'B";1.5',
        "1000 REM X",
    ]


@pytest.mark.parametrize(
    ("program", "text"),
    [
        ("1 PRINT SIN -411775 / 2 PRINT COS -411776", "-0.16680404\n0.39222894"),
        ("1 PRINT EXP -45426;.5**65535.5", "00"),
        ('1 PRINT "A" / 2 LET A$=STR$ 1 / 3 PRINT CHR$ 245', "A\n PRINT"),
        ('1 PRINT "A"; / 2 LPRINT TAB 3; / 3 PRINT CHR$ 245', "APRINT"),
        ('1 LPRINT "A";STR$ 7; / 2 PRINT PEEK 16444;PEEK 16445', "3835"),
        ('1 LPRINT "A" / 2 PRINT PEEK 16444', "0"),
        ("1 POKE 16418,22 / 2 INPUT A$", '\n\n\n"Ｌ"'),
    ],
)
def test_what_the_rom_shows(program, text):
    assert frames(program)[0]["text"] == text


def test_str_gives_nothing_inside_lprint():
    assert frames("1 LPRINT 1/LEN STR$ 5")[0]["report"] == "6/1"


@pytest.mark.parametrize("line", ["PRINT +1", "LET A=2*+1", "PRINT 1;+2", "GOTO (+1)"])
def test_plus_needs_two_operands(line):
    with pytest.raises(transpile.ListingError, match="only between two operands"):
        parse(f"1 {line}")


def test_each_call_of_a_module_starts_on_a_clear_screen():
    options = transpile.Options(entries=(1,))
    zx = load(parse("1 PRINT A / 2 RETURN"), options).new_machine()
    for number in range(30):
        zx.gosub(1, a=number)
    assert zx.screen == "29"
