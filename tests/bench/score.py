"""Score Wiredesk, or a peer with the same command line, on labelled posts. docs/methods.md names the data.

    python -m tests.bench.score clusters|ranking|breaking|summaries|informative --data DIR [--method NAME]

Prints one JSON object of figures as its last line.
"""

import argparse
import gzip
import html
import json
import re
import shlex
import subprocess
import time
from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise
from math import comb
from pathlib import Path
from statistics import fmean

SLOT_SECONDS = 900
REFERENCE_POSTS = 5  # an event counts as news in a slot from this many posts
DANGLING = "a|the|of|to|at|for|from|by|with|and|or|but|as|via|de|du|le|la|les|et|und|der"
FLAWS = re.compile(rf"[#@]\w|https?:|\bRT\b|&\w+;|\.\.\.|…|[:|,(/–—-]\s*$|^\s*[:|,.)/–—-]|\b({DANGLING})\s*$")
NEGATIONS = {
    "not",
    "no",
    "never",
    "nobody",
    "denies",
    "denied",
    "false",
    "unconfirmed",
    "reportedly",
    "t",
    "cannot",
    "pas",
    "jamais",
    "aucun",
    "aucune",
    "nicht",
    "kein",
    "keine",
    "offenbar",
    "angeblich",
}


def mean(values):
    return fmean(list(values) or [0])


def words(text):
    return re.findall(r"[^\W_]+", re.sub(r"https?://\S*", " ", html.unescape(text)).lower())


def read_posts(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return {str(p["id"]): p for p in map(json.loads, file)}


def read_labels(path):
    rows = path.with_name(path.name.replace(".jsonl.gz", ".labels.tsv")).read_text("utf-8").splitlines()
    return dict(row.split("\t") for row in rows)


class Product:
    def __init__(self, command, method):
        self.command = shlex.split(command)
        self.method = ["--method", method] if method else []
        self.seconds = 0.0

    def __call__(self, verb, path, *options):
        if verb == "stories":
            options += ("--slot", "15m")
        start = time.perf_counter()
        done = subprocess.run(
            [*self.command, verb, "--from", str(path), *options, *self.method, "--json"],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        )
        self.seconds += time.perf_counter() - start
        return [json.loads(line) for line in done.stdout.split("\n") if line]


def is_clean(headline):
    """Reads as a headline: no tag, handle, link, cut-off or dangling end; 4 words to 120 characters."""
    return not FLAWS.search(headline) and len(headline) <= 120 and len(words(headline)) >= 4


def is_faithful(headline, post):
    """Every word comes from the lead post, and the sentence used keeps its negations and hedges."""
    text = re.sub(r"https?://\S*", " ", html.unescape(post.get("retweeted_status", post)["text"]))
    used, tags = set(words(headline)), " ".join(re.findall(r"[#@]\w+", text)).lower()
    if not used or any(word not in tags for word in used - {*words(text), "and", "with"}):
        return False
    parts = [set(words(part)) for part in re.split(r"(?<=[.!?])\s+|\n", text)]
    best = max(len(part & used) for part in parts)
    return all(NEGATIONS & part <= used for part in parts if len(part & used) > 0.75 * min(best, len(part - NEGATIONS)))


def headline_figures(stories, posts):
    originals = {str(p["retweeted_status"]["id"]): p for p in posts.values() if "retweeted_status" in p}
    known = originals | posts
    return {
        "words": mean(len(words(s["headline"])) for s in stories),
        "clean": mean(is_clean(s["headline"]) for s in stories),
        "faithful": mean(is_faithful(s["headline"], known[s["lead_post_id"]]) for s in stories),
    }


def clusters(run, data):
    """Best-matching F1 (Yang 1998, as used by Mazoyer 2020) and adjusted Rand index, from story ids."""
    figures = {}
    for name in ("english", "french"):
        path = data / "events" / f"{name}.jsonl.gz"
        event_of = read_labels(path)
        story_of = {}
        for story in run("stories", path, "--all"):
            for post_id in story["post_ids"]:
                story_of.setdefault(post_id, story["story_id"])
        cells = Counter((event, story_of.get(i, ("alone", i))) for i, event in event_of.items())
        events, found, best = Counter(event_of.values()), Counter(), defaultdict(float)
        for (_, story), count in cells.items():
            found[story] += count
        for (event, story), count in cells.items():
            best[event] = max(best[event], 2 * count / (events[event] + found[story]))
        both, a, b = (sum(comb(n, 2) for n in c.values()) for c in (cells, events, found))
        chance = a * b / comb(len(event_of), 2)
        figures |= {f"{name}_f1": mean(best.values()), f"{name}_ari": (both - chance) / ((a + b) / 2 - chance)}
    return figures


def slot_of(text):
    return int(datetime.fromisoformat(text).timestamp()) // SLOT_SECONDS


def ranking(run, data):
    """The top ten of each slot against the events in it. A second story on one event is a miss."""
    path = data / "events" / "rush.jsonl.gz"
    posts, event_of = read_posts(path), read_labels(path)
    sizes, listed, ids = defaultdict(Counter), defaultdict(set), defaultdict(set)
    for post_id, event in event_of.items():
        sizes[slot_of(posts[post_id]["created_at"])][event] += 1
    slots = defaultdict(list)
    for story in run("stories", path, "--top", "10"):
        slots[story["slot"]].append(story)
    stories = [story for lines in slots.values() for story in lines[:10]]
    for story in stories:
        event, count = Counter(event_of.get(i) for i in story["post_ids"]).most_common(1)[0]
        if event is not None and count >= 3 and 2 * count > len(story["post_ids"]):
            listed[slot_of(story["slot"])].add(event)
            ids[event].add(story["story_id"])
    wanted = [(slot, e) for slot, c in sizes.items() for e, n in c.most_common(10) if n >= REFERENCE_POSTS]
    return {
        "recall": mean(event in listed[slot] for slot, event in wanted),
        "precision": sum(map(len, listed.values())) / max(len(stories), 1),
        "events_per_id": mean(Counter(i for found in ids.values() for i in found).values()),
        "ids_per_event": mean(map(len, ids.values())),
        **headline_figures(stories, posts),
    }


def breaking(run, data):
    """Share of the developments that journalists labelled which were among a slot's first ten headlines.

    A story's own headline counts first, then those of its developments, then the next story's.
    """
    found, shown, figures = [], 0, []
    for path in sorted((data / "breaking").glob("*.jsonl.gz")):
        posts, title_of = read_posts(path), read_labels(path)
        slots = defaultdict(list)
        for story in run("stories", path, "--top", "10"):
            slots[story["slot"]] += [story, *story.get("developments", [])]
        stories = [line for lines in slots.values() for line in lines[:10]]
        leads = {
            str(posts.get(s["lead_post_id"], {}).get("retweeted_status", {}).get("id", s["lead_post_id"]))
            for s in stories
        }
        hit = {title_of[i] for i in leads if i in title_of}
        found += [title in hit for title in set(title_of.values())]
        shown += len(stories)
        figures.append(headline_figures(stories, posts))
    return {
        "developments": mean(found),
        "headlines_shown": shown,
        **{key: mean(f[key] for f in figures) for key in figures[0]},
    }


def bigrams(lines):
    kept = (words(re.sub(r"\bRT\b|@\w+", " ", line)) for line in lines)
    return Counter(pair for line in kept for pair in pairwise(line))


def rouge2(lines, gold):
    ours, theirs = bigrams(lines), bigrams(gold)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def summaries(run, data):
    """ROUGE-2 F1 against each human summary, with as many items as the first of them has."""
    figures = {}
    for path in sorted((data / "summaries").glob("*.jsonl.gz")):
        name = path.name.split(".")[0]
        golds = json.loads(path.with_name(f"{name}.gold.json").read_text("utf-8"))
        [summary] = run("summarize", path, "--sentences", str(len(golds[0])))
        lines = [s["text"] for s in summary["sentences"][: len(golds[0])]]
        figures[name] = mean(rouge2(lines, gold) for gold in golds)
    return figures | {"rouge2": mean(figures.values())}


def informative(run, data):
    """Of 20 summary items, the share that is labelled informative and repeats no earlier item."""
    shares = []
    for path in sorted((data / "crises").glob("*.jsonl.gz")):
        label_of, earlier, good = read_labels(path), [], 0
        [summary] = run("summarize", path, "--sentences", "20")
        for sentence in summary["sentences"][:20]:
            bag = set(words(re.sub(r"\bRT\b|@\w+", " ", sentence["text"])))
            repeats = any(len(bag & other) > 0.65 * min(len(bag), len(other)) for other in earlier if other)
            good += label_of[sentence["post_id"]] == "Related and informative" and len(bag) >= 4 and not repeats
            earlier.append(bag)
        shares.append(good / 20)
    return {"precision": mean(shares), "worst": min(shares)}


def main():
    tasks = {task.__name__: task for task in (clusters, ranking, breaking, summaries, informative)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--run", default="wiredesk")
    parser.add_argument("--method")
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    run = Product(args.run, args.method)
    figures = tasks[args.task](run, args.data) | {"seconds": run.seconds}
    print(json.dumps({key: round(value, 3) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
