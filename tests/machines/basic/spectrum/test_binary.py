import struct

import pytest

import transpile
from transpile.machines.basic.spectrum.binary import read_binary, standalone


def read(tape):
    return read_binary(tape, "game.tap")[0]


def cause(tape):
    with pytest.raises(transpile.ListingError) as raised:
        read(tape)
    return raised.value.diagnostic.cause


def test_a_tape_lists_as_text_that_parses_the_same(tapes, run):
    text = '  10 IF RND<1 THEN PRINT AT 1,2;"Ⓐ▀\\{16}\\{2}£": REM a: b\n'
    listing = read(tapes.program(text))
    assert listing.source.text == text
    assert run(listing) == run(text)


def test_the_stored_bytes_count_and_not_the_digits(tapes, run, python):
    exact_half = b"\x80\0\0\0\0"
    codes = b"\xf1a=1\x0e" + tapes.number(7) + b":\xf1b=.5\x0e" + exact_half
    listing = read(tapes.program(tapes.line(10, codes)))
    assert run(listing)["numbers"] == {"a": "7.0", "b": "0.5"}
    assert "exact(0.5)" in python(listing)


def test_colour_codes_between_tokens_are_passed_over(tapes, run):
    listing = read(tapes.program(tapes.line(0, b'\x10\x02\xf5\x11:"a"')))
    assert run(listing)["text"] == "a"


def saved_variables(tapes):
    one, two, three = map(tapes.number, (1, 2, 3))
    return b"".join(
        [
            b"a" + two,
            b"\xb4o\xf0" + three,
            b"B\2\0hi",
            b"\x83\x0d\0\1\2\0" + one + three,
            b"\xc4\x09\0\2\2\0\2\0wxyz",
            b"\xe9" + one + three + one + struct.pack("<HB", 10, 2),
        ]
    )


def test_auto_start_keeps_the_saved_variables_and_loops(tapes, run):
    text = "10 CLS: PRINT a;top;b$;c(2);d$(2);i\n20 NEXT i"
    tape = tapes.program(text, auto_start=15, variables=saved_variables(tapes))
    assert run(read(tape))["text"] == "23hi3yz2\n23hi3yz3"


def test_without_auto_start_run_clears_them(tapes, run):
    tape = tapes.program("10 PRINT a", variables=saved_variables(tapes))
    assert run(read(tape))["report"] == "2 Variable not found, 10:1"


def test_a_loader_and_its_game_are_one_listing(tapes, run):
    loader = '10 DATA 5: LOAD "" CODE : LOAD "best" DATA s(): LET k=s(1): LOAD ""'
    game = "10 READ d: CLS : PRINT PEEK 40000;d;a: IF a THEN RUN 30\n20 DATA 7\n30 STOP"
    tape = b"".join(
        [
            tapes.program(loader, "loader", 10),
            tapes.code("shapes", 40000, b"\x2a"),
            tapes.file(1, "best", b"\1\1\0" + tapes.number(9), 0x8100),
            tapes.program(game, "game", 10, b"a" + tapes.number(1)),
            tapes.program("10 CLS", "other"),
        ]
    )
    listings = read_binary(tape, "game.tap")
    assert [each.notes for each in listings] == ["loader", "game", "other"]
    assert [each.notes for each in standalone(listings)] == ["loader", "other"]
    assert run(listings[0])["report"] == "9 STOP statement, 30:1"


def test_load_chooses_a_program_by_a_computed_name(tapes, run):
    tape = tapes.program("10 INPUT n$: LOAD n$", "menu", 10)
    tape += tapes.program("10 CLS : PRINT 1", "one", 10)
    tape += tapes.program("10 CLS : PRINT 2", "two", 10)
    tape += tapes.program("10 CLS : PRINT 3", "idle")
    assert [run(read(tape), name)["text"] for name in ("one", "two")] == ["1", "2"]
    assert run(read(tape), "idle")["report"] == "0 OK, 10:2"


def test_a_loaded_screen_shows(tapes, run):
    tape = tapes.program('10 LOAD "" SCREEN$ : LET a=ATTR (9,9)')
    tape += tapes.code("picture", 0, bytes(6144) + b"\x17" * 768)
    assert run(read(tape))["numbers"] == {"a": "23.0"}


def test_a_tzx_holds_the_same_blocks_among_others(tapes):
    tap = tapes.program("10 PRINT 1")
    header, body = tap[:21], tap[21:]
    turbo = b"\x11" + bytes(15) + body[:2] + b"\0" + body[2:]
    tzx = (
        b"ZXTape!\x1a\1\x14" + b"\x30\2hi" + b"\x10\0\0" + header + b"\x20\0\0" + turbo
    )
    assert read(tzx).program == read(tap).program
    assert "type 19h" in cause(tzx + b"\x19")


def test_faults_give_place_and_cause(tapes):
    tape = tapes.program("10 PRINT 1")
    assert cause(tape[:-1] + b"\0") == "at byte 38: block 2 has a bad checksum"
    assert cause(tape[:-3]) == "at byte 21: the tape is cut off inside this block"
    assert "has no data block" in cause(tape[:21])
    assert "no BASIC program" in cause(tapes.code("bytes", 0, b"1"))
    assert "line 10 comes after line 20" in cause(tapes.program("20 CLS\n10 CLS"))
    assert "PLAY is from 128K" in cause(tapes.program(tapes.line(10, b'\xa4"c"')))


def test_a_faulty_program_is_left_out_unless_it_is_loaded(tapes):
    faulty = tapes.program("10 PRINT +", "bad")
    (warning,) = read(tapes.program("10 CLS") + faulty).warnings
    assert warning.cause.startswith('the program "bad" is left out: line 10')
    assert "expected an expression" in cause(tapes.program('10 LOAD ""') + faulty)


def test_a_microdrive_statement_stops_the_program_only_when_reached(tapes, run):
    listing = read(tapes.program('10 PRINT 1: SAVE *"m";1;"a:b" LINE 10: PRINT 2'))
    assert "Interface 1" in listing.warnings[0].cause
    assert run(listing)["report"].endswith("Interface 1, 10:2")
