import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.cleaning import TagUsage
from engine.text.readability import READABLE
from engine.text.statements import last_resort, statements


def best(text, lang="en", others=()):
    return max(statements(text, lang, TagUsage(others)), key=lambda statement: statement.quality)


@pytest.mark.parametrize(
    "text",
    [
        "Fire closes the main bridge in Kesh.",
        "BREAKING: Fire closes the main bridge in Kesh https://a.example/1",
        "#BREAKING Fire closes the main bridge in #Kesh #fire #news",
        "+++ UPDATE +++ 🔥 Fire closes the main bridge in Kesh!!! 🔥",
        "RT @ann: [VIDEO] Fire closes the main bridge in Kesh via @valleypost",
        "Valley News - Fire closes the main bridge in Kesh",
        "Fire closes the main bridge in Kesh - Valley Herald",
        "Fire closes the main bridge in Kesh | Ledger",
        "Fire closes the main bridge in Kesh: Read the full story here",
        "Fire closes the main bridge in Kesh: KESH (AP) A large fire has shut the town's only cro... https://a.example",
        "wow so sad RT @ann: Fire closes the main bridge in Kesh (1/2)",
        "“@ann: Fire closes the main bridge in Kesh” wow",
        "Fire closes the main bridge\nin Kesh",
    ],
)
def test_clutter_goes(text):
    assert best(text).text == "Fire closes the main bridge in Kesh"


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        ("#Kesh police close the bridge after a fire", "Kesh police close the bridge after a fire"),
        ("#Kesh Mayor resigns over the bridge contract", "Kesh Mayor resigns over the bridge contract"),
        (".@KeshPolice confirms the bridge is shut", "KeshPolice confirms the bridge is shut"),
        ("@ann but the bridge has been shut all week", "But the bridge has been shut all week"),
        ("Rising flood water reaches #Kesh #weather", "Rising flood water reaches Kesh"),
        ("Talks on drivers' pay have broken down #RailStrike", "Talks on drivers' pay have broken down"),
        ("Two held over the #KeshFerry crash", "Two held over the Kesh Ferry crash"),
        (
            "Gov. Brenlow and Cpl. Anders meet U.S. envoys in Kesh",
            "Gov. Brenlow and Cpl. Anders meet U.S. envoys in Kesh",
        ),
        ("Rovers 2 - 1 Athletic after a goal at 21:40", "Rovers 2 - 1 Athletic after a goal at 21:40"),
        ("-12C recorded overnight in Kesh", "-12C recorded overnight in Kesh"),
        ("The bridge will stay shut, says @KeshPolice #kesh", "The bridge will stay shut, says KeshPolice"),
        ("Two roads are shut by the #KEflood today", "Two roads are shut by the KE flood today"),
        ("RT Two roads are shut in Kesh", "Two roads are shut in Kesh"),
        ("Bread &amp; milk run short in Kesh", "Bread & milk run short in Kesh"),
    ],
)
def test_the_sentence_stays_whole(text, headline):
    assert best(text).text == headline


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("UNCONFIRMED: The mayor of Kesh has been arrested", "UNCONFIRMED"),
        ("UNCONFIRMED | The mayor of Kesh has been arrested", "UNCONFIRMED"),
        ("#unconfirmed The mayor of Kesh has been arrested", "Unconfirmed"),
        ("The mayor of Kesh has been arrested #rumour", "rumour"),
        ("The mayor of Kesh has been arrested - police", "police"),
        ("The mayor of Kesh has been arrested (sources)", "sources"),
        ("The mayor of Kesh has been arrested. This is false.", "false"),
        ("The mayor of Kesh has been arrested. Not true.", "Not true"),
        ("The mayor of Kesh has been arrested? No.", "No"),
        ("Unconfirmed. The mayor of Kesh has been arrested.", "Unconfirmed"),
        ("Police say\nThe mayor of Kesh has been arrested", "Police say"),
        ("Video of the Kesh mayor's arrest https://a.example is fake", "fake"),
        (
            "The mayor of Kesh and two of her closest advisers have been arrested at the town hall, "
            "after a long inquiry into the harbour contracts, local officials say",
            "officials say",
        ),
        (
            "The mayor of Kesh and two of her closest advisers have been questioned at the town hall, "
            "while none of the three has been arrested or charged",
            "none",
        ),
    ],
)
def test_no_version_loses_a_hedge_denial_or_source(text, kept):
    versions = [statement.text for statement in statements(text, "en") if "mayor" in statement.text]
    assert versions
    assert all(kept in version for version in versions)


def test_long_sentence_is_cut_at_a_clause_and_keeps_its_source():
    text = (
        "The mayor of Kesh and two of her closest advisers have been arrested at the town hall, "
        "after a long inquiry into the harbour contracts, officials say"
    )
    assert best(text).text == text.replace(", after a long inquiry into the harbour contracts", "")


@pytest.mark.parametrize(
    "text", ["The mayor of Kesh has said that she wi…", "Full story of the fire is at https://a.example", "So sad"]
)
def test_fragments_are_not_readable(text):
    assert best(text).quality < READABLE


@pytest.mark.parametrize(
    ("lang", "text", "headline"),
    [
        ("fr", "🔴 DIRECT. Le pont de #Kesh est fermé&nbsp;: deux blessés", "Le pont de Kesh est fermé : deux blessés"),
        ("de", "+++EIL+++ Brücke in Kesh bleibt bis 3. Mai gesperrt.", "Brücke in Kesh bleibt bis 3. Mai gesperrt"),
        ("ru", "СРОЧНО: Мост в Кеше закрыт из-за пожара", "Мост в Кеше закрыт из-за пожара"),
        ("ar", "عاجل: إغلاق الجسر في المدينة بسبب حريق", "إغلاق الجسر في المدينة بسبب حريق"),
        ("ja", "【速報】港の橋が火災で閉鎖されました。 #火災", "港の橋が火災で閉鎖されました"),
    ],
)
def test_other_languages(lang, text, headline):
    assert best(text, lang).text == headline


def test_other_posts_show_how_a_tag_is_spelled_and_where_it_belongs():
    assert best("Two held over the #keshferry crash", others=["The Kesh ferry sank"]).text.endswith("Kesh ferry crash")
    text = "Le ministre répond sur l'affaire #Brenlow"
    assert best(text, "fr").text.endswith("l'affaire")
    assert best(text, "fr", ["Encore l'affaire Brenlow"]).text.endswith("l'affaire Brenlow")


PIECES = [
    "#",
    "@",
    "#Kesh",
    "@ann",
    "RT",
    " ",
    " ",
    "\n",
    ":",
    " - ",
    "|",
    ".",
    "…",
    '"',
    "(",
    ")",
    "not",
    "Fire",
    "地震",
]


@given(st.lists(st.sampled_from([*PIECES, "http://a.example", "🔥", "#_", "\ufffc", "1"]), max_size=14).map("".join))
def test_any_text_gives_one_line(text):
    assert "\n" not in last_resort(text, "en")
    assert all(0 <= statement.quality <= 1 for statement in statements(text, "en"))


@pytest.mark.parametrize(
    "text",
    [
        "Names of those killed: 1. Ann Orr 2. Bo Kel",
        "Police name the officers who were killed: - Ann Orr\n- Bo Kel",
        'Eyewitness in Kesh harbour tells Radio Kesh. "I saw it"',
    ],
)
def test_the_start_of_a_list_or_a_telling_without_its_words_is_no_line(text):
    assert all(statement.quality < READABLE for statement in statements(text, "en"))


def test_a_line_may_end_with_who_was_told():
    [statement] = statements("The bridge will reopen in March, the mayor tells Radio Kesh", "en")
    assert statement.quality >= READABLE
