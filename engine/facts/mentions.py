"""The counts that reports give, parted by measure and by event, so that one event's dead are not another's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.facts.counts import TOLLS, TOTALS, Count, movement, read_counts
from engine.facts.qualifiers import qualifier_of
from engine.facts.reports import Report
from engine.facts.standing import Standing, standing_of
from engine.facts.subjects import Subjects
from engine.text.lexicon import Cue, text_cues

MIN_NEWS = 0.3  # chatter quotes any number
MAX_TALLIED = 4000  # reports with figures; the heaviest half and the newest half
EVENTS_PER_MEASURE = 3
TELLING_VALUE = 10  # two posts that give the same figure this high are counting the same thing


@dataclass(eq=False)
class Mention:
    """One report's count of one measure."""

    report: Report
    count: Count
    is_of_a_group: bool  # as in `two nurses killed`, which may be a part of the toll

    @property
    def at(self) -> float:
        return self.report.post.at

    @property
    def writer(self) -> str:
        return self.report.post.voice

    @cached_property
    def movement(self) -> str | None:
        return movement(self.report.post.words, self.report.post.lang) if self.count.measure in TOLLS else None

    @cached_property
    def qualifier(self) -> str | None:
        return qualifier_of(self.count, self.report.post.words, self.report.post.lang)

    @cached_property
    def standing(self) -> Standing:
        """`The toll rises to 12` passes on an official count, as `police say 12` does."""
        return standing_of(self.report.post, self.report.features.cues | (Cue.SOURCE if self.movement else 0))


def tallies(reports: Sequence[Report], subjects: Subjects) -> Iterator[list[list[Mention]]]:
    """For each measure, the mentions of each event in time order. The most mentioned event comes first."""
    by_measure: dict[str, list[Mention]] = defaultdict(list)
    for report in _with_figures(reports):
        for count, group in read_counts(report.post.words, report.post.lang).values():
            if count.measure in (TOLLS if report.features.cues & Cue.PERSONAL else TOTALS):
                by_measure[count.measure].append(Mention(report, count, bool(group)))
    for mentions in by_measure.values():
        yield sorted(_by_event(mentions, subjects), key=len, reverse=True)


def _with_figures(reports: Sequence[Report]) -> list[Report]:
    found = [
        report
        for report in reports
        if (report.features.figures or "one " in report.post.text.lower())
        and report.post.created_at
        and report.news >= MIN_NEWS
        and not report.features.cues & (Cue.PROMO | Cue.SLANG)
        and not (report.features.cues & Cue.DENIAL and _calls_false(report))
    ]
    half = MAX_TALLIED // 2
    kept = {*sorted(found, key=lambda report: -report.weight)[:half], *found[-half:]}
    return [report for report in found if report in kept]


def _calls_false(report: Report) -> bool:
    """`Correction: 9 dead` gives a figure, where `The report of 9 dead was false` takes one back."""
    lang = report.post.lang
    return any(text_cues(word, lang) & Cue.DENIAL and not movement(word, lang) for word in report.post.words.split())


def _by_event(mentions: list[Mention], subjects: Subjects) -> Iterator[list[Mention]]:
    for _ in range(EVENTS_PER_MEASURE):
        if not mentions:
            return
        members = _commonest_event(mentions, subjects)
        if subjects.are_many or any(subjects.is_main(mention.report) for mention in members):
            yield [mention for mention in mentions if mention in members]
        mentions = [mention for mention in mentions if mention not in members]


def _commonest_event(mentions: list[Mention], subjects: Subjects) -> set[Mention]:
    """The mentions of the event with the most used name.

    Those that give the same telling figure join it. They bring its other names, such as those in other languages.
    """
    names = {mention: subjects.event_names(mention.report) for mention in mentions}
    spread = Counter(name for found in names.values() for name in sorted(found))
    commonest = max(spread, key=lambda name: (spread[name], subjects.spread[name]), default=None)
    named = [mention for mention in mentions if commonest in names[mention]]
    anchor = max(named or mentions, key=lambda mention: mention.report.weight)
    known, members = {commonest} if commonest else set(), {anchor}
    for _ in range(2):
        members.update(m for m in mentions if subjects.is_same_event(m.report, anchor.report, known))
        if subjects.are_many:  # names and figures would chain them all
            break
        values = {mention.count.value for mention in members if mention.count.value >= TELLING_VALUE}
        members.update(mention for mention in mentions if mention.count.value in values)
        inside = Counter(name for mention in members for name in names[mention])
        known |= {name for name, uses in inside.items() if subjects.is_common(name) or 2 * uses > spread[name] > 1}
    return members
