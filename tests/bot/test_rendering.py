import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram.error import InvalidToken

from bot.logs import Redacting
from bot.markup import Button
from bot.messages import render
from engine import Settings
from engine.facts.corrections import Change
from engine.notices import Correction
from engine.settings import TelegramSettings
from tests.bot.bulletins import bulletin, item
from tests.servers.telegram_html import parse

PIECES = [
    "<b>",
    "</a>",
    "&",
    "&amp;",
    "&#64;everyone",
    '"',
    " @editor",
    " /stop",
    "é/mute",
    "tg://user?id=1",
    "\n",
    "😀",
]
awkward = st.lists(st.sampled_from(PIECES) | st.text(), max_size=8).map("".join)


def test_a_bulletin_says_who_where_when_and_how_many():
    top = item("Ferry runs aground", matched=("ferry",), image="https://pics.example/1.jpg")
    lone = item("Tram line approved", authors=1, reposts=0, is_single_source=True, is_update=True)
    [page] = render(bulletin(top, lone, has_more=True))
    shown = parse(page.html)
    assert shown.text.replace("\u2060", "").split("\n\n") == [
        "Headlines · 13:00–13:15 CET",
        "1. Ferry runs aground — @ann on Mastodon, 13:02\n"
        "New · 12 authors · 40 reposts · first seen 13:01 · ferry · k3f9x2m7qa",
        "2. Tram line approved — @ann on Mastodon, 13:02\nUpdate · single source · first seen 13:01 · k3f9x2m7qa",
    ]
    assert (shown.links[0], page.picture) == ("https://town.example/1", "https://pics.example/1.jpg")
    assert [row[0] for row in page.keyboard[:2]] == [
        Button("Open 1", "open k3f9x2m7qa"),
        Button("Mute 1", "mute k3f9x2m7qa"),
    ]
    assert page.keyboard[2][0].label == "More"


@given(awkward, awkward, awkward)
def test_outside_text_stays_text(text, author, path):
    [page] = render(bulletin(item(text, author, f"https://town.example/{path}", matched=(text,))))
    shown = parse(page.html)
    assert shown.live == []
    assert shown.links in ([], [f"https://town.example/{path}"])


@pytest.mark.parametrize(
    "url", ["tg://user?id=1", "javascript:alert(1)", "//town.example", "https://", "http://[", None]
)
def test_only_web_addresses_are_linked_or_previewed(url):
    [page] = render(bulletin(item("Ferry runs aground", link=url, image=url)))
    assert (parse(page.html).links, page.picture) == ([], None)


@pytest.mark.parametrize(
    ("text", "link"),
    [("😀" * 5000, None), ("&" * 5000, None), ("Hi", "https://a.example/"), ("Hi", "https://a.example/" + "x" * 900)],
    ids=["emoji", "escapes", "entities", "links"],
)
def test_messages_split_between_stories_within_every_limit(text, link):
    pages = render(bulletin(*[item(text, "a" * 300, link, lines=6, matched=("q" * 300,) * 50)] * 30))
    texts = [parse(page.html).text for page in pages]
    assert len(texts) > 1 and all(text.endswith("k3f9x2m7qa") for text in texts)
    assert sum(text.count("k3f9x2m7qa") for text in texts) == 30
    assert [bool(page.keyboard) for page in pages] == [False] * (len(pages) - 1) + [True]


@pytest.mark.parametrize("kind", [InvalidToken, RuntimeError])
def test_the_token_reaches_no_log_or_repr(kind):
    token = "42:very-secret"
    error = kind(f"http://host/bot{token}/getMe, or bot42%3Avery-secret")
    record = logging.makeLogRecord({"msg": "Calling %s", "args": (token,), "exc_info": (kind, error, None)})
    logged = Redacting(token).format(record)
    assert "getMe" in logged
    assert "very-secret" not in logged + repr(Settings(telegram=TelegramSettings(token=token)))


def test_a_correction_opens_its_story():
    [earlier], [later] = item("4 dead").lines, item("9 dead in the Kesh depot fire, police say").lines
    changed = Correction(Change.FIGURE, "k3f9x2m7qa", earlier.credit, earlier.text, later)
    [page] = render(bulletin(corrections=(changed, Correction(Change.DELETED, "8e47wckzvd", earlier.credit))))
    assert page.keyboard == [
        [Button("Open: 9 dead in the Kesh depot fire, p…", "open k3f9x2m7qa")],
        [Button("Open story 8e47wckzvd", "open 8e47wckzvd")],
    ]
