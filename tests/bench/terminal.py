"""How quickly the terminal app answers on a large database. It marks stories read, so give it a scratch copy.

python -m tests.bench.terminal DATABASE
"""

import asyncio
import os
import pty
import select
import sqlite3
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from engine import Settings
from engine.ids import format_id
from tui.app.app import WiredeskApp
from tui.app.context import AppContext
from tui.app.launch import tune_interpreter

SIZE = (160, 50)
SLOTS = 16
GLANCE = 0.15  # seconds between keys, as from a quick hand
TYPING = 1.5  # seconds for a query, in which the last search goes on ranking
SEARCHES = ("police", "ukraine", "#ukraine", "president", '"breaking news"', "flood*", "lang:fr", "love -music", "the")

timings = defaultdict(list)


def first_screen(database, label):
    """Of the real command on a pseudo-terminal, from the start of its process."""
    with TemporaryDirectory() as folder:
        (config := Path(folder, "config.toml")).write_text("sources = []")
        env = {"WIREDESK_DB": str(database), "WIREDESK_CONFIG": str(config), "COLUMNS": "160", "LINES": "50"}
        ours, theirs = pty.openpty()
        began, cpu, seen = time.perf_counter(), _children_cpu(), b""
        command = [sys.executable, "-m", "tui.cli"]
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | env)
        for name, sign in (("first screen", b"WIREDESK"), (f"first stories, {label}", b" author")):
            while sign not in seen:
                if not select.select([ours], [], [], 120)[0]:
                    process.kill()
                    sys.exit(f"The app never showed {sign!r}.")
                seen += os.read(ours, 1 << 16)
            timings[name].append((time.perf_counter() - began, None))
        os.write(ours, b"q")
        while process.poll() is None:
            if select.select([ours], [], [], 0.05)[0]:
                os.read(ours, 1 << 16)
        timings[f"start, stories and quit, {label}"].append((time.perf_counter() - began, _children_cpu() - cpu))


def _children_cpu():
    return os.times().children_user + os.times().children_system


async def timed(app, name, act, done):
    """From an action until the screen that shows its result has been drawn."""
    began, cpu = time.perf_counter(), time.process_time()
    act()
    while not done():
        await asyncio.sleep(0.001)
    drawn = asyncio.Event()
    app.screen.call_after_refresh(drawn.set)
    await drawn.wait()
    timings[name].append((time.perf_counter() - began, time.process_time() - cpu))
    await asyncio.sleep(GLANCE)


async def press(app, name, key, state, ready=lambda: True):
    from textual import events  # after `tui.app`, which sets Textual's frame rate

    before = state()
    await timed(app, name, lambda: app.post_message(events.Key(key, None)), lambda: state() != before and ready())


async def browse(database, largest):
    app = WiredeskApp(AppContext(database, Settings(sources=())))
    async with app.run_test(size=SIZE):
        while not (app.desk and app.desk.stories.list.items):
            await asyncio.sleep(0.01)
        desk, stories = app.desk, app.desk.stories
        posts = stories.pane.posts

        async def step(name, key):
            await press(app, name, key, lambda: stories.scope, lambda: not stories.is_ranking)

        for _ in range(SLOTS):
            await step("step to a slot never shown, without pausing", "left_square_bracket")
        for key in ["right_square_bracket"] * (SLOTS - 1) + ["left_square_bracket"] * (SLOTS - 1):
            await step("step to a slot shown before", key)
        for key in ["j"] * 20 + ["k"] * 20:
            await press(app, "move to another story", key, lambda: stories.pane.subject.key)
        await step("step to a slot shown before", "right_square_bracket")
        for _ in range(20):
            await press(
                app, "move, until its posts are read", "j", lambda: stories.pane.subject.key, lambda: posts.story_posts
            )
        await open_story(app, largest[0], "the largest story")
        await scroll(app, posts, "the largest story")
        desk.action_go_to("stories")
        for text in SEARCHES:
            await asyncio.sleep(TYPING)
            await timed(
                app,
                "search, until the newest posts show",
                lambda text=text: desk.search_for(text),
                lambda text=text: str(getattr(stories.pane.subject, "query", "")) == text and posts.story_posts,
            )
        while not posts.story_posts.whole:
            await asyncio.sleep(0.1)
        await scroll(app, posts, f"the search for '{SEARCHES[-1]}'")
        await open_story(app, largest[1], "the next, after that search")


async def open_story(app, story, name):
    pane = app.desk.stories.pane
    await timed(
        app,
        f"open {name}, to its top line",
        lambda: app.desk.search_for(story),
        lambda: getattr(pane.subject, "id", "") == story and pane.told.now,
    )
    await timed(app, f"from then to all the posts of {name}", lambda: None, lambda: pane.posts.story_posts.whole)


async def scroll(app, posts, name):
    print(f"There are {len(posts.story_posts.posts):,} posts, in {len(posts.items):,} rows, in {name}.")
    app.desk.action_go_to("posts")
    for key in ["j"] * 20 + ["pagedown"] * 20 + ["G", "g"]:
        await press(app, f"scroll {name}", key, lambda: posts.cursor)


def main(database):
    with closing(sqlite3.connect(database)) as db, db:
        if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'pages'").fetchone():
            db.execute("""DELETE FROM pages WHERE key NOT LIKE '["slot"%'""")  # those that `import` made stay
        [(count,)] = db.execute("SELECT count(*) FROM placements")
        largest = db.execute("SELECT story FROM placements GROUP BY story ORDER BY count(*) DESC LIMIT 2").fetchall()
    print(f"{count:,} posts; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    for label in ["never shown"] + ["shown before"] * 3:
        first_screen(database, label)
    tune_interpreter()
    asyncio.run(browse(database, [format_id(story) for (story,) in largest]))
    print(f"{'milliseconds':60}{'times':>6}{'median':>8}{'95th':>8}{'CPU median':>12}")
    for name, samples in timings.items():
        wall = sorted(seconds * 1000 for seconds, _ in samples)
        cpu = [seconds * 1000 for _, seconds in samples if seconds is not None]
        figures = f"{len(wall):6}{statistics.median(wall):8.0f}{wall[int(len(wall) * 0.95)]:8.0f}"
        print(f"{name:60}{figures}" + (f"{statistics.median(cpu):12.0f}" if cpu else ""))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
