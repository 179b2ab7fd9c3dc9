import subprocess
import sys
from pathlib import Path

import black
import pytest

import transpile
from transpile.build import State, build, find_project

SOURCES = Path(__file__).parents[2] / "sources"
SHARING = "[tool.transpile]\nshared-runtime = true\n"
# The shortest game of each language.
GAMES = {
    transpile.read(path).language: path
    for path in sorted(SOURCES.iterdir(), key=lambda path: -path.stat().st_size)
    if transpile.reading.machine_of_suffix(path)
}


@pytest.fixture(autouse=True)
def project_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pyproject.toml").write_text(SHARING)
    Path("sources").mkdir()
    Path("sources/a.hp25").write_text("01 ENTER\n02 +\n")
    Path("sources/b.hp25").write_text("01 f SIN\n")


def python(*arguments, keys=""):
    command = [sys.executable, "-E", "-S", "-B", *arguments]
    return subprocess.run(
        command, input=keys, capture_output=True, text=True, check=False
    )


def states():
    return {module.path.name: module.state for module in build(find_project()).modules}


def test_modules_share_one_file_as_scripts_and_in_a_package():
    assert set(states()) == {"a.py", "b.py", "_hp25_runtime.py"}
    assert set(states().values()) == {State.CURRENT}
    assert Path("generated/a.py").read_text().count("\n") < 100
    assert "42.00" in python("generated/a.py", keys="21 R/S\n").stdout
    code = "from generated import b; print(b.replay(['30 R/S'])[-1], b.Console)"
    assert "0.50" in python("-c", code).stdout


def test_the_runtime_is_the_same_whichever_listing_is_built():
    states()
    report = build(find_project(), [Path("sources/b.hp25")], check=True)
    assert report.outdated == []


def test_it_is_an_orphan_once_modules_stand_alone():
    states()
    Path("pyproject.toml").unlink()
    assert states()["_hp25_runtime.py"] == State.ORPHANED


def test_a_runtime_from_another_build_is_refused():
    states()
    runtime = Path("generated/_hp25_runtime.py")
    runtime.write_text(runtime.read_text().replace('CHECKSUM = "', 'CHECKSUM = "x'))
    assert "run `transpile build`" in python("generated/a.py").stderr


@pytest.mark.parametrize("path", GAMES.values(), ids=GAMES)
def test_every_language_can_share(path):
    listing = transpile.read(path)
    text = transpile.to_python(listing, shared_runtime=True)
    name, runtime = transpile.runtime_file(listing)
    Path("game.py").write_text(text, encoding="utf-8")
    Path(name).write_text(runtime, encoding="utf-8")
    done = python("-c", "import game; print(ascii(game.replay([])))")
    assert done.stdout.strip() == ascii(transpile.interpret(listing, []))
    assert black.format_str(text, mode=black.Mode()) == text
