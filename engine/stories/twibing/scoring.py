"""Steps 7 to 9 (sections 3.3 to 3.5): rank clusters, rank their posts, and choose those that make a story."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from engine.post import Post
from engine.stories.twibing.preparation import phrases_of, selects
from engine.stories.twibing.thresholds import Thresholds


def relevance(keywords: Collection[str], posts: Iterable[Post]) -> float:
    """Step 7. The best Jaccard between the user's keywords and a post's phrases; an LCS match counts as equal."""

    def jaccard(phrases: frozenset[str]) -> float:
        both = min(sum(any(selects(keyword, phrase) for phrase in phrases) for keyword in keywords), len(phrases))
        return both / (len(keywords) + len(phrases) - both)

    return max(jaccard(phrases_of(post)) for post in posts) if keywords else 1.0


def trend_factor(phrases: Iterable[str], trends: Mapping[str, float]) -> float:
    """Step 7. The paper prints a minus in the exponent, yet calls this factor a boost."""
    return math.exp(max(trends[phrase] for phrase in phrases))


def expanded_keywords(phrases: Sequence[str], posts: Sequence[Post], thresholds: Thresholds) -> list[str]:
    """Step 8. The cluster's phrases, then those in at least two of its posts and the `expansion` share of them."""
    counts = Counter(phrase for post in posts for phrase in phrases_of(post))
    frequent = [phrase for phrase, count in counts.items() if count >= max(2, thresholds.expansion * len(posts))]
    return list(dict.fromkeys([*phrases, *sorted(frequent, key=lambda phrase: (-counts[phrase], phrase))]))


def ranked_posts(posts: Sequence[Post], keywords: Collection[str], thresholds: Thresholds) -> list[Post]:
    """Step 8. By the Jaccard of their phrases and the expanded keywords, without those under the threshold."""

    def score(post: Post) -> float:
        return len(phrases_of(post).intersection(keywords)) / len(phrases_of(post).union(keywords))

    return sorted((post for post in posts if score(post) >= thresholds.post_score), key=score, reverse=True)


def is_story(keywords: Collection[str], posts: Collection[Post], thresholds: Thresholds) -> bool:
    """Step 9 (heuristic H3.5.1)."""
    hashtags = sum(keyword.startswith("#") for keyword in keywords)
    return (
        len(keywords) >= thresholds.keywords
        and thresholds.hashtags <= hashtags < len(keywords) - hashtags
        and len(posts) >= max(thresholds.posts, 1)
    )
