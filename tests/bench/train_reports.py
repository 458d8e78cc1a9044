"""Train the model that tells a report from talk, and measure it with each whole event left out.

    python -m tests.bench.train_reports DIR [--write]

DIR holds `crises/` and `breaking/`, which docs/methods.md describes. `--write` replaces the shipped weights.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.facts.analysis import REPORT, evidence, text_features
from engine.facts.form import Form
from engine.facts.report_model import PRIOR, WEIGHTS_FILE, Model, Pair, split_words, word_keys, words_and_pairs
from engine.text.frequency import word_frequency
from engine.text.language import language_of
from engine.text.lexicon import Cue, word_cues
from tests.bench.score import read_labels, read_posts

EXAMPLES_FILE = Path(__file__).with_name("report_examples.txt")
CRISES, BREAKING, INVENTED = "crises", "breaking", "invented"

MIN_LANGUAGE_POSTS = 200  # fewer cannot show whether the model silences a language
MIN_EVENTS = 3  # a phrase of fewer events may be the subject of one
MIN_WORD_FREQUENCY = 3e-6
MIN_LOWER_CASE_SHARE = 0.3  # inside a sentence, a name is nearly always capitalised
# What one report counts for, and one other post. The invented posts are few, and stand for all the news that is no
# disaster. Their reports count double, since hiding news is the worse fault.
IMPORTANCE = {CRISES: (1.0, 1.0), BREAKING: (2.0, 2.0), INVENTED: (10.0, 5.0)}
# How hard each kind of weight is pulled back: form to the prior, and the others to nought.
FORM_PENALTY, WORD_PENALTY, PAIR_PENALTY = 30.0, 8.0, 14.0
# A disaster has appeals for help and hardly any adverts, so the prior and the invented posts settle what selling costs.
SELLING_PENALTIES = {"promo": 1000.0, "sales_pitch": 1000.0, "advert": 1.0}
MIN_WEIGHT = 0.03  # smaller weights are not shipped
STEPS = 150
STRICTER_BARS = (0.7, 0.8, 0.9)

Phrase = str | Pair


class Example(NamedTuple):
    """A labelled post."""

    collection: str
    event: str
    text: str
    lang: str
    is_report: bool
    form: Form
    words: list[str]


def example(collection: str, event: str, text: str, is_report: bool, lang: str | None = None) -> Example:
    lang = language_of(text, lang)
    return Example(collection, event, text, lang, is_report, *evidence(text, lang, text_features(text, lang)))


def read_examples(data: Path) -> Iterator[Example]:
    """Every labelled post. One that is unrelated to its crisis is skipped, since it may be other news."""
    for path in sorted(data.glob("crises/*.jsonl.gz")):
        labels = read_labels(path)
        for key, post in read_posts(path).items():
            if labels[key].startswith("Related"):
                yield example(CRISES, path.name.split(".")[0], post["text"], labels[key] == "Related and informative")
    for path in sorted(data.glob("breaking/*.kinds.tsv")):
        event = path.name.split(".")[0]
        posts = read_posts(path.with_name(f"{event}.jsonl.gz"))
        for key, kind in map(str.split, path.read_text("utf-8").splitlines()):
            yield example(BREAKING, event, posts[key]["text"], kind.startswith("R"))
    yield from invented_examples()


def invented_examples() -> Iterator[Example]:
    for line in EXAMPLES_FILE.read_text("utf-8").splitlines():
        if line.startswith("["):
            lang, kind = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield example(INVENTED, INVENTED, line, kind == "report", lang)


def ordinary_words(examples: list[Example]) -> set[str]:
    """The words that name no event, place, person or outlet, and are no figure."""
    small, capital = Counter[str](), Counter[str]()
    languages = defaultdict(set)
    for post in examples:
        for word in post.words:
            languages[word].add(post.lang)
        written = split_words(post.text)[1:]
        if 2 * sum(map(str.islower, written)) > len(written):  # in a title or a shout, capitals say nothing
            small.update(filter(str.islower, written))
            capital.update(word.lower() for word in written if not word.islower())

    def is_ordinary(word: str, lang: str) -> bool:
        cues = word_cues(word, lang)
        if not word.isalpha() or cues & Cue.NUMBER:
            return False
        if cues & (Cue.LABEL | Cue.POINTER | Cue.PERSONAL):
            return True
        is_small = small[word] > MIN_LOWER_CASE_SHARE * (small[word] + capital[word])
        return is_small and word_frequency(word, lang) >= MIN_WORD_FREQUENCY

    return {word for word, used_in in languages.items() if any(is_ordinary(word, lang) for lang in used_in)}


def ordinary_phrases(post: Example, ordinary: set[str]) -> list[Phrase]:
    words, pairs = words_and_pairs([word if word in ordinary else "" for word in post.words])
    return [*(key for word in words if word for key in word_keys(word)), *filter(all, pairs)]


def vocabulary(posts: list[Example], used: list[list[Phrase]]) -> list[Phrase]:
    """The phrases that several events use, and the words of the invented posts."""
    events = defaultdict(set)
    for post, found in zip(posts, used, strict=True):
        for phrase in found:
            events[phrase].add(post.event)
    known = (
        phrase
        for phrase, used_in in events.items()
        if len(used_in) >= MIN_EVENTS or (INVENTED in used_in and isinstance(phrase, str))
    )
    return sorted(known, key=str)


def train(examples: list[Example]) -> Model:
    """Fit a logistic regression to the distinct posts of the languages that have enough."""
    sizes = Counter(post.lang for post in examples)
    languages = frozenset(lang for lang, size in sizes.items() if size >= MIN_LANGUAGE_POSTS)
    posts = list({tuple(post.words): post for post in examples if post.lang in languages}.values())
    ordinary = ordinary_words(posts)
    used = [ordinary_phrases(post, ordinary) for post in posts]
    known = vocabulary(posts, used)
    column_of = {phrase: column for column, phrase in enumerate(known)}
    cells = [(row, column_of[p]) for row, found in enumerate(used) for p in found if p in column_of]
    rows, columns = np.array(sorted(cells)).T
    # "Report" is a stricter label than "informative", so its collection has an offset, which is not shipped.
    forms = np.array([(*post.form, post.collection == BREAKING) for post in posts], dtype=float)
    truth = np.array([post.is_report for post in posts])
    importance = np.array([IMPORTANCE[post.collection][not post.is_report] for post in posts])
    signs = forms.shape[1]
    prior = np.array([*PRIOR, 0, *[0] * len(known)])
    penalty = np.array([FORM_PENALTY] * signs + [WORD_PENALTY if isinstance(p, str) else PAIR_PENALTY for p in known])
    for sign, pull in SELLING_PENALTIES.items():
        penalty[Form._fields.index(sign)] = pull

    def gradient(weights: np.ndarray) -> np.ndarray:
        odds = forms @ weights[:signs] + np.bincount(rows, weights[signs:][columns], len(posts))
        errors = importance * (1 / (1 + np.exp(-odds)) - truth)
        slope = np.concatenate([errors @ forms, np.bincount(columns, errors[rows], len(known))])
        return slope + penalty * (weights - prior)

    weights = descend(gradient, prior).round(2).tolist()
    kept = {phrase: weight for phrase, weight in zip(known, weights[signs:], strict=True) if abs(weight) >= MIN_WEIGHT}
    words = {phrase: weight for phrase, weight in kept.items() if isinstance(phrase, str)}
    pairs = {phrase: weight for phrase, weight in kept.items() if isinstance(phrase, tuple)}
    return Model(languages, Form(*weights[: len(PRIOR)]), words, pairs)


def descend(gradient: Callable[[np.ndarray], np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Minimise by Adam (Kingma and Ba, 2015), with a step that shrinks to nothing."""
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        slope = gradient(weights)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        weights = weights - 0.1 * (1 - step / STEPS) * direction
    return weights


def scores(model: Model, posts: list[Example]) -> list[tuple[Example, float]]:
    return [(post, model.score(post.form, post.words, post.lang)) for post in posts]


def left_out_scores(examples: list[Example]) -> Iterator[tuple[Example, float]]:
    """Score each event by a model whose words and weights come from the others."""
    for event in sorted({post.event for post in examples} - {INVENTED}):
        model = train([post for post in examples if post.event != event])
        yield from scores(model, [post for post in examples if post.event == event])


def auc(scored: list[tuple[Example, float]]) -> float:
    """The chance that a report scores above another post."""
    reports = [score for post, score in scored if post.is_report]
    others = np.sort([score for post, score in scored if not post.is_report])
    wins = np.searchsorted(others, reports, "left") + np.searchsorted(others, reports, "right")
    return float(wins.mean() / 2 / len(others))


def print_figures(prior: list[tuple[Example, float]], learned: list[tuple[Example, float]]) -> None:
    """Print each figure for the prior weights, and then for the learned ones."""

    def show(name: str, measure: Callable[[list[tuple[Example, float]]], float], **wanted: object) -> None:
        before, after = (
            [(post, score) for post, score in scored if all(getattr(post, k) == v for k, v in wanted.items())]
            for scored in (prior, learned)
        )
        print(f"{name:40}{len(after):7}{measure(before):8.3f}{measure(after):9.3f}")

    def passing(scored: list[tuple[Example, float]], bar: float = REPORT) -> float:
        return sum(score >= bar for _, score in scored) / len(scored)

    print(f"{'':40}{'posts':>7}{'prior':>8}{'learned':>9}")
    show("informative_auc", auc, collection=CRISES)
    show("report_auc", auc, collection=BREAKING)
    for event in sorted({post.event for post, _ in learned}):
        show(f"auc, {event}", auc, event=event)
    for collection in (CRISES, BREAKING):
        show(f"{collection}: reports that pass", passing, collection=collection, is_report=True)
        show(f"{collection}: others that pass", passing, collection=collection, is_report=False)
    for bar in STRICTER_BARS:
        show(f"{BREAKING}: reports from {bar}", partial(passing, bar=bar), collection=BREAKING, is_report=True)
        show(f"{BREAKING}: others from {bar}", partial(passing, bar=bar), collection=BREAKING, is_report=False)
    informative = Counter(post.lang for post, _ in learned if post.collection == CRISES and post.is_report)
    for lang, _ in informative.most_common():
        show(f"informative posts that pass, {lang}", passing, collection=CRISES, is_report=True, lang=lang)


def write(model: Model, path: Path) -> None:
    pairs = defaultdict(dict)
    for (first, second), weight in model.pairs.items():
        pairs[first][second] = weight
    stored = {
        "credit": "Learned in part from CrisisLexT26 (Olteanu, Vieweg and Castillo, 2015; MIT licence).",
        "languages": sorted(model.languages),
        "form": model.form._asdict(),
        "words": model.words,
        "pairs": pairs,
    }
    path.write_text(json.dumps(stored, ensure_ascii=False, indent=0) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DIR")
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    examples = list(read_examples(args.data))
    if missing := {CRISES, BREAKING} - {post.collection for post in examples}:
        parser.error(f"{args.data} has no labelled posts in {' or '.join(sorted(missing))}")
    if args.write:
        write(train(examples), WEIGHTS_FILE)
    learned = list(left_out_scores(examples))
    print_figures(scores(Model((), PRIOR, {}, {}), [post for post, _ in learned]), learned)


if __name__ == "__main__":
    main()
