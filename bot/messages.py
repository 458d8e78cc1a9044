"""What the outbox holds, as messages. The same notice always gives the same messages, so sending can resume."""

import math
from zoneinfo import ZoneInfo

from bot.formatting import quoted
from bot.markup import Button, MessagePart, code, link, paginate, rows, text
from engine.alerts import wording
from engine.alerts.wording import Label, LocalClock
from engine.notices import Bulletin, BulletinItem, Correction, Downtime, Notice, Occasion, Outage, Recovery
from engine.times import HOUR

MATCHES_SHOWN = 3
MAX_MATCH_LENGTH = 60
BUTTONS_PER_ROW = 5


def render(notice: Notice) -> list[MessagePart]:
    if isinstance(notice, Bulletin):
        return _bulletin(notice)
    if isinstance(notice, Outage):
        silence = wording.SILENCE.format(_matches(notice.queries))
        return [MessagePart(f"{_label(wording.warning_label(notice))}: {text(notice.reason)}.\n{silence}")]
    if isinstance(notice, Downtime):
        hours = math.ceil((notice.until - notice.since).total_seconds() / HOUR) + 1
        remedy = f"{code(f'/headlines {hours}h')} shows those that the sources still had."
        return [MessagePart(f"{_label(wording.warning_label(notice))} {wording.NOT_PUSHED} {remedy}")]
    if isinstance(notice, Recovery):
        return [MessagePart(_label(wording.warning_label(notice)))]
    return [MessagePart("⚠️ A message may not have reached this chat. /headlines shows the latest stories.")]


def _bulletin(bulletin: Bulletin) -> list[MessagePart]:
    clock = LocalClock(ZoneInfo(bulletin.zone), bulletin.end)
    heading = "<b>{}</b> · {}".format(*wording.heading(bulletin, clock))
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
    facts = wording.story_facts(item, clock, is_asked=is_asked)
    return "\n".join(
        [
            f"<b>{rank}.</b> {quoted(headline, clock)}",
            *(f"+ {quoted(line, clock)}" for line in developments),
            " · ".join(filter(None, [f"<i>{facts}</i>", _matches(item.matched), code(item.story)])),
        ]
    )


def _correction(correction: Correction, clock: LocalClock) -> str:
    story, earlier = code(correction.story), text(wording.byline(correction.earlier, clock))
    label = _label(wording.correction_label(correction))
    if not correction.line:
        return f"{label} {wording.TAKEN_DOWN.format(earlier)} Story {story}"
    was = link(text(correction.earlier_text or wording.DELETED_POST), correction.earlier.link)
    where = wording.where_told(correction)
    return f"{label} {quoted(correction.line, clock)}\n<i>{where}</i> {was} — {earlier} · {story}"


def _label(label: Label) -> str:
    return f"{label.sign} <b>{text(label.words)}</b>"


def _matches(queries: tuple[str, ...]) -> str:
    others = len(queries) - MATCHES_SHOWN
    return ", ".join(code(query, MAX_MATCH_LENGTH) for query in queries[:MATCHES_SHOWN]) + (
        f" and {others} more" if others > 0 else ""
    )
