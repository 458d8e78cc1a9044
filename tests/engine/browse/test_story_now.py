import pytest

from engine import SAMPLE_DAY, Desk, Headline, Period
from engine.browse.browser import LARGE_STORY
from engine.browse.scope import Scope
from engine.browse.story_now import newest_facts, story_now
from engine.stories.hindsight import Fate
from tests.builders import at, post, reposts
from tests.engine.browse.news import FIRE, store, story

TOLL = (
    "3 people killed in the Orsk paper mill fire, police say",
    "Orsk paper mill fire: 3 people killed, officials say",
)
RISEN = ("Death toll in the Orsk paper mill fire rises to 9, police say", "9 people killed in the Orsk paper mill fire")
CLAIM = ("The manager of the Orsk paper mill has been arrested after the fire, reports say",)
DENIAL = ("Police deny that the manager of the Orsk paper mill has been arrested after the fire",)


def first_slot(browser):
    entry = browser.page(Scope(period=Period(at(0), at(15)))).entries[0]
    return entry.story, browser.hindsight(entry, browser.story_posts(entry))


@pytest.mark.parametrize(("first", "later", "fate"), [(TOLL, RISEN, Fate.OVERTAKEN), (CLAIM, DENIAL, Fate.DENIED)])
def test_an_old_slots_headline_does_not_lead_once_it_has_fallen(browser, path, first, later, fate):
    store(path, story(first, shares=30, followers=200_000) + story(later, 40, shares=2, followers=200_000))
    listed, hindsight = first_slot(browser)
    now = story_now(hindsight, listed)
    assert listed.headline.text in first
    assert (now.listed_fate, now.headline.text in later) == (fate, True)
    facts = newest_facts(hindsight)
    assert (facts[0].line.text in later, facts[0].fate) == (True, None)
    assert (facts[-1].line.text in first, facts[-1].fate) == (True, fate)


def test_a_headline_that_stands_is_kept_and_not_said_twice(browser, path):
    store(path, story(FIRE))
    listed, hindsight = first_slot(browser)
    now = story_now(hindsight, listed)
    assert (now.headline, now.listed_fate) == (listed.headline, None)
    assert listed.headline.text not in [line.text for line in now.known]


@pytest.mark.parametrize(
    ("text", "fate"),
    [
        ("5 people killed in the Orsk paper mill fire", Fate.OVERTAKEN),
        ("9 people killed in the Orsk paper mill fire", None),
        ("Two nurses killed in the Orsk paper mill fire", None),
    ],
)
def test_a_figure_is_judged_even_without_a_verdict(browser, path, text, fate):
    store(path, story(TOLL, followers=200_000) + story(RISEN, 40, followers=200_000))
    assert first_slot(browser)[1].fate(Headline(text, post(text, 20))) is fate


def test_the_denial_of_a_rumour_does_not_mark_the_event_itself(browser, path):
    with Desk.from_files([SAMPLE_DAY]) as desk:
        store(path, list(desk.search()))
    ferry = browser.page(Scope()).entries[0]
    facts = newest_facts(browser.hindsight(ferry, browser.story_posts(ferry)))
    assert [fact.line.text[:28] for fact in facts if fact.fate is Fate.DENIED] == ["Three people reportedly dead"]


@pytest.mark.parametrize(("first", "later", "fate"), [(TOLL, RISEN, Fate.OVERTAKEN), (CLAIM, DENIAL, Fate.DENIED)])
def test_the_first_look_at_a_large_story_knows_of_a_correction_among_its_older_posts(browser, path, first, later, fate):
    told = story(first, shares=30, followers=200_000)
    store(path, told + story(later, 40, shares=2, followers=200_000) + reposts(told[0], LARGE_STORY, minute=50))
    entry = browser.page(Scope(period=Period(at(0), at(15)))).entries[0]
    look = browser.first_look(entry)
    assert (look.now.listed_fate, look.now.headline.text in later) == (fate, True)
    assert not look.now.whole and not look.story_posts.whole
    assert browser.first_look(entry.id).now.headline.text in later


def test_a_small_story_needs_no_first_look(browser, path):
    store(path, story(FIRE))
    assert browser.first_look(browser.page(Scope()).entries[0]) is None


def test_a_storys_summary_does_not_count_one_who_copied_it_as_an_author(browser, path):
    store(path, [*story(FIRE), post(FIRE[0], 3)])
    entry = browser.page(Scope()).entries[0]
    summary = browser.summarize(entry, 5, "coverage")
    assert (summary.authors, summary.reposts) == (entry.story.authors, entry.story.reposts) == (3, 5)
