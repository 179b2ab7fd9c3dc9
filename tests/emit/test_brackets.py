import random

from transpile.emit.brackets import broken_at_brackets
from transpile.emit.statements import Line
from transpile.emit.wrapping import _blackened

STATEMENTS = ["zx.print({})", "return Game({})", "TABLE = ({})", "T: list[int] = [{}]"]


def items(draw, depth):
    return ", ".join(item(draw, depth) for _ in range(draw.randrange(2, 7)))


def item(draw, depth):
    plain = [
        f'"{"a, b" * draw.randrange(7)}"',
        "12",
        '"Σ≠"',
        "v.a + 1",
        "(a + b) * c",
        "f(x)",
    ]
    if not depth or draw.random() < 0.6:
        return draw.choice([*plain, "(1,)", "(a or b) and (c or d)"])
    shape = draw.choice(["f({})", "({})", "[{}]", "{{1: 2, 3: ({})}}", "f(1, k=[{}])"])
    return shape.format(items(draw, depth - 1))


def test_it_breaks_lines_as_black_does():
    draw, broken = random.Random(1), 0
    for _ in range(150):
        text = draw.choice(STATEMENTS).format(items(draw, draw.randrange(3)))
        if draw.random() < 0.3:
            tests = (f"{item(draw, 0)} > 1" for _ in range(draw.randrange(3, 8)))
            text = f"while {' or '.join(tests)}:"
        line = Line(draw.randrange(4), text)
        is_long = 4 * line.depth + len(text) > 88
        if is_long and (texts := broken_at_brackets(line)):
            assert texts == _blackened(line)
            broken += 1
    assert broken > 40
