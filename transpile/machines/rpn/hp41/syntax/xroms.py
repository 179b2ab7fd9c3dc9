"""The XROM numbers of the common plug-in modules' functions, by name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from transpile.runtime.rpn.hp41.modules import MODULES

Xrom = tuple[int, int]

# An XROM number is that of the next name, and the names after it count on.
# A name that two modules share means the first, unless the other is plugged in.
# Programs in user code are left out: a listing writes those as XROM "NAME".
ABSENT_MODULES = {
    "the HP-IL module": """
        28,01 CREATE DIR NEWM PURGE READA READK READP READR READRX READS READSUB RENAME
        SEC SEEKR UNSEC VERIFY WRTA WRTK WRTP WRTPV WRTR WRTRX WRTS ZERO 28,27 AUTOIO
        FINDID INA IND INSTAT LISTEN LOCAL MANIO OUTA PWRDN PWRUP REMOTE SELECT STOPIO
        TRIGGER 29,25 FMT
    """,
    "the infrared printer": """
        29,27 DELAY MSN MAPOFF MAPON NORM PRTOFF PRTON RESETP STARTU STOPU TESTP TRACE
    """,
    "the card reader": """
        30,01 MRG RDTA RDTAX RSUB VER WALL WDTA WDTAX WPRV WSTS 7CLREG 7DSP0 7DSP1 7DSP2
        7DSP3 7DSP4 7DSP5 7DSP6 7DSP7 7DSP8 7DSP9 7DSPI 7DSZ 7DSZI 7ENG 7FIX 7GSBI 7GTOI
        7ISZ 7ISZI 7P<>S 7PRREG 7PRSTK 7PRTX 7RCLΣ 7SCI
    """,
    "the wand": """
        27,01 WNDDTA WNDDTX WNDLNK WNDSUB WNDSCN WNDTST
    """,
    "the Advantage Pac": """
        22,01 BININ BINVIEW OCTIN OCTVIEW HEXIN HEXVIEW NOT AND OR XOR ROTXY BIT? 22,14
        C<>C CMAXAB CNRM CSUM DIM? FNRM I+ I- J+ J- M*M MAT* MAT+ MAT- MAT/ MATDIM MAX
        MAXAB MDET MIN MINV MMOVE MNAME? MR MRC+ MRC- MRIJ MRIJA MRR+ MRR- MS MSC+ MSIJ
        MSIJA MSR+ MSWAP MSYS PIV R<>R R>R? RMAXAB RNRM RSUM SUM SUMAB TRNPS YC+C 24,03
        SOLVE INTEG SILOOP 24,49 AIP
    """,
    "the extended I/O module": """
        23,01 COPYFL DIRX FLLENG FLTYPE MCOPY MCOPYPV MVERIFY 23,09 ALENGIO ANUMDEL
        ATOXL ATOXR ATOXX XTOAL XTOAR X<>FIO YTOAX 23,19 AID CLRDEV CLRLOOP DEVL DEVT
        FINDAID ID INAC INACL INAE INAN INXB INP LOCK NLOOP NOTREM OUTAC OUTACL OUTAE
        OUTAN OUTAX OUTP POLL POLLD POLLE POLLUNC RCLSEL SRQ? STAT XFER XFERC XFERCL
        XFERE XFERN 23,54 ADROFF ADRON DDL DDT LAD SEND TAD UNL UNT
    """,
    "the CCD module": """
        09,01 B? CAS CLB RNDM SAS SEED SORT 09,09 >C+ >R+ ?IJ ?IJA C<>C C>+ C>- CMAXAB
        CNRM CSUM DIM FNRM IJ= IJ=A M+ M- M* M*M M/ MAX MAXAB MDIM MIN MOVE PIV R-PR
        R-QR R<>R R>+ R>- R>R? RMAXAB RNRM RSUM SUM SUMAB SWAP YC+C 09,48 1CMP 2CMP AND
        BC? BS? CB NOT OR R< R> S< S> SB UNS WSIZE XOR 11,01 ABSP ACAXY ACLX ARCLE ARCLH
        ARCLI CLA- F/E INPT PMTA PMTH PMTK PRAXY PRL VIEWH XTOAH 11,18 A+ A+B A- A-A DCD
        PC<>RTN PC>X PEEKB PEEKR PHD PLNG POKEB POKER PPLNG X>PC X>RTN XR>RTN 11,36 GETB
        GETK MRGK SAVEB SAVEK SORTFL
    """,
    "HEPAX": """
        07,01 HAPPCHR HAPPREC HARCLRC HASROOM HCLFL HCRFLAS HCRFLD HDELCHR HDELREC
        HEPDIR HEPDIRX HEPROOM HFLSIZE HGETA HGETK HGETR HGETREC HGETRX HGETX HINSCHR
        HINSREC HPOSFL HPURFL HRCLPT HRCLPTA HREADFL HRENAME HSAVEA HSAVEK HSAVEP HSAVER
        HSAVERX HSAVEX HSEC HSEKPT HSEKPTA HUNSEC HWRTFL PRIVATE CLRAM CODE COPYROM
        DECODE DECODYX DISASM HEPAX HEPAXA HEXEDIT HPROMPT RAMTOG READROM WRTROM XF XFA
    """,
    "the plotter module": """
        17,01 CLIPUU CSIZE CSIZEO DGTIZE DRAW FRAME GCLEAR IDRAW IMOVE IPLOT LABEL LDIR
        LIMIT LOCATD LOCATE LORG LTYPE LTYPEO LXAXIS LYAXIS MOVE PEN PENDN PENUP PINIT
        PLOT PLREGX RATIO RPLOT SCALE SETGU SETUU TICLEN UNCLIP WHERE XAXIS XAXISO YAXIS
        YAXISO 18,01 PCLBUF PDIR PRCL 18,11 BC BCA BCAA BCCKSM BCO BCP BCREGX BCSIZE BCX
        BCXS
    """,
    "the HP-IL development module": """
        22,01 A-BUF A=BUF? A=BUFX? AAD AAU AIPT BSIZE? BSIZEX BUF-AX BUF-RGX BUF-XA
        BUF-XB CF33 CMD DDL DDT FRAV? FRNS? GET GTL IDY IFCR IFC INBIN INBUFX LAD LPD
        MIPT MONITOR NRD NRE ORAV? OUTBIN OUTBINY OUTBUFX PT= PT? PRBYTES PRFRMS REN
        RFRM RG-BUFX RG=BUF? RREG SAI SCOPE SDA SDC SDI SF33 SRQR? 22,53 TAD TCT UNL UNT
        WFRM WREG X-BUF X=BUF? X<>FLAG 24,01 AND ASIZE? A-XL A-XR A-XX BININ BINVIEW
        BIT? HEXIN HEXVIEW NOT OR OCTIN OCTVIEW ROMCHKX ROTXY XOR X-AL X-AR Y-AX
    """,
}


def _absent() -> Iterator[tuple[str, Xrom, str]]:
    module = function = 0
    for title, words in ABSENT_MODULES.items():
        for word in words.split():
            if "," in word:
                module, function = map(int, word.split(","))
            else:
                yield word, (module, function), title
                function += 1


PRESENT = {
    name: (module, function)
    for module, names in MODULES.items()
    for function, name in enumerate(names)
    if name != "-"
}
_FUNCTIONS = [each for each in _absent() if each[0] not in PRESENT][::-1]
ABSENT = {name: number for name, number, _ in _FUNCTIONS}
_TITLES = {name: title for name, _, title in _FUNCTIONS}
_NAMES = {number: name for name, number, _ in _FUNCTIONS}


def by_number(module: int, function: int) -> str:
    return f"XROM {module:02},{function:02}"


def by_name(name: str) -> str:
    """How a listing calls a module's user code."""
    return f'XROM "{name}"'


def name_in(written: str) -> str | None:
    return written[6:-1] if written.startswith('XROM "') else None


def number_of(written: str) -> Xrom | None:
    """Of `XROM 22,29`, or of a known function's name."""
    if numbers := re.fullmatch(r"XROM (\d+),(\d+)", written):
        return int(numbers[1]), int(numbers[2])
    return PRESENT.get(written) or ABSENT.get(written)


def why_absent(written: str) -> str:
    if written in _TITLES:
        return f"{written} belongs to {_TITLES[written]}, which is not plugged in"
    cause = f"{written} is in no module that is plugged in"
    number = number_of(written)
    if number and (name := _NAMES.get(number)):
        return f"{cause} (in {_TITLES[name]} it is {name})"
    return cause
