"""Briefings, stories, summaries and posts as files that other programs open. In every format, post text stays text."""
