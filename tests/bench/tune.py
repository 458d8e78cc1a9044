"""Choose the main thresholds with whole events left out, and score the events that were left out.

    python -m tests.bench.tune DIR [stories|articles|novelty|summaries ...]

Events are dealt into five folds. Each fold is scored at the setting that is best on the other four. docs/methods.md
names the data.
"""

import argparse
import hashlib
import json
import math
from collections import Counter, defaultdict
from contextlib import ExitStack
from functools import cache
from itertools import product
from pathlib import Path
from unittest.mock import patch

from engine import Desk, Query, Settings
from engine.collection import InMemory
from engine.facts import novelty as novelty_rules
from engine.placements import id_at
from engine.progress import no_progress
from engine.stories import clusters
from engine.summaries import coverage
from tests.bench.score import mean, read_labels, rouge2

FOLDS = 5


@cache
def posts_of(path):
    with Desk.from_files([path]) as desk:
        return list(desk.search())


def desk_of(path):
    return Desk(InMemory(posts_of(path), no_progress), Settings(sources=()))


def best_matches(stories, event_of):
    """Each event's F1 against the story that matches it best, given the story of each post."""
    events, sizes, best = Counter(event_of.values()), Counter(stories.values()), defaultdict(float)
    for (event, story), count in Counter((event, stories[post]) for post, event in event_of.items()).items():
        best[event] = max(best[event], 2 * count / (events[event] + sizes[story]))
    return best


def stories_by_post(path, slot):
    placements, successors = desk_of(path)._collection.tracked(Query(), -math.inf, math.inf)
    placed = list(placements)
    return {each.post.id: id_at(each.story, successors, math.inf) if slot == "all" else each.story for each in placed}


def stories(data):
    for name in ("english", "french"):
        path = data / "events" / f"{name}.jsonl.gz"
        for event, f1 in best_matches(stories_by_post(path, "15m"), read_labels(path)).items():
            yield (name, event), f1


def articles(data):
    path = data / "news/day.xml.gz"
    labels = dict(row.split("\t") for row in path.with_name("day.labels.tsv").read_text("utf-8").splitlines())
    keys = {post.id: hashlib.sha1(post.url.encode()).hexdigest()[:12] for post in posts_of(path)}
    event_of = {post: labels[key].split()[0] for post, key in keys.items() if key in labels}
    for event, f1 in best_matches(stories_by_post(path, "all"), event_of).items():
        yield ("feeds", event), f1


def novelty(data):
    """The F1 of lines that add a fact and of facts told, each weighted by its posts."""
    for path in sorted((data / "timelines").glob("*.jsonl.gz")):
        fact_of, lines = read_labels(path), list(desk_of(path).timeline())
        told = {fact_of[line.lead.id] for line in lines}
        precision, recall = len(told) / max(len(lines), 1), mean(fact in told for fact in fact_of.values())
        yield ("topics", path.name), 2 * precision * recall / (precision + recall or 1)


def summaries(data):
    for path in sorted((data / "summaries").glob("*.jsonl.gz")):
        golds = json.loads(path.with_name(path.name.replace(".jsonl.gz", ".gold.json")).read_text("utf-8"))
        lines = [point.text for point in desk_of(path).summarize(sentences=len(golds[0])).sentences]
        yield ("rouge2", path.name), mean(rouge2(lines, gold) for gold in golds)


GRIDS = {
    stories: (clusters, {"JOIN": (0.12, 0.135, 0.15), "MERGE": (0.28, 0.33, 0.38)}),
    articles: (clusters, {"ARTICLE_JOIN": (0.125, 0.145, 0.165), "ARTICLE_MERGE": (0.13, 0.155, 0.18)}),
    novelty: (novelty_rules, {"MIN_UNSAID": (0.5, 0.6, 0.7), "NEW_TERMS": (4, 5, 6)}),
    summaries: (coverage, {"NEWS_POWER": (0.5, 1.0, 1.5), "LEXRANK_POWER": (0.0, 0.5, 1.0)}),
}


def tune(task, data):
    module, grid = GRIDS[task]
    scores = {}
    for values in product(*grid.values()):
        with ExitStack() as patches:
            for name, value in zip(grid, values, strict=True):
                patches.enter_context(patch.object(module, name, value))
            scores[values] = dict(task(data))
    events = sorted(next(iter(scores.values())))
    left_out, chosen = {}, Counter()
    for fold in filter(None, (events[start::FOLDS] for start in range(FOLDS))):
        best = max(scores, key=lambda values: mean(scores[values][each] for each in events if each not in fold))
        left_out |= {each: scores[best][each] for each in fold}
        chosen[best] += 1
    shipped = tuple(getattr(module, name) for name in grid)
    print(f"{task.__name__}: {', '.join(grid)} are {shipped}; the folds chose {dict(chosen)}")
    for name in sorted({name for name, _ in events}):
        own = [each for each in events if each[0] == name]
        left, whole = mean(left_out[each] for each in own), mean(scores[shipped][each] for each in own)
        print(f"  {name}: {left:.3f} left out, {whole:.3f} as shipped, on {len(own)} events")


def main():
    tasks = {task.__name__: task for task in GRIDS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="*", default=list(tasks))
    args = parser.parse_args()
    for name in args.tasks:
        tune(tasks[name], args.data)


if __name__ == "__main__":
    main()
