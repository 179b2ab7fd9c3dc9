"""The ZX81's characters. A string holds each code as one character of Unicode."""

from __future__ import annotations

# CHR$ 0 to CHR$ 63. Adding 128 gives the inverse, which for a letter is its wide form.
PLAIN = ' ▘▝▀▖▌▞▛▒🮏🮎"£$:?()><=+-*/;,.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'
INVERSE = "█▟▙▄▜▐▚▗🮐🮑🮒" + "".join(
    "\uffe1" if letter == "£" else chr(ord(letter) + 0xFEE0) for letter in PLAIN[11:]
)
SHAPE_OF = dict(enumerate(PLAIN)) | dict(enumerate(INVERSE, 128))
# A code with no shape has a character for private use.
CHARACTERS = "".join(SHAPE_OF.get(code) or chr(0xE000 + code) for code in range(256))
CODES = {ord(character): code for code, character in enumerate(CHARACTERS)}

QUOTE, QUESTION_MARK, END_OF_ROW, HIDDEN_NUMBER, QUOTE_IMAGE = 11, 15, 118, 126, 192
# CHR$ 196 to CHR$ 255
LATER_KEYWORDS = (
    "CODE VAL LEN SIN COS TAN ASN ACS ATN LN EXP INT SQR SGN ABS PEEK USR STR$ CHR$ "
    "NOT ** OR AND <= >= <> THEN TO STEP LPRINT LLIST STOP SLOW FAST NEW SCROLL CONT "
    "DIM REM FOR GOTO GOSUB INPUT LOAD LIST LET PAUSE NEXT POKE PRINT PLOT RUN SAVE "
    "RAND IF CLS UNPLOT CLEAR RETURN COPY"
)
FIRST_KEYWORDS = {64: "RND", 65: "INKEY$", 66: "PI", 193: "AT", 194: "TAB"}
KEYWORD_OF_CODE = FIRST_KEYWORDS | dict(enumerate(LATER_KEYWORDS.split(), 196))


def codes_of(text: str) -> bytes:
    return text.translate(CODES).encode("latin-1")


def text_of(codes: bytes | bytearray) -> str:
    return codes.decode("latin-1").translate(CHARACTERS)
