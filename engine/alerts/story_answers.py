"""What a chat can ask about one story."""

from functools import cached_property
from typing import NamedTuple

from engine.facts.analysis import is_report
from engine.facts.known import KnownNow
from engine.notices import Credit, Line
from engine.post import Post, earliness
from engine.stories.dossier import Dossier
from engine.stories.headlines import HeadlineWriter
from engine.stories.hindsight import Hindsight, Revision
from engine.stories.models import Headline
from engine.telling.rankings import standing_quotations, whole_line
from engine.telling.sent import SentLine

FIRST_ACCOUNTS = 5


class Entry(NamedTuple):
    """A line in an answer. One that no longer stands comes with the line that denied or updated it."""

    line: Line
    later: Line | None = None


class StoryCard(NamedTuple):
    """A story as it stands."""

    id: str
    posts: int
    latest_at: float
    known: KnownNow
    headline: Entry | None  # when what we know does not say what happened
    languages: tuple[str, ...]  # of its headlines
    can_grow: bool
    claims: list[SentLine]  # what it tells


class StoryReader:
    """Reads a dossier into the answers about it."""

    def __init__(self, dossier: Dossier, can_grow: bool) -> None:
        self.id = dossier.id
        self._dossier, self._can_grow = dossier, can_grow
        self._hindsight = Hindsight(dossier)
        self._placed = {each.post.original.key: each for each in dossier.placements}

    def everything(self) -> tuple[StoryCard, Entry, list[Entry]]:
        """The card, the earliest post and the timeline."""
        return self.card(), self.whole(self._dossier.earliest), self.timeline()

    def card(self) -> StoryCard:
        dossier, known, (headline, *_) = self._dossier, self._hindsight.known, self._headlines
        told = [Headline(text, post, self._hindsight.development(post)) for text, post in standing_quotations(known)]
        lead = None if known.happened or known.quotes(headline.text) else headline
        return StoryCard(
            dossier.id,
            len(dossier.placements),
            dossier.placements[-1].post.at,
            known,
            self.entry(lead.text, lead.lead) if lead else None,
            tuple(each.lead.lang for each in self._headlines),
            self._can_grow,
            [SentLine.of(each, dossier.id) for each in [*filter(None, [lead]), *told]],
        )

    def timeline(self) -> list[Entry]:
        return [self.entry(each.text, each.lead) for each in self._dossier.timeline]

    def languages(self) -> dict[str, Entry]:
        """The story's headline in each of its languages."""
        return {each.lead.lang: self.entry(each.text, each.lead) for each in self._headlines}

    def first(self) -> list[Entry]:
        """The earliest post, the next accounts to report, and the first with standing if none of those has any."""
        reports = (each.post.original for each in self._placed.values() if is_report(each.post, each.news))
        by_voice: dict[str, Post] = {}
        for post in [self._dossier.earliest, *sorted(reports, key=earliness)]:
            by_voice.setdefault(post.voice, post)
        posts = list(by_voice.values())
        of_standing = next((post for post in posts if Credit.of(post).standing), posts[0])
        return [self.whole(post) for post in {p.key: p for p in [*posts[:FIRST_ACCOUNTS], of_standing]}.values()]

    def whole(self, post: Post) -> Entry:
        return _entry(whole_line(post).text, post.original, self._hindsight.revision_of_post(post.original))

    def entry(self, text: str, post: Post) -> Entry:
        return _entry(text, post, self._hindsight.revision(Headline(text, post)))

    @cached_property
    def _headlines(self) -> list[Headline]:
        text = HeadlineWriter(self._dossier.language).write(self._hindsight.standing)
        lead = self._hindsight.lead(text) or text
        return [lead.headline, *lead.other_languages]


def _entry(text: str, post: Post, revision: Revision | None) -> Entry:
    fate, by = revision or (None, None)
    return Entry(Line(text, Credit.of(post), is_overtaken=fate is not None), whole_line(by.post) if by else None)
