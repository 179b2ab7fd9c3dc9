"""Bytes of memory. In a word of two, the low one comes first."""

from __future__ import annotations

import binascii


def get_word(memory: bytearray, address: int) -> int:
    return memory[address] | memory[address + 1] << 8


def put_word(memory: bytearray, address: int, value: int) -> None:
    memory[address], memory[address + 1] = value & 255, value >> 8 & 255


def from_base64(*rows: str) -> bytes:
    """How a module holds a program's bytes, or a block of its tape."""
    return binascii.a2b_base64("".join(rows))
