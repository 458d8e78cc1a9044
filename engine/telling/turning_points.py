"""Find the facts of the last minutes that should not wait for the slot. Alerts and the terminal's banner go by this."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import TypeVar

from engine.facts.analysis import REPORT, text_features
from engine.facts.standing import Standing, joint_standing, standing_of
from engine.facts.urgency import Happenings, Pair, has_untold_kind, read_happenings, related, weighty_kinds
from engine.ids import format_id, parse_id
from engine.placements import Placement
from engine.post import REPLAY, Post
from engine.stories.models import Headline, Story
from engine.stories.ranking import story_under
from engine.text.lexicon import ANY_TURN, INCIDENT
from engine.text.readability import READABLE
from engine.text.statements import statements_of

K = TypeVar("K")

WINDOW_SECONDS = 600  # in which the accounts behind a fact are counted
MAX_DELAY_SECONDS = 330  # after a post was written; a little over the time between two polls of a feed
ARRIVED_SECONDS = 60  # a fact is looked at for so long after its latest post
WRITERS = 2  # who must state a fact in their own words, unless one is trusted
SHARED_TERMS = 0.3  # of the shorter text's, for one to bear out another
ECHOES = 10  # accounts that repeat one strong source, and stand for a second writer
MIN_SHARE = 0.08  # of a subscription's recent reports; on a broad one, something grave is always happening somewhere
SURGE_ACCOUNTS = 10
SURGE_SHARE = 0.5  # of the accounts that report anything on the subscription


@lru_cache(maxsize=20_000)  # a recent report is read again at every look, and for every subscription
def _terms_and_cues(text: str, lang: str) -> tuple[tuple[str, ...], int]:
    features = text_features(text, lang)
    return tuple(features.vector), features.cues


class _Wording:
    """One text, with the recent posts that carry it."""

    def __init__(self, first: Placement) -> None:
        self._post = post = first.post.original
        self.terms, cues = _terms_and_cues(post.gist, post.lang)
        self.is_grave = bool(cues & (ANY_TURN | INCIDENT))
        self.writer = post.voice
        self.is_copy = first.echo and not first.post.is_repost
        self.standing = standing_of(post, cues)
        self.placements: deque[Placement] = deque()
        self.accounts: Counter[str] = Counter()
        self.pairs: frozenset[Pair] = frozenset()  # until its sentences have been read

    @cached_property
    def said(self) -> Happenings:
        return read_happenings(self._post.gist, self._post.lang)

    def states_the_same_as(self, other: "_Wording") -> bool:
        """Whether more than a pair ties two texts. Long ones, such as a feed's, share a pair by chance."""
        fewest = min(len(self.said.terms), len(other.said.terms))
        return len(self.said.terms & other.said.terms) >= SHARED_TERMS * fewest


class TurningPoint:
    """One fact that enough accounts bear out, in the words of one or more posts."""

    def __init__(
        self, pair: Pair, wordings: Iterable[_Wording], accounts: int, *, is_surge: bool = False, is_flash: bool = False
    ) -> None:
        """Without a pair, it is a strong source's denial."""
        self.pair, self.accounts = pair, accounts
        self._stories: dict[str | None, Story | None] = {}  # by the reader's language
        self._is_surge = is_surge
        self._is_flash = is_flash  # a source of standing marks it as urgent, and another bears it out
        self._wordings = sorted(
            wordings, key=lambda each: (-each.standing, -len(each.accounts), -each.placements[0].news)
        )
        self._terms = frozenset().union(*(each.said.terms for each in self._wordings))
        self.story_id = format_id(self._wordings[0].placements[-1].story)

    @property
    def is_only_a_correction(self) -> bool:
        """Whether it is urgent for those alone who were sent what it denies."""
        return not self.pair

    def is_new_after(self, told: Iterable[frozenset[str]]) -> bool:
        """Whether it turns the story, for a reader who has lately had lines with these terms."""
        known = related(self._terms, told)
        return (
            has_untold_kind(self.pair, known)
            or (self._is_surge and not known)
            or (self._is_flash and all(map(self.pair.isdisjoint, known)))
        )

    @cached_property
    def placements(self) -> list[Placement]:
        found = (placement for wording in self._wordings for placement in wording.placements)
        return sorted(found, key=lambda placement: placement.post.at)

    def story(self, language: str | None) -> Story | None:
        """Its posts as a story, under the best line that states the fact. None if no line does."""
        if language not in self._stories:
            self._stories[language] = self._story(language)
        return self._stories[language]

    def _story(self, language: str | None) -> Story | None:
        for wording in sorted(self._wordings, key=lambda each: each.placements[0].post.lang != language):
            first = wording.placements[0]
            post = first.post.original
            for text, quality in sorted(statements_of(post), key=lambda each: -each.quality):
                if quality >= READABLE and self.pair <= read_happenings(text, post.lang).terms:
                    return story_under(
                        Headline(text, post, first.development), parse_id(self.story_id), self.placements
                    )
        return None


class RecentReports:
    """The reports of the last minutes that match one subscription."""

    def __init__(self, placements: Iterable[Placement] = ()) -> None:
        self._arrivals: deque[tuple[float, str]] = deque()
        self._wordings: dict[str, _Wording] = {}
        self._users: dict[Pair, dict[_Wording, None]] = defaultdict(dict)
        self._by_term: dict[str, dict[_Wording, None]] = defaultdict(dict)
        self._term_posts: Counter[str] = Counter()
        self._pair_posts: Counter[Pair] = Counter()
        self._surge: float = SURGE_ACCOUNTS  # the accounts that make one, as of the last look
        self._accounts: Counter[str] = Counter()
        for placement in placements:
            self.add(placement)

    def add(self, placement: Placement) -> bool:
        """Take the next post in time order, and return whether it is one that counts."""
        post = placement.post
        if placement.news < REPORT or post.original.is_reply or not _is_just_written(post):
            return False
        if (wording := self._wordings.get(text := post.wording)) is None:
            wording = self._wordings[text] = _Wording(placement)
            for term in wording.terms:
                self._by_term[term][wording] = None
        self._term_posts.update(wording.terms)
        self._pair_posts.update(wording.pairs)
        wording.placements.append(placement)
        wording.accounts[post.account] += 1
        self._accounts[post.account] += 1
        self._arrivals.append((post.at, text))
        return True

    def turning_points(self, now: float) -> list[TurningPoint]:
        """The facts that are borne out and have just had a post, the largest first. Each may be there many times."""
        self._forget(now - WINDOW_SECONDS)
        latest = takewhile(lambda arrival: arrival[0] > now - ARRIVED_SECONDS, reversed(self._arrivals))
        arrived = [self._wordings[text] for text in dict.fromkeys(text for _, text in latest)]
        self._surge = max(SURGE_ACCOUNTS, SURGE_SHARE * len(self._accounts))
        self._pair_up(self._shared_among({term for each in arrived for term in each.terms}))
        pairs = set[Pair]().union(*(wording.pairs for wording in arrived))
        denials = [
            TurningPoint(Pair(), [wording], len(wording.accounts))
            for wording in arrived
            if wording.standing >= Standing.STRONG and wording.placements[-1].verdict.denies
        ]
        points = [*denials, *filter(None, map(self._turning_point, self._widespread(pairs)))]
        return sorted(points, key=lambda each: (-each.accounts, sorted(each.pair)))

    def _shared_among(self, terms: Iterable[str]) -> set[str]:
        """The terms that enough reports have for them to be a part of a turning point."""
        posts, wordings, least = self._term_posts, self._by_term, MIN_SHARE * len(self._wordings)
        return {term for term in terms if len(wordings[term]) >= least or posts[term] >= self._surge}

    def _pair_up(self, shared: set[str]) -> None:
        """Read the sentences of those wordings with these terms that could state a turning point. Few can."""
        for wording in [each for term in sorted(shared) for each in self._by_term[term] if not each.pairs]:
            if not wording.pairs and (wording.is_grave or len(shared.intersection(wording.terms)) > 1):
                wording.pairs = wording.said.pairs
                for pair in wording.pairs:
                    self._users[pair][wording] = None
                    self._pair_posts[pair] += len(wording.placements)

    def _widespread(self, pairs: Iterable[Pair]) -> list[Pair]:
        """The pairs that enough wordings or posts have."""
        users, posts, least = self._users, self._pair_posts, MIN_SHARE * len(self._wordings)
        return [pair for pair in pairs if posts[pair] >= self._surge or len(users[pair]) >= least]

    def _turning_point(self, pair: Pair) -> TurningPoint | None:
        users = self._users[pair]
        is_weighty = bool(weighty_kinds(pair))
        best = max(users, key=lambda each: (each.standing, -each.placements[0].post.at))
        if len(users) == 1 and not is_weighty and best.standing < Standing.TRUSTED:
            return None
        wordings = [each for each in users if each is best or each.states_the_same_as(best)]
        sources = [(each.writer, each.standing) for each in wordings if not each.is_copy]
        standing = joint_standing(sources)
        accounts = len({account for each in wordings for account in each.accounts})
        is_borne_out = standing is Standing.TRUSTED or len(dict(sources)) >= WRITERS
        is_marked = any(each.said.is_flash and each.standing for each in wordings)
        is_strong = standing >= Standing.STRONG and len(wordings) >= MIN_SHARE * len(self._wordings)
        is_surge = is_borne_out and accounts >= self._surge
        is_flash = is_strong and is_borne_out and is_marked
        if is_surge or (is_strong and is_weighty and (is_borne_out or is_marked or accounts >= ECHOES)) or is_flash:
            return TurningPoint(pair, wordings, accounts, is_surge=is_surge, is_flash=is_flash)
        return None

    def _forget(self, before: float) -> None:
        while self._arrivals and self._arrivals[0][0] < before:
            wording = self._wordings[text := self._arrivals.popleft()[1]]
            account = wording.placements.popleft().post.account
            for counts in (wording.accounts, self._accounts):
                counts[account] -= 1
                if not counts[account]:
                    del counts[account]
            self._term_posts.subtract(wording.terms)
            self._pair_posts.subtract(wording.pairs)
            if not wording.placements:
                del self._wordings[text]
                for pair in _remove(wording, wording.pairs, self._users):
                    del self._pair_posts[pair]
                for term in _remove(wording, wording.terms, self._by_term):
                    del self._term_posts[term]


def _remove(wording: _Wording, keys: Iterable[K], index: dict[K, dict[_Wording, None]]) -> list[K]:
    """Take a wording out of an index, and return the keys that it leaves empty."""
    emptied = []
    for key in keys:
        del index[key][wording]
        if not index[key]:
            del index[key]
            emptied.append(key)
    return emptied


def _is_just_written(post: Post) -> bool:
    """Whether a post's words were new when it arrived. A new subscription or a computer's waking brings old ones."""
    return post.source == REPLAY or post.at - post.original.claimed_at <= MAX_DELAY_SECONDS
