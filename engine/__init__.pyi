from .alerts.access import INVITATION_DAYS
from .alerts.coverage import Coverage, failing_subscriptions
from .alerts.destination import Destination, Place
from .alerts.newsroom import Newsroom
from .alerts.outbox import Letter
from .alerts.preferences import Pace, Preferences
from .alerts.slots import Span
from .dates import DateOrder, parse_moment
from .demo import SAMPLE_DAY
from .desk import STORY_METHODS, WHOLE_PERIOD, Desk, ImportReport
from .errors import InputError, QueryError, SettingsError, StoreError, WiredeskError
from .export.documents import (
    EXPORT_FORMATS,
    STORY_FORMATS,
    Export,
    export_posts,
    export_stories,
    export_summary,
    format_of,
)
from .export.json_lines import json_lines
from .formats.fields import web_address
from .formats.options import ReadOptions
from .formats.plain import to_plain
from .formats.rejections import Rejections
from .notices import Bulletin, Change, Correction, Credit, Downtime, Item, Line, Notice, Occasion, Outage, Recovery
from .outputs import check_destination, saving
from .paths import database_path
from .post import Author, Post
from .problems import Problem, ProblemKind
from .progress import Progress
from .provenance import is_backdated
from .query import Query, TermRole
from .reading.attention import Attention
from .reading.calendar import Chart
from .reading.clippings import Clippings, Fold, Order
from .reading.entries import Entry
from .reading.holding import UNRANKED
from .reading.lane import Lane
from .reading.marks import Remembered
from .reading.reader import Page, Reader
from .reading.scope import Scope
from .settings import Settings
from .sources.collector import Collector
from .sources.health import Gap, SourceStatus, State, Status
from .sources.wire import Wire
from .store.marks import Mark
from .stories.dossier import Dossier
from .stories.story import Headline, Story, Trend
from .summaries.cloud import CLOUD_WORDS, FONT_REMEDY, Cloud, word_cloud
from .summaries.selection import MOST_SENTENCES, SUMMARY_METHODS
from .summaries.summary import Fetched, Figure, Keyword, Point, Role, Shared, Summary, Volume
from .text.plurals import counted
from .text.tokens import one_line, readable
from .times import DAY, HOUR, Period, parse_duration, parse_slot
from .upkeep import Upkeep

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
    "Downtime",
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
    "Problem",
    "ProblemKind",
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
    "Span",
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
    "counted",
    "database_path",
    "export_posts",
    "export_stories",
    "export_summary",
    "failing_subscriptions",
    "format_of",
    "is_backdated",
    "json_lines",
    "one_line",
    "parse_duration",
    "parse_moment",
    "parse_slot",
    "readable",
    "saving",
    "to_plain",
    "web_address",
    "word_cloud",
]
