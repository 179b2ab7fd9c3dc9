import gzip
import re
import struct
import zlib

import pytest

import transpile
from transpile.machines.basic.spectrum.binary import standalone

read_binary = transpile.MACHINES["spectrum"].binary_reader().read_binary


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


def standard(block):
    return b"\x10\0\0" + block


def turbo(block, zero=855, one=1710):
    return b"\x11" + struct.pack("<6x2H5x", zero, one) + block[:2] + b"\0" + block[2:]


def test_a_tzx_holds_the_same_blocks_among_others(tapes):
    tap = tapes.program("10 PRINT 1")
    header, body = tap[:21], tap[21:]
    parts = [
        b"\x30\2hi",
        b"\x23\2\0",
        standard(tapes.program("10 CLS")[:21]),
        standard(header),
        b"\x19\2\0\0\0??",
        turbo(tapes.block(255, b"too fast"), 300, 600),
        turbo(body),
    ]
    assert read(b"ZXTape!\x1a\1\x14" + b"".join(parts)).blocks == read(tap).blocks


def test_an_endless_tzx_is_read(tapes):
    tap = tapes.program("10 PRINT 1")
    tzx = b"ZXTape!\x1a\1\x14" + standard(tap[:21]) + standard(tap[21:])
    assert read(tzx + b"\x23\xfe\xff").program == read(tap).program


def test_pzx_and_plus3dos_hold_the_same_program(tapes):
    tap = tapes.program("10 PRINT 1", name="")
    pzx = b"PZXT\2\0\0\0\1\0"
    for block in read(tap).blocks:
        fields = struct.pack("<IHBB4H", 8 * len(block), 945, 2, 2, 855, 855, 1710, 1710)
        pzx += b"DATA" + struct.pack("<I", len(fields + block)) + fields + block
    disk = (b"PLUS3DOS\x1a" + bytes(7) + tap[14:20]).ljust(128, b"\0") + tap[24:-1]
    assert read(pzx).program == read(disk + b"\x1a" * 9).program == read(tap).program


def test_only_a_flaw_that_load_would_meet_is_an_error(tapes, run):
    tape = tapes.program("10 PRINT 1")
    assert cause(tape[:-1] + b"\0").endswith("block 2 of the tape, has a bad checksum")
    assert cause(tape[:-3]).endswith("is cut off")
    assert cause(tape[:21]).endswith("is missing")
    assert "no BASIC program" in cause(tapes.code("bytes", 0, b"1"))
    for flawed in b"\3\0abc" + tape, tape + tape[:-3], tape + b"\x1a" * 9:
        assert run(read(flawed))["text"] == "1"


def test_lines_run_in_the_order_stored(tapes, run):
    text = "10 GO TO 5+INT RND+10\n30 IF 0 THEN STOP\n20 PRINT 20\n12000 STOP"
    frame = run(read(tapes.program(text)))
    assert (frame["text"], frame["report"]) == ("20", "9 STOP statement, 12000:1")


@pytest.mark.parametrize(
    ("statement", "warned", "report"),
    [
        ("my game", "starts with a keyword", "C Nonsense in BASIC"),
        ('\\u"c"', "PLAY, which is from 128K", "C Nonsense in BASIC"),
        ('SAVE *"m";1;"a:b"', "Interface 1", "C Nonsense in BASIC"),
        ("PRINT 2 CLS", "cannot stand here", "Not supported: a faulty statement"),
    ],
)
def test_a_faulty_statement_counts_when_reached(tapes, run, statement, warned, report):
    listing = read(tapes.program(f"10 READ a: PRINT a: {statement}: DATA 7"))
    (warning,) = listing.warnings
    assert warned in warning.cause
    frame = run(listing)
    assert (frame["text"], frame["report"]) == ("7", f"{report}, 10:3")


def test_read_takes_the_items_before_a_faulty_one(tapes, run):
    frame = run(read(tapes.program("10 DEF FN: DATA 4,*\n20 READ a,b")))
    assert (frame["numbers"], frame["report"][0]) == ({"a": "4.0"}, "C")


def ram_with(tapes, text):
    ram = bytearray(65536)
    lines = tapes.lines(text)
    ram[23755 : 23755 + len(lines)] = lines
    for address, value in (23627, 23755 + len(lines)), (23635, 23755), (23730, 60000):
        struct.pack_into("<H", ram, address, value)
    ram[50000] = 42
    return bytes(ram[16384:])


def packed(data):
    return re.sub(b"\0{5,255}", lambda run: b"\xed\xed%c\0" % len(run[0]), data)


def snapshots(ram):
    pages = [ram[start : start + 16384] for start in (0, 16384, 32768)]
    yield "sna", bytes(27) + ram
    first = bytes(6) + b"\1" + bytes(5) + b"\x20" + bytes(17)
    yield "z80", first + packed(ram) + b"\0\xed\xed\0"
    for model, numbers in (0, (8, 4, 5)), (4, (8, 5, 6)):
        z80 = bytes(30) + struct.pack("<H2xBB50x", 54, model, 3)
        for number, page in zip(numbers, map(packed, pages), strict=True):
            z80 += struct.pack("<HB", len(page), number) + page
        yield "z80", z80
    szx = b"ZXST\1\4\1\0"
    for bank, page in zip((5, 2, 0), map(zlib.compress, pages), strict=True):
        szx += b"RAMP" + struct.pack("<IHB", len(page) + 3, 1, bank) + page
    yield "szx", szx


def test_a_snapshot_gives_its_program_and_memory(tapes):
    for suffix, file in snapshots(ram_with(tapes, "10 PRINT 1")):
        (listing,) = read_binary(file, f"game.{suffix}")
        start, rest = listing.memory[-1]
        assert (listing.source.text, rest[50000 - start]) == ("  10 PRINT 1\n", 42)
        with pytest.raises(transpile.ListingError, match=r"damaged|no BASIC"):
            read_binary(file[:60], f"game.{suffix}")


def test_a_gzipped_snapshot_is_read_as_a_snapshot(tapes, tmp_path):
    for suffix, file in snapshots(ram_with(tapes, "10 PRINT 1")):
        path = tmp_path / f"GAME.{suffix.upper()}.gz"
        path.write_bytes(gzip.compress(file))
        assert transpile.read(path).source.text == "  10 PRINT 1\n"


def test_a_snapshot_of_machine_code_is_refused():
    with pytest.raises(transpile.ListingError, match="holds no BASIC program"):
        read_binary(bytes(49179), "game.sna")


def test_a_false_length_matters_only_past_its_line(tapes, run):
    def report(text):
        lines = tapes.lines(text)
        return run(read(tapes.program(lines[:2] + b"\xff\xff" + lines[4:])))["report"]

    assert report("10 STOP") == "9 STOP statement, 10:1"
    assert report("10 IF 0 THEN STOP").startswith("Not supported")
