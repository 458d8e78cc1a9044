import time

import pytest

from tui.app import beats, desktop, live, stories, story_pane


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def plain_setting(own_home, monkeypatch):
    """The zone that `own_home` names, colours as they are designed, and no pause meant for a person."""
    monkeypatch.delenv("NO_COLOR", raising=False)
    for module, name in [(live, "PULSE"), (live, "STATUS_PULSE")]:
        monkeypatch.setattr(module, name, 0.05)
    for module, name in [(beats, "COUNT_AFTER"), (story_pane, "SETTLE"), (stories, "NEARBY"), (live, "PAUSE_FACTOR")]:
        monkeypatch.setattr(module, name, 0)
    time.tzset()


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    """The addresses given to the browser. Neither it nor the system's clipboard is really used."""
    addresses = []
    monkeypatch.setenv("BROWSER", "none")
    monkeypatch.setattr(desktop.webbrowser, "open", lambda address: not addresses.append(address))
    monkeypatch.setattr(desktop.pyperclip, "copy", lambda text: None)
    return addresses


@pytest.fixture
def path(tmp_path):
    return tmp_path / "desk.db"
