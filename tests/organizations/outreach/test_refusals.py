"""A refusal of one recipient ends or delays that one. Only trouble with our account or the line concerns the rest."""

from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from organizations.models import Contact, Event, Organization
from organizations.models.outreach import Mailing, Outgoing
from organizations.outreach import mailings, sending
from tests.cluster.servers import free_port
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import act, club, draft, later, outcomes, page_of, recipients, send

pytestmark = pytest.mark.usefixtures("staff")
SENT, WAITING = ("sent", "", "mail"), ("waiting", "", "mail")


@pytest.fixture
def pair(staff):
    """info@a.example, which also has a postal address, and info@b.example."""
    make_contact(club("a"), "address", "Rue des Sorbiers 18, 4000 Liège")
    club("b")


def rows_page(client):
    return client.get(reverse("admin:organizations_recipient_changelist")).text


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("550 5.1.1 <info@a.example>: Recipient address rejected", "bounced"),
        ("550 Requested action not taken: mailbox unavailable", "bounced"),
        ("552 5.2.2 Mailbox full", "refused"),
        ("554 5.7.1 <info@a.example>: Recipient address rejected: Access denied", "refused"),
    ],
)
def test_a_lasting_refusal_gives_that_one_its_next_step(pair, smtp, admin_client, reply, reason):
    smtp.refuse["info@a.example"] = reply
    mailing = send()
    mailings.check_again(mailing)
    assert (mailing.state, mailing.trouble, outcomes(mailing)) == ("done", "", [("left_out", reason, "letter"), SENT])
    assert f"The mail server said: {reply[:9]}" in rows_page(admin_client)
    assert "@" not in mailing.recipients.order_by("pk")[0].server_reply
    assert bool(Contact.objects.get(key="info@a.example").bounced_at) == (reason == "bounced")
    assert Event.objects.filter(code="bounced").exists() == (reason == "bounced")
    assert Organization.objects.get(name="Club a").stage == "new"


def test_a_refused_one_is_tried_again_when_staff_ask_or_its_mailbox_changes(pair, smtp, admin_client):
    smtp.refuse = dict.fromkeys(["info@a.example", "info@b.example"], "552 5.2.2 Mailbox full")
    mailing = send()
    smtp.refuse.clear()
    act(admin_client, "put_back", mailing.recipients.get(organization__name="Club a"))
    Contact.objects.filter(key="info@b.example").update(decision="rejected")
    make_contact(Organization.objects.get(name="Club b"), "email", "contact@b.example")
    mailings.check_again(mailing)
    send(mailing)
    assert recipients(smtp) == ["info@a.example", "contact@b.example"]


@pytest.mark.parametrize("reply", ["450 4.2.0 Greylisted", "452 4.2.2 Over quota", "450 4.1.2 Domain not found"])
def test_one_that_is_put_off_is_tried_again_and_troubles_nobody(pair, smtp, admin_client, reply):
    smtp.refuse["info@a.example"] = reply
    mailing = send()
    assert (mailing.state, mailing.trouble) == ("sending", "")
    assert "Put off by the mail server: 1." in admin_client.get(page_of(mailing, "change")).text
    assert reply in rows_page(admin_client) and "Next try" in rows_page(admin_client)
    smtp.refuse.clear()
    sending.send_due()
    assert recipients(smtp) == ["info@b.example"]
    with later(minutes=16):
        sending.send_due()
    assert (recipients(smtp), Mailing.objects.get().state) == (["info@b.example", "info@a.example"], "done")
    assert reply not in rows_page(admin_client)


def test_retries_end_within_five_days(pair, smtp):
    smtp.refuse["info@a.example"] = "450 4.1.2 Domain not found"
    with time_machine.travel(timezone.now()) as clock:
        mailing = send()
        for _ in range(5 * 24):
            clock.shift(timedelta(hours=1))
            sending.send_due()
    assert (Mailing.objects.get().state, outcomes(mailing)) == ("done", [("left_out", "gave_up", "letter"), SENT])
    assert Outgoing.objects.filter(failed=True).count() == 9


def test_those_who_are_put_off_starve_no_later_mailing(smtp, settings):
    for number in range(16):
        smtp.refuse[club(f"c{number}").contacts.get().key] = "450 4.1.2 Domain not found"
    first = draft()
    while first.recipients.filter(times_put_off=0).exists():
        send(first)
    settings.MAILING_HOURLY_RATE = 60
    club("later")
    with later(minutes=20):
        second = draft()
        second.recipients.exclude(organization__name="Club later").delete()
        assert outcomes(send(second)) == [SENT]


def test_one_that_is_put_off_can_be_marked_as_bounced(pair, smtp, admin_client):
    smtp.refuse["info@a.example"] = "450 4.1.2 Domain not found"
    mailing = send()
    act(admin_client, "mark_bounced", mailing.recipients.get(state="waiting"))
    assert (Mailing.objects.get().state, outcomes(mailing)) == ("done", [("left_out", "bounced", "letter"), SENT])
    assert Contact.objects.get(key="info@a.example").bounced_at


def test_a_domain_that_takes_no_mail_is_skipped_and_no_answer_is_no_verdict(pair, smtp, dns):
    club("c")
    club("d")
    dns.missing.add("a.example")
    dns.records |= {"c.example": ["MX 0 ."], "d.example": ["MX 10 mail.d.example."]}
    mailing = send()
    assert outcomes(mailing) == [
        ("left_out", "no_mail_domain", "letter"),
        SENT,
        ("left_out", "no_mail_domain", ""),
        SENT,
    ]
    assert (Outgoing.objects.count(), Contact.objects.exclude(bounced_at=None).count()) == (2, 0)


def test_a_name_server_that_denies_our_own_domain_too_is_not_believed(pair, smtp, dns):
    dns.missing |= {"a.example", "b.example", "betfrika.example"}
    assert outcomes(send()) == [SENT, SENT]


UNCLEAR = ["554 5.7.1 Relay access denied", "550 5.7.1 Authentication required", "550 5.7.1 Account suspended"]


@pytest.mark.parametrize("reply", UNCLEAR)
def test_an_unclear_refusal_of_one_is_its_own_once_the_next_is_taken(pair, smtp, reply):
    smtp.refuse["info@a.example"] = reply
    mailing = send()
    assert (mailing.state, mailing.trouble) == ("done", "")
    assert outcomes(mailing) == [("left_out", "refused", "letter"), SENT]


def test_unclear_refusals_of_the_last_ones_pause_nothing_and_end(pair, smtp):
    smtp.refuse = dict.fromkeys(["info@a.example", "info@b.example"], UNCLEAR[0])
    with time_machine.travel(timezone.now()) as clock:
        mailing = send()
        for _ in range(9):
            assert Mailing.objects.get().trouble == ""
            clock.shift(timedelta(days=1))
            sending.send_due()
    assert [reason for _state, reason, _step in outcomes(mailing)] == ["gave_up"] * 2


@pytest.mark.parametrize("reply", [*UNCLEAR, "550 5.4.5 Daily sending quota exceeded"])
def test_the_same_for_everyone_pauses_the_mailing_and_loses_nothing(smtp, admin_client, reply):
    smtp.refuse = {club(word).contacts.get().key: reply for word in "abcde"}
    mailing = send()
    assert (mailing.state, mailing.trouble, outcomes(mailing)) == ("paused", "refused", [WAITING] * 5)
    page = admin_client.get(page_of(mailing, "change")).text
    assert reply in page and "tried to write to Club c" in page
    smtp.refuse.clear()
    send(mailing)
    with later(minutes=16):
        assert outcomes(send(mailing)) == [SENT] * 5


def test_a_refusal_of_our_sender_pauses_at_once_and_the_warning_ends_when_nobody_is_left(pair, smtp, admin_client):
    smtp.refuse_sender = "550 5.7.1 Not yours"
    mailing = send()
    assert (mailing.state, mailing.trouble, outcomes(mailing)) == ("paused", "refused", [WAITING, WAITING])
    act(admin_client, "leave_out", *mailing.recipients.all())
    assert Mailing.objects.values_list("state", "trouble", "server_reply").get() == ("done", "", "")


def test_passing_trouble_with_our_account_uses_up_nobodys_tries(pair, smtp):
    smtp.refuse_sender = "451 4.7.0 Try later"
    with time_machine.travel(timezone.now()) as clock:
        mailing = send()
        for _ in range(25):
            clock.shift(timedelta(days=1))
            sending.send_due()
        smtp.refuse_sender = ""
        clock.shift(timedelta(minutes=16))
        assert outcomes(send(mailing)) == [SENT, SENT]


def test_one_that_staff_left_out_stays_out_when_it_is_marked_as_bounced(pair, smtp, admin_client):
    smtp.refuse["info@a.example"] = "450 4.2.0 Greylisted"
    row = (mailing := send()).recipients.get(state="waiting")
    for action in ("leave_out", "mark_bounced"):
        act(admin_client, action, row)
    assert outcomes(mailing) == [("left_out", "by_staff", ""), SENT]


def test_a_server_that_is_down_loses_nothing_and_blames_no_organization(pair, smtp, settings, admin_client):
    smtp.refuse["info@a.example"] = "450 4.2.0 Greylisted"
    mailing = send()
    smtp.refuse.clear()
    url, settings.EMAIL_URL = settings.EMAIL_URL, f"smtp://127.0.0.1:{free_port()}"
    with later(minutes=16):
        assert (send(mailing).state, mailing.trouble, outcomes(mailing)) == ("sending", "down", [WAITING, SENT])
        assert "tried to write to" not in admin_client.get(page_of(mailing, "change")).text
        settings.EMAIL_URL = url
        sending.send_due()
    assert (Mailing.objects.values_list("state", "trouble").get(), len(smtp.messages)) == (("done", ""), 2)


def test_a_failed_login_pauses_the_mailing(pair, smtp):
    smtp.passwords["betfrika"] = "invented"
    mailing = send()
    assert (mailing.state, mailing.trouble, outcomes(mailing)) == ("paused", "login", [WAITING, WAITING])
