"""The bot's figures.

python -m tests.bench.bot load POSTS                 many chats and one heavy slot, through the real process
python -m tests.bench.bot alerts POSTS               from a post to its alert, with many chats and digests under way
python -m tests.bench.bot flood POSTS                what one chat's heaviest commands cost another chat
python -m tests.bench.bot transcript POSTS QUERY     what one subscriber is sent as a file's day goes by
"""

import argparse
import random
import statistics
import tempfile
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path
from string import ascii_lowercase

from msgspec.structs import replace

from bot.markup import plain
from bot.messages import render
from engine.alerts.clock import WARM_UP_SECONDS
from engine.alerts.destinations import ChatAddress
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from engine.notices import Occasion
from engine.store import outbox
from engine.telling.breaking import CHECK_SECONDS
from engine.text.terms import is_keyword, terms
from engine.times import DAY, HOUR, slot_start, to_datetime
from tests.bot.running import RunningBot
from tests.engine.alerts.day import ME, Day
from tests.engine.alerts.news import REPORTS
from tests.servers.bluesky import BlueskyServer
from tests.servers.loopback import eventually

SLOT = 30  # seconds; the run waits for one to close
TOWNS = ("Arvik", "Belmory", "Corvane", "Dunsk", "Elmbry", "Fennow", "Garrock", "Halvik", "Istrel", "Jorvale")
POSTS_A_SECOND = 12
PROBES = 40  # chats that send /list in turn, and subscribe to nothing


def transcript(folder, path, query):
    posts = sorted(read_posts(path, Rejections()), key=lambda post: post.order)
    tally, printed = Counter(), set()
    with Day(folder / "desk.db", to_datetime(slot_start(posts[0].at, 900))) as day:
        day.subscribe(query)
        ticks = {at: list(group) for at, group in groupby(posts, lambda post: slot_start(post.at, CHECK_SECONDS))}
        closes = {slot_start(at, 900) + 900 - CHECK_SECONDS for at in ticks}
        for tick in sorted(closes | ticks.keys()):
            day.collect(*ticks.get(tick, ()))
            day.close_slots(minute := (tick + CHECK_SECONDS - day.start) / 60)
            for bulletin in (day.slot(minute, ME) if day.now % 900 == 0 else []) + day.breaking():
                pages = render(bulletin)
                print(*(plain(page.html) for page in pages), sep="\n", end="\n\n———\n")
                told = [line.text for item in bulletin.items for line in item.lines]
                tally.update(messages=len(pages), lines=len(told), repeated=len(printed.intersection(told)))
                tally.update(breaking=int(bulletin.occasion is Occasion.BREAKING))
                tally.update(correction.change.value for correction in bulletin.corrections)
                printed.update(told)
    print(f"{len(posts):,} posts over {(posts[-1].at - posts[0].at) / 3600:.1f} hours:", dict(tally))


def commonest_keywords(posts, number):
    words = Counter(t.word.lower() for p in posts for t in terms(p.words, p.lang) if is_keyword(t.word, p.lang))
    return [word for word, _ in words.most_common() if word.isalpha()][:number]


def bear_out(sky, report, pick):
    """Post a report, three witnesses with words of their own, and a surge of reposts."""
    first = sky.post(report, by="first")
    for witness in range(3):
        places = " and ".join(f"{''.join(pick.sample(ascii_lowercase, 7)).title()}" for _ in range(3))
        sky.post(f"{report} in {places}", by=f"witness{witness}")
    for number in range(40):
        sky.repost(first, f"reader{number}")


def alerts(folder, path, chats, queries, size):
    """An hour is stored, of which a tenth of the chats are due a digest. Posts stream in at a million a day."""
    stream, pick = read_posts(path, Rejections()), random.Random(1)
    posts = list(islice(stream, size))
    popular, readers = commonest_keywords(posts, queries), range(1000, 1000 + chats)
    start, delays, stop = time.time() - HOUR, [], threading.Event()
    with BlueskyServer() as sky, RunningBot(folder, "15m", allowed_users=[8, *readers], bluesky=sky) as bot:
        with Day(bot.database, to_datetime(start)) as day:
            for number, chat in enumerate(readers):
                if number == chats // 10:
                    for first in range(0, size, 200):
                        moment = to_datetime(start + first / size * (HOUR - 60))
                        day.collect(*(replace(post, created_at=moment) for post in posts[first : first + 200]))
                day.subscribe(*pick.sample(popular, 5), place=ChatAddress(chat))
            day.subscribe(*TOWNS, place=ChatAddress(8))
            bot.start()
            eventually(lambda: sky.listeners)

            def keep_posting():
                while not stop.wait(1):
                    for post in islice(stream, POSTS_A_SECOND):
                        sky.post(post.words, by=post.author.handle)

            threading.Thread(target=keep_posting, daemon=True).start()
            for town, report in zip(TOWNS, REPORTS, strict=True):
                time.sleep(5 + CHECK_SECONDS * pick.random())
                bear_out(sky, report.replace("Kesh", town), pick)
                posted, sql = time.time(), "SELECT 1 FROM surges WHERE query = ? COLLATE NOCASE"
                while not day.db.execute(sql, [town]).fetchone() and time.time() < posted + 60:
                    time.sleep(0.05)
                delays.append(time.time() - posted)
            stop.set()
        digests = sum("Catching up" in sent.text for sent in bot.telegram.sent)
    print(f"{chats:,} chats, of which {digests} got a digest meanwhile")
    print(f"Post to outbox: median {statistics.median(delays):.1f} s, slowest {max(delays):.1f} s of {len(delays)}")
    print("In order:", *(f"{delay:.1f}" for delay in delays))


def load(folder, path, chats, queries, size):
    posts = list(islice(read_posts(path, Rejections()), size))
    popular, pick = commonest_keywords(posts, queries), random.Random(1)
    readers, probes = range(1000, 1000 + chats), range(1, 1 + PROBES)
    with RunningBot(folder, slot=f"{SLOT}s", allowed_users=[*readers, *probes]) as bot:
        telegram = bot.telegram
        telegram.limits_rate = True
        # The slot is stored beforehand, as the collector would have stored it while it was open.
        start = slot_start(time.time() + 2 * WARM_UP_SECONDS, SLOT)
        with Day(bot.database, to_datetime(start), slot=f"{SLOT}s") as day:
            for chat in readers:
                day.subscribe(*pick.sample(popular, 5), place=ChatAddress(chat), breaking="off")
            day.collect(*(replace(post, created_at=datetime.fromtimestamp(start, UTC)) for post in posts))
            bot.start()
            close = start + SLOT
            assert time.time() < close - WARM_UP_SECONDS, "the machine is too busy to have the slot ready"
            time.sleep(close - time.time())
            cpu_before, answers, queued = bot.cpu_seconds(), [], None
            while queued is None or outbox.waiting(day.db):
                asked = time.time()
                answers.append(telegram.ask(probes[len(answers) % PROBES], "/list").at - asked)
                while time.time() < asked + 0.5:
                    sql = "SELECT min(checked_until) FROM destinations WHERE chat >= 1000"
                    if queued is None and day.db.execute(sql).fetchone()[0] >= close:
                        queued, cpu = time.time() - close, bot.cpu_seconds() - cpu_before
                    time.sleep(0.05)
            eventually(lambda: not outbox.waiting(day.db))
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


def flood(folder, path):
    """A busy day is stored. One chat floods the bot and is due a digest of that day, while another asks and listens."""
    posts = sorted(read_posts(path, Rejections()), key=lambda post: post.order)
    start, span = slot_start(time.time(), 900) - DAY, posts[-1].at - posts[0].at
    with BlueskyServer() as sky, RunningBot(folder, "15m", allowed_users=[7, 8], bluesky=sky) as bot:
        with Day(bot.database, to_datetime(start)) as day:
            day.subscribe("the, a, in, to", breaking="off")
            day.run(day.chats.mute_all(day.destination(), 2 * DAY, day.now))
            for first in range(0, len(posts), 200):
                moment = to_datetime(start + (posts[first].at - posts[0].at) / span * (DAY - 900))
                day.collect(*(replace(post, created_at=moment) for post in posts[first : first + 200]))
            day.close_slots(DAY / 60)
            day.subscribe(*TOWNS, place=ChatAddress(8))
        telegram, pick = bot.start().telegram, random.Random(1)
        reports = (report.replace("Kesh", town) for report, town in zip(REPORTS, TOWNS, strict=True))
        eventually(lambda: sky.listeners)

        def delays():
            """Seconds for each of the other chat's commands, and from the bot's look for surges to its alert."""
            found = {}
            for command in ("/list", "/status", "/headlines police", "/summarize police"):
                asked = time.time()
                found[command] = telegram.ask(8, command).at - asked
                time.sleep(1.5)
            look = slot_start(time.time() + 2, CHECK_SECONDS) + CHECK_SECONDS
            time.sleep(look - 1.5 - time.time())
            bear_out(sky, next(reports), pick)
            alert = eventually(lambda: [sent for sent in telegram.to(8, "Breaking") if sent.at > look - 1.5])[0]
            return found | {"breaking alert": alert.at - look}

        delays()
        alone = [delays() for _ in range(2)]
        time.sleep(55 - time.time() % 60 if time.time() % 60 < 55 else 0)  # held news is looked for each minute
        telegram.ask(7, "/unmute all")
        time.sleep(60 - time.time() % 60)
        flooded, stop = [], threading.Event()

        def keep_flooding():
            while not stop.is_set():
                for _ in range(20):
                    telegram.type(7, "/summarize the")
                    telegram.push_button(7, f"more {start} {start + DAY}")
                    telegram.type(7, "/headlines the 24h")
                stop.wait(5)

        threading.Thread(target=keep_flooding).start()
        try:
            while len(flooded) < 6:
                flooded.append(delays())
            for _ in range(500):  # and then with quick commands, which use up Telegram's allowance instead
                telegram.type(7, "/list")
            flooded.append(delays())
        finally:
            stop.set()
        digests, summaries = (len(telegram.to(7, text)) for text in ("While this chat was quiet", "Summary of"))
    print(f"{len(posts):,} posts; the flooding chat got {digests} digest and {summaries} summaries")
    for name in alone[0]:
        quiet, busy = (max(each[name] for each in runs) for runs in (alone, flooded))
        print(f"{name}: {quiet:.2f} s alone, {busy:.2f} s at worst during the flood")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=["load", "alerts", "flood", "transcript"])
    parser.add_argument("posts", type=Path)
    parser.add_argument("query", nargs="?")
    parser.add_argument("--chats", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=500, help="the commonest keywords, which the chats draw from")
    parser.add_argument("--size", type=int, default=10_000, help="posts in the slot")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.figure in ("load", "alerts"):
            {"load": load, "alerts": alerts}[given.figure](
                Path(folder), given.posts, given.chats, given.queries, given.size
            )
        elif given.figure == "flood":
            flood(Path(folder), given.posts)
        else:
            transcript(Path(folder), given.posts, given.query or parser.error("the transcript needs a query"))


if __name__ == "__main__":
    main()
