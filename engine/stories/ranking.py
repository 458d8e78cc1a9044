"""Rank the tracker's stories in each slot, and say which of them are news. With a query, only matching posts count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from engine.facts.analysis import is_report
from engine.facts.support import Support, measure_support
from engine.ids import format_id
from engine.parallel import IN_PROCESS, ParallelMap
from engine.placements import Placement, Successors, id_at
from engine.stories.headlines import HeadlineWriter, StoryText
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
BYTES_AHEAD = 4_000_000  # small slots close quickly, and placing posts should not stop for their headlines


class _SlotStory(Struct, array_like=True, gc=False):
    """A story's posts in one slot, and its size in the slot before."""

    story: int
    placements: list[Placement]
    before: PostCount

    @property
    def is_talk(self) -> bool:
        return not any(is_report(placement.post, placement.news) for placement in self.placements)


class _SlotJob(NamedTuple):
    """One slot's stories, to be ranked and written up."""

    stories: list[_SlotStory]
    is_busy: bool
    top: int | None  # None asks for all of them, news or not
    language: str | None  # the reader's


def rank_stories(
    placements: Iterable[Placement], successors: Successors, view: View, parallel: ParallelMap = IN_PROCESS
) -> Iterator[Story]:
    """Yield each slot's stories by rank, from placements in time order that begin at `view.lookback`."""
    jobs = ((slot.start, _job(slot, successors, view)) for slot in view.slots(placements, lambda p: p.post.at))
    for (start, job), ranked in parallel.map(_rank_slot, ((kept, kept[1]) for kept in jobs), BYTES_AHEAD):
        for rank, (place, support, text) in enumerate(ranked, 1):
            yield _story(job.stories[place], support, text, start, rank)


def _job(slot: Slot[Placement], successors: Successors, view: View) -> _SlotJob:
    """The slot's stories, without those that have too few posts to be news."""
    stories, previous = (_by_story(members, successors, slot.end) for members in (slot.items, slot.before))
    is_busy = not view.query and len(slot.items) >= QUIET_SLOT
    fewest = MIN_ACCOUNTS if is_busy and view.top is not None else 1
    possible = [
        _SlotStory(story, group, _count_accounts(previous.get(story, ())))
        for story, group in stories.items()
        if len(group) >= fewest or any(placement.post.author.trusted for placement in group)
    ]
    return _SlotJob(possible, is_busy, view.top, view.language)


def _rank_slot(job: _SlotJob) -> Iterator[tuple[int, Support, StoryText]]:
    """The stories that are news and fit to print, each with its place in the job. Those without a report come last."""
    stories, is_busy, top, language = job
    supports = [measure_support(story.placements) for story in stories]
    places = [at for at, story in enumerate(stories) if top is None or _is_news(story, supports[at], is_busy)]
    places.sort(key=lambda at: (stories[at].is_talk, -_score(supports[at], stories[at].before)))
    write = HeadlineWriter(language).write
    written = ((at, supports[at], write(stories[at].placements)) for at in places)
    return islice((each for each in written if each[2].fit_to_print or top is None), top)


def _by_story(placements: Iterable[Placement], successors: Successors, end: float) -> dict[int, list[Placement]]:
    """Group by the id that each story had at `end`."""
    stories = defaultdict(list)
    for placement in placements:
        stories[id_at(placement.story, successors, end)].append(placement)
    return stories


def story_under(headline: Headline, story: int, placements: list[Placement]) -> Story:
    """Some placements as one story, under a headline that has been chosen already."""
    text, start = StoryText(headline, (), (), True), placements[0].post.at
    return _story(_SlotStory(story, placements, PostCount()), measure_support(placements), text, start, 1)


def _story(found: _SlotStory, support: Support, text: StoryText, start: float, rank: int) -> Story:
    posts = tuple(placement.post for placement in found.placements)
    first_seen = min(placement.first_seen for placement in found.placements)
    return Story(
        id=format_id(found.story),
        slot=to_datetime(start),
        rank=rank,
        headline=text.headline,
        developments=text.developments,
        keywords=text.keywords,
        posts=posts,
        authors=support.authors,
        reposts=sum(placement.echo for placement in found.placements),
        image=choose_picture(text.headline.lead, posts),
        first_seen=to_datetime(first_seen),
        trend=Trend.of(first_seen >= start, support.accounts, found.before.posts),
        is_talk=found.is_talk,
        other_languages=text.other_languages,
    )


def _score(support: Support, before: PostCount) -> float:
    now = PostCount(support.accounts, support.accounts - support.authors)
    trend = trend_score(now, PostCount(before.posts + TREND_PRIOR, before.reposts))
    news: float = support.news ** (NEWS_POWER * _single_source_factor(support))
    growth: float = min(max(trend, TREND_RANGE[0]), TREND_RANGE[1]) ** TREND_POWER
    return support.weight * news * growth


def _count_accounts(placements: Sequence[Placement]) -> PostCount:
    """A story's size in accounts and not in posts, so that flooding cannot make a trend."""
    authors = {placement.post.account for placement in placements if not placement.echo}
    others = {placement.post.account for placement in placements if placement.echo} - authors
    return PostCount(len(authors) + len(others), len(others))


def _single_source_factor(support: Support) -> float:
    """How far a story rests on one source: 1 for a lone author, and towards 0 as independent authors show that
    something is happening.
    """
    return HALFWAY_AUTHORS / (HALFWAY_AUTHORS + max(support.witnesses - 1, 0))


def _is_news(found: _SlotStory, support: Support, is_busy: bool) -> bool:
    least_accounts, news_for_one = (MIN_ACCOUNTS, NEWS_FOR_ONE) if is_busy else (1, NEWS_WHEN_ASKED)
    told = min(placement.earlier for placement in found.placements)
    if support.voices < min(3 * told, MIN_ACCOUNTS_FOR_OLD_REPOSTS) and all(
        placement.post.is_repost for placement in found.placements
    ):
        return False
    least_news = NEWS_FOR_MANY + (news_for_one - NEWS_FOR_MANY) * _single_source_factor(support)
    return (support.voices >= least_accounts or support.trusted) and support.news >= least_news
