"""Whatever happens to a file, the reader gives posts or an InputError, and the posts can be stored."""

import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.formats.files import columns
from engine.formats.networks import plain
from engine.formats.networks.plain import to_plain
from tests.engine.formats import samples
from tests.engine.formats.samples import WRITERS, items, read

pytestmark = pytest.mark.slow

ONE, TWO, _ = ITEMS = items()
RECORDS = [
    samples.plain(ONE)
    | dict.fromkeys(("url", "media", "links", "network", "followers"), "a")
    | {"repost_of": samples.plain(TWO)},
    samples.status(ONE) | {"retweeted_status": samples.status(TWO) | {"entities": {"urls": [{"url": ONE.url}]}}},
    samples.v2_page(ITEMS[:1]),
    {"source_platform": "twitter.com", "data": samples.web_result(ONE)},
    samples.snscrape(ONE),
    {"feed": [{"post": samples.sky_view(ONE) | {"embed": {"images": [{}]}, "labels": [{"val": "a"}]}}]},
    {"did": "did:plc:a", "kind": "commit", "commit": samples.sky_commit(ONE)},
    samples.toot(ONE) | {"reblog": samples.toot(TWO)},
    samples.channel([samples.message(ONE) | {"forwarded_from": "a", "reactions": [{"count": 1}]}]),
    {"messages": [samples.telethon(ONE) | {"fwd_from": {"from_id": {"user_id": 1}}}], "users": [{"id": 1}]},
    samples.outbox([samples.activity(ONE, attachment=[{"mediaType": "image/png", "url": ONE.url}])]),
    samples.web_reply([samples.web_item(ONE)]),
    {"kind": "t3", "data": samples.reddit(ONE)},
    samples.instagram(ONE),
    samples.tiktok(ONE),
    samples.brandwatch_row(ONE),
    {"uri": ONE.uri, "record": {"text": "a", "created_at": ONE.iso}, "indexed_at": ONE.iso},
]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(columns.FIELDS), inner, max_size=2),
    max_leaves=4,
)
WORDS = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from(',;"\n\t|'), min_size=1).map(
    lambda text: f"a{text}z"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def assert_sound(posts):
    for post in posts:
        assert msgspec.json.decode(msgspec.json.encode(post), type=type(post)).key == post.key
        assert plain.parse(to_plain(post)).text == post.text


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(data=st.data())
def test_spliced_bytes_never_crash_a_reader(folder, name, data):
    content = WRITERS[name](folder / name, ITEMS).read_bytes()
    start, lost = data.draw(st.integers(0, 999)) * len(content) // 1000, data.draw(st.sampled_from([0, 1, 30, 10**6]))
    (folder / name).write_bytes(content[:start] + data.draw(st.binary(max_size=6)) + content[start + lost :])
    try:
        assert_sound(read(folder / name)[0])
    except InputError as error:
        assert name in str(error)


def with_one_value_replaced(value, data):
    if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 5)) == 5:
        return data.draw(ANY_JSON)
    changed = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed[key] = with_one_value_replaced(value[key], data)
    return changed


@pytest.mark.parametrize("record", RECORDS)
@given(data=st.data())
def test_wrong_value_anywhere_costs_no_other_record(folder, record, data):
    records = [samples.status(ONE), with_one_value_replaced(record, data), samples.status(TWO)]
    posts, _ = read(samples.write_records(folder / "a.jsonl", records))
    assert (posts[0].text, posts[-1].text) == (ONE.text, TWO.text)
    assert_sound(posts)


@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from(",;\t|"), st.sampled_from([None, 0, 2]))
def test_any_text_survives_any_table_and_json_layout(folder, texts, separator, indent):
    records = list(map(samples.plain, items(texts)))
    from_table, _ = read(samples.write_table(folder / "a.csv", records, separator))
    from_json, _ = read(samples.write_text(folder / "a.json", json.dumps(records, indent=indent, ensure_ascii=False)))
    assert [post.text for post in from_table] == texts
    assert from_table == from_json
