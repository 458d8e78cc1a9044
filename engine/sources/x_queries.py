"""Our queries in the search language of X."""

import re
from collections.abc import Iterable

from engine.query import Alternative, Term, TermRole
from engine.sources.base import queries_by_request
from engine.watchlist import Watchlist, network_of

LONGEST_QUERY = 512

_HANDLE = re.compile(r"[A-Za-z0-9_]{1,15}")


def queries(watchlist: Watchlist) -> dict[str, str]:
    """Each clause with the query that it stands for."""
    return queries_by_request((clause, each) for each in watchlist.anchors if (clause := _clause(each)))


def clauses(watchlist: Watchlist) -> dict[str, bool]:
    """One for each alternative that X can be asked for, and whether someone asked for it."""
    found: dict[str, bool] = {}
    for alternative in watchlist.anchors:
        if clause := _clause(alternative):
            found.setdefault(clause, alternative in watchlist.asked)
    return found


def pack(parts: Iterable[str]) -> list[list[str]]:
    """As few queries as the length limit allows, since requests are rationed."""
    packs: list[list[str]] = []
    for part in parts:
        if packs and len(query_of([*packs[-1], part])) <= LONGEST_QUERY:
            packs[-1].append(part)
        else:
            packs.append([part])
    return packs


def query_of(parts: list[str]) -> str:
    return " OR ".join(f"({part})" if " " in part and len(parts) > 1 else part for part in parts)


def _clause(alternative: Alternative) -> str | None:
    required = list(map(_operator, alternative.required))
    excluded = [f"-{operator}" for operator in map(_operator, alternative.excluded) if operator]
    clause = " ".join([*filter(None, required), *excluded])
    return clause if all(required) and len(clause) <= LONGEST_QUERY else None


def _operator(term: Term) -> str | None:
    """X has no prefix search, so `flood*` asks for `flood`."""
    if term.role in (TermRole.AUTHOR, TermRole.MENTION):
        return (
            f"{term.role.value}{term.value}"
            if network_of(term.value) == "x" and _HANDLE.fullmatch(term.value)
            else None
        )
    if term.role in (TermRole.HASHTAG, TermRole.LANGUAGE):
        return f"{term.role.value}{term.value}"
    plain = term.role is TermRole.WORD and term.value.isalnum() and term.value.lower() not in ("and", "or")
    return term.value if plain else '"{}"'.format(term.value.replace("\\", " "))
