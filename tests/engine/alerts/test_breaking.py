import pytest

from engine.notices import Occasion
from tests.builders import post, reposts
from tests.engine.alerts.day import lines
from tests.engine.alerts.news import FERRY, REPORTS, crowd


def surge(text, minute, accounts=12):
    first = post(text, minute)
    return [
        first,
        post(f"{text} - full details and local reaction from our reporter", minute),
        *reposts(first, accounts - 2),
    ]


def test_a_surge_goes_out_before_its_slot_closes_and_only_once(day):
    day.subscribe("ferry")
    day.collect(*crowd(1, 9))
    assert day.breaking() == []
    day.collect(post(FERRY, 2))
    [alert] = day.breaking()
    assert (alert.occasion, lines([alert]), alert.items[0].matched) == (Occasion.BREAKING, [FERRY], ("ferry",))
    assert day.breaking() == []
    assert FERRY not in lines(day.slot(15))


def test_one_account_cannot_make_a_surge(day):
    day.subscribe("ferry")
    day.collect(*(post(f"{FERRY} ({number})", 1, "loud") for number in range(30)))
    assert day.breaking() == []


def test_a_steady_story_is_no_surge(day):
    day.subscribe("tram")
    for minute in range(0, 40, 4):
        day.collect(*crowd(minute))
    day.subscribe("ferry")
    assert day.breaking() == []


def test_the_allowance_is_for_any_24_hours(day):
    day.subscribe("kesh", breaking=3)
    alerts = []
    for minute, report in zip([0, 60, 120, 180, 1445], REPORTS, strict=False):
        day.collect(*surge(report, minute))
        alerts += lines(day.breaking())
    assert alerts == [*REPORTS[:3], REPORTS[4]]


HELD = "Gunman holds hostages in a bank in Kesh, police say"


def running_story(day):
    day.subscribe("kesh")
    for minute in range(0, 60, 5):
        day.collect(first := post(HELD, minute, "wire", followers=500_000), *reposts(first, 15))
        day.breaking()
    day.slot(60)


@pytest.mark.parametrize(
    "texts",
    [
        ("Kesh bank gunman has been killed, police say", "Police confirm gunman killed at the bank in Kesh"),
        ("Kesh bank siege is over, police say", "Police confirm that the siege at the bank in Kesh has ended"),
        ("Kesh bank gunman named as Ivo Marrek, police say", "Police have identified the Kesh gunman as Ivo Marrek"),
    ],
)
def test_a_turning_point_inside_a_running_story_breaks_with_the_post_that_bears_it_out(day, texts):
    running_story(day)
    day.collect(post(texts[0], 61, followers=9000))
    assert day.breaking() == []
    day.collect(post(texts[1], 62))
    assert lines(day.breaking()) == [texts[0]]
    day.collect(post(texts[1] + " this afternoon", 63, followers=500_000))
    assert day.breaking() == []


def test_a_toll_that_rises_breaks_as_a_correction(day):
    day.subscribe("kesh")
    day.collect(post("Three killed in a warehouse fire at Kesh docks, police say", 1))
    day.slot(15)
    day.collect(post(rise := "Kesh warehouse fire death toll rises to 9, police say", 16, followers=500_000))
    day.collect(post("Nine dead in the warehouse fire at Kesh docks, officials say", 17))
    [alert] = day.breaking()
    assert [each.line.text for each in alert.corrections] == [rise]


def test_a_quiet_day_stays_quiet(day):
    day.subscribe("kesh")
    for minute, report in enumerate([*REPORTS, "Cyclist killed in a crash in Kesh, police say"]):
        day.collect(post(report, minute, followers=500_000))
        assert day.breaking() == []


def test_two_unknown_accounts_are_not_enough_and_three_witnesses_are(day):
    day.subscribe("kesh")
    seen = ["Explosion at the market in Kesh", "Huge explosion near Kesh market", "Explosion shakes Kesh market hall"]
    found = []
    for minute, text in enumerate(seen):
        day.collect(post(text, minute, followers=40))
        found.append(len(day.breaking()))
    assert found == [0, 0, 1]


def test_a_grave_fact_breaks_in_another_language(day):
    day.subscribe("kesh")
    day.collect(post("Explosion in Kesh: Polizei meldet drei Tote am Hafen", 1, followers=500_000, lang="de"))
    day.collect(post("Drei Tote nach einer Explosion im Hafen von Kesh, sagt die Feuerwehr", 2, lang="de"))
    assert len(day.breaking()) == 1


@pytest.mark.parametrize(
    ("preferences", "expected"),
    [({"breaking": "off"}, []), ({"quiet": "11-13"}, []), ({"quiet": "11-13", "override": "on"}, [FERRY])],
)
def test_preferences(day, preferences, expected):
    day.subscribe("ferry", **preferences)
    day.collect(*crowd(1))
    assert lines(day.breaking()) == expected
