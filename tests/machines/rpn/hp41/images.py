"""Files of the HP-41, put together from listings."""

import transpile
from transpile.fuzz.simulators.hp41.program import encoded


def codes(lines):
    [part] = transpile.parse(lines.replace("|", "\n"), "hp41").parts
    return [encoded(step.instruction) for step in part.steps]


def program(lines):
    return b"".join(codes(lines))


def checked(data):
    return data + bytes([sum(data) % 256])


def counted(data):
    return checked(len(data).to_bytes(2) + data)


def entry(name, data, block=0, kind=b"\xe0\x80"):
    return (
        name.ljust(10)
        + kind
        + block.to_bytes(4)
        + bytes(12)
        + len(data).to_bytes(2)
        + b"\0 "
    )


def volume(*files):
    """Each file is a type and its bytes, and takes one block."""
    entries = [entry(b"F", data, 3 + n, kind) for n, (kind, data) in enumerate(files)]
    head = b"\x80\0      " + (2).to_bytes(4) + bytes(4) + (1).to_bytes(4)
    blocks = [head, b"", b"".join(entries).ljust(256, b"\xff")]
    blocks += [checked(data) for _, data in files]
    return b"".join(block.ljust(256, b"\0") for block in blocks)


def module(*programs, number=21, machine_code=(), unlisted=(), stripped=False):
    """Function 0 is a heading; then come the global labels, then the machine code."""
    words, table = [0] * 200, []

    def add_name(name):
        words.extend((ord(c) & 63) | 128 * (n == 0) for n, c in enumerate(name[::-1]))
        table.append(len(words))
        words.append(0x3E0)

    add_name("-OWN ROM")
    for lines in programs:
        steps = codes(lines)
        steps = _stripped(steps) if stripped else steps
        for code in steps:
            if code[0] == 0xC0 and code[4:] and code[4:].decode() not in unlisted:
                table.append(len(words) | 0x20000)
            words += [code[0] | 0x100, *code[1:]]
        words[-1] |= 0x200
    for name in machine_code:
        add_name(name)
    halves = [half for address in table for half in (address >> 8, address & 255)]
    words[: 2 + len(halves)] = number, len(table), *halves
    words += [0] * (4096 - len(words))
    fours = (words[n : n + 4] for n in range(0, 4096, 4))
    image = b"".join(
        sum(word << 10 * n for n, word in enumerate(four)).to_bytes(5, "little")
        for four in fours
    )
    header = b"MOD1\0Own Pac".ljust(696, b"\0") + b"\1" + bytes(32)
    return header + bytes(29) + b"\x1f\0\1" + bytes(4) + image + bytes(32)


def _stripped(steps):
    """Without the labels 00 to 14, so that the jumps have only their distances."""
    labels, kept = {}, []
    for code in steps:
        if code[0] < 0x10:
            labels[code[0] - 1] = sum(map(len, kept))
        else:
            kept.append(code)
    for index, code in enumerate(kept):
        address = sum(map(len, kept[:index]))
        if 0xB1 <= code[0] <= 0xBF:
            distance = labels[code[0] - 0xB1] - address - 2
            kept[index] = bytes([code[0], abs(distance) | 128 * (distance > 0)])
        elif code[0] == 0xE0:
            distance = labels[code[2]] - address - 1
            kept[index] = bytes([0xE0, abs(distance), code[2] | 128 * (distance > 0)])
    return kept
