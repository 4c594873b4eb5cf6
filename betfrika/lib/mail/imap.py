"""Reading the mailbox's folders, in a way that changes nothing in them."""

import contextlib
import logging
import re
import socket
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import oauth, trouble
from betfrika.lib.mail.account import TIMEOUT_SECONDS, TLS, Account
from betfrika.lib.mail.trouble import Cause, Trouble

logger = logging.getLogger(__name__)

PASSING_REFUSALS = ("[UNAVAILABLE]", "[INUSE]", "[LIMIT]", "socket error")  # RFC 5530's codes, and imaplib's words
LONGEST_SESSION_SECONDS = 600
BATCH = 200
# Where a reply may be before we see it: filters take it for spam, and staff tidy up. Gmail archives under "All".
FOLDER_USES = {b"\\junk", b"\\archive", b"\\all", b"\\trash"}  # RFC 6154
# For servers that do not say what a folder is for.
FOLDER_NAMES = {"junk", "junk email", "junk e-mail", "spam", "archive", "archives", "archiv", "archief", "trash"}


@dataclass(frozen=True)
class Arrival:
    uid: int
    at: datetime
    size: int  # in bytes


@dataclass(frozen=True)
class Folder:
    """The one that is open. Its methods raise Trouble."""

    client: IMAPClient
    name: str
    uid_validity: int
    next_uid: int | None

    def has_given_out(self, uid: int) -> bool:
        """If not, the folder was made anew, though its server kept the UIDVALIDITY."""
        return self.next_uid is None or uid < self.next_uid

    def arrivals(self, after_uid: int, since: datetime) -> Iterator[Arrival]:
        """In order. A server compares whole days in its own time zone, so some may be older than `since`."""
        with _explained(Cause.BUSY):
            found = self.client.search(["UID", f"{after_uid + 1}:*", "SINCE", since.date() - timedelta(days=1)])
        uids = sorted(uid for uid in found if uid > after_uid)  # "*" is the last message, even if its UID is lower
        for start in range(0, len(uids), BATCH):
            with _explained(Cause.BUSY):
                batch = self.client.fetch(uids[start : start + BATCH], ["INTERNALDATE", "RFC822.SIZE"])
            for uid, facts in sorted(batch.items()):
                yield Arrival(uid, facts.get(b"INTERNALDATE") or timezone.now(), facts.get(b"RFC822.SIZE", 0))

    def fetch(self, uid: int, headers_only: bool) -> bytes | None:
        """None if it is no longer there."""
        section = "[HEADER]" if headers_only else "[]"
        with _explained(Cause.BUSY):
            found = self.client.fetch([uid], [f"BODY.PEEK{section}"])
        return found.get(uid, {}).get(f"BODY{section}".encode())


@contextlib.contextmanager
def inbox(account: Account) -> Iterator[IMAPClient]:
    """Logged in, with the inbox selected read-only. Raises Trouble on the way in."""
    if not (where := account.imap):
        raise Trouble(Cause.NO_MAILBOX)
    with _explained(Cause.TURNED_AWAY):
        context = accounts.tls_context()
        client = IMAPClient(
            where.host, where.port, ssl=where.encryption == TLS, ssl_context=context, timeout=TIMEOUT_SECONDS
        )
    client.normalise_times = False  # so that they keep their time zone
    with client, _cut_off_in_time(client):
        if where.encryption != TLS:
            with _explained(Cause.NO_ENCRYPTION):
                client.starttls(context)
        with _explained(Cause.PASSWORD):
            _log_in(client, account)
        with _explained(Cause.NO_INBOX):
            client.select_folder("INBOX", readonly=True)
        yield client


def folders(client: IMAPClient) -> Iterator[Folder]:
    """Opens them one after another, read-only, and the inbox first. Raises Trouble."""
    with _explained(Cause.BUSY):
        names = [name for flags, separator, name in client.list_folders() if _may_hold_replies(flags, separator, name)]
    for name in ["INBOX", *names]:
        try:
            with _explained(Cause.NO_INBOX):
                facts = client.select_folder(name, readonly=True)
        except Trouble as error:
            if name == "INBOX" or error.cause != Cause.NO_INBOX:
                raise
            continue  # it is listed, but not there
        yield Folder(client, name, facts.get(b"UIDVALIDITY", 0), facts.get(b"UIDNEXT"))


def _may_hold_replies(flags: tuple[bytes, ...], separator: bytes | None, name: str) -> bool:
    own_name = name.lower().removeprefix(f"inbox{(separator or b'').decode()}")
    return own_name in FOLDER_NAMES or not FOLDER_USES.isdisjoint(flag.lower() for flag in flags)


@contextlib.contextmanager
def _cut_off_in_time(client: IMAPClient) -> Iterator[None]:
    """The socket's timeout never strikes while a server sends a byte now and then."""

    def cut_off() -> None:
        with contextlib.suppress(OSError):
            client.socket().shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(LONGEST_SESSION_SECONDS, cut_off)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _log_in(client: IMAPClient, account: Account) -> None:
    user = account.imap_user or account.user
    secret = oauth.access_token(account) if account.grant else account.imap_password or account.password
    try:
        if account.grant:
            client.oauth2_login(user, secret)
        elif client.has_capability("AUTH=PLAIN"):
            client.plain_login(user, secret)
        elif (user + secret).isascii():
            client.login(user, secret)
        else:
            raise Trouble(Cause.ONLY_ASCII)
    except LoginError as error:
        answer = trouble.quoted(re.sub(r"^b'(.*)'$", r"\1", str(error)), secret)  # IMAPClient hands on a bytes' repr
        if any(sign in answer for sign in PASSING_REFUSALS):
            raise Trouble(Cause.BUSY, answer) from None
        if account.grant:
            oauth.drop_access_token(secret)
        raise Trouble(Cause.TOKEN if account.grant else Cause.PASSWORD, answer) from None


@contextlib.contextmanager
def _explained(if_refused: Cause) -> Iterator[None]:
    try:
        yield
    except IMAPClientAbortError:
        raise Trouble(Cause.LINE_BROKE) from None
    except IMAPClientError as error:
        is_passing = any(sign in str(error) for sign in PASSING_REFUSALS)
        raise Trouble(Cause.BUSY if is_passing else if_refused, trouble.quoted(str(error))) from None
    except UnicodeError:  # imaplib reads a server's greeting as ASCII
        raise Trouble(if_refused) from None
    except OSError as error:
        logger.warning("The mailbox cannot be read: %s", error)
        raise Trouble(trouble.of_the_line(error)) from None
