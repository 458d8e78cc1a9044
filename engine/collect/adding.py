"""Add sources: tell what the user means, try it at once, and keep what is worth polling."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from sqlite_utils import Database

from engine.checked import Checked, Verdict
from engine.collect.check import run_trials, source_trials
from engine.collect.in_use import put_in_use, removed_defaults, sources_in_use
from engine.errors import InputError
from engine.formats.feed_lists import listed_feeds
from engine.language_choice import desk_edition, store_edition
from engine.settings import Settings
from engine.sources import presets
from engine.sources.base import SourceError
from engine.sources.discovery import FeedList, Found, discover, feed_list, is_web_address, with_web_scheme
from engine.sources.edition import Edition
from engine.sources.http import MAX_REPLY_BYTES, new_pool
from engine.sources.registry import ADDED, NamedSource, name_sources, preset_origin, some_sources, terms_of
from engine.sources.trial import failure
from engine.status import State
from engine.store.thread import DatabaseThread
from engine.text.display import counted, one_line

DISCOVERY_SECONDS = 15.0  # for an address and all that is tried on its site

_HOST_FIRST = re.compile(r"([\w-]+(\.[\w-]+)+|localhost)(:[0-9]+)?([/?]\S*)?")
_FILE_NAME = re.compile(r"[^/]*\.(opml|xml|txt|toml|db|json|csv)", re.IGNORECASE)
_ACCOUNT = re.compile(r"@[\w.@-]+|[\w.-]+@[\w.-]+")


@dataclass
class Addition:
    """What came of adding something."""

    added: list[NamedSource] = field(default_factory=list)
    known: list[NamedSource] = field(default_factory=list)  # they were in use already
    trials: list[Checked] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """The outcome, in a few sentences."""
        sentences = [f"Added {some_sources(self.added) if self.added else 'nothing'}."]
        if self.known:
            sentences.append(f"{some_sources(self.known)} {'was' if len(self.known) == 1 else 'were'} in use already.")
        failed = [trial for trial in self.trials if trial.verdict is Verdict.FAILED]
        if kept := sum(trial.may_pass for trial in failed):
            sentences.append(f"{counted(kept, 'source')} did not answer, and will be tried again.")
        if left_out := len(failed) - kept:
            sentences.append(f"Left out {counted(left_out, 'source')} that cannot be used.")
        return " ".join([*sentences, *self.remarks, *terms_of(self.added)])


async def add(path: Path, settings: Settings, what: str, *, files: bool) -> Addition:
    async with DatabaseThread.plain(path) as db, new_pool() as pool:
        return await _Adder(settings, pool, db).add(what.strip().strip("<>\"'"), files)


class _Adder:
    """No mistake is told with the address in it, since that may hold a key."""

    def __init__(self, settings: Settings, pool: httpx.AsyncClient, db: DatabaseThread[Database]) -> None:
        self._settings, self._pool, self._db = settings, pool, db

    async def add(self, what: str, files: bool) -> Addition:
        for default in await self._db.run(lambda db: removed_defaults(self._settings, db)):
            if what.lower() in (default.name, default.settings.kind, default.settings.place, default.settings.address):
                return await self._add_all([default])
        if edition := _edition(what):
            return await self._add_preset(edition)
        if files and "://" not in what and (file := _file(what)):
            return await self._add_list(_read_list(file), f"list {one_line(file.name)}")
        if "://" in what:
            return await self._add_address(with_web_scheme(what))
        if _HOST_FIRST.fullmatch(what) and not _FILE_NAME.fullmatch(what):
            return await self._add_address(f"https://{what}")
        if _ACCOUNT.fullmatch(what):
            raise InputError(f"That is an account, and no source; watch from:{what.lstrip('@')} to follow it.")
        wanted = (
            f"give the address of a feed, a site or a Mastodon server, or a preset ({', '.join(presets.languages())})"
        )
        if files:
            raise InputError(f"That is no web address, preset or file; {wanted}, or the path of an OPML list.")
        raise InputError(f"That is no web address or preset, and no file is read from here; {wanted}.")

    async def _add_preset(self, asked: Edition) -> Addition:
        """A preset gives the desk its language, unless it has one."""
        before = await self._db.run(lambda db: desk_edition(self._settings, db))
        edition = Edition(asked.language, asked.country or (before and before.country))
        if not (preset := presets.preset_for(edition)):
            known = ", ".join(presets.languages())
            raise InputError(f"There is no preset for '{asked}'; use one of {known}, or add its outlets by address.")
        addition = await self._add_all(name_sources(presets.preset_sources(preset), preset_origin(preset)))
        if asked.country and asked != preset:
            addition.remarks.append(f"There is no preset {asked}, so that was {preset}.")
        if not before and (addition.added or addition.known):
            await self._db.run(store_edition, edition)
            addition.remarks.append(
                f"Stories are now headed in {presets.language_name(preset.language)} where they can be."
            )
        elif before and before.language != preset.language:
            addition.remarks.append(f"The desk's language is still {presets.language_name(before.language)}.")
        return addition

    async def _add_address(self, address: str) -> Addition:
        if not is_web_address(address):
            raise InputError("That is no web address; begin it with https://.")
        if known := [s for s in await self._in_use() if s.settings.address.rstrip("/") == address.rstrip("/")]:
            return Addition(known=known)
        host = str(urlsplit(address).hostname)
        if isinstance(found := await self._discover(address, host), FeedList):
            return await self._add_list(found, f"list {host}")
        [named] = name_sources([found.settings], ADDED)
        if found.seen:
            trial = Checked(named.name, Verdict.OK, found.seen)
        else:
            [trial] = await run_trials(source_trials([named], self._pool, self._db))
        if trial.verdict is Verdict.FAILED:
            raise InputError(f"Cannot add {trial}")
        return await self._keep([named], [trial])

    async def _discover(self, address: str, host: str) -> Found | FeedList:
        try:
            async with asyncio.timeout(DISCOVERY_SECONDS):
                return await discover(self._pool, address)
        except TimeoutError:
            problem = SourceError(State.UNREACHABLE, f"it did not answer within {DISCOVERY_SECONDS:g} s")
        except SourceError as error:
            problem = error
        raise InputError(f"Cannot add {failure(host, problem)}")

    async def _add_list(self, listed: FeedList, origin: str) -> Addition:
        addition = await self._add_all(name_sources(listed.sources, origin))
        addition.trials += listed.unusable
        return addition

    async def _add_all(self, listed: list[NamedSource]) -> Addition:
        """Add those that work, and those that may only be down for now."""
        in_use = {source.id for source in await self._in_use()}
        new = [source for source in listed if source.id not in in_use]
        trials = dict(zip((s.id for s in new), await run_trials(source_trials(new, self._pool, self._db)), strict=True))
        refused = {key for key, trial in trials.items() if trial.verdict is Verdict.FAILED and not trial.may_pass}
        return await self._keep([source for source in listed if source.id not in refused], list(trials.values()))

    async def _keep(self, listed: list[NamedSource], trials: list[Checked]) -> Addition:
        before, wanted = {source.id for source in await self._in_use()}, {source.id for source in listed}
        await self._db.run(put_in_use, self._settings, listed)
        kept = [source for source in await self._in_use() if source.id in wanted]
        return Addition([s for s in kept if s.id not in before], [s for s in kept if s.id in before], trials)

    async def _in_use(self) -> list[NamedSource]:
        return await self._db.run(lambda db: sources_in_use(self._settings, db))


def _edition(what: str) -> Edition | None:
    try:
        return presets.read_edition(what)
    except InputError:
        return None


def _file(what: str) -> Path | None:
    with suppress(OSError, RuntimeError):  # too long for a path, or in the home of nobody
        if (file := Path(what).expanduser()).is_file():
            return file
    return None


def _read_list(file: Path) -> FeedList:
    try:
        if file.stat().st_size > MAX_REPLY_BYTES:
            raise InputError(f"{file} is larger than {MAX_REPLY_BYTES // 1_000_000} MB; give an OPML list of feeds.")
        listed = listed_feeds(file.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Give the path of an OPML list.") from None
    if listed is None:
        raise InputError(
            f"{file} is not an OPML list; export one from your feed reader, or `wiredesk import` its posts."
        )
    return feed_list(listed, from_public_host=None)
