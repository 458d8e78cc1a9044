import pytest

from engine.formats.feed_lists import linked_feeds, listed_feeds

LIST = """<?xml version="1.0"?>
<!-- <outline xmlUrl="https://old.example/rss"/> -->
<opml version="1.0"><head><title>Mine</title></head><body>
  <outline text="A folder">
    <outline text="Dépêches &amp; Café" xmlUrl="https://a.example/rss?id=1&amp;lang=fr" />
    <OUTLINE title='Up > down & "more"' text="x"
       xmlurl=' https://b.example/?feed=rss&section=world&copy=1 '></OUTLINE>
  </outline>
</body></opml>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_read_as_feed_readers_write_it(encoding):
    assert listed_feeds(LIST.replace("\n", "\r\n").encode(encoding)) == [
        ("Dépêches & Café", "https://a.example/rss?id=1&lang=fr"),
        ('Up > down & "more"', "https://b.example/?feed=rss&section=world&copy=1"),
    ]


@pytest.mark.parametrize("data", [b"", b"\x89PNG\x00\xff\xfe", b"<rss><link>x</link><opml></rss>", b'{"opml": 1}'])
def test_anything_else_is_no_list(data):
    assert listed_feeds(data) is None


def test_a_page_names_its_feeds():
    page = b"""<html><head><base href="/news/"><link rel=stylesheet href=a.css>
        <link rel="alternate" hreflang="fr" href="/fr/"><link rel="alternate" type="application/json" href="/wp-json">
        <link rel="alternate" type="application/rss+xml" href="http://[broken">
        <LINK HREF=rss.xml REL="home Alternate" TYPE="application/RSS+xml; charset=utf-8">
        <link rel='alternate' type='application/feed+json' href='//cdn.example/feed.json'/>"""
    assert linked_feeds(page, "https://ledger.example/en") == [
        "https://ledger.example/news/rss.xml",
        "https://cdn.example/feed.json",
    ]
