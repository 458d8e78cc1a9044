"""Stories and posts as rows. Post text goes in only as plain `Content`, so it is never read as markup."""

from collections.abc import Iterable
from datetime import datetime

from textual.content import Content
from textual.style import Style

from engine import Post, Trend
from engine.browse.pages import UNRANKED, ListedStory
from engine.browse.posts import PostGroup
from engine.notices import StandingWord, standing_word
from engine.post import is_backdated
from engine.text.display import counted, one_line
from tui.app.rows import Row
from tui.formatting import TREND_MARKS, also_in, attribution, clock, rounded, sparkline, title_and_rest

MUTED = "$foreground 62%"
NAME = "$text-primary"
POST_LINES = 7  # in a list; enough for a post of the usual 300 characters
SEARCH = "search"  # the key, in a style's meta, of what a click searches for

_TREND_STYLES = {Trend.NEW: "bold $text-error", Trend.GROWING: "$text-success", Trend.FADING: MUTED}


def plain(text: str, style: str = "") -> Content:
    return Content.styled(one_line(text), style)


def dotted(*parts: Content | str) -> Content:
    """Join the parts that are not empty, with a dot between. Strings are minor facts."""
    return Content.styled(" · ", MUTED).join(plain(p, MUTED) if isinstance(p, str) else p for p in parts if p)


def stacked(*lines: Content) -> Content:
    return Content("\n").join(line for line in lines if line)


def heading(text: str) -> Content:
    return Content.styled(f"\n {text}", "bold $text-accent") if text else Content()


def searchable(words: Iterable[str]) -> Content:
    """Each searches for itself when clicked."""
    return dotted(*(plain(word, "italic $text-secondary").stylize(Style.from_meta({SEARCH: word})) for word in words))


def story_row(entry: ListedStory) -> Row:
    story = entry.story
    facts = dotted(
        Content.assemble(spark(entry.spark), (TREND_MARKS[story.trend], _TREND_STYLES[story.trend])),
        "talk" if story.is_talk else "",
        counted(story.authors, "author" if story.has_authors else "unsigned post") if story.authors else "reposts only",
        counted(entry.posts, "post"),
        also_in(story.other_languages),
    )
    gutter = Content.assemble(
        (f"{'–' if story.rank == UNRANKED else story.rank:>2}", MUTED),
        ("•" if entry.unread else " ", "bold $text-accent"),
        " \n ",
        ("★" if entry.starred else " ", "$text-warning"),
    )
    return Row(stacked(plain(story.headline.text, "bold" if entry.unread else ""), facts), gutter, spaced=True)


def spark(counts: tuple[int, ...]) -> Content:
    bars = (("▁", "$foreground 15%") if bar == " " else (bar, NAME) for bar in sparkline(counts))
    return Content.assemble(*bars, " ") if any(counts) else Content()


def post_row(group: PostGroup, day: datetime | None, label: str = "") -> Row:
    post = group.post
    followers = post.author.followers
    facts = dotted(
        plain(label, "bold reverse $text-accent"),
        plain(attribution(post), f"bold {NAME}"),
        standing_mark(post),
        "" if followers is None else f"{rounded(followers)} follower{'' if followers == 1 else 's'}",
        clock(post.created_at, day, seconds=True) if post.created_at else "",
        f"seen {clock(post.observed_at, post.created_at or day, seconds=True)}" if post.observed_at else "",
        backdated_flag(post),
        plain(f"+{counted(group.copies, 'copy', 'copies')}", "$text-success") if group.copies else "",
        ("sensitive picture" if post.sensitive else "picture") if post.pictures else "",
    )
    title, summary = title_and_rest(post)
    return Row(stacked(facts, plain(title, "bold"), plain(summary)), spaced=True, most_lines=POST_LINES)


def standing_mark(post: Post) -> Content:
    word = standing_word(post)
    return plain("★ trusted", "$text-warning") if word is StandingWord.TRUSTED else plain(word or "", MUTED)


def backdated_flag(post: Post) -> Content:
    return plain("⚠ backdated", "bold $text-error") if is_backdated(post) else Content()
