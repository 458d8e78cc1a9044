"""An edition: the language that a desk's stories are headed in, and the country whose news it follows."""

import re
from typing import NamedTuple

from engine.errors import InputError
from engine.text.language import UNKNOWN, language_code

_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{2}))?", re.IGNORECASE | re.ASCII)


class Edition(NamedTuple):
    """A language and a country by their ISO codes, written together as `fr-CA`."""

    language: str
    country: str | None = None

    def __str__(self) -> str:
        return f"{self.language}-{self.country}" if self.country else self.language

    @classmethod
    def parse(cls, text: str) -> "Edition":
        if not (tag := _TAG.fullmatch(text.strip())) or (language := language_code(tag[1])) == UNKNOWN:
            raise InputError(f"'{text}' names no language and country; use codes of two letters, such as fr or fr-CA.")
        return cls(language, tag[2] and tag[2].upper())
