"""BASIC programs of any length. The text is always the same.

Two shapes have sections of ten lines, which a main loop calls or which jump to each
other at random. The others are tangles that nobody would write.
"""

import random

SECTIONED = ("subroutines", "jumps")
SHAPES = (*SECTIONED, "crossed loops", "nested loops", "computed jumps")
SECTION = 10
VARIABLES = "abcdefgh"
OPENING = [
    'DIM t(9): LET n$="": LET s=0',
    ": ".join(f"LET {name}=1" for name in VARIABLES),
]


def program(shape, lines):
    draw = random.Random(lines)
    if shape in SECTIONED:
        statements = _sections(shape, lines, draw)
    else:
        tangle = (_tangled(shape, line, lines, draw) for line in range(2, lines + 1))
        statements = ["INPUT a", *tangle]
    return "".join(f"{n} {text}\n" for n, text in enumerate(statements, 1))


def _tangled(shape, line, lines, draw):
    if shape == "nested loops":
        back = f"IF RND<.1 THEN GO TO {lines + 2 - line}"
        return "LET a=a+1" if line <= lines // 2 else back
    if shape == "computed jumps":
        jumps = [f"IF RND<.1 THEN GO TO a+{line}", f"IF a<0 THEN GO SUB a*{line}"]
        return draw.choice([*jumps, "INPUT a", "IF a<0 THEN RETURN"])
    name = draw.choice("ij")
    loops = [f"FOR {name}=1 TO a: INPUT a", f"IF a>{line} THEN NEXT {name}"]
    return draw.choice([*loops, *[f"IF RND<.1 THEN GO TO {draw.randrange(lines)}"] * 2])


def _sections(shape, lines, draw):
    if shape == "subroutines":
        count = (lines - len(OPENING) - 1) // (SECTION + 1)
        starts = range(lines - count * SECTION + 1, lines, SECTION)
        main = [*(f"GO SUB {start}" for start in starts), "STOP"]
        endings = ["RETURN"] * count
    else:
        starts = range(SECTION + 1, lines, SECTION)
        main = []
        endings = [f"IF RND<.3 THEN GO TO {draw.choice(starts)}" for _ in starts]
    filling = ["CLS"] * (starts[0] - 1 - len(OPENING) - len(main))
    statements = [*OPENING, *filling, *main]
    for start, ending in zip(starts, endings, strict=True):
        statements += [*_section(draw, start), ending]
    return statements


def _section(draw, start):
    x, y, z = draw.sample(VARIABLES, 3)
    return [
        f'PRINT AT 0,0;"Room {start}";{x}',
        f"LET {x}=INT (RND*{draw.randrange(2, 10)})+1",
        f"FOR i=1 TO {x}",
        f"LET t(i)=t(i)+{y}/{x}",
        f"IF t(i)>{z} THEN LET s=s+1",
        "NEXT i",
        f"IF {x}={y} THEN GO TO {start + SECTION - 1}",
        f"INPUT {y}: LET n$=STR$ {y}",
        f"IF {y}<{x} AND s THEN GO TO {start + 1}",
    ]
