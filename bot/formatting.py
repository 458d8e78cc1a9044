"""How a pace and a quoted line are put into words in any message."""

from bot.markup import link, text
from engine.alerts.preferences import Pace, Preferences
from engine.alerts.wording import OVERTAKEN, LocalClock, byline
from engine.notices import Line


def pace(preferences: Preferences, slot: str) -> str:
    daily = f"daily at {preferences.daily_at:%H:%M}"
    return {Pace.NOW: "at once", Pace.SLOT: f"every {slot}", Pace.HOURLY: "hourly", Pace.DAILY: daily}[preferences.pace]


def quoted(line: Line, clock: LocalClock) -> str:
    """A line linked to its post, and who said it."""
    warning = f"<b>{OVERTAKEN}</b> " if line.is_overtaken else ""
    return f"{warning}{link(text(line.text), line.credit.link)} — {text(byline(line.credit, clock))}"
