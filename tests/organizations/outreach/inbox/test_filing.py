import pytest
from django.forms import model_to_dict
from django.utils import timezone

from organizations import objections
from organizations.duplicates.merging import merge
from organizations.models import Contact, KeyMismatch, Objection, Organization
from organizations.models.message import Message
from organizations.models.outreach import Reason
from organizations.outreach.approach import assess_one
from organizations.outreach.inbox import deciding, filing
from organizations.outreach.inbox.incoming import Kind
from organizations.values.emails import email
from organizations.values.phones import phone
from privacy.models import Notice
from privacy.rights import restriction
from tests.helpers import erase, exported, undo
from tests.organizations.outreach.helpers import club
from tests.organizations.outreach.inbox.messages import arrives, entries, mail, standing, written_to

pytestmark = pytest.mark.usefixtures("staff", "smtp")
UNKNOWN_TOKEN = "a" * 26


def stored():
    return str([model_to_dict(message) for message in Message.objects.all()])


def test_a_reply_moves_the_stage_and_waits(staff):
    lire, sent = written_to()
    message = arrives(answering=sent, attachments=["liste.pdf", "photo.jpg"])
    assert standing(lire) == ("in_talks", staff, True)
    assert (message.text, message.attachments) == ("Oui, volontiers.", "liste.pdf\nphoto.jpg")
    assert (message.event.kind, message.event.text, message.event.at) == ("reply", "", message.at)
    assert list(Message.objects.to_answer_by(staff)) == [message]


def test_a_message_is_taken_once():
    lire, sent = written_to()
    incoming = mail(answering=sent)
    assert [bool(filing.file(incoming)) for _time in range(2)] == [True, False]
    Message.objects.update(**Message.NO_CONTENT)
    assert filing.file(incoming) is None
    assert entries(lire) == ["mail", "reply"]
    assert "Oui" not in stored()


@pytest.mark.parametrize("stage", ["partner", "declined"])
def test_a_reply_moves_nobody_back(stage):
    lire, sent = written_to()
    Organization.objects.update(stage=stage)
    arrives(answering=sent)
    assert standing(lire)[0] == stage


@pytest.mark.parametrize("is_active", [True, False])
def test_an_organization_without_owner_gets_the_mailings_author(staff, is_active):
    lire, sent = written_to()
    Organization.objects.update(owner=None, follow_up_on=None)
    staff.is_active = is_active
    staff.save()
    arrives(answering=sent)
    assert standing(lire) == (("in_talks", staff, True) if is_active else ("in_talks", None, False))


def test_an_out_of_office_is_on_the_timeline_and_changes_nothing():
    lire, sent = written_to()
    before = standing(lire)
    arrives(answering=sent, kind=Kind.AUTOMATIC)
    assert (entries(lire), standing(lire)) == (["mail", "automatic"], before)
    assert not Message.objects.waiting().exists()
    assert assess_one(lire.pk).reason == Reason.RECENT


def test_a_newsletter_and_an_uncertain_out_of_office_are_not_stored():
    written_to()
    arrives(kind=Kind.OTHER)
    arrives("tresorier@lire.example", kind=Kind.AUTOMATIC)
    assert not Message.objects.exists()


def test_an_uncertain_reply_changes_nothing_yet():
    lire, _sent = written_to()
    arrives("tresorier@lire.example")
    assert (entries(lire), standing(lire)[0]) == (["mail"], "contacted")


def test_a_skipped_message_waits_and_moves_nothing():
    lire, sent = written_to()
    message = arrives(answering=sent, words="", whole_text="", is_skipped=True)
    assert (message.kind, entries(lire), standing(lire)[0]) == ("skipped", ["mail", "skipped"], "contacted")
    assert list(Message.objects.waiting()) == [message]
    assert arrives("x@inconnu.example", is_skipped=True) is None


@pytest.mark.parametrize("address", ["info@lire.example", "tresorier@lire.example"])
def test_a_stop_holds_all_outreach_and_is_not_in_talks(address):
    lire, _sent = written_to()
    arrives(address, seems_stop=True)
    assert (standing(lire)[0], assess_one(lire.pk).reason) == ("contacted", Reason.HELD)
    assert exported()[0]["emails"] == []


def test_a_merge_keeps_messages_and_holds(staff):
    kept, (lire, sent) = club("garde", mailbox=False), written_to()
    arrives(answering=sent, seems_stop=True)
    merge(kept, lire, staff)
    assert (kept.messages.get().event.organization, assess_one(kept.pk).reason) == (kept, Reason.HELD)
    assert arrives("paul@gmail.com", answering=sent).organization == kept


def test_undoing_an_import_spares_a_record_that_has_a_message(load):
    upload = load("name,website\nClub lire,lire.example\nClub muet,muet.example")
    arrives("tresorier@lire.example", seems_stop=True)
    undo(upload)
    assert Organization.objects.get() == Message.objects.holding().get().organization


@pytest.mark.parametrize("kind", [Kind.REPLY, Kind.AUTOMATIC, Kind.OTHER])
def test_our_token_in_the_subject_is_an_objection(kind):
    lire, sent = written_to()
    message = arrives("ailleurs@gmail.com", kind=kind, unsubscribe_token=sent.token)
    assert list(Organization.objects.objected()) == [lire]
    assert (message.kind, message.outgoing, message.has_content, message.needs_officer) == (
        "objection",
        sent,
        False,
        False,
    )


def test_an_objection_that_was_lifted_does_not_return_when_its_mail_is_read_again(staff):
    _lire, sent = written_to()
    filing.file(incoming := mail(unsubscribe_token=sent.token))
    objections.lift(Objection.objects.get(), staff, "They asked us to.")
    filing.file(incoming)
    assert not Objection.objects.in_force().exists()


def test_an_unknown_token_goes_to_the_officer_who_is_not_flooded(staff):
    first, second = (arrives("x@gmail.com", unsubscribe_token=UNKNOWN_TOKEN) for _time in range(2))
    assert (first.kind, first.organization, Objection.objects.count()) == ("objection", None, 0)
    assert set(Message.objects.for_officer()) == {first, second}
    assert "waiting=officer" in Notice.objects.get().body
    for message in (first, second):
        deciding.dismiss(message, staff)
    arrives("x@gmail.com", unsubscribe_token=UNKNOWN_TOKEN)
    assert Notice.objects.count() == 2


def test_of_an_objectors_mail_the_officer_has_sender_and_subject_until_it_is_read(staff):
    lire, sent = written_to()
    objection = objections.record(Objection.Channel.PHONE, organizations=[lire])
    message = arrives(answering=sent)
    arrives(answering=sent, kind=Kind.AUTOMATIC)
    assert list(Message.objects.all()) == list(Message.objects.for_officer()) == [message]
    assert (message.address, message.subject, "Oui" in stored()) == ("info@lire.example", "Re: Des livres", False)
    deciding.dismiss(message, staff)
    objections.lift(objection, staff, "They asked us to.")
    filing.catch_up()
    assert (Message.objects.get().has_content, entries(lire), standing(lire)[0]) == (False, ["mail"], "contacted")
    assert (Notice.objects.count(), Message.objects.waiting().count()) == (1, 0)


@pytest.mark.parametrize("whose", ["organization", "person"])
def test_a_reply_during_a_restriction_is_kept_and_takes_effect_when_that_ends(whose):
    lire, sent = written_to()
    restrict, release, what = {
        "organization": (restriction.restrict, restriction.release, Organization.objects.all()),
        "person": (restriction.restrict_value, restriction.release_value, email("mireille@gmail.com")),
    }[whose]
    restrict(what)
    message = arrives("mireille@gmail.com", answering=sent)
    filing.catch_up()
    assert (message.needs_officer, entries(lire), standing(lire)[0]) == (True, ["mail"], "contacted")
    release(what)
    assert (entries(lire), standing(lire)[0]) == (["mail", "reply"], "in_talks")
    assert Message.objects.waiting().get().text == "Oui, volontiers."


FORGETTINGS = {
    "objected": lambda: objections.record("form", values=[email("mireille@gmail.com")], own_details_only=True),
    "address erased": lambda: erase(email("mireille@gmail.com")),
    "name erased": lambda: erase("Mireille Tchana"),
}


@pytest.mark.parametrize("how", FORGETTINGS)
@pytest.mark.parametrize(
    ("address", "reply_to"), [("mireille@gmail.com", ""), ("x@list.example", "mireille@gmail.com")]
)
def test_mail_of_a_person_who_objected_or_was_erased_is_the_officers_alone(how, address, reply_to):
    lire, sent = written_to()
    FORGETTINGS[how]()
    message = arrives(address, answering=sent, reply_to=reply_to)
    assert (message.has_content, entries(lire), standing(lire)[0]) == (False, ["mail"], "contacted")
    assert (list(Message.objects.for_officer()), list(Message.objects.in_use())) == ([message], [])
    assert list(Message.objects.from_them()) == [message]  # which ends reminders
    assert Notice.objects.filter(body__contains="waiting=officer").exists()


@pytest.mark.parametrize("kind", [Kind.AUTOMATIC, Kind.OTHER])
def test_a_stop_holds_whatever_its_headers_say(kind):
    lire, _sent = written_to()
    message = arrives(kind=kind, seems_stop=True)
    assert (list(Message.objects.stops()), assess_one(lire.pk).reason) == ([message], Reason.HELD)


def test_a_newsletter_that_is_only_perhaps_theirs_holds_nothing():
    written_to()
    assert arrives("news@lire.example", kind=Kind.OTHER, seems_stop=True) is None


def test_erasing_the_address_for_answers_empties_the_message():
    _lire, sent = written_to()
    arrives(answering=sent, reply_to="mireille@gmail.com")
    erase(email("mireille@gmail.com"))
    assert not Message.objects.get().has_content


def test_a_file_does_not_bring_back_what_an_erasure_took(staff):
    (lire, sent), other = written_to(), club("conte")
    filing.file(incoming := mail("mireille@gmail.com", answering=sent))
    deciding.settle(Message.objects.get(), staff)
    erase(lire)
    assert filing.file(incoming, organization=other, user=staff) is None
    assert "Oui" not in stored()


def test_a_stop_that_came_during_a_restriction_holds_when_that_ends():
    lire, sent = written_to()
    restriction.restrict(Organization.objects.all())
    arrives(answering=sent, seems_stop=True)
    restriction.release(Organization.objects.all())
    assert (assess_one(lire.pk).reason, Message.objects.stops().count()) == (Reason.HELD, 1)


def test_a_restricted_persons_message_goes_to_the_officer():
    _lire, sent = written_to()
    restriction.restrict_value(email("mireille@gmail.com"))
    message = arrives("mireille@gmail.com", answering=sent)
    assert (list(Message.objects.for_officer()), list(Message.objects.waiting())) == ([message], [])


def test_what_was_erased_is_not_stored_again():
    _lire, sent = written_to()
    erase("Paul Essomba")
    erase(phone("0470 12 34 56", "BE"))
    words = "Voyez Paul Essomba au 0470 12 34 56."
    message = arrives(answering=sent, words=words, subject="Paul Essomba", attachments=["Paul Essomba.vcf"])
    assert message.text == "Voyez […] au […]."
    assert "Essomba" not in stored()


def test_nothing_stays_of_a_sender_whose_address_was_erased_but_their_stop():
    lire, sent = written_to()
    erase(email("mireille@gmail.com"))
    message = arrives("mireille@gmail.com", answering=sent, seems_stop=True)
    assert (message.has_content, message.address_digest, message.message_id) == (False, "", "")
    assert assess_one(lire.pk).reason == Reason.HELD


def test_an_erased_organizations_mail_is_not_stored():
    lire, sent = written_to()
    erase(lire)
    assert arrives(answering=sent, quoted_tokens=[sent.token]) is None
    assert not Contact.objects.exists()


def test_after_a_restore_a_message_gets_its_words_back_and_keeps_its_decision():
    lire, sent = written_to()
    filing.file(incoming := mail(answering=sent, seems_stop=True))
    Message.objects.update(**Message.NO_CONTENT | {"awaits_content": True}, seems_stop=False, settled_at=timezone.now())
    filing.file(incoming)
    message = Message.objects.get()
    assert (message.text, message.seems_stop, message.awaits_content) == ("Oui, volontiers.", False, False)
    assert entries(lire) == ["mail", "reply"]


def test_under_another_key_nothing_is_filed(settings):
    _lire, sent = written_to()
    settings.HASH_KEY = "another key"
    with pytest.raises(KeyMismatch):
        arrives(answering=sent)
