"""An invented day of posts, to try Wiredesk on."""

from pathlib import Path

SAMPLE_DAY = Path(__file__).with_name("sample_day.jsonl")
