"""Channels on a clock that the test turns: what they are sent, and what editing the settings does."""

import pytest
from msgspec.structs import replace

from engine import Settings, SettingsError, Wire
from engine.alerts.channel_delivery import REFUSALS, Channel, ChannelDelivery
from engine.alerts.channel_list import KEPT_SECONDS, adopt
from engine.alerts.channels import Channels
from engine.channels.sender import ChannelSender
from engine.collect.source_list import SourceList
from engine.settings import ChannelSettings
from engine.status import State
from engine.store import channels
from engine.store.database import transaction
from engine.store.destinations import Audience
from engine.store.thread import DatabaseThread
from tests.builders import post
from tests.engine.alerts.day import Day, lines
from tests.engine.alerts.news import FERRY, REPORTS, crowd

pytestmark = pytest.mark.slow


class ChannelDay(Day):
    def configure(self, *listed):
        self.settings = replace(self.settings, channels=tuple(ChannelSettings(url, queries) for url, queries in listed))
        with transaction(self.db):
            self.numbers = adopt(self.db, self.settings.named_channels, self.now)

    def push(self, minute):
        self.publish(minute)

        async def empty():
            ready = [Channel(name, key, ChannelSender(each)) for name, key, each in self.settings.named_channels]
            async with DatabaseThread.plain(self.path) as db:
                delivery = ChannelDelivery(db, dict(zip(self.numbers, ready, strict=True)))
                for chat in self.numbers:
                    await delivery.empty(chat)

        self.run(empty())

    def status(self):
        with Wire(self.path, self.settings) as wire:
            return wire.status()


@pytest.fixture
def day(tmp_path):
    with ChannelDay(tmp_path / "desk.db") as day:
        yield day


def said(hook, path="news"):
    return "\n".join(message["message"] for message in hook.messages(path))


def test_a_line_is_sent_once_and_its_deletion_follows(day, hook):
    day.configure((hook.address(), ("kesh",)))
    day.collect(report := post(FERRY, 1))
    day.push(15)
    day.configure((hook.address(), ("Kesh", "tram")))
    day.push(30)
    assert said(hook).count(FERRY) == 1
    day.collect(deleted=[report.key])
    day.push(45)
    assert "Deleted: a post that you were sent" in hook.messages()[-1]["message"]


def test_a_dead_channel_is_named_and_catches_up(day, hook):
    day.configure((hook.address("dead"), ("kesh",)), (hook.address(), ("kesh",)))
    hook.refused = {"dead": 503}
    for number, report in enumerate(REPORTS[:3]):
        day.collect(post(report, 15 * number + 1))
        day.push(15 * number + 15)
    assert len(hook.messages()) == 3
    assert [(each.state, each.waiting) for each in day.status().channels] == [(State.FAILING, 1), (State.OK, 0)]
    assert str(*day.status().problems).startswith("channel 1 (json): its server is failing (HTTP 503)")
    hook.refused = {}
    day.push(46)
    day.push(47)
    assert [said(hook, "dead").count(report) for report in REPORTS[:3]] == [1, 1, 1]
    assert not day.status().problems


def test_a_message_that_is_always_refused_is_skipped_and_that_is_said(day, hook):
    day.configure((hook.address(), ("kesh",)))
    day.collect(post(FERRY, 1))
    hook.fail(400)
    for _ in range(3 * REFUSALS):
        day.push(15)
    hook.fault = None
    day.push(15)
    assert [message["title"] for message in hook.messages()] == ["⚠️ A message may not have reached this channel"]
    assert "was skipped" in str(*day.status().problems)


def test_single_rounds_skip_a_refused_message_too(day, hook):
    day.configure((hook.address(), ("kesh",)))
    day.collect(post(FERRY, 1))
    hook.fail(400)
    for _ in range(REFUSALS):
        day.configure((hook.address(), ("kesh",)))  # as each `collect --once` does
        day.push(15)
    assert "was skipped" in " ".join(map(str, day.status().problems))
    assert [each.waiting for each in day.status().channels] == [1]  # the notice that says so


def test_a_channel_that_never_answers_loses_nothing(day, hook):
    day.configure((hook.address() + "?rto=0.2", ("kesh",)))
    day.collect(post(FERRY, 1))
    hook.stall()
    for _ in range(4):
        day.push(15)
    hook.fault = None
    day.push(15)
    assert said(hook).count(FERRY) == 1


def test_a_corrected_address_gets_what_was_waiting(day, hook):
    day.configure((hook.address("typo"), ("kesh",)))
    hook.refused = {"typo": 404}
    day.collect(post(FERRY, 1))
    day.push(15)
    day.configure((hook.address(), ("kesh",)))
    day.push(15)
    assert FERRY in said(hook)
    assert not day.status().problems


def test_a_removed_channels_messages_go_to_no_other(day, hook):
    ferry, tram = (hook.address("ferry"), ("ferry",)), (hook.address("tram"), ("tram",))
    day.configure(ferry, tram)
    day.collect(post(FERRY, 1))
    day.publish(15)
    day.configure(tram, (hook.address(), ("museum",)))
    day.push(15)
    assert not hook.received
    assert day.status().watching == ("tram", "museum")
    day.configure(tram, ferry)
    day.push(15)
    assert [path for path, *_ in hook.received] == ["/ferry"]


def test_a_removed_channel_is_forgotten_after_a_day(day, hook):
    day.configure((hook.address(), ("kesh",)))
    day.configure()
    day.now += KEPT_SECONDS + 1
    day.configure()
    assert channels.stored(day.db) == []


def test_a_removed_query_is_neither_sent_nor_collected(day, hook):
    day.configure((hook.address(), ("ferry", "tram")))
    day.configure((hook.address(), ("tram",)))
    day.collect(post(FERRY, 1), post(REPORTS[0], 1))
    day.push(15)
    assert (FERRY in said(hook), REPORTS[0] in said(hook)) == (False, True)
    assert day.status().watching == ("tram",)


def test_each_process_writes_only_for_its_own_audience(day, hook):
    day.subscribe("kesh")
    day.configure((hook.address(), ("kesh",)))
    day.run(day.alerts.access.load())
    day.subscribe("kesh")
    day.alerts.audience = Audience.CHANNELS
    day.collect(*crowd(1))
    day.push(15)
    assert "Marrow Star" in said(hook)
    assert day.delivered() == {}
    day.alerts.audience = Audience.CHATS
    assert lines(day.slot(15))


def test_a_password_has_no_part_in_a_key():
    def key(url):
        return Settings(channels=(ChannelSettings(url, ("kesh",)),)).named_channels[0].key

    assert key("mailto://ann:one@town.example?to=a") == key("mailto://ann:two@town.example?to=a")
    assert key("mailto://town.example?pass=one&to=a") == key("mailto://town.example?pass=two&to=a")
    assert key("mailto://town.example:25?to=a@town.example") != key("mailto://town.example:25?to=b@town.example")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('[[channels]]\nurl = "s3cret"\nqueries = ["a"]', "no Apprise address"),
        ('[[channels]]\nurl = "json://127.0.0.1/s3cret"\nqueries = []', "has no queries"),
        ('[[channels]]\nurl = "json://127.0.0.1/s3cret"', "queries"),
        ('[[channels]]\nurl = "json://127.0.0.1/s3cret"\nquery = "a"', "no setting 'channels.query'"),
        ('[[channels]]\nurl = "json://127.0.0.1/s3cret"\nqueries = ["-a"]', "too wide"),
        ('[channels]\nurl = "json://127.0.0.1/s3cret"', "two pairs of brackets"),
        ('[[channels]]\nurl = "https://127.0.0.1/s3cret"\nqueries = ["a"]', "json:// or jsons://"),
        ('[[channels]]\nurl = "slak://s3cret"\nqueries = ["a"]', r"channel 1 \(slak\)"),
    ],
)
def test_a_mistake_is_named_without_the_address(tmp_path, table, words):
    (path := tmp_path / "config.toml").write_text(table)
    with pytest.raises(SettingsError, match=words) as raised:
        Channels(Settings.load(path), tmp_path / "desk.db")
    assert "s3cret" not in str(raised.value)


def test_check_posts_only_when_asked(tmp_path, hook):
    urls = [hook.address(), hook.address("gone"), "slak://s3cret"]
    hook.refused = {"gone": 404}
    listed = SourceList(
        tmp_path / "desk.db", Settings(sources=(), channels=tuple(ChannelSettings(url, ("kesh",)) for url in urls))
    )
    assert [line.verdict for line in listed.check()[1:4]] == ["skipped", "skipped", "failed"]
    assert not hook.requests
    assert [line.verdict for line in listed.check(send=True)[1:4]] == ["ok", "failed", "failed"]
    assert said(hook) == "Wiredesk will send the news of kesh here."
