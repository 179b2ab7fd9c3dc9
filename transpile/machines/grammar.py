"""Loading the Lark grammars."""

from __future__ import annotations

import functools
import sys
import zlib
from importlib import resources
from typing import Any

import lark
from lark import Lark

from transpile.cache import cache_file


@functools.cache
def load_parser(language: str, start: str = "start", **options: Any) -> Lark:
    """The LALR parser of `grammars/<language>.lark`, built on first use."""
    grammar = resources.files("transpile.grammars") / f"{language}.lark"
    text = grammar.read_text(encoding="utf-8")
    # Lark's default is a shared folder, and pip would leave what lay in the package.
    # Lark checks the tables; the name only keeps two installs from taking turns.
    variant = zlib.crc32(f"{sys.version} {lark.__version__} {start} {text}".encode())
    tables = str(cache_file(f"{language}-{variant:08x}"))
    return Lark(text, parser="lalr", start=start, cache=tables, **options)
