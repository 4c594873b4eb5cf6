"""What invented organizations write back to a mailing, for the demo and the tests."""

from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid
from textwrap import indent

BOUNCE = """From: Mail Delivery System <MAILER-DAEMON@mail.betfrika.example>
Subject: Undelivered Mail Returned to Sender
Message-ID: {message_id}
Auto-Submitted: auto-replied
Content-Type: multipart/report; report-type=delivery-status; boundary=part

--part

Your message could not be delivered.

--part
Content-Type: message/delivery-status

Reporting-MTA: dns; mail.betfrika.example

Final-Recipient: rfc822; {address}
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 User unknown

--part
Content-Type: text/rfc822-headers

To: {address}
Message-ID: {returned_id}

--part--
"""


def reply(ours: EmailMessage, words: str, name: str = "", address: str = "") -> bytes:
    """From the address that we wrote to, unless another is given."""
    body = ours.get_body(("plain",))
    quoted = indent(body.get_content() if body else "", "> ", lambda line: True)
    text = f"{words}\n\nOn {ours['Date']}, {ours['From']} wrote:\n{quoted}"
    return _answer(ours, f"Re: {ours['Subject']}", text, formataddr((name, address or ours["To"]))).as_bytes()


def out_of_office(ours: EmailMessage, words: str) -> bytes:
    mail = _answer(ours, f"Automatic reply: {ours['Subject']}", words, ours["To"])
    mail["Auto-Submitted"] = "auto-replied"
    return mail.as_bytes()


def no_such_address(ours: EmailMessage) -> bytes:
    return BOUNCE.format(message_id=_new_id(), address=ours["To"], returned_id=ours["Message-ID"]).encode()


def _answer(ours: EmailMessage, subject: str, text: str, sender: str) -> EmailMessage:
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, ours["Reply-To"], subject
    mail["Date"], mail["Message-ID"], mail["In-Reply-To"] = formatdate(), _new_id(), ours["Message-ID"]
    mail.set_content(text)
    return mail


def _new_id() -> str:
    return make_msgid(domain="post.example")
