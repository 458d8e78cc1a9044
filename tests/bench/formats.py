"""Time and peak memory of reading each format at two sizes: `python -m tests.bench.formats [--posts N]`.

It reads a tenth of N invented posts and then N of them, each time in a process of its own.
"""

import argparse
import random
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from engine.formats.options import Rejections
from engine.formats.read import read_posts
from tests.bench.speed import megabytes
from tests.engine.formats.samples import WRITERS, items

WORDS = "the a of in after says bridge ferry harbour flood mayor closed storm council police night road #Kesh @radio"


def write(name, path, posts):
    choose = random.Random(posts).choices
    WRITERS[name](path, items(" ".join(choose(WORDS.split(), k=18)) for _ in range(posts)))


def measure(path):
    start, cpu_before = time.perf_counter(), time.process_time()
    posts = sum(1 for _ in read_posts(path, Rejections()))
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    cpu = sum(each.ru_utime + each.ru_stime for each in used) - cpu_before
    return posts, time.perf_counter() - start, cpu, sum(map(megabytes, used))


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def report(name, small, large):
    columns = [f"{posts:,} | {seconds:.1f} | {cpu:.1f} | {peak:.0f}" for posts, seconds, cpu, peak in (small, large)]
    print(f"| {name} | {' | '.join(columns)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=500_000)
    parser.add_argument("--only", nargs="+", choices=WRITERS, default=WRITERS)
    arguments = parser.parse_args()
    print("| Format |" + " Posts | Seconds | CPU seconds | Peak MB |" * 2 + "\n|---|" + "--:|" * 8)
    for name in arguments.only:
        results = []
        for posts in (arguments.posts // 10, arguments.posts):
            with tempfile.TemporaryDirectory() as scratch:
                apart(write, name, Path(scratch, name), posts)
                results.append(apart(measure, Path(scratch, name)))
        report(name, *results)


if __name__ == "__main__":
    main()
