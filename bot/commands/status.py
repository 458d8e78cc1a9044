"""/status: whether silence can be trusted."""

from bot.call import Call
from bot.markup import paginate, text
from bot.wording import Clock
from engine import Destination, SourceStatus, State, counted


async def status(call: Call) -> None:
    """It names no query, since other chats' subscriptions are their own business."""
    found, destination, clock = await call.newsroom.status(), await call.destination(), await call.clock()
    waiting = (await call.newsroom.outbox.waiting()).get(destination.id, 0)
    newest = f", the newest from {clock(found.newest)}" if found.newest else ""
    collecting = "Collecting" if found.collecting else "⚠️ Not collecting"
    subscriptions = counted(len(destination.subscriptions), "subscription")
    lines = [
        f"<b>{collecting}.</b> {counted(found.posts, 'post')} stored{newest}.",
        *([_source(source, clock) for source in found.sources] or ["⚠️ No sources are set up."]),
        f"\nThis chat has {subscriptions}. {_hush(destination, clock)}".rstrip(),
        f"{counted(waiting, 'message')} waiting to be sent here." if waiting else "",
    ]
    await call.show(paginate(lines, gap="\n"))


def _source(source: SourceStatus, clock: Clock) -> str:
    facts = [source.state + (f" ({source.detail})" if source.detail else "")]
    if source.last_success:
        facts.append(f"last read {clock(source.last_success)}")
    if source.spent_today is not None and source.state is not State.OFF:
        facts.append(f"at most ${source.spent_today:.2f} of ${source.daily_cap:.2f} spent today")
    return f"{'⚠️' if source.state.is_fault else '•'} <b>{text(source.name)}</b>: {text(', '.join(facts))}"


def _hush(destination: Destination, clock: Clock) -> str:
    if destination.muted_until > clock.now:
        return f"It is muted until {clock(destination.muted_until)}."
    return "" if destination.is_listening(clock.now) else "It is in its quiet hours."
