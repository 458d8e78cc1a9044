"""What the tracker needs to know of a post's words. It depends on no other post, so it can be found out ahead."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice, starmap
from typing import NamedTuple

from engine.helper import Helper
from engine.post import Post
from engine.stories.ids import digest
from engine.text.gist import Gist
from engine.text.newsworthiness import Appraisal, appraise

BATCH = 1000  # posts


class _Batch(NamedTuple):
    posts: list[Post]
    fingerprints: list[int]
    new: list[int]  # the places of the posts to be read


def fingerprint_of(post: Post) -> int:
    return digest(post.wording)


def appraise_ahead(
    posts: Iterable[Post], is_known: Callable[[int], bool], helper: Helper
) -> Iterator[tuple[Post, int, Appraisal | None]]:
    """Each post with its fingerprint, and with its appraisal if its words were new when it was looked at."""
    on_the_way: set[int] = set()

    def jobs(remaining: Iterator[Post]) -> Iterator[tuple[_Batch, list[tuple[str, str]]]]:
        while posts := list(islice(remaining, BATCH)):
            batch = _Batch(posts, list(map(fingerprint_of, posts)), [])
            for at, fingerprint in enumerate(batch.fingerprints):
                if not (fingerprint in on_the_way or is_known(fingerprint)):
                    on_the_way.add(fingerprint)
                    batch.new.append(at)
            yield batch, [(posts[at].words, posts[at].lang) for at in batch.new]

    for batch, found in helper.map(_appraise_all, jobs(iter(posts))):
        appraisals = dict(zip(batch.new, map(_interned, found), strict=True))
        yield from zip(batch.posts, batch.fingerprints, map(appraisals.get, count()), strict=False)
        on_the_way.difference_update(batch.fingerprints)


def _appraise_all(texts: list[tuple[str, str]]) -> Iterator[Appraisal]:
    return starmap(appraise, texts)


def _interned(appraisal: Appraisal) -> Appraisal:
    """The tracker keeps terms by the million, and those from another process would each be a string of its own."""
    vector, figures, cues = appraisal.gist
    return Appraisal(Gist({sys.intern(term): weight for term, weight in vector.items()}, figures, cues), appraisal.news)
