"""Summarize by either method: find the posts, put the summary together, and say what to try when there are none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.collection import Collection, find_story
from engine.errors import InputError, suggest
from engine.facts.known import what_we_know
from engine.facts.support import measure_support
from engine.placements import Placement
from engine.post import Post
from engine.query import Query
from engine.summaries import context
from engine.summaries.context import nearby_hashtags
from engine.summaries.models import FEW_POSTS, LayeredThresholds, Summary
from engine.times import ALL_TIME, UNDATED, Period, to_datetime

SUMMARY_METHODS = ("coverage", "layered")
MAX_SENTENCES = 500
RECENT_POSTS = 20_000  # among which nearby hashtags are looked for


class Request(NamedTuple):
    """What is to be summarized, and how."""

    query: Query
    period: Period
    story: str | None
    sentences: int
    keywords: int
    method: str


def summarize(collection: Collection, request: Request, thresholds: LayeredThresholds) -> Summary:
    query, period, story, sentences, keywords, method = request
    if method not in SUMMARY_METHODS:
        raise InputError(f"There is no method '{method}'; {suggest(method, SUMMARY_METHODS)}.")
    if not 1 <= sentences <= MAX_SENTENCES or keywords < 0:
        raise InputError(f"A summary has 1 to {MAX_SENTENCES} sentences, and 0 or more keywords.")
    placements: list[Placement] = []
    if story is None:
        posts = list(collection.posts(query, period.start, period.end))
    else:
        dossier = find_story(collection, story)
        story = dossier.id
        within = (each for each in dossier.placements if period.start <= each.post.at < period.end)
        placements = [each for each in within if query.matches(each.post)]
        posts = [each.post for each in placements]
    if not posts:
        return _nothing(collection, Summary(str(query), method, story), query, period)
    summary = replace(compose(posts, query, method, sentences, keywords, thresholds), story=story)
    return counted_as_a_story(summary, placements)


def counted_as_a_story(summary: Summary, placements: Sequence[Placement]) -> Summary:
    """A summary with the counts of its story, if its posts have been placed. Only then are copies known for echoes."""
    if not placements:
        return summary
    return replace(summary, authors=measure_support(placements).authors, reposts=sum(each.echo for each in placements))


def _nothing(collection: Collection, empty: Summary, query: Query, period: Period) -> Summary:
    if empty.story:
        return replace(empty, note="None of this story's posts match. Try it without a query or a period.")
    recent = list(collection.latest(Query(), period.start, period.end, RECENT_POSTS))
    nearby = nearby_hashtags(recent, query)
    if newest := next(collection.latest(query, ALL_TIME.start, ALL_TIME.end, 1), None):
        when = f"the newest that does is from {at:%Y-%m-%d %H:%M} UTC" if (at := to_datetime(newest.at)) else None
        note = f"No post of this period matches; {when or 'those that do have no time'}."
    elif any(collection.latest(Query(), ALL_TIME.start, ALL_TIME.end, 1)):
        note = "No posts match." if nearby else "No posts match. Try fewer words."
    else:
        note = "There are no posts yet. Try `wiredesk import FILE`."
    return replace(empty, note=note, nearby=nearby)


def compose(
    posts: Sequence[Post], query: Query, method: str, sentences: int, keywords: int, thresholds: LayeredThresholds
) -> Summary:
    """Put a summary together. `posts` are in time order, and there is at least one."""
    from engine.summaries import coverage, layered  # they bring numpy and networkx

    if method == "layered":
        (points, phrases), known = layered.summarize(posts, sentences, thresholds), what_we_know(posts)
    else:
        points, phrases, known = coverage.summarize(posts, sentences, query)
    dated = [post for post in posts if post.at != UNDATED]
    own = [post for post in posts if not post.is_repost]
    summary = Summary(
        query=str(query),
        method=method,
        posts=len(posts),
        authors=len({post.account for post in own}),
        has_authors=any(post.author.handle for post in posts),
        reposts=len(posts) - len(own),
        first_at=to_datetime(dated[0].at) if dated else None,
        last_at=to_datetime(dated[-1].at) if dated else None,
        volume=context.volume(dated),
        known=known,
        sentences=tuple(points),
        keywords=tuple(phrases[:keywords]),
        hashtags=context.related_hashtags(posts, query),
        links=context.shared_links(posts),
    )
    unread = sum(post.lang != "en" for post in posts) if method == "layered" and thresholds.english_only else 0
    return replace(summary, note=" ".join(_cautions(summary, posts, unread)) or None)


def _cautions(summary: Summary, posts: Sequence[Post], unread: int) -> list[str]:
    cautions = []
    if len(posts) < FEW_POSTS:
        matching = "1 post matches" if len(posts) == 1 else f"{len(posts)} posts match"
        cautions.append(f"Only {matching}: too few to show what is widely said.")
    elif len({post.account for post in posts}) == 1:
        cautions.append("All of these posts are from one account.")
    if unread > len(posts) / 2:
        cautions.append(
            "Most of these posts are not in English, and the layered method leaves them out; "
            "use the default method, or set english_only = false under [layered]."
        )
    elif not summary.sentences:
        cautions.append("No post has a sentence that stands alone; search for them to read them as they are.")
    return cautions
