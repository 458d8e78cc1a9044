"""The real `wiredesk collect` and bot, pushing to loopback servers."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.engine.alerts.news import FERRY, REPORTS
from tests.servers.loopback import eventually
from tests.servers.mail import free_port
from tests.servers.mastodon import MastodonServer
from tests.servers.telegram import TelegramServer

pytestmark = pytest.mark.slow

COLLECT, BOT = ["tui.cli", "collect"], ["bot"]


class Newsroom(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.town = folder, self.enter_context(MastodonServer())

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def configure(self, *urls, telegram=None):
        listed = ", ".join(f'{{url = "{url}", queries = ["#kesh"]}}' for url in urls)
        (self.folder / "config.toml").write_text(
            f'slot = "5s"\nchannels = [{listed}]\n'
            f'sources = [{{kind = "mastodon", url = "{self.town.url}", every = "1s"}}]\n'
            f'telegram.api_url = "{telegram or f"http://127.0.0.1:{free_port()}"}"\n'
        )

    def spawn(self, arguments, **options):
        own = {"WIREDESK_CONFIG": self.folder / "config.toml", "WIREDESK_DB": self.folder / "desk.db"}
        if arguments == BOT:
            own["WIREDESK_TELEGRAM_TOKEN"] = TelegramServer.TOKEN
        env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")} | own
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", *arguments], env=env, **{"stdout": log, "stderr": log} | options
            )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start(self, arguments):
        process = self.spawn(arguments)
        eventually(lambda: self.town.requests and self.status()["pushing"], 60)
        return process

    def status(self):
        return json.loads(self.spawn(["tui.cli", "status", "--json"], stdout=subprocess.PIPE).communicate()[0])

    def post(self, text):
        self.town.post(f"{text} #kesh")


@pytest.fixture
def room(tmp_path):
    with Newsroom(tmp_path) as room:
        yield room
        assert "Traceback" not in room.log, room.log


def times(text, hook, path="news"):
    return sum(text in message["message"] for message in hook.messages(path))


def test_a_kill_loses_nothing_and_repeats_only_the_sends_in_doubt(room, hook, mail):
    room.configure(hook.address("s3cret"), mail.address(), hook.address("refused"))
    first = room.start(COLLECT)
    room.post(REPORTS[0])
    eventually(lambda: all(each["state"] == "ok" for each in room.status()["channels"]))
    hook.answers = mail.answers = False
    hook.refused = {"refused": 503}
    room.post(FERRY)
    eventually(lambda: times(FERRY, hook, "s3cret") and len(mail.mails) == 2)
    first.kill()
    first.wait()
    hook.answers = mail.answers = True
    hook.refused = {}
    second = room.start(COLLECT)
    eventually(lambda: not any(each["waiting"] for each in room.status()["channels"]))
    assert [times(text, hook, path) for path in ("s3cret", "refused") for text in (REPORTS[0], FERRY)] == [1, 2, 1, 1]
    assert [FERRY in each["Subject"] for each in mail.mails] == [False, True, True]
    second.terminate()
    assert second.wait(30) == 0
    assert room.spawn(["tui.cli", "backup", str(room.folder / "copy.db")]).wait() == 0
    written = b"".join(path.read_bytes() for path in room.folder.glob("*.db*")) + f"{room.log}{room.status()}".encode()
    assert b"s3cret" not in written
    assert b"editor@town.example" not in written


def test_a_hanging_channel_delays_no_other_and_no_stop(room, hook, mail):
    room.configure(mail.address() + "&cto=600", hook.address())
    mail.answers = False
    process = room.start(COLLECT)
    for report in REPORTS[:2]:
        room.post(report)
        eventually(lambda report=report: times(report, hook))
    eventually(lambda: [each["state"] for each in room.status()["channels"]] == ["failing", "ok"])
    assert len(mail.mails) == 1
    process.terminate()
    assert process.wait(30) == 0


def test_the_bot_takes_the_channels_over_from_collect(room, hook):
    telegram = room.enter_context(TelegramServer())
    room.configure(hook.address(), telegram=telegram.url)
    collect = room.start(COLLECT)
    room.spawn(BOT)
    eventually(lambda: "is running" in room.log and "Another process is sending to the channels" in room.log, 60)
    room.post(REPORTS[0])
    eventually(lambda: room.status()["channels"][0]["state"] == "ok")
    collect.kill()
    room.post(FERRY)
    eventually(lambda: times(FERRY, hook))
    assert len(hook.messages()) == 2


def test_the_bot_serves_channels_while_telegram_is_down(room, hook):
    room.configure(hook.address())
    bot = room.start(BOT)
    room.post(FERRY)
    eventually(lambda: times(FERRY, hook))
    bot.terminate()
    assert bot.wait(30) == 0


def test_single_rounds_send_each_line_once(room, hook):
    room.configure(hook.address())
    assert room.spawn([*COLLECT, "--once"]).wait() == 0
    room.post(FERRY)
    for _ in range(3):
        assert room.spawn([*COLLECT, "--once"]).wait() == 0
        time.sleep(5)
    assert times(FERRY, hook) == 1
