"""The ten steps, put together for each timeslot."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from engine.ids import digest, format_id
from engine.parallel import IN_PROCESS, ParallelMap
from engine.post import Post
from engine.stories.models import Story, Trend, choose_picture
from engine.stories.trends import PostCount
from engine.stories.twibing import clustering, preparation, scoring
from engine.stories.twibing.clustering import PhraseCluster
from engine.stories.twibing.scoring import write_headline
from engine.stories.twibing.thresholds import TwibingThresholds
from engine.stories.view import Slot, View
from engine.times import to_datetime


def find_stories(
    posts: Iterable[Post], view: View, thresholds: TwibingThresholds, parallel: ParallelMap = IN_PROCESS
) -> Iterator[Story]:
    """Yield each slot's stories by rank, from all posts in time order that begin at `view.lookback`."""
    now: dict[str, PostCount] = {}
    counted: list[Post] = []
    for slot in preparation.tagged_ahead(view.slots(posts, lambda post: post.at), parallel):
        before = now if slot.before is counted else preparation.volumes(slot.before)
        now, counted = preparation.volumes(slot.items), slot.items  # 1
        yield from _slot_stories(slot, before, now, view, thresholds)


def _slot_stories(
    slot: Slot[Post], before: dict[str, PostCount], now: dict[str, PostCount], view: View, thresholds: TwibingThresholds
) -> Iterator[Story]:
    trends = preparation.trending(now, before, thresholds)  # 2
    posts = [post for post in slot.items if preparation.is_authentic(post.author, thresholds)]  # 3
    posts = preparation.user_posts(posts, trends, view.query)  # 4
    topics = [_Topic(cluster, thresholds) for cluster in clustering.bipartite_clusters(posts, trends, thresholds)]  # 5
    wanted = preparation.keywords_of(view.query)
    topics.sort(
        key=lambda t: -scoring.relevance(wanted, t.distinct()) * scoring.trend_factor(t.phrases, trends)
    )  # 6, 7

    printed: list[str] = []
    for topic in topics:
        distinct = list(topic.distinct())
        keywords = scoring.expanded_keywords(topic.phrases, distinct, thresholds)
        ranked = scoring.ranked_posts(distinct, keywords, thresholds)  # 8
        if view.top is not None and not scoring.is_story(keywords, ranked, thresholds):  # 9
            continue
        ranked = ranked or distinct
        headline = write_headline(ranked, keywords)  # 10
        if view.top is not None and headline.text in printed:  # clusters overlap, and two can come to the same line
            continue
        printed.append(headline.text)
        members = topic.with_duplicates(ranked)
        own_words = [post for post in ranked if not post.is_repost]
        phrase = topic.phrases[0]
        yield Story(
            id=format_id(digest(f"twibing {slot.start} {phrase}")),
            slot=to_datetime(slot.start),
            rank=len(printed),
            headline=headline,
            developments=(),
            keywords=tuple(keywords),
            posts=members,
            authors=len({post.account for post in own_words}),
            reposts=len(members) - len(own_words),
            image=choose_picture(headline.lead, members),
            first_seen=to_datetime(members[0].at),
            trend=Trend.of(phrase not in before, now[phrase].posts, before.get(phrase, PostCount()).posts),
        )
        if len(printed) == view.top:
            return


class _Topic:
    """A cluster whose duplicates are found only if it is needed: most never reach the top of a slot."""

    def __init__(self, cluster: PhraseCluster, thresholds: TwibingThresholds) -> None:
        self.phrases, self._posts = cluster
        self._thresholds = thresholds

    @cached_property
    def _groups(self) -> list[list[Post]]:
        return clustering.fold_duplicates(self._posts, self._thresholds)

    def distinct(self) -> Iterator[Post]:
        yield from (group[0] for group in self._groups)

    def with_duplicates(self, kept: list[Post]) -> tuple[Post, ...]:
        keys = {post.key for post in kept}
        return tuple(
            sorted((post for group in self._groups if group[0].key in keys for post in group), key=lambda p: p.order)
        )
