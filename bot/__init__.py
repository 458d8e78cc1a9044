"""Wiredesk on Telegram."""
