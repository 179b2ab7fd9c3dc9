"""A module finds its place in the listing whatever is done to its layout."""

import ast
import subprocess
import sys

import black
import pytest

import transpile
from transpile.emit.places import position_table
from transpile.emit.statements import Line
from transpile.runtime.positions import PositionTable, PythonLine, position_text
from transpile.source import Place

LISTING = """\
10 INPUT n: DIM a(3): LET s$="£": REM a remark
20 FOR i=1 TO 3: LET a(i)=1/(n-i): NEXT i
30 IF 1/(n-4)>9 THEN GO TO 60
40 IF 1/(n-5)>9 THEN GO TO 60
50 GO SUB 100: PRINT FN f(n-8)
60 PRINT "a long line, which a formatter breaks";a(1)+a(2)+a(3);s$(n-9): STOP
100 PRINT 1/(n-6): PRINT 1/(n-7): RETURN
110 DEF FN f(x)=1/x
"""
INPUTS = [[str(n)] for n in range(3, 11)]


def blackened(columns):
    return lambda text: black.format_str(text, mode=black.Mode(line_length=columns))


def ruff_formatted(text):
    command = [sys.executable, "-m", "ruff", "format", "--line-length=30", "-"]
    return subprocess.check_output(command, input=text, encoding="utf-8")


EDITS = {
    "header": lambda text: f"#!/usr/bin/env python\n# Mine.\n\n{text}",
    "docstrings": lambda text: text.replace("-> None:\n", '-> None:\n    """A."""\n'),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "narrow": blackened(12),
    "wide": blackened(400),
    "ruff": ruff_formatted,
    "unparsed": lambda text: ast.unparse(ast.parse(text)) + "\n",
}


@pytest.fixture(scope="module")
def listing():
    return transpile.parse(LISTING, "spectrum")


@pytest.fixture(scope="module")
def parts(listing):
    return transpile.to_python(listing).partition("# ------")


def loaded(text):
    """From no file, so that the source cannot be looked up."""
    names = {"__name__": __name__}
    exec(compile(text.encode(), "<nowhere>", "exec"), names)  # noqa: S102
    return names


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_layout_changes_no_frame(listing, parts, edit):
    program, *rest = parts
    replay = loaded("".join([edit(program), *rest]))["replay"]
    for inputs in INPUTS:
        assert replay(inputs) == transpile.interpret(listing, inputs)


def position_of_error(statements, edit=str):
    lines = [Line(0, "def run(a, b):")]
    for number, text in enumerate(statements, 1):
        lines.append(Line(1, text, (Place(number, "", number, position=(number,)),)))
    names = loaded(edit("\n".join(" " * line.depth + line.text for line in lines)))
    with pytest.raises(ZeroDivisionError) as caught:
        (names.get("run") or names["renamed"])(1, 0)
    return PositionTable(position_table(lines), names).of_error(caught.value)


def test_a_statement_without_names_has_its_own_place():
    assert position_of_error(["abs(a)", "a / b", "abs(b)"]) == (2,)


def test_two_statements_that_cannot_be_told_apart_give_the_python_line():
    assert position_text(position_of_error(["b / a", "a / b"])) == "Python line 3"


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("abs(a)", "abs(a)\n int(a)", 4), ("abs(a)", "int(a)", 3), ("run", "renamed", 3)],
)
def test_edited_code_gives_the_python_line(old, new, line):
    position = position_of_error(
        ["abs(a)", "divmod(a, b)"], lambda text: text.replace(old, new)
    )
    assert isinstance(position, PythonLine)
    assert position.line == line
