"""A briefing as Rich renderables."""

from collections.abc import Iterator
from datetime import datetime

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from engine.briefing.models import NOTE, Briefing, Line, Section
from engine.export.lines import source_marks, source_name
from engine.text.display import one_line
from tui.cli.views import linked
from tui.formatting import clock, story_facts


def briefing_blocks(briefing: Briefing) -> Iterator[RenderableType]:
    """One block for each story."""
    for story in briefing.stories:
        day = story.first_at
        parts: list[RenderableType] = [
            Rule(style="cyan"),
            _line(story.headline, day, "bold"),
            Text(story_facts(story), "dim"),
        ]
        if story.note:
            parts.append(Text.assemble((f"{NOTE} ", "yellow"), one_line(story.note)))
        for section in (Section.KNOWN, Section.FACTS):
            if lines := story.section(section):
                table = Table.grid(padding=(0, 1))
                table.add_column()
                table.add_column(overflow="fold")
                for line in lines:
                    table.add_row("•", _line(line, day))
                parts += [Text(f"\n{section}", "bold cyan"), table]
        yield Group(*parts)


def _line(line: Line, day: datetime | None, style: str = "") -> Text:
    post = line.post
    facts = [*source_marks(post), clock(post.created_at, day) if post.created_at else ""]
    facts += [f"earlier: {one_line(figure.text)}" for figure in line.earlier]
    words = Text.assemble(
        (line.label and f"{line.label} ", "yellow"),
        linked(one_line(line.text), post.link, style),
        (f"  {one_line(source_name(post))} ", "cyan"),
        (" · ".join(filter(None, facts)), "dim"),
    )
    return Text("\n").join([words, _line(line.correction, day)]) if line.correction else words
