"""Memory, machine code and tapes, on both engines. The values are the ROM's."""

import pytest

import transpile
from transpile.fuzz.simulators.opinions import NoFirmware
from transpile.fuzz.simulators.spectrum import firmware
from transpile.machines.basic.machine_code import routines_of


def word(address):
    return f"PEEK {address}+256*PEEK {address + 1}"


def with_code(code, statements="RANDOMIZE USR 60000"):
    data = bytes.fromhex(code)
    last = 59999 + len(data)
    return (
        f"10 CLEAR 59999: FOR i=60000 TO {last}: READ b: POKE i,b: NEXT i\n"
        f"20 {statements}\n30 DATA {','.join(map(str, data))}"
    )


def jump(line, statement):
    return f"POKE 23618,{line}: POKE 23619,0: POKE 23620,{statement}"


SAVED_IN_A_LOOP = """\
10 FOR i=1 TO 3: IF i=2 THEN LET if=.5: DIM b$(2): SAVE "g" LINE 30
20 NEXT i: IF PEEK 50000 THEN STOP
25 POKE 50000,1: CLEAR : LOAD "g"
30 CLS : PRINT i;b$;if*4: GO TO 20
"""
MERGING = '50 MERGE "": CLS : RETURN'
# A program, its last screen and its report.
PROGRAMS = [
    ("10 READ a,b: PRINT a=3.14159265358979;b=1E-30: DATA 3.14159265358979,1E-30",
     "11", "0 OK, 10:3"),
    ("1 REM AB\n2 POKE 23761,67: PRINT PEEK 23760;PEEK 23761", "6567", "0 OK, 2:2"),
    (f"10 PRINT {word(23641)}-({word(23627)})", "1", "0 OK, 10:1"),
    (f"10 GO SUB 20\n20 PRINT {word(23613)};PEEK 23623", "653611", "0 OK, 20:1"),
    ("10 PRINT 65536-USR 7962", "41467", "0 OK, 10:1"),
    (f"10 LET i=0: LET a={word(23641)}: FOR i=1 TO 1: PRINT {word(23641)}-a: NEXT i",
     "19", "0 OK, 10:5"),
    ("10 DIM a$(41481)", "", "0 OK, 10:1"),
    ("10 DIM a$(41482)", "", "4 Out of memory, 10:1"),
    ("10 DIM a$(25000): LET b$=a$", "", "4 Out of memory, 10:2"),
    ('10 DIM a$(15000): LET b$=a$+"x"', "", "4 Out of memory, 10:2"),
    ("10 DIM a(8272): FOR i=1 TO 2: NEXT i: FOR j=1 TO 2: NEXT j: FOR k=1 TO 2: NEXT k",
     "", "4 Out of memory, 10:6"),
    ("10 DIM a$(41410): LET b=1: LET b=2: LET abcdefghijklmnop=3",
     "", "4 Out of memory, 10:4"),
    ("10 DIM a$(41000)\n20 READ b$,c$\n30 DATA a$( TO 300),a$( TO 300)",
     "", "4 Out of memory, 20:1"),
    ("10 CLEAR 23826", "", "M RAMTOP no good, 10:1"),
    ('10 PRINT "a";: POKE 23684,5: PRINT "b"', "a    b", "0 OK, 10:3"),
    ('10 LPRINT "_";: PRINT PEEK 23520;PEEK 23658', "2552", "0 OK, 10:2"),
    ('10 POKE 23578,16: PRINT "on paper"', "", "0 OK, 10:2"),
    ("10 LET a=1.50: LIST 10", "  10>LET a=1.50: LIST 10", "0 OK, 10:2"),
    ('10 PRINT "a": LPRINT "b": NEW', "", "NEW"),
    (f'10 {jump(20, 2)}\n20 PRINT "a": PRINT "b"', "b", "0 OK, 20:2"),
    (f"10 {jump(15, 0)}: STOP\n20 PRINT 2", "2", "0 OK, 20:1"),
    (f"10 {jump(15, 1)}\n20 PRINT 2", "", "N Statement lost, 10:3"),
    (f"10 {jump(20, 2)}\n20 IF 0 THEN PRINT 2", "", "C Nonsense in BASIC, 20:1"),
    ("1 POKE 23662,3: POKE 23664,2: CONTINUE\n3 STOP : PRINT 3", "3", "0 OK, 3:2"),
    (with_code("3e41 d7 c9", "PRINT USR 60000"), "A60000", "0 OK, 30:1"),
    (with_code("3e41 d7 c9", "INK 2: RANDOMIZE USR 60000"), "A", "0 OK, 30:1"),
    (with_code("3e02 cd0116 013930 c31b1a"), "<345", "0 OK, 30:1"),
    (with_code("cd5200 3b 3b c1 c9", "PRINT USR 60000"), "60003", "0 OK, 30:1"),
    (with_code("cf0a"), "", "B Integer out of range, 20:1"),
    (with_code("010700 c9", 'PRINT VAL "\\{192}60000"'), "7", "0 OK, 30:1"),
    ('10 PRINT AT 1,0;"up": LET a=0*USR 3582', "up", "0 OK, 10:2"),
    (SAVED_IN_A_LOOP, "2  2", "9 STOP statement, 20:3"),
    ('10 LET a=1: SAVE "g": LET a=2: VERIFY "g"', "\nProgram: g",
     "R Tape loading error, 10:4"),
    ('10 DIM a(2): SAVE "n" DATA a(): LOAD "" DATA b(): CLS : PRINT b(2)', "0",
     "0 OK, 10:5"),
    ('10 SAVE ""', "", "F Invalid file name, 10:1"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "screen", "report"), PROGRAMS)
def test_programs(run, text, screen, report):
    frame = run(text)
    assert (frame["text"], frame["report"]) == (screen, report)


@pytest.fixture(scope="module")
def rom():
    try:
        return firmware.load(())
    except NoFirmware as lack:
        pytest.skip(str(lack))


def test_the_rom_shows_the_same_frames(rom):
    for text, *_ in PROGRAMS:
        listing = transpile.parse(text, "spectrum")
        assert rom(listing, []) == transpile.interpret(listing, []), text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"10 LET a=1: PRINT PEEK ({word(23627)})", "(the variables area)"),
        ("10 DIM a(900): CLEAR : PRINT PEEK 26000", "26000 (left by old variables"),
        (
            "10 DIM a(9): PRINT PEEK 30000: DIM a(3000): PRINT PEEK 30000",
            "30000 (the variables area), 10:4",
        ),
        ("10 PRINT PEEK 65340", "65340 (the ROM's stack)"),
        ("10 PRINT PEEK 23611", "23611 (a system variable that is not modelled)"),
        ("10 POKE 23613,0: PRINT 1/0", "6 Number too big, while ERR SP is changed"),
        ('10 POKE 23607,0: PRINT "a"', "shape at address 776 (the ROM's code)"),
        ("10 POKE 23620,1", "23620 (a jump"),
        (with_code("ed5e c9"), "IM 2"),
        (with_code("ef 38 c9"), "machine code at address 40 ("),
        (with_code("2a4b5c 7e c9"), "(the variables area)"),
        (with_code("3a0100 c9"), "reading at address 1 (the ROM's code)"),
        (with_code("e1 e1 c9"), "(the ROM's stack)"),
        (with_code("d9 23 d9 c9"), "HL' changed"),
        (with_code("fd23 d7 c9"), "IY changed"),
        (with_code("223d5c c9"), "23613 (a hook)"),
    ],
)
def test_what_is_not_known_is_never_made_up(run, text, cause):
    report = run(text)["report"]
    assert report.startswith("Not supported: ")
    assert cause in report


@pytest.fixture
def read(tmp_path):
    def listing_of(*files):
        (tmp_path / "a.tap").write_bytes(b"".join(files))
        return transpile.read(tmp_path / "a.tap")

    return listing_of


def test_a_loader_passes_other_files_and_starts_the_next_program(run, read, tapes, rom):
    listing = read(
        tapes.program('10 LOAD "shapes"CODE 50000: LOAD ""', "loader", auto_start=10),
        tapes.code("other", 40000, b"\x09"),
        tapes.code("shapes", 40000, b"\x01\x02"),
        tapes.program(
            "10 STOP\n20 PRINT n;PEEK 50001", "game", 20, b"n" + tapes.number(7)
        ),
    )
    frame = run(listing)
    assert frame["text"] == "\nBytes: other\nBytes: shapes\n\nProgram: game\n72"
    assert rom(listing, []) == [frame]


def test_the_rom_starts_a_tape_on_a_blank_screen(read, tapes, rom):
    listing = read(tapes.program("10 PAUSE 0", auto_start=10))
    assert rom(listing, []) == transpile.interpret(listing, [])


@pytest.mark.parametrize(
    ("first", "merged", "screen"),
    [
        # The ROM has looked up the next line before the new ones come.
        ('10 MERGE "": CLS\n30 PRINT 3', "20 PRINT 2\n40 PRINT 4", "3\n4"),
        ('10 MERGE "": CLS : GO TO 20\n30 PRINT 0', "20 PRINT 2\n30 PRINT 3", "2\n3"),
        (
            '5 READ a: DATA 1,2\n10 MERGE "": READ a,b: CLS : PRINT a;b',
            "20 DATA 3",
            "23",
        ),
        (
            f"10 GO SUB 50: PRINT 1\n20 PRINT 0\n{MERGING}",
            "15 PRINT 2\n20 STOP",
            "1\n2",
        ),
        (f"10 GO SUB 50: PRINT 1\n20 STOP\n{MERGING}", "10 STOP : PRINT 2", "2"),
        (f"10 CLS : GO SUB 50\n20 STOP\n{MERGING}", "10 PRINT 2", ""),
        (f"10 GO SUB 50\n20 STOP\n{MERGING}", "10 IF 1 THEN PRINT 2", ""),
        (
            (
                "10 FOR i=1 TO 3: GO SUB 40\n20 PRINT i;\n30 NEXT i: STOP\n"
                f"40 IF i=2 THEN GO SUB 50\n45 RETURN\n{MERGING}"
            ),
            "20 PRINT -i;\n42 PRINT 0;",
            "0-20-3",
        ),
        (
            '10 FOR i=1 TO 3\n20 IF i=1 THEN MERGE "": CLS\n30 PRINT i;: NEXT i',
            "15 PRINT 0;",
            "10203",
        ),
        ('10 FOR i=1 TO 2: MERGE "": CLS : NEXT i\n30 PRINT i', "20 PRINT 0", "3"),
        ('10 CLS : FOR i=1 TO 2\n20 MERGE "": CLS\n30 NEXT i', "10 PRINT 0", ""),
    ],
)
def test_merge(run, read, tapes, rom, first, merged, screen):
    more = tapes.program(merged, "more")
    listing = read(tapes.program(first), more, more)
    frame = run(listing)
    assert frame["text"] == screen
    assert rom(listing, []) == [frame]


def test_return_goes_on_in_a_program_that_load_has_brought(run, read, tapes, rom):
    listing = read(
        tapes.program('10 GO SUB 20: PRINT 1\n20 LOAD ""'),
        tapes.program("5 CLS : RETURN\n10 STOP : PRINT 2", "more", auto_start=5),
    )
    frame = run(listing)
    assert frame["text"] == "2"
    assert rom(listing, []) == [frame]


@pytest.mark.parametrize(
    ("setting", "screen"),
    [("LET n=40", "4"), ("LET n=5: LET n=n*5", "34"), ("READ n: DATA 40", "4")],
)
def test_a_game_saved_with_a_computed_line_is_loaded(run, setting, screen):
    frame = run(
        f'10 {setting}: SAVE "g" LINE n\n20 LOAD "g"\n'
        "30 LET n=3: CLS : PRINT n;: GO TO 50\n40 CLS\n50 PRINT 4"
    )
    assert (frame["text"], frame["report"]) == (screen, "0 OK, 50:1")


def test_a_computed_line_may_lie_past_the_program(run):
    text = '10 READ n: SAVE "g" LINE n: LOAD "g": DATA 99\n20 PRINT 1'
    assert run(text) == run(text.replace("LINE n", "LINE 99"))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('10 INPUT n: FOR i=USR "a" TO USR "a"+7: POKE i,n: NEXT i: POKE 22528,1', ""),
        ("10 PRINT PEEK 23760", "stored"),
        ("10 POKE 23676,92", "stored"),
        ("10 RANDOMIZE USR 3582", "processor"),
        ('10 DIM a(2): SAVE "a" DATA a()', "recorder"),
        ("10 RANDOMIZE USR 60000", "processor recorder stored"),
    ],
)
def test_a_module_carries_only_what_it_needs(text, parts):
    source = transpile.to_python(transpile.parse(text, "spectrum"))
    carried = [n for n in ("processor", "recorder", "stored") if f'"{n}":' in source]
    assert carried == parts.split()
    assert ("class Z80" in source) == ("processor" in parts)


def test_a_program_with_room_to_spare_counts_nothing(python):
    source = python('10 DIM a(99): INPUT a$: LET b$=a$+"!": LET c$=b$')
    assert "allot" not in source
    assert "fit" not in source


def test_loaders_and_beta_basic_are_named(read, tapes):
    loader = tapes.program('10 LOAD ""CODE : RANDOMIZE USR 30000')
    (warning,) = read(loader, tapes.code("game", 30000, bytes(9000))).warnings
    assert "loader of a machine-code program" in warning.cause
    functions = ": ".join(f"DEF FN {name}(n)=USR 0" for name in "abcdefgh")
    warnings = read(tapes.program(f"0 {functions}\n10 PRINT 1")).warnings
    assert any("Beta BASIC" in warning.cause for warning in warnings)


def test_poked_code_is_disassembled_where_it_is_called():
    text = with_code("3e02 cd0116 c9", "LET a=6e4: PRINT USR a;USR 3582;USR 5e4")
    routines = routines_of(transpile.parse(text, "spectrum"))
    assert {each.about: len(each.instructions) for each in routines} == {
        "USR 60000, as a trial run finds it": 3,
        "USR 3582, CL-SC-ALL, in the ROM": 0,
        "USR 50000, its bytes are not known": 0,
    }
    assert routines[-1].instructions[1].endswith("CALL 5633         ; CHAN-OPEN")
