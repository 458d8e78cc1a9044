"""Unpack folders, zips and gzipped files, in any combination, and read each file inside."""

import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO

from engine.formats.files import opening, workbooks
from engine.formats.files.opening import DAMAGE, STANDARD_INPUT, PeekableStream
from engine.formats.files.reading import FileReader, NoPostsError
from engine.formats.options import ReadOptions, Rejection, Rejections
from engine.post import Post
from engine.progress import Progress

MAX_PACKING = 4  # a gzipped file in a zip in a zip is real; an archive that holds itself is not

_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_POSTS_BETWEEN_REPORTS = 2000


class Unpacker:
    """Reads the posts of a path through any packing.

    `shown` is the name that messages use, and `depth` counts the layers unpacked.
    """

    def __init__(self, rejections: Rejections, progress: Progress, options: ReadOptions) -> None:
        self._rejections = rejections
        self._progress = progress
        self._options = options

    def posts(self, path: Path) -> Iterator[Post]:
        if path == STANDARD_INPUT:
            return self._file(path, Path("standard input"), 0)
        return self._folder(path, path, 0) if path.is_dir() else self._file(path, path, 0)

    def _folder(self, folder: Traversable, shown: Path, depth: int) -> Iterator[Post]:
        """Read every data file of a folder or zip. One file without posts does not stop the others."""
        found, others, first_reason = False, 0, ""
        for file, name in opening.files_in(folder, shown):
            if not opening.may_hold_posts(file.name):
                others += 1
                continue
            try:
                yield from self._file(file, name, depth)
                found = True
            except (NoPostsError, OSError) as error:
                reason = error.reason if isinstance(error, NoPostsError) else f"it cannot be read ({error.strerror})"
                self._rejections.add(Rejection(name, None, reason))
                first_reason = first_reason or f"{name.name}: {reason}"
        if not found:
            raise NoPostsError(shown, first_reason or "it has no JSON, CSV, xlsx, XML or text file in it")
        if others:
            self._rejections.notes.append(f"{shown}: files of other kinds were not read ({others:,}).")

    def _file(self, file: Traversable, shown: Path, depth: int) -> Iterator[Post]:
        with ExitStack() as stack:
            try:
                reading = FileReader(shown, self._rejections, self._options, opening.archive_owner(file))
                stream = stack.enter_context(opening.open_bytes(file))
            except (RuntimeError, *DAMAGE):  # how zipfile refuses a password or a rare compression
                raise NoPostsError(shown, "it is locked or damaged; unpack the zip and give its folder") from None
            size = file.stat().st_size if isinstance(file, Path) and file.is_file() and file != STANDARD_INPUT else None
            packed = data = PeekableStream(stream)
            while data.head.startswith(_GZIP) and (depth := depth + 1) <= MAX_PACKING:
                data = PeekableStream(gzip.GzipFile(fileobj=data))
            if depth > MAX_PACKING:
                raise NoPostsError(shown, f"it is packed more than {MAX_PACKING} times over; unpack it")
            if data.head.startswith(_ZIP):
                on_disk = stream if size and data is packed else stack.enter_context(tempfile.TemporaryFile())
                posts = self._zip(data, on_disk, on_disk is not stream, reading, depth)
            else:
                posts = reading.posts(data)
            for number, post in enumerate(posts):
                if number % _POSTS_BETWEEN_REPORTS == 0:
                    self._progress(f"Reading {shown.name}", packed.position, size)
                yield post

    def _zip(
        self, data: PeekableStream, on_disk: IO[bytes], copy: bool, reading: FileReader, depth: int
    ) -> Iterator[Post]:
        try:
            if copy:  # a zip is read from its end, which a pipe cannot do
                shutil.copyfileobj(data, on_disk)
            archive = zipfile.ZipFile(on_disk)
        except (NotImplementedError, *DAMAGE):
            raise NoPostsError(reading.path, "it is cut short or damaged; fetch it again") from None
        if workbooks.is_workbook(archive):
            yield from reading.workbook_posts(on_disk)
        elif {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
            raise NoPostsError(
                reading.path, "it is an office document but no xlsx workbook; save it as xlsx, CSV or text"
            )
        else:
            yield from self._folder(zipfile.Path(archive), reading.path, depth + 1)
