"""The one check that every command and every button passes."""

from telegram import Chat, ChatMember
from telegram.error import BadRequest, Forbidden

from bot.call import Call, Command, Needs

PRIVATE = "This bot is private. Ask its owner for an invitation link."
NOT_ADMITTED = "This bot is private. Its owner can let it work here by sending /admit."
SPENT_INVITATION = "That invitation has been used or has expired. Ask the bot's owner for another."
ADMINS_ONLY = "Only this chat's admins can do that."
OWNER_ONLY = "Only the bot's owner can do that."

_ADMITTING = ("admit", "start", "subscribe")  # an owner who sets the bot up in a group means it to work there


async def let_in(call: Call, command: Command) -> str | None:
    """Admit a chat that comes with an invitation or with the owner. Returns the refusal for any other stranger."""
    access, name = call.alerts.access, command.name
    if access.allows(call.chat.id):
        return None
    if call.chat.type != Chat.PRIVATE:
        if not (name in _ADMITTING and _is_owner(call)):
            return NOT_ADMITTED
        await access.admit(call.chat.id, call.chat.effective_name or "")
        if name != "admit":
            await call.say("This chat is now admitted: any member can ask, and its admins can change subscriptions.")
        return None
    if name != "start" or not call.argument:
        return PRIVATE
    redeemed = await access.redeem(call.argument, call.chat.id, call.chat.effective_name or "", call.now)
    return None if redeemed else SPENT_INVITATION


async def refusal(call: Call, command: Command) -> str | None:
    """Why a member of an admitted chat may not use a command, if they may not."""
    if command.needs is Needs.OWNER:
        return None if _is_owner(call) else OWNER_ONLY
    changes = command.needs is Needs.ADMIN or (command.needs is Needs.ADMIN_TO_CHANGE and call.argument)
    # Any reader of a channel can press its buttons, and the answer would go to all of them.
    if (changes or call.chat.type == Chat.CHANNEL) and not await _is_admin(call):
        return ADMINS_ONLY
    return None


def _is_owner(call: Call) -> bool:
    return call.user is not None and call.alerts.access.is_owner(call.user.id)


async def _is_admin(call: Call) -> bool:
    if call.chat.type == Chat.PRIVATE or call.speaks_for_chat:
        return True
    try:
        member = await call.chat.get_member(call.user.id) if call.user else None
    except (BadRequest, Forbidden):
        return False
    return member is not None and member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)
