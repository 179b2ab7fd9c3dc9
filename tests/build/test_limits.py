"""Up to its language's limit a listing compiles; past it, it is refused."""

import string

import pytest

import transpile

NESTED = {
    "solver brackets": ("hp17b", lambda n: "Y=" + "(1+A*" * n + "A" + ")" * n),
    "solver choices": ("hp17b", lambda n: "Y=" + "IF(A>1:L(B:1):" * n + "A" + ")" * n),
    "BASIC brackets": (
        "spectrum",
        lambda n: "10 INPUT a: PRINT " + "(1+a*" * n + "a" + ")" * n,
    ),
    "BASIC conditions": (
        "spectrum",
        lambda n: "10 INPUT a: " + "IF a THEN PRINT a;: " * n + "STOP",
    ),
}
INPUTS = {"hp17b": ["Y"], "spectrum": ["1"]}


def last_frame(listing, inputs):
    """What the module shows, which must be what the interpreter does."""
    module = {"__name__": __name__}
    exec(transpile.to_python(listing), module)  # noqa: S102
    frames = module["replay"](inputs)
    assert frames == transpile.interpret(listing, inputs)
    return frames[-1]


@pytest.mark.parametrize("shape", NESTED)
def test_the_deepest_listing_that_is_accepted_compiles(shape):
    language, nested = NESTED[shape]
    accepted = []
    with pytest.raises(transpile.ListingError, match="at most|more than"):
        for depth in range(30, 200):
            accepted.append(transpile.parse(nested(depth), language))
    assert "error" not in last_frame(accepted[-1], INPUTS[language])


def test_more_nested_loops_than_python_allows():
    names = string.ascii_lowercase
    opening = ": ".join(f"FOR {name}=1 TO 1" for name in names)
    closing = ": ".join(f"NEXT {name}" for name in reversed(names))
    listing = transpile.parse(f"10 {opening}\n20 PRINT a+z\n30 {closing}", "spectrum")
    assert last_frame(listing, [])["text"] == "2"


def test_a_formula_of_hundreds_of_steps():
    listing = transpile.parse('LBL "A"\n' + "2\n+\nSQRT\n" * 300, "hp41")
    assert last_frame(listing, ["R/S"])["display"] == " 2.0000"


def test_a_program_that_nearly_fills_the_machine():
    lines = (f"{n} {'LET a=a+1' if n % 4 else 'REM'}\n" for n in range(2, 2800))
    text = f"1 INPUT a\n{''.join(lines)}9999 PRINT a"
    assert last_frame(transpile.parse(text, "spectrum"), ["2"])["text"] == "2101"


def test_a_thousand_labels_in_a_row():
    text = 'LBL "P"\nGTO 12\n' + "LBL 12\n" * 1000 + "7\nEND\n"
    assert last_frame(transpile.parse(text, "hp41"), ['XEQ "P"'])["x"] == "7E+0"
