"""Installing transpile as a user would, offline, and using it outside the checkout."""

import os
import shlex
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
# The suffix, the listing, what is typed and what is shown.
GAMES = [
    (".hp25", "ENTER\n2\n*\n", "21 R/S", "42.00"),
    (".hp41", 'LBL "TWICE"\n2\n*\nEND\n', "21 R/S", "42.0000"),
    (".hp17b", "Y=2*A\n", "A=21\nY", "Y=42.00"),
    (".bas", "10 INPUT a: PRINT 2*a\n", "21", "42"),
]
OUTSIDE_PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "arcade"
version = "1"

[tool.transpile]
sources = "listings"
output = "arcade/games"

[tool.hatch.build.hooks.transpile]
"""


def run(*command, cwd, typed="", status=0):
    outside = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "GIT_"))
    }
    done = subprocess.run(
        command,
        cwd=cwd,
        input=typed,
        env={**outside, "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def install(requirement, folder):
    """A new environment's scripts. It sees this one's libraries, but not its transpile.

    A folder named in a .pth file is searched, but its own .pth files are not run, and
    an editable install is one of those.
    """
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    Path(paths["purelib"], "libraries.pth").write_text(
        "\n".join(site.getsitepackages())
    )
    scripts = Path(paths["scripts"])
    pip = [scripts / "python", "-m", "pip", "install", "--ignore-installed"]
    run(*pip, "--no-compile", *OFFLINE, requirement, cwd=folder)
    where = "import transpile; print(transpile.__file__)"
    assert str(folder) in run(scripts / "python", "-c", where, cwd=folder)
    return scripts


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of what the package is built from."""
    folder = tmp_path_factory.mktemp("repository")
    caches = shutil.ignore_patterns("__pycache__")
    for name in ("transpile", "grammars"):
        shutil.copytree(ROOT / name, folder / name, ignore=caches)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, repository, cwd=folder)
    return install(next(folder.glob("*.whl")), folder / "venv")


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *arguments, cwd=repository)
    return install(f"git+{repository.as_uri()}", tmp_path_factory.mktemp("git"))


@pytest.mark.parametrize("origin", ["from_wheel", "from_git"])
def test_an_installed_transpile_compiles_every_language(origin, request, tmp_path):
    scripts = request.getfixturevalue(origin)
    (tmp_path / "sources").mkdir()
    for suffix, text, _, _ in GAMES:
        (tmp_path / "sources" / f"game_{suffix[1:]}{suffix}").write_text(text)
    run(scripts / "transpile", "build", cwd=tmp_path)
    for suffix, _, typed, shown in GAMES:
        game = f"generated/game_{suffix[1:]}.py"
        assert shown in run(sys.executable, "-I", "-S", game, cwd=tmp_path, typed=typed)


def test_the_hatch_hook_puts_games_in_a_wheel(from_wheel, tmp_path):
    for name, text in {
        "pyproject.toml": OUTSIDE_PROJECT,
        ".gitignore": "games/\n",
        "arcade/__init__.py": "",
        "listings/twice.hp25": "ENTER\n2\n*\n",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    hatch = [from_wheel / "python", "-m", "hatchling", "build", "-t", "wheel"]
    run(*hatch, cwd=tmp_path)
    shutil.unpack_archive(next(tmp_path.glob("dist/*.whl")), tmp_path / "site", "zip")
    bare = [sys.executable, "-S", "-m"]
    assert "No module" in run(*bare, "transpile", cwd=tmp_path / "site", status=1)
    shown = run(*bare, "arcade.games.twice", cwd=tmp_path / "site", typed="21 R/S")
    assert "42.00" in shown

    (tmp_path / "listings/twice.hp25").write_text("2\nGTO 73\n")
    message = run(*hatch, cwd=tmp_path, status=1)
    assert "twice.hp25:2:" in message and "Traceback" not in message


def test_the_pre_commit_hooks(from_wheel, tmp_path):
    lines = (ROOT / ".pre-commit-hooks.yaml").read_text().splitlines()
    write, check = (shlex.split(line)[1:] for line in lines if "entry:" in line)
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources/twice.hp25").write_text("2\n*\n")
    for (script, *arguments), status in [(check, 1), (write, 0), (check, 0)]:
        run(from_wheel / script, *arguments, cwd=tmp_path, status=status)


def test_setuptools_can_find_every_package():
    folders = {path.parent for path in ROOT.glob("transpile/**/*.py")}
    assert [path for path in folders if not (path / "__init__.py").exists()] == []
