"""The real `wiredesk-bot` in a process of its own, talking to a loopback Telegram."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from engine.store import destinations, outbox
from engine.store.database import transaction
from engine.store.store import Store
from tests.servers.loopback import eventually
from tests.servers.telegram import TelegramServer


class RunningBot(ExitStack):
    def __init__(self, folder, slot="5s", allowed_users=(), telegram=None, **servers):
        super().__init__()
        self.database, self._log, self._config = folder / "desk.db", folder / "bot.log", folder / "bot.toml"
        self.telegram = self.enter_context(telegram or TelegramServer())
        self.process = None
        listed = (f'{{kind = "{kind}", url = "{server.url}", every = "1s"}}' for kind, server in servers.items())
        sources = f"[{', '.join(listed)}]"
        self._config.write_text(
            f'slot = "{slot}"\nsources = {sources}\n'
            f'[telegram]\napi_url = "{self.telegram.url}"\nallowed_users = {json.dumps(list(allowed_users))}\n'
        )

    @property
    def log(self):
        return self._log.read_text()

    def spawn(self, token=TelegramServer.TOKEN, **env):
        own = {"WIREDESK_CONFIG": self._config, "WIREDESK_DB": self.database, "WIREDESK_TELEGRAM_TOKEN": token}
        inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        with self._log.open("a") as log:
            process = subprocess.Popen([sys.executable, "-m", "bot"], env=inherited | own | env, stdout=log, stderr=log)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start(self):
        starts = self.log.count("is running") if self._log.exists() else 0
        self.process = self.spawn()
        eventually(lambda: self.log.count("is running") > starts or self.process.poll() is not None, 60)
        assert self.process.poll() is None, self.log
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def queue(self, chat, *notices, topic=0):
        """Put notices in the outbox, as a slot would."""
        with closing(Store(self.database)) as store, transaction(store.db):
            destinations.create(store.db, chat, topic, time.time())
            for notice in notices:
                outbox.add(store.db, destinations.find(store.db, chat, topic).id, notice)

    def unsent(self, chat):
        with closing(Store(self.database)) as store:
            return sum(outbox.waiting(store.db).get(row.id, 0) for row in destinations.in_chat(store.db, chat))

    def cpu_seconds(self):
        """On Linux."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
