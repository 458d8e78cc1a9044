"""The one way to read posts from disk, whatever their format. A large file's languages are guessed in parallel."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import force_setattr

from engine.errors import InputError
from engine.formats.options import ReadOptions, Rejections
from engine.parallel import IN_PROCESS, ParallelMap
from engine.post import Post
from engine.progress import Progress, no_progress
from engine.text.language import UNKNOWN, language_of, not_guessing

BATCH = 3000  # posts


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
    first = list(islice(batches, 1))
    is_large = any(len(batch) == BATCH and texts for batch, texts in first)
    parallel = ParallelMap(start_after=0) if is_large else IN_PROCESS
    for (batch, texts), languages in parallel.map(_guess_all, ((job, job[1]) for job in chain(first, batches))):
        guesses = dict(zip(texts, map(sys.intern, languages), strict=True))
        for post in batch:
            if post.lang == UNKNOWN:  # nobody has seen it yet, and a copy would part reposts from their one original
                force_setattr(post, "lang", lang := guesses[post.text])
                force_setattr(post.original, "lang", lang)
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
