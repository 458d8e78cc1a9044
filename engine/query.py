"""The one query language. A query becomes tests on a post's index entry, which SQL and Python apply alike."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from engine.errors import QueryError
from engine.ids import digest, format_id
from engine.joiners import without_joiners
from engine.post import Post
from engine.text import search_terms
from engine.text.frequency import is_stop_word
from engine.text.language import UNKNOWN, language_code
from engine.text.normalize import STEMMED_LANGUAGES, fold, stem_language
from engine.text.search_terms import SearchTerms
from engine.text.tokens import TokenKind, marked, scan, tokens, without_long_marks

MAX_TERMS = 200
BROAD_PREFIX = 2  # letters

_KEYBOARD = str.maketrans(dict.fromkeys("“”„‟«»「」＂", '"') | dict.fromkeys("，、،", ",") | dict.fromkeys("‘’", "'"))
_PIECE = re.compile(
    r'(?P<comma>,)|(?P<minus>[-–—−])?(?:"(?P<phrase>[^"]*)"|(?P<word>(?:[^\s,"]|(?<=\d),(?=\d{3}\b))+))|(?P<quote>")'
)
_OPERATOR = re.compile(r"[A-Za-z_]{2,}:(?!//)\S|[a-z_]{2,}:$")  # but not a link, 12:30, or a label such as BREAKING:
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
_STEM_LANGUAGES = tuple(dict.fromkeys(map(stem_language, STEMMED_LANGUAGES)))


class Probe(NamedTuple):
    """Consecutive tokens to find in one part of an index entry."""

    column: str  # "words" or "keys"
    tokens: str
    prefix: bool = False  # the last token may go on


class TermRole(Enum):
    """What kind of thing a term asks for."""

    AUTHOR = "from:"
    HASHTAG = "#"
    MENTION = "@"
    PHRASE = "phrase"
    WORD = "word"
    LANGUAGE = "lang:"


@dataclass(frozen=True, slots=True)
class QueryTerm:
    """One part of a query. It matches when every group holds a probe that is found."""

    text: str
    role: TermRole
    value: str  # as typed, without its sign, quotes or star
    groups: tuple[tuple[Probe, ...], ...]
    keyword: str | None = None  # the folded word, #hashtag or @mention, if the term is just one

    def matches(self, entry: SearchTerms) -> bool:
        for group in self.groups:  # loops, since generators would treble the time of a search through a file
            for probe in group:
                if f" {probe.tokens}{'' if probe.prefix else ' '}" in getattr(entry, probe.column):
                    break
            else:
                return False
        return True

    @property
    def is_subject(self) -> bool:
        """Whether a news search can vouch for it. It cannot for an account, a language or a word in capitals."""
        return self.role in (TermRole.WORD, TermRole.PHRASE, TermRole.HASHTAG) and len(self.groups) == 1


@dataclass(frozen=True)
class Alternative:
    """The terms between two commas: all of some, and none of the others.

    A news search reads whole articles, and we see only their titles. So a post that one gave for just these
    subjects counts as having them. The other terms are tested as usual.
    """

    required: tuple[QueryTerm, ...]
    excluded: tuple[QueryTerm, ...]

    def matches(self, entry: SearchTerms) -> bool:
        is_found = self.found_key and self.found_key in entry.keys
        for term in self.filters if is_found else self.required:
            if not term.matches(entry):
                return False
        return not (self.excluded and any(term.matches(entry) for term in self.excluded))

    @cached_property
    def search_id(self) -> str | None:
        """Names its subjects in any order or letter case, and holds none of their words. Posts store it."""
        subjects = {
            f"{term.role.value} {term.groups[0][0].tokens}{'*' * term.groups[0][0].prefix}"
            for term in self.required
            if term.is_subject
        }
        return format_id(digest("\0".join(sorted(subjects)))) if subjects else None

    @cached_property
    def found_key(self) -> str | None:
        """The index's token for the posts that a search for its subjects gave."""
        return self.search_id and search_terms.found_key(self.search_id)

    @property
    def filters(self) -> list[QueryTerm]:
        """The required terms that a post must have itself, however it was found."""
        return [term for term in self.required if not term.is_subject]

    def __str__(self) -> str:
        return " ".join([*(term.text for term in self.required), *(f"-{term.text}" for term in self.excluded)])


@dataclass(frozen=True, slots=True)
class Query:
    """A parsed query. It matches a post when any alternative does, and the empty query matches every post."""

    alternatives: tuple[Alternative, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Query":
        groups: list[tuple[list[QueryTerm], list[QueryTerm]]] = [([], [])]
        if _NOT_TEXT.search(text):
            raise QueryError(
                "The query has bytes that are not text; type it again, in a terminal that is set to UTF-8."
            )
        typed = " ".join(_CONTROL.sub(" ", without_long_marks(without_joiners(text))).translate(_KEYBOARD).split())
        pieces = list(_PIECE.finditer(unicodedata.normalize("NFKC", typed)))
        if len(pieces) > MAX_TERMS:
            raise QueryError(f"The query has more than {MAX_TERMS} parts; split it into several.")
        for before, piece in pairwise([None, *pieces, None]):
            is_negated = before is not None and before[0] == "NOT"
            if is_negated and (piece is None or piece["minus"] or piece[0] in (",", "OR", "AND", "NOT")):
                raise QueryError("NOT needs a word straight after it, as in: fire NOT wildfire.")
            if piece is None:
                break
            if piece["quote"]:
                raise QueryError(
                    'The query has a quotation mark that is never closed; write a phrase as "storm surge".'
                )
            if piece["comma"] or piece[0] == "OR":
                groups.append(([], []))
            elif piece[0] not in ("AND", "NOT"):
                term = _phrase(piece["phrase"]) if piece["word"] is None else _word(piece["word"])
                groups[-1][is_negated or bool(piece["minus"])].append(term)
        alternatives = tuple(
            Alternative(tuple(wanted), tuple(unwanted)) for wanted, unwanted in groups if wanted or unwanted
        )
        if pieces and not alternatives:
            raise QueryError("The query has nothing to look for; give a word, a #hashtag or from:name.")
        return cls(alternatives)

    @property
    def required(self) -> list[QueryTerm]:
        """What any of its alternatives asks for."""
        return [term for alternative in self.alternatives for term in alternative.required]

    @property
    def cautions(self) -> list[str]:
        """Sentences on the parts that will match far more, or far less, than their writer probably meant."""
        return [caution for alternative in self.alternatives if (caution := _caution(alternative))]

    def matches(self, post: Post) -> bool:
        return not self.alternatives or self.matches_entry(search_terms_of(post))

    def matches_entry(self, entry: SearchTerms) -> bool:
        return any(alternative.matches(entry) for alternative in self.alternatives)

    def __bool__(self) -> bool:
        return bool(self.alternatives)

    def __str__(self) -> str:
        return ", ".join(map(str, self.alternatives))


def search_terms_of(post: Post) -> SearchTerms:
    """A post's index entry. Raise `INDEX_VERSION` when anything changes what this returns."""
    written = marked(post.text)[0] if post.hashtags else ()
    unwritten = [f" #{tag}" for tag in post.hashtags if tag not in written]  # some networks keep tags apart
    return search_terms.search_terms(post.text + "".join(unwritten), post.lang, post.author.handle, post.found_by)


def _caution(alternative: Alternative) -> str | None:
    terms = [term for term in alternative.required if term.role is not TermRole.LANGUAGE]
    if len(terms) > 1 and (word := next((term.text for term in terms if term.text in ("not", "or", "and")), None)):
        return f"'{word}' is looked for as a word; write {word.upper()} for the operator."
    if terms and all(map(_is_broad, terms)):
        return f"'{alternative}' matches a large share of all posts; add a rarer word to narrow it."
    return None


def _is_broad(term: QueryTerm) -> bool:
    if term.text.endswith("*"):
        return len(term.value) <= BROAD_PREFIX and term.value.isascii()
    return term.role is TermRole.WORD and is_stop_word(term.value, "en")


def _word(text: str) -> QueryTerm:
    operator, colon, value = text.partition(":")
    if colon and operator.lower() == "from":
        if not (handle := value.removeprefix("@")):
            raise QueryError("from: needs a name straight after it, as in from:keshradio.")
        return QueryTerm(text, TermRole.AUTHOR, handle, ((Probe("keys", search_terms.author_key(handle)),),))
    if colon and operator.lower() == "lang":
        if (lang := language_code(value)) == UNKNOWN and value != UNKNOWN:
            raise QueryError(f"'{text}' names no language; use a two-letter code, as in lang:fr.")
        return QueryTerm(text, TermRole.LANGUAGE, lang, ((Probe("keys", search_terms.language_key(lang)),),))
    if _OPERATOR.match(text):
        raise QueryError(
            f"Queries have no '{operator}:'; they have from: and lang:. To look for these words, put them in quotes."
        )
    if text.startswith("(") or text.endswith(")"):
        raise QueryError("Queries have no brackets; write each alternative out, as in: flood kesh, storm kesh.")
    body, prefix = text.rstrip("*"), text.endswith("*")
    found = scan(body)
    if len(found) == 1 and found[0].kind is TokenKind.HASHTAG:
        probe = Probe("keys", search_terms.hashtag_key(found[0].text), prefix)
        return QueryTerm(text, TermRole.HASHTAG, found[0].text, ((probe,),), fold(body))
    probes = [Probe("words", _words(body), prefix)]
    if len(found) == 1 and found[0].kind is TokenKind.WORD and not prefix:
        keys = {key for lang in _STEM_LANGUAGES for key in search_terms.stem_keys(found[0].text, lang)}
        probes += [Probe("keys", key) for key in sorted(keys)]
    if len(found) != 1 or found[0].kind is TokenKind.UNSPACED:
        return QueryTerm(text, TermRole.PHRASE, body, (tuple(probes),))
    role = TermRole.MENTION if found[0].kind is TokenKind.MENTION else TermRole.WORD
    return QueryTerm(text, role, found[0].text, (tuple(probes),), probes[0].tokens)


def _phrase(text: str) -> QueryTerm:
    capitals = [
        (Probe("keys", search_terms.capitals_key(word)),)
        for kind, word in tokens(text)
        if kind is TokenKind.WORD and word.isupper() and len(word) > 1
    ]
    hashtags = [
        (Probe("keys", search_terms.hashtag_key(tag)),) for kind, tag in tokens(text) if kind is TokenKind.HASHTAG
    ]
    return QueryTerm(f'"{text}"', TermRole.PHRASE, text, ((Probe("words", _words(text)),), *capitals, *hashtags))


def _words(text: str) -> str:
    if not (words := search_terms.search_terms(text, UNKNOWN).words.strip()):
        raise QueryError(
            f"'{text}' cannot be searched for; queries find words, hashtags and names, not links or symbols."
        )
    return words
