"""A mailing and all that comes back, through a real IMAP server."""

import io
import re
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
import time_machine
from playwright.sync_api import expect
from pypdf import PdfReader

from betfrika.lib.mail import account as accounts
from demo import answers
from organizations import tasks
from organizations.models import Organization
from privacy import notices
from tests.betfrika.lib.mail.dovecot import Dovecot
from tests.helpers import make_contact, record_url
from tests.organizations.outreach.helpers import club, set_up_outreach

pytestmark = pytest.mark.browser

MONDAY = datetime.fromisoformat("2026-03-02T10:00+01:00")  # in the past, since Dovecot takes no mail from the future


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(MONDAY.timestamp()) as traveller:
        yield traveller


@pytest.fixture
def dovecot(mailbox, authority):
    with Dovecot(authority, mailbox.address, mailbox.account.password, "http://127.0.0.1:1/") as server:
        accounts.save(replace(mailbox.account, imap=server.tls))
        yield server


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def taken(smtp):
    """What has left since the last look, by recipient."""
    mails = {mail["To"]: mail for mail in smtp.messages}
    assert len(mails) == len(smtp.messages)
    smtp.messages.clear()
    return mails


def write_and_send(page):
    """Gives the mailing's address, and the text of its one letter."""
    page.goto("/admin/organizations/organization/")
    page.check("#action-toggle")
    page.select_option("select[name=action]", "start_mailing")
    page.click("button[name=index]")
    page.get_by_label("Start from").select_option(label="Books")
    press(page, "Fill in")
    page.get_by_label("First reminder: days after the e-mail").fill("3")
    press(page, "Save and preview")
    press(page, "Make 1 letter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Window on the left").click()
    press(page, "Send 5 e-mails")
    expect(page.get_by_role("button", name="Pause", exact=True)).to_be_visible()
    tasks.send_mailings()
    (letter,) = PdfReader(io.BytesIO(download.value.path().read_bytes())).pages
    return page.url, letter.extract_text()


def answer_the_reply(page):
    page.goto("/admin/")
    page.locator("#replies").get_by_role("link", name="Club lire").click()
    expect(page.get_by_text("Avec plaisir. <b>Jeudi</b> ?").first).to_be_visible()
    expect(page.get_by_text("RGPD")).to_be_hidden()
    page.locator("#write textarea").fill("Jeudi nous convient.")
    press(page, "Send")
    page.goto("/admin/")
    expect(page.locator("#replies").get_by_role("link", name="Club lire")).to_have_count(0)


def decide_the_stop(page):
    page.goto("/admin/")
    page.get_by_role("link", name="Messages that seem to say stop").click()
    page.locator("#result_list tbody a").first.click()
    page.get_by_label("only the privacy officer can undo this").check()
    press(page, "It is an objection")


def say_yes_on_a_phone(page, letter, smtp):
    options = {"viewport": {"width": 390, "height": 800}, "java_script_enabled": False, "locale": "en"}
    with page.context.browser.new_context(base_url=page.url.partition("/admin/")[0], **options) as context:
        phone = context.new_page()
        phone.goto(re.search(r"/y/\w{12}", "".join(letter.split()))[0])
        expect(phone.locator("html")).to_have_attribute("lang", "de")
        expect(phone.locator("[name=wants_mail]")).not_to_be_checked()
        phone.check("[name=offers][value=books]")
        phone.fill("[name=name]", "Ruth Ellerbrock")
        phone.fill("[name=email]", "info@lesen.example")
        phone.check("[name=wants_mail]")
        phone.locator("form.card button").click()
        expect(phone.get_by_role("status")).to_be_visible()

        notices.send_due()
        mails = taken(smtp)
        assert mails.keys() == {"odile@betfrika.example", "info@lesen.example"}
        phone.goto(re.search(r"/consent/\w+", mails["info@lesen.example"].get_content())[0])
        assert not Organization.objects.filter(consents__isnull=False).exists()
        phone.locator("main form button").click()
        expect(phone.get_by_role("status")).to_be_visible()


def test_a_mailing_hears_a_reply_an_absence_a_bounce_a_stop_and_a_yes_and_reminds_the_silent(
    staff_page, admin_user, settings, mailbox, dovecot, clock
):
    page, smtp = staff_page, mailbox.smtp
    set_up_outreach(settings, admin_user)
    replying, away, dead, stopping, _silent = map(club, ["lire", "conte", "mots", "pages", "rimes"])
    make_contact(dead, "address", "Rue des Sorbiers 18, 4000 Liège")
    german = club("lesen", country="DE", city="Fulda")
    make_contact(german, "address", "Domweg 4, 36037 Fulda")

    mailing_page, letter = write_and_send(page)
    first = taken(smtp)
    assert len(first) == 5 and all(mailbox.address in mail["Reply-To"] for mail in first.values())

    reply = answers.reply(first["info@lire.example"], "Avec plaisir. <b>Jeudi</b> ?", address="zoe@poste.example")
    for raw in (
        reply,
        answers.out_of_office(first["info@conte.example"], "Le secrétariat est fermé."),
        answers.no_such_address(first["info@mots.example"]),
        answers.reply(first["info@pages.example"], "Merci de ne plus nous écrire."),
        b"From: vente@inconnu.example\nSubject: Promotion\n\nDes chaises.\n",
    ):
        dovecot.deliver(raw, at=MONDAY + timedelta(minutes=30))
    clock.shift(timedelta(hours=1))
    tasks.read_mailbox()

    answer_the_reply(page)
    assert taken(smtp)["zoe@poste.example"]["In-Reply-To"].encode() in reply
    decide_the_stop(page)
    say_yes_on_a_phone(page, letter, smtp)
    for organization, words in {
        replying: "Jeudi nous convient.",
        away: "Le secrétariat est fermé.",
        dead: "We may send them a letter.",
        stopping: "An objection covers this organization.",
        german: "We may e-mail them.",
    }.items():
        page.goto(record_url(organization))
        expect(page.get_by_text(words)).to_be_visible()

    clock.shift(timedelta(days=3))
    tasks.send_mailings()
    assert not taken(smtp), "a reminder left while the inbox was unread"
    tasks.read_mailbox()
    tasks.send_mailings()
    reminded = taken(smtp)
    assert reminded.keys() == {"info@conte.example", "info@rimes.example"}
    assert all(mail["In-Reply-To"] == first[address]["Message-ID"] for address, mail in reminded.items())

    for result, names in {"bounced": ["mots"], "interested": ["lesen"], "objected": ["pages"]}.items():
        page.goto(mailing_page)
        page.locator("#results").get_by_role("link", name=f"1 {result}").click()
        expect(page.locator("#result_list tbody tr")).to_contain_text([f"Club {name}" for name in names])
    with dovecot.mail_program() as client:
        client.select_folder("INBOX", readonly=True)
        assert len(client.search("UNSEEN")) == 5
