"""Mail is personal data: its periods, and what each right does to it."""

import re

import pytest
from django.urls import reverse
from django.utils import timezone

from organizations import objections
from organizations.models import Organization
from organizations.models.consent_proof import ConsentProof
from organizations.models.message import Message
from organizations.models.outreach import Consent
from organizations.outreach import interest
from organizations.outreach.approach import assess_one
from organizations.outreach.inbox import deciding, filing
from organizations.outreach.inbox.incoming import Kind
from organizations.values.normalize import normalize
from privacy import notices
from privacy.erasure import retention, searches
from privacy.models import RightsRequest
from privacy.rights import cases, report, restriction
from tests.helpers import erase, make_contact, record_url
from tests.organizations.outreach.helpers import later, page_of, set_up_outreach
from tests.organizations.outreach.inbox.messages import arrives, bounce, colleague, mail, written_to
from tests.privacy.leftovers import places_holding, tables_holding
from tests.privacy.rights.asking import ADMIN, FORM, decide, link_in, mail_to

OFFICE, PERSON, OTHER = "info@lire.example", "tove.marklund@gmail.com", "ruben.achterberg@gmail.com"
TOVE, HER_NUMBER = normalize("email", PERSON), normalize("phone", "+32470123456")


@pytest.fixture
def sent(db, settings, admin_user, smtp):
    set_up_outreach(settings, admin_user)
    return written_to()[1]


def from_tove(sent, words="We have forty atlases.", **fields):
    return arrives(PERSON, words, sent, name="Tove Marklund", **fields)


def to_tove(sent, text="Thank you for the globes."):
    fields = {"name": "Tove Marklund", "address": PERSON, "text": text}
    return Message.objects.create(digest="ours", kind="ours", organization=sent.organization, **fields)


def says_yes(client, sent, **typed):
    answer = {"offers": "books", "name": "Tove Marklund", "email": PERSON, "message": "And ten maps."}
    client.post(f"/y/{sent.token}?language=en", answer | typed)
    return Message.objects.get(kind="interest")


def with_content():
    return {message for message in Message.objects.all() if message.has_content}


def test_correspondence_is_kept_for_a_year_and_other_mail_for_90_days(client, sent):
    correspondence = {from_tove(sent), says_yes(client, sent), to_tove(sent)}
    others = {
        arrives(answering=sent, kind=Kind.AUTOMATIC),
        arrives(answering=sent, is_skipped=True),
        arrives("somebody@lire.example"),
        arrives(unsubscribe_token="unknown"),
        filing.file(bounce(sent, is_dead=False)),
    }
    for days, left in {89: correspondence | others, 90: correspondence, 364: correspondence, 365: set()}.items():
        with later(days=days):
            retention.purge()
        assert with_content() == left
    assert (Message.objects.count(), tables_holding("atlases", "globes", "ten maps", "tchana")) == (8, set())


@pytest.mark.parametrize("lose_it", ["expiry", "erasure"])
def test_a_stop_still_holds_and_is_not_taken_again_when_its_content_is_gone(sent, lose_it):
    stop = mail(PERSON, "Stop writing.", sent, seems_stop=True)
    filing.file(stop)
    with later(days=366):
        retention.purge() if lose_it == "expiry" else erase(TOVE)
        assert (filing.file(stop), with_content()) == (None, set())
        assert assess_one(sent.organization_id).reason == "held"


def test_a_box_that_nobody_confirmed_goes_after_a_month_and_a_proof_stays(client, sent):
    for address in (PERSON, OTHER):
        client.post(f"/y/{sent.token}", {"name": "Somebody", "email": address, "wants_mail": "on"})
    proof = interest.confirm(ConsentProof.objects.get(address=PERSON).token)
    for days in (30, 1000):
        with later(days=days):
            retention.purge()
        assert list(ConsentProof.objects.all()) == [proof]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("what", [TOVE, "Tove Marklund"])
def test_an_erased_person_takes_their_messages_along_and_is_redacted_from_those_of_others(client, sent, what):
    from_tove(sent, attachments=["atlases.pdf"]), to_tove(sent), says_yes(client, sent)
    anothers = arrives(OTHER, f"Ask {getattr(what, 'text', what)} about novels.", sent)
    assert erase(what).erased["organizations.Message"] == 4
    assert with_content() == {anothers} and Message.objects.get(pk=anothers.pk).text == "Ask […] about novels."
    assert places_holding("marklund", "atlases", "globes", "ten maps") == set()


def test_erasing_the_number_of_one_who_said_yes_takes_their_message(client, sent):
    says_yes(client, sent, email="", phone="0470 12 34 56")
    erase(normalize("phone", "+32470123456"))
    assert tables_holding("marklund", "ten maps", "470123456") == set()


@pytest.mark.django_db(transaction=True)
def test_an_erased_organization_takes_its_messages_and_proofs_along(client, sent):
    from_tove(sent), says_yes(client, sent, wants_mail="on")
    erase(sent.organization)
    assert (with_content(), places_holding("marklund", "atlases", "ten maps")) == (set(), set())


def test_the_search_links_to_a_message_and_the_officer_can_spare_a_namesakes(admin_client, admin_user, sent):
    hers, namesakes = from_tove(sent), arrives(OTHER, "Novels, please.", sent, name="Tove Marklund")
    search = searches.begin("Tove Marklund", admin_user)
    cases.erase_due()
    page = admin_client.get(search.get_absolute_url()).text
    assert (link := reverse("admin:organizations_message_change", args=[hers.pk])) in page
    assert "forty atlases" in admin_client.get(link).text

    unseen, choice = from_tove(sent, "Later."), {"action": "erase", "hit": f"organizations.Message:{hers.pk}"}
    assert "there are new places" in admin_client.post(search.get_absolute_url(), choice, follow=True).text
    for _step in ("search again", "erase"):
        cases.erase_due()
        admin_client.post(search.get_absolute_url(), choice)
    assert with_content() == {namesakes, unseen}


def test_a_person_gets_their_own_messages_whole_and_nobody_elses(client, sent, smtp):
    from_tove(sent, "We have <b>forty</b> atlases."), to_tove(sent), says_yes(client, sent, wants_mail="on")
    anothers = arrives(OTHER, f"Ask {PERSON} about novels.", sent)
    arrives(OFFICE, "The office wants poetry.", sent)
    client.post(FORM, {"kind": "access", "email": PERSON})
    link = link_in(mail_to(smtp, PERSON)[-1])
    page, data = client.post(link, follow=True).text, client.get(link + "data.json").json()
    assert "&lt;b&gt;forty" in page and "Voulez-vous des livres" in page and "globes" in page
    assert "novels" not in page + str(data) and "poetry" not in page + str(data)
    assert [(one["kind"], one["offers"]) for one in data["messages"]] == [
        ("reply", []),
        ("our message", []),
        ("interest", ["books"]),
    ]
    assert [one["words"] for one in data["consents"]] == [ConsentProof.objects.get().words]
    mentions = [(one["place"], one["organization"], one["date"]) for one in data["mentions"]]
    assert mentions == [("message", sent.organization.name, timezone.localdate(anothers.at).isoformat())]


def test_a_bounce_alone_is_reported_too(sent):
    filing.file(bounce(sent))
    assert [one["text"] for one in report.about(normalize("email", OFFICE))["messages"]] == ["550 5.1.1 No such user"]


def test_an_organization_gets_its_general_mailboxs_messages_once_the_officer_releases_them(
    client, admin_client, sent, smtp
):
    arrives(OFFICE, "The office wants poetry.", sent), from_tove(sent)
    client.post(FORM, {"kind": "access", "email": "volunteer@lire.example"})
    link = link_in(mail_to(smtp, "volunteer@lire.example")[-1])
    assert "poetry" not in client.post(link, {"organizations": sent.organization_id}, follow=True).text

    shown = admin_client.get(f"{ADMIN}/{RightsRequest.objects.get().pk}/change/").context["notes"]
    decide(admin_client, "approve", **{field.name: field.value() for field in shown})
    filing.file(mail(OFFICE, "An old one, added later.", sent), at=sent.at)
    page = client.get(link).text
    assert "poetry" in page and "Voulez-vous des livres" in page and "atlases" not in page and "added later" not in page
    erase(normalize("email", OFFICE))
    assert tables_holding("poetry") == set()


@pytest.mark.parametrize("known_as", ["a sender", "a partner contact", "a person's value", "a number"])
def test_a_restricted_persons_messages_are_not_shown_or_answered_and_do_not_expire(sent, known_as):
    hers, anothers, value = from_tove(sent), arrives(OTHER, "Novels.", sent, name="Ruben Achterberg"), TOVE
    if known_as == "a person's value":
        make_contact(sent.organization, "email", PERSON, personal=True)
    elif known_as != "a sender":
        sent.organization.partner_contacts.create(name="Tove", email=PERSON, phone="+32470123456")
        value = normalize("phone", "+32470123456") if known_as == "a number" else TOVE
    restriction.restrict_value(value)
    assert list(Message.objects.shown()) == list(Message.objects.waiting()) == [anothers]
    owner, client = colleague("jo")
    Organization.objects.update(owner=owner)
    for path in (record_url(sent.organization), "/admin/", reverse("admin:organizations_message_changelist")):
        page = client.get(path).text
        assert re.search("Novels|Achterberg", page) and not re.search("atlases|Marklund", page)
    for message in (hers, anothers):
        answer = {"subject": "Re", "text": "Hello", "key": "k"}
        client.post(reverse("admin:organizations_message_answer", args=[message.pk]), answer)
    assert [one.address for one in Message.objects.filter(kind="ours")] == [OTHER]

    with later(days=3 * 365):
        retention.purge()
        assert (with_content(), retention.dormant().count()) == ({hers}, 0)
        restriction.release_value(value)
        retention.purge()
        assert with_content() == set()


def test_the_messages_of_a_restricted_organization_do_not_expire(sent):
    reply = from_tove(sent)
    restriction.restrict(Organization.objects.all())
    with later(days=400):
        retention.purge()
    assert (with_content(), Message.objects.shown().count()) == ({reply}, 0)


def consents(client, sent, is_confirmed=True):
    says_yes(client, sent, wants_mail="on", phone="0470 12 34 56")
    notices.send_due()
    if is_confirmed:
        interest.confirm(ConsentProof.objects.get().token)


@pytest.mark.parametrize("is_partner_contact", [False, True])
@pytest.mark.parametrize("value", [TOVE, HER_NUMBER])
def test_only_the_officer_sees_a_restricted_persons_yes_and_consent(client, sent, value, is_partner_contact):
    consents(client, sent)
    if not is_partner_contact:
        sent.organization.partner_contacts.all().delete()
    restriction.restrict_value(value)
    outreach, officer = colleague("jo")[1], colleague("dpo", "Privacy officer")[1]
    url = record_url(sent.organization)
    assert not re.search("(?i)marklund|470123456|ten maps", outreach.get(url).text)
    assert f">{PERSON}</dd>" in officer.get(url).text
    assert PERSON in officer.get(page_of(Message.objects.get(), "change")).text
    restriction.release_value(value)
    assert f">{PERSON}</dd>" in outreach.get(url).text


@pytest.mark.parametrize("is_partner_contact", [False, True])
def test_a_restricted_address_and_number_are_hidden_in_what_others_write(sent, is_partner_contact):
    if is_partner_contact:
        sent.organization.partner_contacts.create(name="Tove", email=PERSON, phone=HER_NUMBER.key)
    message = arrives(OTHER, f"Ask {PERSON} or 0470 12 34 56 about novels, or me on 0470 65 43 21.", sent)
    sent.organization.consents.create(step="call", given_by=PERSON, how="She rang from 0470 12 34 56")
    restriction.restrict_value(TOVE), restriction.restrict_value(HER_NUMBER)
    outreach = colleague("jo")[1]
    for path in (record_url(sent.organization), page_of(message, "change")):
        page = outreach.get(path).text
        assert "0470 65 43 21" in page and not re.search("marklund|12 34 56", page)


@pytest.mark.parametrize("value", [TOVE, HER_NUMBER])
def test_a_box_that_nobody_confirmed_is_kept_while_it_is_restricted(client, sent, value):
    consents(client, sent, is_confirmed=False)
    restriction.restrict_value(value)
    with later(days=31):
        retention.purge()
        assert ConsentProof.objects.count() == 1
        restriction.release_value(value)
        retention.purge()
        assert ConsentProof.objects.count() == 0


@pytest.mark.parametrize("is_confirmed", [False, True])
@pytest.mark.parametrize("what", [TOVE, HER_NUMBER, "Tove Marklund"])
def test_erasing_any_detail_takes_the_whole_proof_and_ends_that_consent_alone(client, sent, what, is_confirmed):
    consents(client, sent, is_confirmed)
    anothers = sent.organization.consents.create(step="mail", given_by="The chair", how="By phone")
    erase(what)
    assert (ConsentProof.objects.count(), tables_holding("marklund", "470123456")) == (0, set())
    assert list(Consent.objects.filter(withdrawn_at=None)) == [anothers]


def test_a_person_gets_the_message_that_asks_for_an_answer_to_their_address(sent):
    arrives(OFFICE, "We have forty atlases.", sent, reply_to=PERSON)
    (message,) = report.about(TOVE)["messages"]
    assert "forty atlases" in message["text"]


def test_mail_that_came_during_a_restriction_takes_effect_when_a_later_objection_is_lifted(admin_client, sent):
    everyone = Organization.objects.all()
    restriction.restrict(everyone)
    from_tove(sent)
    objection = objections.record("phone", organizations=[sent.organization])
    restriction.release(everyone)
    assert everyone.get().stage == "contacted"
    admin_client.post(page_of(objection, "lift"), {"reason": "They asked us to"})
    assert everyone.get().stage == "in_talks"


@pytest.mark.parametrize("released", ["", "The office wants poetry."])
def test_a_correction_gives_out_no_more_than_the_officer_released_and_an_erasure_finds_the_copy(
    client, admin_client, admin_user, sent, smtp, released
):
    message = arrives(OFFICE, "The office wants poetry, and no maps.", sent)
    client.post(FORM, {"kind": "access", "email": "volunteer@lire.example"})
    link = link_in(mail_to(smtp, "volunteer@lire.example")[-1])
    client.post(link, {"organizations": sent.organization_id})
    shown = admin_client.get(f"{ADMIN}/{RightsRequest.objects.get().pk}/change/").context["notes"]
    typed = {field.name: field.value() for field in shown}
    decide(admin_client, "approve", **typed | {str(message.event_id): released})
    deciding.take_as_automatic(message, admin_user)
    assert "no maps" not in client.get(link).text
    erase(normalize("email", OFFICE))
    assert tables_holding("poetry") == set()
