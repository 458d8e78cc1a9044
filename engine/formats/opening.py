"""Get at the bytes and text of a file, whether it is gzipped, in a zip, in a folder or on standard input."""

import gzip
import io
import json
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO, Any, TextIO

from engine.errors import InputError

STANDARD_INPUT = Path("-")
HEAD = 256 * 1024  # bytes from which a file's kind and encoding are told
LARGEST_RECORD = 16_000_000  # characters; a full page of the X API, the largest real record, has about 3 million
TOO_LARGE = f"it is longer than {LARGEST_RECORD:,} characters"
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, UnicodeError)

# Bad bytes are carried as surrogates, so that they cost their own record and no other.
BAD_BYTES = re.compile("[\udc80-\udcff]")
UNDECODABLE = "it has bytes that are not text; if the whole file is in another encoding, name it with --encoding"

_ARCHIVE_POSTS = re.compile(r"tweets?(?:-part\d+)?\.js")
_DATA_FILE = re.compile(
    rf"{_ARCHIVE_POSTS.pattern}|(?!readme|licen[cs]e).*\.(?:(?:nd)?jsonl?|[ct]sv|txt|xlsx|xml|rss|atom|gz|zip)",
    re.IGNORECASE,
)
_HIDDEN = (".", "~$", "__MACOSX")


class Peeked(io.RawIOBase):
    """A stream whose start can be looked at before it is read, even if it is a pipe or damaged further on."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._damage: Exception | None = None
        head = bytearray()
        try:
            while len(head) < HEAD and (chunk := self._stream.read1(io.DEFAULT_BUFFER_SIZE)):
                head += chunk
        except DAMAGE as error:
            self._damage = error
        self.head = bytes(head)
        self._unread = io.BytesIO(head)
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._unread.readinto(buffer)
        if not size and self._damage:
            raise self._damage
        size = size or self._stream.readinto1(buffer)
        self.position += size
        return size

    def text(self, encoding: str, newline: str | None = None) -> TextIO:
        return io.TextIOWrapper(io.BufferedReader(self), encoding, "surrogateescape", newline)


def open_bytes(file: Traversable) -> IO[bytes]:
    if file != STANDARD_INPUT:
        return file.open("rb")
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input; give a file's name in place of '-'.")
    return open(sys.stdin.fileno(), "rb", closefd=False)


def encoding_of(head: bytes, stray_lines: int = 0) -> str:
    """UTF-8 with a damaged line is still UTF-8, which detectors do not allow for."""
    if (marked := json.detect_encoding(head)) != "utf-8":
        return marked
    pieces = [piece for piece in re.split(r'[\r\n"]', head.decode("utf-8", "surrogateescape")) if not piece.isascii()]
    damaged = sum(BAD_BYTES.search(piece) is not None for piece in pieces)
    if damaged <= max(len(pieces) - damaged, stray_lines, len(head) >= HEAD):  # the head may end inside a character
        return "utf-8"
    import chardet

    found = chardet.detect(head, prefer_superset=True, compat_names=False, max_bytes=len(head))
    return found["encoding"] or "utf-8"


def lines(text: TextIO) -> Iterator[str | None]:
    """Each line, or None for one that is too long to hold."""
    while line := text.readline(LARGEST_RECORD):
        if len(line) < LARGEST_RECORD:
            yield line
            continue
        while line and line[-1] not in "\r\n":
            line = text.readline(HEAD)
        yield None


def files_in(folder: Traversable) -> Iterator[tuple[Traversable, bool]]:
    """The files of a folder or zip in name order, each with whether to read it.

    An X archive also holds direct messages, likes and deleted posts. Only its public posts are named.
    """
    entries = sorted((e for e in folder.iterdir() if not e.name.startswith(_HIDDEN)), key=lambda entry: entry.name)
    data = next((entry for entry in entries if entry.name == "data" and entry.is_dir()), folder)
    if (data / "account.js").is_file():
        entries = [data / name for name in sorted(e.name for e in data.iterdir()) if _ARCHIVE_POSTS.fullmatch(name)]
    for entry in entries:
        if not entry.is_dir():
            yield entry, entry.is_file() and _DATA_FILE.fullmatch(entry.name) is not None
        elif not (isinstance(entry, Path) and entry.is_symlink()):  # a link may lead in a circle
            yield from files_in(entry)
