"""Keywords as a word cloud: the largest first, each in the free spot nearest the middle, in a font that can draw it."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, features
from PIL.ImageFont import FreeTypeFont

from engine.errors import InputError
from engine.summaries.models import CLOUD_WORDS, Keyword

FONT_REMEDY = "install the Noto fonts for their script (and FriBiDi for Arabic, Hebrew or Indic)"

# Pillow looks for each of these in the platform's font folders.
_LINUX = """DejaVuSans.ttf NotoSans-Regular.ttf LiberationSans-Regular.ttf NotoSansArabic-Regular.ttf
NotoSansHebrew-Regular.ttf NotoSansCJK-Regular.ttc NotoSansCJK-VF.ttc wqy-microhei.ttc wqy-zenhei.ttc
DroidSansFallbackFull.ttf NotoSansDevanagari-Regular.ttf NotoSansBengali-Regular.ttf NotoSansTamil-Regular.ttf
NotoSansThai-Regular.ttf FreeSerif.ttf"""
_WINDOWS = "segoeui.ttf arial.ttf msyh.ttc YuGothR.ttc malgun.ttf Nirmala.ttf LeelawUI.ttf"
_MACOS = ("Helvetica.ttc", "Arial Unicode.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "GeezaPro.ttc")
KNOWN_FONTS = (*_LINUX.split(), *_WINDOWS.split(), *_MACOS)

_PROBE_SIZE = 24
_NO_LETTER = "\U0010ffff"  # no font has it, so it shows what a font draws for a missing letter

WIDTH, HEIGHT = 1600, 900
CELL = 5  # pixels; words are placed on a grid this fine
GAP = 2  # cells between words
MAX_FONT_SIZE, MIN_FONT_SIZE = 150, 24  # pixels; the smallest can still be read on a phone
SHRINK = 0.88
BACKGROUND = "#ffffff"
INKS = ("#12355b", "#b3261e", "#1b6b6f", "#44474f", "#8a5300")


class NoFontError(InputError):
    """No font can draw any of the words. What can be done about that depends on who asked."""


class Cloud(NamedTuple):
    """A drawn word cloud."""

    png: bytes
    left_out: tuple[str, ...]  # the words that no font on this computer can draw


def word_cloud(keywords: Sequence[Keyword], font: Path | None = None) -> Cloud:
    """A picture of the first hundred keywords. Each is drawn in `font`, or else in one that has its letters."""

    if not keywords:
        raise InputError("There are no keywords to draw a word cloud of; try fewer words or a longer period.")
    fonts = Fonts(font)
    chosen = [(keyword, fonts.for_word(keyword.text)) for keyword in keywords[:CLOUD_WORDS]]
    drawable = [(keyword, face) for keyword, face in chosen if face]
    if not drawable:
        raise NoFontError(f"No font here can draw these words; {FONT_REMEDY}.")
    draw(drawable).save(png := BytesIO(), "PNG")
    return Cloud(png.getvalue(), tuple(keyword.text for keyword, face in chosen if not face))


class Fonts:
    """The computer's fonts, in the order in which they are tried."""

    def __init__(self, preferred: Path | None = None, known: Sequence[str] = KNOWN_FONTS) -> None:
        self._names = [str(preferred), *known] if preferred else list(known)
        if preferred and not _load(str(preferred)):
            raise InputError(f"Cannot read {preferred} as a font; give a .ttf, .otf or .ttc file.")

    def for_word(self, word: str) -> FreeTypeFont | None:
        """A font for a word. None if it would come out as boxes, or with its letters unjoined or in the wrong order."""
        if _needs_shaping(word) and not features.check("raqm"):
            return None
        for name in [*self._names, None]:
            if (font := _load(name)) and all(_has(font, letter) for letter in word if not letter.isspace()):
                return font
        return None


@cache
def _load(name: str | None) -> FreeTypeFont | None:
    """Load a font. Without a name, Pillow's own, which has little more than ASCII."""
    try:
        font = ImageFont.truetype(name, _PROBE_SIZE) if name else ImageFont.load_default(_PROBE_SIZE)
    except OSError:
        return None
    return font if isinstance(font, FreeTypeFont) else None


def _has(font: FreeTypeFont, letter: str) -> bool:
    return bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER))


def _needs_shaping(word: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") or "\u0900" <= letter < "\u10a0" for letter in word)


class _Placed(NamedTuple):
    text: str
    font: FreeTypeFont
    origin: tuple[float, float]


def draw(words: Sequence[tuple[Keyword, FreeTypeFont]]) -> Image.Image:
    """Draw every word. If they do not fit, all are made smaller."""
    scale = 1.0
    while (placed := _arrange(words, scale)) is None:
        scale *= SHRINK
    picture = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    pen = ImageDraw.Draw(picture)
    for rank, (text, font, origin) in enumerate(placed):
        pen.text(origin, text, INKS[rank % len(INKS)], font)
    return picture


def _arrange(words: Sequence[tuple[Keyword, FreeTypeFont]], scale: float) -> list[_Placed] | None:
    scores = [keyword.score for keyword, _ in words]
    low, span = min(scores), max(scores) - min(scores)
    taken = np.zeros((HEIGHT // CELL, WIDTH // CELL), bool)
    placed = []
    for (text, score), face in words:
        weight = ((score - low) / span) ** 0.7 if span else 0.5
        font = face.font_variant(size=max(scale * (MIN_FONT_SIZE + (MAX_FONT_SIZE - MIN_FONT_SIZE) * weight), 1))
        left, top, right, bottom = font.getbbox(text)
        rows, columns = int(bottom - top) // CELL + 1 + GAP, int(right - left) // CELL + 1 + GAP
        if (spot := _free_spot(taken, rows, columns)) is None:
            return None
        row, column = spot
        taken[row : row + rows, column : column + columns] = True
        placed.append(_Placed(text, font, ((column + GAP / 2) * CELL - left, (row + GAP / 2) * CELL - top)))
    return placed


def _free_spot(taken: NDArray[np.bool_], rows: int, columns: int) -> tuple[int, int] | None:
    """The corner of the most central empty box of this size, found with a table of running sums."""
    height, width = taken.shape
    if rows > height or columns > width:
        return None
    sums = np.pad(taken.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    covered = sums[rows:, columns:] - sums[:-rows, columns:] - sums[rows:, :-columns] + sums[:-rows, :-columns]
    free_rows, free_columns = np.nonzero(covered == 0)
    if not len(free_rows):
        return None
    distances = ((free_rows + rows / 2) / height - 0.5) ** 2 + ((free_columns + columns / 2) / width - 0.5) ** 2
    nearest = distances.argmin()
    return int(free_rows[nearest]), int(free_columns[nearest])
