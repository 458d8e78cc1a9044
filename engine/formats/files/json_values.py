"""The values of a JSON file, a record at a time, so that memory stays small and a broken record costs only itself."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

import msgspec

from engine.errors import InputError
from engine.formats.files.opening import DAMAGE, MAX_RECORD_LENGTH, TOO_LARGE, UNDECODABLE, lines
from engine.formats.files.shapes import LISTS

Values = Iterator[tuple[int, Any]]  # a line number, and the value that starts there or an InputError

TOO_DEEP = "it is nested too deeply"

# What may stand before the JSON: an X archive's assignment, a comment, the fence of text copied from a chat.
_PREAMBLE = re.compile(r"(?:\s|window\.[\w.]+\s*=|//.*|```\w*)*+")
_START = re.compile(r'\{\s*["}]|\[\s*(?:[{\[]|\]\s*$|"?\d{6,}"?\s*[,\]])')
_RECORD_LINE = re.compile(r'^\ufeff?\{ ?"', re.MULTILINE)
_GAP = re.compile(r"[\s,;`\ufeff]*")
_KEY = re.compile(r'"([^"\\]{0,200})"\s*:')
_OPENING = re.compile(r'\{\s*"[^"\\]{0,200}"')
# A tool that cuts text at a fixed length can leave half of an emoji's surrogate pair.
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)|\\.", re.IGNORECASE)
# Telegram Desktop writes a control character as \x0C, which JSON lacks.
_BYTE_ESCAPE = re.compile(r"\\(?:x(?P<byte>[0-9a-fA-F]{2})|.)")
_WINDOW = 256 * 1024  # characters kept ahead of the reader, unless a record needs more
_MAX_LIST = 8  # Telegram's export of a whole account, the deepest, has its messages five levels down
_MAX_MEMBERS = 100  # beside an object's list of posts; real replies have fewer than ten
_MAX_INDENT = 80

_strict = msgspec.json.Decoder()
_lenient = json.JSONDecoder(strict=False)  # takes NaN, as pandas writes it, and raw tabs in strings


def looks_like_json(head: str) -> bool:
    return _START.match(_without_preamble(head)) is not None


def has_record_lines(head: str) -> bool:
    return not _without_preamble(head).startswith("[") and len(_RECORD_LINE.findall(head)) > 1


def values(text: TextIO, head: str) -> Values:
    if not has_record_lines(head):
        yield from _Document(text).values(len(head) - len(_without_preamble(head)))
        return
    for number, line in enumerate(lines(text), 1):
        if line is None:
            yield number, InputError(TOO_LARGE)
        elif not line.isspace():
            yield number, decode(line)


def _without_preamble(head: str) -> str:
    return _PREAMBLE.sub("", head, count=1)


def decode(source: str) -> Any:
    """The value of some JSON, with any half of an emoji made harmless, or an `InputError` that says what is wrong."""
    try:
        try:
            return _strict.decode(source)
        except msgspec.DecodeError:
            mended = _ESCAPE.sub(lambda escape: "\ufffd" if escape["half"] else escape[0], _with_json_escapes(source))
            return _lenient.decode(mended.lstrip("\ufeff").rstrip().removesuffix(","))  # `cat` keeps files' marks
    except (ValueError, RecursionError) as error:
        return _fault(error)


def _with_json_escapes(source: str) -> str:
    if "\\x" not in source:
        return source
    return _BYTE_ESCAPE.sub(lambda escape: f"\\u00{escape['byte']}" if escape["byte"] else escape[0], source)


def _fault(error: Exception) -> InputError:
    if isinstance(error, RecursionError):
        return InputError(TOO_DEEP)
    if isinstance(error, UnicodeError):
        return InputError(UNDECODABLE)
    detail = getattr(error, "msg", "a number is too long").lower().removesuffix(" at").removesuffix(" starting")
    return InputError(f"it is not valid JSON ({detail})")


class _Document:
    """JSON that is laid out freely: one array, one object, or any number of them.

    A list of posts is taken an item at a time, and so is an object that is too large or too broken to take whole.
    Each item comes wrapped as it stood, as in `{"name": "A channel", "messages": [item]}`.
    """

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer = ""
        self._at = 0
        self._line = 1
        self._ended = False
        self._damage: Exception | None = None

    def values(self, skip: int) -> Values:
        self._fill(skip + _WINDOW)
        self._move(skip)
        yield from self._items(0, closer="")
        if self._damage:
            raise self._damage

    def _items(self, depth: int, closer: str) -> Values:
        is_lost = False
        while (next_character := self._next()) not in (closer, ""):
            line, resume = self._line, self._next_sibling(depth)
            try:
                is_lost = False
                yield from self._pieces(depth)
            except InputError as error:
                yield line, error
                self._skip_to(resume)
                is_lost = True
        if next_character != closer and not is_lost:  # skipping a broken last record passes the closing bracket
            self._damage = self._damage or EOFError()
        self._move(self._at + len(next_character))

    def _pieces(self, depth: int) -> Values:
        first, line = self._next(), self._line
        if first == "[" and depth < _MAX_LIST:
            self._move(self._at + 1)
            for line, piece in self._items(depth + 1, "]"):
                yield line, piece if isinstance(piece, InputError) else [piece]
            return
        try:
            yield line, self._whole()
        except InputError as error:
            if first != "{" or depth >= _MAX_LIST:
                raise
            yield from self._members(depth, error)

    def _members(self, depth: int, fault: InputError) -> Values:
        """The items of an object's lists of posts. If it has none, `fault` stands."""
        members: dict[str, Any] = {}
        has_list, size = False, 0
        self._move(self._at + 1)
        while self._next() not in ("}", ""):
            if not (key := _KEY.match(self._buffer, self._at)):
                raise fault
            self._move(key.end())
            if key[1] in LISTS and self._next() in ("[", "{"):
                has_list = True
                for line, piece in self._pieces(depth + 1):
                    yield line, piece if isinstance(piece, InputError) else members | {key[1]: piece}
            elif (size := size + 1) > _MAX_MEMBERS:
                raise fault
            elif not isinstance(value := self._whole(), dict | list):
                members[key[1]] = value
        if not has_list:
            raise fault
        self._move(self._at + 1)

    def _whole(self) -> Any:
        self._next()
        while True:
            try:
                end = _lenient.raw_decode(self._buffer, self._at)[1]
                break
            except (ValueError, RecursionError) as error:
                held = len(self._buffer) - self._at
                if self._mend_escapes(error):
                    continue
                if self._ended or not self._ran_out(error):
                    raise _fault(error) from None
                if held >= MAX_RECORD_LENGTH:
                    raise InputError(TOO_LARGE) from None
                self._fill(min(4 * held, MAX_RECORD_LENGTH))
        value = decode(self._buffer[self._at : end])
        if isinstance(value, InputError):
            raise value
        self._move(end)
        return value

    def _mend_escapes(self, error: Exception) -> bool:
        """If an escape that JSON lacks is the fault, mend all that are in the buffer from there on."""
        if not isinstance(error, json.JSONDecodeError):
            return False
        escape = _BYTE_ESCAPE.match(self._buffer, error.pos)
        if is_mendable := bool(escape and escape["byte"]):
            self._buffer = self._buffer[: error.pos] + _with_json_escapes(self._buffer[error.pos :])
        return is_mendable

    def _ran_out(self, error: Exception) -> bool:
        if not isinstance(error, json.JSONDecodeError):
            return False
        return error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - len("\\ud83d\\ude00")

    def _next_sibling(self, depth: int) -> str:
        """A pattern for the start of the record after this one: the same indent, or else the same first key."""
        before = self._buffer[max(self._at - _MAX_INDENT, 0) : self._at]
        if "\n" in before and not (indent := before.rpartition("\n")[2]).strip():
            return rf"\n{indent}\{{"
        if depth == 0:
            return r"\n\{"
        opening = _OPENING.match(self._buffer, self._at)
        return ", ?" + re.escape(opening[0] if opening else "{")

    def _skip_to(self, pattern: str) -> None:
        search = re.compile(pattern).search
        self._move(min(self._at + 1, len(self._buffer)))
        while not (found := search(self._buffer, self._at)) and not self._ended:
            self._move(max(len(self._buffer) - len(pattern), self._at))
            self._fill(_WINDOW)
        self._move(found.start() if found else len(self._buffer))

    def _next(self) -> str:
        """The next character that matters, or "" at the end."""
        while True:
            gap = _GAP.match(self._buffer, self._at)
            self._move(gap.end() if gap else self._at)
            if self._ended or len(self._buffer) - self._at >= _WINDOW // 2:
                return self._buffer[self._at : self._at + 1]
            self._fill(_WINDOW)

    def _move(self, to: int) -> None:
        self._line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _fill(self, size: int) -> None:
        kept = min(self._at, _MAX_INDENT)
        chunks = [self._buffer[self._at - kept :]]
        held = len(chunks[0]) - kept
        try:
            while held < size and (chunk := self._text.read(4096)):  # in small steps, to keep all before any damage
                chunks.append(chunk)
                held += len(chunk)
        except DAMAGE as error:
            self._damage = error
        self._buffer, self._at, self._ended = "".join(chunks), kept, held < size
