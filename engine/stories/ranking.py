"""Rank the tracker's stories in each slot. With a query, everything here sees only the matching posts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.helper import ALONE, Helper
from engine.stories.headlines import Assignment, Copy, write_slot
from engine.stories.ids import spell
from engine.stories.pictures import choose_picture
from engine.stories.placements import Placement, Successors, id_at
from engine.stories.story import Story, Trend
from engine.stories.support import Support, support
from engine.stories.trends import Volume, trend_score
from engine.stories.view import Slot, View
from engine.times import to_datetime

TREND_RANGE = (0.7, 4.0)  # the trend score is near 1 for a steady story, and near the ratio for a growing one
TREND_PRIOR = 4  # accounts; a handful out of nowhere is not yet a surge
TREND_POWER = 0.1
NEWS_POWER = 0.4
LEAST_ACCOUNTS = 3  # unless the slot is quiet, or the user asked for the subject
AFTERGLOW = 10  # accounts; with fewer, mere reposts of what earlier slots told are not worth a line
QUIET_SLOT = 30  # posts
NEWS_FOR_ONE = 0.65  # how much a story from one account must read as news...
NEWS_WHEN_ASKED = 0.45  # ...or this, in a quiet slot or under a query...
NEWS_FOR_MANY = 0.04  # ...falling to this as independent authors bear it out
HALFWAY_AUTHORS = 2


class _Contender(NamedTuple):
    score: float
    story: int
    placements: list[Placement]
    support: Support
    before: Volume


def rank_stories(
    placements: Iterable[Placement], successors: Successors, view: View, helper: Helper = ALONE
) -> Iterator[Story]:
    """Yield each slot's stories by rank, from placements in time order that begin at `view.lookback`."""
    slots = ((slot.start, _contenders(slot, successors, view)) for slot in view.slots(placements, lambda p: p.post.at))
    jobs = (((start, field), Assignment([each.placements for each in field], view.top)) for start, field in slots)
    for (start, field), printed in helper.map(write_slot, jobs):
        for rank, (place, copy) in enumerate(printed, 1):
            yield _story(field[place], copy, start, rank)


def _contenders(slot: Slot[Placement], successors: Successors, view: View) -> list[_Contender]:
    """The slot's stories that are news, the best first."""
    stories, previous = (_by_story(members, successors, slot.end) for members in (slot.items, slot.before))
    everything = view.top is None
    busy = not view.query and len(slot.items) >= QUIET_SLOT
    least_accounts = LEAST_ACCOUNTS if busy and not everything else 1
    contenders = (
        _contender(story, group, previous.get(story, ()))
        for story, group in stories.items()
        if len(group) >= least_accounts or any(placement.post.author.trusted for placement in group)
    )
    news_for_one = NEWS_FOR_ONE if busy else NEWS_WHEN_ASKED
    fit = (each for each in contenders if everything or _is_news(each, least_accounts, news_for_one))
    return sorted(fit, key=lambda contender: -contender.score)


def _by_story(placements: Iterable[Placement], successors: Successors, end: float) -> dict[int, list[Placement]]:
    """Group by the id that each story had at `end`."""
    stories = defaultdict(list)
    for placement in placements:
        stories[id_at(placement.story, successors, end)].append(placement)
    return stories


def _story(contender: _Contender, copy: Copy, start: float, rank: int) -> Story:
    posts = tuple(placement.post for placement in contender.placements)
    first_seen = min(placement.first_seen for placement in contender.placements)
    return Story(
        id=spell(contender.story),
        slot=to_datetime(start),
        rank=rank,
        headline=copy.headline,
        developments=copy.developments,
        keywords=copy.keywords,
        posts=posts,
        authors=contender.support.authors,
        reposts=sum(placement.echo for placement in contender.placements),
        image=choose_picture(copy.headline.lead, posts),
        first_seen=to_datetime(first_seen),
        trend=Trend.of(first_seen >= start, contender.support.volume.posts, contender.before.posts),
    )


def _contender(story: int, placements: list[Placement], previous: Sequence[Placement]) -> _Contender:
    now = support(placements)
    before = support(previous).volume if previous else Volume()
    trend = min(
        max(trend_score(now.volume, before._replace(posts=before.posts + TREND_PRIOR)), TREND_RANGE[0]), TREND_RANGE[1]
    )
    return _Contender(
        now.weight * now.news ** (NEWS_POWER * _doubt(now)) * trend**TREND_POWER, story, placements, now, before
    )


def _doubt(backing: Support) -> float:
    """1 for a lone author, and towards 0 as independent authors show that something is happening."""
    return HALFWAY_AUTHORS / (HALFWAY_AUTHORS + max(backing.witnesses - 1, 0))


def _is_news(contender: _Contender, least_accounts: int, news_for_one: float) -> bool:
    backing = contender.support
    told = min(placement.earlier for placement in contender.placements)
    if backing.voices < min(3 * told, AFTERGLOW) and all(
        placement.post.is_repost for placement in contender.placements
    ):
        return False
    least_news = NEWS_FOR_MANY + (news_for_one - NEWS_FOR_MANY) * _doubt(backing)
    return (backing.voices >= least_accounts or backing.trusted) and backing.news >= least_news
