"""Whom a quotation names, so that the name and the link agree."""

from typing import NamedTuple

from engine.post import Post


class Citation(NamedTuple):
    """The account whose post a link opens, and the one that it says it is quoting, if it is a repost by hand."""

    author: str | None
    quoted: str | None = None

    @classmethod
    def of(cls, post: Post) -> "Citation":
        original = post.original
        return cls(original.author.handle, original.writer if original.is_repost else None)

    def __str__(self) -> str:
        """`@ann`, `@bob via @ann`, or nothing when the post has no author."""
        name = f"@{self.author}" if self.author else ""
        if not self.quoted:
            return name
        return f"@{self.quoted} via {name or 'a repost'}"
