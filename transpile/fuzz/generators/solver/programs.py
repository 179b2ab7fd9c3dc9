"""Random equations and inputs, for the fuzzer. Every Σ has small limits."""

from __future__ import annotations

from random import Random
from typing import Any

from transpile.machines.solver.interpreter import is_isolable
from transpile.machines.solver.syntax.nodes import (
    OPERATORS,
    RELATIONS,
    Equation,
    bottom_up,
)
from transpile.machines.solver.syntax.parse import parse
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS, INVERSES, Needs
from transpile.source import Source

INSTRUCTIONS = frozenset(
    {*OPERATORS, *FUNCTIONS, "NUMBER", "VARIABLE", "NEGATE", "NOT"}
    | {"IF", "S", "Σ", "L", "G"}
)

VARIABLES = "A", "B", "N", "I%YR", "CLASS"
HIDDEN = "T", "W"
UNKNOWNS = "U", "Y"
SMALL = "0", "1", "1", "2", "3", "4", "7", "10", "12", ".5", "2.25", ".1"
AWKWARD = "999999", "999999999999", "1E12", "5E11", "1E-12", "7E300", "3E-400"
DATES = "2.292000", "12.311999", "7.041976", "1.312021"
# The arguments that keep a function inside its domain. A {} is any number.
TAME = {
    **dict.fromkeys(("SQRT", "LNP1"), "ABS({})"),
    **dict.fromkeys(("LN", "LOG", "INV", "ACOSH"), "1+ABS({})"),
    **dict.fromkeys(("ASIN", "ACOS", "ATANH"), "FP({})"),
    **dict.fromkeys(("MOD", "IDIV"), "{}:-3"),
    **dict.fromkeys(("RND", "TRN"), "{}:MOD(IP({}):7)-3"),
    **dict.fromkeys(("COMB", "PERM"), "9:MOD(IP({}):9)"),
    **dict.fromkeys(("SPFV", "SPPV", "USFV", "USPV"), "MOD({}:20):12"),
    **dict.fromkeys(("PV", "PMT", "FV"), "12:MOD({}:20):{}:50:12:1"),
    **dict.fromkeys(("ITEM", "FLOW", "#T"), "1+MOD(IP({}):2)"),
    "FACT": "MOD(IP({}):20)",
    "N": "MOD({}:20):1000:-100:0:12:0",
    "I%YR": "12:1000:-100-MOD({}:9):0:12:0",
    "DATE": "CDATE:MOD(IP({}):999)",
    "DDAYS": "CDATE:2.292000:1+MOD(IP({}):3)",
}
WHOLE_FUNCTIONS = "ABS", "SQ", "SGN", "IP", "FP", "INT", "MIN", "MAX", "MOD", "IDIV"


def draw_case(random: Random) -> dict[str, Any]:
    text = EquationWriter(random).equation()
    inputs = draw_inputs(parse(Source("<random>", text)), random)
    return {"language": "hp17b", "listing": text, **inputs}


def draw_inputs(listing: Equation, random: Random) -> dict[str, Any]:
    """Stores and solves. Searches are slow and often fail, so they are drawn rarely."""
    weights = [60 if is_isolable(listing, name) else 1 for name in listing.menu]
    inputs = [random.choice(("ALL", "FIX 0", "FIX 4", "FIX 11"))]
    inputs += [f"{name}={_draw_entry(random)}" for name in listing.menu]
    for _ in range(random.randint(1, 5) if listing.menu else 0):
        inputs += random.choices(listing.menu, weights)
        for name in random.choices(listing.menu, k=random.randint(0, 2)):
            inputs.append(f"{name}={_draw_entry(random)}")
        if random.random() < 0.2:
            key = random.choice(("RCL", "STO"))
            inputs.append(f"{key} {random.choice(listing.menu)}")
    lists = dict.fromkeys(
        node.name
        for node in bottom_up(listing.left, listing.right)
        if node.kind in FUNCTIONS and FUNCTIONS[node.kind].needs is Needs.LIST
    )
    setup = {
        "clock": f"1990-06-15T14:{random.randrange(60):02}:{random.randrange(60):02}",
        "seed": f"0.{random.randrange(1, 10**6):06}",
        "angle": random.choice(("DEG", "RAD", "GRAD")),
        "lists": {name: [_draw_entry(random) for _ in range(3)] for name in lists},
        "flows": {name: [[_draw_entry(random), n] for n in "132"] for name in lists},
    }
    return {"inputs": inputs, "setup": setup}


def _draw_entry(random: Random) -> str:
    kind = random.random()
    if kind < 0.4:
        return str(random.randint(-2, 12))
    if kind < 0.6:
        return f"{random.randint(1, 8)}.{random.randint(1, 8)}"
    if kind < 0.95:
        return f"{random.uniform(-20, 100):.12g}"
    return random.choice(DATES)


class EquationWriter:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.counters: list[str] = []

    def equation(self) -> str:
        sides = [self.around("U", 4), self.around("Y", self.random.choice((0, 0, 1)))]
        self.random.shuffle(sides)
        text = self.pick("{}={}", "{}-({})", "TRY:{}\n={}").format(*sides)
        if self.random.random() < 0.3:
            return text.replace("×", " X ").replace("÷", "/").replace("Σ", "SIGMA")
        return text

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def fill(self, template: str, depth: int) -> str:
        """Puts a number in each {}."""
        return template.format(
            *(self.number(depth) for _ in range(template.count("{}")))
        )

    def around(self, unknown: str, depth: int) -> str:
        """A number from which the unknown can mostly be isolated."""
        if not depth or self.random.random() < 0.15:
            return unknown
        inner, kind = self.around(unknown, depth - 1), self.random.random()
        if kind < 0.75:
            sign = self.pick("+", "-", "\n+", "\n-", "×", "÷")
            other = self.number(3)
            if sign in "×÷" and self.random.random() < 0.9:
                other += self.pick("+.3", "-1.7")
            operands = [f"({inner})", f"({other})"]
            self.random.shuffle(operands)
            return sign.join(operands)
        if kind < 0.87:
            other = self.around(unknown, 1)
            other = self.pick(*[other] * 12, f"{other}+{unknown}", "1")
            return f"IF({self.condition(2)}:{inner}:{other})"
        if kind < 0.985:
            function = self.pick(*INVERSES, "SQRT", "-", "-", "-")
            return self.pick(f"{function}({inner})", f"({inner})^{self.pick('2', '3')}")
        day = self.pick(*DATES)
        return self.pick(
            f"DATE({day}:{inner})",
            f"DDAYS({day}:{inner}:1)",
            f"DDAYS({inner}:{day}:{self.pick('1', 'SGN(A)')})",
        )

    def number(self, depth: int) -> str:
        if depth <= 0 or self.random.random() < 0.15:
            return self.leaf()
        forms = self.operation, self.function, self.store, self.choice, self.summation
        (form,) = self.random.choices(forms, (6, 5, 4, 2, 2))
        return form(depth - 1)

    def leaf(self) -> str:
        kind = self.random.random()
        if self.counters and kind < 0.45:
            return self.pick(*self.counters)
        if kind < 0.2 or kind > 0.8:
            return self.pick(*VARIABLES)
        if kind > 0.65:
            return f"G({self.pick(*HIDDEN, *HIDDEN, *VARIABLES, *UNKNOWNS)})"
        return self.pick(*AWKWARD) if kind > 0.62 else self.pick(*SMALL)

    def operation(self, depth: int) -> str:
        template = self.pick(
            *("{}+{}", "{}-({})", "{}+{}-({})", "({})×({})", "{}×{}", "-({})"),
            *("({})÷(1+ABS({}))", "({})÷4", "({})^2", "2^MOD({}:5)", "({})×-({})"),
        )
        if self.random.random() < 0.06:
            template = self.pick("({})÷({})", "({})^({})")
        return self.fill(template, depth)

    def function(self, depth: int) -> str:
        name = self.pick(
            *(FUNCTIONS if self.random.random() < 0.6 else WHOLE_FUNCTIONS)
        )
        function = FUNCTIONS[name]
        arguments = ["{}"] * function.arity
        if name in TAME and self.random.random() < 0.95:
            arguments = [TAME[name]]
        if function.needs is Needs.LIST:
            arguments.insert(0, "DATA")
        return self.fill(f"{name}({':'.join(arguments)})", depth) if arguments else name

    def store(self, depth: int) -> str:
        free = [name for name in VARIABLES if name not in self.counters]
        let = f"L({self.pick(*HIDDEN, *HIDDEN, *free, *UNKNOWNS)}:{{}})"
        template = self.pick(let, let, f"0×{let}", f"{let}×0", f"0×({let}+{{}})+{{}}")
        return self.fill(template, depth)

    def choice(self, depth: int) -> str:
        template = self.pick(*["{}:{}"] * 12, "1:0", "1:0", "0:{}", "{}:L(T:{})÷0")
        return f"IF({self.condition(depth)}:{self.fill(template, depth)})"

    def summation(self, depth: int) -> str:
        limits = self.pick(
            *("1:3:1", "0:2:1", "3:-1:-2", "2:1:1", "0:1:.4", "1:2.5:1"),
            *("1:MOD({}:4):1", "MOD({}:2):3:1", "1:0:-1-ABS({})"),
        )
        limits = self.fill(limits, depth - 1)
        self.counters.append(self.pick("I", "J", "N"))
        term = self.number(depth + (self.random.random() < 0.5))
        return f"Σ({self.counters.pop()}:{limits}:{term})"

    def condition(self, depth: int) -> str:
        kind = self.random.random()
        if depth and kind < 0.3:
            sides = self.condition(depth - 1), self.condition(depth - 1)
            return self.pick(" AND ", " OR ", " XOR ").join(sides)
        if depth and kind < 0.4:
            return f"NOT ({self.condition(depth - 1)})"
        if kind > 0.85:
            return f"S({self.pick(*UNKNOWNS)})"
        return self.fill(f"{{}}{self.pick(*sorted(RELATIONS))}{{}}", depth - 1)
