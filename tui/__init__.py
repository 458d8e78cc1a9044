"""Wiredesk in the terminal."""
