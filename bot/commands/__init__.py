"""Every command, and who may use it."""

from bot.call import Call, Command, Needs
from bot.commands import answers, people, preferences, sources, status, subscriptions
from bot.markup import code

_QUERIES = (
    f"<b>Queries</b>\n{code('flood')} a word in any form · {code('#flood')} only the hashtag · "
    f"{code('flood kesh')} both · {code('flood, storm')} either · {code('flood -football')} without · "
    f"""{code('"storm surge"')} a phrase · {code("from:name")} an account · {code("lang:fr")} a language"""
)
_CAVEAT = "Every headline is the words of one post, a tap away. Nothing is verified."


async def _help(call: Call) -> None:
    is_owner = call.user and call.alerts.access.is_owner(call.user.id)
    listed = [c for c in COMMANDS.values() if c.purpose and (is_owner or c.needs is not Needs.OWNER)]
    await call.say("\n\n".join(["\n".join(f"/{c.name} – {c.purpose}" for c in listed), _QUERIES, _CAVEAT]))


async def _unknown(call: Call) -> None:
    await call.say("There is no such command. /help lists them.")


COMMANDS = {
    command.name: command
    for command in [
        Command("subscribe", subscriptions.subscribe, Needs.ADMIN, "Get headlines for a word, hashtag or account"),
        Command("unsubscribe", subscriptions.unsubscribe, Needs.ADMIN, "End a subscription"),
        Command("list", subscriptions.show, Needs.MEMBER, "This chat's subscriptions and mutes"),
        Command("headlines", answers.headlines, Needs.MEMBER, "The top stories now", is_slow=True),
        Command("summarize", answers.summarize, Needs.MEMBER, "What is being said about a subject", is_slow=True),
        Command("story", answers.story, Needs.MEMBER, "One story's timeline", is_slow=True),
        Command("mute", subscriptions.mute, Needs.ADMIN, "Silence a story, an author, or everything for a while"),
        Command("unmute", subscriptions.unmute, Needs.ADMIN, "Undo a mute"),
        Command("settings", preferences.settings, Needs.ADMIN_TO_CHANGE, "Time zone, quiet hours, digests and more"),
        Command("status", status.status, Needs.MEMBER, "Whether the sources are working", is_slow=True),
        Command("start", preferences.start, Needs.MEMBER, "Set this chat up"),
        Command("help", _help, Needs.MEMBER, "Commands and queries"),
        Command("sources", sources.sources, Needs.OWNER, "List, add or remove sources", is_slow=True),
        Command("invite", people.invite, Needs.OWNER, "Make a link that lets one person in"),
        Command("admit", people.admit, Needs.OWNER, "Let the bot work in a group or channel"),
        Command("remove", people.remove, Needs.OWNER, "See who is in, or remove someone"),
        Command("more", answers.more, Needs.MEMBER, is_slow=True),
    ]
}
UNKNOWN = Command("", _unknown, Needs.MEMBER)
NOT_A_COMMAND = Command("", preferences.take_zone, Needs.ADMIN)
