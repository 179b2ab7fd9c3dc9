"""Files as editors really save them."""

import codecs

import pytest

import transpile
from transpile.reading.files import LARGEST_FILE
from transpile.reading.text import decode

LISTINGS = {
    "a.hp25": "01 STO 1\n02 2\n03 ×\n04 RCL 1\n05 -\n06 GTO 00\n",
    "a.hp41": '01 LBL "A"\n02 STO 01\n03 2\n04 ×\n05 RCL 01\n06 -\n07 END\n',
    "a.hp17b": "Y = A × 3 ÷ 2\n - 1\n",
    "a.bas": '10 INPUT A\n20 PRINT "£"; A - 1\n',
}
INPUTS = {
    "a.hp25": ["7 R/S"],
    "a.hp41": ["7 R/S"],
    "a.hp17b": ["A=4", "Y"],
    "a.bas": ["8"],
}
SHOWN = {"a.hp25": "7.00", "a.hp41": " 7.0000", "a.hp17b": "Y=5.00", "a.bas": "£7"}
SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old-mac": lambda text: text.replace("\n", "\r").encode(),
    "line-separators": lambda text: text.replace("\n", "\u2028").encode(),
    "quoted": lambda text: ("> " + text.replace("\n", "\n> ")).encode(),
    "reply": lambda text: ("Don wrote:\n>> " + text.replace("\n", "\n>> ")).encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
    "no-last-newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break-spaces": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "dashes": lambda text: text.replace("-", "–").encode("cp1252"),
    "quotes": lambda text: text.replace('"', "“", 1).replace('"', "”").encode("cp1252"),
    "lower-case": lambda text: text.lower().replace('"a"', '"A"').encode(),
    "blank-lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "title": lambda text: f"My first program\n\n{text}".encode(),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", LISTINGS)
@pytest.mark.parametrize("suffix", ["own", ".txt"])
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, name, form, suffix):
    path = tmp_path / (name if suffix == "own" else "a.txt")
    path.write_bytes(SAVED[form](LISTINGS[name]))
    frame = transpile.interpret(transpile.read(path), INPUTS[name])[-1]
    assert frame.get("display", frame.get("text")) == SHOWN[name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Y=A×B",
        "÷",
        "\xa01",
        '10 PRINT "£5"',
        "“Größe” – é",
        "REM coding: cp1251 é",
        "1",
    ],
)
def test_short_texts_are_decoded_rightly(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"1\x000\x00 \x00"])
def test_other_bytes_are_refused(tmp_path, data):
    (tmp_path / "a.bas").write_bytes(data)
    with pytest.raises(transpile.ListingError, match="nor text in UTF-8"):
        transpile.read(tmp_path / "a.bas")


@pytest.mark.parametrize(
    ("name", "line"),
    [("a.bas", "1 REM {}\n"), ("a.hp17b", "; {}\n"), ("a.hp25", "# {}\n")],
)
@pytest.mark.parametrize("remark", ["šťastný".encode("cp1250"), b"caf\xc3\x83\xc2\xa9"])
def test_a_stray_byte_in_a_remark_does_no_harm(tmp_path, name, line, remark):
    before, after = line.encode().split(b"{}")
    encoding = "utf-8" if b"caf" in remark else "cp1252"
    listing = LISTINGS[name].encode(encoding)
    (tmp_path / name).write_bytes(before + remark + after + listing)
    frame = transpile.interpret(transpile.read(tmp_path / name), INPUTS[name])[-1]
    assert frame.get("display", frame.get("text")) == SHOWN[name]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.hp17b", "; café\nY=AÃ—B\n"),
        ("a.hp17b", "; Y=AÃ—B é\nY=AÃ—B\n"),
        ("a.hp17b", "; café\nGRÃ–SSE=Î”T\n"),
        ("a.hp41", "; café\nâ€œABâ€™\nAVIEW\n1\n"),
        ("a.hp25", "1 ; café\nf âˆšx\n+\n"),
        ("a.hp41", '; café\n"Î£X"\n'),
        ("a.hp25", "# café\nÃ·\n+\n"),
        ("a.bas", '1 REM café\n2 PRINT "Â£"\n'),
    ],
)
def test_mojibake_in_code_is_refused(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    with pytest.raises(transpile.ListingError, match=":2:.* another encoding"):
        transpile.read(tmp_path / name)


@pytest.mark.parametrize(
    ("language", "text", "lines"),
    [
        ("hp17b", "Y=A Ã— B\n+FOO(2)\n+3Ã·Q\n+SIN(1:2)", [1, 2, 3, 4]),
        ("hp41", 'LBL "AB"\nÃ—\nSQTR\n"Î£X"\nEND', [2, 3, 4]),
        ("hp25", "1\nÃ—\nSQTR\nÃ·\n+", [2, 3, 4]),
        ("spectrum", '1 PRINT "Â£"\n2 PRNT 2\n3 REM Â©\n4 PRINT 2â†‘3', [1, 2, 4]),
    ],
)
def test_mojibake_is_one_slip_among_the_others(language, text, lines):
    with pytest.raises(transpile.ListingError) as refusal:
        transpile.parse(text, language)
    slips = refusal.value.diagnostics
    assert [slip.line for slip in slips] == lines
    named = [slip.cause.count("another encoding") for slip in slips]
    assert named == [not slip.quoted.isascii() for slip in slips]


@pytest.mark.parametrize("mark", ["\ufeff", "ï»¿"])
def test_a_byte_order_mark_costs_no_line(mark):
    listing = transpile.parse(f"{mark}1 PRINT 1\n{mark}2 PRINT 2\n", "spectrum")
    assert transpile.interpret(listing, [])[-1]["text"] == "1\n2"


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.bas").write_bytes(b"\n" * (LARGEST_FILE + 1))
    with pytest.raises(transpile.ListingError, match="limit of 4 MiB"):
        transpile.read(tmp_path / "a.bas")


def test_an_unknown_language_is_named():
    with pytest.raises(ValueError, match="'ti59': choose from hp25, hp41"):
        transpile.parse("1", "ti59")


@pytest.mark.parametrize(("escapes", "shown"), [("zmakebas", "©"), ("none", r"\*")])
@pytest.mark.parametrize("layout", ["{}", "Here is my program:\n```\n{}```\n"])
def test_the_escapes_can_be_named(tmp_path, layout, escapes, shown):
    (tmp_path / "a.txt").write_text(layout.format('10 CLS\n20 PRINT "\\*"\n'))
    listing = transpile.read(tmp_path / "a.txt", escapes=escapes)
    assert transpile.interpret(listing, [])[-1]["text"] == shown
