"""Place words on a picture: the largest first, each in the free spot nearest to the middle."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from engine.summaries.summary import Keyword

WIDTH, HEIGHT = 1600, 900
CELL = 5  # pixels; words are placed on a grid this fine
GAP = 2  # cells between words
LARGEST, SMALLEST = 150, 24  # pixels; the smallest can still be read on a phone
SHRINK = 0.88
PAPER = "#ffffff"
INKS = ("#12355b", "#b3261e", "#1b6b6f", "#44474f", "#8a5300")


class _Placed(NamedTuple):
    text: str
    font: FreeTypeFont
    origin: tuple[float, float]


def draw(words: Sequence[tuple[Keyword, FreeTypeFont]]) -> Image.Image:
    """Every word is drawn: if they do not fit, all are made smaller."""
    scale = 1.0
    while (placed := _arrange(words, scale)) is None:
        scale *= SHRINK
    picture = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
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
        font = face.font_variant(size=max(scale * (SMALLEST + (LARGEST - SMALLEST) * weight), 1))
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
