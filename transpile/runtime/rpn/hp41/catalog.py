"""The functions that take no operand: what each needs, and where its result goes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from transpile.runtime.rpn.hp41.angles import to_degrees, to_radians
from transpile.runtime.rpn.hp41.calculator import Calculator
from transpile.runtime.rpn.hp41.extended import (
    append_date,
    append_time,
    append_time_24,
    clear_block,
    clock_12,
    clock_24,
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
from transpile.runtime.rpn.hp41.number import frac, int_part, square
from transpile.runtime.rpn.hp41.sums import (
    add_point,
    clear_sums,
    mean,
    place_of_sums,
    place_sums,
    remove_point,
    sdev,
)


class Function(NamedTuple):
    run: Callable[..., Any]
    takes: str
    """Its arguments: `m` for the calculator, and levels of the stack."""
    gives: str = ""
    """Where the result goes:

    push    onto the stack, unless it is None
    x       into X, which LASTX keeps
    quiet   into X, and LASTX stays
    count   as `x`, and lift is disabled
    drop    in place of X and Y
    pair    into X and Y
    spread  into X and Y, after Y and Z have moved up
    test    nowhere: False skips a line
    """


FUNCTIONS = {
    "+": Function(operator.add, "yx", "drop"),
    "-": Function(operator.sub, "yx", "drop"),
    "*": Function(operator.mul, "yx", "drop"),
    "/": Function(operator.truediv, "yx", "drop"),
    "MOD": Function(operator.mod, "yx", "drop"),
    "Y^X": Function(power, "yx", "drop"),
    "HMS+": Function(hms_add, "yx", "drop"),
    "HMS-": Function(hms_subtract, "yx", "drop"),
    "%": Function(percent, "yx", "x"),
    "%CH": Function(percent_change, "yx", "x"),
    "CHS": Function(operator.neg, "x", "quiet"),
    "ABS": Function(abs, "x", "x"),
    "INT": Function(int_part, "x", "x"),
    "FRC": Function(frac, "x", "x"),
    "SIGN": Function(sign, "x", "x"),
    "RND": Function(Calculator.rnd, "mx", "x"),
    "1/X": Function(reciprocal, "x", "x"),
    "X^2": Function(square, "x", "x"),
    "SQRT": Function(sqrt, "x", "x"),
    "FACT": Function(factorial, "x", "x"),
    "LN": Function(ln, "x", "x"),
    "LOG": Function(log10, "x", "x"),
    "LN1+X": Function(ln1p, "x", "x"),
    "E^X": Function(exp, "x", "x"),
    "10^X": Function(exp10, "x", "x"),
    "E^X-1": Function(expm1, "x", "x"),
    "SIN": Function(Calculator.sin, "mx", "x"),
    "COS": Function(Calculator.cos, "mx", "x"),
    "TAN": Function(Calculator.tan, "mx", "x"),
    "ASIN": Function(Calculator.asin, "mx", "x"),
    "ACOS": Function(Calculator.acos, "mx", "x"),
    "ATAN": Function(Calculator.atan, "mx", "x"),
    "R-P": Function(Calculator.to_polar, "myx", "pair"),
    "P-R": Function(Calculator.to_rectangular, "myx", "pair"),
    "D-R": Function(to_radians, "x", "x"),
    "R-D": Function(to_degrees, "x", "x"),
    "HMS": Function(to_hms, "x", "x"),
    "HR": Function(to_hours, "x", "x"),
    "OCT": Function(to_octal, "x", "x"),
    "DEC": Function(from_octal, "x", "x"),
    "X=Y?": Function(operator.eq, "xy", "test"),
    "X≠Y?": Function(operator.ne, "xy", "test"),
    "X<Y?": Function(operator.lt, "xy", "test"),
    "X<=Y?": Function(operator.le, "xy", "test"),
    "X>Y?": Function(operator.gt, "xy", "test"),
    "Σ+": Function(add_point, "myx", "count"),
    "Σ-": Function(remove_point, "myx", "count"),
    "CLΣ": Function(clear_sums, "m"),
    "MEAN": Function(mean, "m", "pair"),
    "SDEV": Function(sdev, "m", "pair"),
    "ΣREG?": Function(place_of_sums, "m", "push"),
    "DEG": Function(Calculator.deg, "m"),
    "RAD": Function(Calculator.rad, "m"),
    "GRAD": Function(Calculator.grad, "m"),
    "CLRG": Function(Calculator.clear_registers, "m"),
    "CLD": Function(Calculator.clear_display, "m"),
    "BEEP": Function(Calculator.beep, "m"),
    "AON": Function(Calculator.alpha_on, "m"),
    "AOFF": Function(Calculator.alpha_off, "m"),
    "CLA": Function(Calculator.clear_alpha, "m"),
    "ASHF": Function(Calculator.ashf, "m"),
    "ALENG": Function(Calculator.aleng, "m", "push"),
    "ANUM": Function(Calculator.anum, "m", "push"),
    "ATOX": Function(Calculator.atox, "m", "push"),
    "XTOA": Function(Calculator.xtoa, "mx"),
    "AROT": Function(Calculator.arot, "mx"),
    "POSA": Function(Calculator.posa, "mx", "x"),
    "SIZE?": Function(size_now, "m", "push"),
    "PSIZE": Function(psize, "mx"),
    "CLRGX": Function(clear_block, "mx"),
    "REGMOVE": Function(move_block, "mx"),
    "REGSWAP": Function(swap_blocks, "mx"),
    "X<>F": Function(exchange_flags, "mx", "quiet"),
    "RCLFLAG": Function(saved_flags, "m", "push"),
    "STOFLAG": Function(restore_flags, "myx"),
    "GETKEY": Function(getkey, "m", "push"),
    "GETKEYX": Function(getkeyx, "mx", "spread"),
    "TIME": Function(time_now, "m", "push"),
    "DATE": Function(date_now, "m", "push"),
    "DATE+": Function(date_plus, "myx", "drop"),
    "DDAYS": Function(days_between, "myx", "drop"),
    "DOW": Function(day_of_week, "mx", "x"),
    "DMY": Function(day_first, "m"),
    "MDY": Function(month_first, "m"),
    "CLK12": Function(clock_12, "m"),
    "CLK24": Function(clock_24, "m"),
    "ADATE": Function(append_date, "mx"),
    "ATIME": Function(append_time, "mx"),
    "ATIME24": Function(append_time_24, "mx"),
    "CRFLD": Function(create_data_file, "mx"),
    "CRFLAS": Function(create_text_file, "mx"),
    "PURFL": Function(purge_file, "m"),
    "CLFL": Function(clear_file, "m"),
    "RESZFL": Function(resize_file, "mx"),
    "FLSIZE": Function(file_size, "m", "push"),
    "EMROOM": Function(room_for_files, "m", "push"),
    "EMDIRX": Function(directory_entry, "mx", "x"),
    "RCLPT": Function(file_pointer, "m", "push"),
    "RCLPTA": Function(named_file_pointer, "m", "push"),
    "SEEKPT": Function(seek_pointer, "mx"),
    "SEEKPTA": Function(seek_named_pointer, "mx"),
    "SAVEX": Function(save_value, "mx"),
    "GETX": Function(get_value, "m", "push"),
    "SAVER": Function(save_registers, "m"),
    "GETR": Function(get_registers, "m"),
    "SAVERX": Function(save_block, "mx"),
    "GETRX": Function(get_block, "mx"),
    "ASROOM": Function(room_for_text, "m", "push"),
    "APPREC": Function(append_record, "m"),
    "INSREC": Function(insert_record, "m"),
    "DELREC": Function(delete_record, "m"),
    "APPCHR": Function(append_characters, "m"),
    "INSCHR": Function(insert_characters, "m"),
    "DELCHR": Function(delete_characters, "mx"),
    "GETREC": Function(get_record, "m"),
    "ARCLREC": Function(recall_record, "m"),
    "POSFL": Function(find_in_file, "m", "push"),
    "SEED": Function(set_seed, "mx"),
    "RNDM": Function(random_number, "m", "push"),
}

# These take the result of `compare_indirect`.
INDIRECT_TESTS = {
    "X=NN?": operator.eq,
    "X≠NN?": operator.ne,
    "X<NN?": operator.lt,
    "X<=NN?": operator.le,
    "X>NN?": operator.gt,
    "X>=NN?": operator.ge,
}
ZERO_TESTS = {
    "X=0?": operator.eq,
    "X≠0?": operator.ne,
    "X<0?": operator.lt,
    "X<=0?": operator.le,
    "X>0?": operator.gt,
}
STORE_ARITHMETIC = {
    "ST+": operator.add,
    "ST-": operator.sub,
    "ST*": operator.mul,
    "ST/": operator.truediv,
}
# These take a number, directly or through IND.
SETTINGS: dict[str, Callable[..., None]] = {
    "SF": Calculator.set_flag,
    "CF": Calculator.clear_flag,
    "FIX": Calculator.fix,
    "SCI": Calculator.sci,
    "ENG": Calculator.eng,
    "TONE": Calculator.tone,
    "ΣREG": place_sums,
}
# The test, and the answer on which the next line runs.
FLAG_TESTS = {
    "FS?": (Calculator.flag, True),
    "FC?": (Calculator.flag, False),
    "FS?C": (Calculator.take_flag, True),
    "FC?C": (Calculator.take_flag, False),
}
