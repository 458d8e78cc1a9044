"""Get at the bytes and text of a file, whether it is compressed, in a zip or on standard input."""

import bz2
import gzip
import io
import json
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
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

_BZIP2 = re.compile(rb"BZh[1-9]1AY&SY")
_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_ZSTD_WINDOW = 31  # bits; Reddit's dumps need all that the format allows


class PeekableStream(io.RawIOBase):
    """A stream whose start can be looked at before it is read, even if it is a pipe or damaged further on."""

    def __init__(self, stream: Any, errors: tuple[type[Exception], ...] = ()) -> None:
        """`errors` are the stream's own ways to say that it is damaged."""
        self._stream = stream
        self._errors = errors
        self._damage: Exception | None = None
        head = bytearray()
        try:
            while len(head) < HEAD and (chunk := self._stream.read1(io.DEFAULT_BUFFER_SIZE)):
                head += chunk
        except DAMAGE as error:
            self._damage = error
        except errors:
            self._damage = EOFError()
        self.head = bytes(head)
        self._unread = io.BytesIO(head)
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._unread.readinto(buffer)
        if not size and self._damage:
            raise self._damage
        try:
            size = size or self._stream.readinto1(buffer)
        except self._errors:
            raise EOFError from None
        self.position += size
        return size

    def text(self, encoding: str, newline: str | None = None) -> TextIO:
        text = io.TextIOWrapper(io.BufferedReader(self), encoding, "surrogateescape", newline)
        if encoding == "utf-8":  # it cannot fail, and so lose a long stretch
            text._CHUNK_SIZE = HEAD  # type: ignore[attr-defined]
        return text


def decompressed(data: PeekableStream) -> PeekableStream | None:
    """What a stream holds, or None if it is not compressed."""
    packed = cast(IO[bytes], data)
    if data.head.startswith(b"\x1f\x8b"):
        return PeekableStream(gzip.GzipFile(fileobj=packed))
    if _BZIP2.match(data.head):
        return PeekableStream(bz2.BZ2File(packed), (OSError,))
    if data.head.startswith(b"\xfd7zXZ"):
        return PeekableStream(lzma.LZMAFile(packed), (lzma.LZMAError,))
    if not _ZSTD.match(data.head):
        return None
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    options: dict[int, int] = {zstd.DecompressionParameter.window_log_max: _ZSTD_WINDOW}
    return PeekableStream(zstd.ZstdFile(packed, options=options), (zstd.ZstdError,))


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


def pieces(text: TextIO, start: re.Pattern[str]) -> Iterator[tuple[int, str | InputError]]:
    """A text cut before each `start`, with the line on which each piece begins."""
    held: list[str] = []
    began, size = 1, 0
    for number, line in enumerate(lines(text), 1):
        size += MAX_RECORD_LENGTH if line is None else 0
        for place, part in enumerate(start.split(line or "")):
            if place:
                yield began, _whole_piece(held, size)
                held, began, size = [], number, 0
            if (size := size + len(part)) < MAX_RECORD_LENGTH:
                held.append(part)
    yield began, _whole_piece(held, size)


def _whole_piece(parts: list[str], size: int) -> str | InputError:
    if size >= MAX_RECORD_LENGTH:
        return InputError(TOO_LARGE)
    return InputError(UNDECODABLE) if BAD_BYTES.search(piece := "".join(parts)) else piece
