import pytest

from engine import Author, Post
from engine.facts.standing import Standing, joint_standing, standing_of
from engine.text.lexicon import Cue


@pytest.mark.parametrize(
    ("author", "source", "text", "cues", "expected"),
    [
        (Author("ann", 40), "x", "Bridge is down", 0, Standing.NONE),
        (Author("ann", 40), "x", "Bridge is down, police say", Cue.SOURCE, Standing.SOME),
        (Author("ann", 9_000), "x", "Bridge is down, police say", Cue.SOURCE, Standing.STRONG),
        (Author("wire", 900_000), "x", "Bridge is down", 0, Standing.STRONG),
        (Author("star", 900_000), "x", "RT @ann: Bridge is down", 0, Standing.NONE),
        (Author("gazette"), "rss", "Bridge is down", 0, Standing.STRONG),
        (Author("ann", 40, trusted=True), "x", "Bridge is down", 0, Standing.TRUSTED),
    ],
)
def test_standing_comes_from_the_list_the_outlet_reach_and_a_named_source(author, source, text, cues, expected):
    assert standing_of(Post("1", text, source, author), cues) is expected


def test_several_witnesses_stand_as_one_strong_source_but_one_account_that_repeats_itself_does_not():
    assert joint_standing((name, Standing.NONE) for name in "abc") is Standing.STRONG
    assert joint_standing((name, Standing.NONE) for name in "aaa") is Standing.NONE
