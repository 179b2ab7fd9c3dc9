"""Installing transpile as a user would, offline, and using it outside the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
# The suffix, the listing, what is typed and what is shown.
GAMES = [
    (".hp25", "ENTER\n2\n*\n", "21 R/S", "42.00"),
    (".hp41", 'LBL "TWICE"\n2\n*\nEND\n', "21 R/S", "42.0000"),
    (".hp17b", "Y=2*A\n", "A=21\nY", "Y=42.00"),
    (".bas", "10 INPUT a: PRINT 2*a\n", "21", "42"),
]
BARE_PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "arcade"
version = "1"

[tool.hatch.build.hooks.transpile]
"""
OUTSIDE_PROJECT = f"""{BARE_PROJECT}
[tool.transpile]
sources = "listings"
output = "arcade/games"
"""


def run(*command, cwd, typed="", status=0, **variables):
    outside = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "GIT_"))
    }
    done = subprocess.run(
        command,
        cwd=cwd,
        input=typed,
        env={**outside, "PIP_DISABLE_PIP_VERSION_CHECK": "1", **variables},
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
    for name in ("pyproject.toml", "README.md", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, repository, cwd=folder)
    return install(next(folder.glob("*.whl")), folder / "venv")


@pytest.fixture(scope="module")
def committed(repository):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*GIT, *arguments, cwd=repository)
    return repository


@pytest.fixture(scope="module")
def from_git(committed, tmp_path_factory):
    """By name, as a build requirement has it."""
    address = committed.as_uri().replace("file://", "git+file://localhost")
    return install(f"transpile @ {address}", tmp_path_factory.mktemp("git"))


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def hatch(scripts, folder, *arguments, status=0):
    command = [scripts / "python", "-m", "hatchling", "build", *arguments]
    return run(*command, cwd=folder, status=status)


def modules_in_wheel(scripts, folder):
    hatch(scripts, folder, "-t", "wheel")
    with zipfile.ZipFile(next(folder.glob("dist/*.whl"))) as wheel:
        return sorted(name for name in wheel.namelist() if name.endswith(".py"))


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
    files = {
        "pyproject.toml": OUTSIDE_PROJECT,
        ".gitignore": "games/\n",
        "arcade/__init__.py": "",
        "listings/twice.hp25": "ENTER\n2\n*\n",
    }
    lay_out(tmp_path, files)
    hatch(from_wheel, tmp_path, "-t", "wheel")
    shutil.unpack_archive(next(tmp_path.glob("dist/*.whl")), tmp_path / "site", "zip")
    bare = [sys.executable, "-S", "-m"]
    assert "No module" in run(*bare, "transpile", cwd=tmp_path / "site", status=1)
    shown = run(*bare, "arcade.games.twice", cwd=tmp_path / "site", typed="21 R/S")
    assert "42.00" in shown

    (tmp_path / "listings/twice.hp25").write_text("2\nGTO 73\n")
    message = hatch(from_wheel, tmp_path, status=1)
    assert "twice.hp25:2:" in message and "Traceback" not in message


@pytest.mark.parametrize(
    ("package", "options", "folder"),
    [
        ("arcade", "", "generated"),
        (None, "", "generated"),
        ("arcade", 'output = "arcade/set[1]"', "arcade/set[1]"),
        ("src/arcade", 'output = "src/arcade/games"', "arcade/games"),
    ],
)
def test_a_wheel_has_each_module_and_no_orphan(
    from_wheel, tmp_path, package, options, folder
):
    files = {"pyproject.toml": BARE_PROJECT + options}
    files |= {f"{package}/__init__.py": ""} if package else {}
    lay_out(tmp_path, files | {"sources/a.hp25": "2\n", "sources/b.hp25": "3\n"})
    modules = ["arcade/__init__.py"] * bool(package) + [f"{folder}/a.py"]
    assert modules_in_wheel(from_wheel, tmp_path) == [*modules, f"{folder}/b.py"]
    (tmp_path / "sources/b.hp25").unlink()
    assert modules_in_wheel(from_wheel, tmp_path) == modules


def test_an_sdist_gives_the_same_wheel(from_wheel, tmp_path):
    files = {"pyproject.toml": BARE_PROJECT, ".gitignore": "generated\n"}
    lay_out(tmp_path, files | {"sources/a.hp25": "2\n"})
    hatch(from_wheel, tmp_path, "-t", "sdist")
    shutil.unpack_archive(next(tmp_path.glob("dist/*.gz")), tmp_path, filter="data")
    assert modules_in_wheel(from_wheel, tmp_path / "arcade-1") == ["generated/a.py"]


def test_hatch_cleans_modules_and_nothing_else(from_wheel, tmp_path):
    files = {"pyproject.toml": BARE_PROJECT, "generated/mine.py": ""}
    lay_out(tmp_path, files | {"sources/a.hp25": "2\n"})
    hatch(from_wheel, tmp_path, "-t", "wheel")
    hatch(from_wheel, tmp_path, "--clean-only")
    assert os.listdir(tmp_path / "generated") == ["mine.py"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("outpt = 'x'", "hooks.transpile] has no key 'outpt'"),
        ("output = '../x'", "must lie inside the project"),
    ],
)
def test_the_hatch_hook_refuses_what_it_cannot_do(from_wheel, tmp_path, options, cause):
    lay_out(tmp_path, {"pyproject.toml": BARE_PROJECT + options})
    assert cause in hatch(from_wheel, tmp_path, status=1)


@pytest.fixture(scope="module")
def offline_pre_commit(tmp_path_factory):
    """The variables with which it installs the hooks, using this Python's libraries."""
    pytest.importorskip("pre_commit")
    return {
        "PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("pre-commit")),
        "PYTHONPATH": os.pathsep.join(site.getsitepackages()),
        "VIRTUALENV_NO_SEED": "1",
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_IGNORE_INSTALLED": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads it the other way round
    }


@pytest.mark.parametrize("hook", ["transpile", "transpile-check"])
def test_the_pre_commit_hooks(hook, committed, offline_pre_commit, tmp_path):
    def do(*command, status=0):
        return run(*command, cwd=tmp_path, status=status, **offline_pre_commit)

    def commit(*paths, status=0):
        do(*GIT, "add", *paths)
        return do(*GIT, "commit", "--no-gpg-sign", "-m", "More", status=status)

    revision = run("git", "rev-parse", "HEAD", cwd=committed).strip()
    hooks = {"repo": str(committed), "rev": revision, "hooks": [{"id": hook}]}
    files = {".pre-commit-config.yaml": json.dumps({"repos": [hooks]})}
    lay_out(tmp_path, files | {"sources/a.hp25": "2\n", "sources/bad.hp25": "GTO 73"})
    do(*GIT, "init")
    do(sys.executable, "-m", "pre_commit", "install")
    commit(".pre-commit-config.yaml")
    assert not (tmp_path / "generated").exists()

    assert "generated/a.py" in commit("sources/a.hp25", status=1)
    run(sys.executable, "-m", "transpile", "build", "sources/a.hp25", cwd=tmp_path)
    assert "untracked: generated/a.py" in commit("sources/a.hp25", status=1)
    commit("generated")

    lay_out(tmp_path, {"sources/a.hp25": "3\n"})
    assert "generated/a.py" in commit("sources/a.hp25", status=1)


def test_uninstalling_leaves_nothing(repository, tmp_path):
    scripts = install(repository, tmp_path / "venv")
    lay_out(tmp_path, {"sources/a.bas": "10 PRINT 1\n"})
    run(scripts / "transpile", "build", cwd=tmp_path)
    run(scripts / "python", "-m", "pip", "uninstall", "-y", "transpile", cwd=tmp_path)
    assert list(tmp_path.glob("venv/**/transpile*")) == []


def test_setuptools_can_find_every_package():
    folders = {path.parent for path in ROOT.glob("transpile/**/*.py")}
    assert [path for path in folders if not (path / "__init__.py").exists()] == []
