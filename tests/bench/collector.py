"""Does the collector keep up with Jetstream? Linux only: it reads the collector's CPU time and memory from /proc.

    python -m tests.bench.collector [--rate 2000] [--queries 1000] [--seconds 120] [--night 200000]

Of the events, half are posts, four in ten reposts and the rest deletions. One post in fifty matches a query.
Then the collector is stopped, and started again with `--night` posts to catch up on.
"""

import argparse
import os
import random
import string
import tempfile
import time
from pathlib import Path

import wordfreq

from tests.rig import Rig
from tests.servers.bluesky import BlueskyServer
from tests.servers.loopback import eventually

NIGHT = 8 * 3600 * 10**6  # microseconds


def usage(pid):
    """CPU seconds and resident megabytes."""
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK"), int(stat[21]) * os.sysconf("SC_PAGESIZE") / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in (("rate", 2000), ("queries", 1000), ("seconds", 120), ("night", 200_000), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    chance, vocabulary = random.Random(args.seed), wordfreq.top_n_list("en", 30_000)

    def name():
        return "zq" + "".join(chance.choices(string.ascii_lowercase, k=7))

    def sentence():  # Zipf's law, and a word that nobody has seen before
        return " ".join([*(vocabulary[int(len(vocabulary) ** chance.random()) - 1] for _ in range(20)), name()])

    keywords = [name() for _ in range(args.queries)]
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as room:
        os.environ |= {"WIREDESK_CONFIG": str(room.config), "WIREDESK_DB": str(room.path)}
        server = room.add("bluesky", BlueskyServer())
        room.set(watch=[chance.choice(("{}", "#{}, {}", "{} -drill", '"{}"')).replace("{}", word) for word in keywords])
        process = room.spawn()
        eventually(lambda: server.listeners, 120)
        time.sleep(5)  # for its look back, in a stream that is still empty
        uris, began, cpu_before = [server.post(sentence())], time.monotonic(), usage(process.pid)[0]
        for second in range(1, args.seconds + 1):
            for _ in range(args.rate):
                kind, by = chance.random(), f"user{chance.randrange(200_000)}"
                if kind < 0.5:
                    uris.append(server.post(sentence() + f" {chance.choice(keywords)}" * (kind < 0.01), by))
                elif kind < 0.9:
                    server.repost(chance.choice(uris[-5000:]), by)
                else:
                    server.delete(chance.choice(uris))
            time.sleep(max(began + second - time.monotonic(), 0))
            if second % (args.seconds // 6) == 0:
                cpu, memory = usage(process.pid)
                print(f"{second:4} s: {(cpu - cpu_before) / second:.2f} of a core, {memory:.0f} MB", flush=True)
        server.post(f"The last word {keywords[0]}")
        ended = time.monotonic()
        eventually(lambda: room.posts(f'"the last word" {keywords[0]}'), 600)
        print(f"{len(server.events) / (ended - began):.0f} events a second; {room.status().posts} posts stored;")
        print(f"the last was searchable after {time.monotonic() - ended:.1f} s")
        process.terminate()
        process.wait()
        wake(room, server, keywords[0], sentence, args.night)


def wake(room, server, keyword, sentence, events):
    """Start the collector again, with the events of a stop waiting."""
    with room.wire() as wire:  # as if it had stopped eight hours ago
        wire._db.execute(
            "UPDATE sources SET cursor = json_set(cursor, '$.time', ?)", [(time.time_ns() // 1000) - NIGHT]
        )
    for number in range(events):
        server.post(sentence(), f"user{number}", ago=NIGHT / 1e6 * (1 - number / events))
    process, began, first = room.spawn(), time.monotonic(), None
    while not first or room.status().stream.is_behind:
        server.post(f"Good morning {keyword}")
        if not first and room.posts(f'"good morning" {keyword}'):
            first = time.monotonic() - began
        time.sleep(0.2)
    print(f"after a stop, a new post was searchable {first:.1f} s from the start, and {events} posts were", end=" ")
    print(f"filled in after {time.monotonic() - began:.0f} s, with {usage(process.pid)[0]:.0f} s of CPU time")


if __name__ == "__main__":
    main()
