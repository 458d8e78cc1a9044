"""The commands that ask for news now: /headlines, /summarize, /story and the More button."""

import re
from collections.abc import Iterator, Sequence

from bot.call import Call
from bot.known import cited, known_lines, labelled
from bot.markup import Button, code, paginate, text
from bot.messages import render
from engine import Summary
from engine.alerts.wording import LocalClock
from engine.status import Fetched
from engine.summaries.models import CLOUD_WORDS, FURTHER
from engine.text.display import counted
from engine.times import DAY, HOUR, parse_duration

TIMELINE_START, TIMELINE_END = 5, 35  # the developments shown of a story that has more

_MORE = re.compile(r"([0-9]{1,10}) ([0-9]{1,10})")

KEYPHRASES = 12


async def headlines(call: Call) -> None:
    query, span = split_span(call.argument)
    await _show_headlines(call, query, [span] if span else [HOUR, DAY], "in that time" if span else "in the last day")


async def preview(call: Call) -> None:
    await _show_headlines(call, call.argument, [DAY], "in the last day", is_new=True)


async def story(call: Call) -> None:
    if not call.argument:
        await call.show_examples("Which story? Its id is under its headline. For example:", "/story k3f9x2m7qa")
        return
    async with call.working():
        dossier = await call.alerts.story(await call.destination(), call.argument)
    clock, earliest = await call.clock(), dossier.earliest
    lines = [f"• {cited(each.text, each.lead, clock)}" for each in dossier.timeline]
    if (skipped := len(lines) - TIMELINE_START - TIMELINE_END) > 0:
        lines[TIMELINE_START:-TIMELINE_END] = [f"<i>… {counted(skipped, 'more development')} …</i>"]
    title = f"<b>Story</b> {code(dossier.id)} · {counted(dossier.posts, 'post')}"
    known = list(known_lines(dossier.known, clock))
    known[:1] = [f"\n{heading}" for heading in known[:1]]
    beginning = (
        f"\n<b>Earliest post collected</b>, which may not be the first of all:\n"
        f"{cited(earliest.text, earliest, clock)}\n\n<b>Developments</b>"
    )
    await call.show(paginate([title, *known, beginning, *lines], [[Button("Mute", f"mute {dossier.id}")]], gap="\n"))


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
            "What should be summarized? For example:", "/summarize #ukraine", "/summarize flood 6h"
        )
        return
    async with call.working():
        summary = await call.alerts.summary(await call.destination(), query, span, CLOUD_WORDS, call.now)
        await call.show(paginate([*_summary_blocks(summary, await call.clock()), fetch_problems(summary.fetched)]))
        if summary.keywords:
            cloud = await call.alerts.word_cloud(summary.keywords)
            await call.sender.reply_with_picture(call.place, cloud)


def _summary_blocks(summary: Summary, clock: LocalClock) -> Iterator[str]:
    if not summary.posts:
        nearby = ", ".join(code(tag.text) for tag in summary.nearby)
        yield f"No posts match {code(summary.query)}. Try {nearby or 'fewer words or a longer time'}."
        if not summary.fetched:  # the same words whatever the reason, since one reason is a secret of the owner's
            yield f"Only stored posts were read. {code(f'/subscribe {summary.query}')} collects it from now on."
        return
    facts = [counted(summary.posts, "post"), counted(summary.authors, "author"), counted(summary.reposts, "repost")]
    if summary.first_at and summary.last_at:
        facts.append(clock.span(summary.first_at, summary.last_at))
    yield f"<b>Summary of</b> {code(summary.query)}\n<i>{' · '.join(facts)}</i>"
    yield text(summary.note or "")
    yield from known_lines(summary.known, clock)
    if summary.known and summary.further:
        yield f"<b>{FURTHER}</b>"
    yield from (labelled(point.role.label, point.text, point.post, point.earlier, clock) for point in summary.further)
    if summary.keywords:
        yield f"<b>Keyphrases:</b> {text(', '.join(keyword.text for keyword in summary.keywords[:KEYPHRASES]))}"
