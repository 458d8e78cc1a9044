"""The commands that ask for news now: /headlines, /summarize, /search and the More button."""

import re
from collections.abc import Iterator, Sequence

from bot.call import Call
from bot.known import entry_lines, known_lines, labelled
from bot.markup import Button, code, paginate, rows, text
from bot.messages import BUTTONS_PER_ROW, render
from engine import Summary
from engine.alerts.wording import LocalClock
from engine.status import Fetched
from engine.summaries.models import CLOUD_WORDS, FURTHER
from engine.text.display import counted
from engine.times import DAY, HOUR, parse_duration

_MORE = re.compile(r"([0-9]{1,10}) ([0-9]{1,10})")

KEYPHRASES = 12


async def headlines(call: Call) -> None:
    query, span = split_span(call.argument)
    await _show_headlines(call, query, [span] if span else [HOUR, DAY], "in that time" if span else "in the last day")


async def preview(call: Call) -> None:
    await _show_headlines(call, call.argument, [DAY], "in the last day", is_new=True)


async def search(call: Call) -> None:
    query, span = split_span(call.argument)
    if not query:
        await call.show_examples("What should be searched for? For example:", "/search ferry", "/search from:name 6h")
        return
    async with call.working():
        found = await call.alerts.search(await call.destination(), query, span, call.now)
    if not found:
        await call.say(f"No stored post matches {code(query)}. {code(f'/subscribe {query}')} collects it from now on.")
        return
    lines = entry_lines([each.entry for each in found], await call.clock())
    blocks = [f"<b>{rank}.</b> {line}" for rank, line in enumerate(lines, 1)]
    opens = [Button(f"Open {rank}", f"open {each.story}") for rank, each in enumerate(found, 1) if each.story]
    await call.show(paginate([f"<b>Newest posts for</b> {code(query)}", *blocks], rows(opens, BUTTONS_PER_ROW)))


async def more(call: Call) -> None:
    """The stories come through the outbox, like those that they follow."""
    found = _MORE.fullmatch(call.argument) if call.is_pressed else None
    destination = await call.destination()
    if not found or not await call.alerts.publish_more(destination, int(found[1]), int(found[2]), call.now):
        await call.say("There is nothing more from that time. /headlines shows the top stories now.")


def split_span(argument: str) -> tuple[str, float | None]:
    """Split an argument such as `#flood 6h` into a query and a number of seconds."""
    *query, last = argument.split() or [""]
    span = parse_duration(last)
    return (" ".join(query), span) if span else (argument, None)


def fetch_problems(fetched: Sequence[Fetched]) -> str:
    problems = "; ".join(f"{each.source}: {each.problem}" for each in fetched if each.problem)
    return problems and f"⚠️ Not every source answered. {text(problems, 1000)}."


async def _show_headlines(call: Call, query: str, spans: list[float], period: str, *, is_new: bool = False) -> None:
    destination = await call.destination()
    async with call.working():
        answer = await call.alerts.headlines(destination, query, spans, call.now, is_new=is_new)
    problems = fetch_problems(answer.fetched)
    if answer.bulletin.items:
        await call.show(render(answer.bulletin))
        await call.alerts.shown(destination, answer, call.now)
        if problems:
            await call.say(problems)
    else:
        subject = f" for {code(query)}" if query else ""
        await call.say(f"No stories{subject} {period}.\n{problems}".strip())


async def summarize(call: Call) -> None:
    query, span = split_span(call.argument)
    if not query:
        await call.show_examples(
            "What should be summarized? For example:",
            "/summarize #ukraine",
            "/summarize flood 6h",
            "/summarize k3f9x2m7qa",
        )
        return
    async with call.working():
        summary = await call.alerts.summary(await call.destination(), query, span, CLOUD_WORDS, call.now)
        await _show_summary(call, summary)


async def story_summary(call: Call) -> None:
    """The Summary button, whose argument is never a query."""
    async with call.working():
        await _show_summary(call, await call.alerts.story_summary(await call.destination(), call.argument, CLOUD_WORDS))


async def _show_summary(call: Call, summary: Summary) -> None:
    back = [[Button("Open the story", f"open {summary.story}")]] if summary.story else []
    await call.show(paginate([*_summary_blocks(summary, await call.clock()), fetch_problems(summary.fetched)], back))
    if summary.keywords:
        await call.sender.reply_with_picture(call.place, await call.alerts.word_cloud(summary.keywords))


def _summary_blocks(summary: Summary, clock: LocalClock) -> Iterator[str]:
    if summary.story and not summary.posts:
        yield f"Story {code(summary.story)} has no posts in that time. Try a longer one, or none."
        return
    if not summary.posts:
        nearby = ", ".join(code(tag.text) for tag in summary.nearby)
        yield f"No posts match {code(summary.query)}. Try {nearby or 'fewer words or a longer time'}."
        if not summary.fetched:  # the same words whatever the reason, since one reason is a secret of the owner's
            yield f"Only stored posts were read. {code(f'/subscribe {summary.query}')} collects it from now on."
        return
    facts = [counted(summary.posts, "post"), counted(summary.authors, "author"), counted(summary.reposts, "repost")]
    if summary.first_at and summary.last_at:
        facts.append(clock.span(summary.first_at, summary.last_at))
    subject = f"story {code(summary.story)}" if summary.story else code(summary.query)
    yield f"<b>Summary of</b> {subject}\n<i>{' · '.join(facts)}</i>"
    yield text(summary.note or "")
    yield from known_lines(summary.known, clock)
    if summary.known and summary.further:
        yield f"<b>{FURTHER}</b>"
    yield from (labelled(point.role.label, point.text, point.post, point.earlier, clock) for point in summary.further)
    if summary.keywords:
        yield f"<b>Keyphrases:</b> {text(', '.join(keyword.text for keyword in summary.keywords[:KEYPHRASES]))}"
