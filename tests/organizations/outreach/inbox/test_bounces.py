import base64

import pytest

from organizations.outreach.inbox.incoming import Failure, Kind
from organizations.outreach.inbox.parsing import parse
from tests.organizations.outreach.inbox.raw import TOKEN, parsed

RETURNED = f"""Message-ID: <rewritten@relay.example>
References:
 <1@betfrika.example>
List-Unsubscribe: <https://crm.betfrika.example/u/{TOKEN}>
To: info@lire.example

Our shelves are full. Is your mailbox unknown to us? 550 5.1.1 books are waiting.
"""


def recipient(status, answer="", address="info@lire.example", action="failed"):
    said = f"Diagnostic-Code: smtp; {answer}\n" if answer else ""
    return f"Final-Recipient: rfc822; {address}\nAction: {action}\nStatus: {status}\n{said}\n"


def report(*recipients, notice="It could not be delivered.", returned=f"Content-Type: message/rfc822\n\n{RETURNED}"):
    head = "From: MAILER-DAEMON@mx.example\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\n"
    status = f"Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example\n\n{''.join(recipients)}"
    return parse(f"{head}\n--b\n\n{notice}\n--b\n{status}--b\n{returned}\n--b--\n".encode())


def test_a_report_names_the_address_the_message_and_the_cause():
    incoming = report(recipient("5.1.1", "550 5.1.1 User\n unknown", "<Info@Lire.example>"))
    ids = ["<rewritten@relay.example>", "<1@betfrika.example>"]
    assert incoming.failure == Failure(True, False, ["info@lire.example"], ids, "550 5.1.1 User unknown")
    assert (incoming.kind, incoming.quoted_tokens, incoming.seems_stop) == (Kind.BOUNCE, [TOKEN], False)


def test_returned_headers_may_be_encoded():
    headers = base64.encodebytes(RETURNED.encode()).decode()
    part = f"Content-Type: text/rfc822-headers\nContent-Transfer-Encoding: base64\n\n{headers}"
    incoming = report(recipient("5.1.1"), returned=part)
    assert "<1@betfrika.example>" in incoming.failure.message_ids and incoming.quoted_tokens == [TOKEN]


@pytest.mark.parametrize(
    ("status", "answer", "is_dead"),
    [
        ("5.1.1", "", True),
        ("5.1.10", "550 5.1.10 RESOLVER.ADR.RecipientNotFound", True),
        ("5.0.0", "550 5.1.1 <full-gospel@lire.example> does not exist", True),
        ("5.2.2", "552 Mailbox full", False),
        ("5.1.1", "550 5.7.1 Message refused", False),
        ("5.1.1", "550 Blocked by our spam filter", False),
        ("5.1.1", "550 5.1.1 Sender address rejected: User unknown", False),
        ("4.1.1", "450 4.1.1 User unknown", False),
        ("5.0.0", "550 Refused by 10.5.1.1", False),
        ("5.0.0", "550 User unknown", False),
    ],
)
def test_an_address_is_dead_only_if_the_server_says_that_it_does_not_exist(status, answer, is_dead):
    assert report(recipient(status, answer)).failure.is_dead == is_dead


@pytest.mark.parametrize(("step", "is_dead"), [("RCPT TO", True), ("end of DATA", False)])
def test_words_without_a_code_count_only_as_the_answer_to_the_address(step, is_dead):
    notice = f"host mx.lire.example said: 550 No such user (in reply to {step} command)"
    assert report(recipient("5.0.0", "550 No such user"), notice=notice).failure.is_dead == is_dead


def test_of_several_recipients_only_the_dead_one_is_named():
    failure = report(recipient("5.2.2"), recipient("5.1.1", address="paul@lire.example")).failure
    assert (failure.is_dead, failure.addresses) == (True, ["paul@lire.example"])


def test_a_delay_is_no_failure_and_a_delivery_is_no_bounce():
    failure = report(recipient("4.4.1", action="delayed")).failure
    assert (failure.is_delay, failure.is_dead) == (True, False)
    assert report(recipient("2.0.0", action="delivered")).kind == Kind.OTHER


@pytest.mark.parametrize(
    ("notice", "is_dead", "is_delay"),
    [
        ("<info@lire.example>:\nSorry, no mailbox here by that name. (#5.1.1)", True, False),
        ("info@lire.example\nSMTP error after RCPT TO:<info@lire.example>:\n550 Unrouteable address", True, False),
        ("Your message to info@lire.example could not be delivered.", False, False),
        ("This is only a warning. We will keep trying to reach info@lire.example.", False, True),
    ],
)
def test_a_notice_in_a_servers_own_style_is_judged_without_the_message_that_it_returns(notice, is_dead, is_delay):
    text = f"{notice}\nQuestions to postmaster@mx.example\n\n{RETURNED}"
    failure = parsed(text, From="postmaster@mx.example", Subject="failure notice").failure
    assert (failure.is_dead, failure.is_delay, failure.addresses) == (is_dead, is_delay, ["info@lire.example"])
    assert "<1@betfrika.example>" in failure.message_ids and "shelves" not in failure.words


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Delivery failed", "Your parcel could not be delivered. Please send it again."),
        ("Re: Books", "Mail to our pastor is undeliverable. Write to me. It says:\n\n550 5.1.1 User unknown"),
    ],
)
def test_a_person_who_writes_of_a_failed_delivery_is_no_bounce(subject, text):
    assert parsed(text, Subject=subject).kind == Kind.REPLY


def test_a_postmaster_who_returns_our_message_needs_no_words_that_we_know():
    incoming = parsed(f"Nie dostarczono.\n\n{RETURNED}", From="postmaster@mx.example", Subject="Zwrot")
    assert (incoming.kind, incoming.failure.is_dead) == (Kind.BOUNCE, False)


def test_a_bounce_that_somebody_forwards_is_still_one():
    assert parsed("> <info@lire.example>: 550 5.1.1 User unknown", Subject="Fwd: Returned mail").failure.is_dead
