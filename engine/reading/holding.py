"""Bring a list of stories up to date under a reader's eyes, without moving any of them."""

from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from engine.reading.entries import Entry
from engine.store import posts
from engine.stories.story import Story, Trend

UNRANKED = 0  # the rank of a story that is still shown though it has left the ranking


def hold_order(db: Database, shown: Sequence[Entry], ranked: Sequence[Entry]) -> list[Entry]:
    """Each story where it was, and newcomers below. One that has left the ranking stays while its words stand."""
    fresh = {entry.key: entry for entry in ranked}
    held = {}
    for entry in shown:
        if entry.key in fresh:
            held[entry.key] = fresh[entry.key]
        elif still_stands(db, entry.story):
            held[entry.key] = replace(entry, story=replace(entry.story, rank=UNRANKED, trend=Trend.FADING))
    return list((held | fresh).values())


def still_stands(db: Database, story: Story) -> bool:
    """Whether every post that it quotes is neither withdrawn nor edited."""
    quoted = {line.lead.key: line.lead.text for line in (story.headline, *story.developments)}
    return quoted == {key: post.text for key, (_, post) in posts.by_key(db, quoted).items()}
