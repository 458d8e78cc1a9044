"""The one way to read posts from disk, whatever their format."""

from collections.abc import Iterator
from pathlib import Path

from engine.errors import InputError
from engine.formats.languages import guessed_aside
from engine.formats.options import ReadOptions
from engine.formats.rejections import Rejections
from engine.post import Post
from engine.progress import Progress, no_progress


def read_posts(
    path: Path, rejections: Rejections, progress: Progress = no_progress, options: ReadOptions | None = None
) -> Iterator[Post]:
    """Stream the posts of a file, a folder, or standard input for `-`. Finding none is an error."""
    from engine.formats.unpacking import Unpacker  # and with it every parser, which most commands never need

    try:
        yield from guessed_aside(Unpacker(rejections, progress, options or ReadOptions()).posts(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a file of posts.") from None
