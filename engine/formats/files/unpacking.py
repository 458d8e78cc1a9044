"""Unpack folders, zips, tars and compressed files, in any combination, and read each file inside."""

import io
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO

from engine.formats.files import folders, opening, workbooks
from engine.formats.files.opening import DAMAGE, STANDARD_INPUT, PeekableStream
from engine.formats.files.reading import FileReader, NoPostsError, passed_over_in_words
from engine.formats.options import ReadOptions, Rejection, Rejections
from engine.post import Post
from engine.progress import Progress

MAX_PACKING = 4  # a gzipped file in a zip in a zip is real; an archive that holds itself is not

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_TAR, _TAR_AT = (b"ustar\0", b"ustar  \0"), 257
_DAMAGED = "it is cut short or damaged; fetch it again"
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
        passed_over: Counter[str] = Counter()
        for file, name in folders.files_in(folder, shown, passed_over):
            if not folders.may_hold_posts(file.name):
                others += 1
                continue
            try:
                yield from self._file(file, name, depth)
                found = True
            except (NoPostsError, OSError) as error:
                reason = error.reason if isinstance(error, NoPostsError) else f"it cannot be read ({error.strerror})"
                self._rejections.add(Rejection(name, None, reason))
                first_reason = first_reason or f"{name.name}: {reason}"
        private = passed_over_in_words(passed_over)
        if not found:
            raise NoPostsError(shown, first_reason or private or "it has no JSON, CSV, xlsx, XML or text file in it")
        if private:
            self._rejections.notes.append(f"{shown}: {private}.")
        if others:
            self._rejections.notes.append(f"{shown}: files of other kinds were not read ({others:,}).")

    def _file(self, file: Traversable, shown: Path, depth: int) -> Iterator[Post]:
        with ExitStack() as stack:
            try:
                archive = folders.x_archive_of(file, self._rejections.notes)
                reading = FileReader(shown, self._rejections, self._options, archive)
                stream = stack.enter_context(opening.open_bytes(file))
            except (RuntimeError, *DAMAGE):  # how zipfile refuses a password or a rare compression
                raise NoPostsError(shown, "it is locked or damaged; unpack the zip and give its folder") from None
            size = file.stat().st_size if isinstance(file, Path) and file.is_file() and file != STANDARD_INPUT else None
            packed = data = PeekableStream(stream)
            while depth <= MAX_PACKING and (inside := opening.decompressed(data)):
                data, depth = inside, depth + 1
            if depth > MAX_PACKING:
                raise NoPostsError(shown, f"it is packed more than {MAX_PACKING} times over; unpack it")
            if data.head.startswith(_ZIP):
                on_disk = stream if size and data is packed else stack.enter_context(tempfile.TemporaryFile())
                posts = self._zip(data, on_disk, on_disk is not stream, reading, depth)
            elif data.head.startswith(_TAR, _TAR_AT):
                posts = self._tar(data, stack.enter_context(tempfile.TemporaryFile()), shown, depth)
            else:
                posts = reading.posts(data)
            for number, post in enumerate(posts):
                if number % _POSTS_BETWEEN_REPORTS == 0:
                    self._progress(f"Reading {shown.name}", packed.position, size)
                yield post

    def _tar(self, data: PeekableStream, on_disk: IO[bytes], shown: Path, depth: int) -> Iterator[Post]:
        """Read a tar as a zip of its files, since which of them are private is known only when all have been seen."""
        try:
            _tar_to_zip(data, on_disk)
        except (tarfile.TarError, *DAMAGE):
            raise NoPostsError(shown, _DAMAGED) from None
        yield from self._folder(zipfile.Path(zipfile.ZipFile(on_disk)), shown, depth + 1)

    def _zip(
        self, data: PeekableStream, on_disk: IO[bytes], copy: bool, reading: FileReader, depth: int
    ) -> Iterator[Post]:
        try:
            if copy:  # a zip is read from its end, which a pipe cannot do
                shutil.copyfileobj(data, on_disk)
            archive = zipfile.ZipFile(on_disk)
        except (NotImplementedError, *DAMAGE):
            raise NoPostsError(reading.path, _DAMAGED) from None
        if workbooks.is_workbook(archive):
            yield from reading.workbook_posts(on_disk)
        elif {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
            raise NoPostsError(
                reading.path, "it is an office document but no xlsx workbook; save it as xlsx, CSV or text"
            )
        else:
            yield from self._folder(zipfile.Path(archive), reading.path, depth + 1)


def _tar_to_zip(data: PeekableStream, target: IO[bytes]) -> None:
    """Copy a tar's files. Of pictures and the like, which are most of an archive, only the names are kept."""
    source = io.BufferedReader(data)
    with zipfile.ZipFile(target, "w") as copy, tarfile.open(fileobj=source, mode="r|", errors="replace") as tar:
        for member in tar:
            if member.isfile() and not member.issparse():
                with copy.open(posixpath.normpath(f"/{member.name}").lstrip("/"), "w", force_zip64=True) as file:
                    if folders.may_be_opened(posixpath.basename(member.name)) and (held := tar.extractfile(member)):
                        shutil.copyfileobj(held, file)
