"""After a restore the mailbox is read again: here, by filing the same e-mail once more."""

import gzip
import json

import pytest
from django.core.management import call_command

from betfrika.backups import ledger
from betfrika.lib.mail import account
from demo import answers
from organizations import objections
from organizations.duplicates import merging
from organizations.models import Contact, Objection, Organization
from organizations.models.consent_proof import ConsentProof
from organizations.models.message import Message
from organizations.models.outreach import Consent, Outgoing, Reminder
from organizations.outreach import interest, relationship, reminders, silence
from organizations.outreach.approach import assess_one
from organizations.outreach.inbox import deciding, filing, reading
from organizations.outreach.inbox.incoming import Kind
from organizations.values.normalize import normalize
from tests.helpers import erase
from tests.organizations.outreach.helpers import club, draft_with_reminders, later, send, set_up_outreach
from tests.organizations.outreach.inbox.messages import bounce, entries, mail, standing, written_to
from tests.privacy.leftovers import tables_holding

pytestmark = pytest.mark.django_db(transaction=True)
PERSON = "tove.marklund@gmail.com"


class Backups:
    def __init__(self, folder, is_database_lost):
        self.full, self.objections = folder / "backup.gz", folder / "objections.gz"
        self.is_database_lost = is_database_lost

    def make(self):
        call_command("backup", self.full)

    def restore(self):
        if not self.is_database_lost:
            call_command("restore", self.full, replace=True)
            return
        call_command("backup", self.objections, objections_only=True)
        call_command("flush", interactive=False)
        call_command("restore", self.full)
        for _time in range(2):
            call_command("replay_objections", self.objections)


@pytest.fixture(params=[False, True], ids=["replaced", "lost"])
def backups(request, tmp_path):
    return Backups(tmp_path, request.param)


@pytest.fixture
def staff(settings, admin_user, smtp):
    return set_up_outreach(settings, admin_user)


@pytest.fixture
def sent(staff):
    return written_to()[1]


def state(*columns):
    return Message.objects.values_list(*columns).get()


def test_a_backup_holds_messages_whole_and_a_file_of_objections_none_of_their_content(sent, backups):
    filing.file(mail(PERSON, "Forty atlases.", sent, name="Tove Marklund", attachments=["atlases.pdf"]))
    before = list(Message.objects.values())
    backups.make()
    backups.restore()
    assert list(Message.objects.values()) == before
    call_command("backup", backups.objections, objections_only=True)
    written = gzip.decompress(backups.objections.read_bytes()).decode().lower()
    assert [word for word in ("atlases", "marklund", "livres", "mail.example") if word in written] == []


def test_an_undecided_stop_holds_without_its_mail_and_has_its_text_where_it_can_be_had(sent, backups):
    backups.make()
    filing.file(stop := mail(PERSON, "Stop writing.", sent, seems_stop=True))
    backups.restore()
    assert assess_one(sent.organization_id).reason == "held"
    assert state("text", "event__kind") == ("" if backups.is_database_lost else "Stop writing.", "reply")
    filing.file(stop)
    assert state("text", "seems_stop", "awaits_content") == ("Stop writing.", True, False)


def test_a_stop_holds_the_one_that_wrote_it_if_two_were_merged_since(staff, backups):
    other, (writer, sent) = club("autre", mailbox=False), written_to()
    backups.make()
    filing.file(mail(PERSON, "Stop writing.", sent, seems_stop=True))
    merging.merge(other, writer, staff)
    backups.restore()
    assert Message.objects.holding().get().organization == writer


def test_a_stop_of_a_record_that_the_backup_lacks_goes_to_the_officer(sent, backups):
    backups.make()
    filing.file(stop := mail(PERSON, "Stop writing.", written_to("autre")[1], seems_stop=True))
    backups.restore()
    filing.file(stop)
    assert Message.objects.for_officer().get().text == "Stop writing."


@pytest.mark.parametrize("is_in_backup", [False, True])
@pytest.mark.parametrize(
    ("decide", "stage", "is_active"),
    [
        (deciding.take_as_reply, "in_talks", True),
        (deciding.take_as_decline, "declined", True),
        (deciding.take_as_objection, "contacted", False),
    ],
)
def test_a_stop_that_was_decided_stays_decided(sent, staff, backups, is_in_backup, decide, stage, is_active):
    backups.make()
    message = filing.file(stop := mail(PERSON, "Stop writing.", sent, seems_stop=True))
    if is_in_backup:
        backups.make()
    decide(message, staff)
    backups.restore()
    filing.file(stop)
    assert state("seems_stop", "organization__stage") == (False, stage)
    assert Organization.objects.active().exists() == is_active


@pytest.mark.parametrize("is_in_backup", [False, True])
@pytest.mark.parametrize("is_theirs", [False, True])
def test_what_staff_said_of_an_uncertain_match_stands(sent, staff, backups, is_in_backup, is_theirs):
    backups.make()
    message = filing.file(uncertain := mail("somebody@lire.example", "Forty atlases."))
    if is_in_backup:
        backups.make()
    deciding.assign(message, sent.organization, staff) if is_theirs else deciding.discard(message, staff)
    backups.restore()
    filing.file(uncertain)
    expected = ("in_talks", "Forty atlases.") if is_theirs else (None, "")
    assert state("is_uncertain", "organization__stage", "text") == (False, *expected)


@pytest.mark.parametrize("is_in_backup", [False, True])
@pytest.mark.parametrize("what", [normalize("email", PERSON), "Tove Marklund"])
def test_an_erased_message_does_not_come_back(sent, backups, is_in_backup, what):
    backups.make()
    filing.file(reply := mail(PERSON, "Forty atlases.", sent, name="Tove Marklund"))
    if is_in_backup:
        backups.make()
    erase(what)
    backups.restore()
    assert (filing.file(reply), tables_holding("atlases", "marklund")) == (None, set())


@pytest.mark.parametrize("is_in_backup", [False, True])
def test_an_erased_organizations_mail_does_not_come_back_under_another_record(sent, backups, is_in_backup):
    club("diocese")
    backups.make()
    filing.file(reply := mail("tove@diocese.example", "Forty atlases.", sent))
    if is_in_backup:
        backups.make()
    erase(sent.organization)
    assert filing.file(reply) is None
    backups.restore()
    assert (filing.file(reply), tables_holding("atlases"), state("organization")) == (None, set(), (None,))


@pytest.mark.parametrize("is_read_before_replay", [False, True])
def test_a_backup_from_before_the_first_reading_loses_no_answer(
    settings, admin_user, mailbox, tmp_path, is_read_before_replay
):
    set_up_outreach(settings, admin_user)
    club()
    send(draft_with_reminders(7))
    call_command("backup", full := tmp_path / "backup.gz")
    mailbox.imap.deliver(answers.reply(mailbox.smtp.messages[0], "Forty atlases."))
    reading.read_mailbox()
    call_command("backup", latest := tmp_path / "objections.gz", objections_only=True)
    mailbox.imap.deliver(answers.reply(mailbox.smtp.messages[0], "And ten maps."))
    with later(hours=2):
        call_command("flush", interactive=False)
        call_command("restore", full)
        account.save(mailbox.account)
        if is_read_before_replay:
            reading.read_mailbox()
        call_command("replay_objections", latest)
        assert state("awaits_content") == (True,) and not reading.is_up_to_date()
        assert list(silence.reasons(Reminder.objects.all()).values()) == ["answered"]
        reading.read_mailbox()
    assert sorted(Message.objects.values_list("text", flat=True)) == ["And ten maps.", "Forty atlases."]


def test_an_unsubscribe_whose_objection_was_lifted_does_not_object_again(sent, staff, backups):
    backups.make()
    filing.file(unsubscribe := mail(unsubscribe_token=sent.token))
    objections.lift(Objection.objects.get(), staff, "A mail filter sent it")
    backups.restore()
    filing.file(unsubscribe)
    assert (Objection.objects.count(), Organization.objects.active().count()) == (1, 1)


def test_a_reply_comes_back_once_and_one_that_was_settled_does_not_wait_again(sent, staff, backups):
    backups.make()
    replies = [mail(PERSON, words, sent) for words in ("First.", "Second.")]
    first, _second = map(filing.file, replies)
    deciding.settle(first, staff)
    backups.restore()
    for reply in replies * 2:
        filing.file(reply)
    assert list(Message.objects.order_by("pk").values_list("text", flat=True)) == ["First.", "Second."]
    assert [message.text for message in Message.objects.waiting()] == ["Second."]
    organization = Organization.objects.get()
    assert (organization.stage, organization.events.filter(kind="reply").count()) == ("in_talks", 2)


def test_a_bounce_is_read_again_and_retires_its_address_again(sent, backups):
    backups.make()
    filing.file(dead := bounce(sent))
    backups.restore()
    filing.file(dead)
    assert (state("kind"), bool(Contact.objects.get().bounced_at)) == (("dead",), True)


def test_the_yes_link_of_a_later_message_works_and_an_earlier_yes_is_not_lost(client, staff, backups):
    club()
    backups.make()
    send()
    link = f"/y/{Outgoing.objects.get().token}"
    client.post(link, {"offers": "books", "name": "Tove Marklund", "email": PERSON})
    backups.restore()
    assert Organization.objects.values_list("stage", "offers").get() == ("in_talks", ["books"])
    assert '<html lang="fr">' in client.post(link, {"offers": "donations", "name": "Jo", "email": PERSON}).text
    assert (Organization.objects.get().offers, Message.objects.waiting().count()) == (["books", "donations"], 2)


def test_a_link_does_not_give_a_withdrawn_consent_again_after_a_restore(client, sent, backups):
    client.post(f"/y/{sent.token}", {"name": "Tove Marklund", "email": PERSON, "wants_mail": "on"})
    backups.make()
    proof = interest.confirm(ConsentProof.objects.get().token)
    relationship.withdraw(proof.consent)
    backups.restore()
    assert (interest.confirm(proof.token), Consent.objects.count()) == (None, 0)


def test_an_older_ledger_undoes_no_later_decision_and_one_without_messages_opens(sent, staff):
    stop = filing.file(mail(PERSON, "Stop writing.", sent, seems_stop=True))
    uncertain = filing.file(mail("somebody@lire.example"))
    older = json.loads(json.dumps(ledger.read(), default=str))
    deciding.take_as_reply(stop, staff), deciding.settle(stop, staff), deciding.discard(uncertain, staff)
    before = list(Message.objects.order_by("pk").values())
    ledger.replay(older)
    ledger.replay({part: rows for part, rows in older.items() if part != "messages"})
    assert list(Message.objects.order_by("pk").values()) == before


@pytest.mark.parametrize("seems_stop", [False, True])
def test_a_message_that_was_moved_stays_moved(sent, staff, backups, seems_stop):
    wrong, right = sent.organization, club("conte")
    message = filing.file(mail(PERSON, "Forty atlases.", sent, seems_stop=seems_stop))
    backups.make()
    deciding.assign(message, right, staff)

    def records():
        return [(standing(one)[0], entries(one), assess_one(one.pk).reason) for one in (wrong, right)]

    before = records()
    backups.restore()
    assert records() == before
    assert state("organization", "text", "seems_stop") == (right.pk, "Forty atlases.", seems_stop)


def test_staff_are_asked_again_about_a_stop_that_they_moved_to_a_record_which_the_backup_lacks(sent, staff, backups):
    stop = filing.file(mail(PERSON, "Stop writing.", sent, seems_stop=True))
    backups.make()
    deciding.assign(stop, club("conte"), staff)
    backups.restore()
    assert Message.objects.uncertain().holding().get().text == "Stop writing."


def test_a_decision_after_a_merge_leaves_a_message_with_the_one_that_wrote_it(staff, backups):
    other, writer = club("autre"), club("lire")
    message = filing.file(mail())
    backups.make()
    merging.merge(other, writer, staff)
    deciding.settle(message, staff)
    backups.restore()
    assert (state("organization"), Message.objects.waiting().count()) == ((writer.pk,), 0)


@pytest.mark.parametrize(
    ("kind", "correct", "expected"),
    [
        (Kind.REPLY, deciding.discard, ("reply", None, "contacted", "waiting")),
        (Kind.REPLY, deciding.take_as_automatic, ("automatic", "automatic", "contacted", "waiting")),
        (Kind.AUTOMATIC, deciding.take_as_personal, ("reply", "reply", "in_talks", "left_out")),
    ],
)
def test_a_correction_stands_with_all_that_follows_from_it(staff, backups, kind, correct, expected):
    club()
    send(mailing := draft_with_reminders(7))
    message = filing.file(mail(answering=Outgoing.objects.get(), kind=kind))
    reminders.drop_needless(mailing)
    backups.make()
    correct(message, staff)
    backups.restore()
    assert (*state("kind", "event__kind"), Organization.objects.get().stage, Reminder.objects.get().state) == expected
    assert Message.objects.get().has_content == (correct != deciding.discard)


def test_a_message_that_was_opened_again_waits_again(sent, staff, backups):
    deciding.settle(message := filing.file(mail(answering=sent)), staff)
    backups.make()
    deciding.reopen(message)
    backups.restore()
    assert list(Message.objects.waiting()) == [message]


@pytest.mark.parametrize("is_dropped_before", [False, True])
def test_a_message_that_was_removed_by_mistake_can_be_added_again(sent, staff, backups, is_dropped_before):
    message = filing.file(reply := mail(PERSON, "Forty atlases.", sent))
    backups.make()
    deciding.discard(message, staff)
    if is_dropped_before:
        backups.make()
        filing.file(reply, organization=sent.organization, user=staff)
    backups.restore()
    filing.file(reply, organization=sent.organization, user=staff)
    assert state("text", "organization__stage") == ("Forty atlases.", "in_talks")


def test_an_older_ledger_does_not_empty_a_message_that_was_added_again(sent, staff):
    deciding.discard(filing.file(reply := mail(PERSON, "Forty atlases.", sent)), staff)
    older = ledger.read()
    filing.file(reply, organization=sent.organization, user=staff)
    ledger.replay(older)
    assert state("text", "organization") == ("Forty atlases.", sent.organization_id)
