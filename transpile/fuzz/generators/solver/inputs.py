"""Storing in an equation's variables, and solving for them."""

from __future__ import annotations

from random import Random
from typing import Any

from transpile.fuzz.actions import NUMBER, Form
from transpile.fuzz.generators.solver.programs import draw_inputs
from transpile.fuzz.tangles import Events
from transpile.listing import Options
from transpile.machines.solver.interpreter import is_isolable
from transpile.machines.solver.syntax.nodes import Equation


class SolverPlayer:
    def __init__(self, equation: Equation, options: Options) -> None:
        self._equation, self._menu = equation, list(equation.menu)
        # Searches are slow and often fail.
        self._weights = [
            10 if is_isolable(equation, name) else 1 for name in self._menu
        ]

    def begin(self, random: Random) -> tuple[dict[str, Any], list[Form]]:
        setup = draw_inputs(self._equation, random)["setup"]
        display: Form = [random.choice(("ALL", "FIX 0", "FIX 4", "FIX 11"))]
        return setup, [display, *((f"{name}=", NUMBER) for name in self._menu)]

    def act(self, random: Random, events: Events) -> Form:
        if not self._menu:
            return ["ALL"]
        name, choice = random.choice(self._menu), random.random()
        if choice < 0.55:
            return random.choices(self._menu, self._weights)
        if choice < 0.95:
            return f"{name}=", NUMBER
        return [f"{random.choice(('RCL', 'STO'))} {name}"]
