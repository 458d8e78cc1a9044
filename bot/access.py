"""The one check that every command and every button passes."""

from telegram import Chat
from telegram.error import TelegramError

from bot.call import Call, Command, Needs

PRIVATE = "This bot is private. Ask its owner for an invitation link."
NOT_ADMITTED = "This bot is private. Its owner can let it work here by sending /admit."
SPENT_INVITATION = "That invitation has been used or has expired. Ask the bot's owner for another."
ADMINS_ONLY = "Only this chat's admins can do that."
ADMINS_UNKNOWN = "Telegram did not say who this chat's admins are. Try again in a minute."
OWNER_ONLY = "Only the bot's owner can do that."
TYPE_IT = "If you are an anonymous admin, type the command."  # a press carries their own name, which no list has
SIGN_IT = "If that is you, turn off Remain Anonymous and send it again."

_ADMITTING = ("admit", "start", "subscribe")  # an owner who sets the bot up in a group means it to work there


async def let_in(call: Call, command: Command) -> str | None:
    """Admit a chat that comes with an invitation or with the owner. Returns the refusal for any other stranger."""
    access, name = call.alerts.access, command.name
    if access.allows(call.chat.id):
        return None
    if call.chat.type != Chat.PRIVATE:
        if not (name in _ADMITTING and _is_owner(call)):
            return _to_possible_owner(call, NOT_ADMITTED)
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
        return None if _is_owner(call) else _to_possible_owner(call, OWNER_ONLY)
    changes = command.needs is Needs.ADMIN or (command.needs is Needs.ADMIN_TO_CHANGE and call.argument)
    # Any reader of a channel can press its buttons, and the answer would go to all of them.
    return await _unless_admin(call) if changes or call.chat.type == Chat.CHANNEL else None


def _is_owner(call: Call) -> bool:
    return call.user is not None and call.alerts.access.is_owner(call.user.id)


def _to_possible_owner(call: Call, refusal: str) -> str:
    is_anonymous_admin = call.speaks_for_chat and call.chat.type != Chat.CHANNEL
    return f"{refusal} {SIGN_IT}" if is_anonymous_admin else refusal


async def _unless_admin(call: Call) -> str | None:
    """The refusal for one who is no admin. Telegram is sure of a single member only when the bot is an admin itself."""
    if call.chat.type == Chat.PRIVATE or call.speaks_for_chat:
        return None
    try:
        if call.user and any(admin.user == call.user for admin in await call.chat.get_administrators()):
            return None
    except TelegramError:
        return ADMINS_UNKNOWN
    return f"{ADMINS_ONLY} {TYPE_IT}" if call.is_pressed and call.chat.type != Chat.CHANNEL else ADMINS_ONLY
