"""`wiredesk summarize`."""

from dataclasses import replace
from pathlib import Path

import click

from engine import CLOUD_WORDS, FONT_REMEDY, MOST_SENTENCES, SUMMARY_METHODS, InputError, Summary, word_cloud
from tui.cli.console import print_json, print_rich, warn
from tui.cli.options import FILE, QueryCommand, Selection, selecting
from tui.wording import counted


@click.command(cls=QueryCommand)
@selecting
@click.option("--story", metavar="ID", help="Summarize this story, by the id that `wiredesk stories` shows.")
@click.option(
    "--sentences", type=click.IntRange(1, MOST_SENTENCES), default=5, show_default=True, metavar="N", help="Points."
)
@click.option("--keywords", type=click.IntRange(0), default=20, show_default=True, metavar="N", help="Keyphrases.")
@click.option("--method", type=click.Choice(SUMMARY_METHODS), default=SUMMARY_METHODS[0], show_default=True)
@click.option("--cloud", type=FILE, metavar="FILE.png", help=f"Also draw the top {CLOUD_WORDS} keywords.")
@click.option("--font", type=FILE, metavar="FILE", help="Draw them in this font.")
def summarize(
    selection: Selection,
    story: str | None,
    sentences: int,
    keywords: int,
    method: str,
    cloud: Path | None,
    font: Path | None,
) -> None:
    """What is being said under a hashtag, a query or a story."""
    if cloud and cloud.suffix.lower() != ".png":
        raise InputError(f"The word cloud is a PNG picture; give a name that ends in .png, not '{cloud}'.")
    with selection.desk() as desk:
        whole = desk.summarize(
            selection.query,
            selection.period,
            story=story,
            sentences=sentences,
            keywords=max(keywords, CLOUD_WORDS),
            method=method,
        )
    summary = replace(whole, keywords=whole.keywords[:keywords])
    if selection.as_json:
        print_json([summary.to_json()])
    else:
        from tui.cli.summary_view import summary_blocks

        print_rich(summary_blocks(summary))
    if cloud:
        _save_cloud(whole, cloud, font)


def _save_cloud(summary: Summary, path: Path, font: Path | None) -> None:
    if not summary.keywords:
        warn("No word cloud was drawn: there are no keywords.")
        return
    png, left_out = word_cloud(summary.keywords, font)
    try:
        path.write_bytes(png)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}; give --cloud another place.") from None
    warn(f"Saved the word cloud as {path}.")
    if left_out:
        lacking = counted(len(left_out), "word")
        warn(f"It lacks {lacking} that no font here can draw, such as {left_out[0]}; {FONT_REMEDY}")
