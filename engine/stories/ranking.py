"""Rank the tracker's stories in each slot, and say which of them are news. With a query, only matching posts count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.facts.analysis import is_report
from engine.facts.support import Support, measure_support
from engine.ids import format_id
from engine.parallel import IN_PROCESS, ParallelMap
from engine.placements import Placement, Successors, id_at
from engine.stories.headlines import HeadlineJob, StoryText, write_slot
from engine.stories.models import Headline, Story, Trend, choose_picture
from engine.stories.trends import PostCount, trend_score
from engine.stories.view import Slot, View
from engine.times import to_datetime

TREND_RANGE = (0.7, 4.0)  # the trend score is near 1 for a steady story, and near the ratio for a growing one
TREND_PRIOR = 4  # accounts; a handful out of nowhere is not yet a surge
TREND_POWER = 0.1
NEWS_POWER = 0.4
MIN_ACCOUNTS = 3  # unless the slot is quiet, or the user asked for the subject
MIN_ACCOUNTS_FOR_OLD_REPOSTS = 10  # accounts; with fewer, mere reposts of what earlier slots told are not worth a line
QUIET_SLOT = 30  # posts
NEWS_FOR_ONE = 0.65  # how much a story from one account must read as news...
NEWS_WHEN_ASKED = 0.45  # ...or this, in a quiet slot or under a query...
NEWS_FOR_MANY = 0.04  # ...falling to this as independent authors bear it out
HALFWAY_AUTHORS = 2


class _Scored(NamedTuple):
    score: float
    story: int
    placements: list[Placement]
    support: Support
    before: PostCount

    @property
    def is_talk(self) -> bool:
        return not any(is_report(placement.post, placement.news) for placement in self.placements)


def rank_stories(
    placements: Iterable[Placement], successors: Successors, view: View, parallel: ParallelMap = IN_PROCESS
) -> Iterator[Story]:
    """Yield each slot's stories by rank, from placements in time order that begin at `view.lookback`."""
    slots = ((slot.start, _newsworthy(slot, successors, view)) for slot in view.slots(placements, lambda p: p.post.at))
    jobs = (
        ((start, ranked), HeadlineJob([each.placements for each in ranked], view.top, view.language))
        for start, ranked in slots
    )
    for (start, ranked), printed in parallel.map(write_slot, jobs):
        for rank, (place, text) in enumerate(printed, 1):
            yield _story(ranked[place], text, start, rank)


def _newsworthy(slot: Slot[Placement], successors: Successors, view: View) -> list[_Scored]:
    """The slot's stories that are news, the best first, and those without a report last."""
    stories, previous = (_by_story(members, successors, slot.end) for members in (slot.items, slot.before))
    everything = view.top is None
    busy = not view.query and len(slot.items) >= QUIET_SLOT
    least_accounts = MIN_ACCOUNTS if busy and not everything else 1
    all_scored = (
        _score(story, group, previous.get(story, ()))
        for story, group in stories.items()
        if len(group) >= least_accounts or any(placement.post.author.trusted for placement in group)
    )
    news_for_one = NEWS_FOR_ONE if busy else NEWS_WHEN_ASKED
    fit = (each for each in all_scored if everything or _is_news(each, least_accounts, news_for_one))
    return sorted(fit, key=lambda scored: (scored.is_talk, -scored.score))


def _by_story(placements: Iterable[Placement], successors: Successors, end: float) -> dict[int, list[Placement]]:
    """Group by the id that each story had at `end`."""
    stories = defaultdict(list)
    for placement in placements:
        stories[id_at(placement.story, successors, end)].append(placement)
    return stories


def story_under(headline: Headline, story: int, placements: list[Placement]) -> Story:
    """Some placements as one story, under a headline that has been chosen already."""
    return _story(_score(story, placements, ()), StoryText(headline, (), (), True), placements[0].post.at, 1)


def _story(scored: _Scored, text: StoryText, start: float, rank: int) -> Story:
    posts = tuple(placement.post for placement in scored.placements)
    first_seen = min(placement.first_seen for placement in scored.placements)
    return Story(
        id=format_id(scored.story),
        slot=to_datetime(start),
        rank=rank,
        headline=text.headline,
        developments=text.developments,
        keywords=text.keywords,
        posts=posts,
        authors=scored.support.authors,
        reposts=sum(placement.echo for placement in scored.placements),
        image=choose_picture(text.headline.lead, posts),
        first_seen=to_datetime(first_seen),
        trend=Trend.of(first_seen >= start, scored.support.accounts, scored.before.posts),
        is_talk=scored.is_talk,
        other_languages=text.other_languages,
    )


def _score(story: int, placements: list[Placement], previous: Sequence[Placement]) -> _Scored:
    now = measure_support(placements)
    before = _count_accounts(measure_support(previous)) if previous else PostCount()
    trend = min(
        max(trend_score(_count_accounts(now), before._replace(posts=before.posts + TREND_PRIOR)), TREND_RANGE[0]),
        TREND_RANGE[1],
    )
    return _Scored(
        now.weight * now.news ** (NEWS_POWER * _single_source_factor(now)) * trend**TREND_POWER,
        story,
        placements,
        now,
        before,
    )


def _count_accounts(backing: Support) -> PostCount:
    """A story's size in accounts and not in posts, so that flooding cannot make a trend."""
    return PostCount(backing.accounts, backing.accounts - backing.authors)


def _single_source_factor(backing: Support) -> float:
    """How far a story rests on one source: 1 for a lone author, and towards 0 as independent authors show that
    something is happening.
    """
    return HALFWAY_AUTHORS / (HALFWAY_AUTHORS + max(backing.witnesses - 1, 0))


def _is_news(scored: _Scored, least_accounts: int, news_for_one: float) -> bool:
    backing = scored.support
    told = min(placement.earlier for placement in scored.placements)
    if backing.voices < min(3 * told, MIN_ACCOUNTS_FOR_OLD_REPOSTS) and all(
        placement.post.is_repost for placement in scored.placements
    ):
        return False
    least_news = NEWS_FOR_MANY + (news_for_one - NEWS_FOR_MANY) * _single_source_factor(backing)
    return (backing.voices >= least_accounts or backing.trusted) and backing.news >= least_news
