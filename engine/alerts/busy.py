"""On a busy beat every slot has remarks that read a little like news, so a line needs more behind it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.stories.placements import Placement
from engine.stories.ranking import LEAST_ACCOUNTS, NEWS_FOR_ONE, QUIET_SLOT
from engine.stories.story import Headline, Story, Trend
from engine.text.cues import Cue, text_cues
from engine.times import slot_start

WIDELY_TOLD = 20  # posts; a line that so many carry is worth knowing of, however it reads
NEWS_WHEN_ALONE = 0.8  # for a line that names its source, in a story that hardly anyone else tells


def without_chatter(stories: Iterable[Story], placements: list[Placement], slot: int) -> Iterator[Story]:
    """The stories that were ranked from these placements. Those of a quiet slot stay as they are."""
    volume = Counter(slot_start(placement.post.at, slot) for placement in placements)
    told = Counter((slot_start(placement.post.at, slot), placement.development) for placement in placements)
    news = {placement.post.original.id: placement.news for placement in placements}

    def is_worth_a_line(line: Headline, story: Story, start: int) -> bool:
        accounts = len({post.account for post in story.posts})
        carried = accounts if line is story.headline and story.trend is Trend.NEW else told[start, line.development]
        if line.lead.author.trusted or carried >= WIDELY_TOLD:
            return True
        if accounts >= LEAST_ACCOUNTS:
            return news[line.lead.id] >= NEWS_FOR_ONE
        return news[line.lead.id] >= NEWS_WHEN_ALONE and bool(text_cues(line.text, line.lead.lang) & Cue.SOURCE)

    for story in stories:
        if volume[start := slot_start(story.posts[0].at, slot)] < QUIET_SLOT:
            yield story
        elif kept := [line for line in (story.headline, *story.developments) if is_worth_a_line(line, story, start)]:
            yield replace(story, headline=kept[0], developments=tuple(kept[1:]))
