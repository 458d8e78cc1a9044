"""Find the live stories that are surging. The bot's alerts and the terminal's banner both go by this."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlite_utils import Database

from engine.facts.support import measure_support
from engine.placements import Placement
from engine.post import REPLAY, Post
from engine.query import Query
from engine.store import stories
from engine.stories.models import Story
from engine.stories.ranking import rank_stories
from engine.stories.view import View
from engine.times import ALL_TIME, HOUR

SURGE_SECONDS = 300  # seconds in which a story must gain...
MIN_ACCOUNTS = 10  # ...this many accounts, so that one account cannot flood its way to an alert...
MIN_WITNESSES = 2  # ...with this many in their own words, unless one is trusted...
BASELINE_SECONDS = 1800
STEEPNESS = 3  # ...at this many times its rate over the BASELINE seconds before
MIN_NEWS = 0.5  # jokes and condolences surge too
MAX_DELAY_SECONDS = 330  # seconds after it was written; a little over the time between two polls of a feed
COOLDOWN_SECONDS = HOUR  # before the same story can break again


def surging_posts(db: Database, now: float) -> list[Placement]:
    """The recent posts of the stories that have many more of them than before, under the ids that they have now."""
    current: dict[int, int] = {}
    before: Counter[int] = Counter()
    recent: Counter[int] = Counter()
    for stored, earlier, lately in stories.live_growth(db, now - SURGE_SECONDS - BASELINE_SECONDS, now - SURGE_SECONDS):
        current[stored] = story = stories.current_id(db, stored)
        before[story] += earlier
        recent[story] += lately

    def is_steep(story: int) -> bool:
        return recent[story] >= max(MIN_ACCOUNTS, STEEPNESS * before[story] * SURGE_SECONDS / BASELINE_SECONDS)

    steep = [stored for stored, story in current.items() if is_steep(story)]
    fresh = []
    for placement in stories.live_placements_of(db, steep, now - SURGE_SECONDS) if steep else []:
        placement.story = current.get(placement.story, placement.story)
        if _is_just_written(placement.post):
            fresh.append(placement)
        else:
            recent[placement.story] -= 1
            before[placement.story] += placement.post.claimed_at >= now - SURGE_SECONDS - BASELINE_SECONDS
    return [placement for placement in fresh if is_steep(placement.story)]


def _is_just_written(post: Post) -> bool:
    """Whether a post was new when it arrived. A new subscription or a computer's waking brings many that were not."""
    return post.source == REPLAY or post.at - post.claimed_at <= MAX_DELAY_SECONDS


def cooling_down(db: Database, alerted: Iterable[tuple[int, float]], now: float) -> set[int]:
    """Of the stories that have broken, each with its time, those that may not yet break again, by their ids now."""
    return {stories.current_id(db, story) for story, at in alerted if now - at < COOLDOWN_SECONDS}


def breaking_stories(placements: Iterable[Placement], query: Query) -> list[Story]:
    """Rank those stories of some surging posts that enough accounts bear out."""
    stories = defaultdict(list)
    for placement in (given := list(placements)):
        stories[placement.story].append(placement)
    borne_out = {story for story, members in stories.items() if _is_borne_out(members)}
    kept = [placement for placement in given if placement.story in borne_out]
    return list(rank_stories(kept, {}, View(query, ALL_TIME, None, len(borne_out))))


def _is_borne_out(placements: list[Placement]) -> bool:
    backing = measure_support(placements)
    witnessed = backing.witnesses >= MIN_WITNESSES or backing.trusted
    return backing.voices >= MIN_ACCOUNTS and witnessed and backing.news >= MIN_NEWS
