from zoneinfo import ZoneInfo

from bot.formatting import LocalClock
from bot.known import cited, known_lines
from engine.facts.known import KnownNow, what_we_know
from tests.builders import NOON, post

CLOCK = LocalClock(ZoneInfo("UTC"), NOON.timestamp())


def test_a_disputed_figure_is_shown_with_both_sources_and_their_times():
    posts = [
        post("14 dead in the Kesh depot fire at Holt & Sons", 0, "wire", followers=500_000),
        post("20 dead in the Kesh depot fire", 20, "radio", followers=9000),
    ]
    assert list(known_lines(what_we_know(posts), CLOCK)) == [
        "<b>What we know now</b>",
        "• 14 dead in the Kesh depot fire at Holt &amp; Sons — @\u2060wire (reach), 12:00",
        "• <b>Dead, disputed:</b> 14 — @\u2060wire (reach), 12:00",
        "• <b>Others say:</b> 20 dead — @\u2060radio, 12:20",
    ]


def test_nothing_known_has_no_heading():
    assert list(known_lines(KnownNow(), CLOCK)) == []


def test_a_repost_by_hand_names_the_account_that_is_linked():
    copy = post("RT @radio: <Quay> closed", by="ann", url="https://social.example/ann/1")
    assert (
        cited(copy.words, copy, CLOCK)
        == f'<a href="{copy.url}">&lt;Quay&gt; closed</a> — @\u2060radio via @\u2060ann, 12:00'
    )
