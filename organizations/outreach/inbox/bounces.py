"""What a mail server reports about a message that it could not deliver."""

import re
from email.message import Message

from betfrika.lib.mail import refusals
from betfrika.lib.mail.refusals import Step
from organizations.outreach.inbox import mime
from organizations.outreach.inbox.incoming import Failure
from organizations.values.text import fold
from organizations.values.words import phrases

MAX_NOTICE, MAX_WORDS = 10_000, 1000  # characters
MAX_ADDRESSES = MAX_MESSAGE_IDS = 50
REPORT_TYPES = ("message/delivery-status", "message/global-delivery-status")
# A header that only the returned message has. The server's own words stand above it.
RETURNED = re.compile(r"^[> ]{0,4}(?:received|return-path|dkim-signature|message-id|mime-version): ", re.I | re.M)
THREAD_HEADER = re.compile(r"\b(?:message-id|references)[\": ]{1,20}(?:value[\": ]{1,5})?\s{0,20}(<[^<>\s]+>)", re.I)
ADDRESS = re.compile(r"(?<![\w.%+'&=-])[\w.%+'&=-]{1,64}@[\w.-]{1,250}")
# Not a bare "550" or "5.1.1", which in a person's words are a number of books and a date.
TRANSCRIPT = re.compile(r"\b[45]\d\d[ -]#?[45]\.\d\.\d|#[45]\.\d\.\d|\brcpt to: ?<?\S+@|\bsmtp; ?[45]\d\d", re.I)
AFTER_THE_TEXT = re.compile(r"after end of data|end of DATA command")  # Exim, Postfix
REPORT_FIELD = re.compile(r"^(final-recipient|action|status|diagnostic-code): *(.*(?:\n[ \t].*)*)", re.I | re.M)


def notice_in(text: str) -> str:
    """The server's words, without the message that it returns."""
    returned = RETURNED.search(text, 1)
    return text[: returned.start() if returned else None][:MAX_NOTICE].strip()


def tells_of_failure(text: str) -> bool:
    return bool(phrases("bounces.failed", "bounces.delayed").search(_one_line(notice_in(text))))


def returns_a_message(mail: Message, text: str) -> bool:
    enclosed = (part.get_content_type() in ("message/rfc822", "text/rfc822-headers") for part in mime.own_parts(mail))
    return any(enclosed) or bool(RETURNED.search(text))


def has_transcript(text: str) -> bool:
    """Of what two servers said to each other."""
    return bool(TRANSCRIPT.search(text[:MAX_NOTICE]))


def recipients_in(mail: Message, text: str) -> list[dict[str, str]]:
    """The fields that a standard report (RFC 3464) has for each recipient. Some servers put them into the text."""
    reports = [part for part in mime.own_parts(mail) if part.get_content_type() in REPORT_TYPES]
    source = "\n\n".join(map(_as_text, reports)) if reports else text
    blocks = mime.plain(source).split("\n\n")
    found = ({name.lower(): " ".join(value.split()) for name, value in REPORT_FIELD.findall(block)} for block in blocks)
    return [fields for fields in found if "action" in fields][:MAX_ADDRESSES]


def is_success(recipient: dict[str, str]) -> bool:
    return recipient["action"].lower().startswith(("deliver", "relayed", "expanded"))


def failure_in(mail: Message, text: str) -> Failure:
    notice = notice_in(text)
    recipients = [recipient for recipient in recipients_in(mail, text) if not is_success(recipient)]
    failure = _from_report(recipients, notice) if recipients else _from_notice(mail, notice)
    failure.addresses = failure.addresses or _addresses(mail.get("X-Failed-Recipients", "")) or _named(mail, notice)
    failure.message_ids = _returned_ids(mail, text)
    failure.words = failure.words[:MAX_WORDS]
    return failure


def _from_report(recipients: list[dict[str, str]], notice: str) -> Failure:
    failed = [recipient for recipient in recipients if not recipient["action"].lower().startswith("delayed")]
    # A notice about several recipients does not say which of its words are about whom.
    dead = [recipient for recipient in failed if _is_dead(recipient, notice if len(recipients) == 1 else "")]
    concerned = dead or failed or recipients
    return Failure(
        is_dead=bool(dead),
        is_delay=not failed,
        # Not the original recipient: an address that forwards to a dead one may well forward to others too.
        addresses=_addresses(" ".join(recipient.get("final-recipient", "") for recipient in concerned)),
        words=re.sub(r"^[\w-]+; ?", "", concerned[0].get("diagnostic-code", "")) or notice,
    )


def _is_dead(recipient: dict[str, str], notice: str) -> bool:
    answer = recipient.get("diagnostic-code") or notice
    return _says_dead(f"{answer} {recipient.get('status', '')}", notice)


def _from_notice(mail: Message, notice: str) -> Failure:
    is_delay = bool(phrases("bounces.delayed").search(_one_line(f"{mime.header(mail, 'Subject')} {notice}")))
    return Failure(is_dead=not is_delay and _says_dead(notice, notice), is_delay=is_delay, words=notice)


def _says_dead(answer: str, notice: str) -> bool:
    # Filters also say "user unknown", but only once they have seen the text.
    at_recipient = "RCPT" in notice and not AFTER_THE_TEXT.search(notice)
    words = " ".join(ADDRESS.sub("", answer).replace("<>", "").split())
    return refusals.reports_no_such_address(Step.RECIPIENT if at_recipient else Step.TEXT, words)


def _named(mail: Message, notice: str) -> list[str]:
    """A notice in a server's own style names those that failed, and perhaps ourselves and its postmaster."""
    own = _addresses(f"{mail.get('From', '')} {mail.get('To', '')}")
    return [address for address in _addresses(notice) if address not in own]


def _addresses(text: str) -> list[str]:
    found = dict.fromkeys(map(mime.normal_address, ADDRESS.findall(text)[:MAX_ADDRESSES]))
    return list(filter(None, found))


def _returned_ids(mail: Message, text: str) -> list[str]:
    """We repeat our Message-ID under References, where it outlives a provider that rewrites the other."""
    enclosed = [_as_text(part) for part in list(mail.walk())[1:]]
    found = (one for source in (*enclosed, text) for one in mime.message_ids(" ".join(THREAD_HEADER.findall(source))))
    return list(dict.fromkeys(found))[:MAX_MESSAGE_IDS]


def _as_text(part: Message) -> str:
    """With its headers, since those are all that the blocks of a report have."""
    head = "\n".join(f"{name}: {value}" for name, value in part.items())
    is_readable = part.get_content_maintype() in ("text", "message") and not part.is_multipart()
    body = mime.content_of(part)[: mime.MAX_TEXT] if is_readable else ""
    inner = map(_as_text, mime.parts(part)) if part.get_content_type() in REPORT_TYPES else []
    return "\n\n".join([head, body, *inner])


def _one_line(text: str) -> str:
    return " ".join(fold(text).split())
