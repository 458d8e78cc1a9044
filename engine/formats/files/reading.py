"""Read one unpacked file: tell its kind from its content, parse its records, and account for what is lost."""

import io
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO

from engine.dates import AmbiguousDateError
from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import PassedOverError
from engine.formats.files import json_values, opening, tables, workbooks
from engine.formats.files.generic import GenericParser
from engine.formats.files.opening import BAD_BYTES, DAMAGE, TOO_LARGE, UNDECODABLE, PeekableStream
from engine.formats.files.shapes import Parse, Shapes, refuse
from engine.formats.networks import telegram_html
from engine.formats.networks.feed_documents import MAX_FEED_BYTES, is_json_feed
from engine.formats.networks.feeds import Feed
from engine.formats.networks.x_archive import Archive
from engine.formats.options import ReadOptions, Rejection, Rejections
from engine.post import PLAIN, Post
from engine.text.display import counted

# A record's line, its parser, and the record or what is wrong with it.
RawRecord = tuple[int | None, Parse, Any]

_MARKUP = re.compile(r"\s*<(?:\?xml|!--|!doctype|html|rss|feed|rdf:|opml)", re.IGNORECASE)
_OPML = re.compile(r"<opml[\s>]", re.IGNORECASE)
_OPML_WITHIN = 2000  # characters; further on, a feed's entry may be quoting one
_COMPRESSED = re.compile(r"\.(?:gz|bz2|xz|zst)$")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")
_MAX_CONTROL = 0.05  # of a text's characters; random bytes have 9 in 100
_EMPTY = "it is empty, or has only headings or notices"
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "it is an old or locked Office file; save it as xlsx or CSV",
    b"%PDF": "it is a PDF; give the data that it was made from",
    b"7z\xbc\xaf": "it is packed with 7-Zip; unpack it",
    b"Rar!\x1a": "it is packed with RAR; unpack it",
}


class NoPostsError(InputError):
    """A file holds nothing that can be read as a post."""

    def __init__(self, path: Path, reason: str, place: str = "") -> None:
        if reason == fields.ONLY_AN_ID:
            reason = "it has only ids or links; fetch the posts first, for example with `twarc2 hydrate`"
        elif place:
            reason = f"{place}: {reason}"
        remedy = "" if ";" in reason else " Give an export of posts, a feed, a table or a text with one post a line."
        super().__init__(f"{path} holds no posts: {reason}.{remedy}")
        self.reason = reason


def passed_over_in_words(counts: Counter[str]) -> str:
    listed = " and ".join(f"{kind} ({count:,})" for kind, count in counts.items() if count)
    return listed and f"{listed} were passed over"


class FileReader:
    """Reads the posts of one unpacked file."""

    def __init__(self, path: Path, rejections: Rejections, options: ReadOptions, archive: Archive) -> None:
        self.path = path
        self._rejections = rejections
        self._options = options
        self._generic = GenericParser(options)
        self._shapes = Shapes(self._generic, archive)
        self._sheet = path  # what messages name; in a workbook, the sheet too
        self._faults = Rejections()
        self._passed_over: Counter[str] = Counter()
        self._is_prose = False

    def posts(self, data: PeekableStream) -> Iterator[Post]:
        return self._accounted(self._entries(data))

    def workbook_posts(self, file: IO[bytes]) -> Iterator[Post]:
        return self._accounted(self._workbook_entries(file))

    def _entries(self, data: PeekableStream) -> Iterator[RawRecord]:
        for start, reason in _OTHER_FILES.items():
            if data.head.startswith(start):
                raise InputError(reason)
        suffix = Path(_COMPRESSED.sub("", self.path.name.lower())).suffix
        is_json = suffix in (".json", ".jsonl", ".ndjson", ".js") or data.head.startswith(b'{"')
        # JSON is UTF-8 by definition, so one odd line in it is damage even if all the others are ASCII.
        encoding = self._options.encoding or opening.encoding_of(data.head, stray_lines=is_json)
        head = io.StringIO(data.head.decode(encoding, "replace"), newline=None).read()
        if len(_CONTROL.findall(head)) > _MAX_CONTROL * len(head) + 1 and not json_values.looks_like_json(head):
            raise InputError("it is not text")
        is_markup = _MARKUP.match(head) is not None
        if is_markup and _OPML.search(head, 0, _OPML_WITHIN):
            raise InputError(
                f"it is a list of feeds; follow them with `wiredesk sources add {shlex.quote(str(self.path))}`"
            )
        if is_markup and telegram_html.recognises(head):
            yield from self._page_entries(data.text(encoding))
        elif is_markup:
            yield from self._feed_entries(io.BufferedReader(data).read(MAX_FEED_BYTES + 1))
        elif is_json_feed(head):
            yield from self._feed_entries(data.text(encoding).read(MAX_FEED_BYTES + 1).encode(errors="replace"))
        elif is_json or json_values.looks_like_json(head) or json_values.has_record_lines(head):
            yield from self._json_entries(json_values.values(data.text(encoding), head))
        elif dialect := tables.find_dialect(head, self._options.columns, is_table=suffix in (".csv", ".tsv")):
            yield from self._table_entries(tables.text_rows(data.text(encoding, newline=""), *dialect))
        elif fields.are_bare_ids(head.split("\n")[: tables.HEADER_WITHIN]):
            raise InputError(fields.ONLY_AN_ID)
        else:
            self._is_prose = True
            yield from _line_entries(opening.lines(data.text(encoding)))

    def _page_entries(self, page: TextIO) -> Iterator[RawRecord]:
        parse = partial(telegram_html.parse_message, zone=self._options.zone)
        for line, message in telegram_html.messages(opening.pieces(page, telegram_html.MESSAGE_START)):
            yield line, parse, message

    def _feed_entries(self, data: bytes) -> Iterator[RawRecord]:
        feed = Feed(data, zone=self._options.zone, order=self._options.dates)
        if feed.is_damaged:
            self._note("it is damaged or cut short, so entries may be missing")
        yield from ((None, lambda post: post, entry) for entry in feed.posts())
        if faults := feed.time_faults:
            self._note(
                f"{counted(len(faults), 'time')} could not be read, the first because {faults[0]}; "
                "those posts were kept undated. --timezone settles a zone, and --dates the order of day and month"
            )

    def _json_entries(self, values: json_values.Values) -> Iterator[RawRecord]:
        for line, value in values:
            try:
                for parse, record in self._shapes.records(value):
                    yield line, parse, record
            except RecursionError:
                yield line, refuse, InputError(json_values.TOO_DEEP)

    def _table_entries(self, rows: Iterator[tables.TableRow]) -> Iterator[RawRecord]:
        return ((line, self._generic.parse_row, row) for line, row in tables.records(rows, self._options.columns))

    def _workbook_entries(self, file: IO[bytes]) -> Iterator[RawRecord]:
        """Yield the rows of each sheet that holds a table. Sheets of notes and charts may stand beside the posts."""
        refusals, has_table = {}, False
        for name, rows in workbooks.sheets(file):
            self._sheet = Path(f"{self.path} [{name}]")
            try:
                for entry in self._table_entries(rows):
                    has_table = True
                    yield entry
            except InputError as error:
                refusals[name] = error
        if refusals and not has_table:
            raise next(iter(refusals.values()))
        for name, reason in refusals.items():
            self._note(f"sheet '{name}' was not read: {reason}")

    def _accounted(self, entries: Iterator[RawRecord]) -> Iterator[Post]:
        """Yield the posts, and account for what was lost.

        A file without one post is an error. Otherwise its faults are added to the others'.
        """
        count = undated = unsigned = 0
        earlier_notes = len(self._rejections.notes)
        try:
            for post in self._parsed(entries):
                count += 1
                undated += post.created_at is None
                unsigned += post.author.handle is None
                yield post
        except AmbiguousDateError:
            raise
        except InputError as error:
            raise NoPostsError(self.path, str(error)) from None
        passed_over = passed_over_in_words(self._passed_over)
        if not count:
            fault = self._faults.first[0] if self._faults.first else Rejection(self.path, None, passed_over or _EMPTY)
            raise NoPostsError(self.path, fault.reason, ", ".join(fault.place))
        self._rejections.extend(self._faults)
        has_said_why = len(self._rejections.notes) > earlier_notes and not self._generic.was_used  # as a feed does
        if passed_over:
            self._note(passed_over)
        if undated == count and not has_said_why:
            self._note_none("created_at", "no times were recognised")
        if unsigned == count:
            self._note_none("author", "no authors were recognised, so it is not known how many wrote these posts")
        missing = {field: lost for field, lost in (("time", undated), ("author", unsigned)) if 0 < lost < count}
        for field, lost in (missing | self._generic.unreadable | self._shapes.unreadable).items():
            self._note(f"'{field}' is missing or unreadable in {lost:,} of {count:,} posts, which were kept without it")

    def _note_none(self, field: str, sentence: str) -> None:
        """Say that no post has a field, unless the file plainly has no place for it."""
        if field in self._generic.may_hold:
            self._note(f"{sentence}; if a column has them, name it with --column {field}=NAME")
        elif not (self._generic.was_used or self._is_prose):
            self._note(sentence)

    def _note(self, sentence: str) -> None:
        self._rejections.notes.append(f"{self.path}: {sentence}.")

    def _parsed(self, entries: Iterator[RawRecord]) -> Iterator[Post]:
        """Parse the records.

        Records dated like 03/04/2024 wait until the file's other dates have shown which number is the day.
        """
        waiting = []
        line: int | None = 0
        previous: int | None = 0
        try:
            for number, (line, parse, record) in enumerate(entries, 1):
                try:
                    if isinstance(record, InputError):
                        raise record
                    yield parse(record)
                except PassedOverError as error:
                    self._passed_over[str(error)] += 1
                except AmbiguousDateError as error:
                    waiting.append((self._rejection(line, number, previous, error), parse, record))
                except (InputError, RecursionError) as error:
                    self._faults.add(self._rejection(line, number, previous, error))
                previous = line
        except DAMAGE:
            self._faults.add(Rejection(self.path, (line or 0) + 1, "the file is cut short or damaged from here on"))
        if waiting:
            self._generic.settle_dates(waiting[0][0])
        for rejection, parse, record in waiting:
            try:
                yield parse(record)
            except InputError as error:
                self._faults.add(rejection._replace(reason=str(error).rstrip(".")))

    def _rejection(self, line: int | None, number: int, previous: int | None, error: Exception) -> Rejection:
        reason = json_values.TOO_DEEP if isinstance(error, RecursionError) else str(error).rstrip(".")
        return Rejection(self._sheet, line, reason, number if line in (previous, None) else None)


def _line_entries(lines: Iterator[str | None]) -> Iterator[RawRecord]:
    """Yield each line as a record. Posts are numbered, and empty lines are not."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line is None or line.strip())
    return ((number, partial(_parse_line, post_id), line) for post_id, (number, line) in enumerate(filled, 1))


def _parse_line(post_id: int, line: str | None) -> Post:
    if line is None or BAD_BYTES.search(line):
        raise InputError(TOO_LARGE if line is None else UNDECODABLE)
    return fields.post(post_id, line.lstrip("\ufeff").strip(), PLAIN)
