"""A rebuild compiles what may have changed, and nothing else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import transpile
from transpile.build import Project, Settings, State, build, compiling

MAIN = 'LBL "MAIN"\nXEQ "SUB"\nEND\n'
PROJECT = Project(
    listings={Path("sources/b.hp41"): Settings(linked=(Path("sub.hp41"),))}
)


@pytest.fixture(autouse=True)
def built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    Path("sources").mkdir()
    Path("sources/a.hp25").write_text("2\nSTO 2\n")
    Path("sources/b.hp41").write_text(MAIN)
    Path("sources/c.txt").write_text("Nothing.")
    Path("sub.hp41").write_text('LBL "SUB"\n2\nEND\n')
    return build(PROJECT)


def compiled(**options):
    names = []

    def track(files):
        names.extend(file.path.name for file in files)
        return files

    build(PROJECT, track=track, **options)
    return names


def change_unseen(name):
    """Keeps the size and the time."""
    before = os.stat(name)
    Path(name).write_text(Path(name).read_text().replace("2", "3"))
    os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_nothing_is_compiled_again_and_warnings_are_repeated(built):
    assert compiled() == []
    again = build(PROJECT)
    assert again.warnings == built.warnings != []
    assert [(m.text, m.state) for m in again.modules] == [
        (m.text, State.CURRENT) for m in built.modules
    ]


@pytest.mark.parametrize(
    ("changed", "source"),
    [
        ("sources/a.hp25", "a.hp25"),
        ("generated/b.py", "b.hp41"),
        ("sub.hp41", "b.hp41"),
    ],
)
def test_a_change_to_any_file_is_seen(changed, source):
    change_unseen(changed)
    assert compiled(check=True) == compiled() == [source]
    assert compiled() == []


def test_other_settings_and_a_lost_module_are_seen():
    os.remove("generated/a.py")
    assert compiled() == ["a.hp25"]
    assert "a.hp25" in compiled(settings=Settings(names={"R2": "score"}))


def test_a_listing_that_is_saved_while_it_compiles_is_not_trusted(monkeypatch):
    def saved_first(path, settings):
        path.write_text("01 5\n")
        return programs_of(path, settings)

    programs_of = compiling.programs_of
    Path("sources/a.hp25").write_text("01 4\n")
    with monkeypatch.context() as patch:
        patch.setattr(compiling, "programs_of", saved_first)
        build(PROJECT)
    Path("sources/a.hp25").write_text("01 4\n")
    assert compiled() == ["a.hp25"]


@pytest.mark.skipif(sys.platform != "linux", reason="the cache lies elsewhere")
@pytest.mark.parametrize("text", ["", "[1]", '{"a": [1, 2, 3]}', None])
def test_a_damaged_or_unwritable_cache_only_costs_time(text):
    if text is None:
        shutil.rmtree("cache")
        Path("cache").touch()
    for file in Path("cache").glob("*/build-*"):
        file.write_text(text)
    assert len(compiled()) == 3


def test_a_changed_compiler_is_seen():
    package = Path(transpile.__file__).parent
    shutil.copytree(package, "transpile")
    command = [sys.executable, "-m", "transpile", "build", "sources/a.hp25"]
    subprocess.run(command, check=True)
    with Path("transpile/emit/header.py").open("a") as file:
        file.write('header = lambda name: OPENING + "a.hp25" + CLOSING + " "\n')
    assert subprocess.run([*command, "--check"], check=False).returncode == 1
