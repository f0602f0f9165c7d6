"""Prepare the bundled fonts from Debian's fonts-croscore, so that they measure as the client's do.

    python assets/fonts/prepare.py [FOLDER WITH THE ORIGINALS]

Needs fontTools. The same originals give the same bytes.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._g_l_y_f import Glyph, GlyphCoordinates, flagOnCurve
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

ORIGINALS = Path("/usr/share/fonts/truetype/croscore")
STYLES = ("Regular", "Bold", "Italic", "BoldItalic")
ADVANCE_ONLY = 4  # a GPOS value format
# Advances in font units, where the client's build of the same version differs from Debian's.
_SEPARATORS = {0x2028: 0, 0x2029: 0, 0x205F: 455, 0x2060: 0, 0xFEFF: 0}
ADVANCES = {
    "Arimo-Regular": {**_SEPARATORS, 0x02C6: 683, 0x045F: 1130},
    "Arimo-Bold": {**_SEPARATORS, 0x00B5: 1229, 0x1D0B: 1139},
}
# The automatic hinter's result depends on where an outline starts. For these letters that shows,
# and the client's start is known.
RESTARTED = {"Arimo-Regular": "2Fuz", "Arimo-Bold": "2FZ"}


def restart_outline(glyph: Glyph) -> None:
    """Start a glyph of one contour at the corner before its lowest, rightmost one."""
    points, flags = list(glyph.coordinates), glyph.flags
    corners = [index for index, flag in enumerate(flags) if flag & flagOnCurve]
    lowest = min(corners, key=lambda index: (points[index][1], -points[index][0]))
    start = corners[corners.index(lowest) - 1]
    glyph.coordinates = GlyphCoordinates(points[start:] + points[:start])
    glyph.flags = flags[start:] + flags[:start]


def add_kern_table(font: TTFont, source: TTFont) -> None:
    """FreeType, and so the client, reads kerning only from the old-style table."""
    layout = source["GPOS"].table
    features = [r.Feature for r in layout.FeatureList.FeatureRecord if r.FeatureTag == "kern"]
    lookups = sorted({index for feature in features for index in feature.LookupListIndex})
    pairs = KernTable_format_0()
    pairs.coverage = 1
    pairs.kernTable = {
        (first, pair.SecondGlyph): pair.Value1.XAdvance
        for index in lookups
        for table in layout.LookupList.Lookup[index].SubTable
        if table.ValueFormat1 == ADVANCE_ONLY  # the others are for Hebrew, right to left
        for first, seconds in zip(table.Coverage.glyphs, table.PairSet, strict=True)
        for pair in seconds.PairValueRecord
    }
    font["kern"] = kern = newTable("kern")
    kern.version, kern.kernTables = 0, [pairs]


def prepare(original: Path) -> TTFont:
    font = TTFont(original, recalcTimestamp=False)
    glyphs, metrics = font.getBestCmap(), font["hmtx"]
    monospaced = original.stem.startswith("Cousine")
    if monospaced:  # in the client even a combining mark takes a cell
        advances = dict.fromkeys(glyphs.keys() - {0}, metrics["space"][0])
    else:
        advances = ADVANCES.get(original.stem, {})
        # The client's upright bold face has the kerning of the regular one.
        add_kern_table(font, TTFont(str(original).replace("-Bold.ttf", "-Regular.ttf")))
    for letter in RESTARTED.get(original.stem, ""):
        restart_outline(font["glyf"][glyphs[ord(letter)]])
    for code, advance in advances.items():
        metrics[glyphs[code]] = advance, metrics[glyphs[code]][1]
    # The client does no shaping, so it never reaches the layout tables or their glyphs.
    options = subset.Options(
        hinting=monospaced,  # the client's Arimo is left to FreeType's automatic hinter
        legacy_kern=True,
        notdef_outline=True,
        name_IDs=["*"],
        drop_tables=["GDEF", "GPOS", "GSUB", "DSIG", "TTFA"],
    )
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=glyphs)
    subsetter.subset(font)
    return font


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else ORIGINALS
    for name in (f"{family}-{style}.ttf" for family in ("Arimo", "Cousine") for style in STYLES):
        prepare(folder / name).save(Path(__file__).with_name(name))


if __name__ == "__main__":
    main()
