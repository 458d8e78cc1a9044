"""How posts, times and counts are put into words anywhere in the terminal."""

import math
from collections.abc import Sequence
from datetime import UTC, date, datetime

from engine import Headline, Period, Post, Trend
from engine.briefing.models import BriefedStory
from engine.facts.citation import Citation
from engine.text.display import counted, one_line
from engine.times import local

TREND_MARKS = {Trend.NEW: "● new", Trend.GROWING: "▲ growing", Trend.FADING: "▽ fading"}
BARS = " ▁▂▃▄▅▆▇█"


def paragraphs(text: str) -> str:
    """Make text as safe as `one_line`, with the line breaks kept."""
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def title_and_rest(post: Post) -> tuple[str, str]:
    """An article's title and its summary, each on one line. Any other post has no title."""
    title = post.title or ""
    return one_line(title), one_line(post.text.removeprefix(title) if title else post.words)


def byline(handle: str | None) -> str:
    return f"@{one_line(handle)}" if handle else ""


def source_name(post: Post) -> str:
    """The account whose post a link opens, and whom it quotes if it is a repost by hand."""
    return one_line(str(Citation.of(post)))


def also_in(headlines: Sequence[Headline]) -> str:
    """The other languages of a story, by their codes: `also in de, fr`."""
    return one_line(f"also in {', '.join(line.lead.lang for line in headlines)}") if headlines else ""


def account_age(joined: date, posted: datetime | None) -> str:
    """When an account was made, and how old it was when it posted: `3 Mar 2026, 6 days before this post`."""
    day = f"{joined.day} {joined:%b %Y}"
    if posted is None or (days := (posted.astimezone(UTC).date() - joined).days) < 0:
        return day
    if days == 0:
        return f"{day}, the day of this post"
    number, unit = (days // 365, "year") if days >= 730 else (days // 30, "month") if days >= 60 else (days, "day")
    return f"{day}, {counted(number, unit)} before this post"


def rounded(number: int) -> str:
    """Write a count briefly: `480`, `1.3k`, `44k`, `2.1M`."""
    size = float(f"{number:.2g}")
    if number < 1000:
        return str(number)
    return f"{size / 1e3:g}k" if size < 1e6 else f"{size / 1e6:g}M"


def sparkline(counts: Sequence[int]) -> str:
    peak = max(counts, default=0) or 1
    return "".join(BARS[math.ceil(count / peak * (len(BARS) - 1))] for count in counts)


def clock(moment: datetime, beside: datetime | None = None, *, seconds: bool = False) -> str:
    """The local time, with the date too unless it is the same day as `beside`."""
    here = local(moment)
    time = f"{here:%H:%M:%S}" if seconds else f"{here:%H:%M}"
    same_day = beside is not None and local(beside).date() == here.date()
    return time if same_day else f"{date_of(moment)} {time}"


def date_of(moment: datetime) -> str:
    here = local(moment)
    return f"{here:%a} {here.day} {here:%b %Y}"


def exact_time(moment: datetime) -> str:
    """Write a time to the second, and with the offset, since zones share their short names."""
    here = local(moment)
    offset = here.isoformat(timespec="seconds")[19:]
    return f"{clock(moment, seconds=True)} {here:%Z}" + (f" (UTC{offset})" if here.tzname() != "UTC" else "")


def period_title(period: Period) -> str:
    since, until = period.since, period.until
    if since is None:
        return "All time"
    if until is None:
        return f"Since {clock(since)} {local(since):%Z}"
    seconds = bool(since.second or until.second)
    return f"{clock(since, seconds=seconds)}–{clock(until, since, seconds=seconds)} {local(since):%Z}"


def story_facts(story: BriefedStory) -> str:
    first, last = story.first_at, story.last_at
    period = f"{clock(first)} to {clock(last, first)} {local(last):%Z}" if first and last else ""
    return " · ".join(filter(None, [story.size, period, story.id]))


def attribution(post: Post) -> str:
    """Whose words these are and, for a repost made by hand, who passed them on."""
    poster = byline(post.author.handle)
    if not post.is_repost:
        return poster
    return f"{byline(post.writer)} via {poster}" if poster else byline(post.writer)


def citation(post: Post) -> str:
    when = exact_time(post.created_at) if post.created_at else ""
    source = ", ".join(filter(None, [attribution(post), when, one_line(post.link or "")]))
    return f"“{' – '.join(filter(None, title_and_rest(post)))}”" + (f" — {source}" if source else "")
