"""Take a deleted post's words out of the bulletins that have not left yet."""

from collections.abc import Iterator, Set

from msgspec.structs import replace

from engine.alerts.notices import Bulletin, Correction, Line


def lines_of(bulletin: Bulletin) -> Iterator[Line]:
    for item in bulletin.items:
        yield from item.lines
    yield from filter(None, (correction.line for correction in bulletin.corrections))


def quoted_posts(bulletin: Bulletin) -> set[str]:
    """The keys of those whose words it holds."""
    earlier = {correction.earlier.post for correction in bulletin.corrections if correction.earlier_text}
    return earlier | {line.credit.post for line in lines_of(bulletin)}


def without(bulletin: Bulletin, deleted: Set[str]) -> Bulletin | None:
    """None if nothing is left. A story whose headline goes is led by its next line."""

    def stands(line: Line | None) -> bool:
        return line is None or line.credit.post not in deleted

    def unquoted(correction: Correction) -> Correction:
        return replace(correction, earlier_text=None) if correction.earlier.post in deleted else correction

    # A story's picture may be the deleted post's own.
    items = [
        item if lines == item.lines else replace(item, lines=lines, image=None)
        for item in bulletin.items
        if (lines := tuple(filter(stands, item.lines)))
    ]
    corrections = [unquoted(correction) for correction in bulletin.corrections if stands(correction.line)]
    return replace(bulletin, items=tuple(items), corrections=tuple(corrections)) if items or corrections else None
