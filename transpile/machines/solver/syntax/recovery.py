"""Parsing on past a slip, so that one build reports them all.

Each slip is mended in the tokens, and they are parsed again. What could be a mere
consequence of an earlier slip is mended in silence.
"""

from __future__ import annotations

from collections.abc import Collection

from lark import Token, Tree
from lark.exceptions import UnexpectedToken

from transpile.machines.grammar import load_parser
from transpile.machines.solver.syntax.mistakes import (
    OF_CONDITIONS,
    Slips,
    explain_mistake,
    open_brackets,
)

CALLS = frozenset(
    {"FUNCTION", "LIST_FUNCTION", "IF", "LET", "GET", "SOLVING", "SIGMA", "UNKNOWN"}
)
STARTS_OPERAND = CALLS | {"NUMBER", "NAME", "CONSTANT", "LPAR"}


def parse_tokens(tokens: list[Token], slips: Slips) -> Tree[Token]:
    """The tree, which means nothing if there are slips. It may raise them."""
    tokens = [*tokens, Token("$END", "", -1, tokens[-1].line)]
    for rank in reversed(range(len(tokens))):
        if tokens[rank].type == "UNKNOWN":
            _flatten(tokens, rank + 1)
    for _ in range(3 * slips.most):
        parser = load_parser("hp17b").parse_interactive()
        for rank, token in enumerate(tokens):
            try:
                tree: Tree[Token] = parser.feed_token(token)
            except UnexpectedToken as error:
                _mend(tokens, rank, error.expected, slips)
                break
        else:
            return tree
    raise slips.as_error()


def _mend(
    tokens: list[Token], rank: int, expected: Collection[str], slips: Slips
) -> None:
    token, brackets = tokens[rank], open_brackets(tokens[:rank])
    function = _function_of(tokens, brackets[-1]) if brackets else None
    cause, culprit = explain_mistake(tokens, rank, expected)
    is_stray = token.type == "RPAR" and not brackets
    is_unclosed = bool(brackets) and culprit is tokens[brackets[-1]]
    lacks_operand = "NUMBER" in expected and token.type not in ("NOT", "SOLVING")
    lacks_operator = "PLUS" in expected and token.type in STARTS_OPERAND
    is_local = (lacks_operand or lacks_operator) and not is_unclosed
    in_doubt = slips.unbalanced or function is not None and slips.doubts(function)
    follows = slips.doubts(token) or rank > 0 and slips.doubts(tokens[rank - 1])
    if is_unclosed or is_stray:
        if not slips.unbalanced:
            slips.add(cause, culprit)
        slips.unbalanced = True
    elif not follows and (is_local or not in_doubt):
        slips.add(cause, culprit)
    slips.doubt(token, *([function] if function else []))

    if is_stray:
        del tokens[rank]
    elif lacks_operand:
        tokens.insert(rank, _stand_in("NUMBER", "1", token))
    elif is_unclosed:
        tokens.insert(rank, _stand_in("RPAR", ")", token))
    elif lacks_operator:
        tokens.insert(rank, _stand_in("TIMES", "×", token))
    elif function:
        _flatten(tokens, brackets[-1])
    else:
        tokens[rank : rank + 1] = _as_arithmetic(token)


def _function_of(tokens: list[Token], bracket: int) -> Token | None:
    return (
        tokens[bracket - 1] if bracket and tokens[bracket - 1].type in CALLS else None
    )


def _flatten(tokens: list[Token], bracket: int) -> None:
    """Makes a call a sum in brackets, so that slips inside it are still found."""
    flat, is_call = [tokens[bracket]], [False]
    end = bracket + 1
    while is_call and tokens[end].type != "$END":
        token = tokens[end]
        flat += [token] if any(is_call) else _as_arithmetic(token)
        if token.type == "LPAR":
            is_call.append(tokens[end - 1].type in CALLS - {"SOLVING"})
        elif token.type == "RPAR":
            is_call.pop()
        end += 1
    tokens[bracket - 1 : end] = flat


def _as_arithmetic(token: Token) -> list[Token]:
    if token.type in ("NOT", "SOLVING"):
        return []
    is_joint = token.type in OF_CONDITIONS or token.type == "COLON"
    return [_stand_in("PLUS", token, token) if is_joint else token]


def _stand_in(kind: str, text: str, beside: Token) -> Token:
    return Token(kind, str(text), beside.start_pos, beside.line, beside.column)
