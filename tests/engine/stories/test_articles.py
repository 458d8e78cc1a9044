"""Articles, and one story in several languages. Every text is invented."""

import pytest

from engine import Settings
from engine.sources.replay import replayed
from engine.text.terms import terms
from tests.builders import desk_of, post
from tests.engine.alerts.day import Day, lines

QUAKE = {
    "en": "Strong earthquake hits southern Mexico as president Brenlow speaks",
    "de": "Starkes Erdbeben erschüttert Mexiko während Rede von Präsidentin Brenlow",
    "es": "Fuerte terremoto sacude México mientras habla la presidenta Brenlow",
    "ru": "Сильное землетрясение в Мексике прервало речь президента",
}


def article(text, minute=0, site=None, lang="en"):
    return post(text, minute, site or f"{lang}{minute}.example", source="rss", lang=lang)


def in_each_language(minutes_apart=1):
    return [article(text, n * minutes_apart, lang=lang) for n, (lang, text) in enumerate(QUAKE.items())]


@pytest.mark.parametrize(
    "title",
    [
        "Oda Brenlow weds",
        "Is this the end for Kesh docks? What we know",
        "'We lost it all': Kesh traders count the cost of a fire that took the market, the library and half of the old "
        "town in a single night",
    ],
)
def test_an_articles_headline_is_its_own_title(title):
    summary = "The daughter of the harbour master, 26, was married in Kesh on Friday, officials said."
    assert next(desk_of([article(f"{title}\n\n{summary}")]).stories(top=None)).headline.text == title


def test_a_summary_groups_articles_whose_titles_share_nothing():
    summary = "A ferry capsized off Kesh harbour with forty passengers aboard, the coastguard said."
    found = desk_of(
        [article(f"Disaster at sea\n\n{summary}"), article(f"Night of terror\n\nForty aboard. {summary}", 2)]
    )
    assert [len(story.posts) for story in found.stories(top=None)] == [2]


def test_a_towns_articles_are_not_one_story_for_its_name():
    titles = ["Tolven library to shut", "Tolven beats Orsk", "Tolven mayor resigns", "Flooding closes Tolven school"]
    assert len(list(desk_of([article(title, n) for n, title in enumerate(titles)]).stories(top=None))) == 4


def test_an_outlet_is_one_author_whatever_its_hosts():
    sites = ["kesh-radio.com", "m.kesh-radio.co.uk"]
    posts = [article(f"{QUAKE['en']}{'!' * n}", n, site) for n, site in enumerate(sites)]
    assert posts[0].voice == posts[1].voice


@pytest.mark.parametrize(
    ("word", "lang", "english"),
    [
        ("Erdbeben", "de", "earthquake"),
        ("Мадуро", "ru", "Maduro"),
        ("警察", "ja", "police"),
        ("szpitala", "pl", "hospital"),
    ],
)
def test_a_word_has_the_term_of_its_english(word, lang, english):
    assert [term.key for term in terms(word, lang)] == [term.key for term in terms(english, "en")]


@pytest.mark.parametrize("language", ["en", "de", "ru"])
def test_one_event_is_one_story_headed_in_the_readers_language(language):
    desk = desk_of(in_each_language())
    desk.settings = Settings(language=language)
    [story] = desk.stories()
    assert (story.headline.text, story.developments) == (QUAKE[language], ())
    assert {story.headline.text, *(line.text for line in story.other_languages)} == set(QUAKE.values())


def test_a_chat_is_not_told_a_fact_again_in_another_language(tmp_path):
    with Day(tmp_path / "desk.db") as day:
        day.subscribe("brenlow")
        told = []
        for n, each in enumerate(in_each_language(15)[:3], 1):
            day.collect(each)
            told += lines(day.slot(15 * n))
    assert told == [QUAKE["en"]]


def test_a_chat_gets_the_first_of_its_languages(tmp_path):
    with Day(tmp_path / "desk.db", language="en") as day:
        day.subscribe("brenlow", languages="es,en")
        day.collect(*in_each_language())
        assert lines(day.slot(15)) == [QUAKE["es"]]


def test_a_replayed_article_is_still_an_article():
    assert replayed(article("Oda Brenlow weds\n\nShe was married in Kesh on Friday.")).title == "Oda Brenlow weds"
