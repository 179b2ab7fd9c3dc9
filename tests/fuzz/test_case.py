"""A saved case opens as it was."""

import transpile
from transpile.fuzz.case import Case, read_records, save_case


def reopened(case, folder):
    save_case(case, folder / "cases.jsonl")
    [record] = read_records(folder / "cases.jsonl")
    return Case.from_json(record)


def test_it_keeps_the_programs_that_were_translated(tmp_path):
    listing = transpile.parse('LBL "A1"\nEND\nLBL "B1"\nEND\n', "hp41")
    options = transpile.Options(programs=("B1",))
    assert (
        reopened(Case(listing, ("R/S",), options=options), tmp_path).options == options
    )


def test_it_keeps_a_binary_file_that_was_linked(tmp_path):
    (tmp_path / "main.hp41").write_text('XEQ "TT"\n')
    (tmp_path / "tt.raw").write_bytes(bytes.fromhex("c000f300545415c0000d"))
    main, library = (transpile.read(tmp_path / n) for n in ("main.hp41", "tt.raw"))
    case = reopened(Case(transpile.link(main, [library]), ("R/S",)), tmp_path)
    assert case.listing.linked == (str(tmp_path / "tt.raw"),)
    assert transpile.interpret(case.listing, case.inputs)[0]["x"] == "5E+0"
