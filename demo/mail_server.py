"""A mail server on loopback that delivers nothing, for the demo and the tests."""

import base64
import email
import email.policy
import logging
import socket
import ssl
from collections.abc import Callable, Container
from email.message import EmailMessage
from typing import Any

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

HOST = "127.0.0.1"

logging.getLogger("mail.log").setLevel(logging.CRITICAL)  # aiosmtpd warns of its own old names at every login


class MailServer:
    """`with MailServer("starttls", authority) as server`; also "tls", or "none", which needs no authority.

    Once `passwords` or `tokens` holds anything, it takes mail only after a login.
    """

    def __init__(self, encryption: str = "none", authority: trustme.CA | None = None, name: str = HOST) -> None:
        self.messages: list[EmailMessage] = []
        self.on_message: Callable[[EmailMessage], None] = lambda message: None
        self.greetings: list[str] = []
        self.logins: list[tuple[str, str]] = []  # each try: the user, and the password or token
        self.passwords: dict[str, str] = {}  # by user
        self.tokens: dict[str, Container[str]] = {}  # by user
        self.mechanisms = {"PLAIN", "LOGIN", "XOAUTH2"}
        # Answers to give in place of the usual ones.
        self.refuse: dict[str, str] = {}  # by recipient
        self.refuse_login = self.refuse_sender = self.refuse_text = ""

        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        if authority:
            authority.issue_cert(name).configure_cert(context)
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.encryption = encryption
        self._controller = Controller(
            self,
            hostname=HOST,
            port=self.port,
            server_hostname="localhost",
            ready_timeout=30,
            ssl_context=context if encryption == "tls" else None,
            tls_context=context if encryption == "starttls" else None,
            auth_require_tls=encryption == "starttls",
            authenticator=self._check_password,
        )

    def start(self) -> "MailServer":
        self._controller.start()
        return self

    def __enter__(self) -> "MailServer":
        return self.start()

    def __exit__(self, *_: object) -> None:
        self._controller.stop()

    # aiosmtpd finds the methods below by their names.

    async def handle_EHLO(self, server: Any, session: Any, envelope: Any, name: str, lines: list[str]) -> list[str]:
        session.host_name = name
        self.greetings.append(name)
        return [f"250-AUTH {' '.join(sorted(self.mechanisms))}" if "AUTH" in line else line for line in lines]

    async def auth_XOAUTH2(self, server: Any, arguments: list[str]) -> AuthResult:
        user, bearer, *_ = base64.b64decode(arguments[1]).decode().split("\1")
        user, token = user.removeprefix("user="), bearer.removeprefix("auth=Bearer ")
        accepted = token in self.tokens.get(user, ())
        if not accepted:
            await server.challenge_auth('{"status":"401"}')  # as Google does
        return self._verdict(user, token, accepted)

    async def handle_MAIL(self, server: Any, session: Any, envelope: Any, address: str, options: Any) -> str:
        if (self.passwords or self.tokens) and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if self.refuse_sender:
            return self.refuse_sender
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server: Any, session: Any, envelope: Any, address: str, options: Any) -> str:
        if address in self.refuse:
            return self.refuse[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        if self.refuse_text:
            return self.refuse_text
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.on_message(self.messages[-1])
        return "250 OK"

    def _check_password(self, server: Any, session: Any, envelope: Any, mechanism: str, given: Any) -> AuthResult:
        user, password = given.login.decode(), given.password.decode()
        return self._verdict(user, password, self.passwords.get(user) == password)

    def _verdict(self, user: str, secret: str, accepted: bool) -> AuthResult:
        self.logins.append((user, secret))
        return AuthResult(success=accepted and not self.refuse_login, handled=False, message=self.refuse_login or None)
