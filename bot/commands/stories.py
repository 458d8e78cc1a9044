"""One story: what a tap on it opens, the parts behind that message's buttons, and /story, /follow and /unfollow."""

from collections.abc import Callable
from typing import TypeVar

from bot.call import Call
from bot.known import entry_lines, known_lines
from bot.markup import Button, Keyboard, code, paginate, rows, text
from engine.alerts.destinations import Destination
from engine.alerts.story_answers import Entry, StoryCard, StoryReader
from engine.alerts.wording import LocalClock
from engine.text.display import counted
from engine.times import UNDATED

T = TypeVar("T")

TIMELINE_START, TIMELINE_END = 5, 35  # the developments shown of a story that has more

_EXAMPLE = "k3f9x2m7qa"
_MAY_NOT_BE_FIRST = "which may not be the first of all"


async def open_story(call: Call) -> None:
    _, card = await _read(call, StoryReader.card)
    await _show_card(call, card, [])


async def story(call: Call) -> None:
    if not call.argument:
        await call.show_examples("Which story? Its id is under its headline. For example:", f"/story {_EXAMPLE}")
        return
    _, (card, earliest, entries) = await _read(call, StoryReader.everything)
    clock = await call.clock()
    beginning = [f"\n<b>Earliest post collected</b>, {_MAY_NOT_BE_FIRST}:", *entry_lines([earliest], clock)]
    await _show_card(call, card, [*beginning, "\n<b>Developments</b>", *_timeline(entries, clock)])


async def timeline(call: Call) -> None:
    story, entries = await _read(call, StoryReader.timeline)
    await _show_part(call, story, f"<b>Timeline of</b> {code(story)}", _timeline(entries, await call.clock()))


async def first(call: Call) -> None:
    story, entries = await _read(call, StoryReader.first)
    heading = f"<b>Who was first on</b> {code(story)}\n<i>The earliest posts collected, {_MAY_NOT_BE_FIRST}.</i>"
    await _show_part(call, story, heading, [f"• {line}" for line in entry_lines(entries, await call.clock())])


async def languages(call: Call) -> None:
    story, entries = await _read(call, StoryReader.languages)
    lines = entry_lines(list(entries.values()), await call.clock())
    named = [f"<b>{text(language)}</b> {line}" for language, line in zip(entries, lines, strict=True)]
    await _show_part(call, story, f"<b>Story</b> {code(story)} <b>in each of its languages</b>", named)


async def follow(call: Call) -> None:
    if not call.argument:
        await call.show_examples("Open a story and press Follow, or name it by its id:", f"/follow {_EXAMPLE}")
        return
    destination, imports = await call.destination(), await call.sees_imports()
    story = await call.alerts.chats.follow(destination, call.argument, call.now, imports=imports)
    held = "" if destination.is_listening(call.now) else " This chat is quiet now, so they wait until that is over."
    await call.say(
        f"Following story {code(story)}: each new fact comes at once.{held}",
        [[Button("Unfollow", f"unfollow {story}")]],
    )


async def unfollow(call: Call) -> None:
    destination = await call.destination()
    if call.argument:
        await call.alerts.chats.unfollow(destination, call.argument)
        await call.say(f"No longer following story {code(call.argument)}.")
        return
    buttons = [Button(story, f"unfollow {story}") for story in destination.followed_stories]
    opening = "Which one? Press it, or name it" if buttons else "This chat follows no story. To stop, name one"
    await call.say(f"{opening}, as in {code(f'/unfollow {_EXAMPLE}')}", rows(buttons, 2))


async def _read(call: Call, part: Callable[[StoryReader], T]) -> tuple[str, T]:
    async with call.working():
        return await call.alerts.story(await call.destination(), call.argument, part)


async def _show_card(call: Call, card: StoryCard, more: list[str]) -> None:
    destination, clock = await call.destination(), await call.clock()
    latest = f", the latest {clock(card.latest_at)}" if card.latest_at > UNDATED else ""
    lines = [*entry_lines([card.headline] if card.headline else [], clock), *known_lines(card.known, clock)]
    lines[0] = f"\n{lines[0]}"
    title = f"<b>Story</b> {code(card.id)} · {counted(card.posts, 'post')}{latest}"
    await call.show(paginate([title, *lines, *more], _keyboard(card, destination), gap="\n"))
    await call.alerts.shown(destination, card, call.now)


async def _show_part(call: Call, story: str, heading: str, lines: list[str]) -> None:
    await call.show(paginate([f"{heading}\n", *lines], [[Button("Open the story", f"open {story}")]], gap="\n"))


def _keyboard(card: StoryCard, destination: Destination) -> Keyboard:
    parts = {"Timeline": "timeline", "Summary": "summary", "Who was first": "first"}
    translated = {f"Languages: {', '.join(card.languages)}": "languages"} if len(card.languages) > 1 else {}
    marks = {"Unfollow": "unfollow"} if card.id in destination.followed_stories else {"Follow": "follow"}
    marks = marks if card.can_grow else {}
    marks |= {"Unmute": "unmute"} if card.id in destination.muted_stories else {"Mute": "mute"}
    return [
        [Button(label, f"{command} {card.id}") for label, command in row.items()]
        for row in (parts, translated, marks)
        if row
    ]


def _timeline(entries: list[Entry], clock: LocalClock) -> list[str]:
    skipped = len(entries) - TIMELINE_START - TIMELINE_END
    shown = entries[:TIMELINE_START] + entries[-TIMELINE_END:] if skipped > 0 else entries
    lines = [f"• {line}" for line in entry_lines(shown, clock)]
    if skipped > 0:
        lines.insert(TIMELINE_START, f"<i>… {counted(skipped, 'more development')} …</i>")
    return lines
