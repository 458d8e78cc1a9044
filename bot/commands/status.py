"""/status: whether silence can be trusted."""

from collections.abc import Iterator
from itertools import islice

from bot.call import Call
from bot.markup import code, paginate, text
from engine import Status
from engine.alerts.destinations import Destination
from engine.alerts.outages import failing_subscriptions
from engine.alerts.wording import LocalClock
from engine.status import ProblemKind, SourceStatus, State
from engine.text.display import counted

PROBLEMS_SHOWN = 20
_PRIVATE_KINDS = (ProblemKind.IMPORT, ProblemKind.CHAT, ProblemKind.CHANNEL)


async def status(call: Call) -> None:
    """Show how collecting is going. It names no other chat's query, and a file or chat only to an owner in private."""
    found, destination, clock = await call.alerts.status(), await call.destination(), await call.clock()
    waiting = (await call.alerts.outbox.waiting()).get(destination.id, 0)
    newest = f", the newest from {clock(found.newest)}" if found.newest else ""
    collecting = "Collecting" if found.collecting else "⚠️ Not collecting"
    subscriptions = counted(len(destination.subscriptions), "subscription")
    lines = [
        f"<b>{collecting}.</b> {counted(found.posts, 'post')} stored{newest}.",
        *([_source(source, clock) for source in found.sources] or ["⚠️ No sources are set up."]),
        *islice(_problems(found, destination, is_owner=await call.sees_imports()), PROBLEMS_SHOWN),
        f"\nThis chat has {subscriptions}. {_hush(destination, clock)}".rstrip(),
        f"{counted(waiting, 'message')} waiting to be sent here." if waiting else "",
    ]
    await call.show(paginate(lines, gap="\n"))


def _problems(found: Status, destination: Destination, *, is_owner: bool) -> Iterator[str]:
    for problem in found.problems:
        if problem.kind is ProblemKind.QUERY:
            if queries := failing_subscriptions(problem, destination):
                yield f"⚠️ {text(problem.source or '')} fails for {code(', '.join(queries))}: {text(problem.detail)}."
        elif problem.kind is ProblemKind.DATABASE and not is_owner:  # its subject may name another chat
            yield f"⚠️ A stored value: {text(problem.detail)}."
        elif is_owner or problem.kind not in _PRIVATE_KINDS:
            yield f"⚠️ {text(str(problem))}."


def _source(source: SourceStatus, clock: LocalClock) -> str:
    facts = [source.state + (f" ({source.detail})" if source.detail else "")]
    if source.last_success:
        facts.append(f"last read {clock(source.last_success)}")
    if source.spent_today is not None and source.state is not State.OFF:
        facts.append(f"at most ${source.spent_today:.2f} of ${source.daily_cap:.2f} spent today")
    if source.stream and not source.state.is_fault:
        facts.append(str(source.stream))
    return f"{'⚠️' if source.state.is_fault else '•'} <b>{text(source.name)}</b>: {text(', '.join(facts))}"


def _hush(destination: Destination, clock: LocalClock) -> str:
    if destination.muted_until > clock.now:
        return f"It is muted until {clock(destination.muted_until)}."
    return "" if destination.is_listening(clock.now) else "It is in its quiet hours."
