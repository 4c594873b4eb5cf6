"""What a mail server means when it refuses a message, and whom that concerns: one recipient, or all our mail."""

import re
from enum import Enum, auto


class Outcome(Enum):
    SENT = auto()
    UNKNOWN = auto()  # the line broke after the message had left
    # These concern one recipient.
    NO_SUCH_RECIPIENT = auto()
    LATER = auto()  # this recipient, or this message, may be taken later
    RECIPIENT_REFUSED = auto()  # for good, though the address may exist
    UNCLEAR = auto()  # refused for good; only the next recipients will show whether it concerns them too
    # These concern all our mail.
    DOWN = auto()  # it may pass by itself
    LOGIN = auto()  # we are not let in, until someone puts it right
    REFUSED = auto()  # our sender, our text or our quota


class Step(Enum):
    SENDER = auto()  # MAIL FROM
    RECIPIENT = auto()  # RCPT TO
    TEXT = auto()  # DATA


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


CONNECTION_CODES = {421, 432}
LOGIN_CODES = {530, 534, 535, 538}
STATUS = re.compile(r"\d{3} #?[45](\.\d{1,3}\.\d{1,3})\b(?!\.\d)")  # RFC 3463; without its class
ANY_STATUS = re.compile(r"(?<![\w.])([45])(\.\d\.\d{1,3})(?!\.?\d)")
NO_SUCH_ADDRESS_STATUS = {".1.1", ".1.2", ".1.3", ".1.6", ".1.10"}
VAGUE_STATUS = {"", ".0.0", ".1.0", ".3.0", ".5.0"}
THEIR_MAILBOX_STATUS = {".2.1", ".2.2"}

NO_SUCH_ADDRESS = _any_of(
    r"(unknown|no such|invalid|not a valid|non-?existent) (local |e-?mail )?(user|recipient|mailbox|address|domain)",
    r"(user|recipient|mailbox|address|account|domain)( ?name)? (is |was )?"
    r"(unknown|not (found|known|listed)|(could not|couldn't) be found|(does not|doesn't) exist)",
    r"no mailbox here|user doesn't have a \S+ account",  # qmail, Yahoo
    r"mailbox unavailable",  # IONOS
    r"unroute?able address",  # Exim
)
MAY_EXIST = _any_of(r"\bfull\b|quota|storage|block|[bd](lack|eny)list|policy|spam|reputation|temporar")
TEMPORARY = _any_of(r"(?<![\w.])(4[25]\d[ -]|4\.\d\.\d(?!\.))")
ABOUT_THEM = _any_of(r"recipient|mailbox|\buser\b|\bgroup\b|quota")
NOT_LOGGED_IN = _any_of(r"authentication (is )?required|not authenticated|must (be )?authenticate")
SENDER_REFUSED = _any_of(
    r"sender( address)? (is )?(rejected|refused|denied|not allowed|verify failed)|sendasdenied|send as this sender"
)
OUR_SENDER = _any_of(
    r"^\d{3} [45]\.(1\.[78]|7\.60)\b",
    r"relay(ing)? (access )?(is )?(denied|not (permitted|allowed))|(unable|not permitted|not allowed) to relay",
    SENDER_REFUSED.pattern,
    r"(client host|helo command) rejected|client host \S+ blocked",
)
OUR_QUOTA = _any_of(
    r"^\d{3} [45]\.4\.5 .*(quota|limit)",
    r"\b(send|sending|sender|submission|outgoing|daily|hourly) ?(\w+ ){0,2}(quota|limit|rate)",
    r"rate.?limit|too (many|much) (messages|e?-?mails?)|(messages|mails) per (hour|day)",
)
OUR_TEXT = _any_of(r"spam|content|virus|phishing|dkim|dmarc|\bspf\b|from.? (address|header)|header from")


def meaning(step: Step, reply: str) -> Outcome:
    """`reply` is the server's code and words, without addresses, since a word in one of those would mislead."""
    code = int(reply.partition(" ")[0])
    lasting = code >= 500
    if code in CONNECTION_CODES or code < 400:
        return Outcome.DOWN
    if code in LOGIN_CODES or (step != Step.RECIPIENT and lasting and NOT_LOGGED_IN.search(reply)):
        return Outcome.LOGIN
    if step != Step.SENDER and lasting and _says_no_such_address(step, reply):
        return Outcome.NO_SUCH_RECIPIENT
    blames_us = _blames_us(step, reply)
    # At a recipient, the same words can come from our provider or, passed on, from that one's server.
    if step == Step.SENDER or (step == Step.TEXT and blames_us):
        return Outcome.REFUSED if lasting else Outcome.DOWN
    if not lasting:
        return Outcome.LATER
    is_about_them = _status(reply) in THEIR_MAILBOX_STATUS or ABOUT_THEM.search(reply)
    return Outcome.RECIPIENT_REFUSED if is_about_them and not blames_us else Outcome.UNCLEAR


def reports_no_such_address(step: Step, report: str) -> bool:
    """Whether a bounce says so. Its words, again without addresses, may hold the codes of several servers."""
    if MAY_EXIST.search(report) or OUR_SENDER.search(report):
        return False
    statuses = [(kind, status) for kind, status in ANY_STATUS.findall(report) if status not in VAGUE_STATUS]
    if statuses:  # the first is that of the server nearest to the mailbox
        return statuses[0][0] == "5" and statuses[0][1] in NO_SUCH_ADDRESS_STATUS
    return step == Step.RECIPIENT and bool(NO_SUCH_ADDRESS.search(report)) and not TEMPORARY.search(report)


def _blames_us(step: Step, reply: str) -> bool:
    if _status(reply) in THEIR_MAILBOX_STATUS and "submission" not in reply.lower():  # Exchange's word for ours
        return False
    # Many servers keep their complaint about the sender until they are given a recipient.
    if OUR_SENDER.search(reply) or OUR_QUOTA.search(reply):
        return True
    # The next recipient gets nearly the same text, and a provider closes a mailbox that keeps offering it "spam".
    return step == Step.TEXT and reply.startswith("5") and bool(OUR_TEXT.search(reply))


def _says_no_such_address(step: Step, reply: str) -> bool:
    if MAY_EXIST.search(reply) or SENDER_REFUSED.search(reply):
        return False
    if _status(reply) in VAGUE_STATUS:
        return step == Step.RECIPIENT and not reply.startswith("552") and bool(NO_SUCH_ADDRESS.search(reply))
    return _status(reply) in NO_SUCH_ADDRESS_STATUS


def _status(reply: str) -> str:
    found = STATUS.match(reply)
    return found[1] if found else ""
