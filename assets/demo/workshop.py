"""The alchemy still, and all that moves around it."""

import math
import random

from pixels import Art, ball, shade, sprite, star

_CAT = """
    .o......o.
    .oo....oo.
    .oPoBBoPo.
    .oooooooo.
    oooooooooo
    oooooooooo
    ooCpPPpCoo
    .oCppppCo.
    ..cRRRRc..
    ..ocpyCoo.
    .oooppoooc
    .oBoppooBBc
    .ooopCooooc
    .ooocoooBBc
    .ooocoooooc
    .ppCcppCocc
"""
_FLASK = """
    ....LLLLLL....
    .....lddl.....
    .....lddl.....
    .....lddl.....
    ....lddddl....
    ...lWdddddl...
    ..lWdddddddl..
    .lWhhhhhhhhhl.
    lGWGGGGGGGGGgl
    lGGGGGGhGGGggl
    lgGGGGGGGGgggl
    .lggggggggggl.
    ..llllllllll..
"""
_HEART = ".R.R. RPRRR RRRRR .RRR. ..R.."


def _wall(x: int, y: int) -> str:
    row, column = y // 6, (x + 6 * (y // 6 % 2)) // 12
    warmth = 46 - math.hypot(x - 27, (y - 54) * 1.1) + 2 * ((x + y) % 2)
    mortar, brick, edge = "mbb" if warmth > 24 else "kmm" if warmth > 11 else "kds"
    if y % 6 == 5 or (x + 6 * (row % 2)) % 12 == 11:
        return mortar
    return edge if y % 6 == 0 and random.Random(row * 31 + column).random() < 0.55 else brick


def _hearth(x: int, y: int) -> str:
    if not (9 <= x < 45 and 41 <= y < 58):
        return "."
    arch = math.hypot((x - 26.5) / 10.5, max(53 - y, 0) / 8.5)
    if arch < 1:
        return "m" if arch < 0.8 else "K"
    if y < 43:
        return "L" if y == 41 else "l"
    if arch < 1.17:
        return "c"
    if y % 5 == 3 or (x + 4 * ((y + 1) // 5)) % 8 == 0:
        return "s"
    return "l" if y % 5 == 4 and x < 27 else "S"


def _boiler(x: int, y: int) -> str:
    if y >= 41:
        return "."
    body = ball("mbBccC", (x - 26.5) / 16, (y - 29.5) / 14.5)
    if body == "." and y < 20:
        return ball("bBccCp", (x - 26.5) / 7, (y - 11.5) / 6)
    return body


def _pipe(art: Art, points: list[tuple[float, float]], colors: str) -> None:
    for offset, color in reversed(list(enumerate(colors))):
        for x, y in points:
            art.dot(x, y + offset, color)


def _condenser() -> Art:
    art = Art(112, 64)
    turns = [step / 40 for step in range(int(40 * 7 * math.pi))]
    coil = [(62.5 + 7 * math.sin(a), 13 + a * 0.9 + 1.6 * math.cos(a), math.cos(a)) for a in turns]
    _pipe(art, [(x, y) for x, y, near in coil if near <= 0], "bb")
    front = Art(112, 64)
    _pipe(front, [(x, y) for x, y, near in coil if near > 0], "CcB")
    front.bands(33, 8, 29, "CcB").stamp(61, 8, "Cc. CcB CcB CcB CcB CcB CcB")
    front.stamp(61, 32, "CcB CcB CcB yOc .O.")
    for x in 39, 52:
        front.stamp(x, 7, "yO yO Oc Oc cB")
    return art.add(front).outlined()


def room() -> Art:
    art = Art(112, 64).paint(_wall).bands(0, 58, 112, "cBBbbm")
    for x in range(7, 112, 26):
        art.stamp(x, 59, "b b m m")
    art.add(_condenser()).add(Art(112, 64).paint(_boiler).outlined())
    art.stamp(20, 15, "yyOOOOOOOOOccB .bbbbbbbbbbbm.").stamp(25, 3, ".KK. KyOK KOcK")
    art.paint(lambda x, y: _rim(math.hypot(x - 26.5, y - 29.5), x + y))
    art.add(Art(112, 58).paint(_hearth).outlined())
    art.add(Art(16, 14).stamp(1, 1, _FLASK).outlined(), 54, 44)
    art.add(_shelf(), 76, 21)
    return art


def _rim(distance: float, diagonal: int) -> str:
    if distance < 9.6:
        return "y" if diagonal < 50 else "O" if diagonal < 62 else "c"
    return "b" if distance < 10.5 and diagonal > 54 else "."


def _shelf() -> Art:
    art = Art(35, 17).bands(1, 11, 33, "cb").stamp(4, 13, "bb b.").stamp(29, 13, "bb .b")
    art.stamp(3, 4, ".Cc. .ll. .ll. lPVl VPVv VVVv .vv.")
    art.stamp(9, 6, ".BB. LllS UUun Uuun uunn")
    art.stamp(24, 3, "Rr...... Rr.Gg... Oc.Gg... Rr.Oc.un Rr.Gg.un Oc.Gg.Oc Rr.Gg.un Rr.Gg.un")
    return art.stamp(17, 3, ".y. yW. .O. ppC ppC ppC ppC OOc").outlined()


def fire(phase: float) -> Art:
    turn = phase * math.tau

    def flame(x: int, y: int) -> str:
        across = (x - 8.5) / 9
        licks = 1.6 * math.sin(x * 1.25 + turn) + 1.1 * math.sin(x * 0.7 - 2 * turn + y * 0.5)
        heat = (10.5 * (1 - across**2) + licks - (12 - y)) / 10
        return shade("RoOOyp", heat) if heat > 0 else "."

    return Art(18, 13).paint(flame).stamp(1, 11, ".bBBoBb..bOBBBb. bmbbbmRooRbbbmbb")


def brew(phase: float) -> Art:
    """What shows through the boiler's window."""

    def surface(x: float) -> float:
        return 5.5 + 0.9 * math.sin(x * 0.7 + phase * math.tau)

    def liquid(x: int, y: int) -> str:
        depth = y - surface(x)
        return "f" if depth < 0 else "h" if depth < 1 else "G" if y + x / 4 < 14.5 else "g"

    art = Art(16, 16).paint(liquid)
    for x, start, large in (4, 0, False), (7, 0.35, True), (11, 0.7, False), (9, 0.9, False):
        y = 15 - 13 * ((phase + start) % 1)
        art.stamp(x, int(y), ".h. hWh .h." if large and y > 5 else "h")
    art.stamp(3, 2, "..L .L. L..")
    for x, y in ((x, y) for x in range(16) for y in range(16)):
        if math.hypot(x - 7.5, y - 7.5) > 8:
            art.image.putpixel((x, y), (0, 0, 0, 0))
    return art


def drip(frame: int) -> Art:
    art = Art(6, 16)
    if frame < 4:
        return art.stamp(3, 0, (".", "G", "G h", "g G h")[frame])
    if frame < 8:
        return art.stamp(3, (2, 5, 9, 13)[frame - 4], "G h")
    return art.stamp(1, 13, "..h.. .h.h." if frame == 8 else ".h.h. .....")


def _wheel(middle: tuple[float, float], radius: float, teeth: int, turn: float, ramp: str) -> Art:
    def color(x: float, y: float) -> str:
        distance, pitch = math.hypot(x, y), math.tau / teeth
        off_tooth = (math.atan2(y, x) - turn + pitch / 2) % pitch - pitch / 2
        if distance > radius + 2.2 * (abs(distance * math.sin(off_tooth)) < 1.3):
            return "."
        if distance < 1.2:
            return "K"
        if 2.6 < distance < radius - 2:  # a groove, whose far side catches the light
            return ramp[0 if x + y < 0 else 1]
        return shade(ramp[1:], 0.5 - (x + y) / (radius * 4))

    return Art(34, 22).paint(lambda x, y: color(x - middle[0], y - middle[1])).outlined()


def gears(phase: float) -> Art:
    """Each turns by one tooth."""
    small = _wheel((25.5, 8.5), 4.4, 6, (0.5 - phase) * math.tau / 6, "sSlL")
    return small.add(_wheel((10.5, 10.5), 7.3, 8, phase * math.tau / 8, "BcOy"))


def cat(phase: float, *, purring: bool = False) -> Art:
    art = Art(26, 26)
    for step in range(24):
        along = step / 23
        sway = 2.4 * along**2 * math.sin(phase * math.tau)
        x, y = 15 + 4.5 * math.sin(along * 2) + sway, 24 - 9 * along**1.6
        art.stamp(int(x), int(y), "pp" if along > 0.85 else "oc")
    art.add(sprite(_CAT), 5, 10).outlined()
    if not purring:
        return art.stamp(7, 14, "...... KK..KK" if phase > 0.9 else "K....K K....K")
    for x, start in (0, 0), (17, 0.5):
        art.stamp(x, int(8 - 9 * ((phase + start) % 1)), _HEART)
    return art.stamp(6, 14, ".K....K. K.K..K.K")


def sparkle(phase: float) -> Art:
    art, reach = Art(32, 32), 4 + 10 * phase**0.6
    for index in range(9):
        angle, far = index * math.tau / 9 + phase, reach * (1 - 0.3 * (index % 2))
        size = round(2.3 * math.sin((0.25 + 0.75 * phase) * math.pi)) - index % 2
        x, y = 16 + far * math.cos(angle), 16 + far * math.sin(angle)
        star(art, x, y, max(size, 0), "yhU"[index % 3])
    return art
