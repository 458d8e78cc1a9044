"""The terminal, the briefing and the bot agree on what still stands."""

import pytest
from msgspec.structs import replace

from engine import Headline
from engine.alerts.story_answers import StoryReader
from engine.briefing.models import Edits
from engine.briefing.writing import brief
from engine.browse.story_now import newest_facts
from engine.placements import UNCONTESTED, Placement, Verdict
from engine.stories.dossier import Dossier
from engine.stories.hindsight import Fate, Hindsight
from tests.builders import post, reposts

OLD, NEW = (f"{toll} people killed in the Orsk paper mill fire, police say" for toll in (3, 9))
CLAIM = "The manager of the Orsk paper mill has been arrested after the fire, reports say"
DENIAL = "Police deny that the manager of the Orsk paper mill has been arrested after the fire"
BLAZE = "Firefighters are tackling a large blaze at the Orsk paper mill, the fire service says"


def dossier_of(*told):
    """Each text, minute and verdict as a development of its own. The first is widely shared."""
    placements = []
    for number, (text, minute, verdict) in enumerate(told, 1):
        first = Placement(post(text, minute, followers=200_000), 1, 0, number, 0, False, 0.95, verdict)
        shares = reposts(first.post, 20 if number == 1 else 1)
        placements += [first, *(replace(first, post=each, earlier=1, echo=True) for each in shares)]
    return Dossier(1, tuple(sorted(placements, key=lambda each: each.post.at)))


def merged(first, later):
    """Two texts that were placed in different stories, so that neither has a verdict on the other."""
    return dossier_of((first, 0, UNCONTESTED), (later, 40, UNCONTESTED))


def briefed(dossier, text):
    """A line of the briefing, once the reporter has added its post."""
    key = next(each.key for each in dossier.posts if each.text == text)
    story = brief(dossier, Edits({key: True}))
    return story, next(line for line in story.lines if line.text == text)


@pytest.mark.parametrize(("first", "later", "fate"), [(OLD, NEW, Fate.OVERTAKEN), (CLAIM, DENIAL, Fate.DENIED)])
def test_all_three_know_of_a_correction_that_only_a_merge_brought(first, later, fate):
    dossier = merged(first, later)
    assert newest_facts(Hindsight(dossier))[-1].fate is fate
    story, line = briefed(dossier, first)
    assert (story.headline.text, line.correction.text) == (later, later)
    reader = StoryReader(dossier, False)
    for entry in (reader.timeline()[0], reader.first()[0]):
        assert (entry.line.text, entry.line.is_overtaken, entry.later.text) == (first, True, later)
    assert reader.languages()["en"].line.text == later
    assert first not in [claim.line.text for claim in reader.card().claims]


def test_a_denial_that_is_not_plain_is_shown_but_marks_nothing_and_the_line_does_not_lead():
    dossier = dossier_of((BLAZE, 0, UNCONTESTED), (DENIAL, 40, Verdict(denies=(1,))))
    assert newest_facts(Hindsight(dossier))[-1].fate is None
    story, line = briefed(dossier, BLAZE)
    assert (line.label, line.correction.label, line.correction.text) == ("", "Later:", DENIAL)
    assert story.showing(story.headline.key, False).headline.text != BLAZE
    entry = StoryReader(dossier, False).timeline()[0]
    assert (entry.line.is_overtaken, entry.later.text) == (False, DENIAL)


def test_a_figure_that_no_post_lists_as_earlier_does_not_lead_either():
    middle = "5 people killed in the Orsk paper mill fire"
    hindsight = Hindsight(merged(OLD, NEW))
    line = Headline(middle, post(middle, 20))
    assert not hindsight.stands(line) and hindsight.revision(line).by.text == NEW


def test_an_update_that_was_itself_updated_gives_way_to_the_one_that_stands():
    texts = [f"The Orsk river road will stay closed until {day}, police say" for day in ("Monday", "Friday", "June")]
    verdicts = (UNCONTESTED, Verdict(updates=(1,)), Verdict(updates=(2,)))
    dossier = dossier_of(*zip(texts, (0, 20, 40), verdicts, strict=True))
    fate, by = Hindsight(dossier).revision(Headline(texts[0], dossier.posts[0]))
    assert (fate, by.text) == (Fate.OVERTAKEN, texts[2])


def test_a_line_whose_post_was_not_read_is_judged_by_its_development():
    hindsight = Hindsight(dossier_of((CLAIM, 0, UNCONTESTED), (BLAZE, 40, Verdict(updates=(1,)))))
    unread = post("The mill's manager is being held", 1)
    assert hindsight.fate(Headline(unread.text, unread, 1)) is Fate.OVERTAKEN


def test_the_denial_of_one_count_does_not_mark_a_count_of_something_else():
    claim, shots = "Police say there were three shootings in Orsk today", "At least 3 shots fired at the Orsk mill"
    denial = "Police have clarified that there were two shootings in Orsk today, not three: at the mill and the bank"
    dossier = dossier_of((claim, 0, UNCONTESTED), (shots, 5, UNCONTESTED), (denial, 40, Verdict(denies=(1,))))
    fates = {fact.line.text: fact.fate for fact in newest_facts(Hindsight(dossier))}
    assert fates[claim] and fates[shots] is None
