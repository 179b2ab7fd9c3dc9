"""What a small program's module leaves out, and what it does not import to start."""

import ast
import functools
import subprocess
import sys

import pytest

import transpile

SMALLEST = {
    "hp25": "2\n*",
    "hp41": 'LBL "TWICE"\n2\n*\nEND',
    "hp17b": "A=B*2",
    "spectrum": '10 INPUT a$: PRINT "hi"',
    "ts2068": '10 INPUT a$: PRINT "hi"',
    "zx81": '10 INPUT A$\n20 PRINT "HI"',
}
SLOW_IMPORTS = {"argparse", "dis", "json", "queue", "shutil", "threading", "zlib"}


@functools.cache
def module_text(language, listing):
    return transpile.to_python(transpile.parse(listing, language))


def defined(language, listing):
    nodes = ast.walk(ast.parse(module_text(language, listing)))
    return {n.name for n in nodes if isinstance(n, ast.ClassDef | ast.FunctionDef)}


@pytest.mark.parametrize(
    ("language", "user", "parts"),
    [
        ("spectrum", "10 INPUT a", "ExpressionReader _definition sine"),
        ("spectrum", "10 DIM a$(3)", "StringArray"),
        ("spectrum", '10 SAVE "a" SCREEN$', "Cassette"),
        ("spectrum", "10 POKE 30000,201: RANDOMIZE USR 30000", "Processor put_byte"),
        ("spectrum", "10 CIRCLE 9,9,5", "draw_circle plot_pixel"),
        ("spectrum", "10 COPY", "copy"),
        ("hp41", 'LBL "A"\nXEQ IND 00\nEND', "xeq_indirect"),
        ("hp17b", "A=B+SIN(A)", "RootTest"),
    ],
)
def test_only_a_program_that_uses_a_part_carries_it(language, user, parts):
    assert set(parts.split()) <= defined(language, user)
    assert not set(parts.split()) & defined(language, SMALLEST[language])


@pytest.mark.parametrize("language", SMALLEST)
def test_play_starts_without_the_slow_imports(language, tmp_path):
    path = tmp_path / "game.py"
    path.write_text(module_text(language, SMALLEST[language]), encoding="utf-8")
    command = [sys.executable, "-S", "-X", "importtime", path]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines() if "|" in line}
    assert "typing" in imported
    through_dataclasses = {"dis"} if language == "hp17b" else set()
    assert imported & SLOW_IMPORTS <= through_dataclasses
