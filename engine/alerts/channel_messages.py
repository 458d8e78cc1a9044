"""What the outbox holds, as a channel's messages. The same notice always gives the same ones, so sending can resume."""

from zoneinfo import ZoneInfo

from engine.alerts import wording
from engine.alerts.wording import LocalClock
from engine.channels.markup import Markup, Page, Paragraph, inert
from engine.facts.known import TITLE
from engine.notices import Bulletin, BulletinItem, Correction, Credit, Downtime, Line, Notice, Outage, Unconfirmed
from engine.text.display import shortened

MAX_SUBJECT_LENGTH = 100  # of the line that a mail's subject quotes


def render(notice: Notice, markup: Markup) -> list[Page]:
    if isinstance(notice, Bulletin):
        return _BulletinWriter(notice, markup).pages()
    if isinstance(notice, Unconfirmed):
        remedy = "Whoever runs Wiredesk can list the latest news with: wiredesk timeline"
        return [Page("⚠️ A message may not have reached this channel", remedy)]
    if isinstance(notice, Outage):
        body = f"{notice.reason[:1].upper()}{notice.reason[1:]}. {wording.SILENCE.format(', '.join(notice.queries))}"
    else:
        body = wording.NOT_PUSHED if isinstance(notice, Downtime) else "Its posts are being collected."
    return markup.paginate(inert(" ".join(wording.warning_label(notice)).rstrip(".")), [[markup.text(body)]])


class _BulletinWriter:
    """Writes one bulletin. Only a byline is a link, so that a post's words never stand for an address."""

    def __init__(self, bulletin: Bulletin, markup: Markup) -> None:
        self._bulletin, self._markup = bulletin, markup
        self._clock = LocalClock(ZoneInfo(bulletin.zone), bulletin.end)

    def pages(self) -> list[Page]:
        corrections = self._bulletin.corrections
        paragraphs = [
            *(self._correction(each) for each in corrections if not each.is_own),
            *(self._item(rank, item) for rank, item in enumerate(self._bulletin.items, 1)),
            *(self._correction(each) for each in corrections if each.is_own),
        ]
        return self._markup.paginate(self._title(), paragraphs)

    def _title(self) -> str:
        what, when = wording.heading(self._bulletin, self._clock)
        lead = self._subject() if self._markup.has_subject else None
        return inert(" · ".join(filter(None, [what, when, lead])))

    def _subject(self) -> str | None:
        """The correction or headline that leads. A subject is read alone, so none that is corrected is quoted."""
        if corrections := self._bulletin.corrections:
            if not (line := corrections[0].line):
                return None
            lead = f"{wording.correction_label(corrections[0]).words} {line.text}"
        else:
            lead = self._bulletin.items[0].lines[0].text
        return shortened(lead, MAX_SUBJECT_LENGTH)

    def _item(self, rank: int, item: BulletinItem) -> Paragraph:
        known, others = ([self._quoted(line) for line in lines] for lines in (item.known_lines, item.other_lines))
        if known:
            opening = [self._markup.bold(f"{rank}. {TITLE}"), *(f"• {line}" for line in known)]
            opening += [wording.OTHER_FACTS] if others else []
        else:
            opening = [f"{self._markup.bold(f'{rank}.')} {others.pop(0)}"]
        facts = [wording.story_facts(item, self._clock), ", ".join(item.matched), f"story {item.story}"]
        return [
            *opening,
            *(f"↳ {line}" for line in others),
            self._markup.text(" · ".join(filter(None, facts))),
        ]

    def _correction(self, correction: Correction) -> Paragraph:
        sign, words = wording.correction_label(correction)
        label, earlier = f"{sign} {self._markup.bold(words)}", self._byline(correction.earlier)
        if not correction.line:
            return [f"{label} {wording.TAKEN_DOWN.format(earlier)} Story {correction.story}"]
        was = self._markup.text(correction.earlier_text or wording.DELETED_POST)
        return [
            f"{label} {self._quoted(correction.line)}",
            f"{wording.where_told(correction)} {was} — {earlier} · story {correction.story}",
        ]

    def _quoted(self, line: Line) -> str:
        warning = f"{self._markup.bold(wording.OVERTAKEN)} " if line.is_overtaken else ""
        return f"{warning}{self._markup.text(line.text)} — {self._byline(line.credit)}"

    def _byline(self, credit: Credit) -> str:
        return self._markup.link(wording.byline(credit, self._clock), credit.link)
