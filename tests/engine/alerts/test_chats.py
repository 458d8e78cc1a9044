from datetime import time

import pytest

from engine import InputError, QueryError
from engine.alerts.access import Access
from engine.alerts.destinations import ChatAddress
from engine.alerts.preferences import Preferences
from engine.store.thread import DatabaseThread
from engine.times import DAY
from tests.builders import post
from tests.engine.alerts.day import ME, lines
from tests.engine.alerts.news import FERRY


@pytest.mark.parametrize(
    ("name", "typed", "field", "expected"),
    [
        ("zone", "são paulo", "zone", "America/Sao_Paulo"),
        ("zone", "europe/berlin", "zone", "Europe/Berlin"),
        ("quiet", "22 – 7.30", "quiet", (time(22), time(7, 30))),
        ("languages", "FR, en-GB", "languages", ("fr", "en")),
        ("pace", "daily 6:15", "daily_at", time(6, 15)),
        ("breaking", "off", "breaking", 0),
    ],
)
def test_preferences_are_read_as_people_type_them(name, typed, field, expected):
    assert getattr(Preferences().changed(name, typed), field) == expected


@pytest.mark.parametrize(
    ("name", "typed", "remedy"),
    [
        ("zone", "Berln", "try Europe/Berlin"),
        ("zone", "../../etc/passwd", "name a large city"),
        ("zone", "GMT+1", "not a time zone"),
        ("quiet", "7-7", "a different end"),
        ("quiet", "25:00-7", "like 07:30"),
        ("headlines", "0", "from 1 to 20"),
        ("languages", "english", "two-letter"),
        ("metod", "twibing", "try 'method'"),
    ],
)
def test_a_wrong_preference_names_its_remedy(name, typed, remedy):
    with pytest.raises(InputError, match=remedy):
        Preferences().changed(name, typed)


def test_a_query_is_subscribed_to_once_however_it_is_typed(day):
    assert [day.run(day.chats.subscribe(ME, text, 0))[1] for text in ("Ferry kesh", "KESH  ferry")] == [True, False]
    with pytest.raises(QueryError, match="too wide"):
        day.subscribe("-ferry")


def test_an_invitation_works_once_and_only_the_first_makes_an_owner(day):
    access = day.alerts.access
    replaced, first = day.run(access.invite(0)), day.run(access.invite(0))
    attempts = [(replaced, 1), (first, 2), (first, 3)]
    assert [day.run(access.redeem(code, user, "Ann", 0)) for code, user in attempts] == [False, True, False]
    assert not day.run(access.redeem(day.run(access.invite(0)), 4, "Late", 8 * DAY))
    assert day.run(access.redeem(day.run(access.invite(0)), 5, "Bo", 0))
    assert [(each.id, each.is_owner) for each in access.everyone] == [(2, True), (5, False)]


def test_whoever_is_removed_or_taken_out_of_the_settings_gets_nothing_more(day):
    async def restart_allowing(*users):
        async with DatabaseThread.plain(day.path) as db:
            await Access(db, users).load()

    day.run(day.alerts.access.admit(9, "Bo"))
    for chat in (7, 8, 9):
        day.subscribe("ferry", place=ChatAddress(chat))
    day.run(restart_allowing(7))
    day.collect(post(FERRY, 1))
    day.publish(15)
    day.run(day.alerts.access.remove(9))
    assert list(day.delivered()) == [ME]


def test_a_migration_keeps_what_was_subscribed_to_under_either_id(day):
    day.subscribe("ferry", place=ChatAddress(-5))
    day.subscribe("tram", place=ChatAddress(-1005))
    day.collect(post(FERRY, 1))
    day.publish(15)
    day.run(day.alerts.access.migrate(-5, -1005))
    assert lines(day.delivered()[ChatAddress(-1005)]) == [FERRY]
    assert [each.query for each in day.destination(ChatAddress(-1005)).subscriptions] == ["ferry", "tram"]
