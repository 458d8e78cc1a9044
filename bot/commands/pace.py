"""/pace: how often one subscription is told, and whether it gets every match."""

import re

from bot.call import Call
from bot.formatting import pace as pace_in_words
from bot.markup import Button, Keyboard, code, rows
from engine.alerts.destinations import Destination
from engine.telling.reader import Subscription

MAX_LABEL_LENGTH = 40

_PACES = {"At once": "now", "Each slot": "slot", "Hourly": "hourly", "Daily": "daily"}
_CHOICES = re.compile(
    r"(?P<query>.+?)(?:\s+(?P<pace>now|at once|slot|hourly|daily(?:\s+\d\S*)?|default))?(?:\s+(?P<matches>all|news))?",
    re.IGNORECASE | re.DOTALL,
)
_EXAMPLES = ("/pace from:name now all", "/pace #ukraine daily 07:00", "/pace #ukraine default news")


async def pace(call: Call) -> None:
    chats, destination = call.alerts.chats, await call.destination()
    if not (found := _CHOICES.fullmatch(call.argument)):
        buttons = [Button(each.query[:MAX_LABEL_LENGTH], f"pace {each.id}") for each in destination.subscriptions]
        question = "Which subscription? Press it, or type:" if buttons else "After /subscribe, set its pace like this:"
        await call.say("\n".join([question, *map(code, _EXAMPLES)]), rows(buttons, 2))
        return
    which, chosen, matches = found["query"], (found["pace"] or "").lower(), (found["matches"] or "").lower()
    if not call.is_pressed and any(each.query == call.argument for each in destination.subscriptions):
        which, chosen, matches = call.argument, "", ""  # a query that ends in one of those words
    subscription = destination.subscription(int(which) if call.is_pressed and which.isdecimal() else which)
    if chosen:
        await chats.set_pace(destination, subscription, None if chosen == "default" else chosen)
    if matches:
        await chats.set_every_match(subscription, matches == "all")
    destination = await call.destination()
    subscription = destination.subscription(subscription.id)
    said = f"{code(subscription.query)}: {described(call, destination, subscription)}."
    await call.say(f"Saved. {said}" if chosen or matches else said, keyboard(subscription))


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
