"""Ported from siege.bas, a listing for the ZX Spectrum.

Siege, for the ZX Spectrum

Lob a stone over the hill and into the castle. Give an angle in degrees
and a force from 1 to 99, and mind the wind. You have six stones.

A model-written game, to show colour, user graphics and drawing.

Run this file to play; --help lists the options. Ctrl-C is BREAK.
"""

import sys

from _spectrum_port_runtime import (
    COMMA,
    PI,
    Number,
    Port,
    Spectrum,
    at,
    cos,
    flash,
    ink,
    num,
    paper,
    sin,
)

DATA = {
    730: (192, 224, 48, 24, 44, 70, 255, 102),
    740: (219, 219, 255, 126, 102, 126, 102, 102),
}


def run(zx: Spectrum) -> None:
    zx.randomize()  # 10
    shapes(zx)
    while True:
        castle = 22 + zx.rnd_below(8)  # 20
        hill = 30 + zx.rnd_below(40)
        wind = zx.rnd_below(9) - 4  # 30
        draw_the_field(zx, castle, hill, wind)  # 40
        for s in range(1, 7):  # 50
            zx.print(at(0, 22), "Stones ", 7 - s)  # 60
            while True:
                angle = zx.input_number("Angle? ", more=True)  # 70
                force = zx.input_number("  Force? ")
                if 1 <= angle <= 89 and 1 <= force <= 99:  # 80
                    break
                zx.beep(0.2, -12)
            hit = throw_the_stone(zx, angle, castle, force, hill, wind)  # 90
            if hit:  # 100
                zx.print(at(19, castle), ink(2), paper(6), flash(1), "▚▞")  # 150
                zx.print(at(4, 7), paper(2), ink(7), " Down at stone ", s, "! ")  # 160
                for n in range(0, 13, 4):  # 170
                    zx.beep(0.1, n)
                break
            zx.beep(0.05, -20)  # 110
        else:
            # 130
            zx.print(
                at(0, 22), "Stones 0", at(4, 7), paper(1), ink(7), " The castle holds "
            )
        a_s = zx.input_line("Again (y/n)? ")  # 180
        if a_s not in ("y", "Y"):  # 190
            return  # 200


def throw_the_stone(
    zx: Spectrum, angle: Number, castle: int, force: Number, hill: int, wind: int
) -> int:
    x = num(16)  # 310
    y = num(24)
    hit = 0
    dx = force * cos(angle * PI / 180) / 12  # 320
    dy = force * sin(angle * PI / 180) / 12  # 330
    while True:
        x += dx  # 340
        y += dy
        dx += num(wind) / 400  # 350
        dy -= 0.15
        if x < 0 or x > 255 or y < 16:  # 360
            return hit
        if y - 16 < hill - abs(x - 112) * hill / 48:  # 370
            return hit
        if y < 26 and abs(x - 8 * castle - 8) < 10:  # 380
            return 1
        if y < 167:  # 390
            zx.plot(x, y, ink(8))


def draw_the_field(zx: Spectrum, castle: int, hill: int, wind: int) -> None:
    zx.border(5)  # 510
    zx.paper(5)
    zx.ink(0)
    zx.cls()
    zx.print(at(20, 0), paper(4), COMMA, COMMA, COMMA, COMMA, end="")  # 520
    for r in range(1, 10):  # 530
        zx.circle(40, 140, r, ink(6))
    for x in range(-47, 48):  # 540
        zx.plot(112 + x, 16, ink(4))  # 550
        zx.draw(0, hill - num(abs(x) * hill) / 48, ink(4))
    zx.print(at(19, 1), "Ⓐ", at(19, castle), ink(1), "ⒷⒷ")  # 570
    # 580
    zx.print(
        at(0, 1),
        "Wind ",
        abs(wind),
        " ",
        "<" if wind < 0 else "",
        ">" if wind > 0 else "",
    )


def shapes(zx: Spectrum) -> None:
    """Shapes: a catapult and a tower"""
    for n in range(16):  # 710
        row = zx.read_whole()
        zx.poke(zx.usr("a") + n, row)


GAME = Port(
    Spectrum, run, data=DATA, size=1785, nameable="angle castle force hill wind"
)

if __name__ == "__main__":
    sys.exit(GAME.play(sys.argv[1:]))
