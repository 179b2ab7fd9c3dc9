import functools
import operator
import struct

import pytest

import transpile
from transpile.compiler import load, lower, translate
from transpile.ir.verifier import verify
from transpile.machines.basic.spectrum.escapes import ZMAKEBAS
from transpile.machines.basic.spectrum.notation import NOTATION
from transpile.machines.basic.syntax.tokenise import Tokeniser


class Tapes:
    """Makes the blocks of a .tap file. Its numbers are whole and small."""

    @staticmethod
    def number(value):
        return struct.pack("<BBHB", 0, 255 * (value < 0), value % 65536, 0)

    @staticmethod
    def block(flag, data):
        body = bytes([flag]) + data
        checksum = functools.reduce(operator.xor, body)
        return struct.pack("<H", len(body) + 1) + body + bytes([checksum])

    def file(self, kind, name, data, first=0, second=32768):
        title = name.ljust(10).encode()
        header = struct.pack("<B10s3H", kind, title, len(data), first, second)
        return self.block(0, header) + self.block(255, data)

    def line(self, number, codes):
        return (
            struct.pack(">H", number)
            + struct.pack("<H", len(codes) + 1)
            + codes
            + b"\r"
        )

    def lines(self, text):
        tokeniser = Tokeniser(NOTATION, ZMAKEBAS)
        rows = (row.split(None, 1) for row in text.strip().splitlines())
        return b"".join(
            self.line(int(number), tokeniser.stored(rest).codes.encode("latin-1"))
            for number, rest in rows
        )

    def program(self, text, name="game", auto_start=32768, variables=b""):
        lines = text if isinstance(text, bytes) else self.lines(text)
        return self.file(0, name, lines + variables, auto_start, len(lines))

    def code(self, name, address, data):
        return self.file(3, name, data, address)


@pytest.fixture
def tapes():
    return Tapes()


def as_listing(program):
    is_text = isinstance(program, str)
    return transpile.parse(program, "spectrum") if is_text else program


@pytest.fixture
def run():
    """The last frame of the module, after checking all against the interpreter's."""

    def last_frame(program, *inputs):
        listing = as_listing(program)
        verify(lower(listing, transpile.Options()))
        frames = load(listing, transpile.Options()).replay(inputs)
        assert frames == transpile.interpret(listing, inputs)
        return frames[-1]

    return last_frame


@pytest.fixture
def python():
    """The program part of the module."""

    def program_part(program, **options):
        translation = translate(as_listing(program), transpile.Options(**options))
        return translation.program_part()

    return program_part
