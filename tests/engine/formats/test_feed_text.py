"""An entry's title and summary, without what its feed repeats."""

from html import escape

import pytest

from engine.formats.networks.feeds import parse_feed
from tests.engine.formats import samples

NEWS = [
    ("Ferry cancelled. Is the hull cracked?", "Some 300 passengers are stranded."),
    ("Alder bridge reopens to lorries", "It was shut for nine weeks."),
    ("Council closes Westgate library", "Its books go to the schools."),
    ("Storm fells oaks in the park", "Nobody was hurt."),
]
CLEAN = [f"{title}\n\n{summary}" for title, summary in NEWS]


def texts(entries, sites=("kesh.example",)):
    items = [
        f"<title>{escape(title)}</title><description>{escape(summary)}</description>"
        f"<link>https://{sites[number % len(sites)]}/{number}</link>"
        for number, (title, summary) in enumerate(entries)
    ]
    return [post.text for post in parse_feed(samples.rss(items).encode())]


@pytest.mark.parametrize(
    ("title", "summary", "text"),
    [
        ("<b>Quay</b><br>floods", "Water is high.", "Quay floods\n\nWater is high."),
        ("Quay floods", "Quay floods after a storm.", "Quay floods\n\nQuay floods after a storm."),
        ("Quay floods", "Quay floods.", "Quay floods"),
        ("Quay floods af…", "Quay floods after a storm. Two hurt.", "Quay floods after a storm.\n\nTwo hurt."),
        ("", "<p>Quay floods.</p><p>Two hurt.</p>", "Quay floods.\nTwo hurt."),
        ("Quay floods", 'Two hurt. <img width="8" src="https://ke', "Quay floods\n\nTwo hurt."),
        ("Quay floods", '<li><a href="/1">Quay floods</a> Herald<li><a href="/2">Quay awash</a> Post', "Quay floods"),
        ("Quay floods", '<a href="/1">Quay floods</a> at dawn', "Quay floods\n\nQuay floods at dawn"),
        ("Quay floods | Kesh Radio", "", "Quay floods"),
    ],
)
def test_text_is_the_title_and_then_the_summary(title, summary, text):
    assert texts([(title, summary)]) == [text]


@pytest.mark.parametrize("sites", [("kesh.example",), ("a.example", "b.example", "c.example", "d.example")])
@pytest.mark.parametrize(
    "frame",
    [
        "<p>{summary}</p><p>The post <a href='/'>{title}</a> appeared first on Kesh Radio.</p>",
        "{summary} Der Beitrag {title} erschien zuerst auf Kesh Radio.",
        "{summary} Читать далее",
        "{summary}<br>続きを読む。購読はこちら。",
        "Brought to you by Acme. Save 20% today! {summary} Subscribe now. It is free.",
        "<p>Article URL: https://a.example/{n}</p>{summary}<p>Comments URL: https://b.example/{n}</p><p>Points: {n}</p>"
        "<p># Comments: 1{n}</p>",
        "<p>{summary}</p> submitted by /u/reader{n} [link] [comments]",
    ],
)
def test_what_every_summary_repeats_is_removed_in_every_poll(frame, sites):
    entries = [(title, frame.format(title=title, summary=summary, n=n)) for n, (title, summary) in enumerate(NEWS)]
    assert texts(entries[:3], sites) == CLEAN[:3]
    assert texts(entries[1:], sites) == CLEAN[1:]


@pytest.mark.parametrize("signature", [" - Harbour Post", " | World | Harbour Post", " – Новости порта"])
def test_a_signature_is_removed_from_titles(signature):
    assert texts([(title + signature, summary) for title, summary in NEWS]) == CLEAN


@pytest.mark.parametrize(
    "entries",
    [
        [(title, f"{summary} Two people died.") for title, summary in NEWS[:2]],
        [(f"Ferry fire: {news}", "The ferry burned on Monday, killing 12.") for news in ("arrest", "vigil", "inquiry")],
        [(f"Quake near {town}", f"Depth: {n} km") for n, town in enumerate(("Kesh", "Alder", "Norhaven"))],
        [(f"{road} Road", f"{road} Road is closed.") for road in ("Kesh", "Alder", "Norhaven")],
        [
            (title, f"Gov. {name} spoke.")
            for (title, _), name in zip(NEWS, ("Ash", "Birch", "Cole", "Dunn"), strict=True)
        ],
        [*NEWS, *((f"{title} - police", f"{n} said so.") for n, (title, _) in enumerate(NEWS))],
        [NEWS[0]] * 4,
    ],
)
def test_what_articles_share_is_kept(entries):
    assert texts(entries) == [f"{title}\n\n{summary}" for title, summary in entries]
