"""The demo's mail servers and name server, and a page that shows what mail was sent."""

import contextlib
import re
from collections.abc import Callable
from email.message import EmailMessage
from functools import partial
from html import escape
from http.client import HTTPConnection

from demo import answers
from demo.dns import NameServer
from demo.imap_server import ImapServer
from demo.mail_server import MailServer
from demo.web import DIRECT, Hit, Reply, Web, plain

PUBLIC_URL = "https://crm.betfrika.example"
MAILBOX = "partners@betfrika.example"
# What these mailboxes answer to the first e-mail of a mailing. The others stay silent.
ANSWERS: dict[str, Callable[[EmailMessage], bytes]] = {
    "secretariat@sainte-aubierge.example": partial(
        answers.reply,
        words="Bonjour,\n\nAvec plaisir ! Notre école de devoirs manque de romans pour les 10 à 14 ans. "
        "Pouvez-vous passer un mercredi ?\n\nHonorine Delcourt",
        name="Honorine Delcourt",
    ),
    "onthaal@tweederonde.example": partial(
        answers.reply, words="Bedankt, maar stuur ons alstublieft geen e-mails meer.", name="De Tweede Ronde"
    ),
    "info@cercle-pages.example": partial(answers.out_of_office, words="Le cercle est fermé cette semaine."),
    "info@amis-lecture.example": answers.no_such_address,
    "info@conteurs-citadelle.example": partial(answers.reply, words="Oui, organisons une collecte au printemps."),
}
RECORDS = {
    "betfrika.example": ["MX 10 mail.betfrika.example.", 'TXT "v=spf1 mx -all"'],
    "default._domainkey.betfrika.example": ['TXT "v=DKIM1; p=invented"'],
    "_dmarc.betfrika.example": ['TXT "v=DMARC1; p=quarantine"'],
}
HEADERS = ["From", "To", "Reply-To", "Date", "List-Unsubscribe"]
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Demo outbox</title>
<style>body {{ font: 15px/1.5 sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }}
article {{ border: 1px solid #ccc; border-radius: 8px; padding: 0 1rem; margin: 1rem 0 }}
p {{ white-space: pre-wrap; overflow-wrap: anywhere }} small {{ color: #555 }}</style>
<h1>Demo outbox</h1><p>A stand-in for the mail server. Nothing here has left this computer.</p>{}</html>"""


outbox = MailServer()


def prepare(web: Web) -> dict[str, str]:
    names = NameServer().start()
    names.records = RECORDS  # about any other domain it gives no verdict, so all invented addresses get their mail
    inbox = ImapServer(web.authority, MAILBOX, "invented").start()
    outbox.on_message = partial(_answer, inbox)
    return {
        "IMAP_URL": inbox.url,
        "MAIL_CA_BUNDLE": str(web.ca_bundle),
        "EMAIL_URL": f"smtp://{DIRECT}:{outbox.start().port}",
        "EMAIL_FROM": MAILBOX,
        "MAIL_PROVIDER": "The demo's outbox",
        "DNS_RESOLVER": names.address,
        "CONTROLLER_ADDRESS": "Rue de l'Exemple 1, 1000 Bruxelles, Belgique",
        "PUBLIC_URL": PUBLIC_URL,
        "MAILING_HOURLY_RATE": "1200",
    }


def _answer(inbox: ImapServer, ours: EmailMessage) -> None:
    if "List-Unsubscribe" in ours and "In-Reply-To" not in ours and (answer := ANSWERS.get(ours["To"])):
        inbox.deliver(answer(ours))


def serve_outbox(web: Web, product_url: str) -> str:
    """Gives the page's address. Its links lead to the running demo in place of the invented public address."""
    pages = web.sites.get(DIRECT, ({}, ""))[0]
    web.serve(DIRECT, {**pages, "/outbox": lambda _: _page(product_url)}, "http")
    return f"{web.url}/outbox"


def serve_public_address(web: Web, port: int) -> None:
    """The product looks now and then whether its public address leads to itself. In the invented internet, it does."""

    def forward(hit: Hit) -> Reply:
        with contextlib.closing(HTTPConnection(DIRECT, port, timeout=30)) as product:
            product.request("GET", hit.path)
            answer = product.getresponse()
            return plain(answer.read(), answer.status)

    web.serve(PUBLIC_URL.removeprefix("https://"), {"*": forward})


def _page(product_url: str) -> str:
    articles = "".join(map(_article, reversed(outbox.messages)))
    return PAGE.format(re.sub(rf"{re.escape(PUBLIC_URL)}([\w/:-]*)", rf'<a href="{product_url}\1">\g<0></a>', articles))


def _article(message: EmailMessage) -> str:
    head = escape("\n".join(f"{name}: {message[name]}" for name in HEADERS if name in message))
    body = message.get_body(("plain",))
    text = escape(body.get_content()) if body else ""
    return f"<article><h2>{escape(message['Subject'])}</h2><p><small>{head}</small></p><p>{text}</p></article>"
