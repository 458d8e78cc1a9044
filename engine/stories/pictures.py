"""Choose a story's picture."""

from collections import Counter
from collections.abc import Iterable

from engine.post import Post


def choose_picture(lead: Post, posts: Iterable[Post]) -> str | None:
    """The lead post's picture, or else the most shared. Never one that any post marks sensitive."""
    illustrated = [post for post in (lead, *posts) if post.pictures]
    sensitive = {picture for post in illustrated if post.sensitive for picture in post.pictures}
    shares = Counter(picture for post in illustrated for picture in post.pictures if picture not in sensitive)
    return max(shares, key=lambda picture: (picture in lead.pictures, shares[picture]), default=None)
