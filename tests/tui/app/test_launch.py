import os
import select
import subprocess
import sys
import time

import pytest

from tests.builders import write_lines
from tests.tui.app.driving import PATIENCE
from tui.app import screenshot

pytestmark = pytest.mark.slow


def test_help_does_not_import_textual(wiredesk):
    run = wiredesk("--help", PYTHONPROFILEIMPORTTIME="1")
    assert "browse" in run.out and "click" in run.err
    assert "textual" not in run.err


@pytest.mark.parametrize(("args", "reason"), [((), "needs a terminal"), (("browse", '"open'), "never closed")])
def test_the_desk_says_why_it_cannot_open(wiredesk, args, reason):
    run = wiredesk(*args)
    assert (run.code, run.out) == (1, "")
    assert reason in run.err


@pytest.mark.parametrize("quits", [True, False], ids=["quit", "terminated"])
def test_the_demo_opens_on_a_terminal_and_leaves_nothing_behind(tmp_path, quits):
    ours, theirs = pytest.importorskip("pty").openpty()
    env = os.environ | {"TMPDIR": str(tmp_path), "WIREDESK_CONFIG": str(tmp_path / "missing.toml"), "LINES": "50"}
    command = [sys.executable, "-m", "tui.cli", "demo"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        try:
            seen = b""
            while b"Marrow" not in seen:
                assert select.select([ours], [], [], PATIENCE)[0], seen
                seen += os.read(ours, 1 << 16)
            os.write(ours, b"q") if quits else process.terminate()
            deadline = time.monotonic() + PATIENCE
            while process.poll() is None and time.monotonic() < deadline:
                if select.select([ours], [], [], 0.05)[0]:
                    seen += os.read(ours, 1 << 16)
        finally:
            process.kill()
    assert process.returncode == 0, seen[-2000:]
    assert list(tmp_path.iterdir()) == []


def test_a_handle_cannot_drive_the_terminal_through_a_printed_link(wiredesk, tmp_path):
    tweet = {"id_str": "1", "text": "Police close the river road", "user": {"screen_name": "ann\x1b]0;title\x07"}}
    file = write_lines(tmp_path / "tweets.jsonl", [tweet | {"created_at": "Mon Mar 09 12:00:00 +0000 2026"}])
    printed = wiredesk("search", "--from", file, FORCE_COLOR="1", TERM="xterm").out
    assert "river road" in printed and "\x1b[" in printed
    assert "\x1b]0" not in printed and "\x07" not in printed


def test_the_screenshot_shows_the_demo_and_fetches_nothing(tmp_path):
    screenshot.main(file := tmp_path / "screenshot.svg")
    picture = file.read_text("utf-8")
    assert "Marrow" in picture and "Newest" in picture
    assert 'url("http' not in picture
