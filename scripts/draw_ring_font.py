"""Draws media/ring.woff: the status bar's ring at each eighth from empty to full. It needs `pip install fonttools`."""

import math
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

EM, FIRST_CODE, EIGHTHS = 1024, 0xE000, 8
OUTER, TRACK_INNER, ARC_INNER = 430, 360, 210
POINTS = 96


def glyph(eighths: int) -> object:
    """A disc with a hole. The hole is narrower along the filled part, which makes the ring thicker there."""
    filled = POINTS * eighths // EIGHTHS
    outside = [(OUTER, step) for step in range(POINTS)]
    thick = [(ARC_INNER, step) for step in range(filled + 1)] if filled else []
    thin = [(TRACK_INNER, step) for step in range(filled, POINTS + 1)] if filled < POINTS else []
    pen = TTGlyphPen(None)
    for contour in (outside, (thick + thin)[::-1]):
        for number, (radius, step) in enumerate(contour):
            angle = math.tau * step / POINTS
            point = (round(EM / 2 + radius * math.sin(angle)), round(EM / 2 + radius * math.cos(angle)))
            (pen.lineTo if number else pen.moveTo)(point)
        pen.closePath()
    return pen.glyph()


def main() -> None:
    rings = {f"ring{eighths}": glyph(eighths) for eighths in range(EIGHTHS + 1)}
    glyphs = {".notdef": TTGlyphPen(None).glyph(), **rings}
    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict(enumerate(rings, FIRST_CODE)))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (EM, EM // 2 - OUTER)))
    builder.setupHorizontalHeader(ascent=EM, descent=0)
    builder.setupNameTable({"familyName": "Rulescope Ring", "styleName": "Regular"})
    builder.setupOS2(sTypoAscender=EM, sTypoDescender=0, usWinAscent=EM, usWinDescent=0)
    builder.setupPost()
    builder.font.flavor = "woff"
    builder.save(Path(__file__).parent.parent / "media" / "ring.woff")


if __name__ == "__main__":
    main()
