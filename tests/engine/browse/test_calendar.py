from datetime import UTC, datetime

import pytest

from engine import InputError, Period, Query
from engine.browse.marks import IDLE_SECONDS, IdleTracker
from engine.browse.scope import Scope
from engine.times import HOUR
from tests.builders import at, post
from tests.engine.browse.news import store


def slot(minute):
    return Period(at(minute), at(minute + 15))


@pytest.fixture
def calendar(browser, path):
    edges = [datetime(year, 1, 1, tzinfo=UTC) for year in (1, 9999)]
    odd = [post("odd", created_at=moment) for moment in (None, *edges)]
    store(path, [post("fog", 1), post("rain", 2), post("rain", 61), post("fog", 200), *odd])
    return browser.calendar


def test_the_latest_hour_ends_with_the_newest_post_of_a_sane_date(calendar):
    assert calendar.extent() == Period(at(0), at(210))
    assert calendar.resolve(Scope(latest=HOUR)).period == Period(at(150), at(210))


def test_steps_skip_slots_without_a_match_and_stop_at_the_ends(calendar):
    assert calendar.step(Scope(period=slot(0)), forward=True).period == slot(60)
    assert calendar.step(Scope(Query.parse("fog"), slot(0)), forward=True).period == slot(195)
    assert calendar.step(Scope(period=slot(0)), forward=False) is None
    assert calendar.step(Scope(), forward=True).period == slot(0)
    assert calendar.step(Scope(), forward=False).period == slot(195)


@pytest.mark.parametrize(("query", "counts"), [("", {0: 2, 4: 1, 13: 1}), ("fog", {0: 1, 13: 1})])
def test_the_chart_counts_each_slot(calendar, query, counts):
    chart = calendar.chart(Query.parse(query), *calendar.window(slot(60)))
    assert (chart.at(len(chart.posts)), chart.step) == (at(210).timestamp(), 900)
    assert {bar: count for bar, count in enumerate(chart.posts[-14:]) if count} == counts


@pytest.mark.parametrize("period", [slot(0), slot(1440), slot(9990), Period(at(700), at(9000))])
def test_the_chart_always_holds_the_period(calendar, path, period):
    store(path, [post("a week on", 10_000)])
    start, step, bars = calendar.window(period)
    assert start <= period.start and period.end <= start + step * bars


def test_a_typed_time_names_its_slot(calendar):
    assert calendar.slot_named("2026-03-09T13:07Z", slot(0)) == slot(60)
    assert calendar.slot_named(f"{at(7).astimezone():%H:%M}", slot(0)) == slot(0)


@pytest.mark.parametrize("text", ["", "soon", "25:61", "9999-12-31T23:59Z"])
def test_a_wrong_time_gets_a_sentence(calendar, text):
    with pytest.raises(InputError, match="like 2024"):
        calendar.slot_named(text, slot(0))


def test_the_last_look_is_the_last_run_or_the_start_of_an_absence():
    assert IdleTracker(None, 5000).last_looked is None
    idle = IdleTracker(1000, 5000)
    idle.touch(5010)
    assert idle.last_looked.timestamp() == 1000
    idle.touch(5011 + IDLE_SECONDS)
    assert idle.last_looked.timestamp() == 5010
