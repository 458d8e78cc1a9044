import pytest

from engine.sources import bluesky_review, bluesky_source, jetstream_reader


@pytest.fixture
def brief_listening(monkeypatch):
    """Shorten Bluesky's waits."""
    monkeypatch.setattr(bluesky_source, "MIN_LISTEN_SECONDS", 0.3)
    monkeypatch.setattr(bluesky_source, "REVIEW_SECONDS", 0.1)
    monkeypatch.setattr(bluesky_source, "REPORT_SECONDS", 0.1)
    monkeypatch.setattr(bluesky_review, "FIRST_LOOK_SECONDS", 0.3)
    monkeypatch.setattr(jetstream_reader, "TIP_SECONDS", 0.3)
