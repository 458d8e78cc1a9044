"""/start and /settings"""

from contextlib import suppress

from bot.call import Call
from bot.formatting import pace
from bot.markup import Button, code, rows, text
from engine import InputError
from engine.alerts.preferences import Pace, Preferences
from engine.alerts.wording import LocalClock

_ZONES = ("London", "Berlin", "Kyiv", "New York", "Los Angeles", "Kolkata", "Tokyo", "Sydney", "UTC")
_EXAMPLES = {
    "zone": "Berlin",
    "languages": "en fr",
    "quiet": "22:00-07:00",
    "override": "on",
    "breaking": "off",
    "headlines": "8",
    "method": "twibing",
    "pace": "daily 08:00",
}
_NEXT_STEP = f"Try {code('/subscribe #ukraine')} or {code('/summarize #ukraine')}. /help has the rest."


async def start(call: Call) -> None:
    is_owner = call.alerts.access.is_owner(call.chat.id)
    lines = [
        "Wiredesk sends ranked headlines for the subjects that you subscribe to."
        + (" You are its owner." if is_owner else ""),
        _NEXT_STEP,
        f"\n<b>What is your time zone?</b> Press one, or name any large city, as in {code('/settings zone Nairobi')}",
    ]
    await call.say("\n".join(lines), rows([Button(zone, f"settings zone {zone}") for zone in _ZONES], 3))


async def take_zone(call: Call) -> None:
    """Take words without a command for a time zone, since they can only be the answer to /start."""
    if not (await call.destination()).preferences.zone:
        with suppress(InputError):
            await _change(call, "zone", call.argument)
            return
    await call.say(f"This bot only takes commands. {_NEXT_STEP}")


async def settings(call: Call) -> None:
    name, value = [*call.argument.split(maxsplit=1), "", ""][:2]
    if value:
        await _change(call, name.lower(), value)
    elif name.lower() in _EXAMPLES:
        await call.show_examples("Give it a value. For example:", f"/settings {name} {_EXAMPLES[name.lower()]}")
    else:
        described = _described((await call.destination()).preferences, call)
        lines = [f"{described[name]}\n{code(f'/settings {name} {example}')}" for name, example in _EXAMPLES.items()]
        paces = [Button(f"Pace: {each}", f"settings pace {each}") for each in Pace]
        switches = [Button(f"Breaking {switch}", f"settings breaking {switch}") for switch in ("on", "off")]
        await call.say("\n\n".join(["<b>Settings</b>, each with an example of changing it", *lines]), [paces, switches])


async def _change(call: Call, name: str, value: str) -> None:
    preferences = await call.alerts.chats.change(call.place, name, value, call.now)
    await call.say(f"Saved. {_described(preferences, call)[name]}")


def _described(preferences: Preferences, call: Call) -> dict[str, str]:
    quiet = "–".join(f"{end:%H:%M}" for end in preferences.quiet or ())
    breaking = f"up to {preferences.breaking} a day for each subscription" if preferences.breaking else "off"
    values = {
        "zone": (
            "Time zone",
            f"{preferences.tzinfo.key}, where it is {LocalClock(preferences.tzinfo, call.now)(call.now)}",
        ),
        "languages": ("Languages", ", ".join(preferences.languages) or "all"),
        "quiet": ("Quiet hours", quiet or "off"),
        "override": ("Breaking news overrides quiet hours", "on" if preferences.breaking_overrides_quiet else "off"),
        "breaking": ("Breaking alerts", breaking),
        "headlines": ("Headlines in a message", str(preferences.headlines)),
        "method": ("Method", preferences.method),
        "pace": ("Pace, unless /pace gives a subscription its own", pace(preferences, call.alerts.settings.slot)),
    }
    return {name: f"<b>{label}:</b> {text(value)}" for name, (label, value) in values.items()}
