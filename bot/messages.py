"""What the outbox holds, as messages. The same notice always gives the same messages, so sending can resume."""

import math
from zoneinfo import ZoneInfo

from bot.formatting import LocalClock, byline, quoted
from bot.markup import Button, MessagePart, code, link, paginate, rows, text
from engine.facts.corrections import Change
from engine.notices import Bulletin, BulletinItem, Correction, Downtime, Notice, Occasion, Outage, Recovery
from engine.text.display import counted
from engine.times import HOUR

MATCHES_SHOWN = 3
MAX_MATCH_LENGTH = 60
BUTTONS_PER_ROW = 5

_HEADINGS = {
    Occasion.SLOT: "Headlines",
    Occasion.BREAKING: "⚡ Breaking",
    Occasion.DIGEST: "Digest",
    Occasion.HELD: "While this chat was quiet",
    Occasion.CATCH_UP: "Catching up",
    Occasion.MORE: "More headlines",
    Occasion.ASKED: "Top stories",
}


def render(notice: Notice) -> list[MessagePart]:
    if isinstance(notice, Bulletin):
        return _bulletin(notice)
    if isinstance(notice, Outage):
        since = LocalClock(ZoneInfo(notice.zone), notice.noticed_at)(notice.since)
        return [
            MessagePart(
                f"⚠️ <b>{text(notice.source)} has been down since {since}</b>: {text(notice.reason)}.\n"
                f"Until it is back, silence on {_matches(notice.queries)} may not mean that there is no news."
            )
        ]
    if isinstance(notice, Downtime):
        span = LocalClock(ZoneInfo(notice.zone), notice.until.timestamp()).span(notice.since, notice.until)
        hours = math.ceil((notice.until - notice.since).total_seconds() / HOUR) + 1
        return [
            MessagePart(
                f"⚠️ <b>Nothing was collected, {span}.</b> Posts that were over an hour old when collecting resumed "
                f"are not pushed. {code(f'/headlines {hours}h')} shows those that the sources still had."
            )
        ]
    if isinstance(notice, Recovery):
        return [MessagePart(f"✅ <b>{text(notice.source)} is working again.</b>")]
    return [MessagePart("⚠️ A message may not have reached this chat. /headlines shows the latest stories.")]


def _bulletin(bulletin: Bulletin) -> list[MessagePart]:
    clock = LocalClock(ZoneInfo(bulletin.zone), bulletin.end)
    start = bulletin.end if bulletin.occasion is Occasion.BREAKING else bulletin.start
    heading = (
        f"<b>{_HEADINGS[bulletin.occasion] if bulletin.items else 'Follow-up'}</b> · {clock.span(start, bulletin.end)}"
    )
    is_asked = bulletin.occasion is Occasion.ASKED
    items = [_item(rank, item, clock, is_asked) for rank, item in enumerate(bulletin.items, 1)]
    corrections = [_correction(correction, clock) for correction in bulletin.corrections if not correction.is_own]
    items += [_correction(correction, clock) for correction in bulletin.corrections if correction.is_own]
    mutes = [Button(f"Mute {rank}", f"mute {item.story}") for rank, item in enumerate(bulletin.items, 1)]
    more = [Button("More", f"more {bulletin.start:.0f} {bulletin.end:.0f}")] if bulletin.has_more else []
    picture = bulletin.items[0].image if bulletin.items else None
    first, *rest = [*corrections, *items]
    return paginate([f"{heading}\n\n{first}", *rest], rows(mutes, BUTTONS_PER_ROW) + rows(more, 1), picture)


def _item(rank: int, item: BulletinItem, clock: LocalClock, is_asked: bool) -> str:
    headline, *developments = item.lines
    facts = [
        "" if is_asked else "Update" if item.is_update else "New",
        "single source" if item.is_single_source else counted(item.authors, "author"),
        counted(item.reposts, "repost") if item.reposts or not item.is_single_source else "",
        f"first seen {clock(item.first_seen)}" if item.first_seen else "",
    ]
    return "\n".join(
        [
            f"<b>{rank}.</b> {quoted(headline, clock)}",
            *(f"+ {quoted(line, clock)}" for line in developments),
            " · ".join(
                filter(None, [f"<i>{' · '.join(filter(None, facts))}</i>", _matches(item.matched), code(item.story)])
            ),
        ]
    )


def _correction(correction: Correction, clock: LocalClock) -> str:
    story, earlier = code(correction.story), byline(correction.earlier, clock)
    if not correction.line:
        return f"🗑 <b>Deleted:</b> a post that you were sent, by {earlier}, has been taken down. Story {story}"
    label = "❗ <b>Denied:</b>" if correction.change is Change.DENIED else "🔢 <b>New figure:</b>"
    was = link(text(correction.earlier_text or "a post that has since been deleted"), correction.earlier.link)
    where = "Above" if correction.is_own else "You were sent"
    return f"{label} {quoted(correction.line, clock)}\n<i>{where}:</i> {was} — {earlier} · {story}"


def _matches(queries: tuple[str, ...]) -> str:
    others = len(queries) - MATCHES_SHOWN
    return ", ".join(code(query, MAX_MATCH_LENGTH) for query in queries[:MATCHES_SHOWN]) + (
        f" and {others} more" if others > 0 else ""
    )
