from .briefing.models import Briefing
from .collect.collector import Collector
from .collect.source_list import SourceList
from .collect.wire import Wire
from .demo import SAMPLE_DAY
from .desk import Desk, ImportReport
from .errors import InputError, QueryError, SettingsError, StoreError, WiredeskError
from .export.documents import export_briefing, export_posts, export_stories, export_summary, export_timeline
from .export.word_cloud import word_cloud
from .facts.analysis import analyze, is_report
from .facts.relations import Relation, compare
from .formats.options import ReadOptions
from .post import Author, Post
from .query import Query
from .settings import Settings
from .status import Status
from .stories.dossier import Dossier
from .stories.models import Headline, Story, Trend
from .summaries.models import Summary
from .telling.timeline import ToldLine
from .times import Period
from .upkeep import Upkeep

__all__ = [
    "SAMPLE_DAY",
    "Author",
    "Briefing",
    "Collector",
    "Desk",
    "Dossier",
    "Headline",
    "ImportReport",
    "InputError",
    "Period",
    "Post",
    "Query",
    "QueryError",
    "ReadOptions",
    "Relation",
    "Settings",
    "SettingsError",
    "SourceList",
    "Status",
    "StoreError",
    "Story",
    "Summary",
    "ToldLine",
    "Trend",
    "Upkeep",
    "Wire",
    "WiredeskError",
    "analyze",
    "compare",
    "export_briefing",
    "export_posts",
    "export_stories",
    "export_summary",
    "export_timeline",
    "is_report",
    "word_cloud",
]
