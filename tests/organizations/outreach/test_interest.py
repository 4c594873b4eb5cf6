import re

import pytest
from django.contrib.auth.models import Group, User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from organizations import contacts, objections
from organizations.duplicates import merging
from organizations.models import Contact, Organization
from organizations.models.consent_proof import ConsentProof
from organizations.models.message import Message
from organizations.models.outreach import Consent, Mailing, Outgoing, PartnerContact
from organizations.outreach import legal_notice, letters, relationship
from organizations.outreach.approach import assess_one
from organizations.outreach.inbox import deciding
from organizations.values.normalize import normalize
from privacy import notices
from privacy.models import Notice
from privacy.rights import restriction, standing
from tests.helpers import erase, make_contact, make_organization, record_url
from tests.organizations.outreach.helpers import club, draft, later, recipients, send
from tests.organizations.outreach.inbox.messages import arrives
from tests.privacy.leftovers import tables_holding

pytestmark = pytest.mark.usefixtures("staff")

OFFICE, PERSON = "info@buecherkiste.example", "tove.marklund@gmail.com"
ANSWER = {
    "offers": ["donations", "books"],
    "name": "Tove Marklund",
    "role": "Treasurer",
    "email": PERSON,
    "phone": "0661 480213",
    "message": "We have forty boxes.",
}
TICKED = ANSWER | {"wants_mail": "on"}


@pytest.fixture
def organization(staff):
    """In Germany, so it has had a letter."""
    organization = make_organization()
    make_contact(organization, "address", "Lindenstraße 18, 36037 Fulda")
    letters.make_batch(draft(), 1)
    organization.refresh_from_db()
    return organization


@pytest.fixture
def link(organization):
    return f"/y/{Outgoing.objects.get().token}"


def mails_to(smtp, address):
    notices.send_due()
    return [message for message in smtp.messages if message["To"] == address]


def link_to_confirm(smtp, address=PERSON):
    return re.search(r"/consent/\w+", mails_to(smtp, address)[-1].get_content())[0]


def test_opening_the_page_shows_only_the_name_and_writes_nothing(client, link, smtp):
    client.post(link, ANSWER)
    with CaptureQueriesContext(connection) as queries:
        page, head = Client().get(link), Client().head(link)
    assert {query["sql"].lstrip("(").split()[0] for query in queries} == {"SELECT"}
    assert (head.status_code, "Bücherkiste Fulda" in page.text, dict(page.cookies)) == (200, True, {})
    assert not re.search("Marklund|forty|Lindenstra|odile|checked|<script", page.text)
    assert (page["Referrer-Policy"], page["X-Robots-Tag"]) == ("no-referrer", "noindex")
    assert "no-store" in page["Cache-Control"]
    assert f'href="{link.replace("/y/", "/u/")}' in page.text and 'href="/privacy/' in page.text


def test_it_is_in_the_language_that_we_wrote_in_until_the_visitor_switches(client, smtp):
    club()
    send().delete()
    (link,) = re.findall(r"/y/\w+", smtp.messages[0].get_content())
    assert '<html lang="fr">' in client.get(link, headers={"Accept-Language": "de"}).text
    assert '<html lang="nl">' in client.get(link + "?language=nl").text


def test_a_yes_records_the_interest_and_the_person_and_tells_the_owner(organization, link, smtp, staff):
    Organization.objects.update(offers=["collections"])
    assert "We have your answer" in Client(enforce_csrf_checks=True).post(link, ANSWER).text
    organization.refresh_from_db()
    assert (organization.stage, organization.offers) == ("in_talks", ["collections", "books", "donations"])
    message = Message.objects.to_answer_by(staff).get()
    assert (message.kind, message.outgoing, message.address) == ("interest", Outgoing.objects.get(), PERSON)
    assert (message.event.kind, message.event.code) == ("interest", "books,donations")
    assert message.text.startswith("We have forty boxes.")
    person = PartnerContact.objects.values_list("name", "role", "email", "phone").get()
    assert person == ("Tove Marklund", "Treasurer", PERSON, "+49661480213")
    (told,) = mails_to(smtp, staff.email)
    assert (told["Subject"], recipients(smtp)) == ("An organization is interested", [staff.email])
    assert record_url(organization) in told.get_content() and "Marklund" not in told.get_content()
    assert not Consent.objects.exists()


def test_sending_it_twice_is_one_answer_and_one_link(client, link, smtp, staff):
    for answer in (ANSWER, TICKED, TICKED):
        client.post(link, answer)
    notices.send_due()
    assert (Message.objects.count(), PartnerContact.objects.count()) == (1, 1)
    assert recipients(smtp) == [staff.email, PERSON]


@pytest.mark.parametrize("changed", [{"name": "Somebody Else"}, {"email": "other@post.example", "phone": ""}])
def test_a_stranger_overwrites_and_doubles_no_known_person(client, link, changed):
    client.post(link, ANSWER)
    before = list(PartnerContact.objects.values())
    client.post(link, ANSWER | {"role": "Chair"} | changed)
    assert list(PartnerContact.objects.values()) == before
    assert "Chair" in Message.objects.latest("pk").text


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"name": ""}, "name"),
        ({"name": "\u200b"}, "name"),
        ({"name": "x" * 201}, "name"),
        ({"email": "", "phone": ""}, "email"),
        ({"email": "", "wants_mail": "on"}, "email"),
        ({"email": "nobody"}, "email"),
        ({"phone": "12"}, "phone"),
        ({"message": "x" * 3001}, "message"),
        ({"message": "a\0b"}, "message"),
        ({"offers": "money"}, "offers"),
    ],
)
def test_a_faulty_form_comes_back_and_stores_nothing(client, link, smtp, typed, field):
    assert list(client.post(link, ANSWER | typed).context["form"].errors) == [field]
    assert not Message.objects.exists()


def test_the_sample_says_so_and_an_unknown_link_is_not_found(client, link):
    assert "This is a sample" in client.post("/y/sample", ANSWER).text
    assert (client.post("/y/abcdefghjkmn", ANSWER).status_code, client.put(link).status_code) == (404, 405)
    assert not Message.objects.exists()


@pytest.mark.parametrize(
    "close",
    [
        lambda organization: objections.record("form", website=organization.website),
        lambda organization: restriction.restrict(Organization.objects.all()),
        lambda organization: erase(organization.contacts.get().value),
        erase,
    ],
)
def test_a_closed_record_is_answered_kindly_without_its_name(client, organization, link, smtp, close):
    close(organization)
    for page in (client.get(link), client.post(link, TICKED)):
        assert (page.status_code, "no longer in use" in page.text, "Bücherkiste" in page.text) == (200, True, False)
    assert (tables_holding("marklund", "forty"), Message.objects.count()) == (set(), 0)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: erase(normalize("email", PERSON)),
        lambda: erase("Tove Marklund"),
        lambda: objections.record("form", values=[normalize("phone", "+49661480213")], own_details_only=True),
        lambda: restriction.restrict_value(normalize("email", PERSON)),
    ],
)
def test_of_a_person_who_was_erased_or_objected_only_the_offers_are_stored(client, link, smtp, ask):
    ask()
    assert "We have your answer" in client.post(link, TICKED).text
    assert tables_holding("marklund", "forty", "480213") == set()
    assert Organization.objects.get().offers == ["books", "donations"]


def test_somebody_erased_is_redacted_from_what_another_writes(client, link):
    erase("Ruben Achterberg")
    client.post(link, ANSWER | {"message": "Ruben Achterberg has left us."})
    assert Message.objects.get().text.startswith("[…] has left us.")


def test_one_link_and_one_connection_may_send_only_so_often(client, link):
    answers = [client.post(link, ANSWER | {"message": number}) for number in range(21)]
    assert [answer.status_code for answer in answers] == [200] * 5 + [429] * 16
    assert ("with this link" in answers[5].text, "from your connection" in answers[20].text) == (True, True)
    assert Message.objects.count() == 5


def test_one_that_had_declined_stays_so_until_its_owner_decides(client, organization, link, smtp, staff):
    relationship.update(organization.pk, staff, {"stage": "declined"})
    client.post(link, ANSWER)
    assert (Organization.objects.get().stage, Message.objects.to_answer_by(staff).count()) == ("declined", 1)
    assert "had declined" in mails_to(smtp, staff.email)[0].get_content()


def test_the_link_outlasts_a_merge_a_letter_taken_back_and_its_mailing(client, organization, link, staff):
    kept = merging.merge(make_organization("Bücherkiste e.V.", ""), organization, staff)
    letters.delete_with_batches(Mailing.objects.get())
    client.post(link, ANSWER)
    assert (Message.objects.get().organization, Organization.objects.get().stage) == (kept, "in_talks")


def test_the_administrators_are_told_in_place_of_a_switched_off_owner(client, link, smtp):
    User.objects.update(is_active=False)
    User.objects.create_superuser("jo", "jo@betfrika.example")
    client.post(link, ANSWER)
    notices.send_due()
    assert recipients(smtp) == ["jo@betfrika.example"]


def test_without_a_mail_server_no_confirmation_is_offered_or_promised(client, link):
    assert "wants_mail" not in client.get(link).text
    assert "One more step" not in client.post(link, TICKED).text
    assert (Message.objects.count(), ConsentProof.objects.count()) == (1, 0)


def test_a_consent_counts_once_its_mailbox_has_confirmed_and_opens_e_mail(client, organization, link, smtp):
    words = client.get(link).context["form"]["wants_mail"].label
    assert "One more step" in client.post(link, TICKED | {"email": OFFICE}).text
    confirm = link_to_confirm(smtp, OFFICE)
    assert not re.search("Marklund|Treasurer|forty|480213", mails_to(smtp, OFFICE)[0].get_content())
    assert legal_notice.our_address() in mails_to(smtp, OFFICE)[0].get_content()
    assert words in client.get(confirm).text and not Consent.objects.exists()
    assert assess_one(organization.pk).reason

    for _click in range(2):
        assert "Your consent is recorded" in Client(enforce_csrf_checks=True).post(confirm).text
    proof = Consent.objects.get(step="mail", given_by="Tove Marklund").proof
    assert (proof.words, proof.address, proof.outgoing.step) == (words, OFFICE, "letter")
    assert proof.asked_at < proof.confirmed_at
    mailbox = assess_one(organization.pk).contact
    assert (mailbox.text, mailbox.sightings.get().source) == (OFFICE, "organization")


@pytest.mark.parametrize("address", ["info@elsewhere.example", "info@buecherkiste-fulda.example"])
def test_the_link_does_not_make_an_address_at_another_domain_the_organizations(client, link, smtp, address):
    client.post(link, TICKED | {"email": address})
    client.post(link_to_confirm(smtp, address))
    assert (Consent.objects.count(), PartnerContact.objects.get().email) == (1, address)
    assert (list(Contact.objects.filter(kind="email")), list(standing.speaks_for(address))) == ([], [])


@pytest.mark.parametrize("is_known", [False, True])
def test_a_confirmed_address_does_not_take_the_place_of_the_one_in_use(client, organization, link, smtp, is_known):
    make_contact(organization, "email", "verein@post.example")
    if is_known:
        make_contact(organization, "email", OFFICE)
    Contact.objects.update(rank=50)
    client.post(link, TICKED | {"email": OFFICE})
    client.post(link_to_confirm(smtp, OFFICE))
    assert Contact.objects.usable().filter(kind="email").count() == 2
    assert assess_one(organization.pk).contact.text == "verein@post.example"


@pytest.mark.parametrize("how", ["link", "reply"])
def test_telling_us_to_stop_withdraws_the_consent_for_good(client, organization, link, smtp, staff, how):
    client.post(link, TICKED | {"email": OFFICE})
    client.post(link_to_confirm(smtp, OFFICE))
    if how == "link":
        client.post(link.replace("/y/", "/u/"))
    else:
        deciding.take_as_objection(arrives(OFFICE, "Stop.", seems_stop=True), staff)
    objections.lift(organization.objections.get(), staff, "Letters are welcome")
    assert Consent.objects.get().withdrawn_at and assess_one(organization.pk).step != "mail"


def test_the_consent_is_confirmed_in_the_language_in_which_it_was_given(client, link, smtp):
    client.post(link + "?language=nl", TICKED)
    assert ConsentProof.objects.get().language == "nl"
    assert '<html lang="nl">' in Client().get(link_to_confirm(smtp)).text


@pytest.mark.parametrize("address", [PERSON, "kasse@buecherkiste.example"])
def test_a_persons_mailbox_gives_the_consent_but_never_enters_mailings(
    client, organization, link, smtp, staff, address
):
    make_contact(organization, "email", OFFICE)
    contacts.decide(make_contact(organization, "email", "kasse@buecherkiste.example"), "personal", staff)
    client.post(link, TICKED | {"email": address})
    client.post(link_to_confirm(smtp, address))
    assert [one.text for one in Contact.objects.usable().filter(kind="email")] == [OFFICE]
    assert assess_one(organization.pk).step == "mail"


def test_staff_see_the_proof_and_the_officer_also_after_an_objection(client, admin_client, organization, link, smtp):
    client.post(link, TICKED)
    client.post(link_to_confirm(smtp))
    words = ConsentProof.objects.get().words
    assert admin_client.get(record_url(organization)).text.count(words) == 1
    objections.record("form", website=organization.website)
    officer = User.objects.create_user("dpo", is_staff=True)
    officer.groups.add(Group.objects.get(name="Privacy officer"))
    client.force_login(officer)
    assert client.get(record_url(organization)).text.count(words) == 1


def test_no_earlier_link_revives_a_withdrawn_consent_but_a_new_one_gives_a_new_one(client, link, smtp):
    for address in (PERSON, OFFICE):
        client.post(link, TICKED | {"email": address})
    used, unused = link_to_confirm(smtp), link_to_confirm(smtp, OFFICE)
    client.post(used)
    relationship.withdraw(Consent.objects.get())
    assert [client.post(one).status_code for one in (used, unused)] == [410, 410]
    assert not Consent.objects.filter(withdrawn_at=None).exists()
    client.post(link, TICKED)
    client.post(link_to_confirm(smtp))
    assert Consent.objects.filter(withdrawn_at=None).count() == 1


def test_a_link_to_confirm_expires(client, link, smtp):
    client.post(link, TICKED)
    confirm = link_to_confirm(smtp)
    with later(days=7, minutes=1):
        assert client.post(confirm).status_code == 410
    assert not Consent.objects.exists()


@pytest.mark.parametrize(
    "say_no",
    [
        lambda: objections.record("form", website="https://buecherkiste.example/"),
        lambda: erase(normalize("email", PERSON)),
        lambda: restriction.restrict_value(normalize("email", PERSON)),
    ],
)
def test_a_no_in_between_ends_the_link_to_confirm(client, link, smtp, say_no):
    client.post(link, TICKED)
    confirm = link_to_confirm(smtp)
    say_no()
    assert (client.post(confirm).status_code, Consent.objects.count()) == (410, 0)


def test_the_form_cannot_be_used_to_pester_an_inbox(client, link, smtp):
    pages = [client.post(link, TICKED | {"email": f"tove+{number}@post.example"}).text for number in range(4)]
    notices.send_due()
    assert sum(one.endswith("@post.example") for one in recipients(smtp)) == 3
    assert ["One more step" in page for page in pages] == [True, True, True, False]


@pytest.mark.parametrize("is_erased", [False, True])
def test_the_page_does_not_betray_that_an_address_was_erased(client, link, smtp, is_erased):
    if is_erased:
        erase(normalize("email", PERSON))
    assert ["One more step" in client.post(link, TICKED).text for _try in range(4)] == [True, True, True, False]


def test_a_visitors_mistyped_address_is_no_fault_of_our_mail_to_staff(client, link, smtp):
    client.post(link, TICKED)
    Notice.objects.update(state="failed", try_at=timezone.now())
    assert [notice.subject for notice in Notice.objects.lately_failed_to_staff()] == ["An organization is interested"]
