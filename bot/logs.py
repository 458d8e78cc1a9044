"""The log. Every address that the bot calls holds its token, so nothing is written without being searched for it."""

import logging
import sys
import threading
import warnings

from telegram.error import TelegramError
from telegram.warnings import PTBDeprecationWarning

from engine.text.tokens import readable

log = logging.getLogger("wiredesk.bot")


class Redacting(logging.Formatter):
    """Formats log lines without the token."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(message)s", "%H:%M:%S")
        self._secret = token.partition(":")[2]  # the colon may be percent-encoded, and the rest is the bot's public id

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and isinstance(error := record.exc_info[1], TelegramError):  # no bug, so no traceback
            record = logging.makeLogRecord({"msg": f"{record.getMessage()} {error}"})
        return readable(super().format(record)).replace(self._secret, "<token>")


def start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(token))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("wiredesk").setLevel(logging.INFO)
    logging.getLogger("telegram.request").setLevel(logging.CRITICAL)  # it prints every error page, and raises as well
    logging.captureWarnings(True)
    warnings.simplefilter("ignore", PTBDeprecationWarning)
    sys.excepthook = lambda _, error, __: log.critical("The bot has stopped.", exc_info=error)
    threading.excepthook = lambda failure: log.critical("A thread has stopped.", exc_info=failure.exc_value)
