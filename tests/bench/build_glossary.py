"""Write the glossaries in `engine/text/glossaries/`. It takes about a minute for each language.

    pip install torch transformers
    python -m tests.bench.build_glossary [LANGUAGE...]

Each of a language's commonest words is given the English word that is nearest to it in a multilingual model.
"""

import sys
from collections import defaultdict

import numpy as np
import wordfreq

from engine.text.frequency import is_stop_word
from engine.text.glossary import FOLDER
from engine.text.normalize import stem

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = ("ar", "de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "tr", "uk", "zh")
NOT_IN_LATIN = ("ar", "ja", "ru", "uk", "zh")
STEMS = 12_000
# Below these cosines the model mostly matches spellings, and not meanings.
EACH_OTHERS_NEAREST, NEAREST = 0.78, 0.84
BATCH = 256


def commonest_words(lang):
    """The commonest word of each of a language's commonest stems."""
    words = {}
    for word in wordfreq.top_n_list(lang, 5 * STEMS, wordlist="small"):
        if word.isalpha() and len(word) > 1 and not (word.isascii() and lang in NOT_IN_LATIN):
            words.setdefault(stem(word, lang), word)
    return list(words.values())[:STEMS]


def embed(words):
    """The model knows names better with their capitals, and other words as well."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval()
    vectors = []
    for start in range(0, len(words), BATCH):
        batch = tokenizer(
            [word.capitalize() for word in words[start : start + BATCH]], padding=True, return_tensors="pt"
        )
        mask = batch["attention_mask"].unsqueeze(-1)
        with torch.no_grad():
            vectors.append(((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy())
    return np.concatenate(vectors)


def directions(vectors):
    centred = vectors - vectors.mean(0)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)


def write(lang, words, vectors, english, english_vectors):
    cosines = directions(vectors) @ directions(english_vectors).T
    nearest_to_english, entries = cosines.argmax(0), defaultdict(list)
    for at, (word, nearest) in enumerate(zip(words, cosines.argmax(1), strict=True)):
        is_sure = cosines[at, nearest] >= (EACH_OTHERS_NEAREST if nearest_to_english[nearest] == at else NEAREST)
        own, meaning = stem(word, lang), stem(english[nearest], "en")
        if is_sure and own != meaning and not (is_stop_word(word, lang) or is_stop_word(english[nearest], "en")):
            entries[meaning].append(own)
    lines = (f"{meaning} {' '.join(stems)}\n" for meaning, stems in sorted(entries.items()))
    (FOLDER / f"{lang}.txt").write_text("".join(lines), "utf-8")


def main():
    english = commonest_words("en")
    english_vectors = embed(english)
    for lang in sys.argv[1:] or LANGUAGES:
        words = commonest_words(lang)
        write(lang, words, embed(words), english, english_vectors)


if __name__ == "__main__":
    main()
