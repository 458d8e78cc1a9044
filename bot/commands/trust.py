"""/trust and /untrust, with which the bot's owner changes the list of trusted accounts."""

from bot.call import Call
from bot.markup import code, paginate
from engine.trusted import parse_handle


async def trust(call: Call) -> None:
    if not call.argument:
        await _show(call, "/trust @name")
        return
    account = _account(call)
    if await call.alerts.trust(call.argument, is_trusted=True):
        await call.say(
            f"Trusting {code(account)}, for every chat. Its posts are collected from now on, marked (trusted), "
            f"and need no second source. To undo it: {code(f'/untrust {account}')}"
        )
    else:
        await call.say(f"{code(account)} is trusted already.")


async def untrust(call: Call) -> None:
    if not call.argument:
        await _show(call, "/untrust @name")
    elif await call.alerts.trust(call.argument, is_trusted=False):
        await call.say(f"No longer trusting {code(_account(call))}.")
    else:
        await call.say(f"{code(_account(call))} is not trusted; /trust lists who is.")


def _account(call: Call) -> str:
    return f"@{parse_handle(call.argument)}"


async def _show(call: Call, example: str) -> None:
    """Whom a newsroom trusts may be its sources, so the list is not shown in a group."""
    if await call.sees_imports():
        lines = [f"• {code(f'@{handle}')}" for handle in await call.alerts.trusted_accounts()]
        lines.insert(0, "<b>Trusted accounts</b>" if lines else "No account is trusted.")
    else:
        lines = ["The list is shown only in a private chat."]
    await call.show(
        paginate([*lines, f"\nTo change it, name an account as it is under a headline: {code(example)}"], gap="\n")
    )
