"""Steps 7 to 10 (sections 3.3 to 3.5): rank clusters and their posts, choose the stories, and write each a headline."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from engine.post import Post
from engine.stories.models import Headline
from engine.stories.twibing.preparation import phrases_of, selects
from engine.stories.twibing.thresholds import TwibingThresholds
from engine.text.cleaning import TagUsage
from engine.text.lexicon import Cue, text_cues
from engine.text.normalize import fold
from engine.text.readability import MIN_WORDS, READABLE
from engine.text.sentences import tidy
from engine.text.statements import last_resort, statements
from engine.text.tagger import tag_text
from engine.text.tokens import tokens

_CONNECTS_NOTHING = frozenset("!E~")  # interjections, emoticons and the markers of a repost


def relevance(keywords: Collection[str], posts: Iterable[Post]) -> float:
    """Step 7. The best Jaccard between the user's keywords and a post's phrases; an LCS match counts as equal."""

    def jaccard(phrases: frozenset[str]) -> float:
        both = min(sum(any(selects(keyword, phrase) for phrase in phrases) for keyword in keywords), len(phrases))
        return both / (len(keywords) + len(phrases) - both)

    return max(jaccard(phrases_of(post)) for post in posts) if keywords else 1.0


def trend_factor(phrases: Iterable[str], trends: Mapping[str, float]) -> float:
    """Step 7. The paper prints a minus in the exponent, yet calls this factor a boost."""
    return math.exp(max(trends[phrase] for phrase in phrases))


def expanded_keywords(phrases: Sequence[str], posts: Sequence[Post], thresholds: TwibingThresholds) -> list[str]:
    """Step 8. The cluster's phrases, then those in at least two of its posts and the `expansion` share of them."""
    counts = Counter(phrase for post in posts for phrase in phrases_of(post))
    frequent = [phrase for phrase, count in counts.items() if count >= max(2, thresholds.expansion * len(posts))]
    return list(dict.fromkeys([*phrases, *sorted(frequent, key=lambda phrase: (-counts[phrase], phrase))]))


def ranked_posts(posts: Sequence[Post], keywords: Collection[str], thresholds: TwibingThresholds) -> list[Post]:
    """Step 8. By the Jaccard of their phrases and the expanded keywords, without those under the threshold."""

    def score(post: Post) -> float:
        return len(phrases_of(post).intersection(keywords)) / len(phrases_of(post).union(keywords))

    return sorted((post for post in posts if score(post) >= thresholds.post_score), key=score, reverse=True)


def is_story(keywords: Collection[str], posts: Collection[Post], thresholds: TwibingThresholds) -> bool:
    """Step 9 (heuristic H3.5.1)."""
    hashtags = sum(keyword.startswith("#") for keyword in keywords)
    return (
        len(keywords) >= thresholds.keywords
        and thresholds.hashtags <= hashtags < len(keywords) - hashtags
        and len(posts) >= max(thresholds.posts, 1)
    )


def write_headline(ranked: Sequence[Post], keywords: Collection[str]) -> Headline:
    """Step 10. Write from the top post's sentence with most keywords.

    A post with no whole sentence gives way to the next.
    """
    wanted = {keyword.lstrip("#@") for keyword in keywords}
    usage = TagUsage([post.text for post in ranked])
    for post in ranked:
        holding = [
            (held * statement.quality, statement.text)
            for statement in statements(post.text, post.lang, usage)
            if statement.quality >= READABLE and (held := len(wanted & _words(statement.text)))
        ]
        if holding:
            return Headline(_connected(max(holding)[1], wanted, post.lang), post.original)
    return Headline(last_resort(ranked[0].text, ranked[0].lang), ranked[0].original)


def _words(text: str) -> set[str]:
    return {fold(token.text) for token in tokens(text)}


def _connected(sentence: str, keywords: set[str], lang: str) -> str:
    """Drop the words at either end that the tagger shows to connect nothing."""
    if lang != "en":
        return sentence
    kept = sentence
    tagged = [pair for pair in tag_text(sentence) if pair.tag != ","]
    for end, remove in ((tagged, str.removeprefix), (tagged[::-1], str.removesuffix)):
        for word, tag in end:
            if tag not in _CONNECTS_NOTHING or fold(word) in keywords or text_cues(word, lang) & Cue.QUALIFIER:
                break
            kept = remove(kept, word).strip(" ,!")
    return tidy(kept) if len(tokens(kept)) >= MIN_WORDS else sentence
