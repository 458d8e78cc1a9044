"""The part of a post that a summary shows: a run of its sentences that makes sense alone."""

import re
from functools import partial
from typing import NamedTuple

from engine.post import Post
from engine.text.cues import Cue, text_cues, word_cues
from engine.text.rarity import RAREST_SHARE, share
from engine.text.readability import READABLE
from engine.text.sentences import OLD_LIMIT
from engine.text.statements import Statement, statements_by_sentence
from engine.text.tokens import tokens
from engine.text.usage import Usage

LONGEST_PASSAGE = 280  # characters, unless it is one sentence
WORTH_ADDING = 0.1  # the quality from which a sentence may stand beside a better one
CUT_SLACK = 8  # characters by which a post that a program cut may fall short of the limit

_ENDINGS = tuple(".?!؟。？।")
_ASIDE = Cue.FEELING | Cue.SLANG | Cue.PROMO | Cue.POINTER
_FEED_ITEM = re.compile(r"((?:\S+ ){3,}\S+: (?:\S+ ){3,}\S*\w)\.?( https?://\S+)")


class Passage(NamedTuple):
    text: str
    quality: float  # that of its best sentence


def passage(post: Post, usage: Usage) -> Passage | None:
    """The post's best sentence and its readable neighbours, if they need nothing else to be understood."""
    lines = [_best(versions) for versions in statements_by_sentence(_with_cut_marked(post.text), post.lang, usage)]
    if not lines or (best := _best(lines)).quality < READABLE:
        return None
    first = last = lines.index(best)
    while first > 0 and _belongs(lines[first - 1], lines[first : last + 1], post.lang):
        first -= 1
    while last + 1 < len(lines) and _belongs(lines[last + 1], lines[first : last + 1], post.lang):
        last += 1
    *opening, closing = (line.text for line in lines[first : last + 1])
    text = " ".join([*(line if line.endswith(_ENDINGS) else f"{line}." for line in opening), closing])
    if word_cues(tokens(text)[0].text, post.lang) & (Cue.LEANING | Cue.POINTER):
        return None
    return Passage(_with_odd_tags(text, post), best.quality)


def _best(statements: list[Statement]) -> Statement:
    return max(statements, key=lambda statement: statement.quality)


def _belongs(neighbour: Statement, run: list[Statement], lang: str) -> bool:
    fits = sum(len(line.text) for line in [neighbour, *run]) <= LONGEST_PASSAGE
    cues = text_cues(neighbour.text, lang)
    return fits and neighbour.quality >= WORTH_ADDING and bool(cues & Cue.QUALIFIER or not cues & _ASIDE)


def _with_cut_marked(text: str) -> str:
    """`Title: the article's first wor <link>` that fills a post was cut off, with an ellipsis or without."""
    item = OLD_LIMIT - CUT_SLACK <= len(text) <= OLD_LIMIT and _FEED_ITEM.fullmatch(text)
    return f"{item[1]}…{item[2]}" if item else text


def _with_odd_tags(text: str, post: Post) -> str:
    """Put back as written the hashtags that do not come apart into words: `#KEflood` is no `K Eflood`."""

    def respell(tag: str, found: re.Match[str]) -> str:
        parts = found[0].split()
        odd = any(len(part) < 3 or share(part, post.lang) == RAREST_SHARE for part in parts)
        return f"#{tag}" if odd and len(parts) > 1 and found[0] not in post.text else found[0]

    for tag in post.hashtags:
        if tag not in text:
            text = re.sub(rf"\b{' ?'.join(tag)}\b", partial(respell, tag), text, flags=re.IGNORECASE)
    return text
