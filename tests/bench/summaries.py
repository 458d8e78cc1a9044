"""Time summaries in a running process: `python -m tests.bench.summaries FILE [--posts N] [--method NAME]`.

The file's posts are all given one hashtag, which makes the post graph complete, and that is the query.
The first `--warm-up` posts are summarized untimed, as a running process would have done; then the next N are timed.
"""

import argparse
import json
import resource
import time
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from engine import Post
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from engine.progress import no_progress
from engine.summaries.summarize import SUMMARY_METHODS
from tests.builders import desk_of

TAG = "bench"


def tagged(post: Post) -> Post:
    original = post.repost_of and tagged(post.repost_of)
    return replace(post, text=f"{post.text} #{TAG}", hashtags=(*post.hashtags, TAG), repost_of=original)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--posts", type=int, default=10_000)
    parser.add_argument("--method", choices=SUMMARY_METHODS, default=SUMMARY_METHODS[0])
    parser.add_argument("--warm-up", type=int, default=10_000)
    args = parser.parse_args()

    stream = map(tagged, read_posts(args.file, Rejections(), no_progress))
    desk_of(islice(stream, args.warm_up)).summarize(f"#{TAG}", method=args.method)
    desk = desk_of(islice(stream, args.posts))
    wall, cpu = time.perf_counter(), time.process_time()
    summary = desk.summarize(f"#{TAG}", method=args.method)
    figures = {
        "posts": summary.posts,
        "seconds": round(time.perf_counter() - wall, 2),
        "cpu_seconds": round(time.process_time() - cpu, 2),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
