"""A story together with all those that it has merged with."""

from collections.abc import Iterable

from engine.stories.tracker import Merge


def lineage(story: int, merges: Iterable[Merge]) -> list[int]:
    """The id that a story has now, and then every id that its posts have had."""
    successors = {merge.story: merge.into for merge in merges}

    def current(story: int) -> int:
        while story in successors:
            story = successors[story]
        return story

    now = current(story)
    return [now, *(earlier for earlier in successors if current(earlier) == now)]
