"""Random Sinclair BASIC statements that go on to the next one."""

from __future__ import annotations

from transpile.fuzz.generators.basic.expressions import (
    SCALARS,
    STRINGS,
    Expressions,
)

HIGHEST_COLOURS = {
    "INK": 9,
    "PAPER": 9,
    "FLASH": 1,
    "BRIGHT": 1,
    "INVERSE": 1,
    "OVER": 1,
}
# RESTORE goes back to these, whose items come in pairs of a number and a string.
DATA_LINES = 9000, 9010
# PPC, SUBPPC, VARS, NXTLIN, FLAGS2, P POSN, DF CC, S POSN, ATTR T and the program.
READ_ADDRESSES = 23621, 23623, 23627, 23637, 23658, 23679, 23684, 23688, 23695, 23759
LD_BC = 0x01
# LD A,C with AND A or SCF; then ADD, ADC, SUB, SBC, AND, XOR or OR of a byte.
OPENINGS, WITH_A_BYTE = ((0x79, 0xA7), (0x79, 0x37)), range(0xC6, 0xFE, 8)
# LD C,A or OR 32 with RST 16; then RET.
CLOSINGS = (0x4F, 0xC9), (0xF6, 0x20, 0xD7, 0xC9)


class Statements(Expressions):
    def simple(self) -> str:
        makers = {
            self.assignment: 10,
            self.string_assignment: 3,
            self.printing: 5,
            self.asking: 1,
            self.drawing: 1,
            self.reading: 1,
            self.other: 2,
            self.system: 1,
        }
        return self.random.choices(list(makers), list(makers.values()))[0]()

    def number_target(self) -> str:
        return (
            self.cell() if self.random.random() < 0.25 else self.random.choice(SCALARS)
        )

    def assignment(self) -> str:
        target = self.number_target()
        if self.random.random() < 0.25:
            return f"LET {target}={target}{self.random.choice('+-')}{self.number(0)}"
        return f"LET {target}={self.number()}"

    def string_assignment(self) -> str:
        name = self.random.choice(STRINGS)
        return self.one_of(
            lambda: f"LET {name}={self.text()}",
            lambda: f"LET {name}={name}+CHR$ ({self.within(97, 122)})",
            # The slice keeps a string from doubling until the memory is full.
            lambda: f'LET {name}=({self.string()}+"-+-+-")( TO {self.within(1, 5)})',
            lambda: f"LET {self.fixed_string()}={self.string()}",
            lambda: (
                f'LET {name}={name}+"abc": LET {name}({self.span(3)})={self.text()}'
            ),
        )

    def colour(self) -> str:
        word, highest = self.random.choice(list(HIGHEST_COLOURS.items()))
        return f"{word} {self.within(0, highest)}"

    def _item(self) -> str:
        return self.one_of(
            self.number,
            self.scalar,
            self.string,
            self.text,
            self.colour,
            lambda: f"AT {self.within(0, 21)},{self.within(0, 31)}",
            lambda: f"TAB {self.within(0, 40)}",
        )

    def printing(self) -> str:
        random = self.random
        items = [self._item() for _ in range(random.randint(0, 4))]
        text = "".join(item + random.choice(";;;,'") for item in items)
        keyword = "LPRINT" if random.random() < 0.05 else "PRINT"
        if random.random() < 0.05:
            return f"PRINT #{random.randint(0, 1)};AT 0,0;{self.text()};{self.scalar()}"
        return f"{keyword} {text[:-1] if random.random() < 0.7 else text}"

    def asking(self) -> str:
        prompt = self.one_of(
            str, lambda: f"{self.text()};", lambda: f"({self.scalar()}),"
        )
        return self.one_of(
            lambda: f"INPUT {prompt}{self.number_target()}",
            lambda: f"INPUT {prompt}{self.random.choice(('a$', 'LINE b$', 'f$'))}",
            lambda: f"INPUT {prompt}{self.number_target()}'{self.text()};t$(2)",
            lambda: f"PAUSE 0: LET {self.random.choice(STRINGS)}=INKEY$",
        )

    def drawing(self) -> str:
        colour = self.one_of(str, lambda: f"{self.colour()};")
        centre = f"{self.within(60, 190)},{self.within(60, 110)}"
        way = f"{self.within(-20, 20)},{self.within(-20, 20)}"
        return self.one_of(
            lambda: f"PLOT {colour}{centre}",
            lambda: f"PLOT {centre}: DRAW {colour}{way}",
            lambda: f"PLOT {centre}: DRAW {colour}{way},{self.within(-3, 3)}",
            lambda: f"CIRCLE {colour}{centre},{self.within(0, 12)}",
        )

    def reading(self) -> str:
        restore = self.random.choice(("", *DATA_LINES, 8999, "9000+10*(a>b)"))
        read = f"READ {self.number_target()},{self.random.choice(('a$', 'f$'))}"
        return read if self.random.random() < 0.3 else f"RESTORE {restore}: {read}"

    def other(self) -> str:
        address = self.random.choice(("50000", "22530", 'USR "a"+3', "23693", "16385"))
        return self.one_of(
            self.colour,
            lambda: f"BORDER {self.within(0, 7)}",
            lambda: f"POKE {address},{self.within(0, 255)}",
            lambda: f"RANDOMIZE {self.one_of(str, lambda: self.within(0, 99))}",
            lambda: f"PAUSE {self.within(1, 50)}",
            lambda: f"BEEP .001,{self.within(-10, 30)}",
            lambda: self.random.choice(("CLS", "OUT 31,1", "DIM b(5)", "")),
            lambda: "PRINT ;: COPY : PRINT AT 2,0;",
            lambda: f'OPEN #4,"s": PRINT #4;{self.scalar()}: CLOSE #4',
        )

    def system(self) -> str:
        """Tapes, listings, system variables and machine code."""
        random, name = self.random, self.random.choice(('"x"', '"scores"'))
        found, stream = random.choice((name, '""')), random.choice(("", "#2;", "#3;"))
        verb = random.choice(("LIST", "LLIST"))
        return self.one_of(
            lambda: (
                f"SAVE {name}CODE 50000,2: POKE 50001,{self.within(0, 2)}: "
                + random.choice((f"VERIFY {found}CODE ", f"LOAD {found}CODE 22530"))
            ),
            lambda: (
                f"SAVE {name} DATA b(): LET b(1)={self.within(0, 1)}: "
                f"{random.choice(('VERIFY', 'LOAD'))} {found} DATA b()"
            ),
            lambda: f"SAVE {name} DATA t$(): LOAD {found} DATA t$()",
            lambda: f"SAVE {name} LINE 100: VERIFY {name}",
            lambda: f"{verb} {stream}{random.choice(DATA_LINES)}",
            lambda: f"PRINT {self.colour()};PEEK {random.choice(READ_ADDRESSES)}",
            lambda: f"LET {self.number_target()}=IN {random.choice((254, 61438, 31))}",
            lambda: (
                f"LET {self.number_target()}=0*USR {random.choice((3280, 3435, 3582))}"
            ),
            self.machine_code,
        )

    def machine_code(self) -> str:
        """It works out a byte, and prints it or gives it back."""
        random = self.random
        code = [LD_BC, *random.randbytes(2), *random.choice(OPENINGS)]
        for _ in range(random.randint(0, 2)):
            code += random.choice(WITH_A_BYTE), random.randrange(256)
        code += random.choice(CLOSINGS)
        pokes = (f"POKE {at},{byte}" for at, byte in enumerate(code, 45100))
        return f"{': '.join(pokes)}: PRINT USR 45100"

    def data(self) -> str:
        pairs = (
            f"{self.one_of(self.literal, self.literal, self.scalar)},{self.text()}"
            for _ in range(self.random.randint(3, 6))
        )
        return f"DATA {','.join(pairs)}"
