"""The words of a notice, which are the same in Telegram and in a channel. They are plain text, still to be escaped."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from engine.facts.corrections import Change
from engine.notices import Bulletin, BulletinItem, Correction, Credit, Downtime, Occasion, Outage, Recovery
from engine.sources.registry import kind_of
from engine.text.display import counted, shortened

MAX_NAME_LENGTH = 60

OTHER_FACTS = "Other facts, in order"
OVERTAKEN = "Since denied or updated:"
DELETED_POST = "a post that has since been deleted"
TAKEN_DOWN = "a post that you were sent, by {}, has been taken down."
SILENCE = "Until it is back, silence on {} may not mean that there is no news."
NOT_PUSHED = "Posts that were over an hour old when collecting resumed are not pushed."

_HEADINGS = {
    Occasion.SLOT: "Headlines",
    Occasion.BREAKING: "⚡ Breaking",
    Occasion.AT_ONCE: "Just in",
    Occasion.DIGEST: "Digest",
    Occasion.HELD: "While this chat was quiet",
    Occasion.CATCH_UP: "Catching up",
    Occasion.MORE: "More headlines",
    Occasion.ASKED: "Top stories",
}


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


class Label(NamedTuple):
    """Words to set in bold, and the sign that goes before them."""

    sign: str
    words: str


def heading(bulletin: Bulletin, clock: LocalClock) -> tuple[str, str]:
    """What a bulletin is, and the time that it covers."""
    start = bulletin.end if bulletin.occasion in (Occasion.BREAKING, Occasion.AT_ONCE) else bulletin.start
    return _HEADINGS[bulletin.occasion] if bulletin.items else "Follow-up", clock.span(start, bulletin.end)


def byline(credit: Credit, clock: LocalClock) -> str:
    """Credit a post, as in `@ann on Mastodon, 14:02`."""
    kind = kind_of(credit.network)
    who = credit.author and shortened(kind.handle_sign + credit.author, MAX_NAME_LENGTH)
    via = credit.via and f"via {shortened(kind.handle_sign + credit.via, MAX_NAME_LENGTH)}"
    said = " ".join(filter(None, [who or "unnamed", via, credit.standing and f"({credit.standing})", kind.byline]))
    return f"{said}, {clock(credit.posted_at)}" if credit.posted_at else said


def story_facts(item: BulletinItem, clock: LocalClock, *, is_asked: bool = False) -> str:
    """Whether a story is new to the reader, and who is behind it."""
    facts = [
        "Following" if item.is_followed else "" if is_asked else "Update" if item.is_update else "New",
        "single source" if item.is_single_source else counted(item.authors, "author"),
        counted(item.reposts, "repost") if item.reposts or not item.is_single_source else "",
        f"first seen {clock(item.first_seen)}" if item.first_seen else "",
    ]
    return " · ".join(filter(None, facts))


def correction_label(correction: Correction) -> Label:
    if not correction.line:
        return Label("🗑", "Deleted:")
    return Label("❗", "Denied:") if correction.change is Change.DENIED else Label("🔢", "New figure:")


def where_told(correction: Correction) -> str:
    """What goes before the line that is corrected."""
    return "Above:" if correction.is_own else "You were sent:"


def warning_label(notice: Outage | Downtime | Recovery) -> Label:
    """What has gone wrong with collecting, or come right."""
    if isinstance(notice, Outage):
        since = LocalClock(ZoneInfo(notice.zone), notice.noticed_at)(notice.since)
        return Label("⚠️", f"{notice.source} has been down since {since}")
    if isinstance(notice, Downtime):
        span = LocalClock(ZoneInfo(notice.zone), notice.until.timestamp()).span(notice.since, notice.until)
        return Label("⚠️", f"Nothing was collected, {span}.")
    return Label("✅", f"{notice.source} is working again.")
