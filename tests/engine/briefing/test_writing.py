import pytest

from engine import SAMPLE_DAY, Desk, Period
from engine.briefing.choosing import MAIN_FACTS
from engine.briefing.models import Edits, Section, known_lines
from engine.briefing.writing import brief
from engine.facts.known import what_we_know
from tests.builders import NOON, desk_of, post
from tests.engine.browse.news import FIRE


@pytest.fixture(scope="module")
def desk():
    with Desk.from_files([SAMPLE_DAY]) as desk:
        yield desk


@pytest.fixture(scope="module")
def ferry(desk):
    return desk.briefing("ferry", top=1).stories[0]


def shown(story):
    return [line for line in story.lines if line.is_shown]


def line_with(story, words):
    [line] = [line for line in story.lines if words in line.text]
    return line


def test_a_story_is_its_latest_headline_what_is_known_and_a_handful_of_facts_in_order(ferry):
    assert "radar" in ferry.headline.text
    injured, denied = ferry.section(Section.KNOWN)
    assert (injured.label, injured.text[:2], [each.value for each in injured.earlier]) == ("Injured:", "17", [9])
    assert "Three people reportedly dead" in denied.text and "Police deny" in denied.correction.text
    facts = ferry.section(Section.FACTS)
    assert len(facts) == MAIN_FACTS
    assert "breakwater" in facts[0].text and "inquiry" in facts[-1].text
    assert [line.post.at for line in facts] == sorted(line.post.at for line in facts)


@pytest.mark.parametrize("words", ["GIVEAWAY", "Un ferry", "9 injured", "CORRECTION", "reportedly dead"])
def test_talk_translations_old_figures_and_repeated_denials_are_no_main_facts(ferry, words):
    assert [line for line in ferry.section(Section.FACTS) if words in line.text] == []


def test_an_overtaken_figure_can_only_be_added_with_the_one_that_stands(ferry):
    old = line_with(ferry, "received 9 injured")
    assert (old.is_shown, old.label) == (False, "Overtaken:") and "17 injured" in old.correction.text


def test_whatever_is_dropped_neither_a_denied_claim_nor_an_old_figure_takes_the_headline(ferry):
    for line in ferry.lines:
        ferry = ferry.showing(line.key, True)
    while ferry.headline.is_shown:
        assert "reportedly dead" not in ferry.headline.text and "9 injured" not in ferry.headline.text
        ferry = ferry.showing(ferry.headline.key, False)
    assert "Police deny" in line_with(ferry, "reportedly dead").correction.text


def test_a_briefing_uses_nothing_from_after_its_period(desk):
    until = NOON.replace(hour=8, minute=45)
    [story] = desk.briefing("ferry", Period(None, until), top=1).stories
    assert max(post.created_at for line in story.lines for post in line.posts) < until
    assert any(line.label == "Injured:" and line.text.startswith("9") for line in story.lines)


def test_any_post_of_a_fact_adds_it_in_that_posts_words_or_drops_it():
    first, copy = post(FIRE[0]), post(FIRE[0], 1)
    desk = desk_of([first, copy, post(FIRE[2], 2)])
    dossier = desk.story(next(desk.stories()).id)

    def quoted(lines):
        return [line.post for line in shown(brief(dossier, Edits(lines))) if line.text == FIRE[0]]

    assert (quoted({}), quoted({copy.key: False}), quoted({copy.key: True})) == ([first], [], [copy])


@pytest.mark.parametrize("text", ["Police say a fire has closed the Orsk river road", "#orsk https://orsk.example"])
def test_one_post_without_a_time_is_a_headline_alone(text):
    desk = desk_of([post(text, created_at=None)])
    [story] = desk.briefing(stories=[next(desk.stories(top=None)).id]).stories
    assert (len(story.lines), story.first_at, story.size) == (1, None, "1 post by 1 author")


def test_each_figure_of_a_post_that_disputes_two_is_dropped_by_itself():
    posts = [
        post("14 dead and 30 injured in the Kesh depot fire", 0, "wire", followers=500_000),
        post("20 dead and 50 injured in the Kesh depot fire", 20, "radio", followers=9000),
    ]
    lines = list(known_lines(what_we_know(posts)))
    assert [line.label for line in lines].count("Others say:") == 2
    assert len({line.key for line in lines}) == len(lines)
