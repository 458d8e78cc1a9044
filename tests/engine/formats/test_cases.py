"""Small invented files, each of a kind that is easily misread. `expected.json` has what each must give."""

import json
from pathlib import Path

import pytest

from engine.formats.networks.plain import to_plain
from tests.engine.formats.samples import read

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    posts, rejections = read(CASES / name)
    expected = EXPECTED[name]
    assert [{key: to_plain(post)[key] for key in expected[0]} for post in posts] == expected
    assert rejections.count == 0
