"""From the bytes of one e-mail to what it says."""

import codecs
import contextlib
import hashlib
import json
import re
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime

from django.utils.translation import gettext as _

from organizations.outreach import outgoing
from organizations.outreach.inbox import bounces, kinds, mime, quotes, stop_words
from organizations.outreach.inbox.incoming import Incoming, Kind
from organizations.values.text import fold, words
from organizations.values.words import phrases

MAX_BYTES = mime.MAX_BYTES
MAX_NAME, MAX_SUBJECT = 200, 300  # characters, as in the columns of Message
MAX_LISTED = 50  # attachments, references or tokens
USUAL_HEADERS = ("From", "Date", "Message-ID", "Received", "Return-Path")
SLASH = "(?:/|%2f|%252f)"  # Safe Links and the like put our link into one of their own


class NoMail(ValueError):
    """Its text is for staff."""


def parse(raw: bytes) -> Incoming:
    """One that is too large or malformed is skipped, and only its headers are read. Raises NoMail, and nothing else."""
    try:
        return _read(raw)
    except NoMail:
        raise
    except Exception:  # besides Unreadable, Python's parser has many ways to fail on what no program should write
        return parse_headers(raw)


def parse_headers(raw: bytes) -> Incoming:
    """Of a message that is skipped. `raw` need hold no more than the headers."""
    incoming = _judged(_head(raw), "")
    incoming.is_skipped = True
    return incoming


def _read(raw: bytes) -> Incoming:
    _head(raw)
    mail = mime.whole(_trimmed(raw))
    incoming = _judged(mail, mime.text_of(mail))
    # A bounce is worth reading even so; a person's words would be lost among the markup.
    if incoming.kind != Kind.BOUNCE and any(
        part.get_content_maintype() == "multipart" for part in mime.own_parts(mail)
    ):
        raise mime.Unreadable
    incoming.attachments = [name[:MAX_NAME] for name in mime.attachment_names(mail)[:MAX_LISTED]]
    incoming.quoted_tokens = _quoted_tokens(mail)
    return incoming


def _head(raw: bytes) -> Message:
    head = mime.head_of(_trimmed(raw))
    if not any(name in head for name in USUAL_HEADERS):
        raise NoMail(_("This file is not an e-mail. In your mail program, save the message as an .eml file."))
    return head


def _trimmed(raw: bytes) -> bytes:
    return raw.removeprefix(codecs.BOM_UTF8).lstrip()


def _judged(mail: Message, text: str) -> Incoming:
    name, address = mime.mailbox(mail, "From")
    reply_to = mime.mailbox(mail, "Reply-To")[1]
    incoming = Incoming(
        kind=kinds.kind_of(mail, text),
        identity="",
        name=name[:MAX_NAME],
        address=address,
        reply_to="" if reply_to == address else reply_to,
        subject=mime.header(mail, "Subject")[:MAX_SUBJECT],
        sent_at=_sent_at(mail),
        message_id=next(iter(mime.message_ids(mail.get("Message-ID", ""))), ""),
        references=_references(mail),
        whole_text=text,
    )
    if incoming.kind == Kind.BOUNCE:
        incoming.failure = bounces.failure_in(mail, text)
        incoming.own_words = incoming.failure.words
    else:
        incoming.own_words = quotes.own_words(text)
        incoming.unsubscribe_token = _unsubscribe_token(incoming)
        incoming.seems_stop = _seems_stop(incoming)
    incoming.identity = _identity(incoming)
    return incoming


def _seems_stop(incoming: Incoming) -> bool:
    """A person may also write through a ticket system or a newsletter tool, which marks the message as its own."""
    by_a_program = incoming.kind != Kind.REPLY
    return stop_words.in_text(incoming.own_words, by_a_program) or stop_words.in_subject(incoming.subject, by_a_program)


def _identity(incoming: Incoming) -> str:
    """From what saving a message leaves as it is. Some senders repeat their Message-ID, and some give none."""
    returned = incoming.failure.message_ids if incoming.failure else []
    head = [incoming.message_id, incoming.address, str(incoming.sent_at), words(incoming.subject), incoming.references]
    return hashlib.sha256(json.dumps([head, returned, "".join(words(incoming.whole_text))]).encode()).hexdigest()


def _sent_at(mail: Message) -> datetime | None:
    with contextlib.suppress(ValueError, OverflowError, IndexError):
        date = parsedate_to_datetime(mail.get("Date", ""))
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _references(mail: Message) -> list[str]:
    answered = mime.message_ids(mail.get("In-Reply-To", ""))[:1]
    earlier = [one for one in dict.fromkeys(mime.message_ids(mail.get("References", ""))) if one not in answered]
    thread = earlier + answered
    return thread[:1] + thread[1:][1 - MAX_LISTED :]  # the first is ours, if we began the thread


def _unsubscribe_token(incoming: Incoming) -> str:
    subject = fold(incoming.subject)
    found = re.search(rf"\bunsubscribe(?:[ +:]{{1,3}}|%20){_token()}", subject)
    if not found:
        return ""
    # Mail programs mark their own unsubscribe mail as automatic, but only an out-of-office puts "Re:" before it.
    is_echo = phrases("subjects.reply", "subjects.away", "subjects.absent").search(subject[: found.start()])
    return "" if incoming.kind == Kind.AUTOMATIC and is_echo else found[1]


def _quoted_tokens(mail: Message) -> list[str]:
    link = re.compile(rf"{SLASH}[uy]{SLASH}{_token()}")
    found: dict[str, None] = {}
    for part in mail.walk():  # a returned message too, and the targets of links in HTML
        content = mime.content_of(part) if part.get_content_maintype() == "text" else ""
        found |= dict.fromkeys(link.findall(f"{part.get('List-Unsubscribe', '')} {content}".lower())[:MAX_LISTED])
    return list(found)[:MAX_LISTED]


def _token() -> str:
    letter = f"[{outgoing.TOKEN_LETTERS}]"
    return f"({letter}{{{outgoing.TOKEN_LENGTH}}}|{letter}{{{outgoing.TYPED_LENGTH}}})(?![a-z0-9])"
