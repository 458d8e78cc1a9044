"""What the negations in a sentence deny, and what it calls off."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import dropwhile, takewhile
from typing import NamedTuple

from engine.facts.parts import Part, Sentence
from engine.text.lexicon import Cue

_VERB_LAST = ("de", "nl", "tr", "ja", "zh")  # what is denied may stand before the negation


class Manner(Enum):
    """How a thing is denied."""

    NEGATED = auto()  # "has not collapsed"
    DENIED = auto()  # "police deny that"
    UNTRUE = auto()  # "reports that … are false"
    DISMISSED = auto()  # "… death hoax" and "No, …", which answer a story as a whole


class Negation(NamedTuple):
    """The keys that one negation or denial covers."""

    manner: Manner
    core: tuple[str, ...]  # up to the first circumstance: `deaths` in `deny any deaths in the fire`
    scope: tuple[str, ...]  # to the end of the clause
    subject: tuple[str, ...] = ()  # of a negated verb
    opener: str = ""  # the `from` of `were not from Kesh`
    is_of_a_cause: bool = False
    is_of_the_future: bool = False

    @property
    def covered(self) -> tuple[str, ...]:
        return self.subject + self.scope


def negations_in(sentence: Sentence, lang: str) -> Iterator[Negation]:
    parts = sentence.parts
    for at, part in enumerate(parts):
        if not (part.cues & Cue.NEGATION or part.is_a("denies", "untrue")):
            continue
        before, after = _clause(parts[:at][::-1])[::-1], _clause(parts[at + 1 :])
        if any(word.is_a("supposing") for word in before):
            continue
        if part.is_a("half") and not any(word.cues & Cue.NEGATION for word in (*before, *after)):
            continue
        if part.is_a("denies", "untrue"):
            if not any(word.cues & Cue.NEGATION or word.is_a("refusing") for word in before[-3:]):  # "did not deny"
                yield _outright(part, parts[:at], after, parts[at + 1 :])
        elif not part.is_a("lacking") and (found := _negated(parts, at, before, after, lang)):
            is_an_answer = len(parts) > 1 and parts[0].cues & Cue.NEGATION and not parts[1].text
            yield found._replace(manner=Manner.DISMISSED) if is_an_answer else found


def called_off_in(sentence: Sentence) -> Iterator[tuple[str, ...]]:
    """What is cancelled or lifted: the verb's object, or else its subject."""
    parts = sentence.parts
    for at, part in enumerate(parts):
        if part.key == "cancel":
            before = _clause(parts[:at][::-1])[::-1]
            if not any(word.cues & (Cue.NEGATION | Cue.HEDGE) or word.is_a("supposing", "future") for word in before):
                after = _clause(parts[at + 1 :])
                yield _core(after) if _core([word for word in after if not word.is_a("units")]) else _keys(before)


def affirmed_in(sentence: Sentence) -> Iterator[str]:
    """The keys of a statement that come after no negation or `if` in their clause."""
    is_doubted = False
    for part in [] if sentence.is_question else sentence.parts:
        if not part.text or part.is_a("contrast"):
            is_doubted = False
        elif (part.cues & Cue.CONTRARY and not part.is_a("lacking")) or part.is_a("supposing"):
            is_doubted = True
        elif part.key and not is_doubted:
            yield part.key


def _outright(part: Part, earlier: Sequence[Part], after: Sequence[Part], later: Sequence[Part]) -> Negation:
    if part.is_a("denies"):
        said = _past_the_rumour(after)
        if (not _keys(said) or said[0].text == "by") and not _keys(said := earlier):
            said = later
        return _covering(Manner.DENIED, _past_the_rumour(said))
    if part.is_a("hoax") and not any(word.is_a("verbs") for word in earlier[-3:]):
        return Negation(Manner.DISMISSED, _keys(earlier[-1:]), _keys([*earlier, *later]))
    if after and after[0].key and not (after[0].is_a("rumour", "untrue") or part.is_a("hoax")):  # "fake handbags"
        return _covering(Manner.NEGATED, after)
    return _verdict(earlier, later)


def _verdict(earlier: Sequence[Part], later: Sequence[Part]) -> Negation:
    """What is called untrue stands before the word, unless little does, as in `False: …` and `Not true that …`."""
    said = earlier if len(_keys(earlier)) > 2 else max(earlier, later, key=lambda side: len(_keys(side)))
    return _covering(Manner.UNTRUE, _past_the_rumour(said)) if _keys(said) else Negation(Manner.DISMISSED, (), ())


def _negated(
    parts: Sequence[Part], at: int, before: Sequence[Part], after: Sequence[Part], lang: str
) -> Negation | None:
    leading = list(takewhile(lambda word: not _keys([word]), after))
    first = after[: len(leading) + 1]
    if any(word.is_a("true") for word in first):
        return _verdict(parts[:at], parts[at + len(first) + 1 :])
    if any(word.is_a("idle") for word in first) or any(word.is_a("still") for word in before[-2:]):
        return None
    if any(word.cues & Cue.NEGATION for word in leading):  # the "pas" of "ne … pas" will do
        return None
    if lang == "fr" and before and before[-1].text == "ne":  # "ne pas voter" is an infinitive, and states nothing
        return None
    if 0 < at == len(before) and before[0].is_a("pointing") and not _keys(before):
        return None
    if not _keys(after):
        is_last = lang in _VERB_LAST or lang in ("ru", "uk", "fr")
        return _covering(Manner.NEGATED, before) if is_last and _keys(before) else None
    opener = next((word.text for word in leading if word.is_a("place")), "")
    found = _covering(Manner.NEGATED, after[len(leading) :])
    subject = list(takewhile(lambda word: not (word.cues & Cue.SOURCE or word.is_a("rumour")), before[::-1]))[::-1]
    if before and not subject and (parts[at].text.endswith("'t") or before[-1].is_a("verbs")):
        return None  # "police didn't run" is about the police, and not their word on anything
    is_of_the_future = any(word.is_a("future") for word in before[-1:])
    return found._replace(subject=_keys(subject), opener=opener, is_of_the_future=is_of_the_future)


def _covering(manner: Manner, said: Sequence[Part]) -> Negation:
    said = list(dropwhile(lambda word: not _keys([word]), said))
    scope = list(takewhile(lambda word: not word.is_a("contrast", "cause"), said))
    is_of_a_cause = len(scope) < len(said) and said[len(scope)].is_a("cause")
    return Negation(manner, _core(scope), _keys(scope), is_of_a_cause=is_of_a_cause)


def _past_the_rumour(said: Sequence[Part]) -> Sequence[Part]:
    """The `X` of `media reports that X`."""
    at = next((at for at, word in enumerate(said[:4]) if word.is_a("rumour")), None)
    return said[at + 1 :] if at is not None and _keys(said[at + 1 :]) else said


def _clause(parts: Sequence[Part]) -> list[Part]:
    """The words up to the next mark. German and Russian put a comma before `that`, which ends nothing."""
    if len(parts) > 1 and not parts[0].text and parts[1].is_a("that"):
        parts = parts[1:]
    return list(takewhile(lambda word: word.text, parts))


def _core(said: Sequence[Part]) -> tuple[str, ...]:
    return _keys(list(takewhile(lambda word: not word.is_a("place", "contrast", "cause"), said)))


def _keys(said: Sequence[Part]) -> tuple[str, ...]:
    return tuple(word.key for word in said if word.key and not word.is_a("filler", "rumour", "denies", "untrue"))
