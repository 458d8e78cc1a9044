"""Choose the files to read in a folder or zip. An account's archive has private files beside its public posts."""

import posixpath
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TextIO, cast

from engine.errors import InputError
from engine.formats import fields
from engine.formats.files import cells, json_values, opening
from engine.formats.files.opening import DAMAGE, MAX_RECORD_LENGTH, PeekableStream
from engine.formats.networks import telegram_html
from engine.formats.networks.x_archive import Archive

PRIVATE_CHATS = "private chats"

_X_ACCOUNT = "account.js"
_X_PROFILE = "profile.js"
_X_PUBLIC_DETAIL = re.compile(r'"(username|createdAt|bio|location)"\s*:\s*("(?:[^"\\]|\\.)*")')
_X_POSTS = re.compile(r"tweets?(?:-part\d+)?\.js")
_X_NOTES = re.compile(r"note-tweet(?:-part\d+)?\.js")
_X_CHATS = re.compile(r"direct-messages?(?:-group)?(?:-part\d+)?\.js")
_TELEGRAM_INDEX = "export_results.html"
_TELEGRAM_PAGE = re.compile(r"messages\d*\.html")
_TELEGRAM_JSON = re.compile(r'"(?:chats|left_chats|personal_information)": \{|"id": \d+,\s*"messages": \[')
_TELEGRAM_ATTACHMENTS = ("chats", "files", "lists")
_DATA_FILE = re.compile(
    rf"{_X_POSTS.pattern}|{_TELEGRAM_PAGE.pattern}"
    r"|(?!readme|licen[cs]e).*\.(?:(?:nd)?jsonl?|[ct]sv|txt|xlsx|xml|rss|atom|t?gz|bz2|xz|zst|zip|tar)",
    re.IGNORECASE,
)
_HIDDEN = (".", "~$", "__MACOSX")
_UNREADABLE = (OSError, RuntimeError, *DAMAGE)


def may_hold_posts(name: str) -> bool:
    return _DATA_FILE.fullmatch(name) is not None


def may_be_opened(name: str) -> bool:
    """Whether a file may hold posts, or say something about those that do."""
    return may_hold_posts(name) or name.endswith((".js", ".html"))


def files_in(top: Traversable, shown: Path, passed_over: Counter[str]) -> Iterator[tuple[Traversable, Path]]:
    """The files of a folder or zip in name order, each with its name under `shown`. Private chats are counted."""
    list_folder = _zip_lister(top) if isinstance(top, zipfile.Path) else _list_folder
    waiting = [(top, shown)]
    while waiting:
        entry, name = waiting.pop()
        if entry is not top and entry.is_file():
            yield entry, name
        elif entry is top or (entry.is_dir() and not _is_link(entry)):  # a link may lead in a circle
            children = sorted(_wanted(entry, list(list_folder(entry)), passed_over), key=lambda child: child.name)
            waiting += [(child, name / child.name) for child in reversed(children)]


def _wanted(folder: Traversable, entries: list[Traversable], passed_over: Counter[str]) -> list[Traversable]:
    """What is to be read of a folder. Of an account's archive, that is only the public posts."""
    named = {entry.name: entry for entry in entries if not entry.name.startswith(_HIDDEN)}
    if "data" in named and (named["data"] / _X_ACCOUNT).is_file():
        return [named["data"]]
    if _X_ACCOUNT in named:
        passed_over[PRIVATE_CHATS] += sum(_x_chats(file) for name, file in named.items() if _X_CHATS.fullmatch(name))
        return [file for name, file in named.items() if _X_POSTS.fullmatch(name)]
    if "outbox.json" in named and "actor.json" in named:  # Mastodon
        return [named["outbox.json"]]
    if (channels := _telegram_channels(folder)) is not None:
        passed_over[PRIVATE_CHATS] += len(named.keys() - channels)
        return [named[name] for name in named.keys() & channels]
    if _TELEGRAM_INDEX in named and "chats" in named:
        return [named["chats"]]
    if "messages.html" in named or _TELEGRAM_JSON.search(_text(named.get("result.json"), opening.HEAD)):
        return [entry for name, entry in named.items() if name not in _TELEGRAM_ATTACHMENTS]
    return list(named.values())


def _telegram_channels(folder: Traversable) -> set[str] | None:
    """If this is the folder of chats in a whole account's pages, those of them that are channels."""
    is_top_of_zip = isinstance(folder, zipfile.Path) and not folder.at
    if is_top_of_zip or folder.name != "chats":
        return None
    listing = _parent(folder) / "lists" / "chats.html"
    if not (listing.is_file() or (_parent(folder) / _TELEGRAM_INDEX).is_file()):
        return None
    return telegram_html.channel_folders(_text(listing, MAX_RECORD_LENGTH))


def _x_chats(file: Traversable) -> int:
    count = 0
    with suppress(*_UNREADABLE), _opened(file) as (text, _):
        for line in opening.lines(text):
            count += (line or "").count('"conversationId"')
    return count


def x_archive_of(file: Traversable, notes: list[str]) -> Archive:
    """What stands beside the posts of an X archive: its owner's profile, and the whole texts of the long ones."""
    if not (isinstance(file, Path | zipfile.Path) and _X_POSTS.fullmatch(file.name)):
        return Archive()
    beside = {entry.name: entry for entry in _parent(file).iterdir()}
    about = "".join(_text(beside.get(name), opening.HEAD) for name in (_X_ACCOUNT, _X_PROFILE))
    owner = {key: cells.at_path(f"[{quoted}]", ["0"]) for key, quoted in reversed(_X_PUBLIC_DETAIL.findall(about))}
    faults: list[str] = []
    whole = [note for name, each in beside.items() if _X_NOTES.fullmatch(name) for note in _x_notes(each, faults)]
    notes += [f"{fault}, so a long post may stay cut." for fault in faults[:1]]
    return Archive(owner, whole)


def _x_notes(file: Traversable, faults: list[str]) -> Iterator[fields.Record]:
    """The notes of a file. What cannot be read of it is reported, since some posts then stay cut."""
    try:
        with _opened(file) as (text, head):
            for line, items in json_values.values(text, head):
                if isinstance(items, InputError):
                    faults.append(f"{file.name}, line {line}: {items}")
                yield from (fields.record(item.get("noteTweet")) for item in fields.records(items))
    except _UNREADABLE:
        faults.append(f"{file.name} is cut short or damaged")


def _text(file: Traversable | None, length: int) -> str:
    """The start of a file that only describes others. If it cannot be read, it says nothing."""
    if file is not None and file.is_file():
        with suppress(*_UNREADABLE), _opened(file) as (text, _):
            return text.read(length)
    return ""


@contextmanager
def _opened(file: Traversable) -> Iterator[tuple[TextIO, str]]:
    with file.open("rb") as stream:
        data = PeekableStream(stream)
        yield data.text("utf-8-sig"), data.head.decode("utf-8-sig", "replace")


def _parent(entry: Traversable) -> Traversable:
    return cast(Traversable, cast(Path, entry).parent)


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
