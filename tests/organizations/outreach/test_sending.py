import threading
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from organizations import objections, tasks
from organizations.models import Contact, Objection, Organization
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Outgoing
from organizations.outreach import mailings, sending
from tests.conftest import free_port
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import club, draft, outcomes, recipients, send, unsubscribe_path

pytestmark = pytest.mark.usefixtures("staff")


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def test_the_mail_says_who_we_are_where_we_got_the_address_and_how_to_object(smtp):
    club().contacts.get().sightings.create(source="page", url="https://lire.example/contact")
    send()
    (message,) = smtp.messages
    text = message.get_content().replace("\r\n", "\n")
    assert (message["Subject"], message.get_content_type()) == ("Books for Club lire", "text/plain")
    assert text.startswith("Dear Club lire,\n\nwould you like books?\n\nOdile Mbarga\n")
    assert "Betfrika ASBL/e.V., Rue de l'Exemple 1 1000 Bruxelles" in text
    assert "on your public website, lire.example." in text
    assert "https://crm.betfrika.example/privacy/\n\nYour right to object:" in text
    assert text.endswith(f"https://crm.betfrika.example{unsubscribe_path(message)}\n")
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"


def test_a_long_unsubscribe_link_stays_one_plain_line(smtp, settings):
    settings.PUBLIC_URL = f"https://{'long-' * 10}name.example"
    club()
    send()
    assert (
        dict(smtp.messages[0].raw_items())["List-Unsubscribe"]
        == f"<{settings.PUBLIC_URL}/u/{Outgoing.objects.get().token}>"
    )


def test_each_gets_the_language_of_its_site_or_else_of_its_country(smtp):
    club("a", languages="nl fr")
    club("b", languages="en fr")
    club("c", languages="pl", country="FR")
    club("d")
    send()
    assert [message["Content-Language"] for message in smtp.messages] == ["fr", "en", "fr", "en"]


def test_a_name_stays_text(smtp):
    club(name="Lire {sender}\r\nBcc: x@elsewhere.example =?utf-8?q?=0A?=", mailbox="info@bücher.example")
    send()
    (message,) = smtp.messages
    assert message["Subject"] == "Books for Lire {sender} Bcc: x@elsewhere.example =?utf-8?q?=0A?="
    assert (message["To"], message["Bcc"]) == ("info@xn--bcher-kva.example", None)


def test_replies_go_to_the_owner_and_sending_sets_stage_and_follow_up(smtp, staff):
    owner = User.objects.create_user("jo", "jo@betfrika.example")
    club("new")
    club("old", owner=owner, stage="partner", follow_up_on=timezone.localdate())
    assert send().state == "done"
    assert [message["Reply-To"] for message in smtp.messages] == [f"Odile Mbarga <{staff.email}>", owner.email]
    assert list(Organization.objects.order_by("pk").values_list("stage", "owner", "follow_up_on", "events__kind")) == [
        ("contacted", staff.pk, timezone.localdate() + timedelta(14), "mail"),
        ("partner", owner.pk, timezone.localdate(), "mail"),
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda: objections.record("form", website="https://lire.example/"),
        lambda: Organization.objects.update(website_status="disallowed"),
        lambda: Contact.objects.update(decision="personal"),
        lambda: CountryRule.objects.all().delete(),
    ],
)
def test_it_asks_again_at_the_moment_of_sending(smtp, change):
    club()
    mailing = draft()
    change()
    assert outcomes(send(mailing))[0][0] == "left_out"
    assert smtp.messages == []


def test_nobody_gets_two_mailings_within_thirty_days(smtp):
    club()
    first, second = draft(), draft()
    send(first)
    assert outcomes(send(second)) == [("left_out", "recent", "")]
    first.delete()
    with later(days=29):
        club("double", mailbox="info@lire.example")
        send()
        assert len(smtp.messages) == 1
    with later(days=31):
        send()
    assert recipients(smtp) == ["info@lire.example"] * 2


def test_it_keeps_to_the_hourly_rate_over_all_mailings(smtp, settings):
    settings.MAILING_HOURLY_RATE = 2
    for word in "abc":
        club(word)
        mailings.start(draft())
    totals = []
    for minutes in (0, 0, 2, 30, 59, 61):
        with later(minutes=minutes):
            tasks.send_mailings()
        totals.append(len(smtp.messages))
    assert totals == [1, 1, 2, 2, 2, 3]


def test_a_paused_mailing_sends_nothing(smtp):
    club()
    mailings.start(mailing := draft())
    mailings.pause(mailing)
    sending.send_due()
    assert (sending.claim(mailing), smtp.messages) == (None, [])


@pytest.mark.django_db(transaction=True)
def test_workers_that_run_at_once_send_each_mail_once_and_keep_the_rate(smtp, settings):
    settings.MAILING_HOURLY_RATE = 6 * 60
    for word in "abcdefgh":
        club(word)
    mailings.start(draft())

    def work():
        sending.send_due()
        connection.close()

    workers = [threading.Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert sorted(recipients(smtp)) == [f"info@{word}.example" for word in "abcdef"]


def test_after_a_crash_the_mail_is_perhaps_sent_and_never_repeated(smtp):
    club()
    mailings.start(mailing := draft())
    sending.claim(mailing)
    with later(minutes=20):
        assert outcomes(send(mailing)) == [("unknown", "", "mail")]
        mailings.check_again(mailing)
        send(mailing)
        send()
    assert smtp.messages == []


def test_a_line_that_breaks_after_the_text_is_not_repeated_and_twice_pauses_the_mailing(smtp):
    async def hang_up(server, session, envelope):
        smtp.messages.append(envelope)
        server.transport.abort()
        return "250 OK"

    smtp.handle_DATA = hang_up
    for word in "abc":
        club(word)
    mailing = send()
    for hours in (1, 2):
        with later(hours=hours):
            sending.send_due()
    assert [state for state, *_ in outcomes(mailing)] == ["unknown", "unknown", "waiting"]
    assert [envelope.rcpt_tos for envelope in smtp.messages] == [["info@a.example"], ["info@b.example"]]


def test_a_server_that_is_down_loses_nothing(smtp, settings):
    club()
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    mailing = send()
    assert (mailing.state, mailing.trouble, outcomes(mailing)) == ("sending", "down", [("waiting", "", "mail")])
    settings.EMAIL_PORT = port
    sending.send_due()
    mailing.refresh_from_db()
    assert (mailing.state, mailing.trouble, len(smtp.messages)) == ("done", "", 1)


def test_a_recipient_that_is_put_off_is_tried_again_and_holds_up_nobody(smtp):
    club("a")
    club("b")
    smtp.refuse["info@a.example"] = "450 4.2.0 Greylisted"
    send()
    smtp.refuse.clear()
    sending.send_due()
    assert recipients(smtp) == ["info@b.example"]
    with later(minutes=16):
        sending.send_due()
    assert recipients(smtp) == ["info@b.example", "info@a.example"]


@pytest.mark.parametrize(
    "reply", ["550 5.1.1 <info@lire.example>: Recipient address rejected", "550 No such user here"]
)
def test_an_unknown_recipient_bounces_and_gets_its_next_step(smtp, reply):
    make_contact(organization := club(), "address", "Rue des Sorbiers 18, 4000 Liège")
    smtp.refuse["info@lire.example"] = reply
    assert outcomes(send()) == [("left_out", "bounced", "letter")]
    assert organization.contacts.get(kind="email").bounced_at
    assert Organization.objects.get().stage == "new"


@pytest.mark.parametrize(
    "reply",
    [
        "550 5.7.1 <info@lire.example>: Relaying denied",
        "550 5.4.5 Daily sending quota exceeded",
        "451 4.7.0 Rate limit reached",
        "530 5.7.0 Authentication required",
        "550 5.1.1 Sender address rejected: User unknown",
        "550 Mailbox unavailable",
    ],
)
def test_any_other_refusal_pauses_the_mailing_and_loses_nothing(smtp, reply):
    club()
    smtp.refuse["info@lire.example"] = reply
    mailing = send()
    assert (mailing.state, mailing.trouble, Contact.objects.get().bounced_at) == ("paused", "refused", None)
    assert mailing.server_reply.startswith(reply[:9]) and "@" not in mailing.server_reply
    smtp.refuse.clear()
    assert outcomes(send(mailing)) == [("sent", "", "mail")]


def test_a_failed_login_pauses_the_mailing(smtp, settings):
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "betfrika", "invented"
    club()
    mailing = send()
    assert (mailing.state, mailing.trouble, outcomes(mailing)) == ("paused", "login", [("waiting", "", "mail")])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CONTROLLER_ADDRESS", " "),
        ("PUBLIC_URL", "http://crm.betfrika.example"),
        ("EMAIL_URL", ""),
        ("EMAIL_FROM", "Betfrika"),
        ("EMAIL_BACKEND", "django.core.mail.backends.console.EmailBackend"),
    ],
)
def test_nothing_is_sent_or_shown_as_sent_while_a_setting_is_missing(smtp, settings, name, value):
    setattr(settings, name, value)
    club()
    mailing = send()
    assert (mailing.trouble, outcomes(mailing), smtp.messages) == ("setup", [("waiting", "", "mail")], [])


def test_opening_the_link_changes_nothing_and_one_post_objects_once(smtp, client):
    club()
    send()
    path = unsubscribe_path(smtp.messages[0])
    client.handler.enforce_csrf_checks = True
    assert "Stop contacting us" in client.get(path).text
    assert not Objection.objects.exists()
    answers = [client.post(path, {"List-Unsubscribe": "One-Click"}).status_code for _ in range(2)]
    assert (answers, Objection.objects.get().channel) == ([200, 200], "unsubscribe")
    assert not Organization.objects.active().exists()


def test_the_link_works_when_the_record_and_the_mailing_are_gone(smtp, client):
    club()
    send().delete()
    Organization.objects.all().delete()
    client.post(unsubscribe_path(smtp.messages[0]))
    club(name="Back under another name", website="")
    assert not Organization.objects.active().exists()


@pytest.mark.parametrize(("token", "status"), [("sample", 200), ("mistyped", 404)])
def test_other_links_object_for_nobody(client, token, status):
    assert client.post(f"/u/{token}").status_code == status
    assert not Objection.objects.exists()
