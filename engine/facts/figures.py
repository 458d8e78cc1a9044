"""Which figure stands for each measure of an event, which it overtook, and which dispute it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.facts.counts import LOWERED, RAISED, TOLLS, extract_counts, toll
from engine.facts.mentions import TELLING_VALUE, Mention, tallies
from engine.facts.qualifiers import AT_LEAST, ESTIMATE, MORE_THAN
from engine.facts.reports import Report
from engine.facts.standing import WITNESSES, Standing, joint_standing
from engine.facts.subjects import Subjects
from engine.post import Post
from engine.text.terms import terms
from engine.times import HOUR

FRESH = 3 * HOUR  # for so long a figure is current, and people may go on writing the one before it
STEP = 3  # a figure so many times larger or smaller than another may well count something else
OTHERS_SHOWN = 3


class Figure(NamedTuple):
    """A figure, and a post that gave it."""

    text: str  # as the post words it
    post: Post
    value: int
    qualifier: str | None = None


class StandingFigure(NamedTuple):
    """The figure that stands for one measure of one event."""

    measure: str
    figure: Figure
    quotation: str  # the words of its post that give it
    earlier: tuple[Figure, ...]  # overtaken, oldest first
    disputed: tuple[Figure, ...]  # credible, current and different


class Tally(NamedTuple):
    """A standing figure with the reports that bear on it."""

    stands: StandingFigure
    report: Report  # the one that is quoted
    support: list[Mention]  # give it
    stale: frozenset[Report]  # give another
    is_main: bool  # no event has more mentions of its measure


def find_figures(reports: Sequence[Report], subjects: Subjects) -> list[Tally]:
    """Each credible figure, the main event's first and tolls before other counts. `reports` are in time order."""
    found = []
    for events in tallies(reports, subjects):
        for mentions in events:  # beside one large event, the small ones are mostly its own parts
            is_wanted = subjects.are_many or 2 * len(mentions) >= len(events[0])
            if is_wanted and (support := _prevailing(mentions)):
                found.append((mentions, support, mentions is events[0]))
    stale = {m.report for mentions, support, _ in found for m in mentions if m.count.value != _value(support)}
    return sorted((_tally(*each, stale, reports, subjects) for each in found), key=_importance)


def standing(mentions: Sequence[Mention]) -> Standing:
    return joint_standing((mention.writer, mention.standing) for mention in mentions)


def _importance(tally: Tally) -> tuple[bool, int, int]:
    measure = tally.stands.measure
    rank = TOLLS.index(measure) if measure in TOLLS else len(TOLLS)
    return not tally.is_main, rank, -len(tally.support) - len(tally.stale)


def _prevailing(mentions: list[Mention]) -> list[Mention]:
    """The mentions of the figure that stands, if any is credible. A guess stands only where nothing is counted."""
    return _follow([mention for mention in mentions if mention.qualifier != ESTIMATE]) or _follow(mentions)


def _follow(mentions: list[Mention]) -> list[Mention]:
    """Read the mentions in order, and let each credible figure challenge the one that stands."""
    given: dict[int, list[Mention]] = defaultdict(list)
    held: list[Mention] = []
    past: set[int] = set()  # the figures that had been given when the one held took over
    for mention in mentions:
        if held and mention.is_of_a_group and mention.count.value < _value(held):
            continue
        same = given[mention.count.value]
        same.append(mention)
        if same is held or not standing(same):
            continue
        if not held or (_returns if mention.count.value in past else _overtakes)(same, held):
            held = same
            past = {value for value, each in given.items() if value < _value(held) or standing(each)}
    return held


def _overtakes(new: list[Mention], held: list[Mention]) -> bool:
    """Whether a figure that is new takes the place of the one held.

    A weaker source never does so alone while the figure held is fresh. A lower figure may be a part of the whole, so it
    needs more than a higher one.
    """
    last, lead = new[-1], standing(new) - standing(held)
    is_near, is_joint = _is_near(new, held), _writers(new) > 1
    is_aged = last.at - max(m.at for m in held if m.standing or m is held[0]) > FRESH
    if _value(new) > _value(held):
        return lead >= 0 or is_near + is_joint + is_aged > 1
    if lead >= 0 and last.movement == LOWERED:
        return True
    if last.qualifier == MORE_THAN or (last.qualifier == AT_LEAST and lead <= 0):  # the higher figure bears it out too
        return False
    if not is_near:
        return lead > 0
    return lead > 0 or last.standing >= standing(held) or (is_aged and (is_joint or bool(last.movement)))


def _returns(old: list[Mention], held: list[Mention]) -> bool:
    """Whether an overtaken figure stands again, and is not just being posted late."""
    since = [mention for mention in old if mention.at > held[-1].at]
    is_higher = _value(old) > _value(held)
    was_corrected = any(mention.movement == LOWERED for mention in held)
    if not since or standing(since) < min(standing(held), Standing.STRONG):
        return False
    if since[-1].movement == LOWERED and not is_higher:
        return True
    if is_higher and not was_corrected:
        return since[-1].movement == RAISED or _writers(since) >= WITNESSES
    outnumbers = sum(mention.at > held[0].at for mention in old) > len(held)
    return outnumbers and _writers(since) >= WITNESSES and since[-1].at - held[-1].at > FRESH and not was_corrected


def _tally(
    mentions: list[Mention],
    support: list[Mention],
    is_main: bool,
    stale: set[Report],
    reports: Sequence[Report],
    subjects: Subjects,
) -> Tally:
    by_value: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_value[mention.count.value].append(mention)
    others = [same for value, same in by_value.items() if value != _value(support)]
    rivals = list(_rivals(others, support))
    before = [
        same
        for same in others
        if same[0].at < support[0].at
        and (standing(same) or len(same[0].report.wording.accounts) > 1)
        and all(_value(same) != _value(rival) for rival in rivals)
    ]
    best = _best(support, stale)
    stands = StandingFigure(
        best.count.measure,
        _figure(best),
        best.report.text if _is_quotable(best) and best.report not in stale else best.count.text,
        tuple(_figure(same[0]) for same in _most_given(before)),
        tuple(_figure(_best(same, stale)) for same in _most_given(rivals)),
    )
    outdated = {mention.report for same in others for mention in same}
    if is_main and not subjects.are_many:
        outdated.update(_alluding(reports, stands.measure, {_value(same) for same in before}, _value(support)))
    return Tally(stands, best.report, support, frozenset(outdated), is_main)


def _alluding(reports: Sequence[Report], measure: str, overtaken: set[int], value: int) -> Iterator[Report]:
    """The reports with an overtaken toll in words that were not read as a count, or that read as chatter."""
    figures = {each for old in overtaken if old >= TELLING_VALUE for each in _spellings(old)}
    for report in reports if figures else ():
        given = report.features.figures
        if not figures.isdisjoint(given) and given.isdisjoint(_spellings(value)):
            lang = report.post.lang
            if any(toll(term.word, lang) == measure for term in terms(report.post.words, lang)):
                yield report


def _spellings(value: int) -> set[str]:
    return {str(value), f"{value:,}", f"{value:,}".replace(",", ".")}


def _rivals(others: list[list[Mention]], held: list[Mention]) -> Iterator[list[Mention]]:
    """The current mentions of each credible figure that the one held has neither risen from nor corrected."""
    was_corrected = any(mention.movement == LOWERED for mention in held)
    for same in others:
        is_older, is_higher = same[0].at < held[0].at, _value(same) > _value(held)
        if is_older and (was_corrected or not is_higher or held[0].count.measure == "missing"):
            continue
        current = [
            mention for mention in same if mention.at > held[-1].at - FRESH and (is_higher or not mention.is_of_a_group)
        ]
        is_own_revision = is_older and {m.writer for m in current} <= {m.writer for m in held}
        if standing(current) and not is_own_revision and (_is_near(same, held) or (is_higher and not is_older)):
            yield current


def _best(mentions: list[Mention], stale: set[Report]) -> Mention:
    """The mention to cite: one that can be quoted, has no other figure that is outdated, and has the best source."""
    ranked = sorted(
        mentions,
        key=lambda m: (m.report in stale, m.is_of_a_group, -m.standing, m.report.post.is_repost, -m.report.weight),
    )
    return next(filter(_is_quotable, ranked), ranked[0])


def _is_quotable(mention: Mention) -> bool:
    shown = extract_counts(mention.report.text, mention.report.post.lang)
    return any(count[:2] == mention.count[:2] for count in shown)


def _figure(mention: Mention) -> Figure:
    return Figure(mention.count.text, mention.report.post, mention.count.value, mention.qualifier)


def _most_given(figures: list[list[Mention]]) -> list[list[Mention]]:
    """A few of the figures in time order: the last to appear of those that several gave, and the most given."""
    last = max(figures, key=lambda same: (_writers(same) > 1, same[0].at), default=None)
    ranked = sorted(figures, key=lambda same: (same is last, len(same)), reverse=True)
    return sorted(ranked[:OTHERS_SHOWN], key=lambda same: same[0].at)


def _is_near(one: list[Mention], other: list[Mention]) -> bool:
    """Whether two figures can be counts of one thing. The missing are found, so theirs may be far apart."""
    low, high = sorted((_value(one), _value(other)))
    return high < STEP * low or one[0].count.measure == "missing"


def _value(same: list[Mention]) -> int:
    return same[0].count.value


def _writers(mentions: list[Mention]) -> int:
    return len({mention.writer for mention in mentions})
