"""Find the posts to summarize, and say what to try when there are none."""

from dataclasses import replace
from typing import NamedTuple

from engine.collection import Collection, find_story
from engine.errors import InputError, suggest
from engine.query import Query
from engine.summaries.context import nearby_hashtags
from engine.summaries.summary import Summary
from engine.summaries.thresholds import Thresholds
from engine.times import ALL_TIME, Period

SUMMARY_METHODS = ("coverage", "layered")
MOST_SENTENCES = 500
RECENT_POSTS = 20_000  # among which nearby hashtags are looked for


class Request(NamedTuple):
    query: Query
    period: Period
    story: str | None
    sentences: int
    keywords: int
    method: str


def summarize(collection: Collection, request: Request, thresholds: Thresholds) -> Summary:
    from engine.summaries.compose import compose  # brings numpy and networkx

    query, period, story, sentences, keywords, method = request
    if method not in SUMMARY_METHODS:
        raise InputError(f"There is no method '{method}'; {suggest(method, SUMMARY_METHODS)}.")
    if not 1 <= sentences <= MOST_SENTENCES or keywords < 0:
        raise InputError(f"A summary has 1 to {MOST_SENTENCES} sentences, and 0 or more keywords.")
    if story is None:
        posts = list(collection.posts(query, period.start, period.end))
    else:
        dossier = find_story(collection, story)
        story = dossier.id
        posts = [post for post in dossier.posts if period.start <= post.at < period.end and query.matches(post)]
    if not posts:
        return _nothing(collection, Summary(str(query), method, story), query, period)
    return replace(compose(posts, query, method, sentences, keywords, thresholds), story=story)


def _nothing(collection: Collection, empty: Summary, query: Query, period: Period) -> Summary:
    if empty.story:
        return replace(empty, note="None of this story's posts match. Try it without a query or a period.")
    recent = list(collection.latest(Query(), period.start, period.end, RECENT_POSTS))
    nearby = nearby_hashtags(recent, query)
    if newest := next(collection.latest(query, ALL_TIME.start, ALL_TIME.end, 1), None):
        when = f"the newest that does is from {newest.created_at:%Y-%m-%d %H:%M} UTC" if newest.created_at else None
        note = f"No post of this period matches; {when or 'those that do have no time'}."
    elif any(collection.latest(Query(), ALL_TIME.start, ALL_TIME.end, 1)):
        note = "No posts match." if nearby else "No posts match. Try fewer words."
    else:
        note = "There are no posts yet. Try `wiredesk import FILE`."
    return replace(empty, note=note, nearby=nearby)
