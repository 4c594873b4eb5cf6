import threading
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from betfrika.lib import public_address
from organizations import objections, tasks
from organizations.models import Contact, Objection, Organization
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Mailing, Outgoing
from organizations.outreach import mailings, sending
from tests.organizations.outreach.helpers import club, draft, later, outcomes, recipients, send, unsubscribe_path

pytestmark = pytest.mark.usefixtures("staff")


def test_the_mail_says_who_we_are_where_we_got_the_address_and_how_to_object(smtp):
    club(languages="en").contacts.get().sightings.create(source="page", url="https://lire.example/contact")
    send()
    (message,) = smtp.messages
    text = message.get_content().replace("\r\n", "\n")
    assert (message["Subject"], message.get_content_type()) == ("Books for Club lire", "text/plain")
    assert text.startswith("Dear Club lire,\n\nwould you like books?\n\n") and "\n\nOdile Mbarga\n" in text
    assert "Betfrika ASBL/e.V., Rue de l'Exemple 1, 1000 Bruxelles" in text
    assert "on your public website, lire.example." in text
    assert "https://crm.betfrika.example/privacy/\n\nYour right to object:" in text
    assert text.endswith(f"https://crm.betfrika.example{unsubscribe_path(message)}\n")
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"


def test_a_long_unsubscribe_link_stays_one_plain_line(smtp, settings):
    settings.PUBLIC_URL = f"https://{'long-' * 10}name.example"
    public_address.note_seen(settings.PUBLIC_URL)
    club()
    send()
    assert (
        dict(smtp.messages[0].raw_items())["List-Unsubscribe"]
        == f"<{settings.PUBLIC_URL}/u/{Outgoing.objects.get().token}>"
    )


def test_a_name_stays_text(smtp):
    name = "Lire {sender}\r\nBcc: x@elsewhere.example =?utf-8?q?=0A?="
    club(languages="en", name=name, mailbox="info@bücher.example")
    send()
    (message,) = smtp.messages
    assert message["Subject"] == "Books for Lire {sender} Bcc: x@elsewhere.example =?utf-8?q?=0A?="
    assert (message["To"], message["Bcc"]) == ("info@xn--bcher-kva.example", None)


def test_replies_go_to_the_owner_and_sending_sets_stage_and_follow_up(smtp, staff):
    owner = User.objects.create_user("jo", "jo@betfrika.example")
    club("new")
    club("old", owner=owner, stage="contacted", follow_up_on=timezone.localdate())
    assert send().state == "done"
    assert [message["Reply-To"] for message in smtp.messages] == [f"Odile Mbarga <{staff.email}>", owner.email]
    assert list(Organization.objects.order_by("pk").values_list("stage", "owner", "follow_up_on", "events__kind")) == [
        ("contacted", staff.pk, timezone.localdate() + timedelta(14), "mail"),
        ("contacted", owner.pk, timezone.localdate(), "mail"),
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
        mailings.start(draft(), at_once=True)
    totals = []
    for minutes in (0, 0, 2, 30, 59, 61):
        with later(minutes=minutes):
            tasks.send_mailings()
        totals.append(len(smtp.messages))
    assert totals == [1, 1, 2, 2, 2, 3]


def test_a_paused_mailing_sends_nothing(smtp):
    club()
    mailings.start(mailing := draft(), at_once=True)
    mailings.pause(mailing)
    sending.send_due()
    assert (sending.claim(mailing, mailing.recipients.get()), smtp.messages) == (None, [])


@pytest.mark.django_db(transaction=True)
def test_workers_that_run_at_once_send_each_mail_once_and_keep_the_rate(smtp, settings):
    settings.MAILING_HOURLY_RATE = 6 * 60
    for word in "abcdefgh":
        club(word)
    mailings.start(draft(), at_once=True)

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
    mailings.start(mailing := draft(), at_once=True)
    sending.claim(mailing, mailing.recipients.get())
    with later(minutes=20):
        assert outcomes(send(mailing)) == [("unknown", "", "mail")]
        mailings.check_again(mailing)
        send(mailing)
        send()
    assert smtp.messages == []
    assert Organization.objects.values_list("stage", "events__kind", "events__code").get() == (
        "contacted",
        "mail",
        "perhaps_sent",
    )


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


@pytest.mark.parametrize(
    ("name", "value"), [("CONTROLLER_ADDRESS", ""), ("PUBLIC_URL", "https://made-up.example"), ("EMAIL_URL", "")]
)
def test_nothing_is_sent_while_a_setting_is_missing_and_it_goes_on_when_that_is_back(smtp, settings, name, value):
    right = getattr(settings, name)
    setattr(settings, name, value)
    club()
    mailing = send()
    assert (mailing.trouble, outcomes(mailing), smtp.messages) == ("setup", [("waiting", "", "mail")], [])
    setattr(settings, name, right)
    sending.send_due()
    assert (Mailing.objects.values_list("state", "trouble").get(), len(smtp.messages)) == (("done", ""), 1)


def test_without_a_public_address_the_mail_names_the_other_ways_to_object(smtp, settings):
    settings.PUBLIC_URL, settings.PRIVACY_POLICY_URL = "https://made-up.example", "https://betfrika.example/privacy"
    settings.CONTROLLER_PHONE = "+32 2 555 01 23"
    club(languages="en")
    send()
    (message,) = smtp.messages
    assert "made-up" not in message.as_string() and "https://betfrika.example/privacy" in message.get_content()
    assert (
        message.get_content()
        .strip()
        .endswith(
            "Simply reply to this message, or write to us at Rue de l'Exemple 1, 1000 Bruxelles. "
            "You can also call us on +32 2 555 01 23."
        )
    )
    token = Outgoing.objects.get().token
    assert message["List-Unsubscribe"] == f"<mailto:partners@betfrika.example?subject=Unsubscribe%20{token}>"
    assert "List-Unsubscribe-Post" not in message


def test_partners_are_written_to_only_if_staff_say_so_and_get_a_notice_that_fits(smtp):
    for stage in ("contacted", "in_talks", "partner"):
        club(stage.replace("_", "-"), stage=stage, languages="en")
    mailing = send()
    assert [reason for _state, reason, _step in outcomes(mailing)] == ["", "partner", "partner"]
    mailing.includes_partners = True
    mailing.save()
    mailings.check_again(mailing)
    send(mailing)
    assert ["to offer a partnership" in message.get_content() for message in smtp.messages] == [True, False, False]
    assert all("Your right to object" in message.get_content() for message in smtp.messages)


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
