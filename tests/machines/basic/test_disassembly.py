import random

from transpile.machines.basic.disassembly import disassemble


def listed(code, routines=None):
    return disassemble(
        dict(enumerate(bytes.fromhex(code), 60000)), 60000, routines or {}
    )


def test_it_follows_jumps_and_passes_over_data():
    assert listed("3802 1803 c9 ffff cd0116 c9 00", {5633: "CHAN-OPEN"}) == [
        "60000  JR C,60004",
        "60002  JR 60007",
        "60004  RET",
        "60007  CALL 5633         ; CHAN-OPEN",
        "60010  RET",
    ]


def test_an_instruction_with_an_unknown_byte_is_not_guessed():
    assert listed("af 2100") == ["60000  XOR A"]


def test_any_bytes_can_be_listed():
    draw = random.Random(1)
    for prefix in "", "cb", "ed", "dd", "fdcb05":
        for opcode in range(256):
            assert listed(f"{prefix}{opcode:02x}{draw.randbytes(4).hex()}")
