"""A summary as front ends and the JSON output see it, and the thresholds of the paper's method."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from engine.facts.citation import Citation
from engine.facts.figures import Figure, StandingFigure
from engine.facts.known import KnownNow, Quotation
from engine.post import Post
from engine.status import Fetched
from engine.times import Volume

FEW_POSTS = 10  # with fewer in their authors' own words, no point can be called typical

_Fraction = Annotated[float, Meta(ge=0, le=1)]
Damping = Annotated[float, Meta(ge=0, le=0.99)]  # at 1 a walk need not settle
Size = Annotated[int, Meta(ge=1, le=2000)]  # the graphs of sentences and words are dense matrices

CLOUD_WORDS = 100
FURTHER = "Also reported"  # the heading of the points that follow what is known


class Role(Enum):
    """Why a point is in the summary."""

    MAIN = "main"
    LATEST = "latest"  # it gives the newest of a changing figure
    DENIAL = "denial"

    @property
    def label(self) -> str:
        """What stands before the point, if anything."""
        return {Role.MAIN: "", Role.LATEST: "Latest figure:", Role.DENIAL: "Denial:"}[self]


@dataclass(frozen=True, slots=True)
class Point:
    """One passage of a summary."""

    text: str
    post: Post  # the first with these words; the original, if a repost holds it
    accounts: int  # how many posted or reposted these words
    role: Role = Role.MAIN
    earlier: tuple[Figure, ...] = ()  # the figures that this one follows, oldest first

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            **cite(self.post),
            "accounts": self.accounts,
            "role": self.role.value,
            "earlier": list(map(_figure, self.earlier)),
        }


class Keyword(NamedTuple):
    """A keyphrase and its weight."""

    text: str
    score: float


class Shared(NamedTuple):
    """A hashtag or link, and how many accounts used it."""

    text: str
    accounts: int


@dataclass(frozen=True, slots=True)
class Summary:
    """What some posts say, and the numbers around them."""

    query: str
    method: str
    story: str | None = None  # its id now, after any merges
    posts: int = 0
    authors: int = 0  # accounts that posted something other than a repost or, in a story, a copy
    has_authors: bool = True  # any post names its author; if none does, `authors` counts posts
    reposts: int = 0
    first_at: datetime | None = None
    last_at: datetime | None = None
    volume: Volume | None = None
    known: KnownNow = field(default_factory=KnownNow)
    sentences: tuple[Point, ...] = ()
    keywords: tuple[Keyword, ...] = ()
    hashtags: tuple[Shared, ...] = ()
    links: tuple[Shared, ...] = ()
    nearby: tuple[Shared, ...] = ()  # hashtags to try when nothing matched
    fetched: tuple[Fetched, ...] = ()  # set by a caller that asked the sources first
    note: str | None = None  # what a reader must know to judge it, such as that the posts are few

    @property
    def further(self) -> list[Point]:
        """The points that `known` does not already show."""
        return [point for point in self.sentences if not self.known.quotes(point.text)]

    def to_json(self) -> dict[str, Any]:
        return {
            "query": self.query,
            "story_id": self.story,
            "method": self.method,
            "posts": self.posts,
            "authors": self.authors,
            "reposts": self.reposts,
            "first_at": self.first_at and self.first_at.isoformat(),
            "last_at": self.last_at and self.last_at.isoformat(),
            "note": self.note,
            "happened": self.known.happened and _quotation(self.known.happened),
            "figures": list(map(_standing_figure, self.known.figures)),
            "denied": [
                {"claim": _quotation(claim), "denial": _quotation(denial)} for claim, denial in self.known.denied
            ],
            "sentences": [point.to_json() for point in self.sentences],
            "keywords": [{"text": text, "score": round(score, 6)} for text, score in self.keywords],
            "hashtags": [shared._asdict() for shared in self.hashtags],
            "links": [shared._asdict() for shared in self.links],
            "nearby": [shared._asdict() for shared in self.nearby],
            "fetched": [msgspec.to_builtins(each) for each in self.fetched],
            "volume": self.volume
            and {"start": self.volume.start.isoformat(), "step": self.volume.step, "posts": list(self.volume.posts)},
        }


def _standing_figure(stands: StandingFigure) -> dict[str, Any]:
    return {
        "measure": stands.measure,
        **_figure(stands.figure),
        "text": stands.quotation,
        "earlier": list(map(_figure, stands.earlier)),
        "disputed": list(map(_figure, stands.disputed)),
    }


def _figure(figure: Figure) -> dict[str, Any]:
    return {"value": figure.value, "qualifier": figure.qualifier, "text": figure.text, **cite(figure.post)}


def _quotation(quotation: Quotation) -> dict[str, Any]:
    return {"text": quotation.text, **cite(quotation.post)}


def cite(post: Post) -> dict[str, Any]:
    """The fields that say where some words come from."""
    author, quoted = Citation.of(post)
    return {
        "post_id": post.id,
        "author": author,
        "quoted_author": quoted,
        "created_at": post.created_at and post.created_at.isoformat(),
        "url": post.link,
    }


class LayeredThresholds(Struct, frozen=True):
    """The paper's thresholds, which are also the `[layered]` table of the settings."""

    english_only: bool = True
    hashtag_weight: _Fraction = 0.5  # α; mentions get the rest, β
    damping: Damping = 0.85  # d
    scaling: Damping = 0.95  # C
    posts: Size = 200  # k; the paper gives no value
    similarity: _Fraction = 0.1  # δ, from the LexRank paper
    tolerance: Annotated[float, Meta(ge=1e-12, le=1)] = 1e-6  # ε; the paper gives no value
    keyword_sentences: Size = 100
    keyword_share: _Fraction = 1 / 3  # from the TextRank paper


PAPER = LayeredThresholds()
