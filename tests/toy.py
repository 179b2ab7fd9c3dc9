"""Programs for the toy machine: written as a line of text, or drawn at random."""

import types

from tests import toy_runtime
from transpile import compiler
from transpile.emit.module import Linkage, emit
from transpile.emit.runtime import SUPPORT
from transpile.ir.builder import Builder, apply
from transpile.ir.evaluator import runtime_namespace
from transpile.ir.nodes import (
    Ambient,
    Block,
    Cell,
    Const,
    Function,
    Global,
    Halt,
    Local,
    Program,
    Return,
    Switch,
)
from transpile.ir.ops import BOOL, FAILS, INT, NONE, Form, Op, touching
from transpile.listing import Listing
from transpile.source import Place, Source
from transpile.structure.program import structure

M = Ambient("m", "Toy")
A, B = (Cell(M, name, INT, "cells") for name in "ab")
X, Y, Z = LOCALS = tuple(Local(name, INT) for name in "xyz")
NOTE = Op(Form.METHOD, "note", NONE, touching(writes="log"))
COIN = Op(Form.METHOD, "coin", BOOL, touching("cells", "cells.c", fails=True))
STOP = Op(Form.METHOD, "stop", NONE, touching("*", "*", fails=True))
MIX = Op(Form.FUNCTION, "mix", INT, noun="mixture")
RISKY = Op(Form.FUNCTION, "risky", INT, FAILS)
LESS = Op(Form.INFIX, "<", BOOL)
REMAINDER = Op(Form.INFIX, "%", INT)
RANGE = Op(Form.FUNCTION, "range", "range")
INPUTS = ["1", "20", "333", "4444"]
LISTING = Listing(language="hp25", source=Source("toy", ""), places=())


def program_of(entries, routines=()):
    driver = Op(Form.FUNCTION, "Driver", "Driver")
    return Program(
        ambients=(M,),
        functions=[*entries, *routines],
        runtime=(toy_runtime.__name__,),
        driver=apply(driver, *(Global(entry.name) for entry in entries)),
    )


def optimise(program):
    """Gives each pass's name after running it."""
    for name, steps in compiler.PASSES.items():
        for step in steps:
            step(program)
        yield name


def translate(program, listing=LISTING, standalone=False):
    linkage = Linkage.STANDALONE if standalone else Linkage.IN_PROCESS
    return emit(listing, program, structure(program), linkage)


def run(translation):
    module = types.ModuleType("toy")
    vars(module).update(runtime_namespace([*SUPPORT, toy_runtime.__name__]))
    exec(translation.text, vars(module))  # noqa: S102
    return module.replay(INPUTS)


def from_graph(graph):
    """A block a word: `3>4` notes 3 and goes to 4, `3?4,5` tosses, `3.` returns.

    `3*4>5` notes four times, and `3*0?4,5` not at all.
    """
    words = graph.split()
    blocks = [Block(f"part_{number}", number) for number in range(len(words))]
    builder = Builder()
    for number, (word, block) in enumerate(zip(words, blocks, strict=True)):
        builder.start(block)
        head, _, targets = word.replace("?", ">").removesuffix(".").partition(">")
        for _ in range(int(head.partition("*")[2] or 1)):
            builder.do(apply(NOTE, M, Const(number)))
        onward = [blocks[int(target)] for target in targets.split(",") if target]
        if len(onward) == 2:
            builder.branch(apply(COIN, M), *onward)
        elif onward:
            builder.jump(*onward)
    return program_of([Function("run", blocks[0])])


class RandomProgram:
    """Any graph at all, with calls, `for` loops, switches and values that can fail."""

    def __init__(self, random, size):
        self.random, self.builder, self.size = random, Builder(), size
        self.routines = []
        self.steps = 0

    def draw(self):
        for number in range(self.random.randrange(3)):
            blocks = self.graph(LOCALS, max(2, self.size // 3))
            starts = [blocks[0], self.random.choice(blocks)][
                : self.random.randint(1, 2)
            ]
            self.routines += [
                Function(f"routine_{number}_{n}", start, LOCALS, (INT,) * 3)
                for n, start in enumerate(starts)
            ]
        blocks = self.graph((), self.size)
        starts = [blocks[0], *self.random.choices(blocks, k=self.random.randrange(3))]
        entries = [self.entry(f"entry_{n}", start) for n, start in enumerate(starts)]
        return program_of(entries, self.routines)

    def entry(self, name, start):
        self.builder.start(first := Block(name, start.order))
        self.builder.assign_all(LOCALS, (A, B, Const(3)))
        self.builder.jump(start)
        return Function(name, first)

    def graph(self, results, size):
        blocks = [Block(f"part_{self.steps + n}", self.steps + n) for n in range(size)]
        self.steps += size
        for number, block in enumerate(blocks):
            self.builder.start(block, Place(block.order, str(block.order), 1))
            for _ in range(self.random.choice([0, 0, 1, 2, 5])):
                self.statement()
            self.exit(blocks[: number + 1], blocks[number + 1 :], results)
        return blocks

    def value(self):
        choice = self.random.choice
        one, other = (
            choice([*LOCALS, A, B, Const(self.random.randrange(9))]) for _ in "12"
        )
        name = Const(self.random.randrange(99))
        return choice([one, one, apply(MIX, one, other), apply(RISKY, one, name)])

    def statement(self):
        builder, kind = self.builder, self.random.randrange(8)
        if kind == 0:
            builder.assign_all(LOCALS, self.random.choices(LOCALS, k=3))
        elif kind == 1 and self.routines:
            builder.assign_all(LOCALS, [self.random.choice(self.routines).call(LOCALS)])
        elif kind < 4:
            builder.do(apply(NOTE, M, self.value()))
        else:
            builder.assign(self.random.choice([*LOCALS, *LOCALS, A, B]), self.value())

    def exit(self, earlier, later, results):
        builder, random, kind = self.builder, self.random, self.random.randrange(20)

        def forward():
            return random.choice(later[: random.choice([1, 2, 4, 20])])

        if not later or kind == 0:
            builder.end(Return(results))
        elif kind == 1:
            builder.end(Halt(apply(STOP, M, *random.sample(LOCALS, 2))))
        elif kind < 6:
            builder.jump(forward())
        elif kind < 10:
            back = random.choice(earlier[-random.choice([1, 3, 20]) :])
            builder.branch(apply(COIN, M), back, later[0])
        elif kind == 10:
            cases = tuple(((number,), forward()) for number in range(3))
            builder.end(
                Switch(apply(REMAINDER, self.value(), Const(4)), cases, later[0])
            )
        elif kind == 11:
            self.for_loop(forward(), later[0])
        else:
            test = random.choice(
                [apply(COIN, M), apply(LESS, self.value(), self.value())]
            )
            builder.branch(test, forward(), later[0])

    def for_loop(self, way_out, done):
        builder = self.builder
        body, target = builder.new_block(), self.random.choice([X, B])
        items = apply(RANGE, apply(REMAINDER, self.value(), Const(4)))
        head = builder.loop_over(target, items, body, done)
        builder.start(body)
        self.statement()
        again = self.random.choice([head, head, head, done])
        builder.branch(
            self.random.choice([apply(COIN, M), Const(False)]), way_out, again
        )
