import time
from contextlib import closing

from bot import access
from engine.alerts.destinations import Destination
from engine.store import destinations
from engine.store.database import transaction
from engine.store.store import Store
from tests.servers.telegram import flood

STRANGER, MEMBER = 901, 902


def test_a_stranger_is_refused_once_and_triggers_nothing(telegram, town):
    assert telegram.ask(STRANGER, "/summarize #strangertag").text == access.PRIVATE
    telegram.type(STRANGER, "/subscribe #strangertag")
    assert telegram.press(STRANGER, "subscribe #strangertag") == access.PRIVATE
    assert telegram.ask(STRANGER, "/start guessed").text == access.SPENT_INVITATION
    assert len(telegram.to(STRANGER)) == 2
    assert town.asked("strangertag") == []


def test_the_owner_invites_and_removes(telegram, me):
    code = telegram.ask(me, "/invite").text.rpartition("?start=")[2]
    assert "time zone?" in telegram.ask(903, f"/start {code}").text
    assert telegram.ask(904, f"/start {code}").text == access.SPENT_INVITATION
    assert telegram.ask(903, "/invite").text == access.OWNER_ONLY
    assert "Removed Reader 903" in telegram.ask(me, "/remove 903").text
    assert telegram.ask(903, "/list").text == access.PRIVATE


def test_in_a_group_admins_change_and_members_ask(telegram, me, group):
    telegram.admins[group].add(905)
    assert telegram.ask(group, "/admit", 905).text == access.NOT_ADMITTED
    assert "is admitted" in telegram.ask(group, "/admit@kesh_desk_bot", me).text
    telegram.type(group, "/list@another_bot", MEMBER)
    telegram.type(group, "/weather", MEMBER)
    assert telegram.ask(group, "/mute 2h", MEMBER).text == access.ADMINS_ONLY
    assert telegram.press(group, "settings breaking off", MEMBER) == f"{access.ADMINS_ONLY} {access.TYPE_IT}"
    assert "up to 40 a day" in telegram.ask(group, "/settings", MEMBER).text
    assert "Saved" in telegram.ask(group, "/settings breaking off", 905).text
    assert "Saved" in telegram.ask(group, "/settings headlines 3", by=group).text  # an anonymous admin
    assert "private chat" in telegram.ask(group, "/invite", me).text
    assert telegram.ask(MEMBER, "/list").text == access.PRIVATE


def test_an_admin_who_cannot_be_recognised_is_told_why(telegram, me, group):
    telegram.admins[group].add(905)
    assert telegram.ask(group, "/admit", by=group).text == f"{access.NOT_ADMITTED} {access.SIGN_IT}"
    telegram.ask(group, "/admit", me)
    telegram.next_refusals["getChatAdministrators"].append(flood(5))
    assert telegram.ask(group, "/settings breaking off", 905).text == access.ADMINS_UNKNOWN


def test_a_subscription_belongs_to_its_topic(telegram, town, me, group):
    telegram.admins[group].add(me)
    telegram.set_membership(group, True, by=me)
    assert telegram.ask(group, "/subscribe #orrinport", me, topic=5).topic == 5
    telegram.wait_for(group, "No stories")
    assert "No subscriptions" in telegram.ask(group, "/list", me, topic=6).text
    town.post("Dockers walk out at Orrin container port, union says #orrinport")
    assert telegram.wait_for(group, "Dockers walk out").topic == 5


def test_a_channel_is_admitted_when_the_owner_adds_the_bot_and_its_readers_can_press_nothing(telegram, me, group):
    telegram.channels.add(group)
    telegram.set_membership(group, True, by=STRANGER)
    assert telegram.ask(group, "/list").text == access.NOT_ADMITTED
    telegram.set_membership(group, True, by=me)
    assert "Saved" in telegram.ask(group, "/settings pace hourly").text
    assert telegram.press(group, "more 0 900", MEMBER) == access.ADMINS_ONLY


def test_a_group_keeps_its_place_when_telegram_announces_its_migration(telegram, me, group):
    telegram.ask(group, "/admit", me)
    telegram.ask(group, "/mute @gossip", by=group)
    telegram.update("message", telegram.message(group, me, migrate_to_chat_id=group - 5000))
    assert "@gossip" in telegram.ask(group - 5000, "/list", MEMBER).text


def test_status_names_a_chat_whose_record_is_damaged_only_to_an_owner(bot, telegram, me, group):
    telegram.ask(group, "/admit", by=me)
    with closing(Store(bot.database)) as store, transaction(store.db):
        destinations.create(store.db, 987654321, 0, time.time())
        Destination.of(store.db, destinations.find(store.db, 987654321, 0)._replace(preferences=b"{"))
    assert "987654321" in telegram.ask(me, "/status").text
    shown = telegram.ask(group, "/status", by=5).text
    assert "is damaged" in shown and "987654321" not in shown
