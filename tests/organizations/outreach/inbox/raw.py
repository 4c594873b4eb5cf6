"""Invented e-mails as bytes."""

from email.message import EmailMessage

from organizations.outreach.inbox.parsing import parse

TOKEN = "abcdefghjkmnpqrstuvwxyz234"


def written(text="Oui.", subtype="plain", **headers):
    """Name a header with "_" for "-"."""
    mail = EmailMessage()
    usual = {"From": "Mireille Tchana <info@lire.example>", "To": "partners@betfrika.example", "Subject": "Re: Books"}
    for name, value in (usual | headers).items():
        mail[name.replace("_", "-")] = value
    mail.set_content(text, subtype=subtype)
    return mail


def parsed(text="Oui.", subtype="plain", **headers):
    return parse(written(text, subtype, **headers).as_bytes())
