import subprocess
import sys

import pytest

from engine import SAMPLE_DAY
from tests.builders import post, write_lines
from tests.engine.browse.news import QUAKE, story

FIELDS = {"slot", "rank", "story_id", "headline", "lead_post_id", "keywords", "post_ids", "authors", "reposts", "image"}


def test_demo_tells_the_day_and_touches_nothing(wiredesk, tmp_path):
    run = wiredesk("demo", WIREDESK_CONFIG=str(tmp_path / "broken.toml"))
    for words in ("invented", "reportedly dead", "Police deny", "CORRECTION", "libraries", "vignerons"):
        assert words in run.out
    for words in ("Glimmercoin", "lol", "coffee"):
        assert words not in run.out
    assert list(tmp_path.iterdir()) == []


def test_stories_as_json_follow_the_interface(wiredesk, tmp_path):
    lines = wiredesk("stories", "--from", SAMPLE_DAY, "--json", "--top", "1").json
    assert all(line.keys() >= FIELDS and line["rank"] == 1 for line in lines)
    assert [line["slot"] for line in lines] == sorted({line["slot"] for line in lines})
    assert lines[0]["slot"] == "2026-03-09T06:45:00+00:00"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("method", ["tracker", "twibing"])
def test_output_is_the_same_in_every_run(wiredesk, method):
    command = ("stories", "--from", SAMPLE_DAY, "--json", "--all", "--method", method)
    assert wiredesk(*command, PYTHONHASHSEED="1").json == wiredesk(*command, PYTHONHASHSEED="2").json != []


def test_import_then_search_and_stories(wiredesk, tmp_path):
    posts = [post("Police say a fire has closed the Kesh bridge"), post("The Tolven bridge is open", 1)]
    run = wiredesk("import", write_lines(tmp_path / "posts.jsonl", [posts[0], "{oops", *posts]), "--json")
    assert run.json == [{"imported": 2, "duplicates": 1, "rejected": 1}]
    assert "posts.jsonl, line 2" in run.err
    assert [line["id"] for line in wiredesk("search", "bridge", "--json").json] == [posts[1].id, posts[0].id]
    assert [line["id"] for line in wiredesk("search", "bridge", "-tolven", "--json").json] == [posts[0].id]
    assert posts[0].text in wiredesk("stories", "fire").out


def test_times_are_typed_and_shown_in_the_local_zone(wiredesk):
    period = ("--since", "2026-03-09 17:00", "--until", "2026-03-09 17:15")
    assert "Mon 9 Mar 2026 17:00–17:15 JST" in wiredesk("stories", "--from", SAMPLE_DAY, *period, TZ="JST-9").out


@pytest.mark.parametrize("command", ["stories", "search"])
@pytest.mark.parametrize("options", [(), ("--json",)])
def test_post_text_stays_text(wiredesk, tmp_path, command, options):
    text = "Police say [bold]Kesh[/bold] bridge :fire: is \x1b[2Jshut \x9b1m after \u2028 a fire"
    file = write_lines(tmp_path / "posts.jsonl", [post(text, by="a\x1b]0;x\x07[red]")])
    out = wiredesk(command, "bridge", "--from", file, *options).out
    assert "[bold]Kesh[/bold]" in out
    assert not {"\x1b", "\x9b", "\x07", "\u2028", "🔥"} & set(out)


@pytest.mark.parametrize("command", ["stories", "search"])
def test_no_match_is_no_error(wiredesk, command):
    run = wiredesk(command, "zeppelin", "--from", SAMPLE_DAY, "--json")
    assert run.json == []
    assert "match" in run.err


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (("stories", "--from", "missing.jsonl"), "missing.jsonl"),
        (("stories", "--slot", "1s"), "5s to 24h"),
        (("stories", "--method", "magic"), "twibing"),
        (("stories", "--since", "whenever"), "2024-03-25"),
        (("stories", "--since", "2026-02-01", "--until", "2026-01-01"), "before --until"),
        (("search", '"open'), "never closed"),
        (("search", "--limit", "-1"), "--limit"),
    ],
)
def test_mistake_gets_a_sentence(wiredesk, args, remedy):
    run = wiredesk(*args)
    assert (run.code != 0, run.out) == (True, "")
    assert remedy in run.err


def test_starting_imports_no_heavy_library():
    code = "import sys, tui.cli.stories; print(*{'nltk', 'networkx', 'wordfreq', 'textual', 'rich'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip() == ""


def test_search_keeps_an_articles_title_apart_from_its_summary(wiredesk, tmp_path):
    file = write_lines(tmp_path / "feed.jsonl", [post("Quay closed\n\nThe harbour is flooded.", source="rss")])
    assert "\nQuay closed\nThe harbour is flooded.\n" in wiredesk("search", "--from", file).out


def test_stories_name_their_other_languages(wiredesk, tmp_path):
    french = post("Un séisme de magnitude 6.1 a frappé l'île de Dunmere, selon les autorités", 1, lang="fr")
    assert (
        "also in fr" in wiredesk("stories", "--from", write_lines(tmp_path / "day.jsonl", [*story(QUAKE), french])).out
    )


def test_words_that_a_trusted_account_only_passed_on_are_not_marked_as_trusted(wiredesk, tmp_path):
    (tmp_path / "trusted.txt").write_text("ann")
    (config := tmp_path / "config.toml").write_text('sources = []\ntrusted = "trusted.txt"')
    posts = [
        post("RT @bob: Police say a fire has closed the Kesh bridge", by="ann"),
        post("Teachers union calls a strike over pensions, spokesman says", by="ann"),
    ]
    file = write_lines(tmp_path / "posts.jsonl", posts)
    shown = wiredesk("stories", "--from", file, "--all", WIREDESK_CONFIG=str(config)).out
    assert "@bob via @ann" in shown and shown.count("★ trusted") == 1
