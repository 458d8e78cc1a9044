"""Why a send failed, and whether it may have arrived all the same.

Apprise answers only yes or no, and logs the rest along with the address. So its log is read here, and goes no further.
"""

import logging
import re
import smtplib
import socket
import ssl
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

_HTTP_STATUS = re.compile(r"error=([1-5]\d\d)\b")
_BAD_MESSAGE = (400, 413, 422)


class Outcome(Enum):
    """What became of a message that was not simply taken."""

    NOT_SENT = auto()
    REFUSED = auto()  # the fault may be this message's own
    IN_DOUBT = auto()
    PARTLY_SENT = auto()  # some of the address's recipients have it


class Failure(NamedTuple):
    """A send that failed."""

    outcome: Outcome
    reason: str  # a clause in our own words, since a service's may repeat the address


NO_ANSWER = Failure(Outcome.IN_DOUBT, "it has not answered, so the message may not have arrived; check that it is up")


@dataclass
class Seen:
    """What Apprise logged during one call, and the errors that it was handling as it did."""

    lines: list[str] = field(default_factory=list)
    errors: list[BaseException] = field(default_factory=list)

    def failure(self, *, has_several_recipients: bool) -> Failure:
        taken = has_several_recipients and any(line.startswith("Sent ") for line in self.lines)
        if taken or any(line.startswith("SMTP recipient") for line in self.lines):
            return Failure(Outcome.PARTLY_SENT, "a message reached only some of its recipients; check them in its url")
        if statuses := _HTTP_STATUS.findall("\n".join(self.lines)):
            return _of_status(int(statuses[-1]))
        if self.errors:
            return _of_error(self.errors[-1])
        return Failure(Outcome.NOT_SENT, "it did not take the message; check its url in the settings")


_seen: ContextVar[Seen | None] = ContextVar("seen", default=None)


class _Watcher(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if seen := _seen.get():
            if record.levelno >= logging.INFO:  # the lower ones quote the message
                seen.lines.append(record.getMessage())
            if isinstance(error := sys.exception(), OSError):
                seen.errors.append(error)


_WATCHER = _Watcher()


@contextmanager
def watching_apprise() -> Iterator[Seen]:
    """Gather what Apprise logs on this thread."""
    apprise = logging.getLogger("apprise")
    apprise.propagate = False
    apprise.setLevel(logging.DEBUG)
    apprise.addHandler(_WATCHER)
    logging.getLogger("urllib3").propagate = False  # its warnings name the address too
    token = _seen.set(seen := Seen())
    try:
        yield seen
    finally:
        _seen.reset(token)


def _of_status(status: int) -> Failure:
    if status in _BAD_MESSAGE:
        return Failure(Outcome.REFUSED, f"it refuses the message (HTTP {status}); check its url in the settings")
    if status == 429:
        return Failure(Outcome.NOT_SENT, "it asks for fewer messages (HTTP 429); wait a little")
    if status >= 500:
        return Failure(Outcome.NOT_SENT, f"its server is failing (HTTP {status}); wait for it, or ask whoever runs it")
    return Failure(Outcome.NOT_SENT, f"it refuses the address (HTTP {status}); check its url in the settings")


def _of_error(error: BaseException) -> Failure:
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return Failure(Outcome.NOT_SENT, "its mail server refuses the login; check the name and password in its url")
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return Failure(Outcome.NOT_SENT, "its mail server refuses the recipient; check its url in the settings")
    if isinstance(error, smtplib.SMTPResponseException):
        is_refused = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        reason = f"its mail server did not take the message (SMTP {error.smtp_code}); ask whoever runs it"
        return Failure(Outcome.REFUSED if is_refused else Outcome.NOT_SENT, reason)
    causes = list(_causes(error))
    steps = {frame.f_code.co_qualname for cause in causes for frame, _ in traceback.walk_tb(cause.__traceback__)}
    if steps & {"HTTPConnection.getresponse", "Response.content", "SMTP.data"}:  # the message had left by then
        return NO_ANSWER
    for kind, reason in (
        (ssl.SSLError, "no secure connection to it can be made; check its certificate and its port"),
        (socket.gaierror, "its host's name is not found; check the network, and its url in the settings"),
        (ConnectionRefusedError, "it refuses connections; check that it is running, and its url in the settings"),
        (OSError, "it cannot be reached; check the network, and its url in the settings"),
    ):
        if any(isinstance(cause, kind) for cause in causes):
            return Failure(Outcome.NOT_SENT, reason)
    return Failure(Outcome.IN_DOUBT, f"sending stopped on an unforeseen error ({type(error).__name__})")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__
