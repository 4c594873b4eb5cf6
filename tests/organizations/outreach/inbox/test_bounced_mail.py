import pytest

from organizations.duplicates.merging import merge
from organizations.models import Contact, Event
from organizations.models.message import Message
from organizations.models.outreach import Mailing, Outgoing, Recipient
from organizations.outreach import mailings, one_to_one, relationship, sending
from organizations.outreach.approach import assess_one
from organizations.outreach.inbox import filing
from organizations.outreach.one_to_one import Reader
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import club, draft, later, outcomes, recipients, send
from tests.organizations.outreach.inbox.messages import arrives, bounce, standing, written_to

pytestmark = pytest.mark.usefixtures("staff", "smtp")
ADDRESS = "Rue des Sorbiers 18, 4000 Liège"


def retired():
    return list(Contact.objects.exclude(bounced_at=None).values_list("key", flat=True))


@pytest.fixture
def lire(staff, smtp):
    organization, _sent = written_to()
    make_contact(organization, "address", ADDRESS)
    return organization


@pytest.fixture
def sent(lire):
    return Outgoing.objects.get()


@pytest.mark.parametrize("known_by", ["id", "token", "address"])
def test_a_dead_address_is_retired_and_the_organization_gets_its_letter(lire, sent, known_by):
    ways = {
        "id": bounce(sent),
        "token": bounce(message_ids=["<rewritten@relay.example>"], quoted_tokens=[sent.token]),
        "address": bounce(),
    }
    message = filing.file(ways[known_by])
    assert (message.kind, message.outgoing, message.text) == ("dead", sent, "550 5.1.1 No such user")
    assert (retired(), outcomes(sent.mailing)) == (["info@lire.example"], [("left_out", "bounced", "letter")])
    assert (standing(lire), assess_one(lire.pk).step) == (("new", None, False), "letter")
    assert not Message.objects.waiting().exists()


def test_a_second_notice_does_not_touch_the_message_to_its_other_mailbox(lire, sent, smtp):
    make_contact(lire, "email", "contact@lire.example")
    filing.file(bounce(sent))
    mailings.check_again(sent.mailing)
    send(sent.mailing)
    filing.file(bounce(sent))
    assert (recipients(smtp), retired()) == (["info@lire.example", "contact@lire.example"], ["info@lire.example"])
    assert (outcomes(sent.mailing), standing(lire)[0]) == ([("sent", "", "mail")], "contacted")


def test_a_bounce_of_somebody_elses_message_is_not_stored(sent):
    assert filing.file(bounce(message_ids=["<spam@elsewhere.example>"])) is None
    assert filing.file(bounce(address="info@inconnu.example")) is None
    with later(days=20):
        assert filing.file(bounce()) is None
    assert retired() == []


@pytest.mark.parametrize(
    ("failure", "kind"),
    [
        ({"is_dead": False, "words": "552 Mailbox full"}, "failed"),
        ({"is_dead": False, "is_delay": True}, "delayed"),
        ({"address": "ancien.president@gmail.com"}, "failed"),  # to which theirs forwards
    ],
)
def test_other_failures_are_shown_and_retire_nothing(lire, sent, failure, kind):
    message = filing.file(bounce(sent, **failure))
    assert (message.kind, message.event.kind, retired()) == (kind, Event.Kind.BOUNCE, [])
    assert (outcomes(sent.mailing), standing(lire)[0]) == ([("sent", "", "mail")], "contacted")


def test_it_works_when_the_mailing_was_deleted(lire, sent):
    Mailing.objects.all().delete()
    filing.file(bounce(sent))
    assert (retired(), standing(lire)[0], assess_one(lire.pk).step) == (["info@lire.example"], "new", "letter")


def test_it_works_after_a_merge(lire, sent, staff):
    kept = merge(club("garde", mailbox=False), lire, staff)
    assert filing.file(bounce(sent)).organization == kept
    assert (retired(), standing(kept)[0], assess_one(kept.pk).step) == (["info@lire.example"], "new", "letter")


def test_a_record_that_was_reached_otherwise_stays_contacted(lire, sent, staff):
    relationship.update(lire.pk, staff, {}, Event.Kind.CALL)
    filing.file(bounce(sent))
    assert standing(lire) == ("contacted", staff, True)


def test_a_bounce_may_overtake_the_senders_own_bookkeeping(monkeypatch):
    lire, mailing = club(), draft()
    hand_over = sending.smtp.hand_over

    def bounce_at_once(server, mail):
        result = hand_over(server, mail)
        assert filing.file(bounce(Outgoing.objects.get())).kind == "dead"
        return result

    monkeypatch.setattr(sending.smtp, "hand_over", bounce_at_once)
    send(mailing)
    assert (outcomes(mailing), standing(lire)[0]) == ([("left_out", "bounced", "")], "new")


def test_a_reminders_bounce_counts_for_the_whole_mailing(lire, sent):
    same = {name: getattr(sent, name) for name in ("step", "address_digest", "fingerprints", "organization", "mailing")}
    reminder = Outgoing.objects.create(token="second", message_id="<second@betfrika.example>", reminder=1, **same)
    assert filing.file(bounce(message_ids=[reminder.message_id, sent.message_id])).outgoing == reminder
    assert (retired(), outcomes(sent.mailing)) == (["info@lire.example"], [("left_out", "bounced", "letter")])


def test_a_message_that_they_answered_still_counts_as_sent(lire, sent):
    arrives("mireille@gmail.com", answering=sent)
    filing.file(bounce(sent))
    assert (retired(), Recipient.objects.get().state, standing(lire)[0]) == (["info@lire.example"], "sent", "in_talks")


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_an_answer_that_comes_back_waits_for_its_owner(lire, sent, staff, is_rewritten):
    reply = arrives(answering=sent)
    reader = Reader(lire, reply.name, reply.address, reply)
    one_to_one.send(reader, "Re: Des livres", "Merci.", staff, "key")
    ours = Message.objects.get(kind="ours")
    message = filing.file(
        bounce(message_ids=["<x@relay.example>" if is_rewritten else ours.message_id, sent.message_id])
    )
    assert (message.kind, message.outgoing, retired()) == ("dead", None, ["info@lire.example"])
    assert list(Message.objects.to_answer_by(staff)) == [message]
    assert reader.has_bounced


@pytest.mark.parametrize("is_delay", [False, True])
def test_a_one_to_one_mail_that_came_back_is_no_contact(lire, staff, is_delay):
    one_to_one.send(Reader(lire, "Marie", "marie@lire.example"), "Des livres", "Bonjour.", staff, "key")
    ours = Message.objects.get(kind="ours")
    filing.file(bounce(message_ids=[ours.message_id], is_dead=False, is_delay=is_delay))
    assert (ours.event in Event.objects.approaches(), ours.event in Event.objects.contacts()) == (is_delay, is_delay)


def test_what_a_colleague_answered_in_a_mail_program_is_not_ours(sent):
    reply = arrives(answering=sent)
    assert filing.file(bounce(message_ids=["<own@laptop.example>", sent.message_id, reply.message_id])) is None
