"""The one way to read posts from disk, whatever their format. A large file's languages are guessed in parallel."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from engine.errors import InputError
from engine.formats.options import ReadOptions, Rejections
from engine.parallel import IN_PROCESS, ParallelMap
from engine.post import Post
from engine.progress import Progress, no_progress
from engine.text.language import UNKNOWN, language_of, not_guessing

BATCH = 3000  # posts
LARGE = 3  # batches


def read_posts(
    path: Path, rejections: Rejections, progress: Progress = no_progress, options: ReadOptions | None = None
) -> Iterator[Post]:
    """Stream the posts of a file, a folder, or standard input for `-`. Finding none is an error."""
    from engine.formats.files.unpacking import Unpacker  # and with it every parser, which most commands never need

    try:
        yield from with_languages(Unpacker(rejections, progress, options or ReadOptions()).posts(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a file of posts.") from None


def with_languages(posts: Iterator[Post]) -> Iterator[Post]:
    """The same posts as the parsers would give by themselves."""
    batches = _batches(posts)
    first = list(islice(batches, LARGE))
    # Taking a job back would mean loading the language model here too, which takes longer than waiting.
    parallel = ParallelMap(start_after=0, takes_back=False) if len(first) == LARGE and first[0][1] else IN_PROCESS
    for (batch, texts), languages in parallel.map(_guess_all, ((job, job[1]) for job in chain(first, batches))):
        guesses = dict(zip(texts, map(sys.intern, languages), strict=True))
        originals: dict[int, Post] = {}  # reposts go on sharing their original
        for post in batch:
            if post.lang != UNKNOWN:
                yield post
            elif original := post.repost_of:
                lang = guesses[post.text]
                yield replace(
                    post, lang=lang, repost_of=originals.setdefault(id(original), replace(original, lang=lang))
                )
            else:
                yield replace(post, lang=guesses[post.text])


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
