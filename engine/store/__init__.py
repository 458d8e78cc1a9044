"""SQLite through sqlite-utils. All SQL is in this package."""
