"""Every case runs against the live matcher and the database, which must agree."""

import pytest

from engine import Desk, Query, QueryError
from tests.builders import post, write_lines

CASES = [
    # query, language, text, matches
    ("ukraine", "en", "Talks on UKRAINE resume", True),
    ("ukraine", "en", "Talks resume #Ukraine", True),
    ("ukraine", "en", "Ukraine's parliament votes", True),
    ("ukraine", "en", "see https://news.example/ukraine", False),
    ("flood", "en", "Flooding closes the bridge", True),
    ("floods", "en", "The town was flooded", True),
    ("rail", "en", "A trail through the hills", False),
    ("terror", "en", "Disputed territory", False),
    ("won", "en", "They won't come", False),
    ("#ukraine", "en", "Talks on Ukraine resume", False),
    ("#ukraine", "en", "Talks resume #UKRAINE", True),
    ("#flood", "en", "Bridge closed #floods", False),
    ("#ukr*", "en", "Talks resume #Ukraine", True),
    ("ukr*", "en", "The Ukrainian parliament", True),
    ("ukr*", "en", "Bukra", False),
    ("election", "fr", "Les élections sont annulées", True),
    ("Élysée", "fr", "Réunion à l'ELYSEE", True),
    ("blessé", "fr", "Trois personnes blessées", True),
    ("cafe", "en", "The cafe\u0301 is shut", True),
    ("strasse", "de", "Die Straße ist gesperrt", True),
    ("ışık", "tr", "IŞIK söndü", True),
    ("ISTANBUL", "tr", "İstanbul'da deprem", True),
    ("#izmir", "tr", "Deprem #İzmir", True),
    ("deprem", "tr", "Depremde iki bina yıkıldı", True),
    ("москва", "ru", "Пожар в МОСКВЕ", True),
    ("елка", "ru", "Ёлка упала", True),
    ("мой", "ru", "мы и ты", False),
    ("україна", "uk", "Новини з України", True),
    ("زلزال", "ar", "ضرب الزِلْزال المدينة", True),
    ("احمد", "ar", "قال أحمد", True),
    ("#غزة", "ar", "أخبار #غزه", True),
    ("भूकंप", "hi", "दिल्ली में भूकंप", True),
    ("地震", "ja", "東京で地震がありました", True),
    ("震", "zh", "北京发生地震", True),
    ("地震", "zh", "这块地，震动很大", False),
    ("#地震", "ja", "揺れた#地震", True),
    ("#地震", "ja", "地震です", False),
    ("iphone", "zh", "新款iPhone发布", True),
    ("ガス", "ja", "カスタム", False),
    ("지진", "ko", "지진이 발생했다", True),
    ('"storm surge"', "en", "A storm surge is due", True),
    ("“storm surge”", "en", "A #storm surge is due", True),
    ('"storm surge"', "en", "A surge after the storm", False),
    ('"floods"', "en", "The flood is over", False),
    ('"ICE"', "en", "ICE raids a plant", True),
    ('"ICE"', "en", "Ice on the roads", False),
    ('"ice"', "en", "ICE raids a plant", True),
    ('"US"', "en", "The U.S. says no", True),
    ("covid-19", "en", "New COVID 19 cases", True),
    ("1,000", "en", "About 1,000 people", True),
    ("at&t", "en", "AT&amp;T is down", True),
    ("amp", "en", "Salt &amp; pepper", False),
    ("@kesh", "en", "Thanks @Kesh.", True),
    ("@kesh", "en", "Thanks @keshradio, write to a@kesh", False),
    ("@ann.bsky.social", "en", "Thanks @ann.bsky.social!", True),
    ("kesh", "en", "Thanks @kesh", False),
    ("from:Ann_Lee", "en", "Anything", True),
    ("from:@ann_lee", "en", "Anything", True),
    ("from:ann", "en", "Anything @ann", False),
    ("lang:fr", "fr", "Bonjour", True),
    ("lang:fr", "en", "Hello", False),
    ("storm kesh", "en", "A storm reaches Tolven", False),
    ("storm -kesh", "en", "A storm reaches Kesh", False),
    ("-kesh", "en", "A storm reaches Tolven", True),
    ('storm -"in a teacup"', "en", "A storm in a teacup", False),
    ("flood, storm", "en", "A storm reaches Kesh", True),
    ("flood OR storm", "en", "A storm reaches Kesh", True),
    ("flood or storm", "en", "A storm reaches Kesh", False),
    ("flood -kesh, storm", "en", "A storm floods Kesh", True),
    ("flood -kesh, -storm", "en", "A storm floods Kesh", False),
    ("near", "en", "A fire near Kesh", True),
    ("not", "en", "It is not over", True),
    ("kesh';DROP", "en", "A storm reaches Kesh", False),
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    posts = [post(text, by="ann_lee", lang=lang) for _, lang, text, _ in CASES]
    with Desk.open(folder / "desk.db") as desk:
        desk.import_files([write_lines(folder / "posts.jsonl", posts)])
        yield desk, posts


@pytest.mark.parametrize("number", range(len(CASES)), ids=[f"{case[0]} in {case[2]}" for case in CASES])
def test_query_finds_what_it_should(stored, number):
    desk, posts = stored
    query = Query.parse(CASES[number][0])
    assert query.matches(posts[number]) is CASES[number][3]
    assert {found.id for found in desk.search(query)} == {each.id for each in posts if query.matches(each)}


@pytest.mark.parametrize(
    ("query", "remedy"),
    [
        ('"storm', "never closed"),
        ("from:", "needs a name"),
        ("lang:french", "two-letter"),
        ("(a OR b) c", "no brackets"),
        ("***", "cannot be searched"),
        (",", "nothing to look for"),
        ("word " * 300, "more than 200"),
    ],
)
def test_mistake_is_explained(query, remedy):
    with pytest.raises(QueryError, match=remedy):
        Query.parse(query)


def test_query_prints_as_it_was_understood():
    assert str(Query.parse("  -drill “storm surge”  OR #Kesh")) == '"storm surge" -drill, #Kesh'


@pytest.mark.parametrize("text", ["Stay in #floodwatch", "See https://kesh.example/#flood", "Stay in", "A #flood"])
def test_tag_that_is_given_apart_is_found_whatever_the_text_has(tmp_path, text):
    tagged = post(text, source="mastodon", hashtags=("flood",))
    with Desk.open(tmp_path / "desk.db") as desk:
        desk.import_files([write_lines(tmp_path / "posts.jsonl", [tagged])])
        assert [found.id for found in desk.search("#flood")] == [tagged.id]
    assert Query.parse("#flood").matches(tagged)
