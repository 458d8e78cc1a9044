"""Nothing stored is destroyed: not by a wrong clock, an interrupted import or an output file."""

import gzip
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from engine import SAMPLE_DAY, Desk, InputError, Settings, Upkeep, Wire, export_posts, ids
from engine.alerts.destinations import ChatAddress
from engine.sources.base import Batch
from engine.status import ProblemKind
from engine.store import checkpoints, marks
from engine.store.marks import TERMINAL, Mark
from engine.times import DAY
from tests.builders import at, post, write_lines
from tests.engine.alerts.day import ME, Day, lines
from tests.engine.alerts.news import FERRY, FERRY_AGAIN, FERRY_LATER, REPORTS

MINUTES_A_DAY = 24 * 60
SAMPLE = SAMPLE_DAY.read_text("utf-8").splitlines()


def stored_rows(day):
    return day.db.execute("SELECT * FROM posts JOIN placements ON post = id ORDER BY id").fetchall()


def arrive(day, minute, *posts):
    """Collect with the clock at this minute, whatever the posts claim."""
    day.close_slots(minute)
    day.intake.take(day.db, "test", Batch(list(posts)), "{}")


def texts(path):
    with Desk.open(path) as desk:
        return {each.text for each in desk.search()}


@pytest.mark.parametrize("dated", [True, False])
def test_a_clock_far_behind_changes_no_post_and_gets_none_pruned(day, path, dated):
    for number in range(3):
        day.collect(post(REPORTS[number], number * MINUTES_A_DAY))
    day.close_slots(today := 2 * MINUTES_A_DAY + 15)
    before = stored_rows(day)
    arrive(day, -400 * MINUTES_A_DAY, post(FERRY, today) if dated else post(FERRY, created_at=None))
    day.close_slots(today + 30)
    assert stored_rows(day)[:3] == before
    assert Upkeep(path).prune(at(-90 * MINUTES_A_DAY)) == 0
    assert texts(path) == {*REPORTS[:3], FERRY}


def test_slots_go_on_while_the_clock_is_behind(day):
    day.subscribe("ferry")
    day.collect(post(REPORTS[0], 1))
    assert day.slot(15) == []
    arrive(day, behind := -400 * MINUTES_A_DAY, post(FERRY, 16))
    assert lines(day.slot(behind + 15)) == [FERRY]


def test_status_names_a_clock_that_is_behind(day, path):
    checkpoints.set_closed_until(day.db, time.time() + 400 * DAY)
    with Wire(path, Settings(sources=())) as wire:
        assert [problem.kind for problem in wire.status().problems] == [ProblemKind.CLOCK]


def test_a_new_database_on_a_clock_far_behind_does_not_prune_todays_posts(day, path):
    arrive(day, -400 * MINUTES_A_DAY, post(FERRY))
    assert Upkeep(path).prune(at(-90 * MINUTES_A_DAY)) == 0
    assert Upkeep(path).prune(at(1)) == 1


def test_slots_start_again_after_a_clock_that_ran_a_year_ahead(day, path):
    day.subscribe("ferry")
    day.collect(post(REPORTS[0], 1))
    arrive(day, ahead := 365 * MINUTES_A_DAY, post(REPORTS[1], created_at=None))
    day.slot(ahead + 15)
    before = stored_rows(day)
    with Day(path, at(20)) as restarted:
        restarted.destination()  # heard from, and so written to again
        arrive(restarted, 0, post(FERRY, 20))
        assert lines(restarted.slot(10)) == [FERRY]
    assert stored_rows(day)[:2] == before


def test_a_clock_set_back_a_little_puts_nothing_in_a_closed_slot(day):
    arrive(day, 0, post(REPORTS[0]))
    day.close_slots(17)
    arrive(day, 0, post(FERRY))
    assert [(at - day.start) // 900 for (at,) in day.db.execute("SELECT at FROM posts ORDER BY id")] == [0, 1]


def load(path, records, **options):
    with Desk.open(path, **options) as desk:
        desk.import_files([write_lines(path.with_name("posts.jsonl"), records)])


def ferry_story(path):
    with Desk.open(path) as desk:
        return next(desk.stories("ferry", slot="all")).id


def interrupt_after(steps):
    counter = iter(range(steps))

    def progress(task, done, total):
        if task == "Finding stories" and next(counter, None) is None:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("steps", [0, 3, 8, 12, 1000])
def test_stars_and_mutes_follow_their_story_however_an_import_is_interrupted(day, path, steps):
    load(path, SAMPLE[330:])
    old = ferry_story(path)
    marks.add(day.db, TERMINAL, Mark.STAR, ids.parse_id(old))
    day.run(day.chats.mute_story(day.destination(), old, imports=True))
    for _ in range(2):
        with suppress(KeyboardInterrupt):
            load(path, SAMPLE[:400], progress=interrupt_after(steps))
    with Desk.open(path) as desk:
        [starred] = marks.marked_stories(day.db, TERMINAL, Mark.STAR)
        assert any("erry" in each.text for each in desk.story(ids.format_id(starred)).posts)
    load(path, SAMPLE[:400])
    assert (new := ferry_story(path)) != old
    assert marks.marked_stories(day.db, TERMINAL, Mark.STAR) == [ids.parse_id(new)]
    assert marks.marked_stories(day.db, TERMINAL, Mark.MUTE) == []
    assert (day.destination().muted_stories, day.destination(ChatAddress(8)).muted_stories) == ({new}, set())
    day.run(day.chats.unmute_story(day.destination(), old))  # as the button under the first reply would
    assert day.destination().muted_stories == set()


def test_pruning_during_an_unfinished_import_keeps_the_whole_starred_story(day, path):
    load(path, SAMPLE[330:])
    marks.add(day.db, TERMINAL, Mark.STAR, ids.parse_id(ferry_story(path)))
    with pytest.raises(KeyboardInterrupt):
        load(path, SAMPLE[:400], progress=interrupt_after(3))
    Upkeep(path).prune(at(MINUTES_A_DAY))
    with Desk.from_files([SAMPLE_DAY]) as desk:
        whole = desk.story(next(desk.stories("ferry", slot="all")).id)
    assert texts(path) == {each.text for each in whole.posts}


def test_a_mute_can_be_removed_when_its_story_has_been_pruned(day, path):
    day.collect(post(FERRY))
    day.run(day.chats.mute_story(day.destination(), story := ferry_story(path)))
    Upkeep(path).prune(at(60))
    day.run(day.chats.unmute_story(day.destination(), story))
    assert day.destination().muted_stories == set()


def test_a_mute_follows_an_open_story_whose_first_post_is_withdrawn_before_a_restart(day, path):
    day.subscribe("ferry")
    day.collect(first := post(FERRY, 1), post(FERRY_AGAIN, 2))
    day.run(day.chats.mute_story(day.destination(), old := ferry_story(path)))
    day.collect(deleted=[first.key])
    with Day(path, at(3)) as restarted:
        restarted.collect(post(FERRY_LATER, 4))
        assert restarted.destination().muted_stories == {ferry_story(path)} != {old}
        assert restarted.slot(12) == []


def test_the_bots_mutes_and_old_queries_come_through_the_upgrade_from_format_5(path):
    path.write_bytes(gzip.decompress((Path(__file__).parents[1] / "fixtures/format-5.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO mutes VALUES (1, 'story', 'ntkrw9eece'), (1, 'author', 'ann')")
        db.execute("INSERT INTO muted_authors VALUES ('x:bob')")
        db.execute("""INSERT INTO watches VALUES ('', 'fire near:kesh -url:x, "rail strike" NOT')""")
    with Day(path, at(17)) as day, Wire(path, Settings(sources=())) as wire:
        assert (day.destination(ME).muted_stories, day.destination(ME).muted_authors) == ({"ntkrw9eece"}, {"ann"})
        assert (marks.muted_authors(day.db, TERMINAL), marks.marked_stories(day.db, TERMINAL, Mark.MUTE)) == (
            ["x:bob"],
            [],
        )
        assert wire.watching() == ["#rail", 'fire "near:kesh" -"url:x", "rail strike" "not"']


def test_a_word_cloud_replaces_a_picture_only_when_asked(wiredesk, tmp_path):
    (photo := tmp_path / "photo.png").write_bytes(b"mine")
    run = wiredesk("summarize", "ferry", "--from", SAMPLE_DAY, "--cloud", photo)
    assert (run.code, run.out, photo.read_bytes()) == (1, "", b"mine")
    assert "--overwrite" in run.err
    assert wiredesk("summarize", "ferry", "--from", SAMPLE_DAY, "--cloud", photo, "--overwrite").code == 0
    assert photo.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "name",
    ["desk.db", "desk.db-wal", "desk.db-shm", "desk.db-collect.lock", "link.csv", "hard.csv", "copy.db", "config.toml"],
)
def test_no_output_replaces_a_database_or_the_settings(room, tmp_path, name):
    load(room.path, [post(FERRY)])
    Upkeep(room.path).back_up(tmp_path / "copy.db")
    (tmp_path / "link.csv").symlink_to(room.path)
    (tmp_path / "hard.csv").hardlink_to(room.path)
    with pytest.raises(InputError, match="never replaced"):
        export_posts(room.posts(), "csv").save(tmp_path / name, overwrite=True)
    with pytest.raises(InputError, match="never replaced"):
        Upkeep(room.path).back_up(tmp_path / name)
    assert texts(room.path) == texts(tmp_path / "copy.db") == {FERRY}


def test_the_command_refuses_to_write_over_its_database(wiredesk, path):
    load(path, [post(FERRY)])
    run = wiredesk("search", "--output", path, "--format", "csv", "--overwrite")
    assert (run.code, texts(path)) == (1, {FERRY})


def test_a_backup_leaves_its_neighbours_alone(path, tmp_path):
    load(path, [post(FERRY)])
    (neighbour := tmp_path / "copy.db.partial").write_text("mine")
    Upkeep(path).back_up(tmp_path / "copy.db")
    assert neighbour.read_text() == "mine"
