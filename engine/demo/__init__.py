"""A day of posts to try Wiredesk on. Every place, person, account and event in it is invented."""

from pathlib import Path

SAMPLE_DAY = Path(__file__).with_name("sample_day.jsonl")
