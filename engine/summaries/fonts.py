"""Find, among the computer's fonts, one that has every letter of a word."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PIL import ImageFont, features
from PIL.ImageFont import FreeTypeFont

from engine.errors import InputError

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


class Fonts:
    def __init__(self, preferred: Path | None = None, known: Sequence[str] = KNOWN_FONTS) -> None:
        self._names = [str(preferred), *known] if preferred else list(known)
        if preferred and not _load(str(preferred)):
            raise InputError(f"Cannot read {preferred} as a font; give a .ttf, .otf or .ttc file.")

    def for_word(self, word: str) -> FreeTypeFont | None:
        """None if the word would come out as boxes, or with its letters unjoined or in the wrong order."""
        if _needs_shaping(word) and not features.check("raqm"):
            return None
        for name in [*self._names, None]:
            if (font := _load(name)) and all(_has(font, letter) for letter in word if not letter.isspace()):
                return font
        return None


@cache
def _load(name: str | None) -> FreeTypeFont | None:
    """Without a name, Pillow's own, which has little more than ASCII."""
    try:
        font = ImageFont.truetype(name, _PROBE_SIZE) if name else ImageFont.load_default(_PROBE_SIZE)
    except OSError:
        return None
    return font if isinstance(font, FreeTypeFont) else None


def _has(font: FreeTypeFont, letter: str) -> bool:
    return bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER))


def _needs_shaping(word: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") or "\u0900" <= letter < "\u10a0" for letter in word)
