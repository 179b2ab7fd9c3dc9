"""Listings in .zip and .gz files."""

import gzip
import zipfile

import pytest

import transpile
from transpile.reading import attempt
from transpile.reading.files import LARGEST_FILE

RAW = b"\xc0\x00\xf2\x00A\x12\x42\xc0\x00\x0d"
FILES = {
    "a.bas": (b"10 PRINT 1\n", "spectrum"),
    "b.hp25": (b"2\n*\n", "hp25"),
    "c.hp17b": (b"A=B*2", "hp17b"),
    "d.RAW": (RAW, "hp41"),
}


def zipped(folder, files):
    with zipfile.ZipFile(folder / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return folder / "all.zip"


@pytest.mark.parametrize("name", FILES)
def test_a_gzipped_file_is_read_by_its_inner_suffix(tmp_path, name):
    data, language = FILES[name]
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(data))
    assert transpile.read(tmp_path / f"{name}.gz").language == language


def test_each_listing_of_a_zip_is_read(tmp_path):
    files = {f"games/{name}": data for name, (data, _) in FILES.items()}
    files |= {"notes.txt": b"A=B+1", "__MACOSX/._a.bas": b"\0\5", "a.png": b"\x89\0"}
    path = zipped(tmp_path, files)
    languages = [listing.language for listing in transpile.read_all(path)]
    assert languages == [language for _, language in FILES.values()]
    assert transpile.read(path, "hp41").source.name.endswith("all.zip/games/d.RAW")


def test_a_zip_of_articles_is_searched(tmp_path):
    path = zipped(tmp_path, {"a.txt": b"Nothing to see here.", "b.txt": b"A=B+1"})
    assert [listing.language for listing in transpile.read_all(path)] == ["hp17b"]


def test_a_faulty_member_spoils_no_other(tmp_path):
    bad, good = attempt(zipped(tmp_path, {"a.raw": RAW[:5], "b.raw": RAW}))
    assert "all.zip/a.raw" in str(bad) and good.language == "hp41"


def test_an_archive_without_a_listing_says_so(tmp_path):
    with pytest.raises(transpile.ListingError, match="no listing found in the archive"):
        transpile.read(zipped(tmp_path, {"a.png": b"\x89"}))


def test_the_size_limit_holds_for_what_is_unpacked(tmp_path):
    half = b"\n" * (LARGEST_FILE // 2 + 1)
    (tmp_path / "a.bas.gz").write_bytes(gzip.compress(2 * half, 1))
    for path in tmp_path / "a.bas.gz", zipped(tmp_path, {"a.bas": half, "b.bas": half}):
        with pytest.raises(transpile.ListingError, match="unpacked.* limit of 4 MiB"):
            transpile.read(path)


@pytest.mark.parametrize("name", ["all.zip", "a.bas.gz"])
def test_a_damaged_archive_is_refused_or_whole(tmp_path, name):
    text = b"10 PRINT 12345\n"
    packed = zipped(tmp_path, {"a.bas": text}).read_bytes()
    data = packed if name == "all.zip" else gzip.compress(text)
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]:
            (tmp_path / name).write_bytes(damaged)
            try:
                assert "12345" in transpile.read(tmp_path / name).source.text
            except transpile.ListingError:
                continue
