import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import psutil
import pytest

from engine import SAMPLE_DAY, Desk, Settings, parallel
from engine.collection import InMemory
from engine.formats import read
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from engine.parallel import IN_PROCESS, ParallelMap
from engine.progress import no_progress
from engine.stories import tracker
from engine.text.language import language_of
from tests.builders import write_lines

pytestmark = pytest.mark.slow

HERE = os.getpid()


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "_cores", lambda: 2)


class WaitingMap(ParallelMap):
    """Takes no job back."""

    def _first(self, waiting):
        kept, job = waiting.popleft()
        return kept, job.result()


def doing_all():
    return WaitingMap(start_after=0)


def doubled(number: int) -> Iterator[tuple[int, int]]:
    yield number * 2, os.getpid()


def slowly_doubled(number: int) -> Iterator[tuple[int, int]]:
    time.sleep(0.02)
    return doubled(number)


def misbehaving(job: tuple[int, int, str]) -> Iterator[int]:
    number, parent, fault = job
    if number == 3 and os.getpid() != parent:
        if fault == "dies":
            os.kill(os.getpid(), signal.SIGKILL)
        print("a library's remark", flush=True)
    yield number


def inverse(number: int) -> Iterator[float]:
    yield 1 / number


def results(parallel, work, jobs):
    return [(kept, *found) for kept, found in parallel.map(work, enumerate(jobs))]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_both_processes_work_and_results_keep_their_order():
    found = results(ParallelMap(start_after=0), slowly_doubled, range(60))
    assert [(kept, value) for kept, (value, _) in found] == [(n, n * 2) for n in range(60)]
    [other] = {pid for _, (_, pid) in found} - {HERE}
    assert HERE in {pid for _, (_, pid) in found}
    assert not is_running(other)


def test_short_work_and_a_single_core_start_no_process(monkeypatch):
    assert {pid for _, (_, pid) in results(ParallelMap(start_after=60), doubled, range(50))} == {HERE}
    monkeypatch.setattr(parallel, "_cores", lambda: 1)
    assert {pid for _, (_, pid) in results(doing_all(), doubled, range(50))} == {HERE}


def test_no_job_waits_for_a_worker_that_is_still_starting(monkeypatch):
    started = threading.Event()
    monkeypatch.setattr(parallel.WorkerProcess, "_wait_for_import", lambda *_: started.wait(30))
    with closing(ParallelMap(start_after=0).map(doubled, enumerate(range(40)))) as mapped:
        found = [pid for _, [(_, pid)] in islice(mapped, 40)]
        started.set()
    assert found == [HERE] * 40


def test_alone_nothing_is_done_before_it_is_asked_for():
    assert [kept for kept, _ in IN_PROCESS.map(inverse, enumerate([1, 0, 2]))] == [0, 1, 2]


@pytest.mark.parametrize("fault", ["dies", "prints"])
def test_a_broken_worker_loses_confuses_and_hides_nothing(fault, caplog):
    assert results(doing_all(), misbehaving, [(n, HERE, fault) for n in range(40)]) == [(n, n) for n in range(40)]
    assert caplog.messages == (["A worker process ended early, with status -9."] if fault == "dies" else [])


def test_an_error_in_a_job_is_raised_as_if_there_were_no_worker():
    with pytest.raises(ZeroDivisionError):
        results(doing_all(), inverse, [1, 2, 0, 4])


def test_stopping_early_ends_the_process():
    with closing(doing_all().map(doubled, enumerate(range(1000)))) as mapped:
        _, [(_, pid)] = next(mapped)
        assert pid != HERE and is_running(pid)
    assert not is_running(pid)


def test_a_script_is_run_once_and_its_worker_dies_with_it(tmp_path):
    """The folder that it is started in holds a file named like a module, which must not be run."""
    (tmp_path / "pickle.py").write_text("open('imported', 'w')")
    (script := tmp_path / "scripts" / "mine.py").parent.mkdir()
    script.write_text(
        f"import sys, time; sys.path += {sys.path!r}\n"
        "open('runs', 'a').write('x')\n"
        "from engine import parallel; parallel._cores = lambda: 2\n"
        "from tests.engine.test_parallel import doing_all, doubled\n"
        "for _, [(_, pid)] in doing_all().map(doubled, enumerate(range(99))):\n"
        "    print(pid, flush=True); time.sleep(60)\n"
    )
    with subprocess.Popen([sys.executable, script], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    assert pid != parent.pid
    deadline = time.monotonic() + 30
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(pid)
    assert (tmp_path / "runs").read_text() == "x"
    assert not (tmp_path / "imported").exists()


@pytest.fixture
def none_done_here(monkeypatch):
    """Fail if a job does not cross to the worker and back."""
    result = parallel._MappedJob.result
    monkeypatch.setattr(parallel._MappedJob, "take_back", lambda job: False)
    monkeypatch.setattr(parallel._MappedJob, "result", lambda job: job.future.result() and result(job))


@pytest.mark.parametrize("options", [{}, {"top": None}, {"query": "ferry"}, {"method": "twibing", "top": None}])
def test_stories_are_the_same_with_a_worker(options, request, monkeypatch):
    posts = list(read_posts(SAMPLE_DAY, Rejections()))

    def stories(parallel):
        desk = Desk(InMemory(posts, no_progress, parallel), Settings(), no_progress, Rejections(), parallel)
        return list(desk.stories(**options))

    alone = stories(IN_PROCESS)
    request.getfixturevalue("none_done_here")
    monkeypatch.setattr(tracker, "BATCH", 7)
    assert alone and stories(doing_all()) == alone


def test_a_large_files_languages_are_those_of_its_posts_read_singly(tmp_path, monkeypatch, none_done_here):
    texts = ["Le pont est fermé depuis ce matin", "Мост закрыт с самого утра", "The bridge has been closed", "#kesh"]
    originals = [{"id_str": str(n), "text": text} for n, text in enumerate(texts)]
    reposts = [{"id_str": str(n + 10), "retweeted_status": originals[n % 4]} for n in range(40)]
    labelled = {"id_str": "99", "text": texts[0], "lang": "pt"}
    monkeypatch.setattr(read, "BATCH", 3)
    *posts, last = read_posts(write_lines(tmp_path / "a.jsonl", [*originals[:2], *reposts, labelled]), Rejections())
    expected = dict(zip(texts, ["fr", "ru", "en", "und"], strict=True))
    assert len(posts) == 42 and last.lang == "pt"
    assert all(post.lang == post.original.lang == expected[post.text] for post in posts)
    assert language_of(texts[0]) == "fr"


def test_a_file_desk_tracks_once_but_keeps_no_run_that_was_cut_short():
    steps = []
    desk = Desk.from_files([SAMPLE_DAY], progress=lambda task, done, total: steps.append(task))
    first = next(desk.stories())
    whole = list(desk.stories())
    assert whole[0] == first and whole[-1].slot > first.slot
    steps.clear()
    assert list(desk.stories()) == whole and desk.story(first.id).posts
    assert not steps
