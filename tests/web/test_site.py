import io
import json
import re
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

import transpile
from transpile.build import BuildError, FileError
from transpile.cli import main
from transpile.web import python, site
from transpile.web.folder import MANIFEST, write_site
from transpile.web.playbill import unwrapped


@pytest.fixture
def web(tmp_path, monkeypatch):
    """Runs the command, without the slow packing of archives."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(site, "package_archive", bytes)
    monkeypatch.setattr(site, "library_archive", bytes)
    Path("sources").mkdir()
    Path("sources/double.hp25").write_text("01 2\n02 *\n")

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["web", *arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


def pyodide_package(version):
    Path("npm").mkdir(exist_ok=True)
    for name in python.PYODIDE_FILES:
        Path("npm", name).write_text(json.dumps({"version": version}))
    return "npm"


def addresses():
    files = (path for path in Path("site").rglob("*.*") if path.suffix != ".png")
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    return set(re.findall(r"https?://[^\s\"';]+", text)) - {
        "http://www.w3.org/2000/svg"
    }


def test_a_page_has_the_module_that_build_writes(web):
    Path("pyproject.toml").write_text("[tool.transpile]\n")
    assert web() == "wrote a site with 1 listing to site\n"
    CliRunner().invoke(main, ["build"])
    built = Path("generated/double.py").read_bytes()
    assert Path("site/listings/double.py").read_bytes() == built
    assert 'href="listings/double.html"' in Path("site/index.html").read_text("utf-8")


def test_only_pyodide_comes_from_elsewhere_and_a_copy_replaces_it(web):
    web()
    assert addresses() == {python.PYODIDE_ADDRESS}
    web("--pyodide", pyodide_package(python.PYODIDE_VERSION))
    assert addresses() == set()
    assert Path("site/assets/pyodide/pyodide.asm.wasm").exists()


def test_another_pyodide_is_refused(web):
    assert "npm install pyodide@" in web("--pyodide", "sources", status=2)
    assert "is Pyodide 0.1, not" in web("--pyodide", pyodide_package("0.1"), status=2)
    assert not Path("site").exists()


def test_all_faults_are_reported_and_nothing_is_written(web):
    Path("sources/bad.hp25").write_text("01 FROB\n")
    Path("sources/double.hp17b").write_text("A=2*B\n")
    output = web(status=2)
    assert "bad.hp25:1:4: error" in output
    assert "would get the same page" in output
    assert not Path("site").exists()


def test_a_program_that_never_waits_has_a_picture(web):
    Path("loop.bas").write_text("10 BORDER 2\n20 GO TO 20\n")
    web("loop.bas")
    picture = Image.open("site/listings/loop.png").convert("RGB")
    assert picture.getpixel((0, 0)) == (205, 0, 0)


def test_notes_stay_text(web):
    Path("sources/a.bas").write_text("# </script><img src=x>{{ 6*7 }}\n10 STOP\n")
    web()
    for page in "index.html", "listings/a.html":
        text = Path("site", page).read_text(encoding="utf-8")
        assert "&lt;/script&gt;&lt;img src=x&gt;{{ 6*7 }}" in text
        assert "<img src=x" not in text


def test_only_wrapped_prose_is_joined():
    long = "Guess the code, which has four digits from one to six, in as few"
    kept = f"Short\nlines\n\n{long}\nR1: code\n\n{long}\n  indented"
    assert unwrapped(f"{long}\nturns.\n\n{kept}") == f"{long} turns.\n\n{kept}"


def test_a_site_replaces_and_removes_only_its_own_files(tmp_path):
    write_site(tmp_path, {"index.html": b"1", "a/old": b"2", "a/edited": b"3"})
    (tmp_path / "a/edited").write_text("mine")
    (tmp_path / "notes").write_text("mine")
    write_site(tmp_path, {"index.html": b"4"})
    files = (path for path in tmp_path.rglob("[!.]*") if path.is_file())
    assert {path.name: path.read_text() for path in files} == {
        "index.html": "4",
        "edited": "mine",
        "notes": "mine",
    }


@pytest.mark.parametrize("was_ours", [False, True])
def test_a_persons_file_stops_the_whole_site(tmp_path, was_ours):
    write_site(tmp_path, {"index.html": b"1"} if was_ours else {})
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BuildError, match="index.html: error: transpile did not write"):
        write_site(tmp_path, {"a": b"2", "index.html": b"2"})
    assert (tmp_path / "index.html").read_text() == "mine"
    assert not (tmp_path / "a").exists()


def test_nothing_outside_the_folder_is_touched(tmp_path):
    folder = tmp_path / "site"
    write_site(folder, {"inside": b"same"})
    (tmp_path / "outside").write_text("same")
    manifest = folder / MANIFEST
    manifest.write_text(manifest.read_text().replace("inside", "../outside"))
    write_site(folder, {})
    (folder / "link").symlink_to(tmp_path)
    with pytest.raises(BuildError):
        write_site(folder, {"link/new": b""})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["outside", "site"]


@pytest.mark.parametrize(
    "files",
    [[], {"../mine": [""]}, {"link": [""]}, {"a\0": []}, {"\ud800": []}, {"a": [1]}],
)
def test_a_damaged_manifest_is_refused(tmp_path, files):
    folder, mine = tmp_path / "site", tmp_path / "mine"
    write_site(folder, {})
    mine.write_text("mine")
    (folder / "link").symlink_to(mine)
    manifest = json.loads((folder / MANIFEST).read_text()) | {"files": files}
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(FileError, match="damaged"):
        write_site(folder, {"link": b"theirs"})
    assert mine.read_text() == "mine"


def test_a_manifest_is_not_written_through_a_link(tmp_path):
    write_site(tmp_path / "other", {"a": b"1"})
    (tmp_path / MANIFEST).symlink_to(tmp_path / "other" / MANIFEST)
    with pytest.raises(FileError, match="did not write"):
        write_site(tmp_path, {})


def test_a_site_inside_the_folder_of_listings_is_not_read_as_listings(web):
    assert web(".") == web(".") == "wrote a site with 1 listing to site\n"


def test_a_listings_page_needs_no_library(tmp_path):
    archive = zipfile.ZipFile(io.BytesIO(python.package_archive()))
    archive.extractall(tmp_path)
    script = "import transpile.web.browser.worker as w\n"
    script += "print(len([m.exhibitor() for m in w.MACHINES.values()]))"
    command = [sys.executable, "-S", "-B", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert int(done.stdout) == len(transpile.MACHINES)


def test_serve(tmp_path):
    command = [sys.executable, "-m", "transpile", "web", "--serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as server:
        try:
            assert b"0 listings" in server.stdout.readline()
            address = server.stdout.readline().split()[1].decode()
            assert address.startswith("http://127.0.0.1:")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{address}assets/libraries.zip") as answer:
                names = zipfile.ZipFile(io.BytesIO(answer.read())).namelist()
        finally:
            server.terminate()
    assert "black/__init__.py" in names
    assert any(name.startswith("black-") and "LICENSE" in name for name in names)
    assert not [name for name in names if name.endswith((".so", "RECORD"))]
