"""The connection to the mail server."""

import ipaddress
import os
import smtplib
import ssl
from collections.abc import Callable
from contextlib import suppress

from appraisal.base.errors import Failure, InputError
from appraisal.config.settings import Mail
from appraisal.mail.addresses import mailbox
from appraisal.mail.ledger import Entry

PASSWORD = "APPRAISAL_SMTP_PASSWORD"
_TIMEOUT = 120
_IMPLICIT_TLS_PORT = 465
_SIGN_IN_FIRST = 530


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Server:
    def __init__(self, settings: Mail) -> None:
        self.settings, self.name = settings, f"{settings.host}:{settings.port}"
        self.connection: smtplib.SMTP | None = None
        if not (sender := mailbox(settings.sender)):
            raise InputError("config.yaml, `mail.sender`: write one address, like hr@example.org.")
        self.sender = sender
        if settings.security == "none" and not is_loopback(settings.host):
            raise InputError(
                "config.yaml, `mail.security`: mail goes unencrypted only to this machine. Remove "
                "the setting, to use TLS."
            )

    def deliver(self, address: str, message: bytes, handing_over: Callable[[], None]) -> Entry:
        """Calls `handing_over` at the last moment at which the message is surely undelivered."""
        try:
            try:
                code, reply = self._offer(address)
            except OSError:  # servers close a connection after so many messages
                self.close()
                code, reply = self._offer(address)
        except OSError as error:
            self.close()
            return Entry("deferred", str(error))
        if code < 300:
            handing_over()
            try:
                code, reply = self._connected().data(message)
            except smtplib.SMTPDataError as error:
                code, reply = error.smtp_code, error.smtp_error
            except OSError as error:
                self.close()
                return Entry("sending", f"the connection failed: {error}")
        said = f"{code} {reply if isinstance(reply, str) else reply.decode(errors='replace')}"
        if code == 250:
            return Entry("sent", said)
        self.close()
        return Entry(
            "refused" if 500 <= code < 600 else "deferred" if 400 <= code < 500 else "sending", said
        )

    def _offer(self, address: str) -> tuple[int, bytes | str]:
        connection = self._connected()
        code, reply = connection.mail(self.sender)
        if code >= 500:
            raise self._unusable(f"it refuses the sender: {code} {reply.decode(errors='replace')}")
        if code != 250:
            raise smtplib.SMTPSenderRefused(code, reply, self.sender)
        code, reply = connection.rcpt(address)
        if code == _SIGN_IN_FIRST:
            raise self._unusable(f"it needs a password. Set {PASSWORD}")
        return code, reply

    def _connected(self) -> smtplib.SMTP:
        if self.connection is None:
            try:
                self.connection = self._connect()
            except smtplib.SMTPAuthenticationError:
                raise self._unusable(f"it refuses `mail.username` or {PASSWORD}") from None
            except ssl.SSLCertVerificationError as error:
                hint = "For a private authority, set `mail.ca_file`"
                raise self._unusable(
                    f"its certificate fails: {error.verify_message}. {hint}"
                ) from None
            except (OSError, UnicodeError) as error:
                raise self._unusable(str(error).rstrip(".")) from None
        return self.connection

    def _connect(self) -> smtplib.SMTP:
        settings, password = self.settings, os.environ.get(PASSWORD)
        if settings.username and not password:
            raise InputError(f"`mail.username` is set, so put the password in {PASSWORD}.")
        context = ssl.create_default_context(cafile=settings.ca_file)
        implicit = settings.port == _IMPLICIT_TLS_PORT and not settings.security
        connection: smtplib.SMTP
        if implicit or settings.security == "tls":
            connection = smtplib.SMTP_SSL(
                settings.host, settings.port, timeout=_TIMEOUT, context=context
            )
        else:
            connection = smtplib.SMTP(settings.host, settings.port, timeout=_TIMEOUT)
            connection.ehlo_or_helo_if_needed()
            required = settings.security == "starttls" or not is_loopback(settings.host)
            if required or (not settings.security and connection.has_extn("starttls")):
                connection.starttls(context=context)
        connection.ehlo_or_helo_if_needed()
        if password and (settings.username or connection.has_extn("auth")):
            connection.login(settings.username or self.sender, password)
        return connection

    def _unusable(self, why: str) -> Failure:
        return Failure(
            f"The mail server {self.name} cannot be used: {why}. Check `mail` in config.yaml, and "
            "run `appraisal send` again. It goes on where it stopped."
        )

    def close(self) -> None:
        if connection := self.connection:
            self.connection = None
            with suppress(OSError):
                connection.quit()
            connection.close()
