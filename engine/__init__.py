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
from engine.stories.story import Headline, Story, Trend
from engine.text.tokens import readable
from engine.times import Period, parse_moment, parse_slot

__all__ = [
    "SAMPLE_DAY",
    "STORY_METHODS",
    "WHOLE_PERIOD",
    "Author",
    "Desk",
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
    "StoreError",
    "Story",
    "Trend",
    "WiredeskError",
    "parse_moment",
    "parse_slot",
    "readable",
    "to_plain",
]
