"""/sources, with which the bot's owner lists, adds and removes sources."""

import asyncio

from bot.call import Call
from bot.markup import code, paginate, text
from engine import SourceList
from engine.checked import Verdict
from engine.sources.registry import some_sources, terms_of

TRIALS_SHOWN = 20

_EXAMPLES = ("/sources add example.org", "/sources add fr-CA", "/sources remove NAME")


async def sources(call: Call) -> None:
    source_list = call.alerts.source_list
    match call.argument.split(maxsplit=1):
        case []:
            await _show(call, source_list)
        case [action, what] if action.lower() == "add":
            await _add(call, source_list, what)
        case [action, name] if action.lower() == "remove":
            removed = await asyncio.to_thread(source_list.remove, name)
            await call.say(f"Removed {text(some_sources(removed))}.")
        case _:
            await call.show_examples("Add a feed, a site, a Mastodon server or a preset, or remove one:", *_EXAMPLES)


async def _show(call: Call, source_list: SourceList) -> None:
    in_use = await asyncio.to_thread(source_list.in_use)
    lines = [f"• {code(source.name)}: {text(f'{source.settings.kind}, {source.origin}')}" for source in in_use]
    lines += map(text, terms_of(in_use))
    heading = "<b>Sources</b>" if in_use else "No source is in use."
    await call.show(paginate([heading, *lines, "\nTo change them:", *map(code, _EXAMPLES)], gap="\n"))


async def _add(call: Call, source_list: SourceList, what: str) -> None:
    async with call.working():
        addition = await asyncio.to_thread(source_list.add, what)
    failed_first = sorted(addition.trials, key=lambda trial: trial.verdict is not Verdict.FAILED)
    lines = [f"{'⚠️' if trial.verdict is Verdict.FAILED else '•'} {text(str(trial))}" for trial in failed_first]
    more = f"…and {len(lines) - TRIALS_SHOWN:,} more." if len(lines) > TRIALS_SHOWN else ""
    await call.show(paginate([text(addition.summary, 1000), *lines[:TRIALS_SHOWN], more], gap="\n"))
