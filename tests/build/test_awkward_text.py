"""Whatever a remark, a string or a file name holds stays text."""

import ast
import os
from pathlib import Path

import pytest

import transpile
from transpile.build import BuildError, Project, build

AWKWARD = [
    "''' + leak(0xBAD) + '''",
    '""" + leak(0xBAD) + """',
    "\\N{nothing} \\x \\",
    "a\u2028leak(0xBAD)\x85leak(0xBAD)\x0cleak(0xBAD)\x0bleak(0xBAD)",
    "\x1b[2J\x1b]0;title\x07\x9b2J\u202e",
    "<script>leak(0xBAD)</script> {{ leak(0xBAD) }} {% raw %}",
    "coding: rot13 # type: leak # fmt: off",
]
# The text stands in the notes, in a register's name and in a remark.
REMARKED = {
    "hp25": "# {0}\n# R1: {0}\n01 STO 1 # {0}\n02 2 # {0}\n03 *\n",
    "hp41": '; {0}\n; R01: {0}\nLBL "A" ; {0}\nSTO 01 ; {0}\nEND\n',
    "spectrum": "# {0}\n10 GO SUB 30: STOP: REM {0} .\n30 REM {0} .\n40 RETURN\n",
}


def is_plain(text):
    return all(line.isprintable() for line in text.split("\n"))


def replay_of(source):
    """The module's replay, once it is seen to hold the text only as text."""
    assert is_plain(source)
    tree = ast.parse(source.encode())
    assert 0xBAD not in [getattr(node, "value", None) for node in ast.walk(tree)]
    module = {"__name__": __name__}
    exec(compile(tree, "module", "exec"), module)  # noqa: S102
    return module["replay"]


@pytest.mark.parametrize("language", REMARKED)
def test_remarks(language):
    for text in AWKWARD:
        # Unicode's line separator ends a remark, as any end of a line does.
        remarked = REMARKED[language].format(text.replace("\u2028", " "))
        listing = transpile.parse(remarked, language, text)
        inputs = [] if language == "spectrum" else ["3 R/S"]
        replay = replay_of(transpile.to_python(listing))
        assert replay(inputs) == transpile.interpret(listing, inputs)


def test_the_prose_of_an_article(tmp_path):
    prose = "".join(f"It says here that {text}\n" for text in AWKWARD)
    post = f'{prose}\n```\nY=A*2\n```\n{prose}The last word is "this"'
    (tmp_path / "post.txt").write_text(post, encoding="utf-8")
    source = transpile.to_python(transpile.read(tmp_path / "post.txt"))
    assert replay_of(source)(["A=2", "Y"])[-1]["display"] == "Y=4.00"
    assert '""" + leak(0xBAD) + """' in ast.get_docstring(ast.parse(source))


@pytest.mark.parametrize(
    ("language", "text", "inputs", "key", "expected"),
    [
        ("hp41", r'"\x22\x22\x22\x5C\x0A\x1B{A}"', ["R/S"], "alpha", '"""\\\n\x1b{A}'),
        ("hp17b", "A'''\\{B}=2", ["A'''\\{B}"], "variables", {"A'''\\{B}": "2E+0"}),
        (
            "spectrum",
            r'10 LET a$="""""""\\\{13}\{27}<b>"',
            [],
            "strings",
            {"a$": '"""\\\r\x1b<b>'},
        ),
    ],
)
def test_strings_and_names(language, text, inputs, key, expected):
    replay = replay_of(transpile.to_python(transpile.parse(text, language)))
    assert replay(inputs)[-1][key] == expected


def test_names_that_the_user_gives():
    listing = transpile.parse("STO 1\nSTO 2\n", "hp25")
    source = transpile.to_python(listing, names={"R1": AWKWARD[1], "R2": "class"})
    assert replay_of(source)(["3 R/S"]) == transpile.interpret(listing, ["3 R/S"])


@pytest.mark.parametrize("language", ["hp25", "hp41", "hp17b", "spectrum"])
@pytest.mark.parametrize("text", AWKWARD)
def test_messages(language, text):
    with pytest.raises(transpile.ListingError) as caught:
        transpile.parse(f"01 ){text}\n", language, f"{text}\n")
    for message in map(str, caught.value.diagnostics):
        assert is_plain(message) and message.count("\n") <= 2


@pytest.mark.skipif(os.name != "posix", reason="other systems refuse such names")
def test_file_names(tmp_path):
    project = Project(output=tmp_path)
    path = tmp_path / 'a"""\nleak(0xBAD)\x1b[2J coding: rot13\\.hp25'
    path.write_text("2\n*\n")
    (module,) = build(project, [path]).modules
    assert module.path.stem.isidentifier()
    assert replay_of(module.text)(["2 ENTER R/S"])[0]["display"] == "4.00"
    assert not build(project, [path]).outdated
    with pytest.raises(BuildError) as caught:
        build(project, [Path(f"gone{path.name}")])
    assert str(caught.value).isprintable()
