from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, Period
from engine.dates import AmbiguousDateError, DateOrder, parse_moment, parse_time, parse_zone
from engine.times import parse_slot

SIX_PM = datetime(2024, 3, 25, 18, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-25T18:00:00.000Z",
        "2024-03-25 23:30+05:30",
        "2024/03/25 18:00",
        "2024-03-25 19:00:00 CET",
        "Mon Mar 25 18:00:00 +0000 2024",
        "Mon, 25 Mar 2024 14:00:00 EDT",
        "Mon Mar 25 2024 19:00:00 GMT+0100 (Central European Standard Time)",
        "6:00 PM · Mar 25, 2024",
        "March 25th, 2024 at 6pm",
        "25/03/2024 18:00",
        "25.03.24 18:00",
        "3/25/2024 6:00:00 PM",
        "1711389600",
        "1711389600.0",
        "1711389600000",
        "1711389600000000",
        "202403251800",
        "45376.75",
    ],
)
def test_usual_spellings_give_the_same_moment(spelling):
    assert parse_time(spelling) == SIX_PM


@pytest.mark.parametrize(
    "text", ["", "soon", "18:00", "25 March", "2024", "2024-03-25 18:00 XYZT", "31/31/2024", "1.7E+09"]
)
def test_nothing_is_guessed(text):
    with pytest.raises(InputError, match="is not a date and time"):
        parse_time(text)


def test_order_settles_only_dates_that_are_in_doubt():
    with pytest.raises(AmbiguousDateError):
        parse_time("03/04/2024")
    assert [parse_time("03/04/2024", UTC, order).month for order in DateOrder] == [4, 3]
    assert parse_time("2024/03/04 6pm", UTC, DateOrder.DAY_FIRST).month == 3
    assert parse_time("04/04/2024").day == 4


def test_zone_by_name():
    assert parse_time("2024-03-25 19:00", parse_zone("europe/berlin")) == SIX_PM
    with pytest.raises(InputError, match="try Europe/Berlin"):
        parse_zone("Europe/Berln")


def test_durations_slots_and_periods():
    assert parse_moment("1h30m", SIX_PM) == SIX_PM - timedelta(minutes=90)
    assert parse_slot("15 min") == 900
    with pytest.raises(InputError, match="5s to 24h"):
        parse_slot("2d")
    with pytest.raises(InputError, match="does not end after it starts"):
        Period(SIX_PM, SIX_PM)


@given(st.text("0123456789 :/.,-+TZEapmMar", max_size=30))
def test_any_text_is_a_time_in_utc_or_an_input_error(text):
    try:
        assert parse_time(text).utcoffset() == timedelta(0)
    except InputError as error:
        assert "write it like" in str(error)
