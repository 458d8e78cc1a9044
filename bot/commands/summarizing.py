"""/summarize"""

from collections.abc import Iterator

from bot.call import Call
from bot.commands.reading import fetch_problems, split_span
from bot.markup import code, link, paginate, text
from bot.wording import Clock, quoted
from engine import CLOUD_WORDS, Credit, Line, Point, Summary, counted

KEYPHRASES = 12
LONGEST_FIGURE = 60


async def summarize(call: Call) -> None:
    query, span = split_span(call.argument)
    if not query:
        await call.show_examples(
            "What should be summarized? For example:", "/summarize #ukraine", "/summarize flood 6h"
        )
        return
    async with call.working():
        summary = await call.newsroom.summary(await call.destination(), query, span, CLOUD_WORDS, call.now)
        await call.show(paginate([*_blocks(summary, await call.clock()), fetch_problems(summary.fetched)]))
        if summary.keywords:
            cloud = await call.newsroom.word_cloud(summary.keywords)
            await call.courier.reply_with_picture(call.place, cloud.png)


def _blocks(summary: Summary, clock: Clock) -> Iterator[str]:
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
    yield from (_point(point, clock) for point in summary.sentences)
    if summary.keywords:
        yield f"<b>Keyphrases:</b> {text(', '.join(keyword.text for keyword in summary.keywords[:KEYPHRASES]))}"


def _point(point: Point, clock: Clock) -> str:
    label = point.role.label and f"<b>{point.role.label}</b> "
    line = f"• {label}{quoted(Line(point.text, Credit.of(point.post)), clock)}"
    earlier = ", ".join(link(text(figure.text, LONGEST_FIGURE), figure.post.link) for figure in point.earlier)
    return f"{line}\n<i>Earlier:</i> {earlier}" if earlier else line
