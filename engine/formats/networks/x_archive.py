"""The posts of an X account's archive, which keeps their author and the ends of the long ones in other files."""

import re
from collections import defaultdict
from collections.abc import Iterable

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record, inner
from engine.text.tokens import unescape

_USER_KEYS = {"screen_name": "username", "created_at": "createdAt", "description": "bio", "location": "location"}
_ADDRESSEES = re.compile(r"\A(?:@\w+\s+)+")
_NOT_WORDS = re.compile(r"https?://\S+|[\W_]+")
_COMPARED = 40  # letters at the start of a post, which is cut only after a hundred or more
_SECONDS_APART = 10  # a long post and its note are made one after the other


class Archive:
    """What an archive knows beside its list of posts. A note has the whole text of a long post, but not its id."""

    def __init__(self, owner: Record | None = None, notes: Iterable[Record] = ()) -> None:
        self._user = {name: inner(owner, key) for name, key in _USER_KEYS.items()}
        self._notes: dict[str, list[tuple[float, Record]]] = defaultdict(list)
        for note in notes:
            whole = fields.record(note.get("core"))
            if (made := _seconds(note.get("createdAt"))) and type(whole.get("text")) is str:
                self._notes[_letters(whole["text"])[:_COMPARED]].append((made, whole))

    def status(self, tweet: Record) -> Record:
        """A post of the archive as a v1.1 status, with its author and its whole text."""
        status = {"user": self._user} | tweet
        cut = tweet.get("full_text")
        if not self._notes or type(cut) is not str or not (whole := self._note(cut, tweet.get("created_at"))):
            return status
        addressees = _ADDRESSEES.match(cut) if not whole["text"].startswith("@") else None
        links = [{"expanded_url": link.get("expandedUrl")} for link in fields.records(whole.get("urls"))]
        entities = fields.record(tweet.get("entities")) | ({"urls": links} if links else {})
        return status | {"full_text": (addressees[0] if addressees else "") + whole["text"], "entities": entities}

    def _note(self, cut: str, created_at: object) -> Record | None:
        letters = _letters(cut)
        if not (notes := self._notes.get(letters[:_COMPARED])) or not (posted := _seconds(created_at)):
            return None
        near = sorted(
            (note for note in notes if abs(note[0] - posted) <= _SECONDS_APART), key=lambda n: abs(n[0] - posted)
        )
        return next((whole for _, whole in near if _letters(whole["text"]).startswith(letters)), None)


def _letters(text: str) -> str:
    """What a post and its note have in common. Only the post names whom it answers, and its links are shortened."""
    return _NOT_WORDS.sub("", _ADDRESSEES.sub("", unescape(text)))


def _seconds(written: object) -> float | None:
    try:
        moment = fields.time(written)
    except InputError:
        return None
    return moment.timestamp() if moment else None
