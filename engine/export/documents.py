"""Choose the writer for a format, and save what it writes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.briefing.models import Briefing
from engine.errors import InputError, suggest
from engine.export import markdown, spreadsheets, web_page
from engine.export.json_lines import json_lines
from engine.formats.networks.plain import to_plain
from engine.outputs import saving
from engine.post import Post
from engine.stories.models import Story
from engine.summaries.models import Summary

if TYPE_CHECKING:
    from engine.telling.timeline import ToldLine

BRIEFING_FORMATS = ("markdown", "html", "json")  # and those of a timeline
EXPORT_FORMATS = (*BRIEFING_FORMATS, "csv")
STORY_FORMATS = (*EXPORT_FORMATS, "snow")

_SUFFIXES = {"markdown": (".md", ".markdown"), "html": (".html", ".htm"), "csv": (".csv",), "json": (".json", ".jsonl")}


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


def format_of(path: Path, formats: Sequence[str] = EXPORT_FORMATS, default: str | None = None) -> str:
    """The one of some formats that a file's name asks for."""
    offered = {format: suffixes for format, suffixes in _SUFFIXES.items() if format in formats}
    if format := next((each for each, suffixes in offered.items() if path.suffix.lower() in suffixes), default):
        return format
    *others, last = (suffixes[0] for suffixes in offered.values())
    endings = f"{', '.join(others)} or {last}"
    raise InputError(f"The name {path.name} does not show a format to write; end it in {endings}, or add --format.")


def export_briefing(briefing: Briefing, format: str, title: str = "Briefing") -> Export:
    writers = {
        "markdown": markdown.briefing_markdown(briefing, title),
        "html": web_page.briefing_page(briefing, title),
        "json": json_lines(story.to_json() for story in briefing.stories),
    }
    return _chosen(format, writers)


def export_timeline(lines: Iterable["ToldLine"], format: str, title: str = "Timeline") -> Export:
    writers = {
        "markdown": markdown.timeline_markdown(lines, title),
        "html": web_page.timeline_page(lines, title),
        "json": json_lines(line.to_json() for line in lines),
    }
    return _chosen(format, writers)


def export_posts(posts: Iterable[Post], format: str, title: str = "Posts") -> Export:
    """Write posts as a document. Posts exported as CSV or JSON import again unchanged."""
    writers = {
        "markdown": markdown.posts_markdown(posts, title),
        "html": web_page.posts_page(posts, title),
        "csv": spreadsheets.posts_csv(posts),
        "json": json_lines(map(to_plain, posts)),
    }
    return _chosen(format, writers)


def export_stories(
    stories: Iterable[Story], format: str, title: str = "Stories", briefing: Briefing | None = None
) -> Export:
    """Write stories as a document, in the order given.

    Markdown and HTML start a section wherever the slot changes. HTML opens with `briefing`, if there is one.
    """
    writers = {
        "markdown": markdown.stories_markdown(stories, title),
        "html": web_page.stories_page(stories, title, briefing),
        "csv": spreadsheets.stories_csv(stories),
        "json": json_lines(map(Story.to_json, stories)),
        "snow": spreadsheets.stories_snow(stories),
    }
    return _chosen(format, writers)


def export_summary(summary: Summary, format: str, title: str = "Summary") -> Export:
    writers = {
        "markdown": markdown.summary_markdown(summary, title),
        "html": web_page.summary_page(summary, title),
        "csv": spreadsheets.summary_csv(summary),
        "json": json_lines(map(Summary.to_json, [summary])),
    }
    return _chosen(format, writers)


def _chosen(format: str, writers: dict[str, Iterator[str]]) -> Export:
    """Choose a format's writer. Writers are lazy, so only the chosen one does any work."""
    if format not in writers:
        raise InputError(f"There is no format '{format}'; {suggest(format, writers)}.")
    return Export(format, writers[format])
