from engine.text.tagger import NOUNS, VERBS, tag_text
from engine.text.train_tagger import measure, read_conll, train


def test_shipped_model_finds_nouns_and_verbs():
    tagged = tag_text("lol the mayor closed a bridge in Kesh :) @ann https://a.example")
    assert [word for word, tag in tagged if tag in NOUNS] == ["mayor", "bridge", "Kesh"]
    assert [word for word, tag in tagged if tag in VERBS] == ["closed"]
    assert [tag for _, tag in tagged[-3:]] == ["E", "@", "U"]


def test_training_makes_a_model_that_knows_its_lessons(tmp_path):
    (tmp_path / "lessons.conll").write_text("the\tD\nferry\tN\nsank\tV\n\na\tD\nboat\tN\ncame\tV\n\n" * 10)
    posts = read_conll(tmp_path / "lessons.conll")
    train(posts, tmp_path / "model")
    assert measure(posts, tmp_path / "model") == {"accuracy": 1, "noun F1": 1}
