"""What we know now, and the other lines that quote a post, as Telegram's HTML."""

from collections.abc import Iterable, Iterator, Sequence

from bot.formatting import quoted
from bot.markup import link, text
from engine import Post
from engine.alerts.story_answers import Entry
from engine.alerts.wording import LocalClock
from engine.facts.figures import Figure
from engine.facts.known import TITLE, KnownNow
from engine.notices import Credit, Line

MAX_FIGURE_LENGTH = 60


def known_lines(known: KnownNow, clock: LocalClock) -> Iterator[str]:
    """The heading and each line, or nothing when nothing is known."""
    if known:
        yield f"<b>{TITLE}</b>"
        yield from (labelled(line.label, line.text, line.post, line.earlier, clock) for line in known.lines())


def entry_lines(entries: Sequence[Entry], clock: LocalClock) -> list[str]:
    """Each entry, with what denied or updated it unless that is among them."""
    shown = {entry.line.credit.post for entry in entries}
    return [
        quoted(line, clock)
        + (f"\n<i>Later:</i> {quoted(later, clock)}" if later and later.credit.post not in shown else "")
        for line, later in entries
    ]


def labelled(label: str, words: str, post: Post, earlier: Iterable[Figure], clock: LocalClock) -> str:
    line = f"• {label and f'<b>{label}</b> '}{cited(words, post, clock)}"
    before = ", ".join(link(text(figure.text, MAX_FIGURE_LENGTH), figure.post.link) for figure in earlier)
    return f"{line}\n<i>Earlier:</i> {before}" if before else line


def cited(words: str, post: Post, clock: LocalClock) -> str:
    """Words linked to their post, and the account whose post that is."""
    return quoted(Line(words, Credit.of(post)), clock)
