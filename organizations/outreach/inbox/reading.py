"""Reading the mailbox: each message that arrives after it was connected, once.

A message is filed first, and our position moves on afterwards. Whatever makes us meet it again, be it a crash, a
restore, a move to another folder or a server that numbers its messages anew, filing knows it by then.
"""

import logging
import time
from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from betfrika.lib import jobs
from betfrika.lib.hashing import digest
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import imap
from betfrika.lib.mail.account import Account
from betfrika.lib.mail.trouble import Trouble
from organizations.models import KeyFingerprint
from organizations.models.inbox import Inbox
from organizations.outreach import mailings
from organizations.outreach.inbox import filing, parsing

logger = logging.getLogger(__name__)

JOB = __name__
ROUND_SECONDS = 40
MAX_FAILED_FETCHES = 15  # a message that the server never hands over must not hold up those behind it
SKIPPED_KEPT = 100


def state() -> Inbox | None:
    """Of the mailbox that we read, once reading it has been tried."""
    mailbox = accounts.inbox_digest()
    return Inbox.objects.filter(digest=mailbox).first() if mailbox else None


def is_up_to_date() -> bool:
    """Whether the inbox was read to its end lately, so that silence means that nobody has answered."""
    inbox = state()
    return bool(inbox and inbox.is_up_to_date)


def forget_trouble() -> None:
    """Somebody has just connected the mailbox, or seen it open. The next round need not wait."""
    Inbox.objects.update(cause="")


def read_mailbox() -> bool:
    """One round. False if there is more to read, or if another process is reading. Raises Trouble."""
    account = accounts.current()
    if not (account and (mailbox := accounts.inbox_digest())):
        return True
    KeyFingerprint.verify()
    with jobs.alone(JOB) as ours:
        if not ours:
            return False
        inbox = Inbox.objects.get_or_create(digest=mailbox, defaults={"since": accounts.reading_since()})[0]
        began_at = timezone.now()
        try:
            is_at_end = _read_folders(inbox, account)
        except Trouble as trouble:
            _update(inbox, tried_at=began_at, cause=trouble.cause, failures=inbox.failures + 1)
            raise
        _update(inbox, tried_at=began_at, cause="", failures=0, read_at=began_at if is_at_end else None)
        return is_at_end


def _read_folders(inbox: Inbox, account: Account) -> bool:
    with imap.inbox(account) as client:
        # Here, and not with the other dates in clock.py: a valid certificate has just shown that the year is right.
        if inbox.since > timezone.now() + jobs.SKEW:
            _update(inbox, since=timezone.now() - timedelta(days=1))
        deadline = time.monotonic() + ROUND_SECONDS
        for folder in imap.folders(client):
            key = digest("folder", f"{account.imap} {account.imap_user or account.user} {folder.name}")
            if not _read_folder(inbox, folder, key, deadline):
                return False
    return True


def _read_folder(inbox: Inbox, folder: imap.Folder, key: str, deadline: float) -> bool:
    validity, last_uid = inbox.positions.get(key, (None, 0))
    if validity != folder.uid_validity or not folder.has_given_out(last_uid):
        last_uid = 0
    for arrival in folder.arrivals(after_uid=last_uid, since=inbox.since):
        if arrival.at >= inbox.since and not _take(inbox, folder, arrival):
            _note_skipped(inbox, arrival)
        _update(inbox, positions=inbox.positions | {key: [folder.uid_validity, arrival.uid]}, failed_fetches=0)
        if time.monotonic() > deadline:
            return False
    return True


def _take(inbox: Inbox, folder: imap.Folder, arrival: imap.Arrival) -> bool:
    """False if it was skipped. If we do not even know whose it is, it may be anybody's reply."""
    is_large = arrival.size > parsing.MAX_BYTES
    try:
        raw = folder.fetch(arrival.uid, headers_only=is_large)
    except Trouble:
        _update(inbox, failed_fetches=inbox.failed_fetches + 1)
        if inbox.failed_fetches < MAX_FAILED_FETCHES:
            raise
        mailings.doubt_silence(until=arrival.at)
        return False
    if raw is None:  # it was moved or deleted just now
        return True
    try:
        incoming = parsing.parse_headers(raw) if is_large else parsing.parse(raw)
        filing.file(incoming, at=arrival.at)
    except (OperationalError, InterfaceError, ImproperlyConfigured):
        raise  # no fault of this message: the next round begins with it
    except Exception:
        logger.exception("The message with the UID %d was skipped", arrival.uid)
        mailings.doubt_silence(until=arrival.at)
        return False
    return not incoming.is_skipped


def _note_skipped(inbox: Inbox, arrival: imap.Arrival) -> None:
    note = [int(arrival.at.timestamp()), arrival.size]
    if note not in inbox.last_skipped:
        _update(inbox, skipped_count=inbox.skipped_count + 1, last_skipped=[*inbox.last_skipped, note][-SKIPPED_KEPT:])


def _update(inbox: Inbox, **values: object) -> None:
    for name, value in values.items():
        setattr(inbox, name, value)
    inbox.save(update_fields=list(values))
