"""Saying why an equation is refused."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence

from lark import Token

from transpile.source import ListingError, Source, raise_all

FORMS = {
    "IF": "IF takes 3 arguments: IF(condition:then:otherwise)",
    "LET": "L takes 2 arguments: L(variable:value)",
    "GET": "G takes 1 argument: G(variable)",
    "SOLVING": "S takes 1 argument: S(variable)",
    "SIGMA": "Σ takes 5 arguments: Σ(counter:first:last:step:term)",
    "LIST_FUNCTION": "the first argument is the name of a list",
}
OF_CONDITIONS = frozenset(
    {"EQUALS", "UNEQUAL", "AT_MOST", "AT_LEAST", "LESS", "GREATER"}
    | {"AND", "OR", "XOR", "NOT", "SOLVING"}
)
# From print. Taken as letters of a name, they would quietly give a wrong result.
FOREIGN_SIGNS = {
    "²": "write ^2 for ²",
    "³": "write ^3 for ³",
    **dict.fromkeys("⁰¹⁴⁵⁶⁷⁸⁹⁻ⁿˣ↑ˆ＾", "write ^ for a power"),
    **dict.fromkeys("½⅓⅔¼¾", "write a fraction with ÷"),
    "√": "write SQRT( ) for √",
    "±": "write + or -: an equation has one result",
    **dict.fromkeys("＋（）＝：＜＞≈≡", "write the plain sign"),
    **dict.fromkeys("·⋅∙•✕⨯∗＊", "write × to multiply"),
    **dict.fromkeys("‐‒―﹣－", "write - to subtract"),
    **dict.fromkeys("∕⁄／", "write ÷ to divide"),
}


class Slips:
    """The errors found in an equation so far. When it has the most, it raises them."""

    def __init__(self, source: Source, most: int) -> None:
        self.source = source
        self.most = most
        self.errors: list[ListingError] = []
        self.unbalanced = False
        """A bracket is missing or stray, so which arguments belong where is a guess."""
        self._doubted: set[int | None] = set()

    def add(self, cause: str, token: Token) -> None:
        self.doubt(token)
        self.errors.append(self.source.error(cause, token.line or 1, token.column or 1))
        if len(self.errors) >= self.most:
            raise self.as_error()

    def doubt(self, *tokens: Token) -> None:
        """Marks tokens at which another error may only follow from an earlier one."""
        self._doubted.update(token.start_pos for token in tokens)

    def doubts(self, token: Token) -> bool:
        return token.start_pos in self._doubted

    def as_error(self) -> ListingError:
        try:
            raise_all(self.errors)
        except ListingError as error:
            return error
        raise AssertionError("there is no slip")


def foreign_sign(name: str) -> tuple[int, str] | None:
    """Where a name holds what was surely meant as an operator, and what to write."""
    if entity := re.search(r"&#?\w+;", name):
        return entity.start(), f"write the sign itself for {entity[0]}"
    if name.startswith("|") and name.count("|") > 1:
        return 0, "write ABS( ) for | |"
    for offset, character in enumerate(name):
        if character in FOREIGN_SIGNS:
            return offset, FOREIGN_SIGNS[character]
        if character in "[{" and (offset == 0 or not {"]", "}"} & set(name[offset:])):
            return offset, "only round brackets group"
    return None


def punctuation_in_name(tokens: Sequence[Token]) -> tuple[str, Token] | None:
    """A name may end in `!` or `.`, but one that does so just once was not meant to."""
    uses = Counter(token.upper() for token in tokens if token.type == "NAME")
    last = tokens[-1]
    if last[-1] in ".,;" and uses[last.upper()] == 1 and uses[last[:-1].upper()]:
        return f"'{last}' would not be the variable {last[:-1]}", last
    depth = 0
    for name, sign in itertools.pairwise(tokens):
        depth += (name.type == "LPAR") - (name.type == "RPAR")
        is_glued = (name.start_pos or 0) + len(name) == sign.start_pos
        is_test = depth and is_glued and sign.type == "EQUALS"
        if is_test and name.endswith("!") and uses[name.upper()] == 1:
            return "write <> for !=, or a blank after a name that ends in !", name
    return None


def explain_mistake(
    tokens: Sequence[Token], rank: int, expected: Collection[str]
) -> tuple[str, Token]:
    """Why the token of that rank is refused, and the token to point at."""
    before, token = tokens[:rank], tokens[rank]
    brackets = open_brackets(before)
    if token.type == "$END":
        if brackets:
            return "this bracket is never closed", before[brackets[-1]]
        return f"the equation ends after '{before[-1]}'", before[-1]
    if token.type == "RPAR" and not brackets:
        return "this bracket closes none", token
    counts = Counter(each.type for each in tokens)
    unbalanced = counts["LPAR"] > counts["RPAR"]
    if unbalanced and brackets and token.type in ("EQUALS", "COLON"):
        return f"this bracket is not closed before '{token}'", before[brackets[-1]]
    function = before[brackets[-1] - 1].type if brackets and brackets[-1] else ""
    return _cause(before, token, expected, function, nested=bool(brackets)), token


def _cause(
    before: Sequence[Token],
    token: Token,
    expected: Collection[str],
    function: str,
    nested: bool,
) -> str:
    if "NUMBER" in expected:
        if token.type in ("NOT", "SOLVING"):
            return "a condition stands only as the first argument of IF"
        return f"a number, a name or a bracket is missing before '{token}'"
    if "PLUS" in expected and token.type in ("NUMBER", "NAME", "LPAR"):
        return _missing_operator(before[-1], token)
    if "LESS" in expected and not _ends_argument(before) and function == "IF":
        return "the first argument of IF is a condition, such as A<>0"
    if token.type == "EQUALS" and not nested:
        return "an equation has one equals sign; start a line of notes with ;"
    if token.type in OF_CONDITIONS:
        return "a condition stands only as the first argument of IF"
    if function in FORMS:
        return FORMS[function]
    if token.type == "COLON":
        return "a colon stands only between a function's arguments, or after the name"
    return f"'{token}' cannot follow '{before[-1]}'"


def _missing_operator(previous: Token, token: Token) -> str:
    if misfit := foreign_sign(token):
        return misfit[1]
    if token.startswith((",", ";")):
        return "colons separate arguments, and a number has a point but no commas"
    cause = f"an operator is missing before '{token[:20]}'"
    if token.line != previous.line or previous.type == token.type == "NAME":
        return f"{cause}; start a line of notes with ;"
    return f"{cause}: nothing multiplies by implication"


def open_brackets(tokens: Sequence[Token]) -> list[int]:
    ranks = []
    for rank, token in enumerate(tokens):
        if token.type == "LPAR":
            ranks.append(rank)
        elif token.type == "RPAR" and ranks:
            ranks.pop()
    return ranks


def _ends_argument(tokens: Sequence[Token]) -> bool:
    """Whether a colon has come since the innermost open bracket."""
    depth = 0
    for token in reversed(tokens):
        depth += (token.type == "RPAR") - (token.type == "LPAR")
        if depth < 0 or (depth == 0 and token.type == "COLON"):
            break
    return depth == 0
