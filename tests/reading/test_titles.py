"""A post's own words say which machine its listing is for."""

import pytest

import transpile

STEPS = "01 STO 0\n02 2\n03 *\n04 SIN\n05 CHS\n"
BASIC = '10 INPUT A\n20 PRINT "=";A*A\n30 GO TO 10\n'


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, language=None, name="post.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return transpile.read(tmp_path / name, language)

    return save_and_read


@pytest.mark.parametrize(
    ("title", "listing", "model"),
    [
        ("For the HP-33C", STEPS, "HP-33C"),
        ("(12C) Loans", STEPS, "HP-12C"),
        ("(67/97) Biorhythm", STEPS, "HP-67"),
        ("Dice for the 15C", STEPS, "HP-15C"),
        ("# HP 32SII", STEPS, "HP 32SII"),
        ("HP-42S version of my HP-41 game", STEPS, "HP-42S"),
        ("Spectrum analysis on the HP-67", STEPS, "HP-67"),
        ("Dice for the HP-41\n\nAnd here is the HP-42S version:", STEPS, "HP-42S"),
        ("HP-71B version", BASIC, "HP-71B"),
        ("Mastermind (TRS-80 PC-2)", BASIC, "TRS-80"),
        ("A game for the PC-2", "10 WAIT 0\n20 CURSOR 3\n30 END\n", "PC-2"),
        ("An equation for the HP-35s", "A=B*2\n", "HP-35s"),
    ],
)
def test_another_machines_listing_is_refused_by_name(read, title, listing, model):
    with pytest.raises(transpile.ListingError, match=f"for the {model}, which is not"):
        read(f"{title}\n\n{listing}")


@pytest.mark.parametrize(
    ("title", "listing", "language"),
    [
        ("(25) Dice", STEPS, "hp25"),
        ("(41C) Dice", STEPS, "hp41"),
        ("Dice on the DM41X", STEPS, "hp41"),
        ("For the HP-25, long before I had an HP-15C.", STEPS, "hp25"),
        ("Dice for the HP-25C\n\nIt is a port of the HP-67 program.", STEPS, "hp25"),
        ("Dice for the HP-67\n\nAnd the same for the HP-41CV:", STEPS, "hp41"),
        ("For the HP-41", "01 STO 0\n02 2\n03 *\n04 SIN\n05 GTO 00\n", "hp41"),
        ("Converted from the Commodore 64", BASIC, "spectrum"),
        ("For the Spectrum and the C64", BASIC, "spectrum"),
        ("An equation for the HP 17bII+ and the HP-35s", "A=B*2\n", "hp17b"),
        ("(19B) Area", "A=B*2\n", "hp17b"),
    ],
)
def test_a_machine_that_is_named_is_chosen(read, title, listing, language):
    assert read(f"{title}\n\n{listing}").language == language


def test_the_language_or_a_machines_own_suffix_insists(read):
    text = f"# For the HP-33C\n\n{STEPS}"
    assert read(text, "hp25").language == read(text, name="a.hp25").language == "hp25"


def test_a_suffix_that_many_machines_use_does_not(read):
    with pytest.raises(transpile.ListingError, match="HP-71B"):
        read(f"# For the HP-71B\n{BASIC}", name="a.bas")
