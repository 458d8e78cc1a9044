"""Accounts' archives, captures and vendors' exports, in the variants that their tools write."""

import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from engine import InputError
from tests.engine.formats import samples
from tests.engine.formats.samples import items, read, write_json, write_records, write_table, write_text, write_zip

ONE, TWO, THREE = ITEMS = items()
KINDS = ("private", "channel", "group")
LONG = "Engineers went aboard the ferry at dawn & spent several hours below the waterline. Sailings resume on Saturday."


@pytest.fixture
def records(tmp_path):
    return lambda *values, **options: read(write_records(tmp_path / "a.jsonl", values), **options)


@pytest.fixture(params=["folder", "zip", "tar"])
def packed(request, tmp_path):
    """Read some files as they are downloaded, and as they are unpacked."""

    def pack(members):
        if request.param != "folder":
            return read({"zip": write_zip, "tar": samples.write_tar}[request.param](tmp_path / "export", members))
        for name, content in members.items():
            (tmp_path / "export" / name).parent.mkdir(parents=True, exist_ok=True)
            write_text(tmp_path / "export" / name, content)
        return read(tmp_path / "export")

    return pack


def texts(result):
    return [post.text for post in result[0]]


def test_x_archive_without_its_private_parts(packed):
    chats = json.dumps([{"dmConversation": {"conversationId": f"1-{n}", "messages": []}} for n in (2, 3)], indent=2)
    private = {"data/direct-messages.js": chats, "assets/strings.json": json.dumps([samples.plain(THREE)])}
    posts, rejections = packed(samples.archive_members([ONE]) | private)
    assert [post.text for post in posts] == [ONE.text]
    assert rejections.notes[0].endswith("private chats (2) were passed over.")


def test_long_posts_get_their_own_note_and_no_other(packed):
    reply, namesake, later = (item._replace(text=LONG) for item in ITEMS)
    members = samples.long_posts_archive([reply, namesake._replace(text=LONG[:50] + " and more " * 9)])
    cut = [reply._replace(text=f"@tom {LONG[:80]}… https://t.co/abc"), later._replace(time=ONE.time + timedelta(1))]
    cut[1] = cut[1]._replace(text=LONG[:80] + "…")
    assert texts(packed(members | samples.archive_members(cut))) == [f"@tom {LONG}", cut[1].text]


def test_damaged_notes_are_reported(packed):
    members = samples.long_posts_archive([ONE._replace(text=LONG)])
    posts, rejections = packed(members | {"data/note-tweet.js": members["data/note-tweet.js"][:-40]})
    assert (len(posts), "a long post may stay cut" in rejections.notes[0]) == (1, True)


def test_x_reply_gives_its_threads_and_no_advertisement_or_quoted_post(records):
    quoting = samples.web_item(ONE)
    quoting["itemContent"]["tweet_results"]["result"]["quoted_status_result"] = {"result": samples.web_result(THREE)}
    advertisement = {"itemContent": samples.web_item(THREE)["itemContent"] | {"promotedMetadata": {}}}
    thread = {"items": [{"item": samples.web_item(TWO)}, {"item": {"itemContent": {"tweet_results": {}}}}]}
    result = records(samples.web_reply([quoting, advertisement, thread]), samples.web_reply([{"value": "cursor"}]))
    assert (texts(result), result[1].count) == ([ONE.text, TWO.text], 0)


def test_x_replies_of_one_post_and_of_the_older_site(records):
    known = {"tweets": {TWO.id: samples.tweet(TWO) | {"user_id_str": "7"}}, "users": {"7": {"screen_name": "tom"}}}
    posts, _ = records({"data": {"tweetResult": {"result": samples.web_result(ONE)}}}, {"globalObjects": known})
    assert [(post.key, post.author.handle) for post in posts] == [(f"x:{ONE.id}", "reader0"), (f"x:{TWO.id}", "tom")]


def test_mastodon_archive_gives_only_what_everyone_could_read(packed):
    followers = "https://kesh.example/users/reader0/followers"
    activities = [
        samples.activity(ONE, attributedTo="https://kesh.example/ap/users/115", url="https://kesh.example/@ann/1"),
        samples.activity(TWO, to=followers, cc=["as:Public"], summary="Storm"),
        samples.activity(THREE, to=followers),
        samples.activity(THREE, to="https://town.example/users/tom"),
        {"type": "Announce", "actor": "https://kesh.example/users/reader0", "object": "https://town.example/1"},
    ]
    others = {"actor.json": "{}", "likes.json": "{}", "media_attachments/files/a.txt": "Not for everyone"}
    posts, rejections = packed({"outbox.json": json.dumps(samples.outbox(activities))} | others)
    assert [(post.author.handle, post.text) for post in posts] == [
        ("ann@kesh.example", ONE.text),
        ("reader1@kesh.example", f"Storm\n\n{TWO.text}"),
    ]
    assert posts[0].key == f"mastodon:{samples.toot(ONE)['uri']}"
    (note,) = rejections.notes
    assert note.endswith("direct or followers-only posts (2) and boosts without their text (1) were passed over.")


def test_file_of_only_private_posts_says_so(records):
    with pytest.raises(InputError, match=r"holds no posts: direct or followers-only posts \(1\) were passed over"):
        records(samples.toot(ONE) | {"visibility": "direct"})


def test_telegram_account_in_json_without_private_chats_or_their_files(packed):
    private = samples.channel([samples.message(TWO), samples.message(THREE)]) | {"type": "personal_chat"}
    account = json.dumps({"chats": {"list": [samples.channel([samples.message(ONE)]), private]}}, indent=1)
    posts, rejections = packed({"result.json": account, "chats/chat_2/files/letter.txt": "Between us"})
    assert [post.text for post in posts] == [ONE.text]
    assert rejections.notes[0].endswith("messages of private chats (2) were passed over.")


def test_telegram_account_in_html_gives_only_its_channels(packed):
    entry = '<a class="entry block_link" href="../chats/chat_%d/messages.html#allow_back">\n<div class="body">'
    entry += '<div class="pull_right info details">\n%s\n</div></div></a>'
    members = {"export_results.html": "", "lists/chats.html": "".join(entry % each for each in enumerate(KINDS))}
    for number, item in enumerate(ITEMS):
        members[f"chats/chat_{number}/messages.html"] = samples.telegram_page([samples.page_message(item)])
    posts, rejections = packed({f"DataExport/{name}": content for name, content in members.items()})
    assert [post.text for post in posts] == [TWO.text]
    assert rejections.notes[0].endswith("private chats (2) were passed over.")


def test_telegram_pages_of_one_chat(packed):
    forwarded = (
        '<div class="forwarded body">%s<div class="text">Boil <a href="https://a.example/">water</a></div></div>'
    )
    origin = '<div class="from_name">Water &amp; Power <span class="date details" title="01.01.2020"> 1.1.</span></div>'
    answer = '<div class="reply_to details">In reply to <a href="messages.html#go_to_message5">this</a></div>'
    second = [
        samples.page_message(ONE._replace(handle="Ann via @gif"), '<div class="media_wrap"></div>'),
        samples.page_message(TWO, forwarded % origin, sender=False),
        samples.page_message(THREE, forwarded % "", sender=False),
        samples.page_message(ONE._replace(id="9"), f'{answer}<div class="text">a &lt; b<br>c</div>', sender=False),
    ]
    first = [samples.page_message(ONE._replace(id="5"))]
    pages = {"messages.html": samples.telegram_page(first), "messages2.html": samples.telegram_page(second)}
    posts, rejections = packed(pages | {"files/minutes.txt": "An attachment"})
    assert [(post.author.handle, post.writer, post.text) for post in posts] == [
        ("reader0", "reader0", ONE.text),
        *[("Ann", "Water & Power", "Boil water")] * 2,
        ("Ann", "Ann", "a < b\nc"),
    ]
    assert (posts[1].created_at, posts[1].links, posts[3].reply_to) == (TWO.time, ("https://a.example/",), posts[0].id)
    assert rejections.count == 0


def test_older_telegram_page_is_day_first_and_in_the_given_zone(tmp_path):
    page = samples.telegram_page([samples.page_message(ONE._replace(time=datetime(2020, 2, 3, 9, tzinfo=UTC)))])
    (post,), _ = read(write_text(tmp_path / "a.html", page.replace(" UTC+00:00", "")), zone=ZoneInfo("Europe/Kyiv"))
    assert post.created_at == datetime(2020, 2, 3, 7, tzinfo=UTC)


def test_chats_of_one_title_never_merge_their_messages(tmp_path):
    pages = [samples.telegram_page([samples.page_message(item._replace(id="1"))]) for item in (ONE, TWO)]
    assert len({read(write_text(tmp_path / "a.html", page))[0][0].key for page in pages}) == 2


def test_telethon_message_is_the_post_of_an_export(records):
    assert records(samples.telethon(ONE))[0][0].key == records(samples.channel([samples.message(ONE)]))[0][0].key


def test_telethon_names_forwards_and_private_chats(records):
    older = samples.telethon(TWO) | {"peer_id": None, "to_id": {"channel_id": 77}, "from_id": 5, "reply_to_msg_id": 3}
    messages = [
        samples.telethon(ONE) | {"fwd_from": {"from_id": {"channel_id": 8}}, "text": ONE.text},
        older | {"entities": [{"_": "MessageEntityTextUrl", "url": "https://a.example/"}]},
        samples.telethon(THREE) | {"peer_id": {"user_id": 5}},
        samples.telethon(THREE) | {"_": "MessageService", "message": None},
    ]
    peers = {"chats": [{"id": 77, "title": "Kesh"}], "users": [{"id": 5, "first_name": "Ann", "last_name": None}]}
    (forward, answer), rejections = records({"_": "ChannelMessages", "messages": messages} | peers)
    assert (forward.author.handle, forward.writer) == ("Kesh", "channel8")
    assert (answer.author.handle, answer.reply_to, answer.links) == ("Ann", "77/3", ("https://a.example/",))
    assert (rejections.count, "messages of private chats (1)" in rejections.notes[0]) == (0, True)


def test_reddit_thread_as_its_api_gives_it(records):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": [{"kind": kind, "data": data} for kind, data in children]}}

    def comment(body, **more):
        return {"id": "c", "subreddit": "kesh", "created_utc": 1778749020.0, "author": "tom", "body": body} | more

    below = listing(
        ("t1", comment("[removed]")), ("t1", comment("So it is", replies="")), ("more", {"children": ["x"]})
    )
    submission = samples.reddit(TWO) | {"selftext": "[deleted]", "author": "[deleted]"}
    posts, rejections = records([listing(("t3", submission)), listing(("t1", comment("&gt; Off", replies=below)))])
    assert [(post.author.handle, post.text) for post in posts] == [
        (None, TWO.text),
        ("tom", "> Off"),
        ("tom", "So it is"),
    ]
    assert posts[0].url == f"https://www.reddit.com/r/kesh/comments/{TWO.id}/"
    assert (rejections.count, "posts without text (1)" in rejections.notes[0]) == (0, True)


@pytest.mark.parametrize(
    ("record", "address"),
    [
        (samples.instagram(ONE), f"https://www.instagram.com/p/C{ONE.id}/"),
        (samples.instagram(ONE) | {"text_post_app_info": {}}, f"https://www.threads.com/@reader0/post/C{ONE.id}"),
        (
            {"shortcode": "Ab", "taken_at_timestamp": ONE.time.timestamp(), "owner": {"username": "reader0"}}
            | {"edge_media_to_caption": {"edges": [{"node": {"text": ONE.text}}]}},
            "https://www.instagram.com/p/Ab/",
        ),
        (samples.tiktok(ONE), f"https://www.tiktok.com/@reader0/video/{ONE.id}"),
        (samples.tiktok(ONE) | {"author": "reader0"}, f"https://www.tiktok.com/@reader0/video/{ONE.id}"),
    ],
)
def test_captures_of_other_sites(records, record, address):
    silent = [samples.instagram(TWO) | {"caption": None}, {"code": "Cd", "pk": "7", "media_type": 1}]
    (post,), rejections = records(*({"source_platform": "a.example", "data": each} for each in (record, *silent)))
    assert (post.text, post.author.handle, post.created_at, post.url) == (ONE.text, "reader0", ONE.time, address)
    assert (rejections.count, "posts without text (2)" in rejections.notes[0]) == (0, True)


WHEN, PAGE = f"{ONE.time:%F %T}", "https://post.example/1"
MELTWATER = {
    "Date": f"{ONE.time:%d-%b-%Y %I:%M%p}",
    "Headline": "",
    "URL": PAGE,
    "Opening Text": "",
    "Hit Sentence": "",
}
MELTWATER |= {"Source": "Harbour Post", "Influencer": "", "Language": "English", "Tweet Id": ""}
CROWDTANGLE = {"Page Name": "Town Talk", "User Name": "", "Followers at Posting": "N/A", "Post Created": f"{WHEN} UTC"}
CROWDTANGLE |= {"URL": PAGE, "Message": "", "Link Text": "Quay floods", "Description": "Again."}
BRIGHT_DATA = {"url": PAGE, "date_posted": f'"{ONE.iso}"', "timestamp": "2026-12-01"}


@pytest.mark.parametrize(
    ("row", "text", "author"),
    [
        (MELTWATER | {"Headline": "Quay floods", "Opening Text": "Again."}, "Quay floods\n\nAgain.", "Harbour Post"),
        (MELTWATER | {"Hit Sentence": "Wet", "Influencer": "@ann", "Tweet Id": f'"{ONE.id}"'}, "Wet", "ann"),
        (
            {"Date": WHEN[:10], "Time": WHEN[11:16], "Author Name": "Ann Lee", "Author Handle": "ann", "Title": ""}
            | {"Opening Text": "Wet", "Hit Sentence": "We"},
            "Wet",
            "ann",
        ),
        (
            {"Query Id": 7, "Date": WHEN, "Title": "Quay floods", "Snippet": "Again.", "Page Type": "news"}
            | {"Domain": "post.example", "Author": "", "Full Text": ""},
            "Quay floods\n\nAgain.",
            "post.example",
        ),
        (CROWDTANGLE, "Quay floods\n\nAgain.", "Town Talk"),
        (CROWDTANGLE | {"Message": "Look at this", "User Name": "towntalk"}, "Look at this", "towntalk"),
        (BRIGHT_DATA | {"user_posted": "ann", "description": "Wet", "biography": "Reporter"}, "Wet", "ann"),
        (
            BRIGHT_DATA | {"user_id": "ann", "title": "Ann's post", "headline": "Editor", "post_text": "Wet"},
            "Wet",
            "ann",
        ),
        (
            BRIGHT_DATA
            | {"user_posted": "ann", "community_name": "kesh", "title": "Quay floods", "description": "null"},
            "Quay floods",
            "ann",
        ),
    ],
)
def test_vendors_in_tables_and_in_json(tmp_path, row, text, author):
    for path in (write_table(tmp_path / "a.csv", [row]), write_json(tmp_path / "a.json", {"result": {"posts": [row]}})):
        (post,), rejections = read(path)
        assert (post.text, post.author.handle, post.created_at) == (text, author, ONE.time)
        assert (rejections.count, rejections.notes) == (0, [])


def test_bluesky_time_is_no_later_than_its_sighting(records):
    early, late = ONE.time - timedelta(days=400), ONE.time + timedelta(days=400)
    commit = samples.sky_commit(TWO._replace(time=late))
    posts, _ = records(
        {"did": "did:plc:a", "kind": "commit", "time_us": int(ONE.time.timestamp() * 1e6), "commit": commit},
        {"$type": "message", "payload": {"did": "did:plc:a", "time": ONE.iso} | commit},
        {"uri": ONE.uri, "text": "Wet", "createdAt": late.isoformat(), "indexedAt": ONE.iso},
        samples.sky_view(ONE._replace(time=early)) | {"indexedAt": ONE.iso},
    )
    assert [post.created_at for post in posts] == [ONE.time] * 3 + [early]


def test_bluesky_repost_from_the_python_sdk(records):
    view = {"uri": ONE.uri, "record": {"text": ONE.text, "created_at": ONE.iso}, "indexed_at": ONE.iso, "like_count": 4}
    reason = {"py_type": "app.bsky.feed.defs#reasonRepost", "by": {"handle": "tom.example"}, "indexed_at": TWO.iso}
    (post,), _ = records({"feed": [{"post": view, "reason": reason}]})
    assert (post.author.handle, post.created_at, post.original.likes) == ("tom.example", TWO.time, 4)
