"""What a LOAD or MERGE of a program can bring, as the listing alone tells."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from transpile.machines.basic.constants import constant_whole
from transpile.machines.basic.syntax import nodes as s
from transpile.machines.basic.syntax.walk import statements_of, walk
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.jumps import NO_START_LINE, PAST_ALL_LINES, SAVED_GAME
from transpile.source import Place


def is_about_program(statement: object, *keywords: str) -> TypeGuard[s.TapeCommand]:
    return (
        isinstance(statement, s.TapeCommand)
        and statement.keyword in keywords
        and statement.kind in ("", "LINE")
    )


def may_name(command: s.TapeCommand, program: s.BasicProgram) -> bool:
    name = command.name.value[:10] if isinstance(command.name, s.Text) else ""
    return not name or program.name == name.ljust(10)


def loadable(
    listing: s.BasicListing, running: s.BasicProgram, command: s.TapeCommand
) -> dict[int, s.BasicProgram | None]:
    """By the number that the runtime gives for each. None is one that has been saved
    since: for LOAD, the running program; for MERGE, variables alone.
    """
    named = {
        program.block: program
        for program in listing.programs
        if program.block is not None and may_name(command, program)
    }
    later = {at: each for at, each in named.items() if at > (running.block or 0)}
    is_known = isinstance(command.name, s.Text)
    found: dict[int, s.BasicProgram | None] = {
        **(later if is_known and later else named)
    }
    if command.keyword == "LOAD":
        starts = _saved_starts(running, listing.dialect.numbers)
        return found | {SAVED_GAME + line: None for line in starts}
    # The ROM loses its place if the running line is replaced.
    own = (
        line
        for line in running.lines
        if any(each is command for each in line.statements)
    )
    number = next((line.number for line in own), None)
    usable = {
        key: file
        for key, file in found.items()
        if file
        and number not in _numbers(file)
        and not _returns_into_rem(running, file)
    }
    return {**usable} or {SAVED_GAME: None}


def _numbers(program: s.BasicProgram) -> set[int]:
    return {line.number for line in program.lines}


def _returns_into_rem(old: s.BasicProgram, new: s.BasicProgram) -> bool:
    """Whether RETURN or NEXT may count the colons of a new REM, and run its text."""
    remarks = {
        place.position[0]
        for place, each in statements_of(new)
        if isinstance(each, s.Rem) and (":" in each.text or "THEN" in each.text)
    }
    return any(
        isinstance(each, s.For)
        or (isinstance(each, s.Command) and each.keyword == "GO SUB")
        for place, each in statements_of(old)
        if place.position[0] in remarks
    )


def line_after_merge(
    old: s.BasicProgram, new: s.BasicProgram, merge: Place
) -> Place | None:
    """Where the end of the MERGE's own line leads. The ROM has already looked up the
    next line, so it passes over all that MERGE puts before that or in its place.
    """
    replaced = _numbers(new)
    rest = itertools.dropwhile(lambda line: merge not in line.places, old.lines)
    kept = (line for line in list(rest)[1:] if line.number not in replaced)
    return next((line.places[0] for line in kept), None)


def _saved_starts(program: s.BasicProgram, maths: Maths) -> Iterator[int]:
    for _, statement in statements_of(program):
        if not is_about_program(statement, "SAVE"):
            continue
        if not statement.arguments:
            yield NO_START_LINE
            continue
        for value in _values_of(statement.arguments[0], program):
            if (line := constant_whole(value, maths)) is None:
                yield from (n for n in program.search_keys if n < PAST_ALL_LINES)
                yield from (PAST_ALL_LINES, NO_START_LINE)
            else:
                yield line if line < PAST_ALL_LINES else NO_START_LINE


def _values_of(node: s.Expression, program: s.BasicProgram) -> list[s.Expression]:
    """For a variable that only LET sets, what it is set to. Else the node itself."""
    if not isinstance(node, s.Variable):
        return [node]
    statements = [statement for _, statement in statements_of(program)]
    setters = (n for each in statements for n in walk(each) if _may_set(n, node))
    if any(setters) or any(each.name == node.name for each in program.variables):
        return [node]
    lets = (each for each in statements if isinstance(each, s.Let))
    return [let.value for let in lets if let.target == node] or [node]


def _may_set(node: object, variable: s.Variable) -> bool:
    """In another way than by LET."""
    match node:
        case s.For(name):
            return name == variable.name
        case s.Read(targets):
            return variable in targets
        case s.Ask(target=target):
            return target == variable
    return is_about_program(node, "MERGE")


def merged(old: s.BasicProgram, new: s.BasicProgram) -> s.BasicProgram:
    """Of its bytes only their greatest number is right. The runtime merges its own."""
    lines = list(old.lines)
    for line in new.lines:
        later = (n for n, each in enumerate(lines) if each.number >= line.number)
        index = next(later, len(lines))
        replaces = index < len(lines) and lines[index].number == line.number
        lines[index : index + replaces] = [line]
    if lines == list(old.lines):
        return old
    return replace(old, lines=tuple(lines), stored=old.stored + new.stored)


def tape_method(command: s.TapeCommand) -> str:
    """That of the computer which carries the command out."""
    what = {"CODE": "code", "SCREEN$": "code", "DATA": "array"}.get(
        command.kind, "program"
    )
    if (command.keyword, what) == ("LOAD", "array"):
        what = "strings" if command.array.endswith("$") else "numbers"
    return f"{command.keyword.lower()}_{what}"


def list_operands(command: s.Command) -> tuple[s.Expression, ...]:
    """The first line of LIST or LLIST and then the stream, as far as they are given."""
    streams = [stream for control in command.controls for stream in control.arguments]
    return (*(command.arguments or [s.Numeral("0")] * len(streams)), *streams)


def measures_variables(listing: s.BasicListing) -> bool:
    """Whether it may show the very number of bytes that they take."""
    maths, addresses = listing.dialect.numbers, listing.dialect.memory.size_addresses
    programs = listing.programs
    nodes = (
        n for each in programs for _, root in statements_of(each) for n in walk(root)
    )
    free = s.Function("FREE")
    return any(
        node == free or constant_whole(node, maths) in addresses
        for node in nodes
        if isinstance(node, (s.Numeral, s.Function))
    )


def counters_of(listing: s.BasicListing) -> str:
    """The letters of all FOR variables, unless each FOR is to tell of its own."""
    if measures_variables(listing):
        return ""
    programs = listing.programs
    statements = [each for program in programs for _, each in statements_of(program)]
    saved = [variable for program in programs for variable in program.variables]
    loops = (n for n in (*statements, *saved) if isinstance(n, s.For | s.SavedLoop))
    return "".join(sorted({loop.name for loop in loops}))
