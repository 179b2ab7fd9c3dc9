"""The functions of the CX's modules and the printer, by their XROM numbers."""

from __future__ import annotations


def word_list(words: str) -> list[str]:
    return words.split()


EXTENDED_FUNCTIONS, TIME, PRINTER = 25, 26, 29
# Function n of module m is XROM m,n. A dash is a heading in the catalog.
MODULES = {
    EXTENDED_FUNCTIONS: word_list(
        "- ALENG ANUM APPCHR APPREC ARCLREC AROT ATOX CLFL CLKEYS CRFLAS CRFLD DELCHR"
        " DELREC EMDIR FLSIZE GETAS GETKEY GETP GETR GETREC GETRX GETSUB GETX INSCHR"
        " INSREC PASN PCLPS POSA POSFL PSIZE PURFL RCLFLAG RCLPT RCLPTA REGMOVE REGSWAP"
        " SAVEAS SAVEP SAVER SAVERX SAVEX SEEKPT SEEKPTA SIZE? STOFLAG X<>F XTOA -"
        " ASROOM CLRGX ED EMDIRX EMROOM GETKEYX RESZFL ΣREG? X=NN? X≠NN? X<NN? X<=NN?"
        " X>NN? X>=NN?"
    ),
    TIME: word_list(
        "- ADATE ALMCAT ALMNOW ATIME ATIME24 CLK12 CLK24 CLKT CLKTD CLOCK CORRECT DATE"
        " DATE+ DDAYS DMY DOW MDY RCLAF RCLSW RUNSW SETAF SETDATE SETIME SETSW STOPSW"
        " SW T+X TIME XYZALM - CLALMA CLALMX CLRALMS RCLALM SWPT"
    ),
    PRINTER: word_list(
        "- ACA ACCHR ACCOL ACSPEC ACX BLDSPEC LIST PRA PRAXIS PRBUF PRFLAGS PRKEYS PRP"
        " PRPLOT PRPLOTP PRREG PRREGX PRΣ PRSTK PRX REGPLOT SKPCHR SKPCOL STKPLOT"
    ),
    9: word_list("- - - - RNDM - SEED"),
}
# XEQ finds these by name, where no global label has it.
MODULE_FUNCTIONS = {name for names in MODULES.values() for name in names} - {"-"}
PRINTER_FUNCTIONS = set(MODULES[PRINTER]) - {"-"}
# User code in the printer's own ROM.
PRINTER_PROGRAMS = ("PRAXIS", "PRPLOT", "PRPLOTP")
