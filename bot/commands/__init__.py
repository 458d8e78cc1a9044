"""Every command, and who may use it."""

from bot.call import Call, Command, Needs
from bot.commands import answers, pace, people, preferences, sources, status, stories, subscriptions, trust
from bot.markup import code

_QUERIES = (
    f"<b>Queries</b>\n{code('flood')} a word in any form · {code('#flood')} only the hashtag · "
    f"{code('flood kesh')} both · {code('flood, storm')} either · {code('flood -football')} without · "
    f"""{code('"storm surge"')} a phrase · {code("from:name")} an account · {code("lang:fr")} a language"""
)
_CAVEAT = (
    "Every headline is the words of one post, a tap away. Its source may be marked (trusted) by the bot's owner, "
    "an (outlet)'s own feed, or of wide (reach). Nothing is verified."
)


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
        Command("pace", pace.pace, Needs.ADMIN_TO_CHANGE, "Get a subscription at once or in a digest, or every match"),
        Command("list", subscriptions.show, Needs.MEMBER, "This chat's subscriptions, followed stories and mutes"),
        Command("headlines", answers.headlines, Needs.MEMBER, "The top stories now", is_slow=True),
        Command("summarize", answers.summarize, Needs.MEMBER, "What is said of a subject or a story", is_slow=True),
        Command("search", answers.search, Needs.MEMBER, "The newest posts that match", is_slow=True),
        Command("story", stories.story, Needs.MEMBER, "One story's timeline", is_slow=True),
        Command("follow", stories.follow, Needs.ADMIN, "Get a story's every new fact at once"),
        Command("unfollow", stories.unfollow, Needs.ADMIN, "Stop following a story"),
        Command("mute", subscriptions.mute, Needs.ADMIN, "Silence a story, an author, or everything for a while"),
        Command("unmute", subscriptions.unmute, Needs.ADMIN, "Undo a mute"),
        Command("settings", preferences.settings, Needs.ADMIN_TO_CHANGE, "Time zone, quiet hours, digests and more"),
        Command("status", status.status, Needs.MEMBER, "Whether the sources are working", is_slow=True),
        Command("start", preferences.start, Needs.MEMBER, "Set this chat up"),
        Command("help", _help, Needs.MEMBER, "Commands and queries"),
        Command("sources", sources.sources, Needs.OWNER, "List, add or remove sources", is_slow=True),
        Command("trust", trust.trust, Needs.OWNER, "Trust an account, or list the trusted", is_slow=True),
        Command("untrust", trust.untrust, Needs.OWNER, "Stop trusting an account", is_slow=True),
        Command("invite", people.invite, Needs.OWNER, "Make a link that lets one person in"),
        Command("admit", people.admit, Needs.OWNER, "Let the bot work in a group or channel"),
        Command("remove", people.remove, Needs.OWNER, "See who is in, or remove someone"),
        Command("more", answers.more, Needs.MEMBER, is_slow=True),
        Command("open", stories.open_story, Needs.MEMBER, is_slow=True),
        Command("timeline", stories.timeline, Needs.MEMBER, is_slow=True),
        Command("summary", answers.story_summary, Needs.MEMBER, is_slow=True),
        Command("first", stories.first, Needs.MEMBER, is_slow=True),
        Command("languages", stories.languages, Needs.MEMBER, is_slow=True),
    ]
}
UNKNOWN = Command("", _unknown, Needs.MEMBER)
NOT_A_COMMAND = Command("", preferences.take_zone, Needs.ADMIN)
