"""An SMTP server that keeps what it is sent."""

import asyncio
import email
import email.policy
import socket

from aiosmtpd.controller import Controller


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


class MailServer:
    """Use in a `with` block. It knows no recipient called nobody."""

    def __init__(self):
        self.mails, self.recipients = [], []
        self.answers = True  # if not, a mail is taken and the sender is left waiting
        self._controller = Controller(self, hostname="127.0.0.1", port=free_port(), server_hostname="town.example")

    def address(self, to="editor@town.example"):
        return f"mailto://127.0.0.1:{self._controller.port}?from=desk@town.example&to={to}"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.recipients += envelope.rcpt_tos
        if not self.answers:
            await asyncio.sleep(3600)
        return "250 OK"
