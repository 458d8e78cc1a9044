import pytest

from tests.builders import post, write_lines
from tests.engine.summaries.scenes import FACTS, fire, shared


@pytest.fixture
def posts(tmp_path):
    updates = [
        *shared("3 dead in the fire at the Kesh grain depot", 40, 20),
        *shared(
            "12 dead in the Kesh depot fire", 60, 1, by="keshradio", followers=8000, url="https://social.example/12"
        ),
        *shared("Police deny any deaths", 80, 0),
    ]
    return write_lines(tmp_path / "fire.jsonl", fire() + updates)


def test_the_summary_as_a_reporter_reads_it(wiredesk, posts):
    out = wiredesk("summarize", "#keshfire", "--from", posts).out
    for expected in (
        "169 posts · 88 authors · 81 reposts · Mon 9 Mar 2026 12:00 to 13:20 UTC",
        "What we know now",
        "Denied claim: 12 dead in the Kesh depot fire",
        "@keshradio · 13:00 · 2 accounts · https://social.example/12",
        "Denial: Police deny any deaths",
        "peak of 60 in the 5 minutes from 12:10",
        "#Kesh (65)",
        "https://news.example/0 (61)",
    ):
        assert expected in out


@pytest.mark.parametrize("method", ["coverage", "layered"])
def test_json_is_one_line_whatever_the_hash_seed(wiredesk, posts, method):
    options = ("summarize", "--from", posts, "--json", "--sentences", 3, "--keywords", 4, "--method", method)
    [summary] = wiredesk(*options, PYTHONHASHSEED="1").json
    assert (summary["posts"], len(summary["sentences"]), len(summary["keywords"])) == (169, 3, 4)
    assert {"text", "post_id", "author", "created_at", "url"} <= summary["sentences"][0].keys()
    assert wiredesk(*options, PYTHONHASHSEED="2").json == [summary]


def test_no_match_is_no_error(wiredesk, posts):
    run = wiredesk("summarize", "#keshfier", "--from", posts)
    assert run.code == 0
    assert "No posts match" in run.out
    assert "#KeshFire" in run.out


def test_the_cloud_does_not_depend_on_the_keywords_printed(wiredesk, posts, tmp_path):
    for count in (1, 50):
        wiredesk("summarize", "--from", posts, "--keywords", count, "--cloud", tmp_path / f"{count}.png")
    assert (tmp_path / "1.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "1.png").read_bytes() == (tmp_path / "50.png").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--cloud", "cloud.jpg"), "ends in .png"),
        (("--cloud", "no/such/folder/cloud.png"), "no folder"),
        (("--cloud", "cloud.png", "--font", "missing.ttf"), "as a font"),
        (("--story", "ferry"), "not a story's id"),
    ],
)
def test_mistakes_get_a_sentence(wiredesk, posts, options, message):
    run = wiredesk("summarize", "--from", posts, *options)
    assert run.code == 1
    assert message in run.err


@pytest.mark.parametrize("method", ["coverage", "layered"])
def test_post_text_stays_text(wiredesk, tmp_path, method):
    path = write_lines(tmp_path / "odd.jsonl", [post(f"{FACTS[0]} near the [bold]old\x1b mill", by="a\x1b[31mb")])
    out = wiredesk("summarize", "--from", path, "--method", method).out
    assert "[bold]old mill" in out
    assert "\x1b" not in out


def test_thresholds_come_from_the_settings(wiredesk, posts, tmp_path):
    (config := tmp_path / "config.toml").write_text("[layered]\nposts = 1\n")
    [summary] = wiredesk(
        "summarize", "--from", posts, "--method", "layered", "--json", WIREDESK_CONFIG=str(config)
    ).json
    assert len({sentence["post_id"] for sentence in summary["sentences"]}) == 1
