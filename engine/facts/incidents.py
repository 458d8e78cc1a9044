"""Whether a report in a big story tells of a second incident, somewhere else."""

from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, takewhile

from engine.facts.analysis import TextFeatures
from engine.facts.claims import claim_of
from engine.facts.parts import Part
from engine.text.lexicon import FURTHER, INCIDENTS, Cue, word_kinds
from engine.text.terms import terms

REACH = 5  # words between an incident and the `at` of its place
MOSTLY_NEW = 0.5  # of a report's weight


def second_place(text: str, said: TextFeatures, is_new: Callable[[str], bool]) -> list[str]:
    """The terms for where a second incident is, or none. `is_new` says whether the story has hardly used a term.

    A new name alone is mostly a closer address of the first incident. So the report must also call it a further one,
    or be mostly new and of another kind of incident.
    """
    unsaid = sum(weight**2 for term, weight in said.vector.items() if is_new(term))
    # Single words spare most reports the reading of their sentences.
    if not (said.cues & FURTHER or (unsaid >= MOSTLY_NEW and any(map(is_new, _incident_terms(text, said.lang))))):
        return []
    for sentence in claim_of(text, said.lang).asserted:
        parts = list(takewhile(lambda part: not part.cues & Cue.CONTRARY, sentence.parts))
        for at, incident in enumerate(parts):
            if incident.key not in INCIDENTS:
                continue
            place = [part for part in _place(parts[at + 1 :]) if is_new(part.term)]
            is_further = any(map(_says_further, parts[max(at - 2, 0) : at]))
            is_apart = unsaid >= MOSTLY_NEW and is_new(incident.term) and any(part.is_name for part in place)
            if place and (is_further or is_apart):
                return [part.term for part in place]
    return []


def _incident_terms(text: str, lang: str) -> Iterator[str]:
    return (term.key for term in terms(text, lang) if word_kinds(term.word, lang).get("synonym") in INCIDENTS)


def _says_further(part: Part) -> bool:
    return part.is_a("another") or bool(part.number and part.number.is_ordinal and part.number.value > 1)


def _place(after: Sequence[Part]) -> Iterator[Part]:
    """The words of substance in the `at a bank in Kesh` that follows an incident."""
    clause = list(takewhile(lambda part: part.text and not part.cues & Cue.SOURCE, after))
    if any(part.is_a("where") for part in clause[:REACH]):
        phrase = dropwhile(lambda part: not part.is_a("where"), clause)
        for part in takewhile(lambda part: part.is_a("where") or not part.is_a("place", "verbs"), phrase):
            if part.key and not (part.number or part.kinds):
                yield part
