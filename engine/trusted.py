"""The user's list of trusted accounts: those of the settings' file, and those trusted or untrusted by command."""

import re
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from engine.errors import InputError, SettingsError
from engine.joiners import without_joiners
from engine.post import Post

if TYPE_CHECKING:
    from sqlite_utils import Database

_EXAMPLES = "ann, ann.bsky.social or ann@town.example"
_HANDLE = re.compile(r"@?(?P<handle>\w[\w.:-]*(?:@[\w.-]+)?)")
_PROFILE = re.compile(
    r"https?://(?:(?:www\.)?(?:x\.com|twitter\.com|bsky\.app/profile)/(?P<name>[\w.:-]+)|(?P<host>[\w.-]+)/@(?P<user>\w+))/?"
)


class Trusted:
    """The handles of the trusted accounts."""

    def __init__(self, path: str | None) -> None:
        """Read a file with one handle or profile address on each line. A # begins a comment."""
        self.handles: dict[str, None] = {}
        if path is None:
            return
        try:
            lines = Path(path).read_text("utf-8-sig").splitlines()
        except (OSError, UnicodeError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
            raise SettingsError(f"Cannot read the trusted accounts in {path}: {reason}.") from None
        for number, line in enumerate(lines, 1):
            if entry := line.partition("#")[0].strip().strip('",;'):
                try:
                    self.handles[parse_handle(entry)] = None
                except InputError:
                    raise SettingsError(
                        f"{path}, line {number} is not a handle; write one on each line, as {_EXAMPLES}."
                    ) from None

    def with_stored(self, db: "Database") -> Self:
        """The file's list as the database now changes it. A command outweighs the file."""
        from engine.store import trusted

        listed = copy(self)
        chosen = dict.fromkeys(self.handles, True) | trusted.choices(db)
        listed.handles = {handle: None for handle, is_trusted in chosen.items() if is_trusted}
        return listed

    def change(self, db: "Database", account: str, *, is_trusted: bool) -> bool:
        """Trust or untrust a handle or profile address, and return whether that changed the list.

        Its stored posts gain or lose the mark, and a running collector follows within a second.
        """
        from engine.store import trusted

        handle = parse_handle(account)
        was_trusted = handle in self.with_stored(db).handles
        trusted.choose(db, handle, None if is_trusted == (handle in self.handles) else is_trusted)
        trusted.mark_posts(db, handle, is_trusted)
        return was_trusted != is_trusted

    def mark(self, post: Post) -> Post:
        if not self.handles:
            return post
        if post.repost_of:
            post = replace(post, repost_of=self.mark(post.repost_of))
        if (post.author.handle or "").lower() in self.handles:
            post = replace(post, author=replace(post.author, trusted=True))
        return post


def parse_handle(entry: str) -> str:
    """The handle, in lower case, that a handle or profile address names."""
    entry = without_joiners(entry)
    if profile := _PROFILE.fullmatch(entry):
        return (profile["name"] or f"{profile['user']}@{profile['host']}").lower()
    if handle := _HANDLE.fullmatch(entry):
        return handle["handle"].lower()
    raise InputError(f"'{entry}' is not a handle; write one as {_EXAMPLES}.")
