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
from engine.summaries.cloud import CLOUD_WORDS, FONT_REMEDY, Cloud, word_cloud
from engine.summaries.selection import MOST_SENTENCES, SUMMARY_METHODS
from engine.summaries.summary import Figure, Keyword, Point, Role, Shared, Summary, Volume
from engine.text.tokens import readable
from engine.times import Period, parse_moment, parse_slot
from engine.upkeep import Upkeep

__all__ = [
    "CLOUD_WORDS",
    "FONT_REMEDY",
    "MOST_SENTENCES",
    "SAMPLE_DAY",
    "STORY_METHODS",
    "SUMMARY_METHODS",
    "WHOLE_PERIOD",
    "Author",
    "Cloud",
    "Collector",
    "Desk",
    "Dossier",
    "Fetched",
    "Figure",
    "Gap",
    "Headline",
    "ImportReport",
    "InputError",
    "Keyword",
    "Period",
    "Point",
    "Post",
    "Progress",
    "Query",
    "QueryError",
    "Rejections",
    "Role",
    "Settings",
    "SettingsError",
    "Shared",
    "SourceStatus",
    "State",
    "Status",
    "StoreError",
    "Story",
    "Summary",
    "Trend",
    "Upkeep",
    "Volume",
    "Wire",
    "WiredeskError",
    "parse_moment",
    "parse_slot",
    "readable",
    "to_plain",
    "word_cloud",
]
