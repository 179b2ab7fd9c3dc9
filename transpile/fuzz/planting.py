"""Planting a fault in the running compiler, to see whether the fuzzer finds it."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import CodeType, FunctionType
from typing import Any

from transpile.fuzz.blame import blame
from transpile.fuzz.campaign import RandomPrograms
from transpile.fuzz.difference import Difference
from transpile.fuzz.judge import Judge
from transpile.machines.registry import MACHINES

MOST_PROGRAMS = 500


class CannotPlant(Exception):
    """The code that a fault replaces has changed."""


@dataclass(frozen=True)
class Fault:
    """Code is matched as `ast.unparse` writes it, anywhere in the module's functions.

    So layout, comments and the names of those functions may change freely.
    """

    module: str
    effect: str
    right: str
    wrong: str
    languages: tuple[str, ...] = tuple(MACHINES)

    @property
    def is_shared(self) -> bool:
        return "/" in self.module


@dataclass(frozen=True)
class Catch:
    programs: int
    """How many were tried, this one included."""
    language: str
    difference: Difference
    culprit: str


def hunt(fault: Fault, seed: int, most: int = MOST_PROGRAMS) -> Catch | None:
    """Draws programs of each language in turn, until one shows the fault."""
    judge, languages = Judge(), fault.languages
    for count in range(most):
        number, turn = divmod(count, len(languages))
        case = RandomPrograms(languages[turn], seed, judge).draw(number)
        with planted(fault):
            difference = judge.try_case(case).difference
            culprit = blame(case, difference, judge) if difference else ""
        # A difference that is there anyway proves nothing.
        if difference and not replace(judge).try_case(case).difference:
            return Catch(count + 1, languages[turn], difference, culprit)
    return None


@contextlib.contextmanager
def planted(fault: Fault) -> Iterator[None]:
    """Swaps the code inside the function, so that all who imported it are affected."""
    function, faulty = _faulty_code(fault)
    sound, function.__code__ = function.__code__, faulty
    try:
        yield
    finally:
        function.__code__ = sound


@functools.cache
def _faulty_code(fault: Fault) -> tuple[FunctionType, CodeType]:
    module = importlib.import_module(f"transpile.{fault.module}")
    text = ast.unparse(ast.parse(inspect.getsource(module)))
    paths = [
        path
        for path, definition in _functions(ast.parse(text))
        if fault.right in (ast.get_source_segment(text, definition) or "")
    ]
    if text.count(fault.right) != 1 or len(paths) != 1:
        problem = f"should hold `{fault.right}` once, inside a function"
        raise CannotPlant(f"transpile.{fault.module} {problem}")
    code = compile(text.replace(fault.right, fault.wrong), "<planted>", "exec")
    for name in paths[0]:
        code = next(c for c in code.co_consts if getattr(c, "co_name", "") == name)
    owner: Any = functools.reduce(getattr, paths[0], module)
    return inspect.unwrap(getattr(owner, "fget", owner)), code


def _functions(
    scope: ast.Module | ast.ClassDef,
) -> Iterator[tuple[list[str], ast.FunctionDef]]:
    """Functions and methods, each with the names that lead to it."""
    for node in scope.body:
        if isinstance(node, ast.FunctionDef):
            yield [node.name], node
        elif isinstance(node, ast.ClassDef):
            yield from (([node.name, *path], f) for path, f in _functions(node))
