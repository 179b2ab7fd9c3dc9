import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from transpile.cli import main

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    Path("sources").mkdir()
    Path("sources/a.hp41").write_text('LBL "A1"\nEND\n')


def track(*paths):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", *paths], check=True)


def build(status):
    result = CliRunner().invoke(main, ["build", "--tracked"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_a_module_that_git_ignores_need_not_be_added():
    track("sources")
    build(status=1)
    Path(".gitignore").write_text("generated/\n")
    build(status=0)


def test_the_module_of_a_scratch_listing_is_no_orphan():
    Path("sources/b.hp25").write_text("2\n")
    CliRunner().invoke(main, ["build"])
    track("sources/a.hp41", "generated/a.py")
    assert build(status=0) == "1 module is up to date\n"


def test_a_linked_file_must_be_added():
    Path("b.hp41").write_text('LBL "B1"\nEND\n')
    table = '[tool.transpile.listings."sources/a.hp41"]\nwith = "b.hp41"\n'
    Path("pyproject.toml").write_text(table)
    track("sources")
    assert "untracked: b.hp41" in build(status=1)


def test_outside_a_repository():
    assert build(status=2).startswith("git: error:")
