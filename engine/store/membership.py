"""The stored posts of one story."""

import json
from collections.abc import Sequence

from engine.store.search import Condition


def in_stories(condition: Condition, stories: Sequence[int]) -> Condition:
    """Narrow a condition to the posts that the tracker placed in these stories."""
    members = "SELECT post FROM placements WHERE story IN (SELECT value FROM json_each(?))"
    return Condition(f"posts.id IN ({members}) AND {condition.sql}", [json.dumps(stories), *condition.parameters])
