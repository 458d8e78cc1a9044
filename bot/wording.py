"""How times, counts and authors are put into words in any message."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.markup import link, text
from engine import Credit, Line, Pace, Preferences

LONGEST_NAME = 60

_NETWORKS = {
    "x": "on X",
    "bluesky": "on Bluesky",
    "mastodon": "on Mastodon",
    "rss": "in a feed",
    "replay": "in a replay",
}


@dataclass(frozen=True)
class Clock:
    """A reader's own time."""

    zone: ZoneInfo
    now: float

    def __call__(self, moment: datetime | float) -> str:
        """With the date too unless it is today's."""
        local, today = self._local(moment), self._local(self.now)
        if local.date() == today.date():
            return f"{local:%H:%M}"
        return f"{local.day} {local:%b}{f' {local.year}' * (local.year != today.year)} {local:%H:%M}"

    def span(self, start: datetime | float, end: datetime | float) -> str:
        return f"{'–'.join(dict.fromkeys([self(start), self(end)]))} {self._local(end):%Z}"

    def _local(self, moment: datetime | float) -> datetime:
        try:
            return datetime.fromtimestamp(moment.timestamp() if isinstance(moment, datetime) else moment, self.zone)
        except (OverflowError, ValueError, OSError):  # a post may claim any time
            return datetime.fromtimestamp(0, self.zone)


def pace(preferences: Preferences, slot: str) -> str:
    daily = f"daily at {preferences.daily_at:%H:%M}"
    return {Pace.SLOT: f"every {slot}", Pace.HOURLY: "hourly", Pace.DAILY: daily}[preferences.pace]


def byline(credit: Credit, clock: Clock) -> str:
    """`@ann on Mastodon, 14:02`"""
    who = credit.author and text(credit.author if credit.network == "rss" else f"@{credit.author}", LONGEST_NAME)
    said = " ".join(filter(None, [who or "unnamed", "(trusted)" * credit.trusted, _NETWORKS.get(credit.network)]))
    return f"{said}, {clock(credit.posted_at)}" if credit.posted_at else said


def quoted(line: Line, clock: Clock) -> str:
    """A line linked to its post, and who said it."""
    return f"{link(text(line.text), line.credit.link)} — {byline(line.credit, clock)}"
