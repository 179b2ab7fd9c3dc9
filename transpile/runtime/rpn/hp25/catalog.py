"""The HP-25's instructions."""

from __future__ import annotations

import operator

from transpile.runtime.rpn.binary import square
from transpile.runtime.rpn.hp25.angles import to_hms, to_hours
from transpile.runtime.rpn.hp25.calculator import HP25
from transpile.runtime.rpn.hp25.entry import NUMBER_KEYS
from transpile.runtime.rpn.hp25.logarithms import exp, exp10, ln, log10, power
from transpile.runtime.rpn.hp25.number import (
    deviation,
    frac,
    int_part,
    percent,
    reciprocal,
    sqrt,
)
from transpile.runtime.rpn.instructions import (
    HARMLESS,
    MAY_FAIL,
    Access,
    Control,
    Effect,
    Operation,
    command,
    condition,
    shuffle,
)

BY_MODE = Access("modes")
BY_MODE_MAY_FAIL = Access("modes", fails=True)
SETS_MODE = Access("modes", "modes")
TALLIES = Access("registers", "registers", fails=True)
SHOWS = Access("modes", "outside")

OPERATIONS = {
    # Number entry is the calculator's own work: see `Entry`.
    **dict.fromkeys(NUMBER_KEYS, shuffle(Effect.PUSH)),
    "CHS": Operation(operator.neg, "x", Effect.QUIET, HARMLESS, "negated", lift=None),
    "ENTER": shuffle(Effect.ENTER, lift=False, spellings="ENTER^ ENTER↑ ENTR ENT"),
    "x<>y": shuffle(Effect.SWAP, spellings="x<->y x/y x↔y x⇄y x≷y"),
    "Rv": shuffle(Effect.ROLL_DOWN, spellings="RDN R↓ ROLL"),
    "CLx": shuffle(Effect.QUIET, "zero", lift=False),
    "STK": shuffle(Effect.CLEAR, "zero", lift=False, spellings="CLEARSTK"),
    "LASTx": shuffle(Effect.PUSH, "lastx", spellings="LSTx"),
    "PI": shuffle(Effect.PUSH, "pi", spellings="π"),

    "RCL": shuffle(Effect.PUSH, "register"),
    "STO": shuffle(Effect.NONE, "x", stores=True),
    "STO +": Operation(operator.add, "register x", stores=True),
    "STO -": Operation(operator.sub, "register x", stores=True),
    "STO *": Operation(operator.mul, "register x", stores=True),
    "STO /": Operation(operator.truediv, "register x", stores=True),
    "REG": command(HP25.clear_registers, "m", Access("", "registers"), lift=None,
                   spellings="CLEARREG"),
    "Σ+": Operation(HP25.sigma_plus, "m y x", Effect.UNARY, TALLIES, "count",
                    lift=False, spellings="E+ SIGMA+"),
    "Σ-": Operation(HP25.sigma_minus, "m y x", Effect.UNARY, TALLIES, "count",
                    lift=False, spellings="E- SIGMA-"),
    # Listings use it as a division in one step, so the result need not be a mean.
    "mean": Operation(operator.truediv, "7 3", Effect.PUSH, noun="quotient",
                      spellings="x̄"),
    "s": Operation(deviation, "3 7 6", Effect.PUSH, noun="spread", spellings="SDEV"),

    "+": Operation(operator.add, "y x", Effect.BINARY, noun="total"),
    "-": Operation(operator.sub, "y x", Effect.BINARY, noun="difference"),
    "*": Operation(operator.mul, "y x", Effect.BINARY, noun="product", spellings="x"),
    "/": Operation(operator.truediv, "y x", Effect.BINARY, noun="quotient"),
    "y^x": Operation(power, "y x", Effect.BINARY, noun="raised", spellings="yˣ"),
    "%": Operation(percent, "y x", Effect.UNARY, noun="share"),
    "INT": Operation(int_part, "x", Effect.UNARY, HARMLESS, "whole"),
    "FRAC": Operation(frac, "x", Effect.UNARY, HARMLESS, "fraction"),
    "ABS": Operation(abs, "x", Effect.UNARY, HARMLESS, "size"),
    "1/x": Operation(reciprocal, "x", Effect.UNARY, noun="inverse"),
    "x^2": Operation(square, "x", Effect.UNARY, noun="squared", spellings="x²"),
    "SQRT": Operation(sqrt, "x minus_zero", Effect.UNARY, MAY_FAIL, "root",
                      spellings="√x √"),
    "LN": Operation(ln, "x", Effect.UNARY, noun="logarithm"),
    "LOG": Operation(log10, "x", Effect.UNARY, noun="logarithm"),
    "e^x": Operation(exp, "x", Effect.UNARY, noun="raised", spellings="EXP eˣ"),
    "10^x": Operation(exp10, "x", Effect.UNARY, noun="raised", spellings="10ˣ"),
    "->H": Operation(to_hours, "x", Effect.UNARY, noun="hours", spellings=">H"),
    "->H.MS": Operation(to_hms, "x", Effect.UNARY, noun="hms",
                        spellings=">H.MS ->HMS >HMS H.MS"),
    "SIN": Operation(HP25.sin, "m x", Effect.UNARY, BY_MODE, "sin"),
    "COS": Operation(HP25.cos, "m x", Effect.UNARY, BY_MODE, "cos"),
    "TAN": Operation(HP25.tan, "m x", Effect.UNARY, BY_MODE, "tan"),
    "ASIN": Operation(HP25.asin, "m x", Effect.UNARY, BY_MODE_MAY_FAIL, "angle",
                      spellings="SIN-1 SIN^-1 SIN⁻¹"),
    "ACOS": Operation(HP25.acos, "m x", Effect.UNARY, BY_MODE_MAY_FAIL, "angle",
                      spellings="COS-1 COS^-1 COS⁻¹"),
    "ATAN": Operation(HP25.atan, "m x", Effect.UNARY, BY_MODE, "angle",
                      spellings="TAN-1 TAN^-1 TAN⁻¹"),
    "->R": Operation(HP25.to_rectangular, "m y x", Effect.PAIR, BY_MODE, "across up",
                     spellings=">R"),
    "->P": Operation(HP25.to_polar, "m y x", Effect.PAIR, BY_MODE, "radius angle",
                     spellings=">P"),

    "FIX": command(HP25.fix, "m operand", SETS_MODE, lift=None),
    "SCI": command(HP25.sci, "m operand", SETS_MODE, lift=None),
    "ENG": command(HP25.eng, "m operand", SETS_MODE, lift=None),
    "DEG": command(HP25.deg, "m", SETS_MODE, lift=None),
    "RAD": command(HP25.rad, "m", SETS_MODE, lift=None),
    "GRD": command(HP25.grad, "m", SETS_MODE, lift=None),

    "x<y": condition(operator.lt, "x y", HARMLESS, lift=None),
    "x>=y": condition(operator.ge, "x y", HARMLESS, lift=None),
    "x=y": condition(operator.eq, "x y", HARMLESS, lift=None),
    "x!=y": condition(operator.ne, "x y", HARMLESS, lift=None, spellings="x#y x<>y"),
    "x<0": condition(operator.lt, "x zero", HARMLESS, lift=None),
    "x>=0": condition(operator.ge, "x zero", HARMLESS, lift=None),
    "x=0": condition(operator.eq, "x zero", HARMLESS, lift=None),
    "x!=0": condition(operator.ne, "x zero", HARMLESS, lift=None, spellings="x#0 x<>0"),
    "GTO": command(HP25.go_to, "m operand", HARMLESS, control=Control.JUMP, lift=None),
    "R/S": command(HP25.halt, "m", HARMLESS, control=Control.STOP, lift=None),
    "PAUSE": command(HP25.pause, "m x minus_zero", SHOWS, lift=None, spellings="PSE"),
    "NOP": shuffle(Effect.NONE, lift=None),
    "PRGM": command(HP25.rewind, "m", HARMLESS, lift=None, spellings="CLEARPRGM"),
}  # fmt: skip
