"""Ported from loan.hp17b, a listing for the HP-17B solver.

A loan with equal monthly payments

A model-written equation. Store any four variables, and solve for the fifth.

PRICE is what the purchase costs, and DOWN what is paid at once.
PAYMENT is due at the end of each month for so many YEARS.
RATE is the yearly interest, in per cent.

The solver isolates PRICE, DOWN and PAYMENT. It has to search for RATE and YEARS.

Each `solve_` function takes the other variables by name.
Run this file, and type NAME=12.5 to store, NAME to solve, or help.
"""

import sys
from decimal import Decimal

from _hp17b_port_runtime import ZERO, Port, notes_in, root_of, solution, uspv


@solution
def solve_price(
    *, down: Decimal, payment: Decimal, rate: Decimal, years: Decimal
) -> Decimal:
    return payment * uspv(rate / 12, 12 * years) + down


@solution
def solve_down(
    *, price: Decimal, payment: Decimal, rate: Decimal, years: Decimal
) -> Decimal:
    return price - payment * uspv(rate / 12, 12 * years)


@solution
def solve_payment(
    *, price: Decimal, down: Decimal, rate: Decimal, years: Decimal
) -> Decimal:
    return (price - down) / uspv(rate / 12, 12 * years)


@solution
def solve_rate(
    *,
    price: Decimal,
    down: Decimal,
    payment: Decimal,
    rate: Decimal = ZERO,
    years: Decimal,
) -> Decimal:
    return root_of(lambda rate: difference(price, down, payment, rate, years), rate)


@solution
def solve_years(
    *,
    price: Decimal,
    down: Decimal,
    payment: Decimal,
    rate: Decimal,
    years: Decimal = ZERO,
) -> Decimal:
    return root_of(lambda years: difference(price, down, payment, rate, years), years)


def difference(
    price: Decimal, down: Decimal, payment: Decimal, rate: Decimal, years: Decimal
) -> Decimal:
    """The left side less the right."""
    return price - down - payment * uspv(rate / 12, 12 * years)


GAME = Port(
    "PRICE DOWN PAYMENT RATE YEARS",
    {
        "PRICE": solve_price,
        "DOWN": solve_down,
        "PAYMENT": solve_payment,
        "RATE": solve_rate,
        "YEARS": solve_years,
    },
    notes=notes_in(__doc__),
)

if __name__ == "__main__":
    sys.exit(GAME.play(sys.argv[1:]))
