"""Starting, stopping and being killed. Each test has a bot of its own."""

import re

import httpx
import pytest

from engine.notices import Recovery
from tests.bot.running import RunningBot
from tests.engine.alerts.news import crowd
from tests.servers.loopback import eventually
from tests.servers.mastodon import MastodonServer
from tests.servers.telegram import STALL, TelegramServer, flood

ANN = 7
SECRET = TelegramServer.TOKEN.partition(":")[2]


pytestmark = pytest.mark.slow


def test_from_a_source_through_a_slot_to_a_chat_and_no_repeat_after_a_kill(tmp_path):
    with MastodonServer() as town, RunningBot(tmp_path, mastodon=town) as bot:
        telegram = bot.start().telegram
        code = re.search(r"https://t\.me/kesh_desk_bot\?start=(\S+)", bot.log)[1]
        assert "You are its owner" in telegram.ask(ANN, f"/start {code}").text
        telegram.type(ANN, "/subscribe #kesh")
        telegram.wait_for(ANN, "No stories")
        town.post("Ferry Marrow Star runs aground outside the harbour, coastguard says #kesh", by="bo@town.example")
        pushed = telegram.wait_for(ANN, "Ferry Marrow Star runs aground")
        assert "bo@\u2060town.example on Mastodon" in pushed.text and "New · single source" in pushed.text
        assert pushed.links[0].startswith("https://town.example/") and pushed.preview is None and not pushed.live
        eventually(lambda: not bot.unsent(ANN))

        bot.kill()
        town.post("Council approves a tram line to the airport, mayor announces #kesh")
        bot.start()
        telegram.wait_for(ANN, "Council approves a tram line")
        assert len(telegram.to(ANN, "Ferry Marrow Star")) == 1
        assert bot.log.count("?start=") == 1
        assert bot.stop() == 0
        assert "Traceback" not in bot.log and SECRET not in bot.log


def test_a_surge_is_sent_within_a_minute_however_long_the_slot(tmp_path):
    with MastodonServer() as town, RunningBot(tmp_path, "24h", [ANN], mastodon=town) as bot:
        bot.start().telegram.type(ANN, "/subscribe #kesh")
        bot.telegram.wait_for(ANN, "No stories")
        for number in range(12):
            town.post(f"{crowd(0)[number % 2].text} #kesh", by=f"witness{number}@town.example")
        assert "Marrow Star" in bot.telegram.wait_for(ANN, "Breaking", seconds=60).text


def test_a_second_bot_waits_and_takes_over_the_send_that_a_kill_left_in_doubt(tmp_path):
    with RunningBot(tmp_path, allowed_users=[ANN, 8]) as bot:
        telegram = bot.start().telegram
        telegram.mishaps[ANN].append(STALL)
        bot.queue(ANN, Recovery("first"), Recovery("second"))
        telegram.wait_for(ANN, "first")
        bot.queue(8, Recovery("meanwhile"))
        telegram.wait_for(8, "meanwhile")
        bot.spawn()
        eventually(lambda: "takes over when it stops" in bot.log, 60)
        bot.kill()
        telegram.wait_for(ANN, "second")
        assert [sent.text.split()[1] for sent in telegram.to(ANN)] == ["first", "first", "second"]


def test_it_outlasts_telegram_being_down_and_another_poller(tmp_path):
    with RunningBot(tmp_path, allowed_users=[ANN]) as bot:
        telegram = bot.telegram
        telegram.fail(502, f"<html>No route to /bot{telegram.TOKEN}</html>")
        bot.queue(ANN, Recovery("kept"))
        bot.spawn()
        eventually(lambda: "Cannot reach Telegram" in bot.log, 60)
        telegram.fault = None
        telegram.wait_for(ANN, "kept")

        def poll_too():
            httpx.post(f"{telegram.url}/bot{telegram.TOKEN}/getUpdates")
            return "Another program is using this token" in bot.log

        eventually(poll_too)
        assert "No subscriptions" in telegram.ask(ANN, "/list").text
        assert "Traceback" not in bot.log and SECRET not in bot.log


def test_it_starts_though_its_menu_must_wait(tmp_path):
    with RunningBot(tmp_path, allowed_users=[ANN]) as bot:
        bot.telegram.next_refusals["setMyCommands"].extend([flood(1), flood(900)])
        assert "No subscriptions" in bot.start().telegram.ask(ANN, "/list").text
        eventually(lambda: "sent again in 900 s" in bot.log)
        assert bot.stop() == 0
        assert len(bot.telegram.asked("setMyCommands")) == 2 and "Traceback" not in bot.log


@pytest.mark.parametrize(
    ("token", "problem"),
    [("", "no Telegram token"), ("wrong-secret", "does not look like"), ("1:wrong-secret", "does not accept")],
)
def test_a_bad_token_gets_a_sentence(tmp_path, token, problem):
    with RunningBot(tmp_path) as bot:
        assert bot.spawn(token).wait(60) == 1
        assert problem in bot.log and "@BotFather" in bot.log
        assert "Traceback" not in bot.log and "wrong-secret" not in bot.log
