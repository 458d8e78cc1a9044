"""Wiredesk's engine: every decision about posts and stories. Front ends use only the names exported here."""

from engine.demo import SAMPLE_DAY
from engine.desk import STORY_METHODS, WHOLE_PERIOD, Desk, ImportReport
from engine.errors import InputError, QueryError, SettingsError, StoreError, WiredeskError
from engine.formats.files import Rejections
from engine.formats.plain import to_plain
from engine.post import Author, Post
from engine.progress import Progress
from engine.query import Query
from engine.settings import Settings
from engine.sources.collector import Collector
from engine.sources.health import Fetched, Gap, SourceStatus, State, Status
from engine.sources.wire import Wire
from engine.stories.dossier import Dossier
from engine.stories.story import Headline, Story, Trend
from engine.text.tokens import readable
from engine.times import Period, parse_moment, parse_slot
from engine.upkeep import Upkeep

__all__ = [
    "SAMPLE_DAY",
    "STORY_METHODS",
    "WHOLE_PERIOD",
    "Author",
    "Collector",
    "Desk",
    "Dossier",
    "Fetched",
    "Gap",
    "Headline",
    "ImportReport",
    "InputError",
    "Period",
    "Post",
    "Progress",
    "Query",
    "QueryError",
    "Rejections",
    "Settings",
    "SettingsError",
    "SourceStatus",
    "State",
    "Status",
    "StoreError",
    "Story",
    "Trend",
    "Upkeep",
    "Wire",
    "WiredeskError",
    "parse_moment",
    "parse_slot",
    "readable",
    "to_plain",
]
