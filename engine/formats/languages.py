"""Guess the languages of a large file's posts in a second process. That is half of the work of reading it."""

import sys
from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import force_setattr

from engine.helper import ALONE, Helper
from engine.post import Post
from engine.text.language import UNKNOWN, language_of, not_guessing

BATCH = 3000  # posts
LARGE = 3  # batches


def guessed_aside(posts: Iterator[Post]) -> Iterator[Post]:
    """The same posts as the parsers would give by themselves."""
    batches = _batches(posts)
    first = list(islice(batches, LARGE))
    # Taking a job back would mean loading the language model here too, which takes longer than waiting.
    helper = Helper(start_after=0, takes_back=False) if len(first) == LARGE and first[0][1] else ALONE
    for (batch, texts), languages in helper.map(_guess_all, ((job, job[1]) for job in chain(first, batches))):
        guesses = dict(zip(texts, map(sys.intern, languages), strict=True))
        for post in batch:
            if post.lang == UNKNOWN:  # set in place, since nobody has seen it yet and reposts share their original
                force_setattr(post, "lang", guesses[post.text])
                force_setattr(post.original, "lang", post.lang)
        yield from batch


def _batches(posts: Iterator[Post]) -> Iterator[tuple[list[Post], list[str]]]:
    """Each with its distinct texts of unknown language."""
    while True:
        with not_guessing():
            batch = list(islice(posts, BATCH))
        if not batch:
            return
        yield batch, list({post.text: None for post in batch if post.lang == UNKNOWN})


def _guess_all(texts: list[str]) -> Iterator[str]:
    return map(language_of, texts)
