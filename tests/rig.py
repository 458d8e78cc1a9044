"""A database, its settings and some loopback sources, as a test sets them up."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from engine import Collector, Desk, Period, Query, Settings, Wire


class Rig(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.path, self.config = folder, folder / "desk.db", folder / "config.toml"
        self._top, self._sources = {}, []
        self.set()

    def set(self, **settings):
        self._top |= settings
        tables = [self._top if self._sources else self._top | {"sources": []}, *self._sources]
        lines = ["".join(f"{name} = {json.dumps(value)}\n" for name, value in table.items()) for table in tables]
        self.config.write_text("\n[[sources]]\n".join(lines), "utf-8")

    def add(self, kind, server=None, at="", **settings):
        """Start a server and make it a source."""
        address = {"url": self.enter_context(server).url + at} if server else {}
        self._sources.append({"kind": kind, "every": "1s"} | address | settings)
        self.set()
        return server

    @property
    def settings(self):
        return Settings.load(self.config)

    def wire(self):
        return Wire(self.path, self.settings)

    def watch(self, *queries):
        with self.wire() as wire:
            for query in queries:
                wire.watch(query)

    def once(self):
        assert Collector(self.path, self.settings).run(once=True)

    @contextmanager
    def collecting(self):
        collector = Collector(self.path, self.settings)
        collector.start()
        try:
            yield
        finally:
            collector.stop()

    def spawn(self):
        """`wiredesk collect` in a process of its own, killed when the test ends."""
        process = subprocess.Popen([sys.executable, "-m", "tui.cli", "collect"], stderr=subprocess.DEVNULL)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def fetch(self, query):
        with self.wire() as wire:
            return wire.fetch(Query.parse(query))

    def posts(self, query=""):
        with Desk.open(self.path, self.settings) as desk:
            return list(desk.search(query))[::-1]

    def texts(self, query=""):
        return [post.text for post in self.posts(query)]

    def stories(self, query="", period=None, **options):
        with Desk.open(self.path, self.settings) as desk:
            return list(desk.stories(query, period or Period(), **options))

    def status(self, number=0):
        with self.wire() as wire:
            return wire.status().sources[number]
