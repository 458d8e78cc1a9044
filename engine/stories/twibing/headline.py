"""Step 10 (section 3.5): the keywords in the order of the top post, with the words that connect them."""

from collections.abc import Collection, Sequence

from engine.post import Post
from engine.stories.story import Headline
from engine.text.cues import Cue, text_cues
from engine.text.folding import fold
from engine.text.punctuation import tidy
from engine.text.readability import FEWEST_WORDS, READABLE
from engine.text.statements import last_resort, statements
from engine.text.tagger import tag_text
from engine.text.tokens import tokens
from engine.text.usage import Usage

_CONNECTS_NOTHING = frozenset("!E~")  # interjections, emoticons and the markers of a repost


def write_headline(ranked: Sequence[Post], keywords: Collection[str]) -> Headline:
    """From the top post's sentence with most keywords. A post with no whole sentence gives way to the next."""
    wanted = {keyword.lstrip("#@") for keyword in keywords}
    usage = Usage([post.text for post in ranked])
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
    return tidy(kept) if len(tokens(kept)) >= FEWEST_WORDS else sentence
