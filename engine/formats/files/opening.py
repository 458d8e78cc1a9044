"""Get at the bytes and text of a file, whether it is gzipped, in a zip, in a folder or on standard input."""

import gzip
import io
import json
import posixpath
import re
import sys
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO, Any, TextIO, cast

from engine.errors import InputError

STANDARD_INPUT = Path("-")
HEAD = 256 * 1024  # bytes from which a file's kind and encoding are told
MAX_RECORD_LENGTH = 16_000_000  # characters; a full page of the X API, the largest real record, has about 3 million
TOO_LARGE = f"it is longer than {MAX_RECORD_LENGTH:,} characters"
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, UnicodeError)

# Bad bytes are carried as surrogates, so that they cost their own record and no other.
BAD_BYTES = re.compile("[\udc80-\udcff]")
UNDECODABLE = "it has bytes that are not text; if the whole file is in another encoding, name it with --encoding"

_ARCHIVE_ACCOUNT = "account.js"
_ARCHIVE_OWNER = re.compile(rb'"username"\s*:\s*"(\w+)"')
_ARCHIVE_POSTS = re.compile(r"tweets?(?:-part\d+)?\.js")
_DATA_FILE = re.compile(
    rf"{_ARCHIVE_POSTS.pattern}|(?!readme|licen[cs]e).*\.(?:(?:nd)?jsonl?|[ct]sv|txt|xlsx|xml|rss|atom|gz|zip)",
    re.IGNORECASE,
)
_HIDDEN = (".", "~$", "__MACOSX")


class PeekableStream(io.RawIOBase):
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
    if (marked := json.detect_encoding(head)) != "utf-8":
        return marked
    if is_utf8(head, max(stray_lines, len(head) >= HEAD)):  # the head may end inside a character
        return "utf-8"
    import chardet

    return chardet.detect(head, prefer_superset=True, compat_names=False, max_bytes=HEAD)["encoding"] or "utf-8"


def is_utf8(data: bytes, stray_lines: int = 0) -> bool:
    """Whether bytes are UTF-8. UTF-8 with a damaged line is still UTF-8, which no detector allows for."""
    pieces = [piece for piece in re.split(r'[\r\n"<]', data.decode("utf-8", "surrogateescape")) if not piece.isascii()]
    damaged = sum(BAD_BYTES.search(piece) is not None for piece in pieces)
    return damaged <= max(len(pieces) - damaged, stray_lines)


def lines(text: TextIO) -> Iterator[str | None]:
    """Each line, or None for one that is too long to hold."""
    while line := text.readline(MAX_RECORD_LENGTH):
        if len(line) < MAX_RECORD_LENGTH:
            yield line
            continue
        while line and line[-1] not in "\r\n":
            line = text.readline(HEAD)
        yield None


def files_in(top: Traversable, shown: Path) -> Iterator[tuple[Traversable, Path]]:
    """The files of a folder or zip in name order, each with its name under `shown`.

    An X archive also holds direct messages, likes and deleted posts. Only its public posts are given.
    """
    list_folder = _zip_lister(top) if isinstance(top, zipfile.Path) else _list_folder
    waiting = [(top, shown)]
    while waiting:
        entry, name = waiting.pop()
        if entry is not top and entry.is_file():
            yield entry, name
        elif entry is top or (entry.is_dir() and not _is_link(entry)):  # a link may lead in a circle
            children = sorted(_wanted(entry, list_folder(entry)), key=lambda child: child.name, reverse=True)
            waiting += [(child, name / child.name) for child in children]


def _wanted(folder: Traversable, entries: Iterable[Traversable]) -> list[Traversable]:
    if (folder / "data").is_dir() and (folder / "data" / _ARCHIVE_ACCOUNT).is_file():
        return [folder / "data"]
    if (folder / _ARCHIVE_ACCOUNT).is_file():
        return [entry for entry in entries if _ARCHIVE_POSTS.fullmatch(entry.name)]
    return [entry for entry in entries if not entry.name.startswith(_HIDDEN)]


def _is_link(entry: Traversable) -> bool:
    return isinstance(entry, Path) and entry.is_symlink()


def _list_folder(folder: Traversable) -> Iterable[Traversable]:
    return folder.iterdir()


def _zip_lister(top: zipfile.Path) -> Callable[[Any], Iterable[Traversable]]:
    """List a zip's folders from one pass over its names, where `zipfile` would make a pass for each folder."""
    children = defaultdict(list)
    for name in dict.fromkeys(top.root.namelist()):
        children[posixpath.dirname(name.rstrip("/"))].append(zipfile.Path(top.root, name))
    return lambda folder: children.pop(folder.at.rstrip("/"), [])


def may_hold_posts(name: str) -> bool:
    return _DATA_FILE.fullmatch(name) is not None


def archive_owner(file: Traversable) -> str | None:
    """An X archive names its owner once, in a file beside the posts."""
    if not (isinstance(file, Path | zipfile.Path) and _ARCHIVE_POSTS.fullmatch(file.name)):
        return None
    account = cast(Traversable, file.parent) / _ARCHIVE_ACCOUNT
    if not account.is_file():
        return None
    with open_bytes(account) as stream:
        owner = _ARCHIVE_OWNER.search(PeekableStream(stream).head)
    return owner[1].decode() if owner else None
