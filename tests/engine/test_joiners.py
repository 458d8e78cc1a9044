"""What is copied from one of our messages works wherever it is pasted."""

import pytest

from bot.markup import text
from engine import Query
from engine.channels.markup import inert
from engine.trusted import parse_handle
from tests.builders import post


@pytest.mark.parametrize("shown", [text, inert])
@pytest.mark.parametrize("handle", ["ann", "ann@town.example"])
def test_name_copied_from_a_message_names_its_account(shown, handle):
    copied = shown(f"@{handle}")
    assert copied != f"@{handle}"
    assert Query.parse(f"from:{copied}").matches(post("The bridge is shut", by=handle))
    assert Query.parse(copied) == Query.parse(f"@{handle}")
    assert parse_handle(copied) == handle
