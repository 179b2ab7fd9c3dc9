import pytest

import transpile
from transpile import compiler


@pytest.fixture
def load():
    """The module of some steps, written with `|` between them."""

    def loaded(language, steps):
        listing = transpile.parse(steps.replace("|", "\n"), language)
        return compiler.load(listing, transpile.Options())

    return loaded
