"""A summary of a story, hashtag or query, beside its keyphrases drawn by weight."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Static

from engine import Summary
from engine.browse.browser import Browser
from engine.browse.pages import ListedStory
from engine.browse.scope import Scope
from engine.summaries.models import FURTHER, Point
from engine.summaries.summarize import SUMMARY_METHODS
from engine.text.display import counted, one_line
from tui.app.brief import BriefRows, known_rows, point_row
from tui.app.context import AppContext, job, with_keys
from tui.app.drawing import MUTED, NAME, backdated_flag, dotted, heading, plain, spark, stacked
from tui.app.post_rows import SearchFor
from tui.app.rows import Row, Rows
from tui.app.story_pane import Shown
from tui.formatting import clock, source_name

SENTENCES = 8
BAR_CELLS = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"


class WeightedPhrase(NamedTuple):
    """A keyphrase or hashtag, and the length of its bar."""

    text: str
    weight: float  # 1 for the heaviest of its kind
    title: str = ""  # of the kind that it begins


class PhraseList(Rows[WeightedPhrase]):
    """Phrases with bars. Choosing one searches for it."""

    def draw(self, item: WeightedPhrase) -> Row:
        whole, part = divmod(max(round(item.weight * BAR_CELLS * 8), 1), 8)
        bar = Content.styled(("█" * whole + _EIGHTHS[part]).ljust(BAR_CELLS + 1), NAME)
        return Row(plain(item.text, "bold" if item.weight >= 0.5 else ""), bar, heading=heading(item.title))

    def action_choose(self) -> None:
        if self.current:
            self.post_message(SearchFor(self.current.text))

    def on_click(self, event: events.Click) -> None:
        event.chain = 2  # one click is enough to choose


class SummaryScreen(Screen[None]):
    """A summary beside its keyphrases."""

    AUTO_FOCUS = "#phrases"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Back", id="close"),
        Binding(
            "w", "next_method", "Method", tooltip="Switch between the default summary and the paper's", id="method"
        ),
        Binding(
            "F", "fetch", "Fetch", show=False, tooltip="Ask the sources for the query, whatever its words", id="fetch"
        ),
        Binding("right,l", "app.focus_next", "Next pane", show=False, priority=True, id="next_pane"),
        Binding("left,h", "app.focus_previous", "Previous pane", show=False, priority=True, id="previous_pane"),
    ]

    def __init__(self, context: AppContext, subject: Shown) -> None:
        super().__init__()
        self._app_context, self._subject = context, subject
        self.method = SUMMARY_METHODS[0]
        self.summary: Summary | None = None
        self.points, self.phrases = BriefRows("points"), PhraseList("phrases")
        self._about = Static(id="about")
        self._fetched: list[str] | None = None  # what went wrong with fetching, once that has been tried

    def compose(self) -> ComposeResult:
        yield self._about
        with Horizontal():
            yield self.points
            yield self.phrases
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.phrases.border_title = "Keyphrases"
        self.phrases.border_subtitle = Content(with_keys(self, "{choose} searches"))
        self._summarize()

    def action_next_method(self) -> None:
        self.method = SUMMARY_METHODS[(SUMMARY_METHODS.index(self.method) + 1) % len(SUMMARY_METHODS)]
        self._summarize()

    def action_fetch(self) -> None:
        self._fetched = None
        self._summarize(is_fetch_asked_for=True)

    @job("summary")
    async def _summarize(self, *, is_fetch_asked_for: bool = False) -> None:
        subject, method, thread = self._subject, self.method, self._app_context.summaries
        title = plain(f"Story {subject.id}" if isinstance(subject, ListedStory) else str(subject.query), "bold")
        self._about.update(title := title or plain("All posts", "bold"))
        self.points.border_title = f"Summary · {method}"
        self.phrases.show(())
        if self._fetched is None and isinstance(subject, Scope) and not self._app_context.archive:
            self.points.show((), "Asking the sources for recent posts…")
            hint = with_keys(self, "{fetch} asks them.")
            self._fetched = await thread.read(lambda browser: _fetch(browser, subject, is_fetch_asked_for, hint))
        self.points.show((), "Summarizing…")
        self.summary = summary = await thread.read(lambda browser: browser.summarize(subject, SENTENCES, method))
        cautions = [plain(text, "$text-warning") for text in [summary.note or "", *(self._fetched or ())]]
        self._about.update(stacked(title, _numbers(summary), *cautions))
        passages = known_rows(summary.known.lines(), summary.first_at, spaced=True) + [
            point_row(point, FURTHER if summary.known and n == 0 else "", _source(point, summary.first_at))
            for n, point in enumerate(summary.further)
        ]
        self.points.show(passages, "Nothing to summarize.")
        self.phrases.show(
            [
                *_weighed(summary.keywords, ""),
                *_weighed(summary.hashtags, "Hashtags"),
                *_weighed(summary.nearby, "Try instead"),
            ],
            "None.",
        )


def _fetch(browser: Browser, scope: Scope, is_asked_for: bool, hint: str) -> list[str]:
    """Ask the sources for a query that nobody watches. Returns a line for each that failed or was not asked."""
    asked = browser.wire.fetch_if_needed(scope.query, scope.period, always=is_asked_for and bool(scope.query))
    if caution := asked.caution(hint):
        return [caution]
    return [f"{each.source}: {each.problem}" for each in asked.fetched if each.problem]


def _weighed(phrases: Sequence[tuple[str, float]], title: str) -> Iterator[WeightedPhrase]:
    heaviest = max((weight for _, weight in phrases), default=0) or 1
    for n, (text, weight) in enumerate(phrases):
        yield WeightedPhrase(text, weight / heaviest, title if n == 0 else "")


def _numbers(summary: Summary) -> Content:
    first, last = summary.first_at, summary.last_at
    return dotted(
        counted(summary.posts, "post"),
        counted(summary.authors, "author") if summary.has_authors else "authors unknown",
        f"{clock(first)} to {clock(last, first)}" if first and last else "",
        spark(summary.volume.posts) if summary.volume else "",
    )


def _source(point: Point, day: datetime | None) -> Content:
    post = point.post
    return dotted(
        plain(source_name(post) or f"post {post.id}", NAME),
        clock(post.created_at, day) if post.created_at else "",
        backdated_flag(post),
        (counted(point.accounts, "account") if point.accounts > 1 else ""),
        plain(f"earlier: {', '.join(one_line(f.text) for f in point.earlier)}", MUTED) if point.earlier else "",
    )
