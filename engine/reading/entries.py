"""A story as a line in a list, with the shape of its volume."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine.post import Post
from engine.stories import ids
from engine.stories.story import Story, Trend
from engine.times import UNDATED

SPARK_BARS = 8


@dataclass(frozen=True, slots=True)
class Entry:
    story: Story  # without its posts, unless it is twibing's, whose stories cannot be looked up again
    number: int  # the tracker's story, under its id now; stars and mutes are kept by it
    posts: int
    spark: tuple[int, ...]
    unread: bool = True
    starred: bool = False

    @classmethod
    def of(cls, story: Story, spark: Sequence[int]) -> "Entry":
        """For one of the tracker's stories."""
        return cls(replace(story, posts=()), ids.read(story.id), len(story.posts), tuple(spark))

    @property
    def id(self) -> str:
        return ids.spell(self.number)

    @property
    def key(self) -> str:
        """Tells it from the other entries of a page. Twibing may find several stories where the tracker has one."""
        return self.story.id if self.story.posts else self.id

    @property
    def lines(self) -> set[int]:
        """What there is to read. A fact keeps its number through merges, so a story is unread again only with news."""
        return {
            line.development or ids.digest(line.lead.key) for line in (self.story.headline, *self.story.developments)
        }


def spark_of(posts: Iterable[Post], first: float, last: float) -> tuple[int, ...]:
    """How some posts are spread between two times."""
    bars = [0] * SPARK_BARS
    for post in posts:
        if post.at > UNDATED:
            bars[min(int((post.at - first) / (last - first or 1) * SPARK_BARS), SPARK_BARS - 1)] += 1
    return tuple(bars)


def time_span(stories: Iterable[Story]) -> tuple[float, float]:
    """From the first dated post of some stories to the last."""
    times = [post.at for story in stories for post in story.posts if post.at > UNDATED]
    return min(times, default=UNDATED), max(times, default=UNDATED)


def trending(story: Story, until: float, slot: int) -> Story:
    """A story of a long period, with the trend of that period's end: a slot's length against the one before."""
    now = sum(post.at > until - slot for post in story.posts)
    before = sum(post.at > until - 2 * slot for post in story.posts) - now
    is_new = story.first_seen is None or story.first_seen.timestamp() > until - slot
    return replace(story, trend=Trend.of(is_new, now, max(before, 1)))
