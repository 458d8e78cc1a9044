"""Whose word counts: the standing of a post's source, and of several sources that say the same."""

from collections.abc import Iterable
from enum import IntEnum

from engine.placements import Placement
from engine.post import Post
from engine.text.lexicon import Cue, text_cues

WIDE_REACH = 100_000  # followers
SOME_REACH = 5_000
WITNESSES = 3  # accounts that say a thing in their own words, and together stand as one strong source does


class Standing(IntEnum):
    """How far a source can be believed by itself. A tick or a domain can be bought, so neither counts."""

    NONE = 0
    SOME = 1  # it names its source, or has some reach
    STRONG = 2  # it does both, or has wide reach, or is an outlet's own feed
    TRUSTED = 3  # it is on the user's list


def standing_of(post: Post, cues: int | None = None) -> Standing:
    """The standing of whoever wrote a post's words. Their cues are read only if they matter and are not given."""
    author = post.original.author
    followers = 0 if post.original.is_repost else author.followers or 0  # a repost by hand has only the reposter's
    if author.trusted and not post.original.is_repost:
        return Standing.TRUSTED
    if post.is_article or followers >= WIDE_REACH:
        return Standing.STRONG
    if cues is None:
        cues = text_cues(post.words, post.lang)
    return Standing((followers >= SOME_REACH) + bool(cues & Cue.SOURCE))


def joint_standing(sources: Iterable[tuple[str, Standing]]) -> Standing:
    """The standing of a claim that some accounts each made in their own words."""
    given = list(sources)
    accounts = len({account for account, _ in given})
    together = Standing.STRONG if accounts >= WITNESSES else Standing.SOME if accounts > 1 else Standing.NONE
    return max([together, *(standing for _, standing in given)])


def can_overturn(later: Standing, earlier: Standing) -> bool:
    """Whether a source may correct another. A weaker one cannot alone, but a strong one may correct any."""
    return later >= min(earlier, Standing.STRONG)


def standing_behind(placements: Iterable[Placement]) -> Standing:
    """The standing of one fact, given its posts. A repost counts for its writer, and a copy for no one."""
    written = {
        each.post.original.key: each.post.original for each in placements if each.post.is_repost or not each.echo
    }
    return joint_standing((post.voice, standing_of(post)) for post in written.values())
