import pytest

from betfrika.lib.mail.smtp import Outcome, may_pass
from tests.betfrika.lib.mail.helpers import send

pytestmark = pytest.mark.django_db

AT_THE_RECIPIENT = {
    Outcome.NO_SUCH_RECIPIENT: [
        "550 5.1.1 <sender.blocked@lire.example>: Recipient address rejected: User unknown",
        "550 No such user here",
        "550 Requested action not taken: mailbox unavailable",
        "550 5.5.0 Requested action not taken: mailbox unavailable",
        "550 Unrouteable address",
        "556 5.1.10 Recipient address has null MX",
        "550 5.1.1 Undeliverable address: host mx said: 554 Relay access denied",
    ],
    Outcome.RECIPIENT_REFUSED: [
        "550 Requested action not taken: mailbox unavailable. Reject due to policy restrictions",
        "550 5.7.1 Mailbox unavailable",
        "550 Mailbox unavailable: mailbox is full",
        "552 5.2.2 Over quota",
        "552 Quota limit exceeded",
        "550 5.2.1 The account is disabled",
        "554 5.7.1 Blocked by the recipient's spam filter",
        "550 5.7.133 Sender not authenticated for group",
        "550 5.4.1 Recipient address rejected: Access denied",
    ],
    Outcome.LATER: [
        "450 4.1.2 Recipient address rejected: Domain not found",
        "450 4.1.1 User unknown",
        "452 4.2.2 The account is over quota",
        "452 Too many recipients",
        "450 4.2.1 The user is receiving too many messages",
        "451 Greylisted",
        "451 4.7.0 Rate limit reached",
        "450 4.7.1 Too many messages for this recipient",
    ],
    Outcome.DOWN: [
        "421 4.3.2 Shutting down",
        "432 4.3.2 Concurrent connections limit exceeded",
    ],
    Outcome.LOGIN: ["530 5.7.0 Must issue a STARTTLS command first", "535 No"],
    Outcome.UNCLEAR: [
        "550 No",
        "550 5.7.1 Account suspended",
        "550 5.7.1 RESOLVER.RST.AuthRequired; authentication required",
        "550 5.7.1 Relaying denied",
        "554 5.7.1 Relay access denied",
        "550 relay not permitted",
        "550 5.1.1 Sender address rejected: User unknown",
        "550 5.4.5 Daily sending quota exceeded",
    ],
}


@pytest.mark.parametrize(
    ("reply", "outcome"), [(reply, outcome) for outcome, replies in AT_THE_RECIPIENT.items() for reply in replies]
)
def test_a_refusal_of_the_recipient(smtp, reply, outcome):
    smtp.refuse["info@lire.example"] = reply
    found, quoted = send()
    assert (found, quoted[:3], "@" in quoted) == (outcome, reply[:3], False)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [("550 5.1.1 No such user", Outcome.REFUSED), ("452 4.3.1 Disk full", Outcome.DOWN), ("530 No", Outcome.LOGIN)],
)
def test_a_refusal_of_the_sender_concerns_all_mail(smtp, reply, outcome):
    smtp.refuse_sender = reply
    assert send() == (outcome, reply)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("550 5.1.1 No such user", Outcome.NO_SUCH_RECIPIENT),
        ("550 Mailbox unavailable", Outcome.RECIPIENT_REFUSED),
        ("552 5.2.2 Mailbox full", Outcome.RECIPIENT_REFUSED),
        ("451 4.3.0 Try again", Outcome.LATER),
        ("421 Closing", Outcome.DOWN),
        ("550 5.7.708 Access denied, traffic not accepted from this IP", Outcome.UNCLEAR),
        ("550 5.7.60 Client does not have permissions to send as this sender", Outcome.REFUSED),
        ("554 5.7.1 Rejected as spam", Outcome.REFUSED),
        ("554 5.2.252 SendAsDenied", Outcome.REFUSED),
        ("554 5.2.2 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", Outcome.REFUSED),
    ],
)
def test_a_refusal_of_the_text(smtp, reply, outcome):
    smtp.refuse_text = reply
    assert send() == (outcome, reply)


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("451 Greylisted", True),
        ("421 Closing", True),
        ("530 Log in first", True),
        ("550 5.4.5 Daily sending quota exceeded", True),
        ("550 Relaying denied", False),
        ("552 Mailbox full", False),
        ("550 No such user", False),
    ],
)
def test_what_is_worth_another_try(smtp, reply, passes):
    smtp.refuse["info@lire.example"] = reply
    assert may_pass(*send()) == passes
