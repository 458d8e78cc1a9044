"""The parsers that files and live sources share."""

import pytest

from engine import Author, InputError
from engine.formats.networks import bluesky, feeds, mastodon, telegram, twitter_v1, x_v2, x_web
from tests.engine.formats import samples

ONE, TWO, THREE = samples.items()
PICTURE = "https://pictures.example/quay.jpg"
ARTICLE = "https://kesh.example/flood"


def parse_page(page):
    return list(map(x_v2.ReplyParser(page).parse, x_v2.items(page)))


def test_v1_extended_post_has_its_whole_text_and_attachments():
    whole = {
        "full_text": "All of it #Kesh",
        "entities": {"urls": [{"url": "https://t.co/a", "expanded_url": ARTICLE}]},
        "extended_entities": {"media": [{"media_url_https": PICTURE}]},
    }
    extras = {"extended_tweet": whole, "possibly_sensitive": True, "in_reply_to_status_id": 5, "retweet_count": "7"}
    post = twitter_v1.Parser()(samples.status(ONE) | extras)
    assert (post.text, post.hashtags, post.links, post.pictures) == (
        "All of it #Kesh",
        ("Kesh",),
        (ARTICLE,),
        (PICTURE,),
    )
    assert (post.sensitive, post.reply_to, post.reposts, post.author) == (True, "5", 7, Author("reader0", 12))


def test_v1_repost_has_its_own_time_and_the_words_of_its_original():
    post = twitter_v1.Parser()(samples.status(TWO) | {"retweeted_status": samples.status(ONE)})
    assert (post.id, post.created_at, post.text, post.writer) == (TWO.id, TWO.time, ONE.text, ONE.handle)


def test_v1_ids_rounded_to_floats_do_not_merge_posts():
    posts = [twitter_v1.Parser()(samples.status(item) | {"id_str": None, "id": 2.031e18}) for item in (ONE, TWO)]
    assert posts[0].key != posts[1].key


@pytest.mark.parametrize(("noun", "verb"), [("tweet", "retweet"), ("post", "repost")])
def test_v2_reads_both_vocabularies(noun, verb):
    original = samples.v2_post(ONE) | {
        f"note_{noun}": {"text": "The long text", "entities": {"urls": [{"expanded_url": ARTICLE}]}},
        "attachments": {"media_keys": ["3_1"]},
        "public_metrics": {f"{verb}_count": 4, "like_count": 9},
        f"referenced_{noun}s": [{"type": "quoted", "id": "8"}, {"type": "replied_to", "id": "9"}],
    }
    repost = samples.v2_post(TWO) | {f"referenced_{noun}s": [{"type": "retweeted", "id": ONE.id}]}
    user = {
        "id": original["author_id"],
        "username": "radio",
        "public_metrics": {"followers_count": 5, f"{noun}_count": 6},
    }
    includes = {f"{noun}s": [original], "users": [user], "media": [{"media_key": "3_1", "preview_image_url": PICTURE}]}
    (post,) = parse_page({"data": [repost], "includes": includes})
    assert (post.id, post.text, post.links, post.pictures) == (TWO.id, "The long text", (ARTICLE,), (PICTURE,))
    source = post.original
    assert (source.author, source.reposts, source.likes) == (Author("radio", 5, 6), 4, 9)
    assert (source.quote_of, source.reply_to) == ("8", "9")


def test_v2_stream_message_and_empty_page():
    assert [post.text for post in parse_page({"data": samples.v2_post(TWO)})] == [TWO.text]
    assert parse_page({"meta": {"result_count": 0}}) == []


def test_web_result_unwraps_a_limited_repost_of_a_long_post():
    original = samples.web_result(ONE) | {"note_tweet": {"note_tweet_results": {"result": {"text": "The long text"}}}}
    repost = samples.web_result(TWO)
    repost["legacy"]["retweeted_status_result"] = {"result": {"tweet": original}}
    repost["core"]["user_results"]["result"] = {"legacy": {"screen_name": "older"}}
    post = x_web.parse_result({"__typename": "TweetWithVisibilityResults", "tweet": repost})
    assert (post.author.handle, post.writer, post.text) == ("older", ONE.handle, "The long text")


def test_bluesky_view_with_a_quote_and_pictures():
    view = samples.sky_view(ONE) | {"likeCount": 3, "labels": [{"val": "graphic-media"}]}
    view["embed"] = {"media": {"images": [{"fullsize": PICTURE}]}}
    view["record"] |= {
        "embed": {"record": {"record": {"uri": TWO.uri}}},
        "reply": {"parent": {"uri": THREE.uri}},
        "facets": [{"features": [{"uri": ARTICLE}, {"uri": "javascript:alert(1)"}]}],
    }
    post = bluesky.parse_view(view)
    assert (post.id, post.quote_of, post.reply_to, post.links) == (ONE.uri, TWO.uri, THREE.uri, (ARTICLE,))
    assert (post.pictures, post.sensitive, post.likes) == ((PICTURE,), True, 3)
    assert post.url == f"https://bsky.app/profile/did:plc:reader0/post/{ONE.id}"


def test_bluesky_stream_record_is_the_same_post_as_its_view():
    post = bluesky.parse_record("did:plc:reader0", ONE.id, samples.sky_record(ONE))
    assert (post.key, post.author.handle) == (bluesky.parse_view(samples.sky_view(ONE)).key, "did:plc:reader0")


def test_bluesky_repost_reason_makes_a_repost_and_a_pin_does_not():
    reason = {"$type": "app.bsky.feed.defs#reasonRepost", "by": samples.sky_view(TWO)["author"], "indexedAt": TWO.iso}
    post = bluesky.parse_feed_item({"post": samples.sky_view(ONE), "reason": reason})
    assert (post.author.handle, post.created_at, post.original.id) == (TWO.handle, TWO.time, ONE.uri)
    assert post.id != ONE.uri
    pinned = {"post": samples.sky_view(ONE), "reason": {"$type": "app.bsky.feed.defs#reasonPin"}}
    assert bluesky.parse_feed_item(pinned).id == ONE.uri


def test_mastodon_markup_becomes_text():
    content = (
        '<p class="quote-inline">RE: <a href="https://kesh.example/9">a post</a></p>'
        f'<p>Shut &lt;now&gt;<br><a href="{ARTICLE}">story</a></p>'
        '<p><a class="mention hashtag" href="https://kesh.example/tags/kesh">#<span>Kesh</span></a></p>'
    )
    quote = {"quoted_status": {"uri": "https://kesh.example/9"}}
    post = mastodon.parse_status(samples.toot(ONE) | {"content": content, "quote": quote, "spoiler_text": "Flood"})
    assert post.text == "Flood\n\nShut <now>\nstory\n\n#Kesh"
    assert (post.links, post.hashtags, post.quote_of, post.sensitive) == (
        (ARTICLE,),
        ("Kesh",),
        "https://kesh.example/9",
        True,
    )


def test_tags_that_never_close_are_text():
    assert (
        mastodon.parse_status(samples.toot(ONE) | {"content": "<p>" + "<a " * 20_000}).text.split() == ["<a"] * 20_000
    )


def test_mastodon_boost_and_handles():
    post = mastodon.parse_status(
        samples.toot(TWO) | {"reblog": samples.toot(ONE) | {"account": {"acct": "a@far.example"}}}
    )
    assert (post.author.handle, post.writer, post.text) == ("reader1@kesh.example", "a@far.example", ONE.text)
    assert post.id == samples.toot(TWO)["uri"]


def test_telegram_formatted_and_forwarded_message():
    text = ["Bridge ", {"type": "bold", "text": "shut"}, {"type": "text_link", "text": "!", "href": ARTICLE}]
    post = telegram.parse_message(samples.channel([]), samples.message(ONE) | {"text": text, "forwarded_from": "Radio"})
    assert (post.id, post.text, post.links) == (f"77/{ONE.id}", "Bridge shut!", (ARTICLE,))
    assert (post.author.handle, post.writer, post.url) == (ONE.handle, "Radio", f"https://t.me/c/77/{ONE.id}")


def feed(*entries):
    return feeds.parse_feed(samples.rss(entries).encode())


def test_feed_entry_is_its_title_and_summary_by_its_publisher():
    summary = f'<![CDATA[<p>Water is <b>high</b>.</p><script>run()</script><img src="{PICTURE}">]]>'
    (post,) = feed(f"<title>Quay floods</title><link>{ARTICLE}</link><description>{summary}</description>")
    assert (post.text, post.author.handle) == ("Quay floods\n\nWater is high.", "kesh.example")
    assert (post.url, post.pictures, post.lang) == (ARTICLE, (PICTURE,), "en")


def test_aggregated_entry_belongs_to_its_source():
    source = '<source url="https://www.herald.example">The Herald</source>'
    (post,) = feed(f"<title>Quay floods - The Herald</title><description>Quay floods The Herald</description>{source}")
    assert (post.text, post.author.handle) == ("Quay floods", "herald.example")


def test_entries_without_a_guid_keep_their_ids_and_stay_apart():
    first, second = (f"<title>{title}</title><link>{ARTICLE}</link>" for title in ("Quay floods", "Bridge shut"))
    ids = [post.id for post in feed(first, second)]
    assert len(set(ids)) == 2
    assert [post.id for post in feed(second, "<link>https://kesh.example/no-words</link>", first)] == ids[::-1]


def test_atom_entry():
    entry = f'<id>urn:kesh:1</id><title>1 &lt; 2</title><updated>{ONE.iso}</updated><link href="{ARTICLE}"/>'
    (post,) = feeds.parse_feed(f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'.encode())
    assert (post.id, post.text, post.created_at, post.source) == ("urn:kesh:1", "1 < 2", ONE.time, "rss")


def test_one_bad_byte_does_not_garble_a_feed():
    data = samples.rss(map(samples.rss_entry, (ONE, TWO, THREE))).encode().replace(b"Ferry", b"Fe\xffry")
    assert [post.text for post in feeds.parse_feed(data)][::2] == [ONE.text, THREE.text]


def test_feed_parser_never_opens_a_file(tmp_path):
    path = samples.write_text(tmp_path / "feed.xml", samples.rss([samples.rss_entry(ONE)]))
    with pytest.raises(InputError, match="not an RSS or Atom feed"):
        feeds.parse_feed(str(path).encode())


@pytest.mark.parametrize(
    ("parse", "record"),
    [
        (parse_page, {"data": [{"id": "1"}]}),
        (x_web.parse_result, {"__typename": "TweetTombstone"}),
        (bluesky.parse_view, {"uri": "at://did:plc:a/app.bsky.feed.like/1", "record": {"text": "a"}}),
        (bluesky.parse_feed_item, {"post": None}),
        (mastodon.parse_status, {"content": "<p>No uri</p>"}),
        (feeds.parse_feed, b""),
        (feeds.parse_feed, b"<html><body>Sign in</body></html>"),
        (feeds.parse_feed, b'<!DOCTYPE rss [<!ENTITY a "' + b"a" * 9999 + b'">]><rss version="2.0"/>'),
    ],
)
def test_broken_record_is_an_input_error(parse, record):
    with pytest.raises(InputError):
        parse(record)
