"""Time every feature through each interface, on a small day and a large one. Unix only.

    python -m tests.bench.speed SMALL.jsonl LARGE.jsonl [--peer "COMMAND"] [--only WORD]

Make the days with `tests.bench.make_day`, on a seed of your own. `--peer` is any program with Wiredesk's command line.
`tests.bench.bot`, `terminal`, `collector`, `summaries` and `formats` go deeper into one part each.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from engine import SAMPLE_DAY, Desk, Period, Rejections, parse_moment
from engine.formats.files import read_posts
from engine.sources.base import Batch
from engine.sources.intake import Intake
from engine.sources.replay import replayed
from engine.store.stored import Store
from engine.trusted import Trusted

WIREDESK = [sys.executable, "-m", "tui.cli"]
SLOT = ("2014-02-26T12:00Z", "2014-02-26T12:15Z")  # one of about 10,000 posts in a million-post day
LIVE_SLOT, LIVE_SLOTS = 10_000, 8


def report(name, seconds, megabytes=None):
    print(f"| {name} | {seconds:.2f} s | {f'{megabytes:,.0f} MB' if megabytes else ''} |", flush=True)


def run(name, *command, repeats=1):
    """The best wall time of some runs, and the peak memory of the largest process."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0, name
        times.append(time.perf_counter() - began)
    report(name, min(times), usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def small(args, folder):
    run("`--help`", *WIREDESK, "--help", repeats=5)
    run("`demo`", *WIREDESK, "demo", repeats=3)
    for verb in ("stories", "summarize", "search"):
        run(f"`{verb} --from`, sample day", *WIREDESK, verb, "--from", SAMPLE_DAY, repeats=3)
    for method in ("tracker", "twibing"):
        run(
            f"`stories --from`, small day, {method}",
            *WIREDESK,
            "stories",
            "--from",
            args.small,
            "--method",
            method,
            "--json",
        )


def peer(args, folder):
    if args.peer:
        run(
            "The peer's `stories --from`, small day", *shlex.split(args.peer), "stories", "--from", args.small, "--json"
        )


def large(args, folder):
    for method in ("tracker", "twibing"):
        run(
            f"`stories --from`, large day, {method}",
            *WIREDESK,
            "stories",
            "--from",
            args.large,
            "--method",
            method,
            "--json",
        )


def database(args, folder):
    run("`import`, large day", *WIREDESK, "import", args.large)
    run("`stories`, one slot", *WIREDESK, "stories", "--since", SLOT[0], "--until", SLOT[1], repeats=3)
    run("`search police`", *WIREDESK, "search", "police", repeats=3)
    run("`summarize '#bigstory'`", *WIREDESK, "summarize", "#bigstory")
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


def live(args, folder):
    """The slowest of some slots, since the tracker's state grows."""
    store, posts, clock = Store(folder / "live.db"), read_posts(args.large, Rejections()), time.time
    intake, now, closes = Intake(store.db, 900, Trusted(None)), clock() // 900 * 900, []
    time.time = lambda: now
    try:
        for _ in range(LIVE_SLOTS):
            intake.take(store.db, "bench", Batch(list(map(replayed, islice(posts, LIVE_SLOT)))), "{}")
            now += 900
            began = time.perf_counter()
            intake.close_due(store.db)
            closes.append(time.perf_counter() - began)
    finally:
        time.time = clock
    report(f"Closing a live {LIVE_SLOT:,}-post slot", max(closes))


def main():
    parts = {part.__name__: part for part in (small, peer, large, database, live)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--peer")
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
