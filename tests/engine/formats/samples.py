"""The same invented posts, written as each tool would write them."""

import csv
import json
import zipfile
from datetime import datetime, timedelta
from html import escape
from typing import NamedTuple

from engine import ReadOptions
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from tests.builders import NOON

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
