"""What we know now, and the points that follow from it."""

import csv

import pytest

from engine import SAMPLE_DAY, Desk, export_summary
from engine.facts.known import Kind, what_we_know
from engine.summaries.models import Role
from tests.builders import desk_of, post, reposts
from tests.engine.summaries.scenes import FACTS, fire, shared

CLAIM, DENIAL = "3 dead in the Kesh depot fire", "Police deny any deaths in the Kesh depot fire"


def denied_deaths():
    return [*fire(), *shared(CLAIM, 40, 300, followers=9000), *shared(DENIAL, 50, 0, followers=9000)]


def test_nothing_is_known_of_no_posts():
    assert not what_we_know([])


def test_a_denied_toll_neither_leads_nor_stands():
    known = what_we_know(denied_deaths()[::-1])
    assert [(line.kind, line.text) for line in known.lines()] == [
        (Kind.HAPPENED, FACTS[0]),
        (Kind.CLAIM, CLAIM),
        (Kind.DENIAL, DENIAL),
    ]


@pytest.mark.parametrize("size", [1, 2, 3, 4, 8])
def test_a_denied_claim_is_never_a_point_without_its_denial(size):
    texts = [point.text for point in desk_of(denied_deaths()).summarize(sentences=size).sentences]
    assert texts[0] != CLAIM
    assert CLAIM not in texts or DENIAL in texts


def test_a_toll_that_is_confirmed_after_a_denial_stands():
    later = shared("Officials confirm 5 dead in the Kesh depot fire", 200, 0, followers=500_000)
    known = what_we_know([*denied_deaths(), *later])
    assert ([stands.figure.value for stands in known.figures], known.denied) == ([5], ())


def test_an_overtaken_figure_is_not_quoted_for_the_sake_of_another():
    old = shared("10 dead and 30 injured in the Kesh depot fire", 20, 90, followers=500_000)
    new = shared("Kesh depot fire death toll rises to 12", 90, 0, followers=500_000)
    summary = desk_of([*fire(), *old, *new]).summarize(sentences=10)
    assert [(stands.measure, stands.figure.value) for stands in summary.known.figures] == [
        ("dead", 12),
        ("injured", 30),
    ]
    assert not [each.text for each in [*summary.known.lines(), *summary.sentences] if "10 dead" in each.text]


@pytest.mark.parametrize(
    "text",
    [
        "Tolven Bank donates 2 million to victims of the blaze at the Kesh grain depot",
        "Kesh depot blaze sensor K7: PM2.5 412, 51.2N 3.4E, 14:05:11 UTC, 38km SW",
    ],
)
def test_the_first_point_says_what_happened(text):
    summary = desk_of([*fire(), *shared(text, 30, 400, followers=500_000)]).summarize()
    assert summary.sentences[0].text == summary.known.happened.text == FACTS[0]


def test_the_sample_day_does_not_open_with_its_denied_deaths():
    with Desk.from_files([SAMPLE_DAY]) as desk:
        summary = desk.summarize()
    assert "dead" not in summary.sentences[0].text
    assert [stands.measure for stands in summary.known.figures] == ["injured"]
    assert "dead" in summary.known.denied[0].claim.text
    assert Role.DENIAL in [point.role for point in summary.sentences]


def test_a_repost_by_hand_is_credited_to_the_account_that_its_link_opens():
    copy = post(f"RT @radio: {FACTS[0]}", by="ann", url="https://social.example/ann/1")
    summary = desk_of([copy, *reposts(copy, 2)]).summarize()
    [point] = summary.to_json()["sentences"]
    assert (point["author"], point["quoted_author"], point["url"]) == ("ann", "radio", copy.url)
    assert f"[@radio via @ann]({copy.url})" in "".join(export_summary(summary, "markdown"))


def test_exports_begin_with_what_is_known():
    first = post("10 dead in the Kesh depot fire", 20, followers=500_000)
    second = post("At least 12 dead in the Kesh *depot* fire", 90, followers=500_000)
    summary = desk_of([*fire(), first, second]).summarize()
    [figure] = summary.to_json()["figures"]
    given = [figure[key] for key in ("measure", "value", "qualifier", "post_id", "disputed")]
    assert given == ["dead", 12, "at least", second.id, []]
    assert [(each["value"], each["post_id"]) for each in figure["earlier"]] == [(10, first.id)]
    briefing = "".join(export_summary(summary, "markdown"))
    assert briefing.index("## What we know now") < briefing.index("**Dead:** at least 12") < briefing.index("## Also")
    rows = list(csv.DictReader(export_summary(summary, "csv")))
    assert [(row["kind"], row["role"]) for row in rows[:2]] == [("known", "happened"), ("known", "figure")]


def test_a_denial_of_something_unsaid_is_not_set_against_a_claim():
    vague = shared("Local radio officials just said that was false, and have no word on the night watchman", 50, 3)
    assert what_we_know([*fire(), *vague]).denied == ()
