"""When a reader last looked."""

from datetime import datetime

from engine.times import to_datetime

AWAY = 600  # seconds without a key or click, after which the reader is taken to have been elsewhere


class Attention:
    def __init__(self, last_active: float | None, now: float) -> None:
        """`last_active` is from the run before, if there was one."""
        self._before_absence = last_active
        self.last_active = now

    def touch(self, now: float) -> None:
        if self.is_away(now):
            self._before_absence = self.last_active
        self.last_active = now

    def is_away(self, now: float) -> bool:
        return now - self.last_active > AWAY

    @property
    def last_looked(self) -> datetime | None:
        """When the reader last left: by quitting, or by doing nothing for a while."""
        return None if self._before_absence is None else to_datetime(self._before_absence)
