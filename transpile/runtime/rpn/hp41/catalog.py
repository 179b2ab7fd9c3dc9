"""The HP-41's instructions."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from transpile.runtime.rpn.binary import square
from transpile.runtime.rpn.hp41.angles import to_degrees, to_radians
from transpile.runtime.rpn.hp41.assignments import assign_key, clear_keys
from transpile.runtime.rpn.hp41.calculator import Mainframe
from transpile.runtime.rpn.hp41.entry import entered
from transpile.runtime.rpn.hp41.extended import (
    append_date,
    append_time,
    append_time_24,
    clear_block,
    clock_12,
    clock_24,
    compare_indirect,
    date_now,
    date_plus,
    day_first,
    day_of_week,
    days_between,
    exchange_flags,
    getkey,
    getkeyx,
    month_first,
    move_block,
    psize,
    random_number,
    restore_flags,
    saved_flags,
    set_seed,
    size_now,
    swap_blocks,
    time_now,
)
from transpile.runtime.rpn.hp41.filing import (
    append_characters,
    append_record,
    clear_file,
    create_data_file,
    create_text_file,
    delete_characters,
    delete_record,
    directory_entry,
    file_pointer,
    file_size,
    find_in_file,
    get_block,
    get_record,
    get_registers,
    get_value,
    insert_characters,
    insert_record,
    named_file_pointer,
    purge_file,
    recall_record,
    resize_file,
    room_for_files,
    room_for_text,
    save_block,
    save_registers,
    save_value,
    seek_named_pointer,
    seek_pointer,
)
from transpile.runtime.rpn.hp41.functions import (
    exp,
    exp10,
    expm1,
    factorial,
    from_octal,
    hms_add,
    hms_subtract,
    ln,
    ln1p,
    log10,
    percent,
    percent_change,
    power,
    reciprocal,
    sign,
    sqrt,
    to_hms,
    to_hours,
    to_octal,
)
from transpile.runtime.rpn.hp41.messages import nonexistent, not_supported
from transpile.runtime.rpn.hp41.modules import MODULE_FUNCTIONS, PRINTER_FUNCTIONS
from transpile.runtime.rpn.hp41.number import dse, frac, int_part, isg
from transpile.runtime.rpn.hp41.printing import (
    advance_paper,
    buffer_alpha,
    buffer_character,
    buffer_column,
    buffer_special,
    buffer_value,
    build_special,
    not_in_this_printer,
    plot,
    plot_registers,
    print_alpha,
    print_block,
    print_buffer,
    print_flags,
    print_keys,
    print_registers,
    print_stack,
    print_sums,
    print_value,
    skip_cells,
    skip_columns,
)
from transpile.runtime.rpn.hp41.stopwatch import (
    run_stopwatch,
    set_stopwatch,
    stop_stopwatch,
    stopwatch_time,
)
from transpile.runtime.rpn.hp41.sums import (
    add_point,
    clear_sums,
    mean,
    place_of_sums,
    place_sums,
    remove_point,
    sdev,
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

ALL_STATE = "registers alpha flags display memory outside"
ANY_STATE = Access(ALL_STATE, ALL_STATE, fails=True)
BY_MODE = Access("flags", fails=True)
SETS_FLAGS = Access("flags", "flags")
SWAPS_FLAGS = Access("flags", "flags", fails=True)
READS_ALPHA = Access("alpha")
EDITS_ALPHA = Access("alpha", "alpha")
APPENDS = Access("alpha flags memory", "alpha", fails=True)
READS_SIZES = Access("registers memory")
READS_SUMS = Access("registers memory", fails=True)
EDITS_REGISTERS = Access("registers memory", "registers", fails=True)
READS_CLOCK = Access("flags memory", "memory outside")
SETS_CLOCK = Access("memory", "memory")
SHOWS = Access("alpha flags display", "display outside")
ASSIGNS = Access("alpha registers memory", "memory", fails=True)
PRINTS = Access("registers alpha flags display memory", "outside", fails=True)


def unary(run: Callable[..., Any], noun: str = "", **traits: Any) -> Operation:
    return Operation(run, "x", Effect.UNARY, noun=noun, **traits)


def binary(run: Callable[..., Any], noun: str = "", **traits: Any) -> Operation:
    return Operation(run, "y x", Effect.BINARY, noun=noun, **traits)


def query(run: Callable[..., Any], access: Access, noun: str = "") -> Operation:
    return Operation(run, "m", Effect.PUSH, access, noun)


def indirect_test(relation: str) -> Operation:
    takes = f"m '{relation}' lastx t z y x"
    return condition(compare_indirect, takes, Access("registers", fails=True))


BUILT = {
    # The stack
    "NUMBER": Operation(entered, "operand", Effect.PUSH, HARMLESS),
    "PI": shuffle(Effect.PUSH, "pi", spellings="Π"),
    "LASTX": shuffle(Effect.PUSH, "lastx", spellings="LSTX"),
    "ENTER^": shuffle(Effect.ENTER, lift=False, spellings="ENTER"),
    "CLX": shuffle(Effect.QUIET, "zero", lift=False),
    "CLST": shuffle(Effect.CLEAR, "zero"),
    "X<>Y": shuffle(Effect.SWAP),
    "RDN": shuffle(Effect.ROLL_DOWN, spellings="RV R↓"),
    "R^": shuffle(Effect.ROLL_UP, spellings="RUP"),

    # Functions
    "+": binary(operator.add, "total"),
    "-": binary(operator.sub, "difference"),
    "*": binary(operator.mul, "product"),
    "/": binary(operator.truediv, "quotient"),
    "MOD": binary(operator.mod, "remainder"),
    "Y^X": binary(power, "raised"),
    "HMS+": binary(hms_add),
    "HMS-": binary(hms_subtract),
    "%": Operation(percent, "y x", Effect.UNARY, noun="share"),
    "%CH": Operation(percent_change, "y x", Effect.UNARY, noun="change"),
    "CHS": Operation(operator.neg, "x", Effect.QUIET, noun="negated", spellings="+/-"),
    "ABS": unary(abs, "size"),
    "INT": unary(int_part, "whole", spellings="IP"),
    "FRC": unary(frac, "fraction", spellings="FRAC FP"),
    "SIGN": unary(sign, access=HARMLESS),
    "RND": Operation(Mainframe.rnd, "m x", Effect.UNARY, BY_MODE, "rounded"),
    "1/X": unary(reciprocal, "inverse"),
    "X^2": unary(square, "squared", spellings="X²"),
    "SQRT": unary(sqrt, "root", spellings="√X √"),
    "FACT": unary(factorial, spellings="N!"),
    "LN": unary(ln, "logarithm"),
    "LOG": unary(log10, "logarithm"),
    "LN1+X": unary(ln1p, "logarithm"),
    "E^X": unary(exp, "raised"),
    "10^X": unary(exp10, "raised"),
    "E^X-1": unary(expm1, "raised"),
    "SIN": Operation(Mainframe.sin, "m x", Effect.UNARY, BY_MODE, "sin"),
    "COS": Operation(Mainframe.cos, "m x", Effect.UNARY, BY_MODE, "cos"),
    "TAN": Operation(Mainframe.tan, "m x", Effect.UNARY, BY_MODE, "tan"),
    "ASIN": Operation(Mainframe.asin, "m x", Effect.UNARY, BY_MODE, "angle"),
    "ACOS": Operation(Mainframe.acos, "m x", Effect.UNARY, BY_MODE, "angle"),
    "ATAN": Operation(Mainframe.atan, "m x", Effect.UNARY, BY_MODE, "angle"),
    "R-P": Operation(Mainframe.to_polar, "m y x", Effect.PAIR, BY_MODE, "radius angle",
                     spellings="R->P ->POL"),
    "P-R": Operation(Mainframe.to_rectangular, "m y x", Effect.PAIR, BY_MODE,
                     "across up", spellings="P->R ->REC"),
    "D-R": unary(to_radians, "angle", spellings="D->R ->RAD"),
    "R-D": unary(to_degrees, "angle", spellings="R->D ->DEG"),
    "HMS": unary(to_hms, "hms", spellings="->HMS"),
    "HR": unary(to_hours, "hours", spellings="->HR"),
    "OCT": unary(to_octal, "octal", spellings="->OCT"),
    "DEC": unary(from_octal, spellings="->DEC"),

    # Tests. Only the first two take alpha data.
    "X=Y?": condition(operator.eq, "x y", HARMLESS),
    "X≠Y?": condition(operator.ne, "x y", HARMLESS),
    "X<Y?": condition(operator.lt, "x y"),
    "X<=Y?": condition(operator.le, "x y"),
    "X>Y?": condition(operator.gt, "x y"),
    "X=0?": condition(operator.eq, "x literal_zero"),
    "X≠0?": condition(operator.ne, "x literal_zero"),
    "X<0?": condition(operator.lt, "x literal_zero"),
    "X<=0?": condition(operator.le, "x literal_zero"),
    "X>0?": condition(operator.gt, "x literal_zero"),
    "X=NN?": indirect_test("="),
    "X≠NN?": indirect_test("<>"),
    "X<NN?": indirect_test("<"),
    "X<=NN?": indirect_test("<="),
    "X>NN?": indirect_test(">"),
    "X>=NN?": indirect_test(">="),

    # Control
    "LBL": shuffle(Effect.NONE),
    "GTO": command(Mainframe.go_to, "m operand", MAY_FAIL, control=Control.JUMP,
                   spellings="GOTO"),
    "XEQ": command(Mainframe.call, "m operand", MAY_FAIL, control=Control.CALL),
    "RTN": command(Mainframe.go_back, "m", HARMLESS, control=Control.RETURN),
    "END": command(Mainframe.go_back, "m", HARMLESS, control=Control.RETURN,
                   spellings=".END."),
    "STOP": command(Mainframe.halt, "m", HARMLESS, control=Control.STOP,
                    spellings="R/S"),
    "OFF": command(Mainframe.switch_off, "m", SHOWS, control=Control.STOP, lift=None),
    "XROM": command(nonexistent, "operand", MAY_FAIL, control=Control.FAIL),
    "UNSUPPORTED": command(not_supported, "operand", MAY_FAIL, control=Control.FAIL),

    # Registers
    "RCL": shuffle(Effect.PUSH, "register"),
    "STO": shuffle(Effect.NONE, "x", stores=True),
    "X<>": shuffle(Effect.QUIET, "x register", stores=True),
    "ST+": Operation(operator.add, "register x", stores=True),
    "ST-": Operation(operator.sub, "register x", stores=True),
    "ST*": Operation(operator.mul, "register x", stores=True),
    "ST/": Operation(operator.truediv, "register x", stores=True),
    "ISG": condition(isg, "register", noun="counter more", stores=True),
    "DSE": condition(dse, "register", noun="counter more", stores=True),
    "CLRG": command(Mainframe.clear_registers, "m", Access("", "registers")),
    "SIZE?": query(size_now, READS_SIZES, "size"),
    "PSIZE": command(psize, "m x", EDITS_REGISTERS),
    "CLRGX": command(clear_block, "m x", EDITS_REGISTERS),
    "REGMOVE": command(move_block, "m x", EDITS_REGISTERS),
    "REGSWAP": command(swap_blocks, "m x", EDITS_REGISTERS),

    # Statistics
    "Σ+": Operation(add_point, "m y x", Effect.UNARY, EDITS_REGISTERS, "count",
                    lift=False),
    "Σ-": Operation(remove_point, "m y x", Effect.UNARY, EDITS_REGISTERS, "count",
                    lift=False),
    "CLΣ": command(clear_sums, "m", EDITS_REGISTERS),
    "MEAN": Operation(mean, "m", Effect.PAIR, READS_SUMS, "mean_x mean_y"),
    "SDEV": Operation(sdev, "m", Effect.PAIR, READS_SUMS, "spread_x spread_y"),
    "ΣREG": command(place_sums, "m operand", Access("registers", "memory", fails=True)),
    "ΣREG?": query(place_of_sums, READS_SIZES),

    # Flags and modes
    "SF": command(Mainframe.set_flag, "m operand", SETS_FLAGS, limit=30),
    "CF": command(Mainframe.clear_flag, "m operand", SETS_FLAGS, limit=30),
    "FS?": condition(Mainframe.flag, "m operand", Access("flags display"), limit=56),
    "FC?": condition(Mainframe.flag, "m operand", Access("flags display"), limit=56,
                     negated=True),
    "FS?C": condition(Mainframe.take_flag, "m operand", SETS_FLAGS, limit=30),
    "FC?C": condition(Mainframe.take_flag, "m operand", SETS_FLAGS, limit=30,
                      negated=True),
    "X<>F": Operation(exchange_flags, "m x", Effect.QUIET, SWAPS_FLAGS, "flags"),
    "RCLFLAG": query(saved_flags, Access("flags"), "flags"),
    "STOFLAG": command(restore_flags, "m y x", SWAPS_FLAGS),
    "FIX": command(Mainframe.fix, "m operand", SETS_FLAGS),
    "SCI": command(Mainframe.sci, "m operand", SETS_FLAGS),
    "ENG": command(Mainframe.eng, "m operand", SETS_FLAGS),
    "DEG": command(Mainframe.deg, "m", SETS_FLAGS),
    "RAD": command(Mainframe.rad, "m", SETS_FLAGS),
    "GRAD": command(Mainframe.grad, "m", SETS_FLAGS),
    "AON": command(Mainframe.alpha_on, "m", SETS_FLAGS),
    "AOFF": command(Mainframe.alpha_off, "m", SETS_FLAGS),

    # ALPHA
    "TEXT": command(Mainframe.write_text, "m operand", EDITS_ALPHA),
    "APPEND": command(Mainframe.append, "m operand", EDITS_ALPHA),
    "ARCL": command(Mainframe.append, "m register", Access("alpha flags", "alpha")),
    "ASTO": command(Mainframe.asto, "m", READS_ALPHA, noun="word", stores=True),
    "CLA": command(Mainframe.clear_alpha, "m", EDITS_ALPHA),
    "ASHF": command(Mainframe.ashf, "m", EDITS_ALPHA),
    "ALENG": query(Mainframe.aleng, READS_ALPHA, "length"),
    "ANUM": query(Mainframe.anum, Access("alpha flags", "flags"), "found"),
    "ATOX": query(Mainframe.atox, EDITS_ALPHA, "code"),
    "XTOA": command(Mainframe.xtoa, "m x", Access("alpha", "alpha", fails=True)),
    "AROT": command(Mainframe.arot, "m x", Access("alpha", "alpha", fails=True)),
    "POSA": Operation(Mainframe.posa, "m x", Effect.UNARY, Access("alpha", fails=True),
                      "position"),

    # The display, sound and keys
    "VIEW": command(Mainframe.show_value, "m register", SHOWS, control=Control.VIEW),
    "AVIEW": command(Mainframe.show_alpha, "m", SHOWS, control=Control.VIEW),
    "PROMPT": command(Mainframe.show_prompt, "m", SHOWS, control=Control.STOP),
    "PSE": command(Mainframe.pause, "m x", SHOWS),
    "CLD": command(Mainframe.clear_display, "m", Access("", "display")),
    "BEEP": command(Mainframe.beep, "m", Access("flags", "outside")),
    "TONE": command(Mainframe.tone, "m operand", Access("flags", "outside")),
    "GETKEY": query(getkey, Access("", "outside"), "code"),
    "GETKEYX": Operation(getkeyx, "m x", Effect.SPREAD,
                         Access("flags", "outside", fails=True), "character code"),
    "PASN": command(assign_key, "m x", ASSIGNS),
    "CLKEYS": command(clear_keys, "m", Access("", "memory")),

    # The printer
    "ADV": command(advance_paper, "m", Access("flags", "outside")),
    "PRA": command(print_alpha, "m", PRINTS),
    "PRX": command(print_value, "m x", PRINTS),
    "PRSTK": command(print_stack, "m t z y x", PRINTS),
    "PRREG": command(print_registers, "m", PRINTS),
    "PRREGX": command(print_block, "m x", PRINTS),
    "PRΣ": command(print_sums, "m", PRINTS, spellings="PRS"),
    "PRFLAGS": command(print_flags, "m", PRINTS),
    "PRKEYS": command(print_keys, "m", PRINTS),
    "PRBUF": command(print_buffer, "m", PRINTS),
    "ACA": command(buffer_alpha, "m", PRINTS),
    "ACX": command(buffer_value, "m x", PRINTS),
    "ACCHR": command(buffer_character, "m x", PRINTS),
    "ACCOL": command(buffer_column, "m x", PRINTS),
    "ACSPEC": command(buffer_special, "m x", PRINTS),
    "BLDSPEC": Operation(build_special, "m y x", Effect.BINARY, noun="shape"),
    "SKPCHR": command(skip_cells, "m x", PRINTS),
    "SKPCOL": command(skip_columns, "m x", PRINTS),
    "STKPLOT": command(plot, "m t z y x", PRINTS),
    "REGPLOT": command(plot_registers, "m x", PRINTS),

    # Time, and the CCD module's random numbers
    "TIME": query(time_now, READS_CLOCK, "now"),
    "DATE": query(date_now, READS_CLOCK, "today"),
    "DATE+": Operation(date_plus, "m y x", Effect.BINARY, BY_MODE, "date"),
    "DDAYS": Operation(days_between, "m y x", Effect.BINARY, BY_MODE, "days"),
    "DOW": Operation(day_of_week, "m x", Effect.UNARY, BY_MODE, "weekday"),
    "DMY": command(day_first, "m", SETS_FLAGS),
    "MDY": command(month_first, "m", SETS_FLAGS),
    "CLK12": command(clock_12, "m", SETS_CLOCK),
    "CLK24": command(clock_24, "m", SETS_CLOCK),
    "ADATE": command(append_date, "m x", APPENDS),
    "ATIME": command(append_time, "m x", APPENDS),
    "ATIME24": command(append_time_24, "m x", APPENDS),
    "SETSW": command(set_stopwatch, "m x", Access("memory", "memory outside", True)),
    "RUNSW": command(run_stopwatch, "m", READS_CLOCK),
    "STOPSW": command(stop_stopwatch, "m", READS_CLOCK),
    "RCLSW": query(stopwatch_time, READS_CLOCK, "elapsed"),
    "SEED": command(set_seed, "m x", Access("", "memory", fails=True)),
    "RNDM": query(random_number, READS_CLOCK, "chance"),

    # Files
    "CRFLD": command(create_data_file, "m x", ANY_STATE),
    "CRFLAS": command(create_text_file, "m x", ANY_STATE),
    "PURFL": command(purge_file, "m", ANY_STATE),
    "CLFL": command(clear_file, "m", ANY_STATE),
    "RESZFL": command(resize_file, "m x", ANY_STATE),
    "FLSIZE": query(file_size, ANY_STATE, "size"),
    "EMROOM": query(room_for_files, READS_SIZES, "room"),
    "EMDIRX": Operation(directory_entry, "m x", Effect.UNARY, ANY_STATE, "kind"),
    "RCLPT": query(file_pointer, ANY_STATE, "position"),
    "RCLPTA": query(named_file_pointer, ANY_STATE, "position"),
    "SEEKPT": command(seek_pointer, "m x", ANY_STATE),
    "SEEKPTA": command(seek_named_pointer, "m x", ANY_STATE),
    "SAVEX": command(save_value, "m x", ANY_STATE),
    "GETX": query(get_value, ANY_STATE),
    "SAVER": command(save_registers, "m", ANY_STATE),
    "GETR": command(get_registers, "m", ANY_STATE),
    "SAVERX": command(save_block, "m x", ANY_STATE),
    "GETRX": command(get_block, "m x", ANY_STATE),
    "ASROOM": query(room_for_text, ANY_STATE, "room"),
    "APPREC": command(append_record, "m", ANY_STATE),
    "INSREC": command(insert_record, "m", ANY_STATE),
    "DELREC": command(delete_record, "m", ANY_STATE),
    "APPCHR": command(append_characters, "m", ANY_STATE),
    "INSCHR": command(insert_characters, "m", ANY_STATE),
    "DELCHR": command(delete_characters, "m x", ANY_STATE),
    "GETREC": command(get_record, "m", ANY_STATE),
    "ARCLREC": command(recall_record, "m", ANY_STATE),
    "POSFL": query(find_in_file, ANY_STATE, "position"),
}  # fmt: skip
NOT_BUILT = MODULE_FUNCTIONS - BUILT.keys()
OPERATIONS = BUILT | {
    name: (
        command(not_in_this_printer, f"m '{name}'", MAY_FAIL, control=Control.FAIL)
        if name in PRINTER_FUNCTIONS
        else command(not_supported, f"'{name}'", MAY_FAIL, control=Control.FAIL)
    )
    for name in sorted(NOT_BUILT)
}
