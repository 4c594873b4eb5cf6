"""What the home page and the mailbox's page say about reading."""

import pytest
from django.contrib.auth.models import Group, User
from django.urls import reverse
from lxml import html

from betfrika import checks
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail.trouble import Cause
from organizations import tasks

UNREAD = "The mailbox cannot be read"


@pytest.fixture
def colleague(client, db):
    user = User.objects.create_user("nora", "nora@betfrika.example", is_staff=True)
    user.groups.add(Group.objects.get(name="Outreach"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def fact(client, name):
    return " ".join(html.fromstring(client.get(reverse("mailbox")).text).get_element_by_id(name).text_content().split())


def test_the_page_says_when_it_was_read_and_what_was_skipped(admin_client, mailbox):
    assert fact(admin_client, "last-read").startswith("Not yet") and fact(admin_client, "skipped") == "0"
    mailbox.imap.deliver(b"From: a@lire.example\nContent-Type: multipart/mixed\n\nNo parts")
    tasks.read_mailbox()
    assert "Not yet" not in fact(admin_client, "last-read")
    assert fact(admin_client, "skipped").startswith("1 A message is skipped")


def test_everybody_learns_of_a_refused_login_until_it_works_again(admin_client, colleague, mailbox):
    right, mailbox.imap.password = mailbox.imap.password, "changed"
    tasks.read_mailbox()
    for client in (admin_client, colleague):
        home = client.get("/admin/").text
        assert home.count(UNREAD) == 1 and str(Cause.PASSWORD.label) in home
    mailbox.imap.password = right
    tasks.read_mailbox()
    assert UNREAD not in admin_client.get("/admin/").text + colleague.get("/admin/").text


def test_a_login_that_fails_for_sending_too_is_one_notice(admin_client, mailbox):
    mailbox.imap.password = "changed"
    tasks.read_mailbox()
    accounts.note_login(Cause.PASSWORD)
    assert admin_client.get("/admin/").text.count(str(Cause.PASSWORD.label)) == 1


def test_a_hiccup_alarms_nobody_but_an_outage_does(admin_client, mailbox):
    mailbox.imap.interfere = lambda command: "NO [UNAVAILABLE] Later" if command.startswith("EXAMINE") else None
    tasks.read_mailbox()
    assert UNREAD not in admin_client.get("/admin/").text
    tasks.read_mailbox(), tasks.read_mailbox()
    assert UNREAD in admin_client.get("/admin/").text


@pytest.mark.parametrize("url", ["imap://a:secret@mail.example", "imap+ssl://mail.example", "imap+ssl://a:secret@b:c"])
def test_an_imap_url_without_encryption_or_login_is_refused_without_being_quoted(settings, url):
    settings.IMAP_URL = url
    problems = [problem.msg for problem in checks.consistent()]
    assert problems == [
        "IMAP_URL must be like imap+ssl://name:password@host:993.",
        "IMAP_URL is set, so EMAIL_URL and EMAIL_FROM must be set too.",
    ]
