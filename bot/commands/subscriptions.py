"""/subscribe, /unsubscribe and /list"""

from bot.call import Call
from bot.commands.reading import preview
from bot.markup import Button, code, paginate, rows, text
from bot.wording import Clock, pace
from engine import Coverage, Destination, Query, TermRole

LONGEST_LABEL = 40

_READINGS = {
    TermRole.AUTHOR: "posts by {}",
    TermRole.HASHTAG: "the hashtag {}",
    TermRole.MENTION: "a mention of {}",
    TermRole.PHRASE: "the phrase {}",
    TermRole.WORD: "the word {}",
    TermRole.LANGUAGE: "the language {}",
}


async def subscribe(call: Call) -> None:
    if not call.argument:
        examples = ("/subscribe #ukraine", '/subscribe "rail strike", ferry -football', "/subscribe from:name")
        await call.show_examples("What would you like headlines for? For example:", *examples)
        return
    query, is_new = await call.newsroom.chats.subscribe(call.place, call.argument, call.now)
    if not is_new:
        await call.say(f"This chat already subscribes to {code(str(query))}.")
        return
    destination = await call.destination()
    lines = [
        f"Subscribed to {code(str(query))}.",
        f"It matches {_reading(query)}.",
        *(f"⚠️ {text(caution)}" for caution in query.cautions[:3]),
        _collected_by(call.newsroom.coverage(query)),
        f"Headlines come {pace(destination.preferences, call.newsroom.settings.slot)}, when there is something new.",
    ]
    await call.say("\n".join(lines))
    call.afterwards = preview


async def unsubscribe(call: Call) -> None:
    destination = await call.destination()
    if call.argument:
        which = int(call.argument) if call.is_pressed and call.argument.isdecimal() else call.argument
        ended = await call.newsroom.chats.unsubscribe(destination, which)
        await call.say(f"Unsubscribed from {code(ended.query)}.")
        return
    buttons = [Button(each.query[:LONGEST_LABEL], f"unsubscribe {each.id}") for each in destination.subscriptions]
    example = code(f"/unsubscribe {destination.subscriptions[0].query if buttons else '#ukraine'}")
    opening = "Which one? Press it, or name it" if buttons else "This chat has no subscriptions. To end one, name it"
    await call.say(f"{opening}, as in {example}", rows(buttons, 2))


async def show(call: Call) -> None:
    destination = await call.destination()
    lines = [f"• {code(subscription.query)}" for subscription in destination.subscriptions]
    heading = "<b>Subscriptions</b>" if lines else f"No subscriptions yet. Try {code('/subscribe #ukraine')}"
    await call.show(paginate([heading, *lines, *_mutes(destination, call.now)], gap="\n"))


def _mutes(destination: Destination, now: float) -> list[str]:
    lines = [f"• story {code(story)}" for story in sorted(destination.muted_stories)]
    lines += [f"• {code(f'@{author}')}" for author in sorted(destination.muted_authors)]
    if destination.muted_until > now:
        lines.append(f"• everything until {Clock(destination.preferences.tzinfo, now)(destination.muted_until)}")
    return ["\n<b>Muted</b>", *lines] if lines else []


def _reading(query: Query) -> str:
    """`the word “flood” and the hashtag “kesh”, without the word “football”; or …`"""
    readings = []
    for alternative in query.alternatives:
        wanted, unwanted = (
            [_READINGS[term.role].format(f"“{term.value}{'…' * term.text.endswith('*')}”") for term in terms]
            for terms in (alternative.required, alternative.excluded)
        )
        readings.append(" and ".join(wanted) + f", without {' or '.join(unwanted)}" * bool(unwanted))
    return text("; or ".join(readings), 2000)


def _collected_by(coverage: list[Coverage]) -> str:
    if not coverage:
        return "⚠️ None of this bot's sources can collect it, so nothing will arrive until one is added."
    names = (each.source + " (words only as hashtags)" * each.hashtags_only for each in coverage)
    return f"Collected from {text(', '.join(names), 1000)}."
