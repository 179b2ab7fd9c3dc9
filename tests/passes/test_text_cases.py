"""Each pass on IR for the toy machine, before and after: `cases/PASS.txt`.

A case is `[case TITLE]`, the IR, `[after]` and the result, which `--update-snapshots`
rewrites. `[after PASS]` runs that pass too, to show what the first made possible.
"""

import re
from pathlib import Path

import pytest

from tests import toy
from tests.toy_text import read_program
from transpile.compiler import PASSES
from transpile.ir.evaluator import evaluate
from transpile.ir.printer import format_program
from transpile.ir.verifier import verify

CASES = Path(__file__).parent / "cases"
CASE = re.compile(r"(?ms)^(\[case [^\n]*\]\n)(.*?)^(\[after ?(\w*)\]\n)")


def after(text, *names):
    """The IR once these passes have run. It must still do what it did."""
    program = read_program(text)
    assert format_program(program) == text
    frames = evaluate(program, toy.INPUTS)
    for run in (run for name in filter(None, names) for run in PASSES[name]):
        run(program)
    verify(program)
    assert evaluate(program, toy.INPUTS) == frames
    return format_program(program)


@pytest.mark.parametrize("name", PASSES)
def test_before_and_after(name, snapshot):
    path = CASES / f"{name}.txt"
    cases = CASE.findall(path.read_text(encoding="utf-8"))
    results = [after(before, name, further) for _, before, _, further in cases]
    assert any(result != case[1] for case, result in zip(cases, results, strict=True))
    texts = (
        "".join(case[:3]) + text for case, text in zip(cases, results, strict=True)
    )
    snapshot("\n".join(texts), path)
