from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

import transpile
from transpile import compiler
from transpile.fuzz.generators.basic.programs import (
    INSTRUCTIONS,
    draw_case,
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=True))
def test_a_module_shows_the_interpreters_frames(random):
    case = draw_case(random)
    listing = transpile.parse(case["listing"], "spectrum")
    module = compiler.load(listing, transpile.Options())
    expected = transpile.interpret(listing, case["inputs"], **case["setup"])
    assert module.replay(case["inputs"], **case["setup"]) == expected


def test_programs_end_mostly_well_and_reach_every_instruction():
    seen, endings = set(), []
    for seed in range(1000):
        if seed >= 100 and seen == INSTRUCTIONS:
            break
        case = draw_case(Random(seed))
        frames = transpile.interpret(
            transpile.parse(case["listing"], "spectrum"),
            case["inputs"],
            trace=lambda place, name: seen.add(name),
            **case["setup"],
        )
        endings.append(frames[-1].get("report", "0")[0])
    assert seen == INSTRUCTIONS
    assert sum(code in "09" for code in endings) > 0.7 * len(endings)


def test_the_same_seed_gives_the_same_case():
    assert draw_case(Random(7)) == draw_case(Random(7))
