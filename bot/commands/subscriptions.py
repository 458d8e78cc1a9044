"""The commands that change what a chat is sent: /subscribe, /unsubscribe, /list, /mute and /unmute."""

from bot.call import Call
from bot.commands.answers import preview
from bot.commands.pace import MAX_LABEL_LENGTH, described, keyboard
from bot.formatting import pace
from bot.markup import Button, code, paginate, rows, text
from engine import Query
from engine.alerts.destinations import Destination
from engine.alerts.outages import CollectingSource
from engine.alerts.wording import LocalClock
from engine.query import TermRole
from engine.times import parse_duration

MAX_REMINDER_LENGTH = 80

_READINGS = {
    TermRole.AUTHOR: "posts by {}",
    TermRole.HASHTAG: "the hashtag {}",
    TermRole.MENTION: "a mention of {}",
    TermRole.PHRASE: "the phrase {}",
    TermRole.WORD: "the word {}",
    TermRole.LANGUAGE: "the language {}",
}

_EXAMPLES = ("k3f9x2m7qa", "@name")


async def subscribe(call: Call) -> None:
    if not call.argument:
        examples = ("/subscribe #ukraine", '/subscribe "rail strike", ferry -football', "/subscribe from:name")
        await call.show_examples("What would you like headlines for? For example:", *examples)
        return
    query, is_new = await call.alerts.chats.subscribe(call.place, call.argument, call.now)
    if not is_new:
        await call.say(f"This chat already subscribes to {code(str(query))}.")
        return
    destination = await call.destination()
    lines = [
        f"Subscribed to {code(str(query))}.",
        f"It matches {_reading(query)}.",
        *(f"⚠️ {text(caution)}" for caution in query.cautions[:3]),
        _collected_by(await call.alerts.coverage(query)),
        f"Headlines come {pace(destination.preferences, call.alerts.settings.slot)}, when there is something new.",
    ]
    await call.say("\n".join(lines), keyboard(destination.subscription(str(query))))
    call.afterwards = preview


async def unsubscribe(call: Call) -> None:
    destination = await call.destination()
    if call.argument:
        which = int(call.argument) if call.is_pressed and call.argument.isdecimal() else call.argument
        ended = await call.alerts.chats.unsubscribe(destination, which)
        await call.say(f"Unsubscribed from {code(ended.query)}.")
        return
    buttons = [Button(each.query[:MAX_LABEL_LENGTH], f"unsubscribe {each.id}") for each in destination.subscriptions]
    example = code(f"/unsubscribe {destination.subscriptions[0].query if buttons else '#ukraine'}")
    opening = "Which one? Press it, or name it" if buttons else "This chat has no subscriptions. To end one, name it"
    await call.say(f"{opening}, as in {example}", rows(buttons, 2))


async def show(call: Call) -> None:
    destination = await call.destination()
    lines = [f"• {code(each.query)} – {described(call, destination, each)}" for each in destination.subscriptions]
    heading = "<b>Subscriptions</b>" if lines else f"No subscriptions yet. Try {code('/subscribe #ukraine')}"
    followed = list(enumerate(destination.followed_stories, 1))
    if followed:
        told = await call.alerts.chats.last_told(destination)
        lines.append("\n<b>Following</b>")
        lines += (f"{n}. {code(story)} {text(told.get(story, ''), MAX_REMINDER_LENGTH)}" for n, story in followed)
    buttons = [
        Button(f"{verb} {n}", f"{verb.lower()} {story}") for n, story in followed for verb in ("Open", "Unfollow")
    ]
    await call.show(paginate([heading, *lines, *_mutes(destination, call.now)], rows(buttons, 4), gap="\n"))


def _mutes(destination: Destination, now: float) -> list[str]:
    lines = [f"• story {code(story)}" for story in sorted(destination.muted_stories)]
    lines += [f"• {code(f'@{author}')}" for author in sorted(destination.muted_authors)]
    if destination.muted_until > now:
        lines.append(f"• everything until {LocalClock(destination.preferences.tzinfo, now)(destination.muted_until)}")
    return ["\n<b>Muted</b>", *lines] if lines else []


def _reading(query: Query) -> str:
    """Say a query in words: `the word “flood” and the hashtag “kesh”, without the word “football”; or …`."""
    readings = []
    for alternative in query.alternatives:
        wanted, unwanted = (
            [_READINGS[term.role].format(f"“{term.value}{'…' if term.text.endswith('*') else ''}”") for term in terms]
            for terms in (alternative.required, alternative.excluded)
        )
        readings.append(" and ".join(wanted) + (f", without {' or '.join(unwanted)}" if unwanted else ""))
    return text("; or ".join(readings), 2000)


def _collected_by(coverage: list[CollectingSource]) -> str:
    if not coverage:
        return "⚠️ None of this bot's sources can collect it, so nothing will arrive until one is added."
    names = (each.source + (" (words only as hashtags)" if each.hashtags_only else "") for each in coverage)
    return f"Collected from {text(', '.join(names), 1000)}."


async def mute(call: Call) -> None:
    chats, destination, what = call.alerts.chats, await call.destination(), call.argument
    if not what:
        examples = (f"/mute {example}" for example in (*_EXAMPLES, "2h"))
        await call.show_examples("Mute a story by its id, an author, or everything for a while:", *examples)
    elif (seconds := parse_duration(what.lower().removeprefix("all").strip().removeprefix("for"))) is not None:
        until = (await call.clock())(await chats.mute_all(destination, seconds, call.now))
        await call.say(f"Muted until {until}. What happens meanwhile comes then.", [[Button("Unmute", "unmute all")]])
    elif _names_author(what):
        handle = await chats.mute_author(destination, what)
        await call.say(f"Muted {code(f'@{handle}')}. To undo it: {code(f'/unmute @{handle}')}")
    else:
        story = await chats.mute_story(destination, what, imports=await call.sees_imports())
        await call.say(f"Muted story {code(story)}.", [[Button("Unmute", f"unmute {story}")]])


async def unmute(call: Call) -> None:
    chats, destination, what = call.alerts.chats, await call.destination(), call.argument
    if what.lower() == "all" or (not what and destination.muted_until > call.now):
        await chats.unmute_all(destination)
        kept = destination.muted_stories or destination.muted_authors
        await call.say(
            "Headlines are back on." + (" /list shows the stories and authors that stay muted." if kept else "")
        )
    elif not what:
        examples = (f"/unmute {example}" for example in _EXAMPLES)
        await call.show_examples("Unmute a story or an author; /list shows what is muted. For example:", *examples)
    else:
        await (chats.unmute_author if _names_author(what) else chats.unmute_story)(destination, what)
        await call.say(f"Unmuted {code(what)}.")


def _names_author(what: str) -> bool:
    return what.lower().startswith(("@", "from:"))
