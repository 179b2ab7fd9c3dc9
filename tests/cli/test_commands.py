import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from transpile.cli import COMMANDS, main

DOUBLE = "01 STO 2\n02 2\n03 *\n"
TRANSPILE = [sys.executable, "-m", "transpile"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and ptys")


@pytest.fixture(autouse=True)
def project_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sources").mkdir()
    Path("sources/a.hp25").write_text(DOUBLE)


def transpile(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def output_of(*command, typed="", **options):
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, check=True, **options
    ).stdout


def test_build_says_what_it_wrote():
    assert transpile("build").stdout == f"wrote {Path('generated/a.py')}\n"
    assert transpile("build").stdout == "1 module is up to date\n"
    transpile("build", "sources", "-o", "deep/down")
    assert Path("deep/down/a.py").read_bytes() == Path("generated/a.py").read_bytes()


def test_check_and_diff():
    assert transpile("build", "--check", status=1).stdout.startswith("missing: ")
    assert not Path("generated").exists()
    transpile("build")
    transpile("build", "--check")
    lines = transpile("build", "--diff", "--name", "R2=score", status=1).stdout.split(
        "\n"
    )
    assert lines[0].startswith("stale: ")
    assert any(line.startswith("+") and "m.score" in line for line in lines)
    assert any(line.startswith("-") and "m.r2" in line for line in lines)
    transpile("build", "--check")


def test_an_orphan_fails_the_check_but_not_the_build():
    transpile("build")
    Path("sources/a.hp25").rename("sources/b.hp25")
    assert "a.py: warning: no listing" in transpile("build").stderr
    assert transpile("build", "--check", status=1).stdout.startswith("orphaned: ")


def test_warnings_are_printed():
    Path("sources/a.hp25").write_text("01 51 -\n")
    assert "a.hp25:1:" in transpile("build").stderr


def test_warnings_of_the_lowering_are_printed_too():
    lines = "".join(f"{number} CLS\n" for number in range(20, 40))
    Path("sources/b.bas").write_text(f"10 INPUT n: GO TO n\n{lines}")
    assert "no test bounds this jump" in transpile("build").stderr


def test_entries_and_language():
    Path("steps").write_text(DOUBLE)
    transpile("build", "steps", "--language", "hp25", "--entry", "02")
    shown = output_of(sys.executable, "generated/steps.py", typed="4 GTO 02 R/S")
    assert "8.00" in shown


def test_with_links_other_files():
    Path("main.hp41").write_text('LBL "MAIN"\nXEQ "SQ"\nEND\n')
    Path("square.txt").write_text('LBL "SQ"\nX^2\nEND\n')
    assert "SQ" in transpile("build", "main.hp41").stderr
    assert not transpile("build", "main.hp41", "--with", "square.txt").stderr
    run = [*TRANSPILE, "run", "main.hp41", "--with", "square.txt"]
    for command in (run, [sys.executable, "generated/main.py"]):
        assert "49.0000" in output_of(*command, typed="7 R/S")


def test_a_module_honours_a_keyed_flag_25():
    Path("a.hp41").write_text('LBL "A"\n1/X\n7\nEND\n')
    transpile("build", "a.hp41")
    assert "7.0000" in output_of(sys.executable, "generated/a.py", typed="SF 25 0 R/S")


def test_run_passes_further_arguments_to_the_game():
    assert "--seed" in transpile("run", "sources/a.hp25", "--", "--help").stdout


def test_run_takes_any_listing_of_an_article():
    Path("post.txt").write_text("Code:\nY=A*2\nCode:\nY=A*3\n")
    shown = output_of(*TRANSPILE, "run", "post.txt", "--number", "2", typed="A=2\nY")
    assert "Y=6.00" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("build gone.hp25", "gone.hp25: error: cannot read it: no such file"),
        ("build ''", "the path is empty"),
        ("build empty", "empty: error: no listing found"),
        ("build -o sources/a.hp25", "the output must be a folder"),
        ("build -o taken", "cannot write a module here"),
        ("build --language ti59", "is not one of"),
        ("build --entry x", "must be a number"),
        ("build --entry 50", "50"),
        ("build --name score", "should look like R2=score"),
        ("build --name R9=score", "R9"),
        ("build --with gone.hp41", "gone.hp41: error: cannot read it"),
        ("build --with sources/a.hp25", "only HP-41 listings can be linked"),
        ("run gone.hp25", "cannot read it"),
        ("run sources", "sources: error: cannot read it"),
        ("run sources/a.hp25 --number 2", "there is no listing 2"),
        ("run --seed 1 sources/a.hp25", "come after the LISTING"),
        ("bulid", "No such command"),
    ],
)
def test_a_faulty_call_is_explained(arguments, cause):
    Path("empty").mkdir()
    Path("taken/a.py").mkdir(parents=True)
    assert cause in transpile(*shlex.split(arguments), status=2).stderr
    assert not Path("generated").exists()


def test_unwritable_output(monkeypatch):
    def refuse(path, data):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    message = transpile("build", status=2).stderr
    assert "a.py: error: cannot write it: permission denied" in message


def test_help_is_light():
    command = [sys.executable, "-X", "importtime", "-m", "transpile", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in COMMANDS)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"black", "hypothesis", "lark", "jinja2", "rich"}


def test_output_depends_on_no_folder_locale_or_hash_seed():
    for name, text in {
        "b.hp41": 'LBL "A"\nXEQ 01 ; größe\nGTO IND X\nLBL 01\nΣ+\nRTN\nLBL 02\nEND\n',
        "c.hp17b": "P×Q=Σ(I:1:N:1:L(T:G(T)+I))÷R\n",
        "größe.bas": '10 INPUT a,b,c$: GO SUB 30: GO TO a\n20 PRINT "£";b\n30 RETURN\n',
    }.items():
        Path("sources", name).write_text(text, encoding="utf-8")
    first = {**os.environ, "PYTHONHASHSEED": "1", "LC_ALL": "C.UTF-8"}
    output_of(*TRANSPILE, "build", env=first)
    second = {**os.environ, "PYTHONHASHSEED": "2", "LC_ALL": "C"}
    check = ["build", "--diff", Path.cwd() / "sources", "-o", "../generated"]
    assert "4 modules are" in output_of(*TRANSPILE, *check, env=second, cwd="sources")


@posix_only
def test_many_files_get_a_progress_bar():
    for name in "bcde":
        Path(f"sources/{name}.hp25").write_text(DOUBLE)
    terminal, device = os.openpty()
    with open(terminal, "rb", buffering=0) as screen, open(device, "wb") as stderr:
        xterm = {**os.environ, "TERM": "xterm"}
        with subprocess.Popen([*TRANSPILE, "build"], stderr=stderr, env=xterm) as child:
            child.wait(timeout=60)
        assert b"Compiling" in screen.read(4096)


@posix_only
def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed:
        command = [*TRANSPILE, "build", "--diff"]
        done = subprocess.run(
            command, stdout=closed, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_a_build_needs_no_standard_output():
    output_of("sh", "-c", f"{shlex.join(TRANSPILE)} build >&-")
    assert Path("generated/a.py").exists()


@posix_only
def test_ctrl_c_ends_quietly():
    os.mkfifo("slow.hp25")
    # A child inherits an ignored SIGINT, which is how background jobs are started.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    child = subprocess.Popen([*TRANSPILE, "build", "slow.hp25"], stderr=subprocess.PIPE)
    signal.signal(signal.SIGINT, before)
    with open("slow.hp25", "wb"):
        child.send_signal(signal.SIGINT)
    assert child.communicate(timeout=60)[1].strip() == b"interrupted"
    assert child.returncode == 130
