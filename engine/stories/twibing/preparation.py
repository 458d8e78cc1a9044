"""Steps 1 to 4 (section 3.1): key phrases, their trend, credible authors and the user's keywords."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz.distance import LCSseq

from engine.parallel import ParallelMap
from engine.post import Author, Post
from engine.query import Alternative, Query, search_terms_of
from engine.stories.trends import PostCount, trend_score
from engine.stories.twibing.thresholds import TwibingThresholds
from engine.stories.view import Slot
from engine.text.memo import Memo
from engine.text.normalize import fold
from engine.text.tagger import NOUNS, tag_text
from engine.text.terms import terms
from engine.text.tokens import TokenKind, marked, readable, tokens


def key_phrases(text: str, lang: str) -> frozenset[str]:
    """Step 1. Nouns, hashtags and mentions. Outside English, every word but the stop words."""
    if lang == "en":
        words = [word for word, tag in tag_text(readable(text)) if tag in NOUNS and word[0].isalnum()]
        nouns = {fold(word).removesuffix("'s") for word in words if len(word) > 1 and "/" not in word}
    else:
        prose = " ".join(token.text for token in tokens(text) if token.kind in (TokenKind.WORD, TokenKind.UNSPACED))
        nouns = {fold(term.word) for term in terms(prose, lang)}
    hashtags, mentions, _ = marked(text)
    return frozenset(nouns.union((f"#{fold(tag)}" for tag in hashtags), (f"@{fold(name)}" for name in mentions)))


_phrases: Memo[tuple[str, str], frozenset[str]] = Memo(lambda words: key_phrases(*words), limit=60_000)


def phrases_of(post: Post) -> frozenset[str]:
    return _phrases[post.text, post.lang]


def tagged_ahead(slots: Iterable[Slot[Post]], parallel: ParallelMap) -> Iterator[Slot[Post]]:
    """The slots, each once its phrases are known. Tagging is half of the method's work, and needs no other slot."""
    texts = ((slot, list({(post.text, post.lang): None for post in slot.items})) for slot in slots)
    for (slot, sent), found in parallel.map(_phrases_of_all, ((job, job[1]) for job in texts)):
        _phrases.learn(zip(sent, found, strict=True))
        yield slot


def _phrases_of_all(texts: list[tuple[str, str]]) -> Iterator[frozenset[str]]:
    return map(_phrases.__getitem__, texts)


def volumes(posts: Iterable[Post]) -> dict[str, PostCount]:
    every: Counter[str] = Counter()
    reposted: Counter[str] = Counter()
    for post in posts:
        every.update(phrases := phrases_of(post))
        if post.is_repost:
            reposted.update(phrases)
    return {phrase: PostCount(count, reposted[phrase]) for phrase, count in every.items()}


def trending(
    now: Mapping[str, PostCount], before: Mapping[str, PostCount], thresholds: TwibingThresholds
) -> dict[str, float]:
    """Step 2. The phrases whose min-max normalized trend score is above the threshold, with that score."""
    scores = {phrase: trend_score(volume, before.get(phrase, PostCount())) for phrase, volume in now.items()}
    low, high = min(scores.values(), default=0), max(scores.values(), default=0)
    normalized = {phrase: (score - low) / (high - low) if high > low else 1.0 for phrase, score in scores.items()}
    return {phrase: score for phrase, score in normalized.items() if score > thresholds.trend}


def is_authentic(author: Author, thresholds: TwibingThresholds) -> bool:
    """Step 3. A count that the source does not give passes."""
    return (author.followers is None or author.followers > thresholds.followers) and (
        author.posts is None or author.posts > thresholds.author_posts
    )


def selects(keyword: str, phrase: str) -> bool:
    """Whether the keyword is a subsequence of the phrase, so that `terror` selects `territory`."""
    return LCSseq.similarity(keyword, phrase) == len(keyword)


def keywords_of(query: Query) -> set[str]:
    return {term.keyword for alternative in query.alternatives for term in alternative.required if term.keyword}


def user_posts(posts: Sequence[Post], trends: Iterable[str], query: Query) -> list[Post]:
    """Step 4. The posts of the trending phrases that the keywords select. The query's other operators still filter."""
    selected = {keyword: {phrase for phrase in trends if selects(keyword, phrase)} for keyword in keywords_of(query)}

    def fits(post: Post, alternative: Alternative) -> bool:
        if any(selected[term.keyword].isdisjoint(phrases_of(post)) for term in alternative.required if term.keyword):
            return False
        filters = tuple(term for term in alternative.required if not term.keyword)
        return Alternative(filters, alternative.excluded).matches(search_terms_of(post))

    return [post for post in posts if not query or any(fits(post, alternative) for alternative in query.alternatives)]
