"""The news score tells reports from talk, in posts that it was not trained on."""

import json

import pytest

from engine.facts.analysis import REPORT, analyze, evidence, text_features
from engine.facts.report_model import PRIOR, WEIGHTS_FILE, Model, shipped_model, split_words
from tests.bench import train_reports


@pytest.mark.parametrize(
    "text",
    [
        "Police say two people were hurt in a Varn warehouse fire",
        "Varn council scraps free school buses",
        "Ostby beat Varn to win the county shield",
        "Halden Motors recalls 3,000 vans",
        "Judge halts sale of Ostby harbour",
        "Varn brewery bought by its workers",
        "El gobierno aprueba una subida del salario mínimo en Varn",
        "Crolla un ponte a Varn, due feriti",
        "Stadtrat von Varn beschließt neuen Haushalt",
        "Le maire de Varn annonce sa démission",
    ],
)
def test_news_of_any_beat_is_a_report(text):
    assert analyze(text).news > REPORT


@pytest.mark.parametrize(
    "text",
    [
        "I can see flames on the roof of Varn station, police have closed the road",
        "We have been evacuated from the Ostby ferry terminal after an explosion",
    ],
)
def test_an_eyewitness_who_writes_of_themselves_reports(text):
    assert analyze(text).news > REPORT


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("Honestly the Varn council is a disgrace and always has been", id="opinion"),
        pytest.param("Thoughts and prayers with everyone in Varn tonight #PrayForVarn", id="sympathy"),
        pytest.param("my cat could run Varn better than this lol", id="joke"),
        pytest.param("What you need to know about the history of Varn", id="background"),
        pytest.param("Follow our live coverage here https://a.example", id="pointer"),
        pytest.param("Order now and get 15% off garden chairs at Varn Homeware https://a.example", id="selling"),
        pytest.param("Qué tristeza, mucha fuerza a todos en Varn", id="sympathy in Spanish"),
    ],
)
def test_talk_is_no_report(text):
    assert analyze(text).news < REPORT - 0.1


def test_the_language_is_guessed_unless_it_is_given():
    text = "Merci à tous, je suis tellement content de vous voir ce soir"
    assert analyze(text) == analyze(text, "fr") != analyze(text, "en")


@pytest.mark.parametrize(
    ("lang", "text"),
    [("pl", "Pożar w Varn, dwie osoby ranne"), ("de", "Was die Polizei in Varn so sagt"), ("ja", "港で火災、2人けが")],
)
def test_a_language_without_labels_is_scored_by_the_prior_alone(lang, text):
    prior = Model((), PRIOR, {}, {}).score(*evidence(text, lang, text_features(text, lang)), lang)
    assert analyze(text, lang).news == prior


def test_the_score_does_not_depend_on_who_or_where():
    places = ("Boston", "Sydney", "Manila", "Ottawa", "Varn")
    assert len({analyze(f"Roads closed in {place} after storm #{place}", "en").news for place in places}) == 1


def test_no_tag_handle_or_figure_has_a_weight():
    model = shipped_model()
    assert all(word.rstrip("-").isalpha() for word in model.words)
    assert all((first == "^" or first.isalpha()) and second.isalpha() for first, second in model.pairs)


def test_a_repost_by_hand_scores_as_its_original():
    text = "Varn harbour closed after tanker runs aground, coastguard officials confirm"
    assert analyze(f"RT @desk: {text}").news == analyze(text).news


@pytest.mark.parametrize("text", ["", " ", "https://a.example", "🔥", "\ud83d", "prayers " * 20_000], ids=range(6))
def test_any_text_has_a_score(text):
    assert 0 <= analyze(text, "en").news < REPORT


def test_words_are_split_alike_with_and_without_accents():
    text = "it's 5pm: #varn shut, says @desk https://a.example/x"
    assert split_words(text) == ["it", "s", "5pm", "#varn", "shut", "says", "@desk"] == split_words(text + " …")


def test_training_learns_shared_words_and_no_names(tmp_path, monkeypatch):
    monkeypatch.setattr(train_reports, "MIN_LANGUAGE_POSTS", 1)
    posts = [
        train_reports.example(train_reports.CRISES, event, text, is_report, "en")
        for event in ("flood", "storm", "fire")
        for text, is_report in [
            (f"The road to Boston is closed by the {event} #closed", True),
            (f"The sky is so pretty after the {event}", False),
        ]
    ]
    model = train_reports.train(posts)
    assert model.words["closed"] > 0 > model.words["pretty"]
    assert not {"boston", "bosto-", "#closed", "flood"} & set(model.words)

    train_reports.write(model, written := tmp_path / "weights.json")
    assert json.loads(written.read_bytes()).keys() == json.loads(WEIGHTS_FILE.read_bytes()).keys()
