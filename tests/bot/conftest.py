from itertools import count

import pytest

from tests.bot.running import RunningBot
from tests.servers.mastodon import MastodonServer

OWNERS = range(100, 200)

_owners, _groups = iter(OWNERS), count(-1001, -1)


@pytest.fixture(scope="session")
def town():
    with MastodonServer() as server:
        yield server


@pytest.fixture(scope="session")
def bot(tmp_path_factory, town):
    """One process for all the tests that can keep out of each other's way by having chats of their own."""
    with RunningBot(tmp_path_factory.mktemp("bot"), allowed_users=OWNERS, mastodon=town) as running:
        yield running.start()
        assert running.stop() == 0
        assert "Traceback" not in running.log, running.log


@pytest.fixture
def telegram(bot):
    return bot.telegram


@pytest.fixture
def me():
    return next(_owners)


@pytest.fixture
def group():
    return next(_groups)
