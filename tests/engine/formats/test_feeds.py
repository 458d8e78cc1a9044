"""The identity, links, publisher, language and time of a feed's entries, and JSON Feed."""

import json
from datetime import UTC, datetime

import pytest

from engine import Desk, InputError
from engine.formats import fields
from engine.formats.networks.feeds import parse_feed
from engine.formats.options import ReadOptions
from tests.engine.formats import samples
from tests.rig import Rig
from tests.servers.feeds import FeedServer

SITE = "https://kesh.example"
MOMENT = datetime(2026, 5, 14, 8, 57, tzinfo=UTC)
FERRY, BRIDGE, LIBRARY = "Ferry cancelled in Norhaven", "Alder bridge reopens", "Council closes a library"


def item(title=FERRY, **elements):
    return "".join(f"<{name}>{value}</{name}>" for name, value in ({"title": title} | elements).items())


def feed(*items, **options):
    return parse_feed(samples.rss(items).encode(), **options)


def revision(number, title):
    date = f"14 May 2026 1{number}:00 GMT"
    return item(title, guid=f"{SITE}/fire#{number}", link=f"{SITE}/fire?at_medium=RSS", pubDate=date)


REVISIONS = [revision(0, "Three dead in a fire"), revision(1, "Five dead in a fire"), revision(2, "Toll reaches nine")]
ONE_GUID = [item(title, guid=f"{SITE}/?p=", link=f"{SITE}/{n}") for n, title in enumerate((FERRY, BRIDGE, LIBRARY))]


@pytest.fixture(params=["files", "one import", "imports", pytest.param("polls", marks=pytest.mark.slow)])
def texts_after(request, tmp_path):
    """What is there after reading a feed as it stood at several times."""

    def read(*editions):
        paths = [samples.write_text(tmp_path / f"{n}.xml", samples.rss(items)) for n, items in enumerate(editions)]
        if request.param == "polls":
            with Rig(tmp_path) as rig:
                server = rig.add("rss", FeedServer(), "/feed")
                for path in paths:
                    server.fail(200, path.read_text())
                    rig.once()
                return sorted(rig.texts())
        with Desk.from_files(paths) if request.param == "files" else Desk.open(tmp_path / "desk.db") as desk:
            for some in {"files": [], "one import": [paths], "imports": [[path] for path in paths]}[request.param]:
                desk.import_files(some)
            return sorted(post.text for post in desk.search(""))

    return read


@pytest.mark.parametrize("editions", [[[0], [1], [2]], [[1, 2, 0]], [[2], [0]], [[0], [2, 1]], [[0], [2], [1]]])
def test_numbered_guids_are_one_article_and_the_latest_wins(texts_after, editions):
    assert texts_after(*([REVISIONS[n] for n in edition] for edition in editions)) == ["Toll reaches nine"]


@pytest.mark.parametrize("editions", [[[0], [2], [1]], [[2], [1]], [[0], [1], [2]], [[2, 0]]])
def test_versions_with_one_time_of_publication_are_ordered_by_their_updates(texts_after, editions):
    versions = [
        item(
            f"Fire kills {n + 3}", guid=SITE + "/17", pubDate="14 May 2026 09:00 GMT", updated=f"2026-05-14T1{n}:00:00Z"
        )
        for n in range(3)
    ]
    assert texts_after(*([versions[n] for n in edition] for edition in editions)) == ["Fire kills 5"]


@pytest.mark.parametrize(
    "editions", [[[0, 1, 2]], [[0], [1], [2]], [[0], [1, 0], [2, 1], [2]], [[1, 0], [1], [2], [0]]]
)
def test_articles_with_one_guid_are_each_kept_once(texts_after, editions):
    assert texts_after(*([ONE_GUID[n] for n in edition] for edition in editions)) == [BRIDGE, LIBRARY, FERRY]


def test_a_new_title_is_an_edit(texts_after):
    before, after = (item(title, guid="17", link=f"{SITE}/ferry") for title in (FERRY, "Hull cracked"))
    assert texts_after([before], [after]) == ["Hull cracked"]


def test_a_renamed_page_is_an_edit(texts_after):
    before, after = (item(title, guid="17", link=f"{SITE}/{len(title)}") for title in (FERRY, f"{FERRY} port"))
    assert texts_after([before], [after]) == [f"{FERRY} port"]


def test_numbered_updates_of_a_live_page_stay_apart(texts_after):
    updates = [item(f"Ferry fire: {n} dead", guid=f"{SITE}/live#{n}", link=f"{SITE}/live#{n}") for n in (1, 2)]
    assert texts_after(updates[:1], updates[1:]) == ["Ferry fire: 1 dead", "Ferry fire: 2 dead"]


@pytest.mark.parametrize(
    ("query", "page"), [("?utm_a=1&amp;at_b=2&amp;ns_c=3&amp;ref=4&amp;source=5", "1"), ("?fbclid=1", "1?fbclid=1")]
)
def test_parameters_that_a_stored_key_leaves_out_never_change(query, page):
    first, _ = feed(item(guid=f"{SITE}/?p=", link=f"{SITE}/1{query}"), ONE_GUID[2])
    assert first.id == f"{SITE}/?p=#{fields.digest(page, FERRY)}"


def test_one_guid_without_links_loses_nothing():
    assert len({post.id for post in feed(*(item(f"{road} Road closed", guid="0") for road in ("Kesh", "Alder")))}) == 2


@pytest.mark.parametrize(
    ("entry", "url"),
    [
        (item(link="/news/1"), "https://www.kesh.example/news/1"),
        (item(link="//kesh.example/1"), f"{SITE}/1"),
        (item(link="www.kesh.example/1"), "https://www.kesh.example/1"),
        (item(link="javascript:run()"), None),
        (item(guid="17"), None),
        (item(link="https://alerts.example/url?a=1&amp;url=https%3A%2F%2Fkesh.example%2F1&amp;b=2"), f"{SITE}/1"),
        (item(link="http://feedproxy.example/~r/kesh/~3/1"), "http://feedproxy.example/~r/kesh/~3/1"),
        (item(link="http://feeds.kesh.example/1"), "http://feeds.kesh.example/1"),
        (item(link="http://proxy.example/1", **{"feedburner:origLink": f"{SITE}/1"}), f"{SITE}/1"),
    ],
)
def test_link_and_publisher(entry, url):
    (post,) = feed(entry)
    assert (post.url, post.author.handle) == (url, "kesh.example")


KEYED = "https://ann:secret@kesh.example/secret/secret.xml?key=secret"


@pytest.mark.parametrize("link", ["/1", "1", "#1", "?id=3"])
@pytest.mark.parametrize(
    ("about", "address"),
    [
        ("", KEYED),
        ("<link>.</link>", KEYED),
        (f"<link>{KEYED}</link>", KEYED),
        ("<link>https://kesh.example/secret/secret.xml/</link>", "http://www.kesh.example/secret/secret.xml"),
        (f"<link>{SITE}/?key=secret</link>", KEYED),
        (f'<link xmlns="http://www.w3.org/2005/Atom" rel="self" href="{KEYED}"/>', None),
    ],
)
def test_links_start_from_the_feeds_address_without_its_secrets(link, about, address):
    entry = item(link=link) + '<enclosure type="image/png" url="1.png"/>'
    data = f'<rss version="2.0"><channel>{about}<item>{entry}</item></channel></rss>'.encode()
    (post,) = parse_feed(data, address=address)
    assert (post.url, post.pictures) == (f"{SITE}/{link.lstrip('/')}", (f"{SITE}/1.png",))
    assert "secret" not in repr(post)


def test_atom_feeds_id_is_no_home_page():
    entry = f'<entry><title>{FERRY}</title><link href="?id=3"/></entry>'
    data = f'<feed xmlns="http://www.w3.org/2005/Atom"><id>{SITE}/secret/atom</id>{entry}</feed>'.encode()
    assert [parse_feed(data, address=address)[0].url for address in (KEYED, None)] == [f"{SITE}/?id=3"] * 2


def test_links_start_from_a_home_page_with_its_path():
    data = samples.rss([item(link="1")]).replace("https://www.kesh.example/", f"{SITE}/news/").encode()
    assert parse_feed(data, address=KEYED)[0].url == f"{SITE}/news/1"


@pytest.mark.parametrize(
    ("stated", "title", "lang"),
    [
        ("en-us", "북항 여객선이 강풍으로 결항되어 승객 300명이 발이 묶였다", "ko"),
        ("en-us", "Паром в Норхавен отменён из-за трещины в корпусе", "ru"),
        ("ru", "The ferry was cancelled after a crack was found", "en"),
        ("zh-cn", "Kesh Phone Pro Max 发布", "zh"),
        ("sr", "Trajekt je otkazan", "sr"),
        ("de", "Fähre „Москва“ fällt heute aus", "de"),
    ],
)
def test_stated_language_is_not_believed_over_another_script(stated, title, lang):
    assert parse_feed(samples.rss([item(title)]).replace("en-gb", stated).encode())[0].lang == lang


@pytest.mark.parametrize(
    "date", ["Thu, 14 May 2026 10:57:00 CEST", "2026/5/14 8:57:00", "14 May 2026 4:57 PM GMT+8", "1778749020"]
)
def test_times_are_read_as_in_tables(date):
    assert feed(item(pubDate=date))[0].created_at == MOMENT


@pytest.mark.parametrize("dates", [["03/05/2026", "14/05/2026"], ["05/03/2026", "05/14/2026"], ["03.05.2026"]])
def test_other_entries_settle_day_and_month(dates):
    assert {post.created_at.month for post in feed(*(item(date, pubDate=date) for date in dates))} == {5}


@pytest.mark.parametrize(
    ("date", "reason"),
    [("soon", "is not a date"), ("14 May 2026 16:57 CST", "names several time zones"), ("03/05/2026", "day first")],
)
def test_a_time_that_cannot_be_read_is_reported_and_its_entry_kept(tmp_path, date, reason):
    (post,) = feed(item(pubDate=date), skipped=(skipped := []))
    with Desk.from_files([samples.write_text(tmp_path / "a.xml", samples.rss([item(pubDate=date)]))]) as desk:
        (note,) = desk.rejections.notes
    assert (post.text, post.created_at) == (FERRY, None)
    assert all(date in said and reason in said for said in (note, skipped[0]))


@pytest.mark.slow
@pytest.mark.parametrize("date", ["2026-05-14 16:57:00", "Thu, 14 May 2026 16:57:00 CST"])
def test_the_user_can_name_a_feeds_zone(tmp_path, date):
    path = samples.write_text(tmp_path / "a.xml", samples.rss([item(pubDate=date)]))
    with Desk.from_files([path], reading=ReadOptions.parse((), None, "Shanghai", None)) as desk, Rig(tmp_path) as rig:
        rig.add("rss", FeedServer(), "/feed", timezone="Shanghai").fail(200, path.read_text())
        rig.once()
        assert [post.created_at for post in (*desk.search(""), *rig.posts())] == [MOMENT, MOMENT]


JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "Kesh Radio",
    "home_page_url": SITE,
    "items": [
        {"id": 1, "url": "/1", "title": "1 < 2", "content_html": "<p>A <b>b</b></p>", "date_published": f"{MOMENT}"},
        {"id": "2", "content_text": "Use <b> for bold", "image": "/2.jpg", "language": "de", "title": None},
    ],
}


@pytest.mark.parametrize("layout", [{}, {"indent": 1}, {"sort_keys": True}])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_feed_from_a_file(tmp_path, layout, encoding):
    (path := tmp_path / "feed").write_text(json.dumps(JSON_FEED, **layout), encoding)
    with Desk.from_files([path]) as desk:
        first, second = desk.search("")
    assert (first.text, first.url, first.created_at) == ("1 < 2\n\nA b", f"{SITE}/1", MOMENT)
    assert (second.text, second.pictures, second.lang) == ("Use <b> for bold", (f"{SITE}/2.jpg",), "de")
    assert first.account == second.account == "rss:kesh"


@pytest.mark.slow
def test_json_feed_as_a_source(tmp_path):
    with Rig(tmp_path) as rig:
        rig.add("rss", FeedServer(), "/feed").fail(200, json.dumps(JSON_FEED))
        rig.once()
        assert sorted(rig.texts()) == ["1 < 2\n\nA b", "Use <b> for bold"]


def test_a_damaged_json_feed_gives_what_is_whole():
    assert len(parse_feed(json.dumps(JSON_FEED).encode()[:-30], skipped := [])) == len(skipped) == 1
    odd = JSON_FEED | {"items": [7, {"title": ["a"]}, {"title": "Fire \ud83d", "url": {}, "language": 1}]}
    assert [post.text for post in parse_feed(json.dumps(odd).encode())] == ["Fire \ufffd"]
    with pytest.raises(InputError, match="not a JSON Feed"):
        parse_feed(b'{"error": "sign in"}')


@pytest.mark.parametrize(
    ("dates", "months"),
    [
        (["03.05.2026", "2026-05-14T08:57:00Z"], [5, 5]),
        (["Sun, 03.05.2026 10:00"], [5]),
        (["10:00 03.05.2026"], [5]),
        (["03.05.2026", "05/05/2026"], [5, 5]),
        (["03.05.2026", "04/05/2026"], None),
        (["03/05/2026 10.30.00"], None),
    ],
)
def test_feeds_and_tables_agree_on_when_dots_put_the_day_first(tmp_path, dates, months):
    table = samples.write_text(tmp_path / "a.csv", "text,date\n" + "".join(f'{FERRY},"{date}"\n' for date in dates))
    posts = feed(*(item(date, pubDate=date) for date in dates))
    assert [post.created_at and post.created_at.month for post in posts] == (months or [None] * len(dates))
    if months:
        with Desk.from_files([table]) as desk:
            assert [post.created_at.month for post in desk.search("")] == months
    else:
        with pytest.raises(InputError, match="--dates day-first"):
            Desk.from_files([table])
