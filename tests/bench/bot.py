"""The bot's figures.

python -m tests.bench.bot load POSTS                 many chats and one heavy slot, through the real process
python -m tests.bench.bot transcript POSTS QUERY     what one subscriber is sent as a file's day goes by
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path

from msgspec.structs import replace

from bot.markup import plain
from bot.notices import render
from bot.schedule import BREAKING_EVERY, REHEARSAL
from engine import Occasion, Place, Rejections
from engine.formats.files import read_posts
from engine.store import letters
from engine.text.gist import is_keyword, terms
from engine.times import slot_start, to_datetime
from tests.bot.running import RunningBot
from tests.engine.alerts.day import ME, Day
from tests.servers.loopback import eventually

SLOT = 30  # seconds; the run waits for one to close
PROBES = 40  # chats that send /list in turn, and subscribe to nothing


def transcript(folder, path, query):
    posts = sorted(read_posts(path, Rejections()), key=lambda post: post.order)
    tally, printed = Counter(), set()
    with Day(folder / "desk.db", to_datetime(slot_start(posts[0].at, 900))) as day:
        day.subscribe(query)
        ticks = {at: list(group) for at, group in groupby(posts, lambda post: slot_start(post.at, BREAKING_EVERY))}
        closes = {slot_start(at, 900) + 900 - BREAKING_EVERY for at in ticks}
        for tick in sorted(closes | ticks.keys()):
            day.collect(*ticks.get(tick, ()))
            day.close_slots(minute := (tick + BREAKING_EVERY - day.start) / 60)
            for bulletin in (day.slot(minute, ME) if day.now % 900 == 0 else []) + day.breaking():
                pages = render(bulletin)
                print(*(plain(page.html) for page in pages), sep="\n", end="\n\n———\n")
                told = [line.text for item in bulletin.items for line in item.lines]
                tally.update(messages=len(pages), lines=len(told), repeated=len(printed.intersection(told)))
                tally.update(breaking=int(bulletin.occasion is Occasion.BREAKING))
                tally.update(correction.change.value for correction in bulletin.corrections)
                printed.update(told)
    print(f"{len(posts):,} posts over {(posts[-1].at - posts[0].at) / 3600:.1f} hours:", dict(tally))


def load(folder, path, chats, queries, size):
    posts = list(islice(read_posts(path, Rejections()), size))
    words = Counter(t.word.lower() for p in posts for t in terms(p.words, p.lang) if is_keyword(t.word, p.lang))
    popular, pick = [word for word, _ in words.most_common() if word.isalpha()][:queries], random.Random(1)
    readers, probes = range(1000, 1000 + chats), range(1, 1 + PROBES)
    with RunningBot(folder, slot=f"{SLOT}s", allowed_users=[*readers, *probes]) as bot:
        telegram = bot.telegram
        telegram.limits_rate = True
        # The slot is stored beforehand, as the collector would have stored it while it was open.
        start = slot_start(time.time() + 2 * REHEARSAL, SLOT)
        with Day(bot.database, to_datetime(start), slot=f"{SLOT}s") as day:
            for chat in readers:
                day.subscribe(*pick.sample(popular, 5), place=Place(chat), breaking="off")
            day.collect(*(replace(post, created_at=datetime.fromtimestamp(start, UTC)) for post in posts))
            bot.start()
            close = start + SLOT
            assert time.time() < close - REHEARSAL, "the machine is too busy to have the slot ready"
            time.sleep(close - time.time())
            cpu_before, answers, queued = bot.cpu_seconds(), [], None
            while queued is None or letters.waiting(day.db):
                asked = time.time()
                answers.append(telegram.ask(probes[len(answers) % PROBES], "/list").at - asked)
                while time.time() < asked + 0.5:
                    sql = "SELECT min(told_until) FROM destinations WHERE chat >= 1000"
                    if queued is None and day.db.execute(sql).fetchone()[0] >= close:
                        queued, cpu = time.time() - close, bot.cpu_seconds() - cpu_before
                    time.sleep(0.05)
            eventually(lambda: not letters.waiting(day.db))
        times = [sent.at for sent in telegram.sent if sent.at >= close]
        pushed = [sent for sent in telegram.sent if sent.chat in readers]
    print(f"{chats:,} chats with 5 of {len(popular):,} queries each, and {len(posts):,} posts in the slot")
    print(f"All in the outbox {queued:.1f} s after the close ({cpu:.1f} s of CPU)")
    print(f"{len(pushed):,} messages to {len({sent.chat for sent in pushed}):,} chats, the last after", end=" ")
    print(f"{pushed[-1].at - close:.1f} s; {len(telegram.refusals)} refused")
    steady = [at for at in times if at >= close + queued]
    print(f"{(len(steady) - 1) / (steady[-1] - steady[0]):.1f} messages a second, replies included")
    print(f"/list: median {1000 * statistics.median(answers):.0f} ms, slowest {1000 * max(answers):.0f} ms", end=" ")
    print(f"of {len(answers)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=["load", "transcript"])
    parser.add_argument("posts", type=Path)
    parser.add_argument("query", nargs="?")
    parser.add_argument("--chats", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=500, help="the commonest keywords, which the chats draw from")
    parser.add_argument("--size", type=int, default=10_000, help="posts in the slot")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.figure == "load":
            load(Path(folder), given.posts, given.chats, given.queries, given.size)
        else:
            transcript(Path(folder), given.posts, given.query or parser.error("the transcript needs a query"))


if __name__ == "__main__":
    main()
