"""The way through for a port: the compiler's own passes, with a family's between."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from types import ModuleType

from transpile.analysis.graphs import all_blocks, blocks_of
from transpile.analysis.references import callees
from transpile.compiler import PASSES
from transpile.emit.runtime import runtime_names
from transpile.emit.shared import SharedRuntime
from transpile.ir.names import Namespace, reserved_names
from transpile.ir.nodes import (
    Call,
    Const,
    Expr,
    Function,
    Global,
    Local,
    Program,
    Transfer,
)
from transpile.ir.walk import changed, nodes_of, rename, set_nodes
from transpile.listing import Listing, Options
from transpile.machines.registry import MACHINES
from transpile.port.draft import Draft, Numbers
from transpile.port.idioms import with_idioms
from transpile.port.localise import STATE
from transpile.port.rewriting import mentions, rewrite_program
from transpile.port.text import GAME, OWN_IMPORTS, port_text
from transpile.structure.program import structure

FILE = "<port>"
FRAME_NAMES = {*OWN_IMPORTS, GAME, STATE.name, STATE.type}
_runtimes: dict[str, ModuleType] = {}


@dataclass(frozen=True)
class Port:
    text: str
    runtime: SharedRuntime | None
    """The file that must lie beside it, if it needs one."""
    draft: Draft
    calls: tuple[str, ...] = ()
    """How its functions are called, if it does nothing when it is run."""

    def load(self) -> ModuleType:
        """The very text, on the very runtime file."""
        if self.runtime:
            name, text = self.runtime.name, self.runtime.text
            if text not in _runtimes:
                _runtimes[text] = _module(name, text, f"<{name}>")
            sys.modules[name] = _runtimes[text]
        return _module("transpile_port", self.text, FILE)


def make_port(listing: Listing, options: Options, numbers: Numbers) -> Port:
    machine = MACHINES[listing.language]
    if not (porter := machine.porter()):
        raise listing.source.error(f"listings for the {machine.title} have no ports")
    draft = porter.draft(listing, options, numbers)
    program, own = draft.program, draft.passes()
    program.driver = Const(None)
    _avoid_clashes(program)
    for stage in "lower", *PASSES:
        if stage == "naming":
            _avoid_clashes(program)
        for run_pass in (*PASSES.get(stage, ()), *own.get(stage, ())):
            run_pass(program)
    for function in program.functions:
        _share_name(function)
    functions = structure(program)
    for each in functions:
        each.code = with_idioms(each.code, draft.as_type)
    draft.polish(functions)
    text, runtime, calls = port_text(listing, draft, functions)
    return Port(text, runtime, draft, calls)


def _avoid_clashes(program: Program) -> None:
    """The listing may have names that only a port's runtime or imports use."""
    taken = runtime_names(program.runtime) | FRAME_NAMES
    names = Namespace(reserved_names(program) | taken)
    new = {f.name: names.claim(f.name) for f in program.functions if f.name in taken}
    used = {e.name for e in mentions(all_blocks(program)) if isinstance(e, Global)}
    modules = used & OWN_IMPORTS.keys()

    def change(expr: Expr) -> Expr:
        match expr:
            case Call(name) if name in new:
                return changed(expr, function=new[name])
            case Global(name) if name in new:
                return changed(expr, name=new[name])
            case Local(name) if name in modules:
                return changed(expr, name=f"{name}_")
        return expr

    rewrite_program(program, change)
    for function in program.functions:
        function.name = new.get(function.name, function.name)
    for block in all_blocks(program):
        if isinstance(block.exit, Transfer) and block.exit.function in new:
            block.exit = changed(block.exit, function=new[block.exit.function])


def _share_name(function: Function) -> None:
    """`area` and not `area_`, in a function `area` that does not refer to itself."""
    name, blocks = function.name, blocks_of(function)
    parts = list(mentions(blocks))
    locals_ = {part for part in parts if isinstance(part, Local)}
    taken = {part.name for part in parts if isinstance(part, Local | Global)}
    if name not in taken.union(callees(function)):
        clashing = (v for v in locals_ - {*function.parameters} if v.name == f"{name}_")
        names = {local: changed(local, name=name) for local in clashing}
        for block in blocks:
            set_nodes(block, [rename(node, names) for node in nodes_of(block)])


def _module(name: str, text: str, file: str) -> ModuleType:
    # Dataclasses look for their module as they are defined.
    module = sys.modules[name] = ModuleType(name)
    exec(compile(text, file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    return module
