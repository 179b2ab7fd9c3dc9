"""Each remedy for a jump, on the smallest graph that needs it."""

import ast
import itertools
from pathlib import Path
from random import Random

import pytest

from tests import toy
from transpile.ir.evaluator import evaluate

SNAPSHOTS = Path(__file__).parent / "shapes"
SHAPES = {
    "while_loop": "0>1 1*0?2,3 2>1 3*3.",
    "guard_and_continue": "0>1 1?1,2 2*4?4,3 3*4>1 4*3.",
    "or_condition": "0?2,1 1*0?2,3 2>3 3*3.",
    "elif_chain": "0?1,2 1>5 2*0?3,4 3>5 4>5 5*3.",
    "loop_else": "0>1 1*0?2,3 2?4,1 3*3>4 4*9.",
    "split_loop": "0?1,2 1>2 2?1,3 3.",
    "copied_tail": "0?1,2 1*3?3,2 2>3 3*9.",
    "extracted_tail": "0?1,2 1*3?3,2 2*7>3 3*9.",
    "two_level_exit": "0>1 1>2 2?5,3 3?2,4 4?1,6 5*8>6 6?0,7 7.",
    "flag": "0>1 1>2 2?1,3 3?2,4 4?0,5 5.",
    "tangle": "0?1,2 1*31>2 2*31?1,3 3.",
}


def translated(graph):
    program = toy.from_graph(graph)
    expected = evaluate(program, toy.INPUTS)
    list(toy.optimise(program))
    translation = toy.translate(program)
    assert toy.run(translation) == expected
    return translation


@pytest.mark.parametrize("name", SHAPES)
def test_shape(name, snapshot):
    lines = translated(SHAPES[name]).program_part().splitlines(keepends=True)
    unrepeated = "".join(line for line, _ in itertools.groupby(lines))
    snapshot(unrepeated, SNAPSHOTS / f"{name}.txt")


def test_only_the_tangled_region_is_dispatched():
    assert list(translated(SHAPES["tangle"]).tangles) == ["part_1", "part_2"]


def loops_with_tails(random):
    """An inner loop, and after it blocks that jump back, out, or past each other."""
    size, last = random.randint(7, 12), random.randint(3, 4)
    words = ["0>1", "1>2", f"2*0?3,{last + 1}"]
    for n in range(3, size):
        onward = random.randint(n + 1, size)
        far = random.choice([1, 1, random.randint(0, n), onward, onward])
        near = 2 if n == last else n + 1
        words.append(f"{n}*{random.choice([0, 1, 4, 9])}?{near},{far}")
    return " ".join([*words, f"{size}*{random.choice([1, 9])}."])


def test_a_loop_keeps_the_jumps_of_its_else():
    for seed in range(200):
        translated(loops_with_tails(Random(seed)))  # which compares the runs


def test_a_flag_that_led_to_a_copy_is_not_used_again():
    assert translated(
        "0>1 1*9?2,4 2*0?3,14 3*9?4,5 4*4?5,11 5*0?6,13 6?7,8 7?8,5 8*0?9,12 9?10,2"
        " 10*9?11,8 11*0?8,12 12*0?5,14 13*0?2,15 14*9?15,15 15*9."
    ).text.count("to_part_2 = False")


def guards(size):
    return [
        *(f"{n}?{size},{n + 1}" for n in range(size)),
        f"{size}*9?0,{size + 1}",
        "0.",
    ]


def nested_loops(size):
    heads = [f"{n}>{n + 1}" for n in range(size)]
    return [*heads, *(f"0?{size - 1 - n},{size + n + 1}" for n in range(size)), "0."]


def ladder(size):
    return [*(f"{n}?{n + 1},{n + 2}" for n in range(size)), f"0>{size + 1}", "0."]


def choices(size):
    arms = (f"0*0?{n + 1},{n + 2} {n}>{size}" for n in range(0, size, 2))
    return [*arms, "0*9."]


def depth(node):
    blocks = (ast.If, ast.For, ast.While, ast.Match)
    return max(
        (
            depth(child)
            + (isinstance(child, blocks) and [child] != getattr(node, "orelse", None))
            for child in ast.iter_child_nodes(node)
        ),
        default=0,
    )


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        (guards, 1200),
        (nested_loops, 30),
        (nested_loops, 90),
        (ladder, 200),
        (choices, 400),
    ],
)
def test_long_and_deep_graphs_stay_shallow(shape, size):
    assert depth(ast.parse(translated(" ".join(shape(size))).text)) <= 6
