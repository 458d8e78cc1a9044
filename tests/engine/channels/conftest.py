import pytest

from tests.servers.mail import MailServer
from tests.servers.webhook import WebhookServer


@pytest.fixture
def hook():
    with WebhookServer() as server:
        yield server


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server
