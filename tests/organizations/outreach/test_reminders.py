from datetime import date, timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from organizations import objections
from organizations.duplicates import merging
from organizations.models import Contact, Event, Organization
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Consent, Mailing, Outgoing, Reminder
from organizations.outreach import mailings, relationship, reminders, sending
from organizations.outreach.inbox import deciding, filing, reading
from organizations.outreach.recipients import mark_bounced
from tests.helpers import erase, make_contact
from tests.organizations.outreach.helpers import (
    club,
    club_with_address,
    draft,
    draft_with_reminders,
    message_from,
    outcomes,
    page_of,
    recipients,
    send,
    written,
)

pytestmark = pytest.mark.usefixtures("clock", "staff")
WEEK = timedelta(days=7)


def reminded(server):
    return [message["To"] for message in server.messages if message["Subject"].startswith("Re: ")]


def fates():
    return list(Reminder.objects.order_by("pk").values_list("state", "reason"))


def work(mailing):
    """One round of the worker. Gives the mailing's state after it."""
    sending.send_due()
    mailing.refresh_from_db()
    return mailing.state


def read_and_work(mailing):
    reading.read_mailbox()
    return work(mailing)


def release_and_work(mailing):
    reminders.release(mailing, timezone.localdate())
    return work(mailing)


def act(browse, action, row):
    choice = {"action": action, "_selected_action": [row.pk]}
    return browse(reverse("admin:organizations_recipient_changelist"), choice).text


def test_two_reminders_follow_in_the_same_thread_and_then_the_mailing_is_finished(mailbox, clock):
    organization = club()
    mailing = send(draft_with_reminders(7, 3))
    Organization.objects.update(name="Renamed", languages="en")
    make_contact(organization, "email", "contact@lire.example", decision="generic")
    seen = []
    for days in (6, 1, 2, 1, 4):
        clock.shift(timedelta(days))
        seen.append((read_and_work(mailing), len(mailbox.smtp.messages)))
    assert seen == [("reminding", 1), ("reminding", 2), ("reminding", 2), ("done", 3), ("done", 3)]

    first, second, third = mailbox.smtp.messages
    ids = [message["Message-ID"] for message in (first, second, third)]
    assert reminded(mailbox.smtp) == ["info@lire.example"] * 2
    assert second["Subject"] == third["Subject"] == "Re: Des livres pour Club lire"
    assert (second["In-Reply-To"], third["In-Reply-To"], third["References"].split()) == (ids[0], ids[1], ids)
    sent = Outgoing.objects.order_by("pk")
    assert list(sent.values_list("reminder", "message_id")) == list(enumerate(ids))
    text, token = third.get_content(), sent.last().token
    assert text.startswith("Rappel 2 pour Renamed")
    assert text.index(f"/y/{token}") < text.index("/privacy/") < text.index(f"/u/{token}")
    assert list(organization.events.filter(kind="mail").order_by("pk").values_list("code", flat=True)) == [
        "",
        "reminder",
        "reminder",
    ]


def test_with_an_inbox_replies_and_requests_to_unsubscribe_go_there(mailbox, browse):
    club()
    mailing = draft()
    assert f"Odile Mbarga &lt;{mailbox.address}&gt;" in browse(page_of(mailing, "change")).text
    send(mailing)
    (message,), token = mailbox.smtp.messages, Outgoing.objects.get().token
    assert message["Reply-To"] == f"Odile Mbarga <{mailbox.address}>"
    assert message["List-Unsubscribe"] == (
        f"<https://crm.betfrika.example/u/{token}>, <mailto:{mailbox.address}?subject=Unsubscribe%20{token}>"
    )


def log(organization, happened="", **changes):
    relationship.update(organization.pk, User.objects.get(), changes, happened)


def twin_replies(organization):
    message_from(club("twin", mailbox="info@lire.example"))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (message_from, "answered"),
        (lambda one: log(one, offers=["books"]), "answered"),
        (lambda one: message_from(one, "ours"), "written_to"),
        (lambda one: log(one, "letter"), "written_to"),
        (lambda one: message_from(one, "interest"), "answered"),
        (lambda one: message_from(one, "skipped"), "answered"),
        (lambda one: log(one, "reply"), "answered"),
        (lambda one: log(one, "call"), "answered"),
        (lambda one: log(one, "meeting"), "answered"),
        (lambda one: log(one, stage="in_talks"), "answered"),
        (twin_replies, "answered"),
        (lambda one: log(one, stage="declined"), "declined"),
        (lambda one: Organization.objects.update(stage="partner"), "partner"),
        (lambda one: message_from(one, "failed", outgoing=Outgoing.objects.get()), "undelivered"),
        (lambda one: objections.record("form", website=one.website), "closed"),
        (lambda one: Organization.objects.update(restricted_at=timezone.now()), "closed"),
        (lambda one: Organization.objects.update(website_status="disallowed"), "disallowed"),
        (lambda one: CountryRule.objects.update(mail="consent"), "no_consent"),
        (lambda one: Contact.objects.update(decision="personal"), "mailbox_gone"),
        (lambda one: Contact.objects.update(bounced_at=timezone.now()), "bounced"),
        (lambda one: club("twin", mailbox="info@lire.example", stage="declined"), "shared"),
    ],
)
def test_everything_is_asked_again_at_the_moment_of_sending(smtp, clock, change, reason):
    organization = club()
    mailing = send(draft_with_reminders(7, 7))
    clock.shift(WEEK)
    assert reminders.release(mailing, timezone.localdate()) == 1
    change(organization)
    assert (work(mailing), reminded(smtp), fates()) == ("done", [], [("left_out", reason)])


@pytest.mark.parametrize(
    "change",
    [
        lambda one: message_from(one, "automatic"),
        lambda one: message_from(one, "delayed", outgoing=Outgoing.objects.get()),
        lambda one: message_from(one, stored_at=timezone.now() - WEEK),
        lambda one: message_from(club("other")),
        lambda one: relationship.update(one.pk, User.objects.get(), {}, text="Met nobody yet."),
    ],
)
def test_an_out_of_office_an_older_reply_or_a_note_leaves_them_silent(smtp, clock, change):
    organization = club()
    mailing = send(draft_with_reminders(7))
    change(organization)
    clock.shift(WEEK)
    release_and_work(mailing)
    assert reminded(smtp) == ["info@lire.example"]


def test_a_consent_that_was_withdrawn_stops_the_reminder(smtp, clock):
    consent = Consent.objects.create(organization=club(country="DE"), step="mail", given_by="Ada", how="By phone")
    mailing = send(draft_with_reminders(7))
    relationship.withdraw(consent)
    clock.shift(WEEK)
    release_and_work(mailing)
    assert (len(smtp.messages), fates()) == (1, [("left_out", "no_consent")])


def test_a_reply_ends_the_mailing_early_but_a_message_that_was_nobodys_does_not(smtp):
    organization = club()
    mailing = send(draft_with_reminders(7))
    message_from(organization, is_uncertain=True)
    assert work(mailing) == "reminding"
    message_from(organization)
    assert work(mailing) == "done"


def test_only_those_who_surely_got_the_e_mail_are_reminded(smtp, clock):
    for word in ("cut", "full", "sure"):
        club(word)
    club_with_address("post")
    smtp.refuse = {"info@full.example": "552 5.2.2 Mailbox full"}
    mailings.start(mailing := draft_with_reminders(7))
    sending.claim(mailing, mailing.recipients.earliest("pk"))
    work(mailing)
    clock.shift(WEEK)
    work(mailing)
    smtp.refuse = {}
    assert (release_and_work(mailing), reminded(smtp)) == ("done", ["info@sure.example"])


def test_none_goes_while_the_inbox_is_unread(mailbox, clock, browse):
    club()
    mailing = send(draft_with_reminders(7))
    reading.read_mailbox()
    clock.shift(WEEK)
    assert (release_and_work(mailing), reminded(mailbox.smtp)) == ("reminding", [])
    assert "No reminder goes out until it is read again." in browse(page_of(mailing, "change")).text
    assert (read_and_work(mailing), reminded(mailbox.smtp)) == ("done", ["info@lire.example"])


def test_where_replies_went_to_a_colleague_an_inbox_connected_later_clears_nothing(mailbox, smtp, settings, clock):
    club()
    mailing = send(draft_with_reminders(7))
    settings.EMAIL_URL = ""
    clock.shift(WEEK)
    assert (read_and_work(mailing), mailbox.smtp.messages) == ("reminding", [])
    assert (release_and_work(mailing), reminded(mailbox.smtp)) == ("done", ["info@lire.example"])


def test_without_an_inbox_staff_release_those_that_they_were_shown(smtp, clock, browse, settings):
    club("early"), club("late")
    settings.MAILING_HOURLY_RATE = 1
    mailing = send(draft_with_reminders(7))
    settings.MAILING_HOURLY_RATE = 60_000
    clock.shift(timedelta(1))
    work(mailing)
    assert "Reminders that wait for you" not in browse("/admin/").text
    clock.shift(timedelta(6))
    assert (work(mailing), reminded(smtp)) == ("reminding", [])
    assert "Reminders that wait for you in “Mailing of" in browse("/admin/").text
    page = browse(page_of(mailing, "change")).text
    assert "First record every reply" in page and "Release 1 reminder" in page

    clock.shift(timedelta(1))
    form = {"shown_on": "2027-03-08"}
    assert "Nothing was released." in browse(page_of(mailing, "release_reminders"), form).text
    form["replies_are_recorded"] = "on"
    assert "Reminders released: 1." in browse(page_of(mailing, "release_reminders"), form).text
    assert (work(mailing), reminded(smtp)) == ("reminding", ["info@early.example"])


def test_a_reminder_that_is_long_overdue_waits_for_staff_and_so_does_an_old_release(mailbox, clock, browse):
    club()
    mailing = send(draft_with_reminders(7))
    clock.shift(2 * WEEK)
    assert read_and_work(mailing) == "reminding"
    assert "These do not go by themselves" in browse(page_of(mailing, "change")).text
    reminders.release(mailing, timezone.localdate())
    clock.shift(WEEK + timedelta(1))
    assert (read_and_work(mailing), reminded(mailbox.smtp)) == ("reminding", [])
    assert (release_and_work(mailing), reminded(mailbox.smtp)) == ("done", ["info@lire.example"])


@pytest.mark.parametrize("days_at_first", [(), (30,)])
def test_a_reminder_that_is_added_or_brought_forward_waits_for_a_button(mailbox, clock, browse, days_at_first):
    club("silent")
    answered = club("answered")
    mailing = send(draft_with_reminders(*days_at_first))
    message_from(answered)
    clock.shift(WEEK)
    page = browse(page_of(mailing, "write"), written(days_1=5, reminder_1_fr="Et {town} ?")).text
    assert "Due now: 1." in page and "Et Liège ?" in page
    assert (read_and_work(mailing), reminded(mailbox.smtp)) == ("reminding", [])
    browse(page_of(mailing, "resume_reminders"), {})
    assert (work(mailing), reminded(mailbox.smtp)) == ("done", ["info@silent.example"])

    browse(page_of(mailing, "write"), written(days_1=5, days_2=1))
    clock.shift(timedelta(1))
    assert (read_and_work(mailing), len(reminded(mailbox.smtp))) == ("reminding", 1)
    browse(page_of(mailing, "resume_reminders"), {})
    assert (work(mailing), reminded(mailbox.smtp)) == ("done", ["info@silent.example"] * 2)


def test_taking_the_reminders_out_finishes_the_mailing(smtp, browse):
    club()
    mailing = send(draft_with_reminders(7))
    browse(page_of(mailing, "write"), written())
    assert (Mailing.objects.get().state, fates()) == ("done", [])


def test_a_pause_holds_the_reminders_and_asks_for_a_new_release(smtp, clock, browse):
    club()
    mailing = send(draft_with_reminders(7))
    clock.shift(WEEK)
    reminders.release(mailing, timezone.localdate())
    browse(page_of(mailing, "pause_reminders"), {})
    work(mailing)
    assert "Release 1 reminder" in browse(page_of(mailing, "resume_reminders"), {}).text
    assert (work(mailing), reminded(smtp)) == ("reminding", [])


def test_starting_the_reminders_sends_no_first_e_mail_that_staff_have_not_seen(smtp, clock):
    club()
    newcomer = club("new", mailbox=False)
    mailing = send(draft_with_reminders(7))
    make_contact(newcomer, "email", "info@new.example")
    mailings.check_again(mailing)
    reminders.resume(mailing)
    assert (work(mailing), recipients(smtp)) == ("paused", ["info@lire.example"])


def test_staff_leave_one_recipient_out_and_put_it_back(smtp, clock, browse):
    club("spared"), club("other")
    mailing = draft_with_reminders(7)
    row = mailing.recipients.earliest("pk")
    act(browse, "leave_out_of_reminders", row)
    send(mailing)
    clock.shift(WEEK)
    assert (release_and_work(mailing), reminded(smtp)) == ("done", ["info@other.example"])
    listed = browse(f"/admin/organizations/recipient/?mailing__id__exact={mailing.pk}&reminder=1-left_out")
    assert list(listed.context["cl"].result_list) == [row]
    assert "No reminder 1: A member of staff left them out" in listed.text
    assert "Reminder 1: due on" in act(browse, "put_back_into_reminders", row)
    assert (release_and_work(mailing), reminded(smtp)) == ("done", ["info@other.example", "info@spared.example"])


def test_staff_find_a_recipient_by_the_code_of_its_reminder(smtp, clock, browse):
    club("one"), club("two")
    mailing = send(draft_with_reminders(7))
    clock.shift(WEEK)
    release_and_work(mailing)
    sent = Outgoing.objects.latest("pk")
    found = browse(f"/admin/organizations/recipient/?q={sent.token}").context["cl"].result_list
    assert (sent.reminder, [row.organization for row in found]) == (1, [sent.organization])


def test_a_reminder_counts_towards_the_next_mailings_wait(smtp, clock):
    club()
    mailing = send(draft_with_reminders(7))
    clock.shift(WEEK)
    release_and_work(mailing)
    clock.shift(timedelta(29))
    assert outcomes(draft()) == [("left_out", "recent", "")]
    clock.shift(timedelta(1))
    assert outcomes(draft()) == [("waiting", "", "mail")]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_none_goes_after_another_mailing_has_written(smtp, clock, is_deleted):
    club()
    mailing = send(draft_with_reminders(35))
    clock.shift(5 * WEEK)
    mailings.pause(mailing)
    other = send()
    if is_deleted:
        other.delete()
    reminders.resume(mailing)
    release_and_work(mailing)
    assert (len(smtp.messages), fates()) == (2, [("left_out", "other_mailing")])


def test_reminders_keep_the_rate_and_the_hours_even_if_the_e_mails_went_at_once(smtp, clock, settings):
    club("one"), club("two")
    mailing = send(draft_with_reminders(7))
    settings.MAILING_HOURLY_RATE = 1
    clock.shift(WEEK + timedelta(hours=10))
    release_and_work(mailing)
    totals = [len(reminded(smtp))]
    for minutes in (13 * 60, 30, 31):
        clock.shift(timedelta(minutes=minutes))
        work(mailing)
        totals.append(len(reminded(smtp)))
    assert totals == [0, 1, 1, 2]


def test_after_a_crash_a_reminder_is_perhaps_sent_and_none_follows(smtp, clock):
    club()
    mailing = send(draft_with_reminders(7, 1))
    clock.shift(WEEK)
    reminders.release(mailing, timezone.localdate())
    reminders.check(row := Reminder.objects.get())
    assert sending.claim(mailing, row)
    clock.shift(timedelta(1))
    work(mailing)
    assert (release_and_work(mailing), reminded(smtp), fates()) == ("done", [], [("unknown", "")])


def test_refusals_of_a_reminder_are_handled_like_those_of_any_e_mail(smtp, clock):
    answers = {"dead": "550 5.1.1 No such user", "full": "552 5.2.2 Mailbox full", "busy": "450 4.2.0 Later"}
    dead, *_others = (club(word) for word in (*answers, "fine"))
    make_contact(dead, "address", "Rue des Sorbiers 18, 4000 Liège")
    mailing = send(draft_with_reminders(7))
    clock.shift(WEEK)
    smtp.refuse = {f"info@{word}.example": answer for word, answer in answers.items()}
    assert release_and_work(mailing) == "reminding"
    assert fates() == [("left_out", "bounced"), ("left_out", "refused"), ("waiting", ""), ("sent", "")]
    assert outcomes(mailing)[0] == ("left_out", "bounced", "letter")
    smtp.refuse = {}
    clock.shift(timedelta(minutes=16))
    assert (work(mailing), reminded(smtp)) == ("done", ["info@fine.example", "info@busy.example"])


def test_a_refusal_of_our_account_pauses_the_reminders_and_loses_none(smtp, clock, browse):
    club()
    mailing = send(draft_with_reminders(7))
    clock.shift(WEEK)
    smtp.refuse_sender = "550 5.7.1 Sender not allowed"
    assert (release_and_work(mailing), mailing.trouble) == ("paused", "refused")
    smtp.refuse_sender = ""
    assert "Start the reminders" in browse(page_of(mailing, "change")).text
    reminders.resume(mailing)
    assert (release_and_work(mailing), reminded(smtp)) == ("done", ["info@lire.example"])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("backup_after_sending", [False, True])
def test_a_restore_repeats_no_reminder(smtp, clock, tmp_path, backup_after_sending):
    club()
    mailing = draft_with_reminders(7, 7)
    if backup_after_sending:
        send(mailing)
    call_command("backup", tmp_path / "backup.gz")
    send(mailing)
    clock.shift(WEEK)
    release_and_work(mailing)
    call_command("restore", tmp_path / "backup.gz", replace=True)
    assert fates() == [("sent", ""), ("waiting", "")]
    clock.shift(WEEK)
    assert not reminders.ready(Mailing.objects.get())
    reminders.resume(mailing)
    assert release_and_work(mailing) == "done"
    assert [message.get_content().split()[:2] for message in smtp.messages[1:]] == [["Rappel", "1"], ["Rappel", "2"]]
    assert smtp.messages[2]["In-Reply-To"] == smtp.messages[1]["Message-ID"]


def test_a_merged_organization_is_reminded_once_and_an_erased_one_never(smtp, clock, staff):
    one, double, erased = club("one"), club("double"), club("erased")
    mailing = send(draft_with_reminders(7))
    merging.merge(one, double, staff)
    erase(erased, staff)
    clock.shift(WEEK)
    assert (release_and_work(mailing), reminded(smtp)) == ("done", ["info@one.example"])


def test_the_follow_up_counts_from_the_last_reminder_unless_staff_have_set_one(smtp, clock, staff):
    club("ours")
    theirs = club("theirs")
    mailing = send(draft_with_reminders(7, 3))
    follow_ups = Organization.objects.order_by("pk").values_list("follow_up_on", flat=True)
    assert list(follow_ups.all()) == [date(2027, 3, 25)] * 2
    log(theirs, follow_up_on=date(2027, 6, 1))
    clock.shift(timedelta(9))
    release_and_work(mailing)
    assert list(follow_ups.all()) == [date(2027, 3, 27), date(2027, 6, 1)]


def test_a_reminder_is_previewed_and_tested_like_the_first_e_mail(smtp, browse, staff):
    club()
    mailing = draft_with_reminders(7)
    for _before_and_after_sending in range(2):
        assert "Rappel 1 pour Club lire" in browse(page_of(mailing, "change")).text
        browse(page_of(mailing, "send_test"), {"language": "fr", "reminder": 1})
        test = smtp.messages[-1]
        assert (test["To"], test["In-Reply-To"]) == (staff.email, None)
        assert test["Subject"].endswith("Re: Des livres pour Club lire") and "/u/sample" in test.get_content()
        send(mailing)
    assert not Event.objects.filter(code="reminder").exists()


@pytest.mark.parametrize("button", ["pause_reminders", "resume_reminders", "release_reminders", "copy"])
def test_the_buttons_need_a_post_and_the_right_to_change_mailings(client, browse, button):
    url = page_of(draft_with_reminders(7), button)
    assert browse(url).status_code == 405
    client.force_login(User.objects.create_user("visitor", is_staff=True))
    assert client.post(url).status_code == 403


def test_a_reply_that_turns_out_to_be_automatic_brings_the_reminder_back(mailbox, clock):
    organization = club()
    mailing = send(draft_with_reminders(7))
    message = message_from(organization)
    assert work(mailing) == "done"
    reminders.reconsider(organization.pk)
    assert fates() == [("left_out", "answered")]
    message.kind = "automatic"
    message.save()
    reminders.reconsider(organization.pk)
    clock.shift(WEEK)
    assert (read_and_work(mailing), reminded(mailbox.smtp)) == ("done", ["info@lire.example"])


@pytest.mark.parametrize("of_twin", [False, True])
@pytest.mark.parametrize("doubts", [["is_uncertain"], ["is_uncertain", "seems_stop"]])
def test_an_undecided_message_only_makes_the_reminder_wait(mailbox, clock, browse, staff, doubts, of_twin):
    organization = club()
    mailing = send(draft_with_reminders(7))
    writer = club("twin", mailbox="info@lire.example") if of_twin else organization
    message = message_from(writer, **dict.fromkeys(doubts, True))
    clock.shift(WEEK)
    assert (read_and_work(mailing), fates()) == ("reminding", [("waiting", "")])
    assert "Some reminders wait" in browse(page_of(mailing, "change")).text
    listed = browse(f"/admin/organizations/recipient/?mailing__id__exact={mailing.pk}&reminder=1-undecided")
    assert "<p>Reminder 1: waiting for a decision" in listed.text
    deciding.discard(message, staff)
    assert (read_and_work(mailing), reminded(mailbox.smtp)) == ("done", ["info@lire.example"])


def test_a_seeming_stop_holds_the_reminder_and_the_decision_drops_it(mailbox, clock, staff):
    organization = club()
    mailing = send(draft_with_reminders(7))
    message = message_from(organization, seems_stop=True)
    clock.shift(WEEK)
    assert (read_and_work(mailing), fates()) == ("reminding", [("waiting", "")])
    deciding.take_as_reply(message, staff)
    assert (read_and_work(mailing), fates()) == ("done", [("left_out", "answered")])


@pytest.mark.parametrize(
    ("cause", "undo"),
    [
        (lambda one: log(one, stage="declined"), lambda one: log(one, stage="contacted")),
        (lambda one: log(one, offers=["books"]), lambda one: log(one, offers=[])),
        (
            lambda one: objections.record("phone", organizations=[one]),
            lambda one: objections.lift(one.objections.get(), User.objects.get(), "Not theirs"),
        ),
        (
            lambda one: CountryRule.objects.update(mail="consent"),
            lambda one: CountryRule.objects.update(mail="allowed"),
        ),
    ],
)
def test_a_dropped_reminder_is_put_back_once_its_cause_is_undone(mailbox, clock, browse, cause, undo):
    organization = club()
    mailing = send(draft_with_reminders(7))
    row = mailing.recipients.get()
    assert "None of these had a reminder that was dropped." in act(browse, "put_back_into_reminders", row)
    cause(organization)
    clock.shift(WEEK)
    assert read_and_work(mailing) == "done"
    why = Reminder.objects.get().get_reason_display()
    assert f"Still no reminder (1): {why}" in act(browse, "put_back_into_reminders", row)
    undo(organization)
    assert "Put back: 1." in act(browse, "put_back_into_reminders", row)
    assert (read_and_work(mailing), reminded(mailbox.smtp)) == ("done", ["info@lire.example"])


@pytest.mark.django_db(transaction=True)
def test_after_a_restore_what_was_dropped_stays_so_and_the_rest_needs_a_release(mailbox, clock, tmp_path):
    met, partner, spared, bounced, _silent = map(club, ["met", "partner", "spared", "bounced", "silent"])
    mailing = send(draft_with_reminders(7))
    call_command("backup", tmp_path / "backup.gz")
    log(met, "meeting")
    reminders.leave_out(mailing.recipients.filter(organization=spared))
    log(partner, stage="partner")
    mark_bounced(mailing.recipients.get(organization=bounced))
    call_command("restore", tmp_path / "backup.gz", replace=True)
    clock.shift(WEEK)
    reminders.resume(mailing)
    assert (read_and_work(mailing), reminded(mailbox.smtp)) == ("reminding", [])
    assert (release_and_work(mailing), reminded(mailbox.smtp)) == ("done", ["info@silent.example"])


@pytest.mark.django_db(transaction=True)
def test_a_draft_that_was_sent_after_the_backup_tells_its_author_of_due_reminders(smtp, clock, tmp_path, staff):
    club()
    mailing = draft_with_reminders(7)
    call_command("backup", tmp_path / "backup.gz")
    send(mailing)
    call_command("restore", tmp_path / "backup.gz", replace=True)
    clock.shift(WEEK)
    assert (work(mailing), reminders.waiting_for(staff)) == ("paused", {mailing: 1})


def test_the_follow_up_waits_for_no_reminder_that_was_dropped(smtp, clock):
    failed, replied, theirs, _silent = map(club, ["failed", "replied", "theirs", "silent"])
    mailing = send(draft_with_reminders(30, 30))
    clock.shift(timedelta(1))
    message_from(failed, "failed", outgoing=Outgoing.objects.get(organization=failed))
    message_from(replied)
    log(theirs, "call", follow_up_on=date(2027, 6, 1))
    work(mailing)
    follow_ups = Organization.objects.order_by("pk").values_list("follow_up_on", flat=True)
    assert list(follow_ups) == [date(2027, 3, 16), date(2027, 3, 16), date(2027, 6, 1), date(2027, 5, 14)]


def test_who_was_left_out_of_the_reminders_stays_so_after_a_merge(smtp, clock, staff):
    one, double = club("one"), club("double")
    mailing = send(draft_with_reminders(7))
    reminders.leave_out(mailing.recipients.filter(organization=double))
    merging.merge(one, double, staff)
    clock.shift(WEEK)
    assert (release_and_work(mailing), reminded(smtp)) == ("done", [])
    assert reminders.put_back(mailing.recipients.filter(contact__key="info@one.example")) == {"": 1}
    assert (release_and_work(mailing), reminded(smtp)) == ("done", ["info@one.example"])


def test_a_reminder_needs_a_fresh_reading_but_the_page_does_not_warn_so_soon(mailbox, clock, browse):
    club()
    mailing = send(draft_with_reminders(7))
    clock.shift(WEEK)
    reading.read_mailbox()
    clock.shift(timedelta(minutes=3))
    assert (work(mailing), reminded(mailbox.smtp)) == ("reminding", [])
    assert "has not been read lately" not in browse(page_of(mailing, "change")).text
    assert read_and_work(mailing) == "done"


def test_after_a_skipped_message_that_may_be_anybodys_the_earlier_reminders_need_a_release(mailbox, clock, monkeypatch):
    club("before")
    before = send(draft_with_reminders(7))
    clock.shift(timedelta(hours=1))
    mailbox.imap.deliver(b"From: somebody@elsewhere.example\nSubject: Livres\n\nOui.\n")
    monkeypatch.setattr(filing, "file", lambda *args, **kwargs: 1 / 0)
    clock.shift(timedelta(hours=1))
    reading.read_mailbox()
    club("after")
    send(draft_with_reminders(7))
    clock.shift(WEEK)
    assert (read_and_work(before), reminded(mailbox.smtp)) == ("reminding", ["info@after.example"])
    assert release_and_work(before) == "done"


def test_a_reminder_quotes_the_text_that_they_got(smtp, clock):
    club()
    mailing = send(draft_with_reminders(7))
    Mailing.objects.update(texts={"fr": {"subject": "Autre", "body": "Autre chose"}})
    clock.shift(WEEK)
    release_and_work(mailing)
    assert "> voulez-vous des livres ?" in smtp.messages[1].get_content().splitlines()


def test_the_pages_for_deleting_and_copying_say_what_has_been_sent_and_is_to_come(smtp, browse):
    club()
    mailing = send(draft_with_reminders(7))
    page = browse(page_of(mailing, "delete")).text
    assert "will not be sent: 1." in page and "Its results are deleted too." in page
    assert "have had this text already: 1." in browse(page_of(mailing, "copy"), {}).text
