"""Outside the machines' own folders, only the registry knows which there are."""

import ast
import re
from pathlib import Path

import pytest

import transpile

PACKAGE = Path(transpile.__file__).parent
FAMILIES = "|".join(
    {type(machine).__module__.split(".")[2] for machine in transpile.MACHINES.values()}
)
OWN_FOLDER = re.compile(
    rf"(transpile\.)?((machines|runtime)\.({FAMILIES})"
    r"|fuzz\.(generators|simulators)\.(?!opinions)\w+)\b"
)
NAMES = {
    name
    for machine in transpile.MACHINES.values()
    for name in (machine.language, *machine.text_suffixes, *machine.binary_suffixes)
}


def machines_named(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module, aliases):
                words = [f"{module}.{alias.name}" for alias in aliases]
            case ast.alias(word) | ast.Constant(str(word)):
                words = [word] if isinstance(node, ast.Constant) or "." in word else []
            case _:
                continue
        yield from (word for word in words if word in NAMES or OWN_FOLDER.match(word))


@pytest.mark.parametrize(
    "source",
    [
        "language == 'hp25'",
        "suffix == '.tap'",
        "import transpile.runtime.solver.search",
        "from transpile.fuzz.generators import basic",
        "PLANTS = {'machines.rpn.lower': []}",
    ],
)
def test_each_way_of_naming_a_machine_is_seen(source):
    assert list(machines_named(source))


def test_only_the_registry_lists_the_machines():
    naming = {
        module
        for path in PACKAGE.rglob("*.py")
        for module in [".".join(path.relative_to(PACKAGE).with_suffix("").parts)]
        if not OWN_FOLDER.match(module)
        and any(machines_named(path.read_text(encoding="utf-8")))
    }
    assert naming == {"machines.registry"}
