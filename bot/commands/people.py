"""/invite, /admit and /remove, which are the owner's."""

import re

from telegram import Bot, Chat

from bot.call import Call
from bot.markup import code, paginate, text
from engine.alerts.access import INVITATION_DAYS

_CHAT_ID = re.compile(r"-?[0-9]{1,16}")
_IN_PRIVATE = "Send that in a private chat with the bot, where nobody else can read the answer."


def invitation_link(bot: Bot, invitation: str) -> str:
    return f"{bot.link}?start={invitation}"


async def invite(call: Call) -> None:
    if call.chat.type != Chat.PRIVATE:
        await call.say(_IN_PRIVATE)
        return
    link = invitation_link(call.sender.bot, await call.alerts.access.invite(call.now))
    await call.say(f"This link lets one person in, within {INVITATION_DAYS} days:\n{code(link)}")


async def admit(call: Call) -> None:
    """Admit a chat by its id, as a channel needs, whose posts have no sender. A group has been admitted by now."""
    if call.chat.type != Chat.PRIVATE:
        await call.say("This chat is admitted: any member can ask, and its admins can change subscriptions.")
    elif _CHAT_ID.fullmatch(call.argument):
        await call.alerts.access.admit(int(call.argument), "admitted by id")
        await call.say(f"Admitted {code(call.argument)}.")
    else:
        how = "Add the bot to a group or channel yourself, send /admit in a group, or give a chat's id:"
        await call.show_examples(how, "/admit -1001234567890")


async def remove(call: Call) -> None:
    access = call.alerts.access
    if call.chat.type != Chat.PRIVATE:
        await call.say(_IN_PRIVATE)
    elif _CHAT_ID.fullmatch(call.argument):
        removed = await access.remove(int(call.argument))
        await call.say(f"Removed {text(removed.name)}, with every subscription there.")
    else:
        lines = [
            f"• {text(each.name)}: {f'owner, {each.id}' if each.is_owner else code(f'/remove {each.id}')}"
            for each in access.everyone
        ]
        await call.show(paginate(["<b>Who can use this bot</b>", *lines], gap="\n"))
