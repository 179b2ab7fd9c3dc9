"""The variables that the machine may look for by name, which must stay fields.

A text for VAL or INPUT can name another only if `current.py` finds it up to date.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from transpile.analysis.graphs import reachable
from transpile.machines.basic.analysis.flow import Flow
from transpile.machines.basic.analysis.steps import Step
from transpile.machines.basic.constants import constant
from transpile.machines.basic.loading import tape_method
from transpile.machines.basic.lower.functions import is_val
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import Node, variable_of, walk

DATA, TYPED = "DATA", "INPUT"
Origin = str | s.Text
"""Of a string: a variable, an FN, a literal, or one of the two above."""


class Exposure:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._nodes = [node for unit in flow.units for node in unit.nodes]
        tapes = [at.action for at in flow.steps if isinstance(at.action, s.TapeCommand)]
        self.is_total = bool(flow.handlers) or any(map(_takes_variables, tapes))
        """A handler can follow any statement, and SAVE takes all the variables."""
        origins = self._evaluated()
        self.takes_formulas = TYPED in origins
        """Whether VAL may be given a text that is not in the listing."""
        texts = " ".join(each.value for each in origins if isinstance(each, s.Text))
        self._words = set(re.findall("[a-z][a-z0-9]*", texts.lower()))
        bodies = (walk(node) for node in self._nodes if isinstance(node, s.DefFn))
        self._tabulates = self.takes_formulas and (
            any(_evaluated_variable(node) for body in bodies for node in body)
            or any(map(self._repeats, flow.steps))
        )

    @property
    def asks_for_numbers(self) -> bool:
        asked = (node.target for node in self._nodes if isinstance(node, s.Ask))
        return not all(map(s.is_string, asked))

    @property
    def calls_functions(self) -> bool:
        return self.takes_formulas or bool(self._words)

    @property
    def looks_at_memory(self) -> bool:
        """Whether it could tell if the program's own bytes were not there."""
        return self.calls_functions or any(map(_looks_at_memory, self._nodes))

    def has(self, name: str) -> bool:
        """Of a name such as "b", "b$" or "b()"."""
        is_in_formula = self._tabulates and len(name) == 1
        return self.is_total or is_in_formula or name.rstrip("$()") in self._words

    def _repeats(self, step: Step) -> bool:
        """Whether it may take the VAL of one text again, as a function plotter does."""
        names = {*filter(None, map(_evaluated_variable, step.nodes))}

        def onward(at: Step) -> list[Step]:
            if not names.isdisjoint(map(variable_of, at.targets)):
                return []
            return self._flow.next_in_time(at)

        return bool(names) and step in reachable(onward(step), onward)

    def answers(self) -> set[str]:
        """Constants that only an answer could name: `LET yes=1: INPUT "More? ";a`."""
        if not self.asks_for_numbers:
            return set()
        counts = Counter(n.name for n in self._nodes if isinstance(n, s.Variable))
        names = set()
        for step in self._flow.steps:
            match step.action:
                case s.Let(s.Variable(name), value) if counts[name] == 1:
                    if constant(value, step.unit.dialect.numbers) is not None:
                        names.add(name)
        return names

    def _evaluated(self) -> set[Origin]:
        """All that can flow into a VAL."""
        feeds: dict[Origin, list[Origin]] = defaultdict(list)
        for node in self._nodes:
            for target, origin in _flows(node):
                feeds[target].append(origin)
        for unit in self._flow.units:
            for saved in unit.program.variables:
                feeds[saved.name].append(TYPED)
        vals = (n for n in self._nodes if isinstance(n, s.Function) and is_val(n))
        texts = (origin for val in vals for origin in _origins(val.arguments[0]))
        return reachable(texts, feeds.__getitem__)


def _evaluated_variable(node: Node) -> str | None:
    match node:
        case s.Function("VAL", (s.StringVariable(name, ()),)):
            return name
    return None


def _looks_at_memory(node: Node) -> bool:
    match node:
        case s.Function("PEEK" | "USR") | s.Command(
            "POKE" | "LIST" | "LLIST" | "DELETE"
        ):
            return True
    return isinstance(node, s.TapeCommand)


def _takes_variables(command: s.TapeCommand) -> bool:
    return command.keyword != "LOAD" and not tape_method(command).endswith("code")


def _flows(node: Node) -> Iterator[tuple[str, Origin]]:
    match node:
        case s.Let(target, value):
            yield from ((variable_of(target), origin) for origin in _origins(value))
        case s.Ask(target):
            yield variable_of(target), TYPED
        case s.Read(targets):
            yield from ((variable_of(target), DATA) for target in targets)
        case s.Data():
            yield from ((DATA, origin) for origin in _origins(node))
        case s.DefFn(name, _, body):
            yield from ((f"FN {name}", origin) for origin in _origins(body))
        case s.FnCall(_, arguments):
            yield from (("FN", o) for each in arguments for o in _origins(each))
    if isinstance(node, s.DefFn):
        yield from ((parameter, "FN") for parameter in node.parameters)


def _origins(root: Node) -> Iterator[Origin]:
    for node in walk(root):
        match node:
            case s.Text():
                yield node
            case s.StringVariable(name):
                yield name
            case s.FnCall(name):
                yield f"FN {name}"
