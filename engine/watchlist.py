"""Everything that is being collected, in a form that tests a post against thousands of queries at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from engine.errors import QueryError
from engine.post import Post
from engine.query import Alternative, Query, QueryTerm, TermRole, search_terms_of

_BY_SELECTIVITY = list(TermRole)


def collectable(text: str) -> Query:
    """A query that sources can be asked for. One of only exclusions or a language would take a whole network."""
    query = Query.parse(text)
    if not query or any(anchor(alternative) is None for alternative in query.alternatives):
        raise QueryError(f"'{text}' is too wide to collect; give each alternative a word, a #hashtag or from:name.")
    return query


@lru_cache(maxsize=20_000)
def parse_stored(text: str) -> Query:
    """Parse a query that was accepted when it was stored. One that no longer is matches nothing, and stops no other."""
    try:
        return Query.parse(text)
    except QueryError:
        return Query((Alternative((QueryTerm(text, TermRole.LANGUAGE, "", ((),)),), ()),))


def anchor(alternative: Alternative) -> QueryTerm | None:
    """The required term that the fewest posts are likely to have."""
    terms = [term for term in alternative.required if term.role is not TermRole.LANGUAGE]
    return min(terms, key=lambda term: (_BY_SELECTIVITY.index(term.role), -len(term.value)), default=None)


class Watchlist:
    """Some queries, indexed by the rarest term of each alternative."""

    def __init__(self, queries: Iterable[Query] = (), trusted: Iterable[str] = ()) -> None:
        asked = [alternative for query in queries for alternative in query.alternatives]
        followed = [alternative for handle in trusted for alternative in Query.parse(f"from:{handle}").alternatives]
        self.asked = _anchored(asked)  # by someone, and so worth looking back for
        self.anchors = self.asked | _anchored(followed)
        self._by_token: dict[str, list[Alternative]] = defaultdict(list)
        self._by_prefix: list[tuple[str, Alternative]] = []
        for alternative, term in self.anchors.items():
            if alternative.found_key:
                self._by_token[alternative.found_key].append(alternative)
            for probe in term.groups[0]:
                first, *rest = probe.tokens.split(" ")
                if probe.prefix and not rest:
                    self._by_prefix.append((f" {first}", alternative))
                else:
                    self._by_token[first].append(alternative)

    def matches(self, post: Post) -> bool:
        return any(self.matching(post))

    def matching(self, post: Post) -> Iterator[Alternative]:
        """The alternatives that a post matches. One may come more than once."""
        entry = search_terms_of(post)
        text = entry.words + entry.keys
        candidates = [found for token in self._by_token.keys() & text.split(" ") for found in self._by_token[token]]
        candidates += [alternative for prefix, alternative in self._by_prefix if prefix in text]
        return (alternative for alternative in candidates if alternative.matches(entry))

    @property
    def has_subjects(self) -> bool:
        """Whether anything but accounts is wanted."""
        return any(term.role is not TermRole.AUTHOR for term in self.anchors.values())

    def accounts(self, is_on_network: Callable[[str], bool]) -> list[str]:
        """The handles after `from:` that belong to a network, those asked for first."""
        handles = (term.value.lower() for term in self.anchors.values() if term.role is TermRole.AUTHOR)
        return [handle for handle in dict.fromkeys(handles) if is_on_network(handle)]

    def __bool__(self) -> bool:
        return bool(self.anchors)


def _anchored(alternatives: Iterable[Alternative]) -> dict[Alternative, QueryTerm]:
    return {alternative: term for alternative in alternatives if (term := anchor(alternative))}


def same_query(query: Query, texts: Iterable[str]) -> str | None:
    """The one of these that means the same, however it was typed."""

    def meaning(query: Query) -> set[tuple[frozenset[object], frozenset[object]]]:
        return {
            (frozenset(term.groups for term in each.required), frozenset(term.groups for term in each.excluded))
            for each in query.alternatives
        }

    return next((text for text in texts if meaning(parse_stored(text)) == meaning(query)), None)
