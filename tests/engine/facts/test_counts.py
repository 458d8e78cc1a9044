import pytest

from engine.facts.counts import LOWERED, RAISED, extract_counts, movement


def counts(text: str, lang: str = "en") -> dict[str, int]:
    return {count.measure: count.value for count in extract_counts(text, lang)}


@pytest.mark.parametrize(
    ("lang", "text", "dead"),
    [
        ("en", "Blast kills at least 12 people in Varn", 12),
        ("en", "Twenty-three dead in Varn", 23),
        ("en", "Two dozen killed in Varn", 24),
        ("en", "More than two hundred feared dead", 200),
        ("en", "Officials confirm an eighth death from the floods", 8),
        ("en", "9th person dies after the Varn fire", 9),
        ("en", "Death toll from the Varn cyclone has risen above 5,000, officials say", 5000),
        ("en", "Varn death toll tops 5k", 5000),
        ("en", "Death toll in the Varn mine disaster now stands at 31", 31),
        ("en", "Varn death toll lowered from 52 to 42", 42),
        ("en", "Two nurses among 14 killed in Varn", 14),
        ("en", "Magnitude 7 quake kills 40", 40),
        ("en", "Worst flood since 1976 kills 48", 48),
        ("en", "30 dead in Varn. A flood in 1976 killed 900.", 30),
        ("fr", "Un mort dans un incendie à Varn", 1),
        ("fr", "Le séisme a fait 1 200 morts, dont 40 enfants", 1200),
        ("de", "Zahl der Todesopfer in Varn steigt auf dreizehn", 13),
        ("de", "Mindestens 14 Menschen sterben bei Busunglück", 14),
        ("es", "Sube a 48 cifra de muertos en Varn", 48),
        ("es", "Treinta y dos personas fallecieron en Varn", 32),
        ("pt", "Incêndio mata pelo menos 15 pessoas", 15),
        ("it", "Salgono a sedici le vittime di Varn", 16),
        ("nl", "Dodental in Varn stijgt naar 11", 11),
        ("tr", "Varn'da ölü sayısı 12'ye yükseldi", 12),
        ("ru", "Жертвами пожара стали 9 человек", 9),
        ("ru", "Число погибших выросло до восьми", 8),
        ("uk", "Кількість загиблих зросла до 14", 14),
        ("ar", "ارتفاع عدد القتلى إلى 20", 20),
        ("zh", "火灾造成12人死亡", 12),
    ],
)
def test_a_toll_is_read_however_it_is_written(lang: str, text: str, dead: int) -> None:
    assert counts(text, lang).get("dead") == dead


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Two of the dead were teachers"),
        ("en", "Two firefighters among the dead"),
        ("en", "Among the dead are two teachers"),
        ("en", "The dead include 3 children"),
        ("en", "Woman, 79, found dead in Varn"),
        ("en", "Boy aged 8 killed in Varn"),
        ("en", "62 year old man killed in Varn"),
        ("en", "Singer dead at 85"),
        ("en", "He died on 12 June"),
        ("en", "The June 12 killing is unsolved"),
        ("en", "Names of those killed: 1. Ana Roe"),
        ("en", "Pray 4 dead in Varn"),
        ("en", "they came 4 killing and we are going 2 die"),
        ("en", "Flight 17 dead are flown home"),
        ("en", "Man killed in crash on 405"),
        ("en", "No one died"),
        ("en", "Second blast kills shoppers"),
        ("en", "The mine was fined in 2019 after a blast that killed 31"),
        ("en", "Ten years ago a flood here killed 31"),
        ("fr", "Deux pompiers parmi les morts"),
        ("de", "Unter den Toten sind 16 Schüler"),
        ("es", "En 1985 un sismo dejó 900 muertos"),
        ("it", "Due bambini tra le vittime"),
        ("ru", "Среди погибших двое детей"),
    ],
)
def test_parts_ages_dates_names_and_other_years_are_no_toll(lang: str, text: str) -> None:
    assert "dead" not in counts(text, lang)


def test_each_number_goes_with_its_own_measure() -> None:
    assert counts("Storm kills 12 injures 40; 1m evacuated, 60k homes lost") == {
        "dead": 12,
        "injured": 40,
        "evacuated": 1_000_000,
        "home": 60_000,
    }


def test_a_word_with_a_commoner_meaning_moves_no_figure() -> None:
    assert movement("Toll is down to 12", "en") == LOWERED
    assert movement("Toll rises to 12", "en") == RAISED
    assert movement("12 dead as power lines come down", "en") is None
