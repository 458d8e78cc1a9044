"""Keywords as a word cloud."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.summaries.summary import Keyword

CLOUD_WORDS = 100
FONT_REMEDY = "install the Noto fonts for their script (and FriBiDi for Arabic, Hebrew or Indic), or give --font FILE."


class Cloud(NamedTuple):
    png: bytes
    left_out: tuple[str, ...]  # the words that no font on this computer can draw


def word_cloud(keywords: Sequence[Keyword], font: Path | None = None) -> Cloud:
    """A picture of the first hundred keywords. Each is drawn in `font`, or else in one that has its letters."""
    from engine.summaries.fonts import Fonts
    from engine.summaries.layout import draw

    if not keywords:
        raise InputError("There are no keywords to draw a word cloud of; try fewer words or a longer period.")
    fonts = Fonts(font)
    chosen = [(keyword, fonts.for_word(keyword.text)) for keyword in keywords[:CLOUD_WORDS]]
    drawable = [(keyword, face) for keyword, face in chosen if face]
    if not drawable:
        raise InputError(f"No font here can draw these words; {FONT_REMEDY}")
    draw(drawable).save(png := BytesIO(), "PNG")
    return Cloud(png.getvalue(), tuple(keyword.text for keyword, face in chosen if not face))
