"""Opening the mailbox's inbox, in a way that changes nothing in it."""

import contextlib
import logging
import re
from collections.abc import Iterator

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import oauth, trouble
from betfrika.lib.mail.account import TIMEOUT_SECONDS, TLS, Account
from betfrika.lib.mail.trouble import Cause, Trouble

logger = logging.getLogger(__name__)

PASSING_REFUSALS = ("[UNAVAILABLE]", "[INUSE]", "[LIMIT]", "socket error")  # RFC 5530's codes, and imaplib's words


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
    with client:
        if where.encryption != TLS:
            with _explained(Cause.NO_ENCRYPTION):
                client.starttls(context)
        with _explained(Cause.PASSWORD):
            _log_in(client, account)
        with _explained(Cause.NO_INBOX):
            client.select_folder("INBOX", readonly=True)
        yield client


def _log_in(client: IMAPClient, account: Account) -> None:
    secret = oauth.access_token(account) if account.grant else account.password
    try:
        if account.grant:
            client.oauth2_login(account.user, secret)
        elif client.has_capability("AUTH=PLAIN"):
            client.plain_login(account.user, secret)
        elif (account.user + secret).isascii():
            client.login(account.user, secret)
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
        raise Trouble(if_refused, trouble.quoted(str(error))) from None
    except UnicodeError:  # imaplib reads a server's greeting as ASCII
        raise Trouble(if_refused) from None
    except OSError as error:
        logger.warning("The inbox cannot be opened: %s", error)
        raise Trouble(trouble.of_the_line(error)) from None
