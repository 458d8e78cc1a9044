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


def test_at_most_three_a_day_for_each_subscription(day):
    day.subscribe("kesh")
    alerts = []
    for minute, report in zip([0, 60, 120, 180, 1445], REPORTS, strict=False):
        day.collect(*surge(report, minute))
        alerts += lines(day.breaking())
    assert alerts == [*REPORTS[:3], REPORTS[4]]


def test_on_a_big_day_later_alerts_are_kept_for_the_largest_surges(day):
    day.subscribe("kesh")
    day.collect(*crowd(0, 1000))
    assert lines(day.breaking()) == [FERRY]
    day.collect(*surge(REPORTS[0], 60))
    assert day.breaking() == []
    day.collect(*surge(REPORTS[1], 120, 60))
    assert lines(day.breaking()) == [REPORTS[1]]


@pytest.mark.parametrize(
    ("preferences", "expected"),
    [({"breaking": "off"}, []), ({"quiet": "11-13"}, []), ({"quiet": "11-13", "override": "on"}, [FERRY])],
)
def test_preferences(day, preferences, expected):
    day.subscribe("ferry", **preferences)
    day.collect(*crowd(1))
    assert lines(day.breaking()) == expected
