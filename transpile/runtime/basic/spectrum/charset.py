"""The character set: its keywords, and what Unicode calls its other characters."""

from __future__ import annotations

# CHR$ 165 to CHR$ 255
KEYWORD_LIST = (
    "RND,INKEY$,PI,FN,POINT,SCREEN$,ATTR,AT,TAB,VAL$,CODE,VAL,LEN,SIN,COS,TAN,ASN,ACS,"
    "ATN,LN,EXP,INT,SQR,SGN,ABS,PEEK,IN,USR,STR$,CHR$,NOT,BIN,OR,AND,<=,>=,<>,LINE,"
    "THEN,TO,STEP,DEF FN,CAT,FORMAT,MOVE,ERASE,OPEN #,CLOSE #,MERGE,VERIFY,BEEP,CIRCLE,"
    "INK,PAPER,FLASH,BRIGHT,INVERSE,OVER,OUT,LPRINT,LLIST,STOP,READ,DATA,RESTORE,NEW,"
    "BORDER,CONTINUE,DIM,REM,FOR,GO TO,GO SUB,INPUT,LOAD,LIST,LET,PAUSE,NEXT,POKE,"
    "PRINT,PLOT,RUN,SAVE,RANDOMIZE,IF,CLS,DRAW,CLEAR,RETURN,COPY"
)
KEYWORDS = KEYWORD_LIST.split(",")
KEYWORDS_BY_CODE = {chr(code): word for code, word in enumerate(KEYWORDS, 165)}
BLOCKS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"  # CHR$ 128 to CHR$ 143
UDGS = "".join(chr(ord("Ⓐ") + index) for index in range(21))  # CHR$ 144 to CHR$ 164
# CHR$ 32 to CHR$ 127
LETTERS = "".join(map(chr, range(32, 127))).replace("`", "£") + "©"
# PRINT takes these as they are. The others below are also codes of the machine.
SHAPES = {ord(letter): 129 + index for index, letter in enumerate(BLOCKS[1:] + UDGS)}
CODES = SHAPES | {ord("£"): 96, ord("©"): 127, ord("↑"): 94, ord("\xa0"): 32}


def encode(text: str) -> str:
    """Unicode text in the machine's codes."""
    return text.translate(CODES)


def is_typable(text: str) -> bool:
    return all(" " <= letter <= "~" or ord(letter) in CODES for letter in text)


def block_pixels(index: int) -> bytes:
    """The shape of CHR$ (128 + index)."""
    halves = 0x00, 0x0F, 0xF0, 0xFF
    return bytes([halves[index & 3]] * 4 + [halves[index >> 2]] * 4)
