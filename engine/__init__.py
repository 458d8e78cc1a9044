"""Wiredesk's engine: every decision about posts and stories. Front ends use only the names exported here."""

from engine.alerts.access import INVITATION_DAYS
from engine.alerts.coverage import Coverage
from engine.alerts.destination import Destination, Place
from engine.alerts.newsroom import Newsroom
from engine.alerts.notices import Bulletin, Change, Correction, Credit, Item, Line, Notice, Occasion, Outage, Recovery
from engine.alerts.outbox import Letter
from engine.alerts.preferences import Pace, Preferences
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
from engine.query import Role as TermRole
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
from engine.times import DAY, HOUR, DateOrder, Period, parse_duration, parse_moment, parse_slot
from engine.upkeep import Upkeep

__all__ = [
    "CLOUD_WORDS",
    "DAY",
    "EXPORT_FORMATS",
    "FONT_REMEDY",
    "HOUR",
    "INVITATION_DAYS",
    "MOST_SENTENCES",
    "SAMPLE_DAY",
    "STORY_FORMATS",
    "STORY_METHODS",
    "SUMMARY_METHODS",
    "WHOLE_PERIOD",
    "Author",
    "Bulletin",
    "Change",
    "Cloud",
    "Collector",
    "Correction",
    "Coverage",
    "Credit",
    "DateOrder",
    "Desk",
    "Destination",
    "Dossier",
    "Export",
    "Fetched",
    "Figure",
    "Gap",
    "Headline",
    "ImportReport",
    "InputError",
    "Item",
    "Keyword",
    "Letter",
    "Line",
    "Newsroom",
    "Notice",
    "Occasion",
    "Outage",
    "Pace",
    "Period",
    "Place",
    "Point",
    "Post",
    "Preferences",
    "Progress",
    "Query",
    "QueryError",
    "ReadOptions",
    "Recovery",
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
    "TermRole",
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
    "parse_duration",
    "parse_moment",
    "parse_slot",
    "readable",
    "to_plain",
    "word_cloud",
]
