"""Staff correct what we got wrong about a message."""

import pytest
from django.utils import timezone

from organizations.duplicates import merging
from organizations.models import Organization
from organizations.models.message import Message
from organizations.models.outreach import Reason, Reminder
from organizations.outreach import one_to_one, relationship, reminders
from organizations.outreach.approach import assess_one
from organizations.outreach.inbox import deciding, filing
from organizations.outreach.inbox.incoming import Kind
from organizations.outreach.one_to_one import Reader
from tests.organizations.outreach.helpers import club, draft_with_reminders, page_of, send
from tests.organizations.outreach.inbox.messages import arrives, decide, entries, mail, standing, written_to

pytestmark = pytest.mark.usefixtures("staff", "smtp")


def test_a_person_wrote_what_seemed_automatic(admin_client):
    lire, sent = written_to()
    message = arrives(answering=sent, kind=Kind.AUTOMATIC)
    assert "A person wrote this" in admin_client.get(page_of(message, "change")).text
    for _click in range(2):
        decide(admin_client, message, "personal")
    assert (entries(lire), standing(lire)[0]) == (["mail", "reply"], "in_talks")
    assert list(Message.objects.waiting()) == [message]


@pytest.mark.parametrize(("decision", "left"), [("automatic", ["mail", "automatic"]), ("discard", ["mail"])])
def test_what_was_no_reply_is_taken_back_and_the_reminder_returns(admin_client, decision, left):
    lire, mailing = club("lire"), draft_with_reminders(3)
    send(mailing)
    Organization.objects.update(follow_up_on=(today := timezone.localdate()))
    message = arrives()
    reminders.drop_needless(mailing)
    assert Reminder.objects.get().state == Reminder.State.LEFT_OUT
    for _click in range(2):
        decide(admin_client, message, decision)
    assert (entries(lire), standing(lire)[0], lire.follow_up_on) == (left, "contacted", today)
    assert (Reminder.objects.get().state, Message.objects.waiting().count()) == (Reminder.State.WAITING, 0)


@pytest.mark.parametrize("order", [1, -1])
def test_the_stage_stays_until_the_last_reply_is_taken_back(staff, order):
    lire, _sent = written_to()
    stages = []
    for message in [arrives(), arrives()][::order]:
        deciding.take_as_automatic(message, staff)
        stages.append(standing(lire)[0])
    assert stages == ["in_talks", "contacted"]


@pytest.mark.parametrize(("happened", "stage"), [("note", "new"), ("call", "contacted"), ("meeting", "in_talks")])
def test_what_staff_logged_meanwhile_still_counts(staff, happened, stage):
    lire = club("lire")
    message = arrives()
    relationship.update(lire.pk, staff, {}, happened, "Mardi.")
    deciding.discard(message, staff)
    assert standing(lire)[0] == stage


def test_a_message_on_the_wrong_record_moves_with_its_thread(admin_client, staff):
    wrong, right = club("lire"), club("conte")
    message = filing.file(mail("mireille@gmail.com"), organization=wrong, user=staff)
    one_to_one.send(Reader(wrong, "", message.address, message), "Re", "Mardi ?", staff, "key")
    ours = Message.objects.get(kind="ours")
    arrives(message.address, answering=ours)
    assert "It is from Club conte" in admin_client.get(page_of(message, "change") + "?q=conte").text
    admin_client.post(page_of(message, "decide"), {"organization": right.pk})
    assert (entries(wrong), standing(wrong)) == ([], ("new", None, False))
    assert (entries(right), standing(right)) == (["reply", "mail", "reply"], ("in_talks", staff, True))
    assert arrives("paul@gmail.com", answering=ours).organization == right
    arrives(message.address, seems_stop=True)
    assert [assess_one(one.pk).reason == Reason.HELD for one in (wrong, right)] == [False, True]


def test_taking_a_reply_back_leaves_the_stage_that_the_other_record_of_a_merge_had_reached(staff):
    lire, conte = club("lire"), club("conte")
    arrives("info@conte.example")
    message = arrives()
    merging.merge(conte, lire, staff)
    deciding.take_as_automatic(message, staff)
    assert standing(conte)[0] == "in_talks"


def test_a_no_that_was_taken_for_the_wrong_organizations_waits_again_on_the_right_record(staff):
    _wrong, right = club("lire"), club("conte")
    deciding.take_as_decline(stop := arrives(seems_stop=True), staff)
    deciding.assign(stop, right, staff)
    assert list(right.messages.waiting()) == [stop]
