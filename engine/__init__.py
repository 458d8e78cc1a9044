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
from engine.formats.fields import address as web_address
from engine.formats.options import ReadOptions
from engine.formats.plain import to_plain
from engine.formats.rejections import Rejections
from engine.post import Author, Post
from engine.progress import Progress
from engine.query import Query
from engine.query import Role as TermRole
from engine.reading.attention import Attention
from engine.reading.calendar import Chart
from engine.reading.clippings import Clippings, Fold, Order
from engine.reading.entries import Entry
from engine.reading.holding import UNRANKED
from engine.reading.lane import Lane
from engine.reading.marks import Mark, Remembered
from engine.reading.provenance import is_backdated
from engine.reading.reader import Page, Reader
from engine.reading.scope import Scope
from engine.settings import Settings, database_path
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
    "UNRANKED",
    "WHOLE_PERIOD",
    "Attention",
    "Author",
    "Bulletin",
    "Change",
    "Chart",
    "Clippings",
    "Cloud",
    "Collector",
    "Correction",
    "Coverage",
    "Credit",
    "DateOrder",
    "Desk",
    "Destination",
    "Dossier",
    "Entry",
    "Export",
    "Fetched",
    "Figure",
    "Fold",
    "Gap",
    "Headline",
    "ImportReport",
    "InputError",
    "Item",
    "Keyword",
    "Lane",
    "Letter",
    "Line",
    "Mark",
    "Newsroom",
    "Notice",
    "Occasion",
    "Order",
    "Outage",
    "Pace",
    "Page",
    "Period",
    "Place",
    "Point",
    "Post",
    "Preferences",
    "Progress",
    "Query",
    "QueryError",
    "ReadOptions",
    "Reader",
    "Recovery",
    "Rejections",
    "Remembered",
    "Role",
    "Scope",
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
    "database_path",
    "export_posts",
    "export_stories",
    "export_summary",
    "format_of",
    "is_backdated",
    "json_lines",
    "parse_duration",
    "parse_moment",
    "parse_slot",
    "readable",
    "to_plain",
    "web_address",
    "word_cloud",
]
