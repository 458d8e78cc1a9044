"""`wiredesk summarize`."""

from dataclasses import replace
from pathlib import Path

import click

from engine import InputError, Settings, Summary, export_summary
from engine.export.documents import EXPORT_FORMATS
from engine.outputs import saving
from engine.status import Fetched
from engine.summaries.models import CLOUD_WORDS
from engine.summaries.summarize import MAX_SENTENCES, SUMMARY_METHODS
from engine.text.display import counted
from tui.cli.console import print_rich, warn
from tui.cli.exporting import Output, check_output, exporting
from tui.cli.options import FILE, QueryCommand, Selection, selecting
from tui.formatting import clock


@click.command(cls=QueryCommand)
@selecting
@exporting(EXPORT_FORMATS)
@click.option("--story", metavar="ID", help="Summarize this story, by the id that `wiredesk stories` shows.")
@click.option(
    "--sentences", type=click.IntRange(1, MAX_SENTENCES), default=5, show_default=True, metavar="N", help="Points."
)
@click.option("--keywords", type=click.IntRange(0), default=20, show_default=True, metavar="N", help="Keyphrases.")
@click.option("--method", type=click.Choice(SUMMARY_METHODS), default=SUMMARY_METHODS[0], show_default=True)
@click.option("--cloud", type=FILE, metavar="FILE.png", help=f"Also draw the top {CLOUD_WORDS} keywords.")
@click.option("--font", type=FILE, metavar="FILE", help="Draw them in this font.")
@click.option(
    "--fetch/--no-fetch", default=None, help="Ask the sources even for words of your imported files, or ask none."
)
def summarize(
    selection: Selection,
    destination: Output | None,
    story: str | None,
    sentences: int,
    keywords: int,
    method: str,
    cloud: Path | None,
    font: Path | None,
    fetch: bool | None,
) -> None:
    """What is being said under a hashtag, a query or a story."""
    if cloud and cloud.suffix.lower() != ".png":
        raise InputError(f"The word cloud is a PNG picture; give a name that ends in .png, not '{cloud}'.")
    overwrite = click.get_current_context().params["overwrite"]
    if cloud:
        check_output(cloud, selection, overwrite=overwrite)
    if cloud and destination and destination.path and destination.path.resolve() == cloud.resolve():
        raise InputError(f"--cloud and --output both name {cloud}; give each a file of its own.")
    if fetch and (story or selection.files or not selection.query):
        raise InputError("--fetch asks the sources for a query; give one, and leave out --story and --from.")
    with selection.desk() as desk:
        fetched = [] if fetch is False or story or selection.files else _fetch(selection, desk.settings, bool(fetch))
        whole = desk.summarize(
            selection.query,
            selection.period,
            story=story,
            sentences=sentences,
            keywords=max(keywords, CLOUD_WORDS),
            method=method,
        )
    summary = replace(whole, keywords=whole.keywords[:keywords], fetched=tuple(fetched))
    if destination:
        destination.write(export_summary(summary, destination.format, selection.title("Summary")))
    else:
        from tui.cli.summary_view import summary_blocks

        print_rich(summary_blocks(summary))
    if cloud:
        _save_cloud(whole, cloud, font, overwrite)


def _fetch(selection: Selection, settings: Settings, is_asked_for: bool) -> list[Fetched]:
    from engine import Wire  # and with it the database, which files do not need

    with Wire(None, settings) as wire:
        asked = wire.fetch_if_needed(selection.query, selection.period, always=is_asked_for)
    if caution := asked.caution("--fetch asks them all the same."):
        warn(caution)
    for each in asked.fetched:
        period = f", {clock(each.oldest)} to {clock(each.newest, each.oldest)}" if each.oldest and each.newest else ""
        problem = f" ({each.problem})" if each.problem else ""
        warn(f"{each.source} gave {counted(each.posts, 'post')}{period}{problem}.")
    return asked.fetched


def _save_cloud(summary: Summary, path: Path, font: Path | None, overwrite: bool) -> None:
    from engine.export.word_cloud import FONT_REMEDY, NoFontError, word_cloud

    if not summary.keywords:
        warn("No word cloud was drawn: there are no keywords.")
        return
    remedy = f"{FONT_REMEDY}, or give --font FILE."
    try:
        png, left_out = word_cloud(summary.keywords, font)
    except NoFontError:
        raise InputError(f"No font here can draw these words; {remedy}") from None
    with saving(path, overwrite=overwrite) as draft:
        draft.write_bytes(png)
    warn(f"Saved the word cloud as {path}.")
    if left_out:
        lacking = counted(len(left_out), "word")
        warn(f"It lacks {lacking} that no font here can draw, such as {left_out[0]}; {remedy}")
