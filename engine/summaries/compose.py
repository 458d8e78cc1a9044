"""Put a summary together from the posts that match, by either method."""

from collections.abc import Sequence
from dataclasses import replace

from engine.post import Post
from engine.query import Query
from engine.summaries import context, coverage, layered
from engine.summaries.summary import FEW_POSTS, Summary
from engine.summaries.thresholds import Thresholds


def compose(
    posts: Sequence[Post], query: Query, method: str, sentences: int, keywords: int, thresholds: Thresholds
) -> Summary:
    """`posts` are in time order, and there is at least one."""
    if method == "layered":
        points, phrases = layered.summarize(posts, sentences, thresholds)
    else:
        points, phrases = coverage.summarize(posts, sentences, query)
    dated = [post for post in posts if post.created_at]
    own = [post for post in posts if not post.is_repost]
    summary = Summary(
        query=str(query),
        method=method,
        posts=len(posts),
        authors=len({post.account for post in own}),
        reposts=len(posts) - len(own),
        first_at=dated[0].created_at if dated else None,
        last_at=dated[-1].created_at if dated else None,
        volume=context.volume(dated),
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
