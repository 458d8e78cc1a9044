"""Stream the posts of a JSON lines file, gzipped or not, keeping every record that can be kept."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import InputError
from engine.formats import plain, twitter_v1
from engine.post import Post
from engine.progress import Progress, no_progress

REJECTIONS_KEPT = 1000
_GZIP_MAGIC = b"\x1f\x8b"
_LINES_BETWEEN_REPORTS = 2000
# A tool that cuts text at a fixed length can leave half of an emoji's surrogate pair.
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)|\\.", re.IGNORECASE)


class Rejection(NamedTuple):
    path: Path
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: {self.reason}"


@dataclass
class Rejections:
    """The broken records of some files: how many, and the first of them."""

    count: int = 0
    first: list[Rejection] = field(default_factory=list)

    def add(self, rejection: Rejection) -> None:
        self.count += 1
        if len(self.first) < REJECTIONS_KEPT:
            self.first.append(rejection)


def read_posts(path: Path, rejections: Rejections, progress: Progress = no_progress) -> Iterator[Post]:
    """Yield a file's posts in file order. A file without a single post is an error."""
    parse_status = twitter_v1.Parser()
    first_fault, found = None, False
    for number, line in _lines(path, rejections, progress):
        try:
            record = _decode(line)
            if twitter_v1.is_notice(record):
                continue
            post = parse_status(record) if twitter_v1.recognises(record) else plain.parse(record)
        except InputError as error:
            rejections.add(Rejection(path, number, reason := str(error).rstrip(".")))
            first_fault = first_fault or f" (line {number}: {reason})"
        else:
            found = True
            yield post
    if not found:
        raise InputError(
            f"{path} holds no posts{first_fault or ''}. Give JSON lines: one Twitter API v1.1 status,"
            ' or one object with "id" and "text", on each line.'
        )


def _lines(path: Path, rejections: Rejections, progress: Progress) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with path.open("rb") as file:
            size = path.stat().st_size if file.seekable() else None
            data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
            # Bad bytes are carried as surrogates, so that they cost their own line and no other.
            with io.TextIOWrapper(data, json.detect_encoding(data.peek(4)), "surrogateescape") as lines:
                for number, line in enumerate(lines, 1):
                    if number % _LINES_BETWEEN_REPORTS == 1:
                        progress(f"Reading {path.name}", file.tell() if size else number, size)
                    if not line.isspace():
                        yield number, line.lstrip("\ufeff")  # files joined with `cat` keep their marks
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError):
        rejections.add(Rejection(path, number + 1, "the file is cut short or damaged from here on"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a file of posts.") from None


def _decode(line: str) -> dict[str, object]:
    try:
        record = msgspec.json.decode(line)
    except UnicodeError:
        raise InputError("it is not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    except msgspec.DecodeError as error:
        mended = _ESCAPE.sub(lambda escape: "\ufffd" if escape["half"] else escape[0], line)
        if mended == line:
            raise InputError(f"it is not valid JSON ({str(error).removeprefix('JSON is malformed: ')})") from None
        return _decode(mended)
    if type(record) is not dict:
        raise InputError("it is not a JSON object")
    return record
