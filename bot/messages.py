"""What the outbox holds, as messages. The same notice always gives the same messages, so sending can resume."""

import math
from zoneinfo import ZoneInfo

from bot.formatting import LocalClock, byline, quoted
from bot.markup import Button, Keyboard, MessagePart, code, link, paginate, rows, shortened, text
from engine.facts.corrections import Change
from engine.facts.known import TITLE
from engine.notices import Bulletin, BulletinItem, Correction, Downtime, Line, Notice, Occasion, Outage, Recovery
from engine.text.display import counted
from engine.times import HOUR

MATCHES_SHOWN = 3
MAX_MATCH_LENGTH = 60
BUTTONS_PER_ROW = 5
MAX_CORRECTION_BUTTONS = 20  # Telegram takes a hundred buttons in all
MAX_LABEL_LENGTH = 32
LINES_IN_A_BLOCK = 6  # so many always fit in one message
OTHER_FACTS = "Other facts, in order"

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
    start = bulletin.end if bulletin.occasion in (Occasion.BREAKING, Occasion.AT_ONCE) else bulletin.start
    heading = (
        f"<b>{_HEADINGS[bulletin.occasion] if bulletin.items else 'Follow-up'}</b> · {clock.span(start, bulletin.end)}"
    )
    is_asked = bulletin.occasion is Occasion.ASKED
    items = [_item(rank, item, clock, is_asked) for rank, item in enumerate(bulletin.items, 1)]
    corrections = [[_correction(correction, clock)] for correction in bulletin.corrections if not correction.is_own]
    items += [[_correction(correction, clock)] for correction in bulletin.corrections if correction.is_own]
    picture = bulletin.items[0].image if bulletin.items else None
    first, *rest = (block for opening, *more in [*corrections, *items] for block in (f"\n{opening}", *more))
    return paginate([f"{heading}\n{first}", *rest], _keyboard(bulletin), picture, gap="\n")


def _keyboard(bulletin: Bulletin) -> Keyboard:
    """A button that opens each story, and one that mutes it while those fit in a row."""
    ranked = list(enumerate((item.story for item in bulletin.items), 1))
    opens = [Button(f"Open {rank}", f"open {story}") for rank, story in ranked]
    mutes = [Button(f"Mute {rank}", f"mute {story}") for rank, story in ranked if len(ranked) <= BUTTONS_PER_ROW]
    listed = {story for _, story in ranked}
    corrected = {each.story: each.line for each in bulletin.corrections if each.story not in listed}
    others = [Button(_label(story, line), f"open {story}") for story, line in corrected.items()]
    more = [Button("More", f"more {bulletin.start:.0f} {bulletin.end:.0f}")] if bulletin.has_more else []
    return [
        *rows(others[:MAX_CORRECTION_BUTTONS], 1),
        *rows(opens, BUTTONS_PER_ROW),
        *rows(mutes, BUTTONS_PER_ROW),
        *rows(more, 1),
    ]


def _label(story: str, line: Line | None) -> str:
    return f"Open: {shortened(line.text, MAX_LABEL_LENGTH)}" if line else f"Open story {story}"


def _item(rank: int, item: BulletinItem, clock: LocalClock, is_asked: bool) -> list[str]:
    """A story as blocks that each fit in a message."""
    known, others = ([quoted(line, clock) for line in lines] for lines in (item.known_lines, item.other_lines))
    if known:
        lines = [f"<b>{rank}. {TITLE}</b>\n• {known[0]}", *(f"• {line}" for line in known[1:])]
        lines += [f"<i>{OTHER_FACTS}</i>\n+ {line}" for line in others[:1]]
    else:
        lines = [f"<b>{rank}.</b> {others[0]}"]
    lines += (f"+ {line}" for line in others[1:])
    facts = [
        "Following" if item.is_followed else "" if is_asked else "Update" if item.is_update else "New",
        "single source" if item.is_single_source else counted(item.authors, "author"),
        counted(item.reposts, "repost") if item.reposts or not item.is_single_source else "",
        f"first seen {clock(item.first_seen)}" if item.first_seen else "",
    ]
    about = [f"<i>{' · '.join(filter(None, facts))}</i>", _matches(item.matched), code(item.story)]
    lines[-1] += f"\n{' · '.join(filter(None, about))}"
    return ["\n".join(lines[first : first + LINES_IN_A_BLOCK]) for first in range(0, len(lines), LINES_IN_A_BLOCK)]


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
