"""Building the syntax tree as the parser reduces, with the ROM's checks of types."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from lark import Token, Transformer, v_args

from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.coded import Refusal

# Python itself refuses 200 nested brackets, and a level here can take two of them.
DEEPEST = 80
# A further term of a sum needs no bracket, so there may be 200 of them.
TERM_DEPTH = 0.4
SUMS = ("+", "-")
TAKES_STRING = frozenset(
    {"CODE", "LEN", "VAL", "VAL$", "CAT", "ERASE", "FORMAT", "MOVE"}
)
ARITHMETIC = frozenset({"^", "*", "/", "-", "OR"})


@dataclass(frozen=True)
class Term:
    """An expression, with what is needed to check it and to point at it."""

    node: s.Expression
    offset: int
    depth: float = 0
    bare: bool = False
    """It starts with a variable's name, and no bracket."""


def _offset(token: Token) -> int:
    return token.start_pos or 0


def _over(node: s.Expression, offset: int, parts: Iterable[Term]) -> Term:
    depth = 1 + max((part.depth for part in parts), default=0)
    if depth > DEEPEST:
        raise Refusal(f"an expression may be at most {DEEPEST} operations deep", offset)
    return Term(node, offset, depth)


def _typed(term: Term, string: bool, user: str) -> s.Expression:
    if s.is_string(term.node) != string:
        wanted, found = ("string", "number") if string else ("number", "string")
        raise Refusal(f"{user} needs a {wanted} here, not a {found}", term.offset)
    return term.node


def _numbers(terms: Iterable[Term], user: str) -> tuple[s.Expression, ...]:
    return tuple(_typed(term, False, user) for term in terms)


def _letter(name: Token, what: str) -> str:
    if len(name.removesuffix("$")) > 1:
        raise Refusal(f"the name of {what} must be one letter", _offset(name))
    return str(name)


def _tested(node: s.Expression) -> s.Expression:
    match node:
        case s.Operation("AND" | "OR" as word, left, right) if not s.is_string(left):
            return s.Operation(word, _tested(left), _tested(right), tested=True)
        case s.Function("NOT", (inner,)):
            return s.Function("NOT", (_tested(inner),))
    return node


def _terms(children: Iterable[Any]) -> list[Term]:
    return [child for child in children if isinstance(child, Term)]


@v_args(inline=True)
class Expressions(Transformer[Token, Any]):
    """The callbacks for the rules from `expression` down."""

    def _word(self, token: Token) -> Token:
        return token

    constant_word = screen_word = _word

    def numeral(self, token: Token) -> Term:
        return Term(token.value, _offset(token))

    def text(self, token: Token) -> Term:
        return Term(s.Text(str(token)), _offset(token))

    def variable(self, name: Token) -> Term:
        if name.endswith("$"):
            node = s.StringVariable(_letter(name, "a string"))
            return Term(node, _offset(name), bare=True)
        return Term(s.Variable(str(name)), _offset(name), bare=True)

    def parenthesis(self, term: Term) -> Term:
        return replace(term, bare=False)

    def plus(self, _sign: Token, term: Term) -> Term:
        return replace(term, bare=False)

    def operation(self, left: Term, operator: Token, right: Term) -> Term:
        string = s.is_string(left.node) and operator not in ARITHMETIC
        node = s.Operation(
            str(operator),
            _typed(left, string, operator),
            _typed(right, string and operator != "AND", operator),
        )
        if operator in SUMS and getattr(left.node, "operator", "") in SUMS:
            left = replace(left, depth=left.depth - 1 + TERM_DEPTH)
        return replace(_over(node, left.offset, (left, right)), bare=left.bare)

    def function(self, name: Token, *children: Term | Token) -> Term:
        terms = _terms(children)
        string = name in TAKES_STRING or (
            name.type == "USR" and s.is_string(terms[0].node)
        )
        arguments = tuple(_typed(term, string, name) for term in terms)
        site = name.line if name == "INKEY$" and name.line else 0
        return _over(s.Function(str(name), arguments, site), _offset(name), terms)

    def fn_call(self, name: Token, terms: tuple[Term, ...] = ()) -> Term:
        node = s.FnCall(_letter(name, "an FN"), tuple(term.node for term in terms))
        return _over(node, _offset(name), terms)

    def expressions(self, *terms: Term) -> tuple[Term, ...]:
        return terms

    subscripts = span = expressions

    def subscripted(self, base: Term, items: tuple[Any, ...]) -> Term:
        """An item is a term, the two ends of a span, or None for all of a string."""
        items = tuple(item or (None, None) for item in items)
        parts = tuple(map(self._subscript, items))
        node: s.Expression
        if base.bare and isinstance(base.node, s.Variable):
            node = self._element(base.node.name, parts, base.offset)
        elif not s.is_string(base.node):
            raise Refusal("an operator is missing before the bracket", base.offset)
        elif base.bare and base.depth == 0 and isinstance(base.node, s.StringVariable):
            node = replace(base.node, subscripts=parts)
        elif len(parts) == 1:
            node = s.Slice(base.node, parts[0])
        else:
            raise Refusal("a slice takes one subscript or one TO", items[0].offset)
        inner = _terms(itertools.chain(items, *(i for i in items if type(i) is tuple)))
        return replace(_over(node, base.offset, (base, *inner)), bare=base.bare)

    def _subscript(self, item: Term | tuple[Term | None, ...]) -> s.Expression | s.Span:
        if isinstance(item, Term):
            return _typed(item, False, "a subscript")
        return s.Span(*(_typed(end, False, "a slice") if end else None for end in item))

    def _element(
        self, name: str, parts: tuple[s.Expression | s.Span, ...], offset: int
    ) -> s.Element:
        if len(name) > 1:
            raise Refusal(f"{name} is no function, and an array has one letter", offset)
        subscripts = tuple(part for part in parts if not isinstance(part, s.Span))
        if len(subscripts) < len(parts):
            raise Refusal("only a string can be sliced", offset)
        return s.Element(name, subscripts)


@v_args(inline=True)
class Statements(Expressions):
    """The callbacks for a whole line. It becomes a flat list of statements."""

    colours = group = tape_kind = Expressions.expressions

    def start(self, *groups: tuple[s.Statement, ...]) -> list[s.Statement]:
        return list(itertools.chain(*groups))

    def guard(self, condition: Term) -> s.If:
        return s.If(_tested(_typed(condition, False, "IF")))

    def empty(self) -> s.Empty:
        return s.Empty()

    def command(self, word: Token, *children: Any) -> s.Command:
        terms = _terms(children)
        arguments = tuple(
            _typed(term, word in TAKES_STRING or (word, n) == ("OPEN #", 1), word)
            for n, term in enumerate(terms)
        )
        controls = children[0] if len(children) > len(terms) else ()
        if isinstance(controls, s.Control):
            controls = (controls,)
        return s.Command(str(word), arguments, controls)

    def worded(self, *children: Term | Token) -> s.Command:
        """A statement whose keyword is several words: ON ERR GO TO, RESET #."""
        keyword = " ".join(each for each in children if isinstance(each, Token))
        return s.Command(keyword, _numbers(_terms(children), keyword))

    def disk(self, word: Token, name: Term, *_ignored: object) -> s.Command:
        """What follows the comma is for the device, and none is attached."""
        return self.command(word, name)

    def reset_all(self) -> s.Command:
        return s.Command("RESET")

    def sound(self, *terms: Term) -> s.Command:
        return s.Command("SOUND", _numbers(terms, "SOUND"))

    def delete(self, first: Term | None, last: Term | None) -> s.Command:
        ends = zip((first, last), ("1", "9999"), strict=True)
        lines = (_typed(it, False, "DELETE") if it else s.Numeral(n) for it, n in ends)
        return s.Command("DELETE", tuple(lines))

    def ask(self, _word: Token, target: Term) -> s.Input:
        return s.Input((s.Ask(self._target(target)),))

    def let(self, target: Term, value: Term) -> s.Let:
        string = s.is_string(target.node)
        return s.Let(self._target(target), _typed(value, string, "LET"))

    def for_(self, name: Token, start: Term, limit: Term, step: Term | None) -> s.For:
        bounds = _numbers(_terms((start, limit, step)), "FOR")
        return s.For(_letter(name, "a FOR variable"), *bounds)

    def next(self, name: Token) -> s.Next:
        return s.Next(_letter(name, "a FOR variable"))

    def dim(self, name: Token, sizes: tuple[Term, ...]) -> s.Dim:
        return s.Dim(_letter(name, "an array"), _numbers(sizes, "DIM"))

    def read(self, *targets: Term) -> s.Read:
        return s.Read(tuple(map(self._target, targets)))

    def data(self, items: tuple[Term, ...]) -> s.Data:
        return s.Data(tuple(item.node for item in items))

    def def_fn(self, name: Token, *children: Any) -> s.DefFn:
        *parameters, body = children
        return s.DefFn(
            _letter(name, "an FN"),
            tuple(_letter(parameter, "a parameter") for parameter in parameters),
            _typed(body, name.endswith("$"), f"DEF FN {name}"),
        )

    def rem(self, remark: Token) -> s.Rem:
        return s.Rem(str(remark))

    def colour(self, word: Token, *children: Term | Token) -> s.Control:
        return s.Control(str(word), _numbers(_terms(children), word))

    stream = position = colour

    def print_items(self, *items: Any) -> tuple[s.PrintItem, ...]:
        return tuple(map(self._item, items))

    def print(self, items: tuple[s.PrintItem, ...]) -> s.Print:
        return s.Print("PRINT", items)

    def lprint(self, items: tuple[s.PrintItem, ...]) -> s.Print:
        return s.Print("LPRINT", items)

    def input(self, *items: Any) -> s.Input:
        return s.Input(
            tuple(
                (
                    s.Ask(self._target(item))
                    if isinstance(item, Term) and item.bare
                    else self._item(item)
                )
                for item in items
            )
        )

    def input_line(self, target: Term) -> s.Ask:
        _typed(target, True, "INPUT LINE")
        return s.Ask(self._target(target), line=True)

    def bracketed(self, items: tuple[s.PrintItem, ...]) -> s.Bracketed:
        return s.Bracketed(items)

    def tape_command(
        self, word: Token, name: Term, rest: tuple[Any, ...] = ("",)
    ) -> s.TapeCommand:
        kind = str(rest[0])
        arguments = _numbers(_terms(rest), kind)
        if (word == "MERGE" and kind) or (kind == "LINE" and word != "SAVE"):
            raise Refusal(f"{word} does not go with {kind}", _offset(rest[0]))
        if (word, kind) == ("SAVE", "CODE") and len(arguments) < 2:
            raise Refusal("SAVE CODE needs a start and a length", _offset(rest[0]))
        array = _letter(rest[1], "an array") if kind == "DATA" else ""
        return s.TapeCommand(
            str(word), _typed(name, True, word), kind, arguments, array
        )

    def _item(self, item: Any) -> Any:
        if isinstance(item, Token):
            return s.Separator(str(item))
        return item.node if isinstance(item, Term) else item

    def _target(self, term: Term) -> s.Target:
        if not isinstance(term.node, s.Target):
            raise Refusal("INPUT prints this only if it is in brackets", term.offset)
        return term.node
