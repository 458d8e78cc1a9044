"""Find the live stories that are surging. The bot's alerts and the terminal's banner both go by this."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlite_utils import Database

from engine.post import REPLAY, Post
from engine.query import Query
from engine.store import news, timeline
from engine.stories.placements import Placement
from engine.stories.ranking import rank_stories
from engine.stories.story import Story
from engine.stories.support import support
from engine.stories.view import View
from engine.times import ALL_TIME, HOUR

SURGE = 300  # seconds in which a story must gain...
LEAST_ACCOUNTS = 10  # ...this many accounts, so that one account cannot flood its way to an alert...
LEAST_WITNESSES = 2  # ...with this many in their own words, unless one is trusted...
BASELINE = 1800
STEEPNESS = 3  # ...at this many times its rate over the BASELINE seconds before
LEAST_NEWS = 0.5  # jokes and condolences surge too
LATEST_ARRIVAL = 330  # seconds after it was written; a little over the time between two polls of a feed
REST = HOUR  # before the same story can break again


def surging(db: Database, now: float) -> list[Placement]:
    """The recent posts of the stories that have many more of them than before, under the ids that they have now."""
    current: dict[int, int] = {}
    before: Counter[int] = Counter()
    recent: Counter[int] = Counter()
    for stored, earlier, lately in news.growth(db, now - SURGE - BASELINE, now - SURGE):
        current[stored] = story = timeline.current_id(db, stored)
        before[story] += earlier
        recent[story] += lately

    def is_steep(story: int) -> bool:
        return recent[story] >= max(LEAST_ACCOUNTS, STEEPNESS * before[story] * SURGE / BASELINE)

    steep = [stored for stored, story in current.items() if is_steep(story)]
    fresh = []
    for placement in news.of_stories(db, steep, now - SURGE) if steep else []:
        placement.story = current.get(placement.story, placement.story)
        if _is_just_written(placement.post):
            fresh.append(placement)
        else:
            recent[placement.story] -= 1
            before[placement.story] += placement.post.claimed_at >= now - SURGE - BASELINE
    return [placement for placement in fresh if is_steep(placement.story)]


def _is_just_written(post: Post) -> bool:
    """Whether a post was new when it arrived. A new subscription or a computer's waking brings many that were not."""
    return post.source == REPLAY or post.at - post.claimed_at <= LATEST_ARRIVAL


def breaking_stories(placements: Iterable[Placement], query: Query) -> list[Story]:
    """By rank, those stories of some surging posts that enough accounts bear out."""
    stories = defaultdict(list)
    for placement in (given := list(placements)):
        stories[placement.story].append(placement)
    borne_out = {story for story, members in stories.items() if _is_borne_out(members)}
    kept = [placement for placement in given if placement.story in borne_out]
    return list(rank_stories(kept, {}, View(query, ALL_TIME, None, len(borne_out))))


def _is_borne_out(placements: list[Placement]) -> bool:
    backing = support(placements)
    witnessed = backing.witnesses >= LEAST_WITNESSES or backing.trusted
    return backing.voices >= LEAST_ACCOUNTS and witnessed and backing.news >= LEAST_NEWS
