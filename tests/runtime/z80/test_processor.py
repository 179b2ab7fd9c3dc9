"""The Z80, step by step against SkoolKit's simulator, and its hooks."""

import random

import pytest

from transpile.runtime.z80 import registers as reg
from transpile.runtime.z80.processor import Z80

SECOND = [n + reg.SECOND_SET for n in (reg.A, reg.F, *range(6))]
# Ours, by SkoolKit's number for each.
PLACES = dict(enumerate([reg.A, reg.F, *range(6), *range(reg.IX, reg.SP)]))
PLACES |= {14: reg.VECTOR, **dict(enumerate(SECOND, 16))}
THEIR_SP, THEIR_R, THEIR_PC, THEIR_CLOCK, THEIR_IFF = 12, 15, 24, 25, 26
PREFIXES = [b"", b"\xcb", b"\xed", b"\xdd", b"\xfd", b"\xdd\xcb\x85", b"\xfd\xcb\x05"]
EDGES = 0, 1, 15, 16, 127, 128, 0x99, 255


def port_byte(port):
    return port * 77 >> 5 & 255


class Ours(Z80):
    """Like SkoolKit's, it has ROM in the first 16K."""

    def __init__(self, memory):
        super().__init__(memory)
        self.writes_watched[:16384] = b"\1" * 16384
        self.sent = []

    def on_write(self, address, byte):
        pass

    def on_in(self, port, next_address):
        return port_byte(port)

    def on_out(self, port, byte):
        self.sent.append((port, byte))


class Pair:
    def __init__(self, seed):
        skoolkit = pytest.importorskip("skoolkit")
        self.random = random.Random(seed)
        memory = self.random.randbytes(65536)
        self.ours, self.theirs = Ours(bytearray(memory)), skoolkit.CSimulator([*memory])
        self.theirs.set_tracer(self)
        self.sent = []

    def read_port(self, registers, port):
        return port_byte(port)

    def write_port(self, registers, port, byte, *_):
        self.sent.append((port, byte))

    def scramble(self):
        draw, ours, theirs = self.random, self.ours.registers, self.theirs.registers
        for number, place in PLACES.items():
            byte = draw.choice(EDGES) if draw.random() < 0.4 else draw.randrange(256)
            ours[place] = theirs[number] = byte
        theirs[THEIR_SP] = draw.randrange(65536)
        reg.set_pair(ours, reg.SP, theirs[THEIR_SP])
        self.ours.pc = theirs[THEIR_PC] = draw.randrange(16384, 65536)

    def put(self, code):
        for address, byte in enumerate(code, self.ours.pc):
            self.ours.memory[address & 0xFFFF] = byte
            self.theirs.memory[address & 0xFFFF] = byte

    def step(self):
        ours, theirs = self.ours.registers, self.theirs.registers
        code = bytes(self.ours.memory[self.ours.pc + n & 0xFFFF] for n in range(4))
        if code.lstrip(b"\xdd\xfd")[:1] == b"\x76":  # theirs waits in a HALT
            return self.put(bytes(4))
        self.ours.execute(1)
        while theirs[THEIR_CLOCK] < ours[reg.CLOCK]:  # theirs stops at an idle prefix
            self.theirs.run()
        is_block = code[0] == 0xED and code[1] & 0xE4 == 0xA0
        is_bit = code[1] == 0xCB and code[3] >> 6 == 1 and code[0] in b"\xdd\xfd"
        loose = reg.COPIED_BITS if is_block or is_bit else 0
        if is_block and code[1] & 0x12 == 0x12 and ours[reg.B]:  # amid INIR or OTIR
            loose |= reg.HALF_CARRY | reg.OVERFLOW
        ours[reg.F] = ours[reg.F] & ~loose | theirs[1] & loose
        refresh = ours[reg.REFRESH] & 127 | ours[reg.REFRESH_TOP]
        got = [ours[place] for place in PLACES.values()]
        got += [reg.get_pair(ours, reg.SP), refresh, self.ours.pc]
        got += [ours[reg.CLOCK], ours[reg.INTERRUPTS_ON]]
        others = THEIR_SP, THEIR_R, THEIR_PC, THEIR_CLOCK, THEIR_IFF
        assert got == [theirs[n] for n in (*PLACES, *others)], code.hex()
        return None

    def check_the_rest(self):
        assert self.ours.sent == self.sent
        assert self.ours.memory == bytes(self.theirs.memory)


@pytest.mark.parametrize("prefix", PREFIXES, ids=bytes.hex)
def test_every_opcode_does_what_skoolkit_does(prefix):
    pair = Pair(prefix)
    for opcode in [*range(256)] * 12:
        pair.scramble()
        pair.put(prefix + bytes([opcode]))
        pair.step()
    pair.check_the_rest()


@pytest.mark.parametrize("seed", range(3))
def test_random_code_runs_as_on_skoolkit(seed):
    pair = Pair(seed)
    for _ in range(100):
        pair.scramble()
        for _ in range(50):
            pair.step()
    pair.check_the_rest()


class Watching(Z80):
    def __init__(self, code):
        super().__init__(bytearray(bytes.fromhex(code).ljust(65536, b"\0")))
        self.reads_watched[0x8000:0x8002] = self.writes_watched[0x9000:0x9002] = b"\1\1"
        self.written = []

    def on_read(self, address):
        raise LookupError(address)

    def on_write(self, address, byte):
        self.written.append((address, byte))

    def on_enter(self, address):
        self.registers[reg.A] = 7
        return self.pop_word() if address == 0x8000 else None


def test_hooks_stand_in_for_watched_memory():
    z80 = Watching("cd0080 320090 c30180")  # CALL 8000h; LD (9000h),A; JP 8001h
    assert not z80.execute(1000)
    assert (z80.written, z80.memory[0x9000], z80.pc) == ([(0x9000, 7)], 0, 0x8001)


def test_an_error_leaves_pc_at_its_instruction():
    z80 = Watching("00 00 3a0180")  # LD A,(8001h)
    with pytest.raises(LookupError):
        z80.execute(1000)
    assert z80.pc == 2


def test_an_endless_loop_gives_way_when_its_time_is_up():
    z80 = Watching("18fe")
    assert z80.execute(120)
    assert z80.registers[reg.CLOCK] == 120
