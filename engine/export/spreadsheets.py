"""CSV, and the tab-separated layout of the SNOW 2014 Data Challenge. No cell can run as a formula."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from engine.formats.files.columns import FIELDS, OWN_COLUMN, guard
from engine.formats.networks.plain import to_plain
from engine.post import Post
from engine.stories.models import Story
from engine.summaries.models import Summary, cite
from engine.text.display import one_line

_STORY_COLUMNS = (
    *("slot", "rank", "story_id", "headline", "author", "url", "developments", "keywords", "authors", "reposts"),
    *("trend", "first_seen", "image", "lead_post_id", "post_ids"),
)
_SUMMARY_COLUMNS = (
    "kind",
    "rank",
    "text",
    "role",
    "accounts",
    "author",
    "created_at",
    "url",
    "post_id",
    "score",
    "quoted_author",
)


def posts_csv(posts: Iterable[Post]) -> Iterator[str]:
    """Write a row for each post.

    Fields without a column of their own go into the last one, so that the file imports as the same posts.
    """
    return _csv([*FIELDS, OWN_COLUMN], map(_post_row, posts))


def _post_row(post: Post) -> list[object]:
    record = to_plain(post) | {"media": " ".join(post.pictures)}
    cells = [record.pop(field, None) for field in FIELDS]
    return [*cells, json.dumps(record, ensure_ascii=False)]


def stories_csv(stories: Iterable[Story]) -> Iterator[str]:
    return _csv(_STORY_COLUMNS, map(_story_row, stories))


def _story_row(story: Story) -> list[object]:
    record = story.to_json() | {
        "developments": "\n".join(development.text for development in story.developments),
        "keywords": ", ".join(story.keywords),
        "post_ids": " ".join(post.id for post in story.posts),
    }
    return [record[column] for column in _STORY_COLUMNS]


def stories_snow(stories: Iterable[Story]) -> Iterator[str]:
    """Write each story's time in UTC, headline, keywords, post ids and pictures.

    The layout has no header and no quoting.
    """
    for story in stories:
        cells = (
            f"{story.slot:%d-%m-%Y %H:%M}" if story.slot else "",
            story.headline.text,
            ",".join(keyword.replace(",", "") for keyword in story.keywords),
            ",".join(post.id for post in story.posts),
            story.image or "",
        )
        yield "\t".join(guard(one_line(cell)) for cell in cells) + "\n"


def summary_csv(summary: Summary) -> Iterator[str]:
    """What is known now, then the sentences, and below them the keywords."""
    known = (
        {"kind": "known", "rank": n, "text": f"{line.label} {line.text}".strip(), "role": line.kind} | cite(line.post)
        for n, line in enumerate(summary.known.lines(), 1)
    )
    sentences = ({"kind": "sentence", "rank": n} | point.to_json() for n, point in enumerate(summary.sentences, 1))
    keywords = (
        {"kind": "keyword", "rank": n, "text": text, "score": round(score, 6)}
        for n, (text, score) in enumerate(summary.keywords, 1)
    )
    return _csv(_SUMMARY_COLUMNS, (list(map(row.get, _SUMMARY_COLUMNS)) for row in chain(known, sentences, keywords)))


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow("" if cell is None else guard(str(cell)) for cell in row)
        yield line.getvalue()
