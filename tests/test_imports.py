"""Who may import whom: the interpreters stay independent, the back end general."""

import ast
import graphlib
import inspect
import re
import sys
from pathlib import Path

import pytest

import transpile

PACKAGE = Path(transpile.__file__).parent
BACK_END = ("analysis", "ir", "passes", "structure", "emit")


def path_of(module):
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def nodes_that_run(node):
    yield node
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from nodes_that_run(child)


def imported_by(path):
    for node in nodes_that_run(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield node.module
            if node.module.startswith("transpile"):
                inner = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (module for module in inner if path_of(module).exists())


def reached_from(module):
    reached = [module]
    for current in reached:
        reached += {
            name
            for name in imported_by(path_of(current))
            if name.startswith("transpile.") and name not in reached
        }
    return reached


def sources_in(*folders):
    return [path for name in folders for path in (PACKAGE / name).rglob("*.py")]


@pytest.mark.parametrize("language", transpile.MACHINES)
@pytest.mark.parametrize("part", ["interpreter", "parser"])
def test_interpreters_and_parsers_use_nothing_of_the_compiler(language, part):
    home = inspect.getmodule(getattr(transpile.MACHINES[language], part)())
    reached = reached_from(home.__name__)
    forbidden = {*BACK_END, "compiler", "lower"}
    assert [name for name in reached if forbidden & set(name.split("."))] == []


def test_no_import_cycle():
    graph = {
        path: {path_of(name) for name in imported_by(path) if "transpile" in name}
        - {path}
        for path in sources_in(".")
    }
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(graph)


def test_the_back_end_names_no_machine():
    machine = re.compile("|".join(transpile.MACHINES), re.IGNORECASE)
    texts = {path: path.read_text(encoding="utf-8") for path in sources_in(*BACK_END)}
    assert [path for path, text in texts.items() if machine.search(text)] == []


def test_the_runtime_needs_only_the_standard_library():
    assert {
        name
        for path in sources_in("runtime")
        for name in imported_by(path)
        if name.split(".")[0] not in sys.stdlib_module_names
        and not name.startswith("transpile.runtime")
    } == set()


def test_the_basic_family_imports_no_dialect():
    dialects = [folder.name for folder in (PACKAGE / "runtime/basic").glob("[a-z]*/")]
    shared = [
        path
        for path in sources_in("machines/basic", "runtime/basic")
        if not set(dialects) & set(path.relative_to(PACKAGE).parts)
    ]
    assert "spectrum" in dialects
    assert [
        (path.name, name)
        for path in shared
        for name in imported_by(path)
        if set(dialects) & set(name.split("."))
    ] == []
