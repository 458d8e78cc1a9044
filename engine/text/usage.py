"""How a group of posts writes its words: evidence for reading the hashtags in any one of them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from engine.text.folding import fold
from engine.text.tokens import Kind, tag_words, tokens


class Usage:
    def __init__(self, texts: Sequence[str] = ()) -> None:
        self._texts = texts

    def side_by_side(self, first: str, second: str) -> bool:
        """Whether some post writes these two as plain words, one after the other."""
        return (fold(first), fold(second)) in self._pairs

    def spelling(self, tag: str) -> str | None:
        """`Kesh ferry` for `keshferry`, if some post writes it so or as `#KeshFerry`."""
        return self._spellings.get(fold(tag))

    @cached_property
    def _pairs(self) -> dict[tuple[str, str], str]:
        return {
            (fold(first.text), fold(second.text)): f"{first.text} {second.text}"
            for text in reversed(self._texts)
            for first, second in pairwise(tokens(text))
            if first.kind is second.kind is Kind.WORD
        }

    @cached_property
    def _spellings(self) -> dict[str, str]:
        found = {"".join(pair): written for pair, written in self._pairs.items() if not written.isupper()}
        tags = [word for text in self._texts for kind, word in tokens(text) if kind is Kind.HASHTAG]
        cased = [tag_words(tag) for tag in tags if tag[0].isupper() and not tag.isupper()]
        for words in sorted(cased, key=len, reverse=True):
            found.setdefault(fold("".join(words)), " ".join(words))
        return found


NO_USAGE = Usage()
