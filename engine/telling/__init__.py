"""Decide what a reader is told, and when. It needs no database, so the bot and `wiredesk timeline` share all of it."""
