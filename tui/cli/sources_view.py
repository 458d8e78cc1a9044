"""The sources in use, as Rich renderables."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from engine.sources.registry import NamedSource, terms_of
from engine.text.display import one_line


def source_blocks(in_use: Sequence[NamedSource]) -> Iterator[RenderableType]:
    columns = (Column(title, overflow="fold") for title in ("Source", "Kind", "Host", "From"))
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for source in in_use:
        host = "" if source.settings.place in source.name else source.settings.place
        cells = (source.name, source.settings.kind, host, source.origin)
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    yield table
    yield from (Text(f"\n{one_line(terms)}") for terms in terms_of(in_use))
