"""Items, the chest, and the parts that the forms are made of."""

import math

from pixels import Art, ball, shade, sprite, star

_ITEMS = {
    "mushroom": """
        ....UUUu.... ..UUWUuuuu.. .UUWWuuuWuu. .UUUuuuuuun. UuuuuWWuuunn uWuuuWuuunnn
        .nnnnnnnnnn. ....pCCB.... ....ppCC.... ....pppC.... ...ppppCC... ...CpppCC...""",
    "herb": """
        ........hhG. ......hhGGG. .hG..hGGgGg. .hGG.hGgGGg. .GgG.GgGGg.. ..GggGgggg..
        ...gg.g..... ....gg.hGG.. ....g.hGgGg. ...gggGggg.. ..gg........ .gg.........""",
    "coal": """
        ............ ....SSs..... ..SSlSSss... .SllSSsssd.. .SlSSssSSsd. SSSSssSlSsd.
        SSsssdSSssdd sssdddsssddd .ssSsdddddk. .ddssddddkk. ...ddkkkk... ............""",
    "crystal": """
        .....P...... ....PWV..... ....PPV..P.. .P..PPVvPWV. PWV.PPVvPVv. PPVvPVVvPVv.
        .PVvPVVvVVv. .PVvPVVvVv.. ..VvVVVvVv.. ..lVVVvvvS.. .lLllSlSSSs. .SSSSSSssss.""",
    "berries": """
        .....gGh.... ....g.GGG... ...g.g.gg... ..RR.g...... .RWRR.RR.... .RRRrRWRR...
        .RRrrRRRr... ..rr.RRrrRR. ...RR.rrRWRR ..RWRR..RRRr ..RRRr..RRrr ...rr....rr.""",
    "sickle": """
        ....LWWL.... ...LWllLLL.. ...Ll...lLL. ...l.....lL. .........lLL .........lLl
        ........lLl. ....OOllLl.. ...cBOlll... ..cBb....... .cBb........ .Bb.........""",
    "coins": """
        ............ .....yyyyO.. ....yppyyyO. ....OyyyyOc. ....cOOOOcB. .yyyyOOOOOc.
        yppyyyOcccB. OyyyyOcOOOc. cOOOOcBcccB. OyOOOOcOOOc. cOOOOcBccB.. .cccBB......""",
}
_BOTTLE = """
    ....CccB.... ....cBBb.... ...LLLLll... ....Lssl.... ...Lssssl... ..LWsssssl..
    .LW1111111l. .LW2222222l. .L22221223l. .L22222233l. ..l333333l.. ...llllll..."""
_POTIONS = {"bottle": "sss", "sight": "hGg", "healing": "PRr", "frost": "Uun", "levity": "PVv"}


def items() -> dict[str, Art]:
    bottles = {
        name: _BOTTLE.translate(str.maketrans("123", ramp)) for name, ramp in _POTIONS.items()
    }
    return {
        name: Art(16, 16).stamp(2, 2, rows).outlined() for name, rows in (_ITEMS | bottles).items()
    }


def frames() -> dict[str, Art]:
    """Nine-slice pictures. The client does not scale their edges, so they are drawn large."""
    panel = """
        KKKKKKKKKKK KyyOcccyyOK KyWOBBByWOK KOOcKKKOOcK KcBKsssKcBK KcBKdddKcBK
        KcBKdddKcBK KyyOKKKyyOK KyWOcccyWOK KOOcBBBOOcK KKKKKKKKKKK"""
    button = ".KKKKK. K11111K K22222K K22222K K22222K K33333K .KKKKK."
    pictures = {"panel": panel, "well": "KKKKK Kkkks Kkkks Kkkks Kssss"}
    for name, ramp in {"green": "Ggf", "green_lit": "hjg", "slate": "Ssk", "brass": "CBb"}.items():
        pictures[name] = button.translate(str.maketrans("123", ramp))
    return {name: sprite(rows).enlarged(3) for name, rows in pictures.items()}


def arrow(ramp: str) -> Art:
    """It points up."""

    def color(x: int, y: int) -> str:
        inside = abs(x - 7.5) < (y if y < 7 else 2.5) and 0 < y < 19
        return shade(ramp, 1 - (x - 4) / 8) if inside else "."

    return Art(16, 20).paint(color).outlined()


def _planks(art: Art, top: int, colors: str) -> None:
    art.bands(18, top, 28, colors)
    for x in 18, 43:
        art.stamp(x, top, " ".join(["yOc"] + ["OcB"] * (len(colors) - 1)))


def chest(opening: float, rise: float, shake: int = 0) -> Art:
    """`opening` is the lid's, and `rise` that of the crystal and its light; both go up to 1."""

    def vault(x: int, y: int) -> str:
        distance, angle = math.hypot(x - 31.5, y - 24), math.atan2(y - 24, x - 31.5)
        ray = math.cos(10 * angle + 4 * rise) > 0.1
        glow = rise * (1.15 if ray else 0.7) - distance / 42 + 0.03 * ((x + y) % 2)
        if y >= 41:
            return "S" if y == 41 else "s" if math.hypot((x - 31.5) / 5, y - 42) > 3.6 else "d"
        return shade("dvvVP", glow) if glow > 0 else "k"

    box = Art(64, 48)
    if opening > 0.5:
        _planks(box, 30 - round(12 * opening), "c" + "bmm" * 4)
    else:
        _planks(box, 22 - round(6 * opening), "CccBcBBb")
        box.stamp(30, 27 - round(6 * opening), "yyyO yOOc OOOc")
    if opening:
        box.bands(20, 27, 24, "pyO" if opening <= 0.5 else "...")
        box.paint(lambda x, y: ball("cOyp", (x - 31.5) / 12, (y - 30) / 3.5) if y < 30 else ".")
    _planks(box, 30, "OmBBBbBBBbBc")
    box.stamp(29, 30, "OyyyOc yOKKOc yOKKOc yOOKOc .cccB.").outlined()
    art = Art(64, 48).paint(vault).add(box, shake, 0)
    if rise:
        art.add(items()["crystal"], 24, round(15 - 13 * rise))
    for index, (x, y) in enumerate(((12, 14), (51, 10), (46, 20), (19, 6), (8, 28), (56, 29))):
        if (age := rise * 7 - index) > 0.8:
            star(art, x, y, 2 if age < 2.5 else index % 2, "yU"[index % 2])
    return art
