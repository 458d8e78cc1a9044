"""Time every feature through each interface, on a small day and a large one. Unix only.

    python -m tests.bench.speed SMALL.jsonl LARGE.jsonl [--peer "COMMAND"] [--real FILE] [--only WORD]

Make the days with `tests.bench.make_day`, on a seed of your own. `--peer` is any program with Wiredesk's command line.
`--real` adds a file of real posts to the side-by-side part.
`tests.bench.collector`, `summaries` and `formats` go deeper into one part each.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from engine import SAMPLE_DAY, Desk, Period
from engine.collect.intake import Intake
from engine.dates import parse_moment
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from engine.sources.base import Batch
from engine.sources.replay import replayed
from engine.store.store import Store
from engine.stories.view import STORY_METHODS
from engine.trusted import Trusted

WIREDESK = [sys.executable, "-m", "tui.cli"]
SLOT = ("2014-02-26T12:00Z", "2014-02-26T12:15Z")  # one of about 10,000 posts in a million-post day
LIVE_SLOT, LIVE_SLOTS = 10_000, 40


def report(name, seconds, memory=None):
    print(f"| {name} | {seconds:.2f} s | {f'{memory:,.0f} MB' if memory else ''} |", flush=True)


def megabytes(usage):
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def run(name, *command, repeats=1):
    """The best wall time of some runs, and the peak memory of the process and its workers together."""
    times, peak = [], 0
    for _ in range(repeats):
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        watched = psutil.Process(process.pid)
        with ThreadPoolExecutor(1) as thread:
            ended = thread.submit(lambda process=process: (process.wait(), time.perf_counter()))
            while not wait([ended], timeout=0.25).done:
                with suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in (watched, *watched.children())))
        code, at = ended.result()
        assert code == 0, name
        times.append(at - began)
    report(name, min(times), peak / 1e6)


def small(args, folder):
    run("`--help`", *WIREDESK, "--help", repeats=5)
    run("`demo`", *WIREDESK, "demo", repeats=3)
    for verb in ("stories", "timeline", "briefing", "summarize", "search"):
        run(f"`{verb} --from`, sample day", *WIREDESK, verb, "--from", SAMPLE_DAY, repeats=3)


def peer(args, folder):
    """Side by side, on the small day and on real files."""
    rivals = {"the peer": shlex.split(args.peer)} if args.peer else {}
    for file in (args.small, *args.real):
        for _ in range(args.rounds):  # in turn, since a shared machine's speed drifts
            for name, command in ({"tracker": WIREDESK} | rivals).items():
                run(f"`stories --from {file.name}`, {name}", *command, "stories", "--from", file, "--json")
        for verb in ("timeline", "briefing"):
            run(f"`{verb} --from {file.name}`", *WIREDESK, verb, "--from", file, "--json")
    twibing = ("stories", "--from", args.small, "--method", "twibing", "--json")
    run(f"`stories --from {args.small.name}`, twibing", *WIREDESK, *twibing)


def large(args, folder):
    for method in STORY_METHODS:
        stories = ("stories", "--from", args.large, "--method", method, "--json")
        run(f"`stories --from`, large day, {method}", *WIREDESK, *stories)


def database(args, folder):
    run("`import`, large day", *WIREDESK, "import", args.large)
    run("`stories`, one slot", *WIREDESK, "stories", "--since", SLOT[0], "--until", SLOT[1], repeats=3)
    run("`stories`, the whole day", *WIREDESK, "stories", "--json")
    run("`search police`", *WIREDESK, "search", "police", repeats=3)
    run("`summarize '#bigstory'`", *WIREDESK, "summarize", "#bigstory")
    run("`briefing`, one slot's stories", *WIREDESK, "briefing", "--since", SLOT[0], "--until", SLOT[1])
    run("`timeline police`", *WIREDESK, "timeline", "police")
    run("`status`", *WIREDESK, "status", repeats=3)
    run("`backup`", *WIREDESK, "backup", folder / "copy.db")
    with Desk.open() as desk:
        period = Period(*(parse_moment(text, None) for text in SLOT))
        for name, work in (
            ("`Desk.stories`, one slot", lambda: list(desk.stories("", period))),
            ("`Desk.search`, 50 posts", lambda: list(desk.search("police", limit=50))),
        ):
            began = time.perf_counter()
            work()
            report(name, time.perf_counter() - began)


def terminal(args, folder):
    """On the database that the part before it made."""
    subprocess.run([sys.executable, "-m", "tests.bench.terminal", folder / "desk.db"], check=True)


def bot(args, folder):
    subprocess.run([sys.executable, "-m", "tests.bench.bot", "load", args.small], check=True)


def collect(path, file, slots, size):
    """Play a file's posts into the live timeline on a made-up clock, yielding how long each slot took to close."""
    store, posts = Store(path), read_posts(file, Rejections())
    now = time.time() // 900 * 900
    intake = Intake(store.db, 900, Trusted(None), lambda: now)
    for _ in range(slots):
        intake.take(store.db, "bench", Batch(list(map(replayed, islice(posts, size)))), "{}")
        now += 900
        began = time.perf_counter()
        intake.close_due(store.db)
        yield time.perf_counter() - began


def live(args, folder):
    """The slowest of some slots, since the tracker's state grows."""
    report(
        f"Closing a live {LIVE_SLOT:,}-post slot", max(collect(folder / "live.db", args.large, LIVE_SLOTS, LIVE_SLOT))
    )


def week(args, folder):
    """A thousand posts in every slot for seven days. Run it alone, since the peak is this process's own."""
    for slot, seconds in enumerate(collect(folder / "week.db", args.large, 7 * 96, 1000), 1):
        if slot % 96 == 0:
            report(
                f"Closing the last slot of day {slot // 96}",
                seconds,
                megabytes(resource.getrusage(resource.RUSAGE_SELF)),
            )


def main():
    parts = {part.__name__: part for part in (small, peer, large, database, terminal, bot, live, week)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--real", type=Path, action="append", default=[])
    parser.add_argument("--only", choices=parts, action="append")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config.toml").write_text("sources = []")
        os.environ |= {"WIREDESK_CONFIG": str(folder / "config.toml"), "WIREDESK_DB": str(folder / "desk.db")}
        for part in args.only or parts:
            parts[part](args, folder)


if __name__ == "__main__":
    main()
