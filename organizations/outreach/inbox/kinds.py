"""Who wrote an e-mail: a person, an out-of-office, a mail server, or some other program."""

import re
from email.message import Message

from organizations.outreach.inbox import bounces, mime, quotes
from organizations.outreach.inbox.incoming import Kind
from organizations.values.text import fold, words
from organizations.values.words import phrases

TAGS = r"(?:[\[*]{1,5}[^\]*]{1,40}[\]*]\W{0,5}){0,3}\W{0,5}"  # mail filters add some, such as "[EXTERNAL]"
LIST_HEADERS = ("List-Id", "List-Unsubscribe", "List-Subscribe", "List-Help", "List-Post")  # RFC 2369 and 2919
OPENING = 2000  # characters, within which an acknowledgement says what it is
OTHER_REPORTS = re.compile(r"disposition-notification|feedback-report")  # read receipts and complaints


def kind_of(mail: Message, text: str) -> Kind:
    """Bounces are tested first, since many of them also call themselves automatic."""
    types = " ".join([mail.get("Content-Type", ""), *(part.get_content_type() for part in mime.own_parts(mail))])
    if OTHER_REPORTS.search(types.lower()):
        return Kind.OTHER
    if _is_bounce(mail, text, is_report="delivery-status" in types.lower()):
        recipients = bounces.recipients_in(mail, text)
        return Kind.OTHER if recipients and all(map(bounces.is_success, recipients)) else Kind.BOUNCE
    if _is_out_of_office(mail):
        return Kind.AUTOMATIC
    if _is_mass_mail(mail) or _is_receipt(mail, has_calendar="text/calendar" in types):
        return Kind.OTHER
    return Kind.AUTOMATIC if _is_by_a_program(mail) or _calls_itself_automatic(text) else Kind.REPLY


def _is_bounce(mail: Message, text: str, is_report: bool) -> bool:
    if is_report or "X-Failed-Recipients" in mail:
        return True
    if _has_away_subject(mail):
        return False
    sender = fold(mime.header(mail, "From"))
    if phrases("senders.mail_server").search(sender):
        return True
    # People write from postmaster@ too, and of deliveries that failed. So it takes two signs, and one of a machine.
    of_a_machine = [
        _has_no_return_path(mail) or bool(phrases("senders.postmaster", "senders.nobody").search(sender)),
        bounces.has_transcript(text),
    ]
    is_answer = _subject_begins(mail, "subjects.reply", then=" ?:")
    of_a_failure = (
        phrases("subjects.bounce").search(_subject(mail))
        or bounces.tells_of_failure(text)
        or bounces.returns_a_message(mail, text)
    )
    return all(of_a_machine) or (any(of_a_machine) and bool(of_a_failure) and not is_answer)


def _is_out_of_office(mail: Message) -> bool:
    return (
        _has_away_subject(mail)
        or _value(mail, "Auto-Submitted").startswith("auto-replied")
        or _value(mail, "Precedence") == "auto_reply"
        or _value(mail, "X-Apple-Action") == "vacation"
        or "X-Autoreply" in mail
        or "X-Autorespond" in mail
    )


def _has_away_subject(mail: Message) -> bool:
    """A program writes "Absent: Books", and a person "Absent last week, but interested"."""
    nothing_of_their_own = rf"\W{{0,3}}$| ?:|\W{{1,3}}{phrases('subjects.reply').pattern} ?:"
    return _subject_begins(mail, "subjects.away") or _subject_begins(
        mail, "subjects.absent", then=f"(?:{nothing_of_their_own})"
    )


def _is_receipt(mail: Message, has_calendar: bool) -> bool:
    return _subject_begins(mail, "subjects.receipt", then=" ?:") or (
        has_calendar and _subject_begins(mail, "subjects.invitation", then=" ?:")
    )


def _calls_itself_automatic(text: str) -> bool:
    sentences = re.split(r"[.!\n]", quotes.own_words(text[:OPENING]))
    statements = (" ".join(words(sentence)) for sentence in sentences if "?" not in sentence)
    return any(map(phrases("programs.self_description").match, statements))


def _is_mass_mail(mail: Message) -> bool:
    return any(name in mail for name in LIST_HEADERS) and "In-Reply-To" not in mail


def _is_by_a_program(mail: Message) -> bool:
    # Where an office's mailbox is a group, a person's answer comes by way of that list.
    is_from_a_group = "List-Id" in mail and _value(mail, "Precedence") == "list"
    return (
        _value(mail, "Auto-Submitted").partition(" ")[0] not in ("", "no")
        or (_value(mail, "Precedence") in ("bulk", "junk", "list") and not is_from_a_group)
        or bool(re.search(r"\b(all|dr|autoreply)\b", _value(mail, "X-Auto-Response-Suppress")))
        or _has_no_return_path(mail)
        or bool(phrases("senders.nobody").search(fold(mime.header(mail, "From"))))
    )


def _has_no_return_path(mail: Message) -> bool:
    """Servers send so, in order that nothing comes back to them."""
    return _value(mail, "Return-Path") in ("<>", "<mailer-daemon>")


def _subject_begins(mail: Message, *tables: str, then: str = "") -> bool:
    return bool(re.match(f"{TAGS}{phrases(*tables).pattern}{then}", _subject(mail)))


def _subject(mail: Message) -> str:
    return fold(mime.header(mail, "Subject"))


def _value(mail: Message, name: str) -> str:
    return mail.get(name, "").strip().lower()
