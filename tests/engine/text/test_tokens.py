import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.facts.analysis import news_score, text_features
from engine.text.frequency import MIN_FREQUENCY, ORDINARY_FREQUENCY, ordinary_words, word_frequency
from engine.text.language import language_of
from engine.text.memo import Memo, by_language
from engine.text.normalize import fold, lower, stem
from engine.text.tokens import _TOKEN, marked, readable, scan, tag_words, tokens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The U.S. won't pay $1,000.50", ["The", "U.S", "won't", "pay", "1,000.50"]),
        ("l'Élysée", ["l", "Élysée"]),
        ("दिल्ली में", ["दिल्ली", "में"]),
        ("新款iPhone发布", ["新款", "iPhone", "发布"]),
        ("C# is #1", ["C", "is", "1"]),
    ],
)
def test_words(text, words):
    assert [token.text for token in tokens(text)] == words


def test_hashtags_mentions_and_links():
    text = "#Élections#2024vote ＃地震 #مصر @ann@town.example, me@mail.example (https://a.example/x#top)."
    assert marked(text) == (
        ("Élections", "2024vote", "地震", "مصر"),
        ("ann@town.example",),
        ("https://a.example/x#top",),
    )


def test_hashtag_comes_apart_at_capitals():
    assert tag_words("PrayForKesh_BBCNews24") == ["Pray", "For", "Kesh", "BBC", "News", "24"]


@pytest.mark.parametrize(
    ("spellings", "folded"),
    [("IŞIK Işık ışık", "isik"), ("İZMİR izmir", "izmir"), ("ŁÓDŹ", "lodz"), ("𝐊𝐞𝐬𝐡 ＫＥＳＨ", "kesh"), ("١٢", "12")],
)
def test_folding(spellings, folded):
    assert {fold(word) for word in spellings.split()} == {folded}


@pytest.mark.parametrize(
    ("lang", "forms"),
    [("en", "flood Floods flooding"), ("ru", "пожар пожара Пожаре"), ("tr", "KIZ kızlar"), ("ar", "مدرسة المدرسة")],
)
def test_inflections_share_a_stem(lang, forms):
    assert len({stem(word, lang) for word in forms.split()}) == 1


def test_readable_text_cannot_drive_a_terminal():
    assert readable("a\x1b[2J &amp;amp; b\x9b\u202e&#27; ?x=1&copy=2") == "a[2J & b ?x=1&copy=2"


@pytest.mark.parametrize(
    ("text", "code", "lang"),
    [
        ("The bridge is closed", "pt-BR", "pt"),
        ("Anything", "in", "id"),
        ("Le pont est fermé depuis ce matin", "und", "fr"),
        ("Мост закрыт с самого утра", None, "ru"),
        ("東京で地震がありました", None, "ja"),
        ("北京发生地震", None, "zh"),
        ("Kesh 2 Tolven 1", None, "en"),
        ("Storm closes bridge near Kesh", None, "en"),
        ("Grand incendie dans le centre de la ville", None, "fr"),
        ("De brug is sinds vanochtend dicht", None, "nl"),
        ("https://a.example #tag", "qme", "und"),
    ],
)
def test_language_comes_from_the_source_and_else_from_the_text(text, code, lang):
    assert language_of(text, code) == lang


def test_figures_are_the_same_in_letters_and_digits():
    assert text_features("Twelve hurt", "en").figures == text_features("12 hurt", "en").figures == {"12"}


@pytest.mark.parametrize(
    ("lang", "news", "noise"),
    [
        ("en", "Police say two people were hurt in a Kesh warehouse fire", "omg i love my new warehouse job lol"),
        ("en", "Tolven council closes three libraries", "RT to win a free Tolven mug! https://a.example"),
        ("fr", "Un incendie fait deux blessés à Kesh, selon la police", "mdr j'ai trop faim ce matin"),
    ],
)
def test_reports_read_as_news_and_chatter_does_not(lang, news, noise):
    assert news_score(news, lang, text_features(news, lang)) > 0.5
    assert news_score(noise, lang, text_features(noise, lang)) < 0.15


@given(st.text("aZéÉıɏ×09_#@\"“(,.:;!?”)…-'", max_size=7))
@settings(max_examples=3000)
@pytest.mark.slow
def test_the_quick_reading_of_a_chunk_agrees_with_the_full_one(chunk):
    assert scan(chunk) == tuple((found.lastgroup, found[found.lastgroup]) for found in _TOKEN.finditer(chunk))


@pytest.mark.parametrize(("lang", "table"), [("en", "en"), ("hr", "sh"), ("ja", "ja"), ("und", "en")])
def test_shares_are_wordfreqs_own(lang, table):
    known = wordfreq.get_frequency_dict(table, "small")
    plain = {word: common for word, common in known.items() if lower(word, lang).casefold() == word}
    assert len(plain) > 20_000 and {word: word_frequency(word, lang) for word in plain} == plain
    assert {word_frequency(f"qzx{n}", lang) for n in range(50_000)} == {MIN_FREQUENCY}


@pytest.mark.parametrize("lang", sorted(wordfreq.available_languages("small")))
def test_every_table_of_wordfreq_is_read_as_it_reads_it(lang):
    ranks = wordfreq.read_cBpack(wordfreq.available_languages("small")[lang])
    common = {
        word for rank, words in enumerate(ranks) if wordfreq.cB_to_freq(-rank) > ORDINARY_FREQUENCY for word in words
    }
    assert ordinary_words.__wrapped__(lang) == common


def test_a_full_memo_forgets_its_older_half():
    memo = Memo(str.upper, limit=4)
    assert [memo[letter] for letter in "abcde"] == list("ABCDE")
    memo.learn([("x", "ex")])
    assert memo == {"c": "C", "d": "D", "e": "E", "x": "ex"}


def test_many_languages_share_one_limit():
    memos = by_language(lambda lang, number: f"{lang}{number}", limit=100)
    assert all(memos(lang)[n] == f"{lang}{n}" for n in range(500) for lang in "abcdefgh")
    assert 50 <= sum(len(memos(lang)) for lang in "abcdefgh") <= 100
