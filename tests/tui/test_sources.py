import os
import subprocess
import sys

import pytest

from engine import SourceList
from tests.servers.site import Site, feed, opml

# Only the questions, on the real presets and defaults. No command follows them, so nothing is fetched.
FIRST_RUN = "from engine import Settings; from tui.cli.first_run import ask_on_first_run as ask; ask(Settings())"


def test_add_list_check_and_remove(wiredesk, room):
    site = room.enter_context(Site())
    site.pages["/s3cret"] = feed("Ledger", "Ferry runs aground")
    (file := room.folder / "feeds.opml").write_text(opml(**{"[b]Ledger\x1b]0;x": f"{site.url}/s3cret"}))
    runs = [wiredesk("sources", "add", file), wiredesk("sources"), wiredesk("sources", "--json"), wiredesk("check")]
    assert [(run.code, "[b]Ledger" in run.out) for run in runs] == [(0, True)] * 4
    [listed] = runs[2].json
    assert (listed["kind"], listed["host"], listed["origin"]) == ("rss", "127.0.0.1", "list feeds.opml")
    site.fail(500)
    runs.append(wiredesk("check"))
    assert (runs[-1].code, runs[-1].out.splitlines()[-1][:7]) == (1, "failed ")
    assert not any("s3cret" in run.out + run.err or "\x1b" in run.out for run in runs)
    assert wiredesk("sources", "remove", *listed["name"].split()).code == 0
    assert wiredesk("sources", "--json").json == []
    site.fail(404)
    assert wiredesk("sources", "add", file).code == 1


def test_language(wiredesk):
    assert "No language" in wiredesk("language").out
    assert wiredesk("language", "fr_ca").out == wiredesk("language").out == "fr-CA\n"
    assert "names no language" in wiredesk("language", "Klingon").err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "edition"), [("Klingon\nfrench\nca\n", "fr-CA"), ("de\n\n", "de-DE"), ("fi\n", "fi"), ("\n", "None")]
)
def test_the_first_run_asks_at_a_terminal(typed, edition):
    ours, theirs = pytest.importorskip("pty").openpty()
    os.write(ours, typed.encode())
    for _ in range(2):  # the second time there is nothing to read, and it must not ask
        subprocess.run(
            [sys.executable, "-c", FIRST_RUN], stdin=theirs, stdout=theirs, stderr=theirs, check=True, timeout=60
        )
    assert str(SourceList().edition()) == edition


@pytest.mark.slow
def test_the_first_run_asks_nothing_in_a_pipe():
    run = subprocess.run([sys.executable, "-c", FIRST_RUN], input=b"fr\n", capture_output=True, check=True)
    assert run.stdout == b"" and SourceList().is_first_run()


def test_the_list_says_what_googles_terms_allow(wiredesk, room):
    room.add("rss", url="https://news.google.com/rss/search?q={query}")  # listing fetches nothing
    assert "personal, non-commercial use" in wiredesk("sources").out
    assert "personal" in wiredesk("sources", "--json").json[0]["terms"]
