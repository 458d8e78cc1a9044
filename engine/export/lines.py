"""What Markdown and HTML both say: summaries and timelines as sections of lines, and how a source is named."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import TYPE_CHECKING

from engine.briefing.models import Line, Section, known_lines
from engine.facts.citation import Citation
from engine.notices import standing_word
from engine.post import Post, is_backdated
from engine.summaries.models import FURTHER, Summary

if TYPE_CHECKING:
    from engine.telling.timeline import ToldLine

_CORRECTED = {"denies": ("Denied claim:", "Denial:"), "updates": ("Overtaken:", "Later:")}


def source_name(post: Post) -> str:
    return str(Citation.of(post)) or f"post {post.id}"


def source_marks(post: Post) -> list[str]:
    """The words that help a reader to judge a source."""
    return list(filter(None, [standing_word(post), "backdated" if is_backdated(post) else None]))


def summary_facts(summary: Summary) -> list[str]:
    authors = f"authors: {summary.authors:,}" if summary.has_authors else "authors unknown"
    return [f"posts: {summary.posts:,}", authors, f"reposts: {summary.reposts:,}"]


def summary_sections(summary: Summary) -> Iterator[tuple[str, list[Line]]]:
    """Each section's heading and lines. The points need no heading when they stand alone."""
    if summary.known:
        yield Section.KNOWN, list(known_lines(summary.known))
    if further := [Line(point.text, point.post, point.role.label, point.earlier) for point in summary.further]:
        yield FURTHER if summary.known else "", further


def timeline_sections(told: Iterable["ToldLine"]) -> Iterator[tuple[datetime | None, list[Line]]]:
    """The lines that go out at each moment."""
    for at, members in groupby(told, lambda line: line.at):
        yield at, list(map(_told, members))


def _told(line: "ToldLine") -> Line:
    if line.about and line.earlier:
        before, after = _CORRECTED[line.relation]
        return Line(line.earlier, line.about, before, correction=Line(line.headline, line.lead, after))
    return Line(line.headline, line.lead, "Alert:" if line.urgent else "")
