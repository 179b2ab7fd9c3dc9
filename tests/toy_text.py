"""Reads a program for the toy machine from the text that `ir/printer.py` writes.

Functions whose names start with `run` are the entries. `lift` is a mode, and `int(2)`
is a box.
"""

import ast
import re

from tests import toy
from transpile.ir.builder import apply
from transpile.ir.nodes import (
    Assign,
    Block,
    Branch,
    Call,
    Cell,
    Const,
    Do,
    Function,
    Halt,
    Jump,
    Local,
    Return,
    Switch,
)
from transpile.ir.ops import BOOL, INT, MODE, NONE, Form, Op, touching

PUT = Op(Form.METHOD, "put", NONE, touching(writes="cells"), keeps_omitted=True)
BOX = Op(Form.FUNCTION, "int", INT, boxes=True)
OPS = {
    op.name: op for op in (toy.NOTE, toy.COIN, toy.STOP, toy.MIX, toy.RISKY, PUT, BOX)
}
OPERATORS = {
    kind: Op(Form.INFIX, sign, result, noun=noun, takes_plain=True)
    for kind, sign, result, noun in [
        (ast.Add, "+", INT, "total"),
        (ast.Mult, "*", INT, "product"),
        (ast.Lt, "<", BOOL, ""),
        (ast.Eq, "==", BOOL, ""),
    ]
}
HEADING = re.compile(r"(function|fragment) (\w+)\((.*)\)(?: -> (.*))? at (\w+)")


def read_program(text):
    labels = re.findall(r"(?m)^  (b\d+):$", text)
    blocks = {label: Block(f"part_{label[1:]}", int(label[1:])) for label in labels}
    functions = []
    for line in map(str.strip, text.splitlines()):
        if heading := HEADING.fullmatch(line):
            kind, name, parameters, results, entry = heading.groups("")
            results = tuple(re.findall(r"\w+", results))
            functions.append(Function(name, blocks[entry], values(parameters), results))
            functions[-1].fragment = kind == "fragment"
        elif line.endswith(":"):
            block = blocks[line[:-1]]
        elif exit := read_exit(line, blocks):
            block.exit = exit
        else:
            targets, _, value = line.rpartition(" = ")
            block.statements.append(
                Assign(values(targets), values(value))
                if targets
                else Do(*values(value))
            )
    entries = [each for each in functions if each.name.startswith("run")]
    return toy.program_of(entries, [each for each in functions if each not in entries])


def read_exit(line, blocks):
    match line.split():
        case ["goto", target]:
            return Jump(blocks[target])
        case ["if", *condition, "goto", then, "else", otherwise]:
            return Branch(*values(" ".join(condition)), blocks[then], blocks[otherwise])
        case ["switch", subject, *_, default]:
            cases = re.findall(r"(\d+): (b\d+)", line)
            arms = tuple(((int(number),), blocks[to]) for number, to in cases)
            return Switch(*values(subject), arms, blocks[default])
        case ["return", *results]:
            return Return(values(" ".join(results)))
        case ["halt", *call]:
            return Halt(*values(" ".join(call)))
    return None


def values(text):
    versioned = re.sub(r"(?<=[a-z])\.(?=\d)", "__", text)
    return tuple(map(expression, ast.parse(f"[{versioned}]", mode="eval").body.elts))


def expression(node):
    match node:
        case ast.Constant(value):
            return Const(value)
        case ast.Name(spelled):
            name, _, version = spelled.partition("__")
            return Local(name, MODE if name == "lift" else INT, int(version or 0))
        case ast.Attribute(_, name):
            return Cell(toy.M, name, INT, "cells")
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return apply(OPERATORS[type(sign)], expression(left), expression(right))
        case ast.Call(ast.Attribute(_, name), args, keywords):
            named = {each.arg: expression(each.value) for each in keywords}
            return apply(OPS[name], toy.M, *map(expression, args), **named)
        case ast.Call(ast.Name(name), args) if name in OPS:
            return apply(OPS[name], *map(expression, args))
        case ast.Call(ast.Name(name), args):
            return Call(name, tuple(map(expression, args)), INT)
    raise ValueError(f"the toy machine has no {ast.unparse(node)}")
