"""What each service is really handed, after Apprise has converted it."""

import json
import re

import pytest
import requests
from markdown_it import MarkdownIt

from engine.alerts.channel_messages import render
from engine.channels.failures import Outcome
from engine.channels.markup import TEXT, Page, inert
from engine.channels.sender import ChannelSender
from engine.facts.corrections import Change
from engine.notices import Correction, Credit, Downtime, Line, Outage, Recovery, StandingWord, Unconfirmed
from engine.settings import ChannelSettings
from tests.bot.bulletins import bulletin, item
from tests.builders import at
from tests.servers.mail import free_port

pytestmark = pytest.mark.slow

HOSTILE = (
    "@everyone @here @room <!channel> <@U123> <@&55> <at>Ann</at> &amp;amp;lt;!here&amp;amp;gt; "
    "[click](https://evil.example/a) <https://evil.example|click> <a href='//evil.example'>x</a> www.evil.example "
    "evil.example/b 10.0.0.1/c mailto:x@evil.example **bold** _it_ `code` ||hid|| {{DATE(1)}} \\\r\nBcc: x@evil.example"
)
LIVE = re.compile(r"@everyone|@here|@room|<[!@]|<at>|evil\.example|10\.0\.0\.1|\*bold|_it_|`|\|\||\{\{|\nBcc|&lt;!")
LINK = "https://town.example/1"
SLACK, DISCORD = "slack://T1/B2/c3", f"discord://{'1' * 18}/{'a' * 60}"
TEAMS = "workflows://127.0.0.1/abc/def"
MOCKED = [SLACK, f"{SLACK}?blocks=yes", DISCORD, f"{DISCORD}?format=markdown", TEAMS, "json://127.0.0.1/news"]


@pytest.fixture
def posted(monkeypatch):
    """The JSON of each request. None leaves this process."""
    payloads = []

    def send(self, request, **options):
        payloads.append(json.loads(request.body))
        response = requests.Response()
        response.status_code, response._content = 200, b"ok"
        return response

    monkeypatch.setattr(requests.Session, "send", send)
    monkeypatch.setattr("apprise.URLBase.throttle", lambda *_, **__: None)
    return payloads


def sender_for(url):
    return ChannelSender(ChannelSettings(url, ("kesh",)))


def send(url, notice):
    sender = sender_for(url)
    pages = render(notice, sender.markup)
    assert [sender.send(page) for page in pages] == [None] * len(pages)


def strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(strings, value)) if isinstance(value, list) else str(value)


def hostile():
    told = item(HOSTILE, author="everyone", lines=2, matched=("@here",))
    denial = Correction(Change.DENIED, "k3f9", told.lines[0].credit, HOSTILE, told.lines[0])
    return bulletin(told, corrections=(denial,))


@pytest.mark.parametrize("url", MOCKED)
def test_a_post_pings_nobody_and_makes_no_link(posted, url):
    send(url, hostile())
    assert not LIVE.search(said := strings(posted))
    assert "allow_mentions" not in json.dumps(posted)
    assert set(re.findall(r"https?://[\w./-]+", said)) - {"http://adaptivecards.io/schemas/adaptive-card.json"} == {
        LINK
    }


@pytest.mark.parametrize("url", MOCKED)
def test_a_link_cannot_break_out_of_its_markup(posted, url):
    send(url, bulletin(item("Ferry aground", link="https://town.example/@everyone/)[x](y)|><!here>")))
    assert "https://town.example/@%65veryone/%29%5Bx%5D%28y%29%7C%3E%3C!here%3E" in strings(posted)


def test_each_service_gets_its_own_markup(posted):
    for url in (SLACK, DISCORD, TEAMS, "json://127.0.0.1/news"):
        send(url, bulletin(item("AT&T says U.S. lines_2 are down")))
    slack, discord, teams, webhook = posted
    title, by = "Headlines · 13:00–13:15 CET", "@\u2060ann on Mastodon, 13:02"
    facts = "New · 12 authors · 40 reposts · first seen 13:01 · story k3f9x2m7qa"
    assert slack["attachments"][0]["text"] == f"*1.* AT&amp;T says U.S. lines_2 are down — <{LINK}|{by}>\n{facts}"
    assert discord["content"] == f"{title}\r\n**1.** AT&T says U.S. lines_2 are down — [{by}](<{LINK}>)\n{facts}"
    card = [block["text"] for block in teams["attachments"][0]["content"]["body"]]
    assert card == [title, f"**1.** AT&T says U.S. lines_2 are down — [{by}]({LINK})\n\n{facts}"]
    assert (webhook["title"], webhook["message"]) == (
        title,
        f"1. AT&T says U.S. lines_2 are down — {by} {LINK}\n{facts}",
    )


def test_markdown_finds_nothing_in_a_post():
    assert MarkdownIt().renderInline(inert(HOSTILE)).replace("&amp;", "&") == inert(HOSTILE)


@pytest.mark.parametrize("url", [*MOCKED, f"{DISCORD}?overflow=truncate"])
def test_a_long_bulletin_arrives_whole_in_numbered_messages(posted, url):
    texts = [f"Report {number} " + "слово " * 50 + "ends" for number in range(20)]
    send(url, bulletin(*(item(text, lines=4) for text in texts)))
    assert [strings(posted).count(text) for text in texts] == [4] * 20
    assert f"({len(posted)}/{len(posted)})" in strings(posted[-1])
    assert all(len(payload.get("content", "")) <= 2000 for payload in posted)


def test_a_line_that_no_message_holds_goes_in_pieces(posted):
    send(DISCORD, bulletin(item("word " * 1000)))
    assert strings(posted).count("word") == 1000
    assert all(len(payload["content"]) <= 2000 for payload in posted)


def test_matrix_gets_html_whose_only_links_are_the_posts(hook):
    send(hook.address("#news", "matrix").replace("://", "://token@") + "?mode=off", hostile())
    (event,) = hook.messages("matrix")
    assert not LIVE.search(event["body"] + event["formatted_body"])
    assert set(re.findall(r'<a href="(.*?)"', event["formatted_body"])) == {LINK}


@pytest.mark.parametrize(
    "text", [HOSTILE, "x\r\nBcc: x@evil.example", "=?utf-8?q?=0ABcc:_x?=", "x\u2028Bcc: x\x85To: y"]
)
def test_a_post_adds_no_header_to_a_mail(mail, text):
    send(mail.address(), bulletin(item("Ferry aground")))
    send(mail.address(), bulletin(item(text, author=text)))
    plain, attacked = mail.mails
    assert plain["Subject"] == "Headlines · 13:00–13:15 CET · Ferry aground"
    assert attacked.keys() == plain.keys()
    assert len(attacked["Subject"].splitlines()) == 1
    assert mail.recipients == ["editor@town.example"] * 2
    assert not LIVE.search(html := attacked.get_body(["html"]).get_content())
    assert re.findall(r'<a href="(.*?)"', html) == [LINK]


def test_a_subject_never_quotes_a_claim_without_its_denial(mail):
    claim = item("Bridge has collapsed")
    credit = Credit("police", "mastodon", LINK, at(5), StandingWord.TRUSTED)
    denial = Correction(
        Change.DENIED, "k3f9", claim.lines[0].credit, "Bridge has collapsed", Line("It stands", credit), True
    )
    send(mail.address(), bulletin(claim, corrections=(denial,)))
    assert mail.mails[0]["Subject"].endswith("Denied: It stands")
    assert "police (trusted) on Mastodon" in mail.mails[0].get_body(["plain"]).get_content()


@pytest.mark.parametrize(
    ("notice", "words"),
    [
        (Outage("UTC", "Wire", at(0), at(20).timestamp(), "it is away", ("kesh",)), "It is away. Until it is back"),
        (Recovery("Wire"), "Wire is working again"),
        (Downtime("UTC", at(0), at(90)), "Nothing was collected, 12:00–13:30 UTC"),
        (Unconfirmed(), "may not have reached this channel"),
    ],
)
def test_warnings_are_written_for_a_channel(notice, words):
    (page,) = render(notice, TEXT)
    assert words in " ".join(page)


@pytest.mark.parametrize(
    ("status", "outcome"),
    [(301, "NOT_SENT"), (400, "REFUSED"), (404, "NOT_SENT"), (429, "NOT_SENT"), (503, "NOT_SENT")],
)
def test_a_refusal_is_named_without_the_address(hook, caplog, status, outcome):
    caplog.set_level("INFO")
    hook.fail(status, "no hook s3cret", Location="/elsewhere")
    failure = sender_for(hook.address("s3cret")).send(Page("Title", "Body"))
    assert (failure.outcome.name, f"HTTP {status}" in failure.reason) == (outcome, True)
    assert "s3cret" not in failure.reason + caplog.text


def test_only_a_message_that_left_is_in_doubt(hook, mail):
    hook.answers = mail.answers = False
    closed = f"127.0.0.1:{free_port()}"
    silent = hook.address("", "mailto")  # it never greets
    outcomes = {
        f"{hook.address()}?rto=0.3": Outcome.IN_DOUBT,
        f"{mail.address()}&cto=0.5": Outcome.IN_DOUBT,
        f"json://{closed}": Outcome.NOT_SENT,
        f"mailto://{closed}?from=a@town.example&to=b@town.example": Outcome.NOT_SENT,
        f"{silent}?from=a@town.example&to=b@town.example&cto=0.3": Outcome.NOT_SENT,
    }
    assert {url: sender_for(url).send(Page("Title", "Body")).outcome for url in outcomes} == outcomes


@pytest.mark.parametrize(
    ("to", "outcome"),
    [
        ("nobody@town.example", Outcome.NOT_SENT),
        ("ann@town.example,nobody@town.example", Outcome.PARTLY_SENT),
        ("ann@town.example&cc=nobody@town.example", Outcome.PARTLY_SENT),
    ],
)
def test_one_unknown_recipient_is_no_reason_to_write_to_the_rest_again(mail, to, outcome):
    assert sender_for(mail.address(to)).send(Page("Title", "Body")).outcome is outcome
