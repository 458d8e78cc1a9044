"""Are many feeds polled politely, and with flat memory?

    python -m tests.bench.many_feeds [--feeds 300] [--hosts 30] [--every 30] [--rounds 8] [--changing 60]

Each feed lists 30 entries and answers after 50 ms. In each round, the changing ones gain an entry.
"""

import argparse
import asyncio
import os
import random
import tempfile
import time
from collections import Counter, defaultdict, deque
from email.utils import formatdate
from itertools import count, pairwise
from pathlib import Path

import psutil
import wordfreq
from aiohttp import web

from tests.rig import Rig
from tests.servers.loopback import Server, eventually

ENTRIES = 30


class Publisher(Server):
    """One host with any number of feeds."""

    def __init__(self):
        super().__init__()
        self.feeds = defaultdict(lambda: deque(maxlen=ENTRIES))
        self.asked_at = defaultdict(list)
        self.under_way = self.most_at_once = self.not_modified = 0

    def routes(self):
        return [web.get("/{feed}", self._feed)]

    async def _feed(self, request):
        self.asked_at[name := request.match_info["feed"]].append(time.monotonic())
        self.under_way += 1
        self.most_at_once = max(self.most_at_once, self.under_way)
        await asyncio.sleep(0.05)
        self.under_way -= 1
        items = "".join(list(self.feeds[name]))
        if request.headers.get("If-None-Match") == (tag := f'"{hash(items)}"'):
            self.not_modified += 1
            return web.Response(status=304)
        channel = f"<channel><language>en</language>{items}</channel>"
        return web.Response(text=f'<rss version="2.0">{channel}</rss>', headers={"ETag": tag})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"feeds": 300, "hosts": 30, "every": 30, "rounds": 8, "changing": 60, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    chance, numbers = random.Random(args.seed), count()
    vocabulary = list(filter(str.isalpha, wordfreq.top_n_list("en", 30_000)))

    def words(length):  # by Zipf's law
        return " ".join(vocabulary[int(len(vocabulary) ** chance.random()) - 1] for _ in range(length))

    def publish(feed, age):
        hosts[feed % args.hosts].feeds[str(feed)].append(
            f"<item><title>{words(10)}</title><description>{words(40)}</description>"
            f"<link>https://outlet{feed}.example/{next(numbers)}</link>"
            f"<pubDate>{formatdate(time.time() - age)}</pubDate></item>"
        )

    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as room:
        os.environ |= {"WIREDESK_CONFIG": str(room.config), "WIREDESK_DB": str(room.path)}
        hosts = [room.enter_context(Publisher()) for _ in range(args.hosts)]
        for feed in range(args.feeds):
            room.add("rss", url=f"{hosts[feed % args.hosts].url}/{feed}", every=f"{args.every}s")
            for hours in reversed(range(ENTRIES)):
                publish(feed, (hours + chance.random()) * 3600)
        began, process = time.monotonic(), psutil.Process(room.spawn().pid)
        eventually(lambda: sum(len(host.asked_at) for host in hosts) == args.feeds, 600)
        print(f"Every feed was asked within {time.monotonic() - began:.0f} s.")
        for number in range(1, args.rounds + 1):
            cpu = sum(process.cpu_times()[:2])
            for feed in chance.sample(range(args.feeds), args.changing):
                publish(feed, 0)
            time.sleep(args.every)
            used, memory = sum(process.cpu_times()[:2]) - cpu, process.memory_info().rss / 1e6
            print(f"Round {number}: {used:.1f} s of CPU, {memory:.0f} MB", flush=True)
        report(hosts, sum(process.cpu_times()[:2]))


def report(hosts, cpu):
    polls = [times for host in hosts for times in host.asked_at.values()]
    later = [at for times in polls for at in times[1:]]
    shortest = min(after - before for times in polls for before, after in pairwise(times))
    busiest = max(Counter(map(int, later)).values())
    print(f"{len(later)} polls after the first, {sum(host.not_modified for host in hosts)} of them answered 304;")
    print(f"at most {busiest} of them in one second, none within {shortest:.1f} s of its last;")
    print(f"at most {max(host.most_at_once for host in hosts)} requests at once to one host; {cpu:.0f} s of CPU in all")


if __name__ == "__main__":
    main()
