"""Bulletins made by hand."""

from engine.notices import Bulletin, BulletinItem, Credit, Line, Occasion
from tests.builders import NOON, at


def item(text, author="ann", link="https://town.example/1", lines=1, **fields):
    said = (Line(text, Credit(author, "mastodon", link, at(2))),) * lines
    defaults = {"authors": 12, "reposts": 40, "first_seen": at(1), "image": None, "is_single_source": False}
    return BulletinItem("k3f9x2m7qa", said, **defaults | fields)


def bulletin(*items, **fields):
    return Bulletin(Occasion.SLOT, "Europe/Berlin", NOON.timestamp(), at(15).timestamp(), items, **fields)
