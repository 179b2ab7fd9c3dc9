"""The user code in an image of a plug-in module: a .mod file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from transpile.machines.rpn.hp41.listing import Function
from transpile.machines.rpn.hp41.syntax.bytecode import Decoder
from transpile.machines.rpn.hp41.syntax.codes import Unreadable
from transpile.machines.rpn.hp41.syntax.xroms import Xrom
from transpile.runtime.rpn.instructions import Instruction

MODULE_MARK = b"MOD1"
HEADER, PAGE_RECORD, PAGE_COUNT = 729, 5188, 696
POSITION, BANK, IMAGE = 29, 31, slice(36, 5156)
UPPER_POSITIONS = (0x3F, 0x5F)
PAGE = 4096
# In a table entry it marks user code. In user code it marks the word before a program.
BIT_9 = 0x200
# The characters of a function's name that are not ASCII, by their display codes.
NAME_CHARACTERS = {0x4C: "\x0c", 0x4D: "≠", 0x4E: "Σ", 0x4F: "∡"}


class Page(NamedTuple):
    position: int
    """Its number, or a code for its place among the module's other pages."""
    bank: int
    image: bytes


@dataclass(frozen=True)
class Module:
    title: str
    instructions: Sequence[Instruction]
    functions: Mapping[Xrom, Function]
    jumps: Mapping[int, int]


def read_module(data: bytes) -> Module:
    words = [word for page in first_bank(data) for word in page]
    image, table = _Image(words), list(_table(words))
    for _, address, is_user_code in table:
        if is_user_code:
            image.read_program(address)
    addresses = sorted(image.lines)
    index_of = {address: index for index, address in enumerate(addresses)}
    instructions = [image.lines[address] for address in addresses]
    functions: dict[Xrom, Function] = {}
    for number, address, is_user_code in table:
        if is_user_code and image.is_label(address):
            function = Function(str(image.lines[address].operand), index_of[address])
        else:
            function = Function("" if is_user_code else _name(words, address), None)
        functions.setdefault(number, function)
    jumps = {}
    for index, address in enumerate(addresses):
        if (target := image.stored_target(address)) in index_of:
            jumps[index] = index_of[target]
        elif target is not None:
            instructions[index] = Instruction("UNSUPPORTED", "a jump into no line")
    title = data[5:55].partition(b"\0")[0].decode("latin-1").strip()
    return Module(title, instructions, functions, jumps)


def page_records(data: bytes) -> list[Page]:
    if len(data) < HEADER or len(data) < HEADER + PAGE_RECORD * data[PAGE_COUNT]:
        raise Unreadable("the module's file is cut off")
    starts = range(HEADER, HEADER + PAGE_RECORD * data[PAGE_COUNT], PAGE_RECORD)
    records = (data[start : start + PAGE_RECORD] for start in starts)
    return [Page(each[POSITION], each[BANK], each[IMAGE]) for each in records]


def first_bank(data: bytes) -> list[list[int]]:
    """The words of each page, from the lowest address up."""
    pages = [page for page in page_records(data) if page.bank == 1]
    if len(pages) > 16:
        raise Unreadable("the module has more pages than the HP-41 can address")
    if len(pages) == 2 and pages[0].position in UPPER_POSITIONS:
        pages.reverse()
    return list(map(words_of, pages))


def words_of(page: Page) -> list[int]:
    """Four words of ten bits lie in every five bytes."""
    image = page.image
    groups = (
        int.from_bytes(image[i : i + 5], "little") for i in range(0, len(image), 5)
    )
    return [group >> shift & 0x3FF for group in groups for shift in (0, 10, 20, 30)]


def _table(words: Sequence[int]) -> Iterator[tuple[Xrom, int, bool]]:
    """Each function's number and address, and whether it is user code."""
    for base in range(0, len(words), PAGE):
        module, count = words[base : base + 2]
        for number in range(count if 0 < module < 32 and count <= 64 else 0):
            high, low = words[base + 2 + 2 * number : base + 4 + 2 * number]
            address = (base + ((high & 0xFF) << 8 | low & 0xFF)) % (16 * PAGE)
            yield (module, number), address, bool(high & BIT_9)


def _name(words: Sequence[int], address: int) -> str:
    """Machine code has its name before it, backward, with bit 7 on the last letter."""
    name = ""
    for word in reversed(words[max(address - 12, 0) : address]):
        code = word & 0x7F
        if 0x41 <= code <= 0x45:
            name += chr(code + 0x20)
        else:
            name += NAME_CHARACTERS.get(
                code, chr(code & 0x3F | (0 if code & 0x20 else 64))
            )
        if word & 0x80:
            return name
    return ""


class _Image:
    """The lines of user code that have been found, by address."""

    def __init__(self, words: Sequence[int]) -> None:
        self.words, self.data = words, bytes(word & 0xFF for word in words)
        self.lines: dict[int, Instruction] = {}

    def is_label(self, address: int) -> bool:
        name, operand, _ = self.lines.get(address, Instruction(""))
        return name == "LBL" and isinstance(operand, str)

    def read_program(self, label: int) -> None:
        """The whole program around a global label, or else from the label on."""
        if label in self.lines or not 0 < label < len(self.words):
            return
        top = label
        while top and not self.words[top - 1] & BIT_9:
            top -= 1
        for start in top, label:
            lines = self._lines_from(start)
            if label in lines and lines[label].name == "LBL":
                self.lines.update(lines)
                return

    def _lines_from(self, start: int) -> dict[int, Instruction]:
        """Up to an END, or to a line that is known. Nothing if there is neither."""
        decoder = Decoder(self.data, start)
        lines: dict[int, Instruction] = {}
        while decoder.offset not in self.lines:
            try:
                instruction = decoder.instruction()
            except Unreadable:
                return {}
            lines[decoder.start] = instruction
            if instruction.name == "END":
                break
        return lines

    def stored_target(self, address: int) -> int | None:
        """Where a local jump goes. With no distance stored, it seeks its label."""
        code, *rest = self.data[address : address + 3]
        if 0xB1 <= code <= 0xBF:
            origin, distance, is_forward = address + 2, rest[0] & 0x7F, rest[0] >> 7
        elif 0xD0 <= code <= 0xEF:
            origin, distance = address + 1, (code & 0xF) << 8 | rest[0]
            is_forward = rest[1] >> 7
        else:
            return None
        if not distance:
            return None
        target = origin + distance if is_forward else origin - distance
        while 0 <= target < len(self.data) and not self.data[target]:
            target += 1
        return target
