"""What one text asserts: its subject, its counts and its figures."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from string import punctuation

from msgspec import Struct

from engine.facts.analysis import TextFeatures, text_features
from engine.facts.counts import extract_counts, is_unit, toll
from engine.text.lexicon import Cue, word_cues
from engine.text.terms import terms


class ClaimKey(Struct, array_like=True, gc=False, frozen=True):
    """What a post asserts, as far as its terms, figures and negations show."""

    terms: tuple[str, ...]
    figures: tuple[str, ...]
    contrary: int

    @classmethod
    def of(cls, features: TextFeatures) -> "ClaimKey":
        return cls(tuple(features.vector), tuple(sorted(features.figures)), features.cues & Cue.CONTRARY)


@dataclass(frozen=True)
class Claim:
    """What one text asserts. Each part is worked out when it is first needed."""

    text: str
    lang: str

    @cached_property
    def features(self) -> TextFeatures:
        return text_features(self.text, self.lang)

    @cached_property
    def key(self) -> ClaimKey:
        return ClaimKey.of(self.features)

    @cached_property
    def counts(self) -> dict[str, int]:
        """What it counts, as in `{"dead": 12}`."""
        return {count.measure: count.value for count in extract_counts(self.text, self.lang)}

    @cached_property
    def subject(self) -> frozenset[str]:
        return frozenset(subject_terms(self.text, self.lang))

    @cached_property
    def labelled_figures(self) -> dict[str, set[str]]:
        """Its figures by the term on either side, for those that count nothing: `magnitude 5.8`, `4% rise`."""
        found: dict[str, set[str]] = defaultdict(set)
        chunks = [  # without "14th hour", which only says that time has passed
            "" if is_unit(after.strip(punctuation), self.lang) else chunk
            for chunk, after in pairwise([*self.text.split(), ""])
        ]
        for first, second in pairwise(text_features(chunk, self.lang) for chunk in chunks):
            for figure, label in ((first, second), (second, first)):
                if figure.figures and not label.figures:
                    for term in label.vector.keys() & self.subject:
                        found[term] |= figure.figures
        return found


def subject_terms(text: str, lang: str) -> list[str]:
    """A text's terms in order, without figures or words such as `say` and `deny`, and with one term for `killed` and
    `deaths`.
    """
    found = (term for term in terms(text, lang) if not term.word[0].isdigit())
    return [
        toll(word, lang) or key for key, _, word in found if not word_cues(word, lang) & (Cue.QUALIFIER | Cue.NUMBER)
    ]
