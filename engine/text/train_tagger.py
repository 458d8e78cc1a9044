"""Train the part-of-speech tagger: `python -m engine.text.train_tagger oct27.conll daily547.conll`.

The model learns from the first file alone. The second is only measured.
"""

import argparse
from pathlib import Path

import pycrfsuite

from engine.text.tagger import MODEL, NOUNS, Tagged, features, parts_of_speech


def read_conll(path: Path) -> list[list[Tagged]]:
    """One word and its tag on each line, and an empty line after each post."""
    posts = path.read_text("utf-8").strip().split("\n\n")
    return [[Tagged(*line.split("\t")) for line in post.split("\n")] for post in posts]


def train(posts: list[list[Tagged]], model: Path) -> None:
    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.3, "max_iterations": 150}, verbose=False)
    for post in posts:
        trainer.append(features([word for word, _ in post]), [tag for _, tag in post])
    trainer.train(str(model))


def measure(posts: list[list[Tagged]], model: Path) -> dict[str, float]:
    pairs = [
        (right.tag, found)
        for post in posts
        for right, found in zip(post, parts_of_speech([word for word, _ in post], model), strict=True)
    ]
    both = sum(right in NOUNS and found in NOUNS for right, found in pairs)
    return {
        "accuracy": sum(right == found for right, found in pairs) / len(pairs),
        "noun F1": 2 * both / sum((right in NOUNS) + (found in NOUNS) for right, found in pairs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--model", type=Path, default=MODEL)
    args = parser.parse_args()
    train(read_conll(args.training), args.model)
    for name, value in measure(read_conll(args.test), args.model).items():
        print(f"{name}: {value:.3f}")


if __name__ == "__main__":
    main()
