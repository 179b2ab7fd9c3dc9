"""From the text of an equation to its tree."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from lark import Token, v_args
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from transpile.machines.solver.syntax.layout import split_text
from transpile.machines.solver.syntax.mistakes import (
    Slips,
    punctuation_in_name,
)
from transpile.machines.solver.syntax.nodes import Equation, Node
from transpile.machines.solver.syntax.recovery import parse_tokens
from transpile.machines.solver.syntax.scanner import Scanner
from transpile.machines.solver.syntax.vocabulary import FUNCTIONS
from transpile.runtime.solver.memory import entered
from transpile.source import Place, Source, raise_all

LONGEST_NAME = 10
DEEPEST = 100
MOST_TOKENS = 30_000
MOST_VARIABLES = 200
MOST_ERRORS = 20

OPERATOR_KINDS = {
    "MINUS": "-",
    "TIMES": "×",
    "DIVIDE": "÷",
    "UNEQUAL": "<>",
    "AT_MOST": "<=",
    "AT_LEAST": ">=",
}


def parse(source: Source, notes: str = "", most_errors: int = MOST_ERRORS) -> Equation:
    parts, slips = split_text(source), Slips(source, most_errors)
    scanned = Scanner(parts.code, slips).tokens()
    tokens = list(itertools.islice(scanned, MOST_TOKENS + 1))
    if not tokens:
        raise source.error("there is no equation")
    if len(tokens) > MOST_TOKENS:
        cause = f"the equation has more than {MOST_TOKENS:,} names, numbers and signs"
        slips.add(cause, tokens[-1])
        raise slips.as_error()
    if mistake := punctuation_in_name(tokens):
        slips.add(*mistake)
    lines = dict.fromkeys(token.line or 1 for token in tokens)
    places = {line: Place(rank, str(line), line) for rank, line in enumerate(lines)}
    builder = TreeBuilder(slips, places)
    try:
        left, right = builder.transform(parse_tokens(tokens, slips))
    except VisitError as error:
        raise error.orig_exc from None
    raise_all(slips.errors)
    return Equation(
        language="hp17b",
        source=source,
        places=tuple(places.values()),
        notes="\n\n".join(filter(None, (notes, parts.notes))),
        remarks={places[line]: remark for line, remark in parts.remarks.items()},
        left=left,
        right=right,
        variables=_in_order(builder.variables),
        menu=_in_order(builder.menu),
    )


def _in_order(first_seen: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(sorted(first_seen, key=first_seen.__getitem__))


@v_args(inline=True)
class TreeBuilder(Transformer_NonRecursive[Token, Any]):
    """Has a method for each rule of the grammar, and is called in the text's order."""

    def __init__(self, slips: Slips, places: Mapping[int, Place]) -> None:
        super().__init__(visit_tokens=False)
        self.slips = slips
        self.places = places
        self.counters: list[Node] = []
        self.variables: dict[str, int] = {}
        self.menu: dict[str, int] = {}

    def start(
        self, label: Token | None, left: Node, sign: Token | None, right: Node | None
    ) -> tuple[Node, Node]:
        return left, right or Node("NUMBER", left.place)

    def operation(self, left: Node, sign: Token, right: Node) -> Node:
        return self._node(
            OPERATOR_KINDS.get(sign.type, sign.upper()), sign, left, right
        )

    def negation(self, sign: Token, operand: Node) -> Node:
        return self._node("NEGATE", sign, operand)

    def positive(self, sign: Token, operand: Node) -> Node:
        return operand

    def denial(self, word: Token, operand: Node) -> Node:
        return self._node("NOT", word, operand)

    def number(self, digits: Token) -> Node:
        try:
            value = entered(digits)
        except ValueError as problem:
            self.slips.add(str(problem), digits)
            value = Decimal(1)
        return Node("NUMBER", self._place(digits), value=Decimal(value))

    def variable(self, word: Token) -> Node:
        return self._counter(word) or self._named("VARIABLE", word, in_menu=True)

    def get(self, function: Token, word: Token) -> Node:
        return self._counter(word) or self._named("G", word)

    def let(self, function: Token, word: Token, value: Node) -> Node:
        if self._counter(word):
            cause = f"L cannot store in the counter {word}: the effect is not known"
            self.slips.add(cause, word)
        return self._named("L", word, value)

    def solving(self, function: Token, word: Token) -> Node:
        return self._named("S", word, in_menu=True)

    def choice(self, function: Token, *arguments: Node) -> Node:
        return self._node("IF", function, *arguments)

    def call(self, function: Token, *arguments: Node) -> Node:
        kind = "PI" if function.lower() == "π" else function.upper()
        self._check_count(function, len(arguments), FUNCTIONS[kind].arity)
        return self._node(kind, function, *arguments)

    def list_call(self, function: Token, word: Token, *arguments: Node) -> Node:
        kind = function.upper()
        self._check_count(function, len(arguments) + 1, FUNCTIONS[kind].arity + 1)
        return self._node(kind, function, *arguments, name=self._name(word))

    def counter(self, function: Token, word: Token, *limits: Node) -> Token:
        name = self._name(word)
        self.counters.append(
            Node("COUNTER", self._place(word), (), name, refers=limits)
        )
        return function

    def summation(self, function: Token, term: Node) -> Node:
        counter = self.counters.pop()
        total = self._node("Σ", function, *counter.refers, term, name=counter.name)
        total.refers = (counter,)
        return total

    def _counter(self, word: Token) -> Node | None:
        name = word.upper()
        return next((c for c in reversed(self.counters) if c.name == name), None)

    def _named(
        self, kind: str, word: Token, *args: Node, in_menu: bool = False
    ) -> Node:
        name, position = self._name(word), word.start_pos or 0
        self.variables[name] = min(position, self.variables.get(name, position))
        if in_menu:
            self.menu.setdefault(name, position)
        if len(self.variables) > MOST_VARIABLES:
            cause = f"the equation has more than {MOST_VARIABLES} variables"
            self._give_up(cause, word)
        return self._node(kind, word, *args, name=name)

    def _name(self, word: Token) -> str:
        if self.slips.doubts(word):
            return word.upper()
        if len(word) > LONGEST_NAME:
            cause = f"the name '{word[:40]}' has more than {LONGEST_NAME} characters"
            self.slips.add(cause, word)
        elif not word.isprintable():
            self.slips.add(f"'{word}' holds an invisible character", word)
        return word.upper()

    def _node(self, kind: str, token: Token, *args: Node, name: str = "") -> Node:
        node = Node(kind, self._place(token), args, name)
        if node.depth > DEEPEST:
            cause = f"the equation is nested more than {DEEPEST} deep"
            self._give_up(cause, token)
        return node

    def _give_up(self, cause: str, token: Token) -> None:
        self.slips.add(cause, token)
        raise self.slips.as_error()

    def _place(self, token: Token) -> Place:
        return self.places[token.line or 1]

    def _check_count(self, function: Token, given: int, wanted: int) -> None:
        if given != wanted and not (
            self.slips.unbalanced or self.slips.doubts(function)
        ):
            cause = f"{function.upper()} takes {wanted} argument{'s' * (wanted > 1)}"
            hint = "; colons separate them, not commas" if given < wanted else ""
            self.slips.add(f"{cause}, not {given}{hint}", function)
