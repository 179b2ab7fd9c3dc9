"""Ported from drift.bas, a listing for the ZX81.

Drift, for the ZX81

Steer a raft down a river with 5 and 8, and pick up the coins. The river narrows as you
go, and you have three rafts.

A model-written game, to show SCROLL and a PEEK of the display file.

Run this file to play; --help lists the options. Ctrl-C is BREAK.
"""

import sys

from _zx81_port_runtime import (
    ZX81,
    Number,
    Port,
    at,
    from_base64,
    num,
    part,
    tab,
    zx_code,
)

L_S = "▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒"


def run(zx: ZX81) -> None:
    zx.randomize()  # 20
    best = num(0)  # 30
    title(zx)  # 40
    while True:
        score = num(0)  # 50
        for r in range(1, 4):  # 60
            score = one_raft(zx, r, score)  # 70
        zx.cls()  # 90
        if score > best:  # 95
            best = score  # 100
            zx.print(at(5, 8), "A NEW RECORD")  # 105
        zx.print(at(8, 8), "SCORE ", score, at(10, 8), "BEST  ", best)  # 110
        zx.print(at(14, 8), "AGAIN? Y OR N")  # 120
        a_s = zx.input_string()  # 130
        if a_s != "Y":  # 140
            return  # 150


def one_raft(zx: ZX81, r: int, score: Number) -> Number:
    zx.cls()  # 210
    bank = 10  # 220
    x = 15  # 230
    for t in range(400):  # 240
        bank = new_stretch(zx, bank, t)  # 250
        k_s = zx.inkey()  # 260
        if k_s == "5" and x > 0:  # 270
            x -= 1
        if k_s == "8" and x < 31:  # 280
            x += 1
        zx.print(at(12, x), end="")  # 290
        ahead = zx.peek(zx.peek(16398) + 256 * zx.peek(16399))  # 300
        if ahead == zx_code("▒"):  # 310
            break
        if ahead == zx_code("$"):  # 320
            score += 10
        zx.print("Ｖ")  # 330
        score += 1  # 340
    zx.print(at(12, x), "＊", at(0, 0), "RAFT ", r, "  SCORE ", score)  # 360
    zx.pause(100)  # 370
    return score  # 380


def new_stretch(zx: ZX81, bank: int, t: int) -> int:
    wide = 11 - t // 50  # 410
    bank = bank + zx.rnd_below(3) - 1  # 420
    if bank < 1:  # 430
        bank = 2
    if bank > 19:  # 440
        bank = 18
    zx.scroll()  # 450
    zx.print(part(L_S, 1, bank), tab(bank + wide), part(L_S, bank + wide))  # 460
    if zx.rnd() < 0.2:  # 470
        zx.print(at(21, bank + zx.rnd_below(wide)), "$")
        return bank  # 480
    return bank


def title(zx: ZX81) -> None:
    zx.print(at(6, 12), "█ＤＲＩＦＴ█")  # 520
    zx.print(at(10, 2), "5 AND 8 STEER. $ IS WORTH 10.")  # 530
    zx.print(at(14, 9), "PRESS A KEY")  # 540
    zx.pause(40000)  # 550


GAME = Port(
    ZX81,
    run,
    size=1219,
    fittings={
        "stored": from_base64(
            "ABQCAPl2AB4OAPEnKjg5FBx+AAAAAAB2ACgLAO0hHBx+iXoAAAB2ADIPAPE4KDQ3",
            "KhQcfgAAAAAAdgA8EwDrNxQdfoEAAAAA3x9+gkAAAAB2AEYLAO0eHBx+iEgAAAB2",
            "AFADAPM3dgBaAgD7dgBfFwD6OCg0NyrbJyo4Od7sHR0cfodcAAAAdgBkDADxJyo4",
            "ORQ4KDQ3KnYAaSEA9cEhfoMgAAAAGiR+hAAAAAAZCyYAMyo8ADcqKDQ3KQt2AG5B",
            "APXBJH6EAAAAABokfoQAAAAAGQs4KDQ3KgALGTgoNDcqGcEdHH6EIAAAABokfoQA",
            "AAAAGQsnKjg5AAALGScqODl2AHgjAPXBHSB+hGAAAAAaJH6EAAAAABkLJiwmLjMP",
            "AD4ANDcAMwt2AIIEAO4mDXYAjBIA+iYNFAs+C97sIRx+hkgAAAB2AJYCAON2AMgK",
            "AOo0MyoANyYrOXYA0gIA+3YA3A8A8ScmMzAUHRx+hCAAAAB2AOYMAPE9FB0hfoRw",
            "AAAAdgDwFQDrORQcfgAAAAAA3x8lJX6JR4AAAHYA+gsA7SAcHH6JSAAAAHYBBAYA",
            "8TANFEF2AQ4fAPowDRQLIQvaPRIcfgAAAAAA3vE9FD0WHX6BAAAAAHYBGCAA+jAN",
            "FAskC9o9Ex8dfoV4AAAA3vE9FD0VHX6BAAAAAHYBIg4A9cEdHn6EQAAAABo9GXYB",
            "LC4A8SYtKiYpFNMQ0x0iHyUkfo8AHAAAFR4hIn6JAAAAABfTHSIfJSV+jwAeAAAR",
            "dgE2FwD6Ji0qJikUxAsIC97sHyIcfok0AAAAdgFAIgD6Ji0qJikUxAsNC97xOCg0",
            "NyoUOCg0NyoVHRx+hCAAAAB2AUoFAPULuwt2AVQVAPE4KDQ3KhQ4KDQ3KhUdfoEA",
            "AAAAdgFeAwDzOXYBaD0A9cEdHn6EQAAAABo9GQuXCxnBHH4AAAAAABocfgAAAAAA",
            "GQs3Jis5AAsZNxkLAAA4KDQ3KgALGTgoNDcqdgFyCwDyHRwcfodIAAAAdgF8AgD+",
            "dgGQDQDqMyo8ADg5Nyo5KC12AZodAPE8LikqFB0dfoQwAAAAFs8QORghHH6GSAAA",
            "ABF2AaQgAPEnJjMwFCcmMzAVzxBAFx9+gkAAAAARFh1+gQAAAAB2Aa4cAPonJjMw",
            "Ex1+gQAAAADe8ScmMzAUHn6CAAAAAHYBuB4A+icmMzASHSV+hRgAAADe8ScmMzAU",
            "HSR+hRAAAAB2AcICAOd2AcwlAPUxDRDfJyYzMBEZwicmMzAVPC4pKhkxDRAnJjMw",
            "FTwuKSrfEXYB1ioA+kATGx5+fkzMzMze9cEeHX6FKAAAABonJjMwFc8QQBc8Likq",
            "ERkLDQt2AeACAP52AfQHAOo5LjkxKnYB/iYA8TENFAsICAgICAgICAgICAgICAgI",
            "CAgICAgICAgICAgICAgIC3YCCB0A9cEifoNAAAAAGh0efoRAAAAAGQuAqbeuq7mA",
            "C3YCEjMA9cEdHH6EIAAAABoefoIAAAAAGQshACYzKQAkADg5Kio3GwANAC44ADw0",
            "NzktAB0cGwt2AhwhAPXBHSB+hGAAAAAaJX6EEAAAABkLNTcqODgAJgAwKj4LdgIm",
            "CwDyICogfpAcQAAAdgIwAgD+dg==",
        )
    },
)

if __name__ == "__main__":
    sys.exit(GAME.play(sys.argv[1:]))
