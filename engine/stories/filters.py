"""Whose posts a reader does not want. The bot and the terminal both go by this."""

from typing import NamedTuple

from engine.post import Post


class PostFilter(NamedTuple):
    """Leaves out muted accounts' posts and reposts, other accounts' reposts of them, and unwanted languages."""

    muted_authors: frozenset[str] = frozenset()  # each as `network:handle`, or as a handle on any network
    languages: tuple[str, ...] = ()  # none means all

    def admits(self, post: Post) -> bool:
        if self.languages and post.lang not in self.languages:
            return False
        if not self.muted_authors:
            return True
        handles = [name.lower() for name in (post.author.handle, post.original.author.handle, post.writer) if name]
        return self.muted_authors.isdisjoint([*handles, *(f"{post.source}:{handle}" for handle in handles)])

    def reading_language(self, of_the_desk: str | None) -> str | None:
        """The language to head stories in: the first that the reader asked for."""
        return self.languages[0] if self.languages else of_the_desk

    @property
    def admits_all(self) -> bool:
        return not (self.muted_authors or self.languages)
