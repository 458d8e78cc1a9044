import json
import time
from contextlib import closing
from datetime import date

import pytest
from msgspec.structs import replace

from engine import Author, Desk, Settings
from engine.formats import authors
from engine.formats.networks import bluesky, plain
from engine.store import changes, erasures
from engine.store.database import transaction
from engine.store.store import Store
from tests.builders import post
from tests.engine.browse.news import store

ID, TEXT, WHEN = "1900000000000000001", "The quay is closed", "2026-03-09T12:00:00Z"
BIO, PLACE, JOINED = "Harbour reporter", "Kesh", "2019-05-04T10:00:00Z"
USER = {"screen_name": "ann", "description": BIO, "location": PLACE, "created_at": "Sat May 04 10:00:00 +0000 2019"}
V2_USER = {"id": "7", "username": "ann", "description": BIO, "location": PLACE, "created_at": JOINED}
WEB_USER = {
    "core": {"screen_name": "ann", "created_at": JOINED},
    "profile_bio": {"description": BIO},
    "location": {"location": PLACE},
}
ACCOUNT = {
    "acct": "ann",
    "note": f"<p>{BIO}</p>",
    "created_at": JOINED,
    "fields": [{"name": "Location", "value": PLACE}],
}
SCRAPED = {"username": "ann", "rawDescription": BIO, "location": PLACE, "created": JOINED}
RECORDS = {
    "v1": {"id_str": ID, "text": TEXT, "user": USER},
    "v2": {"data": [{"id": ID, "text": TEXT, "author_id": "7"}], "includes": {"users": [V2_USER]}},
    "web": {"rest_id": ID, "legacy": {"full_text": TEXT}, "core": {"user_results": {"result": WEB_USER}}},
    "mastodon": {"uri": "https://town.example/1", "content": TEXT, "account": ACCOUNT},
    "snscrape": {"id": ID, "rawContent": TEXT, "date": WHEN, "user": SCRAPED},
}
FILES = {f"{name}.json": json.dumps(record) for name, record in RECORDS.items()} | {
    "twarc.csv": f"id,text,author.description,author.location,author.created_at\n1,{TEXT},{BIO},{PLACE},{JOINED}\n",
    "minet.csv": f"id,text,user_description,user_location,user_created_at\n1,{TEXT},{BIO},{PLACE},{JOINED}\n",
    "printed.csv": f'id,text,user\n1,{TEXT},"{SCRAPED}"\n',
}
ANN = Author("ann", bio=BIO, location=PLACE, joined=date(2019, 5, 4))


def read(file):
    with Desk.from_files([file], settings=Settings(sources=())) as desk:
        (found,) = desk.search()
    return found


def profile(author):
    return author.bio, author.location, author.joined


@pytest.mark.parametrize("name", FILES)
def test_each_shape_gives_its_authors_profile(tmp_path, name):
    (file := tmp_path / name).write_text(FILES[name])
    found = read(file)
    assert profile(found.author) == profile(ANN)
    assert plain.parse(plain.to_plain(found)).author == found.author


def test_an_x_archive_gives_its_owners_profile(tmp_path):
    parts = {
        "tweets": {"tweet": {"id_str": ID, "full_text": TEXT, "created_at": WHEN}},
        "account": {"account": {"email": "ann@town.example", "username": "ann", "createdAt": JOINED}},
        "profile": {"profile": {"description": {"bio": BIO, "website": "", "location": PLACE}}},
    }
    for name, record in parts.items():
        (tmp_path / f"{name}.js").write_text(f"window.YTD.{name}.part0 = {json.dumps([record])}")
    assert read(tmp_path / "tweets.js").author == ANN


def test_a_bluesky_profile_has_no_location():
    given = {"handle": "ann.example", "description": BIO, "createdAt": JOINED, "followersCount": 5}
    assert bluesky.author_of(given) == Author("ann.example", 5, bio=BIO, joined=ANN.joined)


def test_a_posts_own_place_is_not_its_authors(tmp_path):
    (file := tmp_path / "posts.csv").write_text(f"id,text,author,location,description\n1,{TEXT},ann,{PLACE},A photo\n")
    assert read(file).author == Author("ann")


@pytest.mark.parametrize("joined", ["soon", "0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z", {"a": 1}, "03/04/2019"])
def test_a_detail_that_cannot_be_read_is_left_out(joined):
    assert authors.author("ann", bio=["x"], location=" ", joined=joined) == Author("ann")


def test_a_long_bio_is_cut():
    assert authors.author("ann", bio="word\n" * 500).bio == ("word " * 51).strip() + "…"


def test_a_repost_keeps_only_its_writers_profile():
    repost = replace(post(""), author=replace(ANN, handle="bob")).reposting(replace(post(TEXT), author=ANN))
    assert (repost.author, repost.original.author) == (Author("bob"), ANN)


def test_a_deleted_post_takes_its_authors_profile_with_it(tmp_path):
    path, gone = tmp_path / "desk.db", replace(post(TEXT), author=ANN)
    store(path, [gone, post("").reposting(gone)])
    assert BIO.encode() in path.read_bytes()
    with closing(Store(path)) as stored:
        with transaction(stored.db):
            changes.erase(stored.db, [gone.key], time.time())
        erasures.rewrite_file(stored.db)
    assert BIO.encode() not in path.read_bytes()
