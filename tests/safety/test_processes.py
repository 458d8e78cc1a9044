"""Real processes under kill -9, a full disk and each other."""

import random
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from msgspec.structs import replace

from engine import SAMPLE_DAY, Desk, Period, Settings
from tests.bot.running import RunningBot
from tests.builders import write_lines
from tests.servers.loopback import eventually
from tests.servers.mastodon import MastodonServer
from tests.tui.app.driving import opened_on

pytestmark = pytest.mark.slow
resource = pytest.importorskip("resource")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The sample day on twelve days running, so that an import has many transactions."""
    day = list(Desk.from_files([SAMPLE_DAY]).search())
    posts = [replace(post, created_at=post.created_at + timedelta(days)) for days in range(12) for post in day]
    return write_lines(tmp_path_factory.mktemp("archive") / "days.jsonl", posts)


def start_import(archive, **options):
    return subprocess.Popen([sys.executable, "-m", "tui.cli", "import", archive], stdout=subprocess.DEVNULL, **options)


def assert_whole(archive):
    with Desk.open() as stored, Desk.from_files([archive]) as direct:
        posts = list(direct.search())
        period = Period(posts[-1].created_at, posts[0].created_at + timedelta(seconds=1))
        assert list(stored.search("", period)) == posts
        assert list(stored.search("ferry", period)) == list(direct.search("ferry"))
        assert list(stored.stories("", period)) == list(direct.stories("", period))


def test_import_killed_at_random_moments_ends_the_same(archive, wiredesk, tmp_path):
    chance = random.Random(3)
    for _ in range(6):
        process = start_import(archive)
        eventually(lambda process=process: (tmp_path / "desk.db-wal").exists() or process.poll() is not None)
        time.sleep(chance.uniform(0, 0.7))
        process.kill()
        process.wait()
    assert wiredesk("import", archive).code == 0
    assert_whole(archive)


COLLECTING = """
import os, signal, sys, time
from pathlib import Path
from engine import SAMPLE_DAY, Desk
from engine.sources.base import Batch
from engine.collect.intake import Intake
from engine.store import sources
from engine.store.store import Store
from engine.trusted import Trusted

def count_down(sql):
    global left
    if (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)

db, left = Store(Path(sys.argv[1])).db, int(sys.argv[2])
day = list(Desk.from_files([SAMPLE_DAY]).search())[::-1][:260]
number = 0
intake = Intake(db, 900, Trusted(None), lambda: day[number].at)
for number in range(sources.state_of(db, "day").cursor.get("done", 0), len(day)):
    db.conn.set_trace_callback(count_down)
    intake.close_due(db)
    db.conn.set_trace_callback(None)
    intake.take(db, "day", Batch([day[number]]), '{"done": %d}' % (number + 1))
"""


def test_killed_at_statements_of_a_slots_close_it_ends_the_same(tmp_path):
    def collect(path, killed_at):
        return subprocess.run([sys.executable, "-c", COLLECTING, path, str(killed_at)]).returncode

    def stories(path):
        with Desk.open(path) as desk:
            return list(desk.stories(top=None))

    statements = [*range(1, 9), *random.Random(5).sample(range(9, 40), 4)]
    assert [collect(tmp_path / "killed.db", statement) for statement in statements] == [-9] * len(statements)
    assert collect(tmp_path / "killed.db", -1) == collect(tmp_path / "whole.db", -1) == 0
    assert stories(tmp_path / "killed.db") == stories(tmp_path / "whole.db") != []


def test_full_disk_is_a_sentence_and_loses_nothing(archive, wiredesk):
    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    process = start_import(archive, stderr=subprocess.PIPE, text=True, preexec_fn=shrink_disk)
    message = process.communicate()[1]
    assert (process.returncode, message.count("\n")) == (1, 1)
    assert "space" in message
    assert wiredesk("import", archive).code == 0
    assert_whole(archive)


def test_collector_import_backup_and_readers_share_one_database(archive, room, wiredesk, tmp_path):
    server = room.add("mastodon", MastodonServer())
    room.set(slot="15m", watch=["#depot"])
    chance = random.Random(2)
    collector, importer, sent = room.spawn(), start_import(archive), []
    while importer.poll() is None or len(sent) < 3:
        sent.append(f"Report {len(sent)} #depot")
        server.post(sent[-1])
        assert wiredesk(*chance.choice([("stories",), ("watch", f"word{len(sent)}"), ("status",)])).code == 0
    assert wiredesk("backup", tmp_path / "copy.db").code == 0
    eventually(lambda: sorted(room.texts("#depot")) == sorted(sent))
    assert (importer.returncode, collector.poll()) == (0, None)
    assert_whole(archive)


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_bot_terminal_and_import_share_one_database(archive, tmp_path, anyio_backend):
    with MastodonServer() as town, RunningBot(tmp_path, allowed_users=[7], mastodon=town) as bot:
        bot.start().telegram.type(7, "/subscribe #tram")
        bot.telegram.wait_for(7, "No stories")
        async with opened_on(bot.database, Settings(slot="5s", sources=()), settle=False) as user:
            importer = start_import(archive)
            town.post("Council approves a line to the airport, mayor announces #tram")
            await user.see("Council approves a line")
            await user.until(lambda: importer.poll() is not None and bot.telegram.to(7, "Council approves"))
            assert "locked" not in user.screen + user.notices + bot.log
        assert (importer.returncode, len(bot.telegram.to(7, "Council approves")), bot.stop()) == (0, 1, 0)
    assert_whole(archive)
