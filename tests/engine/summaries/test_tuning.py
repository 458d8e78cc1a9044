"""Each prior of the default summary breaks the tie between two posts that are otherwise alike."""

import pytest

from engine.facts.reports import Report, read_reports, wordings_of
from engine.facts.subjects import Subjects
from engine.summaries import coverage
from tests.builders import desk_of, post, reposts

ONE = "Orrin crews clear Belmory wharf, officials say"
OTHER = "Arvik crews clear Dunsk wharf, officials say"


def first_point(posts):
    return desk_of(posts).summarize(sentences=1).sentences[0].post.text


@pytest.fixture(params=[(ONE, OTHER), (OTHER, ONE)], ids=["one", "other"])
def pair(request):
    """The post that should lead, and one that comes before it and would otherwise."""
    return request.param


def test_the_post_that_the_walk_visits_more_leads(pair):
    better, worse = pair
    neighbours = [post(f"lol {number}", 2, hashtags=("harbour",)) for number in range(3)]
    assert first_point([post(worse), post(better, 1, hashtags=("harbour",)), *neighbours]) == better


def test_the_post_in_the_commonest_language_leads(pair):
    better, worse = pair
    others = [post(f"Ferry {name} docks", 2, lang="xx") for name in ("Aa", "Bb", "Cc", "Dd", "Ee", "Ff")]
    assert first_point([post(worse, lang="yy"), post(better, 1, lang="xx"), *others]) == better


def priors(posts):
    reports = read_reports(wordings_of(posts, [1.0] * len(posts)))
    return {report.post.text: prior for report, prior in coverage._priors(reports, Subjects(reports)).items()}


def test_a_report_has_a_higher_prior_than_a_remark(pair):
    better, worse = pair[0], f"I think {pair[1]} lol"
    found = priors([post(worse), post(better, 1)])
    assert found[better] > 2 * found[worse]


def test_words_that_more_accounts_share_have_a_higher_prior(pair):
    better, worse = pair
    found = priors([post(worse), first := post(better, 1), *reposts(first, 20)])
    assert found[better] > found[worse]


def test_the_passage_that_reads_better_leads(monkeypatch, pair):
    better, worse = pair
    monkeypatch.setattr(Report, "quality", property(lambda report: 1.0 if report.post.text == better else 0.3))
    assert first_point([post(worse), post(better, 1)]) == better


def test_the_sentence_that_is_like_more_of_the_others_leads(monkeypatch, pair):
    better, worse = pair
    scores = {"orrin": 0.9 if better is ONE else 0.1, "arvik": 0.9 if better is OTHER else 0.1}
    monkeypatch.setattr("engine.summaries.coverage.lexrank", lambda rows, _: [scores[row[0]] for row in rows])
    assert first_point([post(worse), post(better, 1)]) == better
