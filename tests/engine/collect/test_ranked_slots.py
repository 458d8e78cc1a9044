import sqlite3
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from engine import SAMPLE_DAY, Desk, Period, Settings
from engine.browse.browser import Browser
from engine.browse.scope import Scope
from engine.collect import backlog, import_writer, ranked_slots
from engine.progress import no_progress
from engine.store import changes, upkeep
from engine.store.database import transaction
from engine.store.store import Store
from engine.times import ALL_TIME
from engine.trusted import Trusted
from tests.builders import at, post
from tests.engine.browse.news import FIRE, QUAKE, STRIKE, store, story, withdraw

SETTINGS = Settings(sources=())
HOURS = Period(at(0), at(120))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "desk.db"


def listed(path, period=HOURS, settings=SETTINGS, **options):
    with Desk.open(path, settings) as desk:
        return list(desk.stories(period=period, **options))


def ranked_afresh(path, period=HOURS, settings=SETTINGS, **options):
    with closing(Store(path)) as stored:
        return list(Desk(stored, settings).stories(period=period, **options))


def kept(path):
    with closing(sqlite3.connect(path)) as db:
        return [body for (body,) in db.execute("SELECT body FROM pages")]


def forbid_ranking(monkeypatch):
    def rank(placements, successors, view, parallel):
        assert not [each for each in placements if each.post.at >= view.period.start]
        return iter(())

    monkeypatch.setattr(ranked_slots, "rank_stories", rank)


def test_slots_are_ranked_once_and_read_the_same_afterwards(path, monkeypatch):
    store(path, story(FIRE, shares=9) + story(STRIKE) + story(QUAKE, 50))
    expected = ranked_afresh(path)
    assert len(expected) == 3
    assert listed(path) == expected
    forbid_ranking(monkeypatch)
    assert listed(path) == expected
    assert listed(path, top=1) == [expected[0], expected[2]]


@pytest.mark.parametrize(
    ("period", "options"),
    [
        (Period(at(0.05), at(50.05)), {}),
        (Period(None, at(120)), {}),
        (HOURS, {"top": 5}),
        (HOURS, {"slot": "1h"}),
        (HOURS, {"top": 1, "settings": Settings(sources=(), language="fr")}),
    ],
)
def test_kept_slots_do_not_answer_another_question(path, period, options):
    french = post("Les pompiers combattent un grand incendie à la papeterie d'Orsk, paper mill blaze", 1, lang="fr")
    store(path, [*story(FIRE, shares=9), french, *story(STRIKE), *story(QUAKE, 50)])
    listed(path, top=1)
    for _ in range(2):
        assert listed(path, period, **options) == ranked_afresh(path, period, **options)


def test_undated_posts_are_listed_beside_kept_slots(path):
    store(path, story(FIRE) + [replace(each, created_at=None) for each in story(STRIKE, shares=0)])
    with closing(Store(path)) as stored:
        slots = ranked_slots.RankedSlots(stored, 900, None)
        first, again = (list(slots.stories(ALL_TIME, 10, ranked_slots.IN_PROCESS)) for _ in range(2))
    assert first == again
    assert [each.slot for each in again] == [None, at(0)]


def edit(path, lead):
    with closing(Store(path)) as stored, transaction(stored.db):
        changes.revise(stored.db, [replace(lead, text=lead.text.replace("48", "24"))])


def trust(path, lead):
    with closing(Store(path)) as stored:
        Trusted(None).change(stored.db, lead.writer, is_trusted=True)


def prune(path, lead):
    with closing(Store(path)) as stored:
        upkeep.prune(stored.db, at(15).timestamp(), time.time(), no_progress)


def import_more(path, lead):
    store(path, story(FIRE, 2))


@pytest.mark.parametrize("change", [withdraw, edit, trust, prune, import_more])
def test_a_change_to_its_posts_takes_a_kept_slot_along(path, change):
    store(path, posts := story(STRIKE, source="mastodon"))
    before = listed(path)
    assert kept(path)
    change(path, posts[0])
    assert kept(path) == []
    assert listed(path) == ranked_afresh(path) != before


def test_a_slot_ranked_while_its_post_is_withdrawn_is_not_kept(path):
    store(path, posts := story(STRIKE))
    with Desk.open(path, SETTINGS) as desk:
        stories = desk.stories(period=HOURS)
        next(stories)
        withdraw(path, posts[0])
        list(stories)
    assert kept(path) == []


def test_stories_do_not_wait_for_a_writer(path):
    store(path, story(STRIKE))
    with closing(Store(path)) as writer, transaction(writer.db):
        assert listed(path) == ranked_afresh(path) != []
    assert kept(path) == []


def test_other_ranking_code_retires_the_kept_slots(path, monkeypatch):
    store(path, story(STRIKE))
    listed(path)
    monkeypatch.setattr(ranked_slots, "ranking_version", lambda: 0)
    with closing(Store(path)) as stored:
        assert ranked_slots.RankedSlots(stored, 900, None).kept(at(0).timestamp(), 10) is None


@pytest.mark.slow
def test_an_import_shared_with_workers_gives_the_same_stories_and_pages(path, tmp_path, monkeypatch):
    with Desk.open(alone := tmp_path / "alone.db", SETTINGS) as desk:
        report = desk.import_files([SAMPLE_DAY])
    monkeypatch.setattr(backlog.posts, "PAGE", 100)
    monkeypatch.setattr(import_writer, "PAGES_WRITTEN_HERE", 1)
    monkeypatch.setattr(ranked_slots, "BUSY_STEP", 1)
    with Desk.open(path, SETTINGS) as desk:
        assert desk.import_files([SAMPLE_DAY]) == report
    expected = listed(alone, ALL_TIME, top=25)
    forbid_ranking(monkeypatch)
    assert listed(path, ALL_TIME, top=25) == expected
    with closing(Browser.open(path, SETTINGS)) as shared, closing(Browser.open(alone, SETTINGS)) as other:
        scope = Scope(period=shared.calendar.slot_of(expected[-1].slot))
        assert other.page(scope) == shared.stored_page(scope)
        shared.marks.mute_author(expected[-1].headline.lead)
        assert shared.stored_page(scope) is None


@pytest.mark.slow
def test_an_import_loses_nothing_when_its_writer_dies(path, monkeypatch):
    monkeypatch.setattr(import_writer, "PAGES_WRITTEN_HERE", 0)
    with closing(Store(path)) as stored, closing(import_writer.ImportWriter(stored.db, path)) as writer:
        writer.write(first := story(FIRE))
        writer.wait()
        writer._worker._child.kill()
        writer.write(second := story(STRIKE))
        assert writer.wait() == len(first + second)
