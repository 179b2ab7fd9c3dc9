"""Ports of small listings, as text and as modules."""

import textwrap

import transpile
from transpile.fuzz.ports import check_port
from transpile.listing import Options
from transpile.port.draft import Numbers
from transpile.port.porting import make_port


def port_of(text, language="spectrum", floats=False, checked=True, **options):
    """The port, once it has passed its own check."""
    listing = transpile.parse(textwrap.dedent(text).strip() + "\n", language)
    numbers = Numbers.FLOATS if floats else Numbers.MACHINE
    port = make_port(listing, Options(**options), numbers)
    if checked:
        check = check_port(port, listing, Options(**options), sessions=4, seed=0)
        assert check.compared
        assert check.shortest is None
    return port


def code_of(port):
    """Its lines, without comments and indentation."""
    return [line.partition("  # ")[0].strip() for line in port.text.splitlines()]
