"""/headlines, /story and the More button"""

import re
from collections.abc import Sequence

from bot.call import Call
from bot.markup import Button, code, link, paginate, text
from bot.notices import render
from bot.wording import byline, quoted
from engine import DAY, HOUR, Credit, Fetched, Line, counted, parse_duration

TIMELINE_START, TIMELINE_END = 5, 35  # the developments shown of a story that has more

_MORE = re.compile(r"([0-9]{1,10}) ([0-9]{1,10})")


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
        dossier = await call.newsroom.story(await call.destination(), call.argument)
    clock, earliest = await call.clock(), dossier.earliest
    lines = [f"• {quoted(Line(each.text, Credit.of(each.lead)), clock)}" for each in dossier.timeline]
    if (skipped := len(lines) - TIMELINE_START - TIMELINE_END) > 0:
        lines[TIMELINE_START:-TIMELINE_END] = [f"<i>… {counted(skipped, 'more development')} …</i>"]
    opening = (
        f"<b>Story</b> {code(dossier.id)} · {counted(dossier.posts, 'post')}\n\n"
        f"<b>Earliest post collected</b>, which may not be the first of all:\n"
        f"{link(text(earliest.text), earliest.link)} — {byline(Credit.of(earliest), clock)}\n\n<b>Developments</b>"
    )
    await call.show(paginate([opening, *lines], [[Button("Mute", f"mute {dossier.id}")]], gap="\n"))


async def more(call: Call) -> None:
    """The stories come through the outbox, like those that they follow."""
    found = _MORE.fullmatch(call.argument) if call.is_pressed else None
    destination = await call.destination()
    if not found or not await call.newsroom.publish_more(destination, int(found[1]), int(found[2]), call.now):
        await call.say("There is nothing more from that time. /headlines shows the top stories now.")


def split_span(argument: str) -> tuple[str, float | None]:
    """`#flood 6h` is a query and a number of seconds."""
    *query, last = argument.split() or [""]
    span = parse_duration(last)
    return (" ".join(query), span) if span else (argument, None)


def fetch_problems(fetched: Sequence[Fetched]) -> str:
    problems = "; ".join(f"{each.source}: {each.problem}" for each in fetched if each.problem)
    return problems and f"⚠️ Not every source answered. {text(problems, 1000)}."


async def _show_headlines(call: Call, query: str, spans: list[float], period: str, *, is_new: bool = False) -> None:
    destination = await call.destination()
    async with call.working():
        answer = await call.newsroom.headlines(destination, query, spans, call.now, is_new=is_new)
    problems = fetch_problems(answer.fetched)
    if answer.bulletin.items:
        await call.show(render(answer.bulletin))
        await call.newsroom.shown(destination, answer, call.now)
        if problems:
            await call.say(problems)
    else:
        await call.say(f"No stories{f' for {code(query)}' * bool(query)} {period}.\n{problems}".strip())
