"""Runs of instructions for random programs, by theme.

`|` parts the lines, and a blank after a comma the recipes. A `{word}` is drawn anew
each time. Recipes bring their operands into range, and leave the registers from 24 up
alone, so that the fuel counter lasts.
"""

from __future__ import annotations

import re
from random import Random

# One line each, so a test may skip them.
SINGLES = (
    "{number}, {number}, {small}, RCL {register}, RCL {register}, STO {register},"
    " ENTER^, CLX, X<>Y, RDN, R^, LASTX, +, -, *, CHS, ST+ {register}, ST- {register},"
    " X<> {register}, RCL {level}, STO {level}, X<> {level}, SF {flag}, CF {flag},"
    " INT, FRC, ABS, MOD"
)
TESTS = (
    "X=0?, X≠0?, X<0?, X<=0?, X>0?, X=Y?, X≠Y?, X<Y?, X<=Y?, X>Y?, FS? {flag},"
    " FC? {flag}, FS?C {flag}, FC?C {flag}, ISG {register}, DSE {register},"
    " ISG {level}, DSE {level}, FS?C 22, FS? 50"
)
THEMES = {
    "stack": (
        "CLST, PI, ENTER^|{number}, CLX|RCL {register}, ST+ {level}, ST* {level},"
        " ST- {level}, ST* {register}, {nonzero}|ST/ {register}, {nonzero}|/, SIGN,"
        " {nonzero}|ST/ {level}, {counter}|STO {register}, X^2, %, CLRG, ADV"
    ),
    "functions": (
        "ABS|SQRT, X≠0?|1/X, ABS|X>0?|LN, ABS|X>0?|LOG, ABS|LN1+X, E^X, 10^X, E^X-1,"
        " ABS|{nonzero}|ABS|Y^X, {nonzero}|{small}|Y^X, {small}|FACT, RND, HMS, HR,"
        " {nonzero}|X<>Y|%CH, HMS+, HMS-, {small}|OCT, 7351|DEC, SIN, COS, TAN, ATAN,"
        " FRC|ASIN, FRC|ACOS, R-P, P-R, D-R, R-D, DEG, RAD, GRAD"
    ),
    "indirect": (
        "{small}|RCL IND X, {small}|X<>Y|STO IND Y, {pointer}|ST+ IND 23,"
        " {pointer}|X<> IND 23, {pointer}|ISG IND 23|CHS, {pointer}|DSE IND 23|RDN,"
        " {small}|SF IND X, {small}|CF IND X, {pointer}|FS? IND 23|CHS,"
        " {small}|FC?C IND X|CLX, {small}|FIX IND X, {small}|TONE IND X,"
        " {small}|ARCL IND X, {small}|VIEW IND X, {small}|ΣREG IND X,"
        " {small}|X<>Y|{indirect_test}|CHS, {small}.00{small}|CLRGX,"
        " {small}.00{small}00{small}|REGMOVE, {small}.00{small}00{small}|REGSWAP,"
        " {byte}|X<>F, RCLFLAG|FIX 1|STOFLAG|RDN, RCLFLAG|SF 03|0.04|STOFLAG|CLST,"
        " SIZE?, 4{small}|PSIZE, {small}|RCL {register}|{indirect_test}|RDN,"
        " {small}|ENTER^|{indirect_test}|STO {register}"
    ),
    "alpha": (
        "{text}, >{text}, ARCL {level}, ARCL {register}, {text}|ARCL {register},"
        " CLA, ASHF, ALENG, ATOX, {byte}|XTOA, {byte}|POSA, {small}|AROT, ANUM, AVIEW,"
        ' ASTO 19, ARCL 19, ASTO X|SIGN|ABS, RCL 19|X=Y?|CHS|RDN|CLST, "", AON, AOFF,'
        " FIX {small}, SCI {small}, ENG {small}, CF 29, SF 29, CF 28, SF 28"
    ),
    "waits": (
        "STOP, STOP, PROMPT, {text}|PROMPT, {text}|AVIEW, VIEW {level}, PSE, CLD, BEEP,"
        " VIEW {register}, SF 21, CF 21, TONE {small}, GETKEY, {small}|GETKEYX, OFF"
    ),
    "errors": (
        "SF 25, CF 25, SF 25|1/X, SF 25|ENTER^|SQRT|{number}, SF 25|LN|FC?C 25|CHS,"
        " SF 25|RCL IND X, SF 25|GTO 77, SF 25|CLX|XEQ 77, SF 25|XROM 20,11, CF 24,"
        " SF 25|FS? 60|CHS, SF 25|MEAN, SF 25|ASTO X|X>0?|CLX|CLX, SF 25|VIEW 99, /"
    ),
    "sums": (
        "Σ+, Σ+|{number}, Σ-, CLΣ, ΣREG 1{small}|CLΣ|ΣREG 11, ΣREG?, CLΣ|Σ+|MEAN,"
        " CLΣ|1|Σ+|RDN|{small}|Σ+|SF 25|SDEV|CF 25"
    ),
    "scratch": (
        "CLA|STO M|ST+ M|RCL M|CLA, CLA|STO N|X<>Y|STO O|X<> N|ST* O|RCL O|CLA,"
        " CLA|{counter}|STO M|ISG M|CHS|RCL IND M|VIEW M|CLA"
    ),
    "status": (
        "RCL d|SCI 2|SF 02|RAD|ARCL Y|STO d|CLX, X<> d|X<> d, RCL d|STO M|CLX|X<> M|CLA"
        "|STO d|CLX, STO Q|CHS|RCL Q, STO P|ABS|X<> P|CLA, STO Q|X<>Y|ST+ Q|RCL Q,"
        " {small}|X<> d|FS? 07|CF 06|X<> d"
    ),
    "printer": ", ".join(
        f"{operands}SF 25|{function}|CF 25"
        for operands, functions in {
            "": "PRA PRX PRSTK PRBUF ADV ACA ACX PRKEYS PRΣ PRFLAGS PRREG",
            "{text}|": "PRA ACA AVIEW",
            "{byte}|": "ACCHR SKPCOL ACCOL",
            "{small}|": "SKPCHR",
            "{position}|": "PRREGX",
            "FC?C 12|SF 12|": "ACX",
            "FC?C 13|SF 13|": "PRA",
            "CLX|{small}|SF 25|BLDSPEC|": "ACSPEC",
            # How a plot is drawn is this project's own, so only its refusals are tried.
            "CLX|": "STKPLOT",
            "0|STO 02|": "REGPLOT",
        }.items()
        for function in functions.split()
    ),
    "keys": (
        '"P0"|11|PASN, "SIN"|-12|PASN, "ALENG"|13|PASN, CLA|11|PASN, CLKEYS, SF 27,'
        " {text}|{byte}|SF 25|PASN, FRC|SF 25|SETSW, RUNSW, STOPSW, RCLSW"
    ),
    "clock": (
        "TIME, DATE, DATE|DOW, DATE|{byte}|DATE+, DATE|1.011999|DDAYS, DMY, MDY,"
        " DATE|ADATE, FRC|60|*|ATIME, FRC|30|*|ATIME24, CLK12, CLK24, RNDM, SEED"
    ),
    "files": (
        "{file}|{small}|SF 25|CRFLD, {file}|{small}|SF 25|CRFLAS, {file}|SF 25|PURFL,"
        " {file}|SF 25|CLFL, {file}|SF 25|FLSIZE, {file}|SF 25|RCLPTA, EMROOM,"
        " {file}|{position}|SF 25|SEEKPTA, {file}|SF 25|SAVER, {file}|SF 25|GETR,"
        " {position}|SF 25|SEEKPT, {small}|SF 25|RESZFL, {small}|SF 25|EMDIRX|CLST,"
        " SF 25|RCLPT, SF 25|SAVEX, SF 25|GETX, {position}|SF 25|SAVERX,"
        " {position}|SF 25|GETRX, SF 25|ASROOM, {text}|SF 25|APPREC,"
        " {text}|SF 25|APPREC, {text}|SF 25|INSREC, {text}|SF 25|APPCHR,"
        " {text}|SF 25|INSCHR, SF 25|DELREC, {small}|SF 25|DELCHR, SF 25|GETREC,"
        " SF 25|ARCLREC, {text}|SF 25|POSFL"
    ),
}
# A loop's first value and its last test. `@` is the register that counts.
COUNTS = (
    "{upward}|STO @|...|ISG @, {upward}|STO @|...|ISG @, {downward}|STO @|...|DSE @,"
    " {small}|STO @|...|DSE @, {small}|CHS|STO @|...|ISG @,"
    " {small}|STO @|...|1|ST- @|RCL @|X>0?, 6|STO @|...|2|ST- @|1|RCL @|X>Y?,"
    " {small}|STO @|...|{stride}|ST+ @|RCL @|1{small}|X>Y?,"
    " ALENG|1|+|STO @|...|DSE @, ALENG|17.02|+|STO @|...|ISG @,"
    " {upward}|...|ISG X, {downward}|...|DSE X, {small}|...|DSE X"
)
COUNTED = (
    "RCL @, RCL @|INT, RCL @|INT|{whole}, RCL @|INT|{whole}|{whole}|ST+ {register},"
    " RCL IND @, RCL IND @|ST+ {register}, VIEW IND @, ARCL @,"
    " RCL @|INT|{whole}|VIEW X,"
    " RCL @|INT|9|MOD|X<>Y|STO IND Y, RCL @|INT|{whole}|RCL 19|X=Y?|CHS|CLX,"
    " RCL @|INT|{whole}|{comparison}|GTO 94, {text}|ATOX|{whole}|{comparison}|ASTO 19,"
    " FRC|{small}|*|INT|{whole}|{comparison}|RDN, {small}|STO 22|RCL IND 22,"
    " 2{bit}|RCL IND X, 2{bit}|STO 22|0|ST+ IND 22, {comparison}|GTO 94"
)
WHOLE = (
    "{small}|+, {small}|-, {small}|*, {stride}|MOD, X^2, CHS, ABS, SIGN, X<>Y, E9|*,"
    " {stride}|/|INT, ENTER^|+, ALENG|-, 9999999995|+"
)
CHOICES = {
    "upward": ("1.004", ".003", "17.021", "2.01203", "5.002", "18.02202", "1.0121"),
    "downward": ("4.001", "12", "22.018", "9.00003", "3.00002", "21.01802", "2.5"),
    "stride": ("1", "2", "3", "7"),
    "bit": ("0", "1"),
    "comparison": ("X=Y?", "X≠Y?", "X<Y?", "X<=Y?", "X>Y?", "X=0?", "X<0?", "X>0?"),
    "register": ("00", "01", "02", "03", "04", "05"),
    "level": tuple("XYZTL"),
    "flag": ("00", "01", "02", "05"),
    "small": tuple("0123456789"),
    "nonzero": ("2", "3", "-7", ".5", "10", "1.25", "E3"),
    "byte": ("0", "1", "32", "49", "65", "66", "126", "200"),
    "counter": ("3", "1.004", "2.00602", "-2.001", "5.002", ".5"),
    "pointer": ("2|STO 23|RDN", "-4.5|STO 23"),
    "text": ('"A"', '"AB"', '"X=1.5"', '"Σ,NO: -4"', '"HELLO WORLD"', '"2E3"'),
    "file": ('"F"', '"G"'),
    "position": ("0", "1", ".001", "1.002", ".004"),
    "indirect_test": ("X=NN?", "X≠NN?", "X<NN?", "X<=NN?", "X>NN?", "X>=NN?"),
}


def draw_number(random: Random) -> str:
    digits = random.choice((1, 1, 2, 3, 5, 10))
    mantissa = str(random.randrange(10**digits))
    point = random.randint(0, min(len(mantissa), 8))
    if random.random() < 0.5:
        mantissa = f"{mantissa[:point]}.{mantissa[point:]}".rstrip(".")
    exponent = ""
    if len(mantissa) <= 8 and random.random() < 0.1:
        exponent = f"E{random.choice((-99, -20, -4, 3, 9, 30, 90))}"
    return random.choice(("", "", "-")) + mantissa + exponent


def draw_lines(recipes: str, random: Random) -> list[str]:
    def fill(word: re.Match[str]) -> str:
        if word[1] == "number":
            return draw_number(random)
        if word[1] == "whole":
            return "|".join(draw_lines(WHOLE, random))
        return random.choice(CHOICES[word[1]])

    return re.sub(r"\{(\w+)\}", fill, random.choice(recipes.split(", "))).split("|")
