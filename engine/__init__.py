"""Wiredesk's engine: every decision about posts and stories. Front ends use only the names exported here."""

from engine.demo import SAMPLE_DAY
from engine.desk import STORY_METHODS, WHOLE_PERIOD, Desk, ImportReport
from engine.errors import InputError, QueryError, SettingsError, StoreError, WiredeskError
from engine.export.documents import (
    EXPORT_FORMATS,
    STORY_FORMATS,
    Export,
    check_destination,
    export_posts,
    export_stories,
    export_summary,
    format_of,
)
from engine.export.json_lines import json_lines
from engine.formats.options import ReadOptions
from engine.formats.plain import to_plain
from engine.formats.rejections import Rejections
from engine.post import Author, Post
from engine.progress import Progress
from engine.query import Query
from engine.settings import Settings
from engine.sources.collector import Collector
from engine.sources.health import Gap, SourceStatus, State, Status
from engine.sources.wire import Wire
from engine.stories.dossier import Dossier
from engine.stories.story import Headline, Story, Trend
from engine.summaries.cloud import CLOUD_WORDS, FONT_REMEDY, Cloud, word_cloud
from engine.summaries.selection import MOST_SENTENCES, SUMMARY_METHODS
from engine.summaries.summary import Fetched, Figure, Keyword, Point, Role, Shared, Summary, Volume
from engine.text.tokens import readable
from engine.times import DateOrder, Period, parse_moment, parse_slot
from engine.upkeep import Upkeep

__all__ = [
    "CLOUD_WORDS",
    "EXPORT_FORMATS",
    "FONT_REMEDY",
    "MOST_SENTENCES",
    "SAMPLE_DAY",
    "STORY_FORMATS",
    "STORY_METHODS",
    "SUMMARY_METHODS",
    "WHOLE_PERIOD",
    "Author",
    "Cloud",
    "Collector",
    "DateOrder",
    "Desk",
    "Dossier",
    "Export",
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
    "ReadOptions",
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
    "check_destination",
    "export_posts",
    "export_stories",
    "export_summary",
    "format_of",
    "json_lines",
    "parse_moment",
    "parse_slot",
    "readable",
    "to_plain",
    "word_cloud",
]
