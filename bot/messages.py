"""What the outbox holds, as messages. The same notice always gives the same messages, so sending can resume."""

import math
from zoneinfo import ZoneInfo

from bot.formatting import quoted
from bot.markup import Button, Keyboard, MessagePart, code, link, paginate, rows, text
from engine.alerts import wording
from engine.alerts.wording import Label, LocalClock
from engine.facts.known import TITLE
from engine.notices import Bulletin, BulletinItem, Correction, Downtime, Line, Notice, Occasion, Outage, Recovery
from engine.text.display import shortened
from engine.times import HOUR

MATCHES_SHOWN = 3
MAX_MATCH_LENGTH = 60
BUTTONS_PER_ROW = 5
MAX_CORRECTION_BUTTONS = 20  # Telegram takes a hundred buttons in all
MAX_LABEL_LENGTH = 32
LINES_IN_A_BLOCK = 6  # so many always fit in one message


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
    others = [Button(_opening(story, line), f"open {story}") for story, line in corrected.items()]
    more = [Button("More", f"more {bulletin.start:.0f} {bulletin.end:.0f}")] if bulletin.has_more else []
    return [
        *rows(others[:MAX_CORRECTION_BUTTONS], 1),
        *rows(opens, BUTTONS_PER_ROW),
        *rows(mutes, BUTTONS_PER_ROW),
        *rows(more, 1),
    ]


def _opening(story: str, line: Line | None) -> str:
    return f"Open: {shortened(line.text, MAX_LABEL_LENGTH)}" if line else f"Open story {story}"


def _item(rank: int, item: BulletinItem, clock: LocalClock, is_asked: bool) -> list[str]:
    """A story as blocks that each fit in a message."""
    known, others = ([quoted(line, clock) for line in lines] for lines in (item.known_lines, item.other_lines))
    if known:
        lines = [f"<b>{rank}. {TITLE}</b>\n• {known[0]}", *(f"• {line}" for line in known[1:])]
        lines += [f"<i>{wording.OTHER_FACTS}</i>\n+ {line}" for line in others[:1]]
    else:
        lines = [f"<b>{rank}.</b> {others[0]}"]
    lines += (f"+ {line}" for line in others[1:])
    about = [f"<i>{wording.story_facts(item, clock, is_asked=is_asked)}</i>", _matches(item.matched), code(item.story)]
    lines[-1] += f"\n{' · '.join(filter(None, about))}"
    return ["\n".join(lines[first : first + LINES_IN_A_BLOCK]) for first in range(0, len(lines), LINES_IN_A_BLOCK)]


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
