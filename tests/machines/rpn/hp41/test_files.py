"""Containers of program bytes, and plug-in modules."""

import pytest

import transpile
from tests.machines.rpn.hp41 import images
from transpile import compiler
from transpile.reading import attempt

TWICE = images.program('LBL "TWICE"|2|*|END')
PROGRAM, DATA, DELETED = b"\xe0\x80", b"\xe0\xd0", b"\0\0"
CONTAINERS = {
    "a.raw": images.checked(TWICE).ljust(256, b"\0"),
    "a.bin": images.counted(TWICE),
    "a.dat": images.counted(TWICE).hex("\n", -8).upper().encode(),
    "a.p41": images.entry(b"TWICE", TWICE) + images.checked(TWICE),
    "plain.p41": TWICE,
    "a.lif": images.volume((DATA, b"1"), (DELETED, TWICE[:5]), (PROGRAM, TWICE)),
    "volume.dat": images.volume((PROGRAM, TWICE)),
}
HYPOT = 'LBL "HYPOT"|XROM 21,02|X<>Y|XROM 21,02|+|SQRT|END'
SQUARE = 'LBL "SQ"|X^2|END'


@pytest.fixture
def read(tmp_path):
    def read_and_link(**files):
        paths = [tmp_path / name.replace("_", ".") for name in files]
        for path, data in zip(paths, files.values(), strict=True):
            is_text = isinstance(data, str)
            path.write_bytes(data.replace("|", "\n").encode() if is_text else data)
        first, *others = map(transpile.read, paths)
        return transpile.link(first, others) if others else first

    return read_and_link


def results(listing, *inputs):
    frames = transpile.interpret(listing, inputs, go_on=True)
    module = compiler.load(listing, transpile.Options())
    assert module.replay(inputs, go_on=True) == frames
    return [frame["error"] or float(frame["x"]) for frame in frames]


@pytest.mark.parametrize("name", CONTAINERS)
def test_containers(read, name):
    assert results(read(**{name: CONTAINERS[name]}), '4 XEQ "TWICE"') == [8]


@pytest.mark.parametrize("name", ["a.bin", "a.p41", "a.lif"])
def test_a_damaged_container_is_refused(read, name):
    data = CONTAINERS[name]
    with pytest.raises(transpile.ListingError, match="checksum is wrong"):
        read(**{name: data.replace(b"\x12\x42", b"\x13\x42")})
    with pytest.raises(transpile.ListingError, match="cut off"):
        read(**{name: data[: data.rindex(b"\x42")]})


@pytest.mark.parametrize("name", ["go.mod", "code.bin", "notes.dat"])
def test_unrelated_files_with_the_same_suffixes_hold_no_listing(tmp_path, name):
    (tmp_path / name).write_bytes(b"\0\1\2 something else")
    with pytest.raises(transpile.reading.NoListingError):
        attempt(tmp_path / name)


@pytest.mark.parametrize(
    "steps", ["15 00 f28141 1700 f29141", "f28141 83", "1500 a061", "f2d001"]
)
def test_hp42s_bytes_are_refused(read, steps):
    with pytest.raises(transpile.ListingError, match="HP-42S"):
        read(a_raw=bytes.fromhex(f"c000f3005454 {steps} c0000d"))


def test_an_hp42s_file_of_shared_instructions_needs_the_language(read, tmp_path):
    with pytest.raises(transpile.ListingError, match="HP-42S.*--language hp41"):
        read(a_raw=bytes.fromhex("c000f3005454 1500 51 c0000d"))
    assert results(transpile.read(tmp_path / "a.raw", "hp41"), "R/S") == [25]


def test_a_synthetic_text_is_not_taken_for_the_hp42s(read):
    listing = read(a_raw=images.program(r'LBL "T"|"\x81A"|ATOX|END'))
    assert results(listing, "R/S") == [129]


def test_a_modules_xrom_calls_are_calls_by_name(read):
    listing = read(own_mod=images.module(HYPOT, SQUARE))
    assert results(listing, '3 ENTER 4 XEQ "HYPOT"') == [5]
    assert 'XROM "SQ"' in listing.source.text and listing.notes == "Own Pac"
    assert "sq(" in transpile.to_python(listing).partition("def hypot")[2][:400]


def test_jumps_follow_their_stored_distances(read):
    lines = 'LBL "SUM"|0|LBL 01|XEQ 02|DSE Y|GTO 01|RTN|LBL 02|RCL Y|+|END'
    listing = read(own_mod=images.module(lines, stripped=True))
    assert "LBL 01" not in listing.source.text and not listing.warnings
    assert results(listing, '4 XEQ "SUM"') == [10]


def test_memory_wins_by_name_but_not_by_xrom(read):
    main = 'LBL "A1"|XEQ "SQ"|RTN|LBL "A2"|XROM "SQ"|RTN|LBL "A3"|XROM 21,02|END'
    listing = read(
        own_mod=images.module(HYPOT, SQUARE), main_hp41=f'{main}|LBL "SQ"|CHS|END'
    )
    assert results(listing, "5 R/S", '5 XEQ "A2"', '5 XEQ "A3"') == [-5, 25, 25]


def test_only_the_tables_labels_are_found(read):
    image = images.module('LBL "-"|1|RTN|LBL "HID"|2|END', unlisted=["HID"])
    assert results(read(own_mod=image), 'XEQ "-"', 'XEQ "HID"') == [1, "NONEXISTENT"]


def test_machine_code_stops_a_program_only_where_it_is_reached(read):
    lines = 'LBL "GO"|X<0?|XROM 21,03|SQRT|RTN|LBL "IND"|"FAST"|ASTO L|SF 25|XEQ IND L'
    listing = read(own_mod=images.module(lines, machine_code=["FAST"]))
    refusal = "the machine code of FAST is not supported"
    inputs = '9 XEQ "GO"', '-9 XEQ "GO"', 'XEQ "FAST"', 'XEQ "IND"'
    assert results(listing, *inputs) == [3, refusal, refusal, refusal]
    assert [each.cause[: len(refusal)] for each in listing.warnings] == [refusal]


def test_a_known_name_behaves_as_its_number(read):
    image = images.module('LBL "OWN"|7|END', number=28)
    assert results(read(a_hp41="CREATE"), "R/S") == ["NONEXISTENT"]
    assert results(read(a_hp41="CREATE", own_mod=image), "R/S") == [7]


def test_a_module_may_use_the_ccd_modules_numbers(read):
    labels = "|".join(f'LBL "L{n}"|{n}|RTN' for n in range(2, 5))
    image = images.module(f'LBL "GO"|XROM 09,04|RTN|{labels}', number=9)
    assert results(read(own_mod=image), 'XEQ "GO"') == [4]


def test_modules_take_no_memory(read):
    listing = read(own_mod=images.module(HYPOT, SQUARE))
    assert results(listing, "319 PSIZE", "320 PSIZE") == [319, "NO ROOM"]


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (images.module(machine_code=["FAST"]), "machine code"),
        (images.module(SQUARE)[:-100], "cut off"),
    ],
    ids=["machine-code", "cut-off"],
)
def test_a_module_without_programs_is_refused(read, image, cause):
    with pytest.raises(transpile.ListingError, match=cause):
        read(own_mod=image)


def test_a_title_that_is_a_functions_name_is_no_step(read):
    listing = read(a_hp41='SUM||LBL "SUM"|+|END')
    assert listing.notes == "SUM" and not listing.warnings


def test_an_entry_translates_only_what_its_program_reaches(read):
    listing = read(own_mod=images.module(HYPOT, SQUARE, 'LBL "NEG"|CHS|END'))
    source = transpile.to_python(listing, ["HYPOT"])
    assert "def sq(" in source and "def neg(" not in source
    module = compiler.load(listing, transpile.Options(programs=("HYPOT",)))
    frames = module.replay(['3 ENTER 4 XEQ "HYPOT"', 'XEQ "NEG"'])
    assert [frame["x"] for frame in frames] == ["5E+0", "-5E+0"]


def test_an_entry_must_name_a_program(read):
    with pytest.raises(transpile.ListingError, match="did you mean HYPOT"):
        transpile.to_python(read(own_mod=images.module(HYPOT)), ["HYPO"])
    with pytest.raises(transpile.ListingError, match="must be a number on the HP-25"):
        transpile.to_python(read(a_hp25="+"), ["HYPOT"])


def test_with_only_a_module_the_machine_starts_in_its_empty_memory(read):
    assert results(read(own_mod=images.module(SQUARE)), "3 R/S") == [3]


@pytest.mark.parametrize(("printer", "x"), [(False, "2E+0"), (True, "1E+0")])
def test_the_printers_names_come_before_a_modules(read, printer, x):
    lines = 'LBL "GO"|0|XEQ "PRA"|XROM 21,02|RTN|LBL "PRA"|1|+'
    module = compiler.load(read(own_mod=images.module(lines)), transpile.Options())
    assert module.replay(['XEQ "GO"'], printer=printer)[0]["x"] == x
