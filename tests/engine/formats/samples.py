"""The same invented posts, written as each tool would write them."""

import csv
import io
import json
import sys
import tarfile
import zipfile
from datetime import datetime, timedelta
from html import escape
from typing import NamedTuple

from engine import ReadOptions
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from tests.builders import NOON

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FIRST_ID = 2031000000000000101
TEXTS = ['Café on the quay floods, says "the mayor"', "Ferry & bus are cancelled #Kesh", "Мост закрыт; 橋は閉鎖 🌊"]


class Item(NamedTuple):
    id: str
    text: str
    time: datetime
    handle: str

    @property
    def iso(self):
        return self.time.isoformat()

    @property
    def twitter_time(self):
        return f"{self.time:%a %b %d %H:%M:%S %z %Y}"

    @property
    def escaped(self):
        return escape(self.text, quote=False)

    @property
    def url(self):
        return f"https://x.com/{self.handle}/status/{self.id}"

    @property
    def uri(self):
        return f"at://did:plc:{self.handle}/app.bsky.feed.post/{self.id}"


def items(texts=TEXTS):
    return [
        Item(str(FIRST_ID + 7919 * 10**4 * n), text, NOON + timedelta(seconds=n), f"reader{n}")
        for n, text in enumerate(texts)
    ]


def read(path, **options):
    """The posts of a file, and what was rejected."""
    rejections = Rejections()
    return list(read_posts(path, rejections, options=ReadOptions(**options))), rejections


def plain(item):
    return {"id": item.id, "text": item.text, "created_at": item.iso, "author": item.handle, "lang": "en"}


def tweet(item):
    return {"id_str": item.id, "full_text": item.escaped, "created_at": item.twitter_time, "lang": "en"}


def status(item):
    return tweet(item) | {"user": {"screen_name": item.handle, "followers_count": 12}}


def v2_post(item):
    return {"id": item.id, "text": item.escaped, "created_at": item.iso, "author_id": item.id[-9:], "lang": "en"}


def v2_page(some):
    users = [{"id": item.id[-9:], "username": item.handle} for item in some]
    return {"data": list(map(v2_post, some)), "includes": {"users": users}, "meta": {"result_count": len(some)}}


def web_result(item):
    user = {"core": {"screen_name": item.handle}, "legacy": {"followers_count": 12}}
    return {
        "__typename": "Tweet",
        "rest_id": item.id,
        "core": {"user_results": {"result": user}},
        "legacy": tweet(item),
    }


def snscrape(item):
    user = {"username": item.handle, "followersCount": 12}
    return {
        "url": item.url,
        "date": item.iso,
        "rawContent": item.escaped,
        "id": int(item.id),
        "user": user,
        "lang": "en",
    }


def sky_record(item):
    return {"$type": "app.bsky.feed.post", "text": item.text, "createdAt": item.iso, "langs": ["en"]}


def sky_view(item):
    return {
        "uri": item.uri,
        "author": {"did": f"did:plc:{item.handle}", "handle": item.handle},
        "record": sky_record(item),
    }


def sky_commit(item):
    return {"operation": "create", "collection": "app.bsky.feed.post", "rkey": item.id, "record": sky_record(item)}


def toot(item):
    account = {"acct": item.handle, "url": f"https://kesh.example/@{item.handle}"}
    content = {"content": f"<p>{item.escaped}</p>", "created_at": item.iso, "language": "en"}
    return {"id": item.id, "uri": f"https://kesh.example/statuses/{item.id}", "account": account} | content


def message(item):
    time = {"date": item.iso[:19], "date_unixtime": str(int(item.time.timestamp()))}
    return {"id": int(item.id), "type": "message", **time, "from": item.handle, "text": item.text}


def channel(messages):
    return {"name": "Kesh", "type": "public_channel", "id": 77, "messages": messages}


def telethon(item):
    about = {"_": "Message", "id": int(item.id), "peer_id": {"_": "PeerChannel", "channel_id": 77}, "legacy": False}
    return about | {"date": item.iso, "message": item.text, "from_id": None, "fwd_from": None, "entities": []}


def page_message(item, inside=None, sender=True):
    date = f'<div class="pull_right date details" title="{item.time:%d.%m.%Y %T} UTC+00:00">\n12:00\n</div>'
    name = f'<div class="from_name">\n{item.handle} \n</div>' if sender else ""
    inside = f'<div class="text">\n{item.escaped}\n</div>' if inside is None else inside
    start = f'<div class="message default clearfix{"" if sender else " joined"}" id="message{item.id}">'
    return f'{start}\n<div class="body">\n{date}\n{name}\n{inside}\n</div>\n</div>\n'


def telegram_page(messages, title="Kesh"):
    header = f'<div class="page_header"><div class="content"><div class="text bold">\n{title}\n</div></div></div>'
    history = f'<div class="page_body chat_page"><div class="history">\n{"".join(messages)}</div></div>'
    return f'<!DOCTYPE html>\n<html><body><div class="page_wrap">{header}{history}</div></body></html>'


def activity(item, to="https://www.w3.org/ns/activitystreams#Public", **more):
    actor = f"https://kesh.example/users/{item.handle}"
    note = {"id": toot(item)["uri"], "type": "Note", "published": item.iso, "attributedTo": actor, "to": [to]}
    note |= {"content": toot(item)["content"], "contentMap": {"en": ""}}
    return {"type": "Create", "actor": actor, "object": note | more}


def outbox(activities):
    return {"@context": "https://www.w3.org/ns/activitystreams", "id": "outbox.json", "orderedItems": list(activities)}


def web_reply(contents):
    instructions = [{"type": "TimelineAddEntries", "entries": [{"content": content} for content in contents]}]
    return {"data": {"user": {"result": {"timeline": {"instructions": instructions}}}}}


def web_item(item):
    return {"itemContent": {"tweet_results": {"result": web_result(item)}}}


def reddit(item):
    about = {"id": item.id, "subreddit": "kesh", "permalink": f"/r/kesh/comments/{item.id}/", "selftext": ""}
    return about | {"title": item.escaped, "author": item.handle, "created_utc": int(item.time.timestamp())}


def instagram(item):
    about = {"pk": item.id, "code": f"C{item.id}", "taken_at": int(item.time.timestamp())}
    return about | {"user": {"username": item.handle}, "caption": {"text": item.text}}


def tiktok(item):
    about = {"id": item.id, "desc": item.text, "createTime": int(item.time.timestamp())}
    return about | {"author": {"id": "5", "uniqueId": item.handle}, "authorStats": {"followerCount": 12}}


def captured(shape):
    return lambda item: {"source_platform": "a.example", "data": shape(item)}


def brandwatch_row(item):
    row = {"Query Id": 7, "Date": f"{item.time:%F %T}.0", "Title": f"A Reader (@{item.handle}): {item.text[:9]}..."}
    return row | {
        "Url": item.url,
        "Page Type": "twitter",
        "Language": "en",
        "Author": item.handle,
        "Full Text": item.text,
    }


def rss(entries):
    about = "<title>Kesh Radio</title><link>https://www.kesh.example/</link><language>en-gb</language>"
    body = "\n".join(f"<item>{entry}</item>" for entry in entries)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0"><channel>{about}\n{body}\n</channel></rss>'


def rss_entry(item):
    return f"<title>{item.escaped}</title><guid>{item.id}</guid><pubDate>{item.time:%a, %d %b %Y %T} GMT</pubDate>"


def twarc_row(item):
    row = {"id": item.id, "created_at": item.iso, "text": item.escaped.replace("\n", "\\n"), "lang": "en"}
    return row | {"author.username": item.handle, "__twarc.version": "2.14.0"}


def tags_row(item):
    row = {"id_str": item.id, "from_user": item.handle, "text": item.escaped, "created_at": item.twitter_time}
    return row | {"time": f"{item.time:%d/%m/%Y %T}", "lang": "en"}


def fourcat_row(item):
    times = {"timestamp": f"{item.time:%F %T}", "unix_timestamp": int(item.time.timestamp())}
    row = {"id": item.id, "thread_id": item.id, **times, "link": item.url, "body": item.escaped, "author": item.handle}
    return row | {"language_guess": "en", "is_retweet": "no", "retweeted_user": ""}


def minet_row(item):
    row = {
        "id": item.id,
        "timestamp_utc": item.time.timestamp(),
        "local_time": f"{item.time + timedelta(hours=1):%FT%T}",
    }
    return row | {
        "user_screen_name": item.handle,
        "text": item.text,
        "user_name": "A Reader",
        "to_tweetid": "",
        "lang": "en",
    }


def write_text(path, text):
    path.write_text(text, "utf-8")
    return path


def write_json(path, value, before="", indent=None):
    return write_text(path, before + json.dumps(value, indent=indent))


def write_records(path, records):
    return write_text(path, "".join(json.dumps(record) + "\n" for record in records))


def write_table(path, rows, separator=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_workbook(path, **sheets):
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_zstd(path, records):
    """As Reddit's dumps are packed, with a window larger than a reader allows unasked."""
    options = {zstd.CompressionParameter.window_log: 28}
    with zstd.open(path, "wt", encoding="utf-8", options=options) as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def write_tar(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return path


def long_posts_archive(some):
    """An archive in which a note has the whole of each text that is long enough to be cut."""
    cut = [item._replace(text=item.text[:70] + "…") if len(item.text) > 70 else item for item in some]
    notes = [{"noteTweet": {"createdAt": item.iso, "core": {"text": item.text}}} for item in some]
    return archive_members(cut) | {"data/note-tweet.js": "window.YTD.note_tweet.part0 = " + json.dumps(notes, indent=2)}


def archive_members(some):
    return {
        "data/account.js": 'window.YTD.account.part0 = [{"account": {"username" : "reader0"}}]',
        "data/tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet(i)} for i in some], indent=2),
    }


def _each(write, shape, **options):
    return lambda path, some: write(path, list(map(shape, some)), **options)


# A file's name, and the function that writes some items there.
WRITERS = {
    "plain.jsonl": _each(write_records, plain),
    "v1.jsonl": _each(write_records, status),
    "v1-array.json": _each(write_json, status, indent=2),
    "v1-search.json": lambda path, some: write_json(path, {"statuses": list(map(status, some)), "search_metadata": {}}),
    "v2-pages.jsonl": lambda path, some: write_records(
        path, [v2_page(some[n : n + 100]) for n in range(0, len(some), 100)]
    ),
    "v2-flat.jsonl": _each(write_records, lambda item: v2_post(item) | {"author": {"username": item.handle}}),
    "archive.zip": lambda path, some: write_zip(path, archive_members(some)),
    "zeeschuimer.ndjson": _each(
        write_records, lambda item: {"source_platform": "twitter.com", "data": web_result(item)}
    ),
    "snscrape.jsonl": _each(write_records, snscrape),
    "bluesky.json": lambda path, some: write_json(path, {"feed": [{"post": sky_view(item)} for item in some]}),
    "jetstream.jsonl": _each(
        write_records, lambda i: {"did": f"did:plc:{i.handle}", "kind": "commit", "commit": sky_commit(i)}
    ),
    "mastodon.json": _each(write_json, toot),
    "telegram.json": lambda path, some: write_json(path, channel(list(map(message, some))), indent=1),
    "archive-long-posts.zip": lambda path, some: write_zip(path, long_posts_archive(some)),
    "x-replies.jsonl": lambda path, some: write_records(
        path, [web_reply(map(web_item, some[n : n + 20])) for n in range(0, len(some), 20)]
    ),
    "mastodon-archive.tar.gz": lambda path, some: write_tar(
        path, {"./outbox.json": json.dumps(outbox(map(activity, some))), "./actor.json": "{}"}
    ),
    "telegram.html": lambda path, some: write_text(path, telegram_page(map(page_message, some))),
    "telethon.json": _each(write_json, telethon),
    "reddit.zst": _each(write_zstd, reddit),
    "instagram.ndjson": _each(write_records, captured(instagram)),
    "tiktok.ndjson": _each(write_records, captured(tiktok)),
    "brandwatch.csv": _each(write_table, brandwatch_row),
    "twarc.csv": _each(write_table, twarc_row),
    "tags.tsv": _each(write_table, tags_row, separator="\t"),
    "4cat.csv": _each(write_table, fourcat_row),
    "minet.csv": _each(write_table, minet_row),
    "lines.txt": lambda path, some: write_text(path, "".join(f"{item.text}\n" for item in some)),
    "sheet.xlsx": lambda path, some: write_workbook(
        path,
        Posts=[
            ["Date", "User", "Message", "Language"],
            *([i.time.replace(tzinfo=None), i.handle, i.text, "en"] for i in some),
        ],
    ),
    "feed.xml": lambda path, some: write_text(path, rss(map(rss_entry, some))),
}
