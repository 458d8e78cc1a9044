"""How times, counts and authors are put into words in any message."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.markup import link, text
from engine.alerts.preferences import Pace, Preferences
from engine.notices import Credit, Line
from engine.sources.registry import kind_of

MAX_NAME_LENGTH = 60


@dataclass(frozen=True)
class LocalClock:
    """Writes times in a chat's own zone."""

    zone: ZoneInfo
    now: float

    def __call__(self, moment: datetime | float) -> str:
        """Write a time, with the date too unless it is today's."""
        local, today = self._local(moment), self._local(self.now)
        if local.date() == today.date():
            return f"{local:%H:%M}"
        year = "" if local.year == today.year else f" {local.year}"
        return f"{local.day} {local:%b}{year} {local:%H:%M}"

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


def byline(credit: Credit, clock: LocalClock) -> str:
    """Credit a post, as in `@ann on Mastodon, 14:02`."""
    kind = kind_of(credit.network)
    who = credit.author and text(kind.handle_sign + credit.author, MAX_NAME_LENGTH)
    via = credit.via and f"via {text(kind.handle_sign + credit.via, MAX_NAME_LENGTH)}"
    said = " ".join(filter(None, [who or "unnamed", via, credit.standing and f"({credit.standing})", kind.byline]))
    return f"{said}, {clock(credit.posted_at)}" if credit.posted_at else said


def quoted(line: Line, clock: LocalClock) -> str:
    """A line linked to its post, and who said it."""
    return f"{link(text(line.text), line.credit.link)} — {byline(line.credit, clock)}"
