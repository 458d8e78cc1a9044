"""What one text asserts: its subject, its counts and its figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from msgspec import Struct

from engine.facts.analysis import TextFeatures, text_features
from engine.facts.counts import TOLLS, Counted, read_counts, toll
from engine.facts.negations import Negation, affirmed_in, called_off_in, negations_in
from engine.facts.parts import AMOUNTS, MARK, Part, Sentence, read_sentences
from engine.text.lexicon import Cue, word_cues
from engine.text.terms import TERM_LENGTH, terms


class ClaimKey(Struct, array_like=True, gc=False, frozen=True):
    """What a post asserts, as far as its terms, figures and negations show."""

    terms: tuple[str, ...]
    figures: tuple[str, ...]
    cues: int
    lang: str
    sketch: int = -1  # see `TextFeatures`; with every bit set, it rules nothing out

    @classmethod
    def of(cls, said: TextFeatures) -> "ClaimKey":
        return cls(tuple(said.vector), tuple(sorted(said.figures)), said.cues, said.lang, said.sketch)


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
        return {measure: counted.found.value for measure, counted in self.counted.items()}

    @cached_property
    def counted(self) -> dict[str, Counted]:
        return read_counts(self.text, self.lang)

    @cached_property
    def subject(self) -> frozenset[str]:
        return frozenset(subject_terms(self.text, self.lang))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return read_sentences(self.text, self.lang)

    @cached_property
    def parts(self) -> dict[str, Part]:
        """Its parts of substance by key, in order."""
        found: dict[str, Part] = {}
        for sentence in self.sentences:
            for part in sentence.parts:
                if part.key and not part.is_a("denies", "untrue"):
                    found.setdefault(part.key, part)
        return found

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(self.parts)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(key for key, part in self.parts.items() if part.is_name)

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(key for key, part in self.parts.items() if part.number)

    @cached_property
    def neighbours(self) -> dict[str, frozenset[str]]:
        """For each key, the word before it as `in>` and the word after it as `<fire`."""
        found: dict[str, frozenset[str]] = {}
        for sentence in self.sentences:
            for before, part, after in zip(
                [MARK, *sentence.parts], sentence.parts, [*sentence.parts[1:], MARK], strict=False
            ):
                if part.key:
                    beside = {f"{before.key or before.text}>", f"<{after.key}"} - {">", "<"}
                    found[part.key] = found.get(part.key, frozenset()) | beside
        return found

    @cached_property
    def word_pairs(self) -> frozenset[tuple[str, str]]:
        """Each two words in a row, the least included."""
        rows = ([part.key or part.text for part in sentence.parts if part.text] for sentence in self.sentences)
        return frozenset(pair for row in rows for pair in pairwise(row))

    @cached_property
    def asserted(self) -> list[Sentence]:
        """Its sentences that neither ask nor look back to another year."""
        return [sentence for sentence in self.sentences if not (sentence.is_question or sentence.is_past)]

    @cached_property
    def negations(self) -> list[Negation]:
        stated = (sentence for sentence in self.sentences if not sentence.is_question)
        return [found for sentence in stated for found in negations_in(sentence, self.lang)]

    @cached_property
    def denied_figures(self) -> frozenset[str]:
        """The `3` of `two, not three`."""
        bare = (each.core[0] for each in self.negations if len(each.core) == 1 and not each.subject)
        return self.numbers.intersection(bare)

    @cached_property
    def affirmed(self) -> frozenset[str]:
        """The keys that a later text could deny."""
        return frozenset(key for sentence in self.sentences for key in affirmed_in(sentence))

    def share_in(self, keys: Iterable[str]) -> float:
        """How many of its keys are among these, from 0 to 1."""
        return len(self.keys.intersection(keys)) / (len(self.keys) or 1)

    def affirms(self, keys: Sequence[str]) -> list[bool]:
        """For each of another text's keys in order, whether this one affirms it. `air space` is `airspace`."""
        found = [key in self.affirmed for key in keys]
        for at, (first, second) in enumerate(pairwise(keys)):
            if len(first) < TERM_LENGTH - 1 and (first + second)[:TERM_LENGTH] in self.affirmed:
                found[at] = found[at + 1] = True
        return found

    @cached_property
    def is_negative(self) -> bool:
        """Whether it has a negation, even one that denies nothing."""
        return any(part.cues & Cue.CONTRARY for sentence in self.sentences for part in sentence.parts)

    @cached_property
    def called_off(self) -> list[tuple[str, ...]]:
        return [keys for sentence in self.asserted for keys in called_off_in(sentence) if keys]

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The lists of the lexicon that its words are in."""
        return frozenset(kind for sentence in self.sentences for part in sentence.parts for kind in part.kinds)

    @cached_property
    def readings(self) -> dict[str, set[float]]:
        """Its figures by what they measure: `magnitude 5.8`, `60% contained`, `200 homes`."""
        found: dict[str, set[float]] = defaultdict(set)
        for sentence in self.asserted:
            for label, value in _readings(sentence.parts):
                found[label].add(value)
        return dict(found)


@lru_cache(maxsize=4096)  # a story's reports are held against each later one
def claim_of(text: str, lang: str) -> Claim:
    return Claim(text, lang)


def _readings(parts: list[Part]) -> Iterator[tuple[str, float]]:
    """Leaves out tolls, names such as `Route 9`, ordinals, and ages and times, which only say that time has passed."""
    for at, part in enumerate(parts):
        if not (number := part.number) or number.is_ordinal or number.is_year or number.unit:
            continue
        before, after = parts[max(at - 4, 0) : at][::-1] or [MARK], parts[at + 1 : at + 3] or [MARK]
        if gauge := next((word for word in (*before[:3], after[0]) if word.is_a("gauges")), None):
            yield gauge.key, number.value
        elif before[0].is_a("names", "since") or before[0].is_name:
            continue
        elif after[0].text in AMOUNTS:
            yield after[0].text, number.value
        elif not after[0].is_a("units") and not any(word.key in TOLLS or word.is_a("among") for word in after):
            named = next((word for word in after if not word.is_a("people")), MARK)
            if named.key and not named.number and not named.is_name:
                yield named.key, number.value


def subject_terms(text: str, lang: str) -> list[str]:
    """A text's terms in order, without figures or words such as `say` and `deny`, and with one term for `killed` and
    `deaths`.
    """
    return [
        toll(term.word, lang) or term.key
        for term in terms(text, lang)
        if not (term.word[0].isdigit() or word_cues(term.word, lang) & (Cue.QUALIFIER | Cue.NUMBER))
    ]
