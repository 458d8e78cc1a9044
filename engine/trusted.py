"""The user's list of trusted accounts."""

import re
from pathlib import Path

from msgspec.structs import replace

from engine.errors import SettingsError
from engine.post import Post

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
                self.handles[_handle(entry, f"{path}, line {number}")] = None

    def mark(self, post: Post) -> Post:
        if not self.handles:
            return post
        if post.repost_of:
            post = replace(post, repost_of=self.mark(post.repost_of))
        if (post.author.handle or "").lower() in self.handles:
            post = replace(post, author=replace(post.author, trusted=True))
        return post


def _handle(entry: str, place: str) -> str:
    if profile := _PROFILE.fullmatch(entry):
        return (profile["name"] or f"{profile['user']}@{profile['host']}").lower()
    if handle := _HANDLE.fullmatch(entry):
        return handle["handle"].lower()
    raise SettingsError(
        f"{place} is not a handle; write one on each line, as ann, ann.bsky.social or ann@town.example."
    )
