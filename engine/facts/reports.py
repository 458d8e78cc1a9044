"""Posts gathered by their words, so that a thousand reposts are read once, as one report."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from engine.facts.analysis import TextFeatures, analyze
from engine.facts.support import FLOOD
from engine.post import Post
from engine.text.cleaning import TagUsage
from engine.text.statements import Passage, best_passage

VOICE_POWER = 0.5  # a hundred accounts that repeat some words weigh as much as ten that find their own

MAX_WORDINGS_READ = 24_000  # wordings; beyond this a summary gets slower and no better
RARE_LANGUAGE = 0.01  # of the commonest; a rarer one would never lead, and its word table is slow to load
USAGE_SAMPLE = 300
MIN_WEIGHT = 0.1  # added to newsworthiness, so that a subject with nothing but chatter still has a summary


@dataclass(slots=True, eq=False)
class SharedWording:
    """Some words, and the accounts that posted or reposted them."""

    post: Post  # the first to use it
    walk: float  # that post's score in the random walk
    accounts: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    voices: float = 0.0  # the accounts, less for echoes and for those that flood


def wordings_of(posts: Sequence[Post], walks: Sequence[float]) -> list[SharedWording]:
    """The distinct wordings of some posts, oldest first. Links do not tell wordings apart."""
    found: dict[str, SharedWording] = {}
    for post, walk in zip(posts, walks, strict=True):
        key = post.wording
        if (wording := found.get(key)) is None:
            wording = found[key] = SharedWording(post.original, walk)
        elif wording.post.is_repost and not post.original.is_repost:
            wording.post = post.original
        wording.accounts[post.account] = None
    output = Counter(account for wording in found.values() for account in wording.accounts)
    for wording in found.values():
        accounts = sum([min(FLOOD / output[account], 1) for account in wording.accounts])
        wording.voices = min(accounts, accounts**VOICE_POWER)
    return sorted(found.values(), key=lambda wording: wording.post.order)


@dataclass(eq=False)
class Report:
    """A wording with its analysis."""

    wording: SharedWording
    features: TextFeatures
    news: float
    usage: TagUsage

    @property
    def post(self) -> Post:
        return self.wording.post

    @property
    def weight(self) -> float:
        """What its words count for as evidence of what matters."""
        return self.wording.voices * (MIN_WEIGHT + self.news) ** 2

    @cached_property
    def passage(self) -> Passage | None:
        return best_passage(self.post, self.usage)

    @property
    def text(self) -> str:
        """What a summary would show, or nothing."""
        return self.passage.text if self.passage else ""

    @property
    def quality(self) -> float:
        return self.passage.quality if self.passage else 0.0


def read_reports(wordings: Sequence[SharedWording]) -> list[Report]:
    """Reports of the wordings, in the same order."""
    spoken = Counter(wording.post.lang for wording in wordings)
    least = RARE_LANGUAGE * max(spoken.values())
    sample = _sample([wording for wording in wordings if spoken[wording.post.lang] >= least])
    usage = TagUsage([wording.post.text for wording in sample[:: len(sample) // USAGE_SAMPLE + 1]])
    analyses = (analyze(wording.post.words, wording.post.lang) for wording in sample)
    return [Report(wording, read.features, read.news, usage) for wording, read in zip(sample, analyses, strict=True)]


def language_shares(reports: Sequence[Report]) -> dict[str, float]:
    """How much each language is used, where the commonest is 1."""
    counts = Counter(report.post.lang for report in reports)
    return {lang: count / max(counts.values()) for lang, count in counts.items()}


def _sample(wordings: Sequence[SharedWording]) -> Sequence[SharedWording]:
    """Thin out too many wordings, to a third each of the most repeated, the newest and an even spread of the rest."""
    if len(wordings) <= MAX_WORDINGS_READ:
        return wordings
    third = MAX_WORDINGS_READ // 3
    loudest = sorted(wordings, key=lambda wording: -wording.voices)[:third]
    kept = {*loudest, *wordings[-third:], *wordings[:: math.ceil(len(wordings) / third)]}
    return [wording for wording in wordings if wording in kept]
