"""Briefings: a few stories for a colleague, each with its headline, what we know now and its main facts in order."""
