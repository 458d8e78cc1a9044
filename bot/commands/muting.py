"""/mute and /unmute"""

from bot.call import Call
from bot.markup import Button, code
from engine import parse_duration

_EXAMPLES = ("k3f9x2m7qa", "@name")


async def mute(call: Call) -> None:
    chats, destination, what = call.newsroom.chats, await call.destination(), call.argument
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
        story = await chats.mute_story(destination, what)
        await call.say(f"Muted story {code(story)}.", [[Button("Unmute", f"unmute {story}")]])


async def unmute(call: Call) -> None:
    chats, destination, what = call.newsroom.chats, await call.destination(), call.argument
    if what.lower() == "all" or (not what and destination.muted_until > call.now):
        await chats.unmute_all(destination)
        kept = destination.muted_stories or destination.muted_authors
        await call.say("Headlines are back on." + " /list shows the stories and authors that stay muted." * bool(kept))
    elif not what:
        examples = (f"/unmute {example}" for example in _EXAMPLES)
        await call.show_examples("Unmute a story or an author; /list shows what is muted. For example:", *examples)
    else:
        await (chats.unmute_author if _names_author(what) else chats.unmute_story)(destination, what)
        await call.say(f"Unmuted {code(what)}.")


def _names_author(what: str) -> bool:
    return what.lower().startswith(("@", "from:"))
