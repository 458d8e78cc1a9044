"""The live stories of each subscribed query. Each is ranked once, however many chats hold it, and only as needed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, tee
from statistics import mode
from typing import NamedTuple

from msgspec import structs

from engine.facts.analysis import is_report
from engine.facts.known import KnownNow, Quotation, what_we_know
from engine.ids import format_id, parse_id
from engine.language_choice import desk_language
from engine.notices import BulletinItem, Credit, Line
from engine.placements import Placement, Successors, main_story, overtaken_among
from engine.post import Post
from engine.query import Alternative, Query, TermRole
from engine.settings import Settings
from engine.stories.filters import PostFilter
from engine.stories.headlines import HeadlineWriter
from engine.stories.models import Headline, Story
from engine.stories.ranking import rank_stories, story_under
from engine.stories.view import View
from engine.telling.reader import Reader, Subscription
from engine.telling.sent import SentLine
from engine.telling.worth import only_reports
from engine.text.display import one_line
from engine.times import Period, slot_start, to_datetime
from engine.watchlist import Watchlist, parse_stored

MAX_RANK = 50  # in one slot
MAX_POST_LENGTH = 400  # characters of a post that is quoted whole


class Candidate(NamedTuple):
    """A story that a chat might be told, and the lines that it could be told in, the best first."""

    item: BulletinItem  # without lines
    claims: tuple[SentLine, ...]
    is_unjudged: bool = False  # its posts were asked for whatever they say
    present: frozenset[str] = frozenset()  # the posts whose lines give the story's present state

    @classmethod
    def of(cls, story: Story, is_unjudged: bool = False) -> "Candidate":
        headlines = (story.headline, *story.developments)
        return cls(
            BulletinItem.of(story), tuple(SentLine.of(headline, story.id) for headline in headlines), is_unjudged
        )

    @property
    def story(self) -> str:
        return self.item.story

    @property
    def size(self) -> int:
        return self.item.authors + self.item.reposts


class RankingKey(NamedTuple):
    """All that decides which stories a subscription has."""

    query: str
    post_filter: PostFilter
    method: str
    start: float
    every_match: bool
    story: str | None

    @classmethod
    def of(cls, reader: Reader, subscription: Subscription, start: float) -> "RankingKey":
        return cls(
            subscription.query, reader.post_filter, reader.method, start, subscription.every_match, subscription.story
        )

    def admits(self, placement: Placement) -> bool:
        return self.post_filter.admits(placement.post)


def sort_by_query(placements: Sequence[Placement], queries: Iterable[str]) -> dict[str, list[Placement]]:
    """The placements that match each query. The empty query matches all."""
    holders: dict[Alternative, list[str]] = defaultdict(list)
    for text in (distinct := set(queries)):
        for alternative in parse_stored(text).alternatives:
            holders[alternative].append(text)
    watchlist = Watchlist(map(parse_stored, distinct))
    matching: dict[str, list[Placement]] = defaultdict(list, {"": list(placements)} if "" in distinct else {})
    for placement in placements if holders else ():
        for text in {text for alternative in watchlist.matching(placement.post) for text in holders[alternative]}:
            matching[text].append(placement)
    return matching


class SubscriptionRankings:
    """The ranked stories of each subscription in the slots before `end`, of which the last may still be open.

    The placements begin one slot early, for the first slot's trends.
    """

    def __init__(
        self,
        settings: Settings,
        placements: list[Placement],
        successors: Successors,
        end: float,
        matching: Mapping[str, list[Placement]],
        story_id: Callable[[str], str],
    ) -> None:
        self._settings, self._slot = settings, settings.slot_seconds
        self._placements, self._end = placements, end
        self._open_slot = slot_start(end, self._slot) if end % self._slot else None
        self._successors = successors
        self._matching = matching
        self._story_id = story_id
        self._candidates: dict[RankingKey, Iterator[Candidate]] = {}
        self._stories: dict[RankingKey, set[str]] = {}

    def key(self, reader: Reader, subscription: Subscription, start: float) -> RankingKey:
        """The key of a subscription's ranking, which has nothing from before the slot in which it was made."""
        return RankingKey.of(reader, subscription, max(start, slot_start(subscription.since, self._slot)))

    def size(self, subscription: Subscription) -> int:
        """How many posts match, which is what ranking them costs."""
        return len(self._posts_of(subscription))

    def candidates(self, key: RankingKey) -> Iterator[Candidate]:
        """A subscription's stories by rank. Every caller gets an iterator of its own over the one ranking."""
        if key not in self._candidates:
            self._candidates[key] = tee(self._rank(key), 1)[0]
        return copy(self._candidates[key])

    def stories(self, key: RankingKey) -> set[str]:
        """Every story that has a matching post."""
        if key not in self._stories:
            numbers = {p.story for p in self._posts_of(key) if p.post.at >= key.start}
            self._stories[key] = {self._story_id(format_id(number)) for number in numbers}
        return self._stories[key]

    def _posts_of(self, wanted: Subscription | RankingKey) -> list[Placement]:
        return self._by_story.get(wanted.story, []) if wanted.story else self._matching.get(wanted.query, [])

    @cached_property
    def _by_story(self) -> dict[str, list[Placement]]:
        return self._grouped(self._placements)

    def _grouped(self, placements: Iterable[Placement]) -> dict[str, list[Placement]]:
        """By the id that each one's story has now."""
        story_id, stories = cache(lambda number: self._story_id(format_id(number))), defaultdict(list)
        for placement in placements:
            stories[story_id(placement.story)].append(placement)
        return stories

    def _rank(self, key: RankingKey) -> Iterator[Candidate]:
        if key.start >= self._end or not self.stories(key):
            return
        query = parse_stored(key.query)
        language = key.post_filter.reading_language(desk_language(self._settings, None))
        view = View(query, Period(to_datetime(key.start), to_datetime(self._end)), self._slot, MAX_RANK, language)
        placements = [p for p in self._posts_of(key) if p.post.at >= view.lookback and key.admits(p)]
        if key.every_match:
            yield from self._every_match([p for p in placements if p.post.at >= key.start])
            return
        named = _of_named_accounts(placements, query)
        for placement in named.values():
            for story in rank_stories([placement], {}, replace(view, top=None)):
                yield Candidate.of(replace(story, id=self._story_id(story.id)), is_unjudged=True)
        if key.story:
            stories = self._every_fact(key.story, placements, view)
        elif key.method == "twibing":
            stories = self._twibing(key, view)
        else:
            placements = [placement for placement in placements if id(placement) not in named]
            stories = self._only_reports(rank_stories(placements, self._successors, view), placements)
        stories = (replace(story, id=self._story_id(story.id)) for story in stories)
        if self._end - key.start <= self._slot:
            yield from map(Candidate.of, stories)
        else:
            yield from map(self._headed_by_what_we_know, _across_slots(stories))

    def _only_reports(self, stories: Iterable[Story], placements: list[Placement]) -> Iterator[Story]:
        return only_reports(stories, placements, self._slot, self._open_slot)

    def _every_match(self, placements: list[Placement]) -> Iterator[Candidate]:
        """Each story with all of its posts in their own words. A repost is told only if it is news."""
        for story, members in self._grouped(placements).items():
            item = BulletinItem.of(story_under(Headline("", members[0].post.original), parse_id(story), members))
            for is_repost in (False, True):
                posts = {p.post.original.key: p for p in members if p.post.is_repost == is_repost}
                yield Candidate(item, tuple(self._whole_post(p, story) for p in posts.values()), not is_repost)

    def _whole_post(self, placement: Placement, story: str) -> SentLine:
        line = structs.replace(whole_line(placement.post), is_overtaken=placement.development in self._overtaken)
        claim = SentLine.of(Headline(line.text, placement.post.original, placement.development), story)
        return structs.replace(claim, line=line)

    def _every_fact(self, story: str, placements: list[Placement], view: View) -> Iterator[Story]:
        """A followed story in each slot, with a line for every fact that still stands.

        Those in the reader's language come first, and then the most told, so what does not fit is what matters least.
        """
        for slot in view.slots(placements, lambda placement: placement.post.at):
            facts = defaultdict(list)
            for placement in slot.items:
                facts[placement.development].append(placement)
            written = (
                HeadlineWriter(view.language).write(members)
                for development, members in sorted(facts.items(), key=lambda fact: -len(fact[1]))
                if development not in self._overtaken and any(is_report(p.post, p.news) for p in members)
            )
            if lines := [text.headline for text in written if text.fit_to_print]:
                language = view.language or mode(placement.post.lang for placement in slot.items)
                lines.sort(key=lambda line: line.lead.lang != language)
                whole = replace(story_under(lines[0], parse_id(story), slot.items), developments=tuple(lines[1:]))
                yield from self._only_reports([whole], slot.before + slot.items)

    @cached_property
    def _overtaken(self) -> set[int]:
        return overtaken_among(self._placements)

    def _twibing(self, key: RankingKey, view: View) -> Iterator[Story]:
        """TwiBiNG's stories, under the ids of the tracker's stories, which last beyond a slot and so can be opened and
        muted.
        """
        from engine.stories.twibing.method import find_stories

        posts = (p.post for p in self._placements if p.post.at >= view.lookback and key.admits(p))
        for story in find_stories(posts, view, self._settings.twibing):
            if number := main_story(self._placed[post.original.key].story for post in story.posts):
                yield replace(
                    story, id=format_id(number), headline=self._line(story.headline.text, story.headline.lead)
                )

    def _headed_by_what_we_know(self, story: Story) -> Candidate:
        """A story of several slots, with what happened and the figures that stand before its other lines."""
        candidate = Candidate.of(story)
        if not story.developments:
            return candidate
        quoted = standing_quotations(what_we_know(story.posts))
        present = tuple(SentLine.of(self._line(text, post), story.id) for text, post in quoted)
        return candidate._replace(claims=present + candidate.claims, present=frozenset(line.post for line in present))

    def _line(self, text: str, post: Post) -> Headline:
        """Words of a post, with the development by which they can be corrected."""
        return Headline(text, post, self._placed[post.original.key].development)

    @cached_property
    def _placed(self) -> dict[str, Placement]:
        return {placement.post.original.key: placement for placement in self._placements}


def standing_quotations(known: KnownNow) -> list[Quotation]:
    """What happened and the figures that stand, in their posts' words."""
    return [*filter(None, [known.happened]), *(Quotation(each.quotation, each.figure.post) for each in known.figures)]


def whole_line(post: Post) -> Line:
    """All that a post states, as one line without its links."""
    words = one_line(post.title or post.wording) if post.words.strip() else "…"
    return Line(
        words if len(words) <= MAX_POST_LENGTH else f"{words[: MAX_POST_LENGTH - 1]}…", Credit.of(post.original)
    )


def _of_named_accounts(placements: list[Placement], query: Query) -> dict[int, Placement]:
    """What accounts that were asked for by name wrote to everyone. It need not read as news."""
    named = Query(
        tuple(each for each in query.alternatives if any(term.role is TermRole.AUTHOR for term in each.required))
    )
    if not named:
        return {}
    return {id(p): p for p in placements if named.matches(p.post) and not p.post.is_repost and p.post.text[:1] != "@"}


def _across_slots(stories: Iterable[Story]) -> list[Story]:
    """Each story once, the largest first, with the headline of each of its slots before any further development."""
    by_id: dict[str, list[Story]] = defaultdict(list)
    for story in sorted(stories, key=lambda story: -len(story.posts)):
        by_id[story.id].append(story)
    joined = []
    for slots in by_id.values():
        posts = tuple(post for story in slots for post in story.posts)
        writers = {post.account for post in posts if not post.is_repost}  # one author, in however many slots
        joined.append(
            replace(
                slots[0],
                posts=posts,
                authors=min(sum(story.authors for story in slots), len(writers)),
                reposts=sum(story.reposts for story in slots),
                developments=tuple(chain((s.headline for s in slots[1:]), *(s.developments for s in slots))),
            )
        )
    return sorted(joined, key=lambda story: -len(story.posts))
