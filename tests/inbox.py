"""A real SMTP server on loopback, which keeps what it is sent."""

import email
import email.policy
import socket
from contextlib import contextmanager

from aiosmtpd.controller import Controller


class Inbox:
    def __init__(self):
        self.messages = []
        self.replies = {}  # by address, what to answer in turn before accepting
        self.hang_up_on = None
        self.refusal = lambda: None  # what to answer to any address
        self.connections = 0

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.connections += 1
        return responses

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self.refusal():
            return refusal
        if self.replies.get(address):
            return self.replies[address].pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (address,) = envelope.rcpt_tos
        self.messages.append(
            (address, email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        )
        if address == self.hang_up_on:
            server.transport.abort()
        return "250 OK"

    @property
    def recipients(self):
        return [address for address, _ in self.messages]

    def attachments(self):
        """Each with its recipient's address."""
        parts = ((to, part) for to, each in self.messages for part in each.iter_attachments())
        return [(to, part.get_content()) for to, part in parts]

    def attachment(self, index):
        (part,) = self.messages[index][1].iter_attachments()
        return part.get_content()


@contextmanager
def mail_server(project, mail=None, **options):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server = Controller(inbox := Inbox(), "127.0.0.1", port, ready_timeout=60, **options)
    server.start()
    inbox.port = port
    project.configure(
        mail={"host": "127.0.0.1", "port": port, "sender": "HR <hr@example.org>", **(mail or {})}
    )
    try:
        yield inbox
    finally:
        server.stop()
