"""A story as the terminal shows it now, whatever the period in which it was found."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.facts.known import Kind, KnownLine
from engine.stories.headlines import HeadlineWriter
from engine.stories.hindsight import Fate, Hindsight, Lead
from engine.stories.models import Headline, Story


class Fact(NamedTuple):
    """A development, and what has become of it."""

    line: Headline
    fate: Fate | None


@dataclass(frozen=True, slots=True)
class StoryNow:
    """The top of a story."""

    headline: Headline | None  # None if no line stands
    listed_fate: Fate | None  # of the headline under which it was found
    other_languages: tuple[Headline, ...]
    known: tuple[KnownLine, ...]
    whole: bool = True  # False for the first look at a large story, which judges the headline by a part of it


def story_now(hindsight: Hindsight, listed: Story) -> StoryNow:
    """The story under the headline with which it is listed if that stands, and otherwise the best that does."""
    dossier, found = hindsight.dossier, listed.headline
    lead: Lead | None
    if hindsight.stands(found):
        lead = Lead(found, tuple(filter(hindsight.stands, listed.other_languages)))
    else:
        lead = hindsight.lead(HeadlineWriter(dossier.language).write(list(dossier.placements)))
    headline, others = lead or (None, ())
    said = headline and headline.text
    known = (line for line in hindsight.known.lines() if line.kind is not Kind.HAPPENED or line.text != said)
    return StoryNow(headline, hindsight.fate(found), others, tuple(known))


def newest_facts(hindsight: Hindsight) -> list[Fact]:
    """Every development, the newest first. A long story takes seconds."""
    return [Fact(line, hindsight.fate(line)) for line in reversed(hindsight.dossier.timeline)]
