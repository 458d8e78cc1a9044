"""/pace: how often one subscription is told, and whether it gets every match."""

import re
from contextlib import suppress

from bot.call import Call
from bot.formatting import pace as pace_in_words
from bot.markup import Button, Keyboard, code, rows
from engine import InputError, QueryError
from engine.alerts.destinations import Destination
from engine.telling.reader import Subscription

MAX_LABEL_LENGTH = 40
MOST_CHOICE_WORDS = 3  # as in `daily 07:00 all`

_PACES = {"At once": "now", "Each slot": "slot", "Hourly": "hourly", "Daily": "daily"}
_CHOICES = re.compile(r"(?: (?:(?P<pace>now|at once|slot|hourly|daily(?: \d\S*)?|default)|(?P<matches>all|news))){0,2}")
_EXAMPLES = ("/pace from:name now all", "/pace #ukraine daily 07:00", "/pace #ukraine default news")


async def pace(call: Call) -> None:
    chats, destination = call.alerts.chats, await call.destination()
    if not call.argument:
        buttons = [Button(each.query[:MAX_LABEL_LENGTH], f"pace {each.id}") for each in destination.subscriptions]
        question = "Which subscription? Press it, or type:" if buttons else "After /subscribe, set its pace like this:"
        await call.say("\n".join([question, *map(code, _EXAMPLES)]), rows(buttons, 2))
        return
    subscription, rest = _subscription(call, destination)
    if not (found := _CHOICES.fullmatch("".join(f" {word}" for word in rest).lower())):
        raise InputError(
            f"'{' '.join(rest)[:40]}' is not a pace; use now, slot, hourly, daily or default, and all or news."
        )
    chosen, matches = found["pace"], found["matches"]
    if chosen:
        await chats.set_pace(destination, subscription, None if chosen == "default" else chosen)
    if matches:
        await chats.set_every_match(subscription, matches == "all")
    destination = await call.destination()
    subscription = destination.subscription(subscription.id)
    said = f"{code(subscription.query)}: {described(call, destination, subscription)}."
    await call.say(f"Saved. {said}" if chosen or matches else said, keyboard(subscription))


def _subscription(call: Call, destination: Destination) -> tuple[Subscription, list[str]]:
    """The subscription that the argument begins with, and the words after it. A query may itself end in `news`."""
    words = call.argument.split()
    if call.is_pressed and words[0].isdecimal():
        return destination.subscription(int(words[0])), words[1:]
    lengths = range(len(words), max(len(words) - MOST_CHOICE_WORDS - 1, 0), -1)
    for length in lengths:
        with suppress(InputError, QueryError):
            return destination.subscription(" ".join(words[:length])), words[length:]
    raise InputError("That names none of this chat's subscriptions; /pace by itself has a button for each.")


def described(call: Call, destination: Destination, subscription: Subscription) -> str:
    """As in `every match, at once`."""
    when = pace_in_words(destination.preferences_for(subscription), call.alerts.settings.slot)
    return f"{'every match' if subscription.every_match else 'news'}, {when}"


def keyboard(subscription: Subscription) -> Keyboard:
    others = {"News only": "news"} if subscription.every_match else {"Every match": "all"}
    others |= {"The chat's pace": "default"} if subscription.own_pace else {}
    return [
        [Button(label, f"pace {subscription.id} {word}") for label, word in row.items()] for row in (_PACES, others)
    ]
