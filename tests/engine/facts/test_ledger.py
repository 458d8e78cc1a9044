"""The verdict on a post is made when it is placed, and everything else reads it. Every text is invented."""

from contextlib import closing

import pytest

from engine import Query
from engine.placements import UNCONTESTED, Verdict
from engine.store import stories
from engine.store.store import Store
from engine.stories.tracker import Tracker
from tests.builders import at, desk_of, post, reposts
from tests.engine.alerts.day import Day, lines

FIRE = "Three people killed in a warehouse fire at Kesh docks, police say"
RISE = "Death toll in the Kesh warehouse fire rises to 7, officials say"
BRIDGE = "Orrin bridge has collapsed into the river at Kesh, witnesses say"
DENIAL = "Police deny that Orrin bridge has collapsed"


def placed(*posts):
    return list(map(Tracker("live").place, posts))


@pytest.mark.parametrize(
    ("earlier", "later", "relation"),
    [
        (FIRE, RISE, "updates"),
        (BRIDGE, DENIAL, "denies"),
        (
            "Tsunami warning issued for the Dunmere coast",
            "Tsunami warning for Dunmere coast lifted, police say",
            "updates",
        ),
        ("Gunman holds 8 hostages in a Varn bank", "Police say 20 hostages are held in the Varn bank", "updates"),
        (
            "Officials confirm at least 3 separate fires and several suspects in Varn",
            "Officials say there were two fires in Varn today, not three: at the mill and the Lome depot",
            "denies",
        ),
        ("All airspace over Orsk has been shut down", "Correction: no Orsk air space has been shut down", "denies"),
        (
            "Police report shots fired near the Lome arcade",
            "No incident occurred near the Lome arcade, police say",
            "denies",
        ),
    ],
)
def test_a_verdict_names_the_fact_that_is_revised(earlier, later, relation):
    first, second, late = placed(claim := post(earlier), post(later, 5, followers=9000), *reposts(claim, 1, 9))
    assert (first.verdict, second.verdict) == (UNCONTESTED, Verdict(**{relation: (first.development,)}))
    assert late.verdict.is_overtaken


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Police say 13 hostages are held in a Varn bank", "Three hostages run out of the Varn bank, police say"),
        ("Three hostages run out of a Varn bank, police say", "Police say 13 hostages are held in the Varn bank"),
        (
            "Le courant sera rétabli jeudi à Varn, selon la mairie",
            "Le courant ne sera rétabli que jeudi à Varn, selon la mairie",
        ),
        (FIRE, "Twenty people killed in the warehouse fire at Kesh docks"),  # on nobody's word
    ],
)
def test_a_part_or_an_unsourced_figure_revises_nothing(earlier, later):
    assert [each.verdict for each in placed(post(earlier), post(later, 5))] == [UNCONTESTED] * 2


def test_witnesses_together_overturn_what_one_could_not():
    denials = [
        "Orrin bridge has not collapsed into the river at Kesh",
        "The Orrin bridge at Kesh has not collapsed, traffic moving on it",
        "Kesh: Orrin bridge has not collapsed and remains standing",
    ]
    found = placed(post(BRIDGE, followers=500_000), *(post(text, 5) for text in denials))
    assert [bool(each.verdict.denies) for each in found] == [False, False, False, True]


def test_a_late_post_with_a_lower_toll_is_overtaken_from_the_start():
    *_, late = placed(post(RISE), post("Five people killed as blaze guts a warehouse at Kesh docks, police say", 9))
    assert late.verdict == Verdict(is_overtaken=True)


@pytest.mark.parametrize(("earlier", "later"), [(FIRE, RISE), (BRIDGE, DENIAL)])
def test_what_is_overtaken_leads_nothing_however_widely_it_is_shared(earlier, later):
    first = post(earlier)
    desk = desk_of([first, *reposts(first, 40), post(later, 5), *reposts(first, 40, 60)])
    for slot in ("all", "15m"):
        [story] = desk.stories(slot=slot)
        assert (story.headline.text, story.developments) == (later, ())


def test_a_storys_developments_never_give_a_claim_without_its_denial():
    first = post(BRIDGE)
    desk = desk_of([first, *reposts(first, 5), *reposts(first, 30, 20), post(DENIAL, 21)])
    assert [line.text for line in desk.story(next(desk.stories()).id).timeline] == [BRIDGE, DENIAL]


def test_verdicts_are_stored_and_outlast_the_trackers_state(tmp_path):
    with Day(tmp_path / "desk.db") as day:
        day.subscribe("kesh")
        day.collect(first := post(FIRE, 1))
        assert lines(day.slot(15)) == [FIRE]
        day.collect(post(RISE, 16))
        day.slot(30)
        day.db.execute("DELETE FROM checkpoints")
        day.db.conn.commit()
    with Day(tmp_path / "desk.db", at(30)) as day:
        day.destination()
        day.collect(*reposts(first, 1, 31), post(RISE.replace("7", "9"), 32))
        [correction] = day.slot(15)[0].corrections
    assert correction.earlier_text == RISE
    with closing(Store(tmp_path / "desk.db")) as store:
        verdicts = [each.verdict for each in stories.live_placements(store.db, Query(), 0, 1e10)]
    assert [(len(each.updates), each.is_overtaken) for each in verdicts] == [(0, 0), (1, 0), (0, 1), (2, 0)]
