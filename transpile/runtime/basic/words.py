"""Two bytes of memory as a number, with the low byte first."""

from __future__ import annotations


def get_word(memory: bytearray, address: int) -> int:
    return memory[address] | memory[address + 1] << 8


def put_word(memory: bytearray, address: int, value: int) -> None:
    memory[address], memory[address + 1] = value & 255, value >> 8 & 255
