"""Solver equations of any length, with an unknown for every five terms."""

SHAPES = {
    "S in every term": "IF(S(V{unknown}):V{unknown}:{rank})",
    "a long sum": "{rank}×{once}",
    "a store in every term": "{once}×L(T:G(T)+{rank})",
    "repeated unknowns": "{rank}×V{unknown}",
}


def equation(shape, terms):
    unknowns = terms // 5 - 2
    return "Y=" + "+".join(
        SHAPES[shape].format(
            rank=rank + 1,
            unknown=rank % unknowns,
            once=f"V{rank}" if rank < unknowns else "1.5",
        )
        for rank in range(terms)
    )
