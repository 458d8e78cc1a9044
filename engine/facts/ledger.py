"""Each story's facts so far, and the verdict on every post: whether it is new, repeats, updates or denies one."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from engine.facts.analysis import Analysis, TextFeatures, is_report
from engine.facts.claims import Claim, ClaimKey, claim_of
from engine.facts.corrections import Change, could_revise, find_change, is_credible_denial, may_revise, subject_share
from engine.facts.counts import TOLLS
from engine.facts.novelty import gives_old_toll
from engine.facts.repeats import DISTINCTIVE_TERMS, SAME_WORDS, find_repeat
from engine.facts.sameness import SAME_SUBJECT
from engine.facts.standing import WITNESSES, Standing, can_overturn, joint_standing, standing_of
from engine.facts.subjects import background_of
from engine.facts.support import is_stale_repost
from engine.placements import UNCONTESTED, Placement, Verdict
from engine.post import Post

# These bounds keep the cost of a post the same in a small story and a great one.
CLAIMS_PER_STORY = 40  # that a post can be found to repeat
REPORTS_PER_STORY = 200  # that it can be found to revise
MIN_NEWS_FOR_A_CLAIM = 0.3  # chatter would crowd a story's facts out of its memory


class Fact(Struct, array_like=True, gc=False):
    """One development of a story."""

    story: int
    last_seen: float
    size: int = 0
    verdict: Verdict = UNCONTESTED


class _Report(Struct, array_like=True, gc=False):
    """The first report of a fact, and the sources that have stated that fact."""

    key: ClaimKey
    text: str
    at: float
    news: float
    standing: Standing
    writers: tuple[str, ...]

    @property
    def claim(self) -> Claim:
        return claim_of(self.text, self.key.lang)

    def can_deny(self, earlier: "_Report") -> bool:
        return is_credible_denial(self.claim, earlier.claim, self.news, len(self.writers), self.standing)


Neighbours = Callable[[TextFeatures], Iterable[int]]  # the stories most like a text


class Ledger(Struct):
    """The facts of every live story, as plain data. Each is kept by the number of its development."""

    facts: dict[int, Fact] = {}
    claims: dict[int, dict[int, ClaimKey]] = {}  # by story, the least recently repeated first
    reports: dict[int, dict[int, _Report]] = {}  # by story, the oldest first

    def enter(
        self, story: int, post: Post, analysis: Analysis, new_id: int, neighbours: Neighbours
    ) -> tuple[int, bool]:
        """Judge words not seen before. Returns their development, and whether they are nearly a copy."""
        said, claims = analysis.features, self.claims.setdefault(story, {})
        place, share = find_repeat(said, claims.values()) or (0, 0.0)
        if share:
            development = list(claims)[place]
            claims[development] = claims.pop(development)
        else:
            self.facts[development := new_id] = Fact(story, post.at)
            self._keep_claim(story, development, analysis)
        is_copy = (
            len(said.vector) >= DISTINCTIVE_TERMS and share >= SAME_WORDS and claims[development].lang == said.lang
        )
        report = self._credit(story, development, post, analysis, is_copy and not post.is_repost)
        if report and report.standing and may_revise(report.key):
            self._judge(story, development, post, said, neighbours)
        return development, is_copy

    def restore(self, story: int, placement: Placement, said: TextFeatures | None) -> None:
        """Learn a stored verdict again. `said` is given for words not seen before."""
        post, development = placement.post, placement.development
        is_first = development not in self.facts
        fact = self.facts.setdefault(development, Fact(story, post.at))
        fact.last_seen, fact.size = post.at, placement.earlier + 1
        if placement.verdict != fact.verdict:
            self._record(fact, placement.verdict)
        if said:
            if is_first:
                self._keep_claim(story, development, Analysis(said, placement.news))
            self._credit(
                story, development, post, Analysis(said, placement.news), placement.echo and not post.is_repost
            )

    def merge(self, keeper: int, other: int) -> None:
        claims = self.claims.pop(other, {}) | self.claims.get(keeper, {})
        self.claims[keeper] = dict(list(claims.items())[-CLAIMS_PER_STORY:])
        if reports := self.reports.pop(other, None):
            self.reports.setdefault(keeper, {}).update(reports)

    def forget(self, gone: Iterable[int], current_id: Callable[[int], int], ended: Iterable[int]) -> None:
        """Drop some facts, and all that is kept for stories that have ended."""
        for development in gone:
            story = current_id(self.facts.pop(development).story)
            self.claims.get(story, {}).pop(development, None)
            self.reports.get(story, {}).pop(development, None)
        for story in ended:
            self.claims.pop(story, None)
            self.reports.pop(story, None)

    def _keep_claim(self, story: int, development: int, analysis: Analysis) -> None:
        claims = self.claims.setdefault(story, {})
        if analysis.news >= MIN_NEWS_FOR_A_CLAIM or not claims:
            claims[development] = ClaimKey.of(analysis.features)
            if len(claims) > CLAIMS_PER_STORY:
                del claims[next(iter(claims))]

    def _credit(self, story: int, development: int, post: Post, analysis: Analysis, is_copy: bool) -> _Report | None:
        """Count a post's writer among a fact's sources. Returns the fact's report if it is new or now stands higher.

        Whoever copies a report lends it their standing, but is no further witness.
        """
        said, news = analysis.features, analysis.news
        if not is_report(post, news) or is_stale_repost(post):
            return None
        reports, standing = self.reports.setdefault(story, {}), standing_of(post, said.cues)
        writer = post.voice
        if (report := reports.get(development)) is None:
            if len(reports) >= REPORTS_PER_STORY:
                weakest = sorted(reports, key=lambda each: reports[each].standing)[: len(reports) // 4]
                reports = self.reports[story] = {key: each for key, each in reports.items() if key not in weakest}
            key = self.claims[story].get(development) if not self.facts[development].size else None
            report = reports[development] = _Report(
                key or ClaimKey.of(said), post.gist, post.original.claimed_at, news, standing, (writer,)
            )
            return report
        fact = self.facts[development]
        if fact.verdict.is_overtaken and standing >= Standing.STRONG and not said.figures:
            fact.verdict = replace(fact.verdict, is_overtaken=False)  # what was denied is said again, with authority
        if not is_copy and writer not in report.writers and len(report.writers) < WITNESSES:
            report.writers += (writer,)
        before = report.standing
        report.standing = max(before, joint_standing((each, standing) for each in report.writers))
        return report if report.standing > before else None

    def _judge(self, story: int, development: int, post: Post, said: TextFeatures, neighbours: Neighbours) -> None:
        """Find the facts that a report denies or updates, or else that it is itself behind the news."""
        is_strong = standing_of(post, said.cues) >= Standing.STRONG
        if post.original.is_reply and not is_strong:  # anyone can contradict in a reply
            return
        fact, report = self.facts[development], self.reports[story][development]
        revised: dict[Change, list[int]] = {Change.DENIED: [], Change.FIGURE: []}
        for number, earlier, change in self._changes(story, report, neighbours(said)):
            is_lower = change is Change.FIGURE and gives_old_toll(report.claim, earlier.claim)
            # People go on writing an old figure, and their number does not make it true.
            if is_lower and (not is_strong or self._has_overtaken_toll(story, report)):
                if can_overturn(earlier.standing, report.standing) and not self.facts[number].verdict.is_overtaken:
                    fact.verdict = Verdict(is_overtaken=True)
                    return
            elif can_overturn(report.standing, earlier.standing):
                revised[change].append(number)
        if any(revised.values()) and not fact.verdict.is_overtaken:
            self._record(fact, Verdict(tuple(revised[Change.DENIED]), tuple(revised[Change.FIGURE])))

    def _changes(self, story: int, report: _Report, neighbours: Iterable[int]) -> Iterator[tuple[int, _Report, Change]]:
        """The earlier reports whose words a report denies or updates, each with its development."""
        is_open, own = could_revise(report.key, report.claim), self.reports[story]
        background = cache(lambda: background_of([each.key.terms for each in own.values()]))
        for place in dict.fromkeys([story, *neighbours]):
            for number, earlier in self.reports.get(place, {}).items():
                if earlier.at > report.at or earlier is report or not is_open(earlier.key):
                    continue
                if place != story and subject_share(earlier.claim, report.claim) < SAME_SUBJECT:
                    continue
                change = find_change(report.claim, earlier.claim, background())
                if change and (change is Change.FIGURE or report.can_deny(earlier)):
                    yield number, earlier, change

    def _has_overtaken_toll(self, story: int, report: _Report) -> bool:
        """Whether a report gives the very toll of one that has been overtaken."""
        tolls = {count for count in report.claim.counts.items() if count[0] in TOLLS}
        overtaken = (old for number, old in self.reports[story].items() if self.facts[number].verdict.is_overtaken)
        return any(not tolls.isdisjoint(old.claim.counts.items()) for old in overtaken)

    def _record(self, fact: Fact, verdict: Verdict) -> None:
        fact.verdict = verdict
        for earlier in filter(None, map(self.facts.get, verdict.revises)):
            earlier.verdict = replace(earlier.verdict, is_overtaken=True)
