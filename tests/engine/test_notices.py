import pytest
from msgspec.structs import replace

from engine import Author
from engine.notices import Credit
from tests.builders import post, reposts

TRUSTED = Author("ann", trusted=True)
SAID = post("Police say the bridge is shut")


@pytest.mark.parametrize(
    ("said", "word"),
    [
        (replace(SAID, author=TRUSTED), "trusted"),
        (replace(SAID, source="rss"), "outlet"),
        (replace(SAID, author=Author("ann", 100_000)), "reach"),
        (replace(SAID, author=Author("ann", 6_000)), None),
        (reposts(replace(SAID, author=TRUSTED), 1)[0], "trusted"),
        (replace(reposts(SAID, 1)[0], author=TRUSTED), None),
        (replace(SAID, text="RT @bob: The bridge is shut", author=TRUSTED), None),
    ],
)
def test_a_credit_gives_the_standing_of_whoever_wrote_the_words(said, word):
    assert Credit.of(said).standing == word
