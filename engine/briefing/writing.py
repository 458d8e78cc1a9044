"""Write one story up for a briefing: its headline now, what is known, and a handful of its facts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.briefing.choosing import Fact, main_facts
from engine.briefing.models import BriefedStory, Edits, Line, Section, known_lines
from engine.facts.analysis import is_report
from engine.facts.repeats import SummarySoFar
from engine.facts.support import measure_support
from engine.placements import Placement
from engine.post import Post
from engine.stories.dossier import Dossier
from engine.stories.headlines import HeadlineWriter
from engine.stories.hindsight import Fate, Hindsight, quote
from engine.stories.models import Headline
from engine.times import to_datetime

RECENT_SHARE = 1 / 3  # of a story's reports, from which its headline comes...
RECENT_REPORTS = 20  # ...but no fewer than these

# For a line and for its correction.
_LABELS = {Fate.DENIED: ("Denied claim:", "Denial:"), Fate.OVERTAKEN: ("Overtaken:", "Later:"), None: ("", "Later:")}


def brief(dossier: Dossier, edits: Edits | None = None) -> BriefedStory:
    """A story as a briefing gives it, with a reporter's edits if there are any."""
    edits = edits or Edits()
    story = _Story(dossier)
    headline = story.headline()
    known = list(story.known(headline))
    facts = story.facts([headline, *known], added=[key for key, is_shown in edits.lines.items() if is_shown])
    times = [moment for each in dossier.placements if (moment := to_datetime(each.post.at))]
    has_authors = any(post.author.handle for post in dossier.posts)
    return BriefedStory(
        id=dossier.id,
        lines=tuple(story.edited([headline, *known, *facts], edits)),
        posts=len(dossier.placements),
        authors=measure_support(dossier.placements).authors if has_authors else None,
        first_at=min(times, default=None),
        last_at=max(times, default=None),
        note=edits.notes.get(dossier.number, ""),
    )


class _Story:
    """A dossier, looked up by post and by development."""

    def __init__(self, dossier: Dossier) -> None:
        self._dossier, self._hindsight = dossier, Hindsight(dossier)
        self._placed: dict[str, Placement] = {}
        self._developments: dict[int, list[Placement]] = defaultdict(list)
        for each in dossier.placements:
            self._placed.setdefault(each.post.original.key, each)
            self._developments[each.development].append(each)
        standing = self._hindsight.standing
        reports = [each for each in standing if is_report(each.post, each.news)] or standing
        self._recent = reports[-max(int(len(reports) * RECENT_SHARE), RECENT_REPORTS) :]

    def headline(self) -> Line:
        """The best of the latest reports that still stand, since a story's most shared line is mostly its first.

        Where there is a toll, a recent account of what happened comes before them, unless it is an article's prose.
        """
        known, language = self._hindsight.known, self._dossier.language
        if known.happened and known.figures:
            words, post = known.happened
            if self._is_recent(post) and language in (None, post.lang) and not post.is_article:
                return Line(words, post.original, section=Section.HEADLINE)
        text = HeadlineWriter(language).write(self._recent)
        if not text.fit_to_print:
            text = HeadlineWriter(language).write(self._hindsight.standing)
        best = (self._hindsight.lead(text) or text).headline
        return self._corrected(Line(best.text, best.lead.original, section=Section.HEADLINE))

    def known(self, headline: Line) -> Iterator[Line]:
        """What we know now, without what the headline has just said. An early account is left to the facts."""
        said = SummarySoFar()
        said.add(headline.text, headline.post.lang, is_denial=False)
        for line in known_lines(self._hindsight.known):
            if line.label or (
                line.key != headline.key
                and self._is_recent(line.post)
                and said.add(line.text, line.post.lang, is_denial=False)
            ):
                yield line

    def facts(self, above: Sequence[Line], added: Sequence[str]) -> list[Line]:
        """The story's other lines in time order, of which only the main ones are shown."""
        lines = {each.development: Line(each.text, each.lead) for each in self._dossier.timeline}
        for placement in filter(None, map(self._placed.get, added)):  # it keeps the source that the reporter chose
            if (line := lines.get(placement.development)) is None or line.key != placement.post.original.key:
                lines[placement.development] = Line(*quote(placement))
        taken = {line.key for line in above}
        facts = [Fact(line, self._developments[number]) for number, line in lines.items() if line.key not in taken]
        chosen = main_facts([fact for fact in facts if self._may_be_chosen(fact.line)], above)
        ordered = sorted((self._corrected(fact.line) for fact in facts), key=lambda line: line.post.claimed_at)
        return [replace(line, is_shown=line.key in chosen) for line in ordered if line.correction or not line.label]

    def edited(self, lines: Sequence[Line], edits: Edits) -> Iterator[Line]:
        """The lines as the reporter left them. A dropped fact stays out when another post comes to word it."""
        quoted = {line.key for line in lines}
        dropped = {
            self._placed[key].development
            for key, is_shown in edits.lines.items()
            if not is_shown and key in self._placed and key not in quoted
        }
        for line in lines:
            is_dropped = not line.measure and self._placed[line.key].development in dropped
            yield replace(line, is_shown=edits.lines.get(line.key, line.is_shown and not is_dropped))

    def _is_recent(self, post: Post) -> bool:
        return self._placed[post.original.key].post.at >= self._recent[0].post.at

    def _may_be_chosen(self, line: Line) -> bool:
        """Whether a fact stands, and is not one more denial of a claim whose denial is shown already."""
        stands = self._hindsight.stands(Headline(line.text, line.post))
        return stands and not self._hindsight.repeats_a_denial(self._placed[line.key])

    def _corrected(self, line: Line) -> Line:
        """A line with whatever denied or updated it."""
        if self._hindsight.stands(judged := Headline(line.text, line.post)):
            return line
        fate, by = self._hindsight.revision(judged) or (None, None)
        label, of_correction = _LABELS[fate]
        return replace(line, label=label, correction=Line(*by, of_correction) if by else None, may_lead=False)
