"""Keep only the lines that are worth a message: reports, from a source that can carry them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.facts.report_model import shipped_model
from engine.facts.standing import Standing, standing_behind, standing_of
from engine.placements import Placement
from engine.post import Post
from engine.stories.models import Headline, Story
from engine.stories.ranking import NEWS_FOR_ONE, NEWS_WHEN_ASKED, QUIET_SLOT
from engine.text.cleaning import NO_USAGE
from engine.text.statements import best_passage
from engine.text.terms import terms
from engine.times import DAY, slot_start

# The news score that a line needs in a busy slot, where there are enough reports to choose among.
NEWS_IN_A_CROWD = {Standing.NONE: 0.95, Standing.SOME: 0.9, Standing.STRONG: 0.8, Standing.TRUSTED: 0.0}
TERSE = 4  # terms
WIDELY_TOLD = 20  # posts; so many give a line the standing of a strong source


def only_reports(
    stories: Iterable[Story], placements: list[Placement], slot: int, open_slot: int | None = None
) -> Iterator[Story]:
    """The stories that were ranked from these placements, without their talk. A story of only talk is left out."""
    volume = Counter(slot_start(placement.post.at, slot) for placement in placements)
    if open_slot:  # it has only begun, and is taken to be as busy as the one before
        volume[open_slot] = max(volume[open_slot], volume[open_slot - slot])
    by_development = defaultdict(list)
    for placement in placements:
        by_development[slot_start(placement.post.at, slot), placement.development].append(placement)
    news = {placement.post.original.key: placement.news for placement in placements}

    accounts = {placement.post.id: placement.post.account for placement in placements}
    posted = {placement.post.key for placement in placements}

    def is_answer(post: Post) -> bool:
        """Whether it replies to someone else, and is not a part of its author's own thread."""
        return post.is_reply and accounts.get(post.reply_to or "") != post.account

    def is_worth_a_line(line: Headline, start: int) -> bool:
        if line.lead.created_at and line.lead.claimed_at < start - DAY and line.lead.key not in posted:
            return False  # only reposts bring it back
        if line.lead.author.trusted:
            return True
        if volume[start] < QUIET_SLOT:
            return news[line.lead.key] >= NEWS_WHEN_ASKED
        members = by_development[start, line.development]
        standing = max(standing_behind(members), Standing.STRONG if len(members) >= WIDELY_TOLD else Standing.NONE)
        if is_answer(line.lead) and standing_of(line.lead, 0) < Standing.STRONG:
            return False
        if line.lead.lang not in shipped_model().languages:  # its scores are not on the same scale
            return len(members) >= WIDELY_TOLD or news[line.lead.key] >= NEWS_FOR_ONE
        return news[line.lead.key] >= NEWS_IN_A_CROWD[standing]

    for story in stories:
        start = slot_start(story.posts[0].at, slot)
        if kept := [line for line in (story.headline, *story.developments) if is_worth_a_line(line, start)]:
            headline, *developments = map(_made_whole, kept)
            yield replace(story, headline=headline, developments=tuple(developments))


def _made_whole(line: Headline) -> Headline:
    """A line that says little, such as `Police issued a statement`, with the sentences around it."""
    if line.lead.title or len(terms(line.text, line.lead.lang)) > TERSE:
        return line
    passage = best_passage(line.lead, NO_USAGE)
    return replace(line, text=passage.text) if passage and line.text in passage.text else line
