"""Choose the writer for a format, and save what it writes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError, suggest
from engine.export import markdown, spreadsheets
from engine.export.json_lines import json_lines
from engine.formats.networks.plain import to_plain
from engine.outputs import saving
from engine.post import Post
from engine.stories.models import Story
from engine.summaries.models import Summary

EXPORT_FORMATS = ("markdown", "csv", "json")
STORY_FORMATS = (*EXPORT_FORMATS, "snow")

_SUFFIXES = {".md": "markdown", ".markdown": "markdown", ".csv": "csv", ".json": "json", ".jsonl": "json"}


@dataclass(frozen=True, slots=True)
class Export:
    """A document that is written as it is read, once: iterate over its text, or save it."""

    format: str
    pieces: Iterable[str]

    def __iter__(self) -> Iterator[str]:
        return iter(self.pieces)

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Write the file whole or not at all."""
        encoding = "utf-8-sig" if self.format == "csv" else "utf-8"  # Excel sees UTF-8 only by its mark
        with saving(path, overwrite=overwrite) as draft, draft.open("w", encoding=encoding, newline="") as file:
            file.writelines(self)


def format_of(path: Path) -> str:
    """The format that a file's name asks for."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"The name {path.name} does not show a format; end it in .md, .csv or .json, or add --format.")
    return _SUFFIXES[path.suffix.lower()]


def export_posts(posts: Iterable[Post], format: str, title: str = "Posts") -> Export:
    """Write posts as a document. Posts exported as CSV or JSON import again unchanged."""
    writers = {
        "markdown": markdown.posts_markdown(posts, title),
        "csv": spreadsheets.posts_csv(posts),
        "json": json_lines(map(to_plain, posts)),
    }
    return _chosen(format, writers)


def export_stories(stories: Iterable[Story], format: str, title: str = "Stories") -> Export:
    """Write stories as a document, in the order given. Markdown starts a section wherever the slot changes."""
    writers = {
        "markdown": markdown.stories_markdown(stories, title),
        "csv": spreadsheets.stories_csv(stories),
        "json": json_lines(map(Story.to_json, stories)),
        "snow": spreadsheets.stories_snow(stories),
    }
    return _chosen(format, writers)


def export_summary(summary: Summary, format: str, title: str = "Summary") -> Export:
    writers = {
        "markdown": markdown.summary_markdown(summary, title),
        "csv": spreadsheets.summary_csv(summary),
        "json": json_lines(map(Summary.to_json, [summary])),
    }
    return _chosen(format, writers)


def _chosen(format: str, writers: dict[str, Iterator[str]]) -> Export:
    """Choose a format's writer. Writers are lazy, so only the chosen one does any work."""
    if format not in writers:
        raise InputError(f"There is no format '{format}'; {suggest(format, writers)}.")
    return Export(format, writers[format])
