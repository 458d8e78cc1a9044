"""Collecting: run the sources, store what they bring, and find its stories."""
