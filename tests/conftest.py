import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from tests.rig import Rig

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


SLOW_FIXTURES = {"wiredesk", "bot", "room", "anyio_backend"}  # real processes, servers and the terminal UI


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def own_home(tmp_path, tmp_path_factory, monkeypatch):
    """No test can reach the user's database or settings, or the default sources, which are real services."""
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    for name in [name for name in os.environ if name.startswith("WIREDESK_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("WIREDESK_DB", str(tmp_path / "desk.db"))
    (offline := tmp_path_factory.getbasetemp() / "offline.toml").write_text("sources = []")
    monkeypatch.setenv("WIREDESK_CONFIG", str(offline))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("COLUMNS", "160")


@pytest.fixture
def room(tmp_path, monkeypatch):
    with Rig(tmp_path) as room:
        monkeypatch.setenv("WIREDESK_CONFIG", str(room.config))
        yield room


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def wiredesk():
    """Run the real command in a process of its own."""

    def run(*args, stdin=None, **env):
        command = [sys.executable, "-m", "tui.cli", *map(str, args)]
        done = subprocess.run(command, capture_output=True, input=stdin or b"", env=os.environ | env, timeout=120)
        result = Run(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert "Traceback" not in result.err, result.err
        return result

    return run
