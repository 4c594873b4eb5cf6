import re

import pytest
import time_machine
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from betfrika.lib import setting
from betfrika.lib.hashing import digest
from organizations import objections
from organizations.models import Organization
from organizations.models.lists import Export
from organizations.outreach.door import usable_contacts
from organizations.values.normalize import normalize
from privacy import notices, tasks
from privacy.erasure import retention
from privacy.models import Notice, RightsRequest
from privacy.rights import standing
from tests.helpers import erase, make_contact, make_organization, visit
from tests.pages import small_site
from tests.privacy.leftovers import places_holding
from tests.privacy.rights.asking import ADMIN, FORM, OFFICE, OTHER, PERSON, decide, later, link_in, mail_to

pytestmark = pytest.mark.django_db


def test_neither_page_nor_mail_shows_a_stranger_whether_we_hold_anything(client, smtp, organization):
    seen = set()
    for address in (PERSON, "nobody@gmail.com"):
        page = client.post(FORM, {"kind": "access", "email": address, "details": "Buy pills"}, follow=True).text
        (text,) = mail_to(smtp, address)
        assert "pills" not in text
        seen.add((page, text.replace(link_in(text), "")))
    assert len(seen) == 1


def test_the_form_cannot_flood_a_mailbox(smtp):
    for number in range(12):
        Client(REMOTE_ADDR=f"192.0.2.{number}").post(FORM, {"kind": "access", "email": f"t.ove+{number}@gmail.com"})
    tasks.send_mail()
    assert sum("gmail" in message["To"] for message in smtp.messages) == 5


def test_one_visitor_is_rate_limited(client):
    answers = [client.post(FORM, {"kind": "access", "email": f"a{n}@post.example"}).status_code for n in range(21)]
    assert answers == [302] * 20 + [429]


@pytest.mark.parametrize("email", ["", "tove", "tove@gmail", "a@b.example\nBcc: c@d.example", "x" * 999 + "@b.example"])
def test_a_bad_address_gets_a_clear_error(client, email):
    assert "errorlist" in client.post(FORM, {"kind": "access", "email": email}).text
    assert not RightsRequest.objects.exists()


@pytest.mark.parametrize("kind", RightsRequest.Kind.values)
def test_opening_a_link_changes_nothing(client, ask, organization, kind):
    link = ask(kind, PERSON)
    assert "Bücherkiste" not in client.get(link).text
    assert client.get(f"{link}data.json").status_code == 410
    assert RightsRequest.objects.get().state == "unconfirmed"


def test_an_expired_or_altered_link_opens_nothing(client, ask):
    link = ask("access", PERSON)
    assert client.post(link[:-2] + "/").status_code == 410
    with later(days=7, minutes=1):
        assert client.post(link).status_code == 410


def test_a_person_sees_their_own_value_and_nobody_elses(client, ask, organization):
    link = ask("access", PERSON)
    page, data = client.post(link, follow=True).text, client.get(f"{link}data.json").json()
    (value,) = data["values"]
    assert (value["value"], value["sources"][0]["source"]) == (PERSON, "an imported list")
    assert "erased by" in value["kept"] and data["purpose"] and data["recipients"]
    assert data["organizations"] == []
    assert PERSON in page and "achterberg" not in page + str(data)
    assert RightsRequest.objects.get().state == "done"


def test_a_mailbox_speaks_only_for_an_organization_that_is_plainly_its_own(organization):
    make_organization("Bistum", "https://bistum.example/")
    make_organization("St. Anna", "https://bistum.example/st-anna/")
    make_contact(organization, "email", "old@post.example", gone_at=timezone.now())
    for address in (OFFICE, "anyone@buecherkiste.example"):
        assert list(standing.speaks_for(address)) == [organization]
    for address in (PERSON, "old@post.example", "x@bistum.example", "x@sub.buecherkiste.example"):
        assert not standing.speaks_for(address)


def test_notes_need_the_officers_click_and_outreach_waits(client, admin_client, ask, smtp, organization):
    organization.partner_contacts.create(name="Ruben Achterberg")
    organization.events.create(kind="note", text=f"Wants atlases, says Achterberg ({OTHER}), and so does Petra Vogel")
    page = client.post(ask("access", OFFICE), {"organizations": organization.pk}, follow=True).text
    assert "+49661480213" in page and "atlases" not in page and "marklund" not in page
    assert not Organization.objects.active().exists()

    shown = admin_client.get(f"{ADMIN}/{RightsRequest.objects.get().pk}/change/").context["notes"]
    organization.events.create(kind="note", text="Written while the officer was reading")
    decide(admin_client, "approve", **{field.name: field.value().replace("Wants", "Would like") for field in shown})
    page = client.get(link_in(mail_to(smtp, OFFICE)[-1])).text
    assert "Would like atlases" in page and "Vogel" not in page and "achterberg" not in page.lower()
    assert "Written while" not in page and organization.events.filter(text__startswith="Wants").exists()
    assert Organization.objects.active().exists()


def test_nobody_can_choose_another_organization(client, ask, organization):
    other = make_organization("Lesehaus", "https://lesehaus.example/")
    client.post(ask("restriction", OFFICE), {"organizations": other.pk})
    assert Organization.objects.active().count() == 2


def test_an_accepted_correction_outlasts_the_next_visit(web, client, admin_client, ask):
    web.serve("buecherkiste.example", small_site())
    organization = visit(make_organization())
    link, phone = ask("rectification", OFFICE), organization.contacts.get(kind="phone")
    shown = {field.name: field.value() or "" for field in client.get(link).context["form"]}
    assert "cannot read" in client.post(link, shown | {f"{organization.pk}-{phone.pk}": "12"}).text
    client.post(
        link, shown | {f"{organization.pk}-{phone.pk}": "0661 990011", f"{organization.pk}-legal_form": "gGmbH"}
    )
    assert usable_contacts().get(kind="phone") == phone

    decide(admin_client, "approve")
    assert visit(organization).legal_form == "gGmbH"
    assert usable_contacts().get(kind="phone").text == "+49661990011"
    assert organization.events.filter(kind="rectified").count() == 2


def test_a_corrected_website_keeps_what_the_requester_left_as_right(web, client, admin_client, ask):
    web.serve("buecherkiste.example", small_site())
    web.serve("neu.example", {"/": small_site()["/"]})
    organization = visit(make_organization())
    link, phone = ask("rectification", OFFICE), organization.contacts.get(kind="phone")
    shown = {field.name: field.value() or "" for field in client.get(link).context["form"]}
    client.post(link, shown | {f"{organization.pk}-website": "neu.example", f"{organization.pk}-{phone.pk}": ""})
    decide(admin_client, "approve")
    assert (visit(organization).scope, organization.legal_form) == ("neu.example", "e.V.")
    assert {contact.kind for contact in usable_contacts()} == {"email", "address"}


def test_a_correction_cannot_bring_back_what_was_erased(client, admin_client, ask, organization):
    erase(normalize("phone", "+49661990011"))
    phone = organization.contacts.get(kind="phone")
    changes = {f"{organization.pk}-name": "New", f"{organization.pk}-{phone.pk}": "0661 990011"}
    client.post(ask("rectification", OFFICE), changes)
    decide(admin_client, "approve")
    assert (RightsRequest.objects.get().state, Organization.objects.get().name) == ("open", "Bücherkiste Fulda")


@pytest.mark.django_db(transaction=True)
def test_after_an_erasure_only_the_proof_of_our_answer_is_left(client, ask, smtp):
    address = "wiebke.sundermann@gmail.com"
    make_contact(make_organization(), "email", address, personal=True)
    client.post(ask("access", address))
    link = ask("erasure", address)
    client.post(link, {"about_mailbox": "on"})
    assert "We have erased" in mail_to(smtp, address)[-1]
    assert "It is erased" in client.get(link).text
    assert places_holding("sundermann") == set()
    assert [case.state for case in RightsRequest.objects.all()] == ["done", "done"]
    assert Organization.objects.active().exists()


def test_erasing_an_organization_needs_the_officer_who_learns_whom_to_tell(client, admin_client, ask, organization):
    Export.objects.create(taken_by="Print shop", format="csv").entries.create(organization=organization)
    client.post(ask("erasure", OFFICE), {"organizations": organization.pk})
    tasks.erase_due()
    assert Organization.objects.exists() and not usable_contacts().exists()
    decide(admin_client, "approve")
    case = RightsRequest.objects.get()
    assert not Organization.objects.exists()
    assert (case.state, case.email) == ("done", "")
    assert "Print shop" in admin_client.get(f"{ADMIN}/{case.pk}/change/").text


def test_a_refusal_gives_its_reason_and_ends_the_suspension(client, admin_client, ask, smtp, organization):
    client.post(ask("erasure", OFFICE), {"organizations": organization.pk})
    decide(admin_client, "answer", message="100% not yours %(link)s", refuse="")
    answer = mail_to(smtp, OFFICE)[-1]
    assert "100% not yours %(link)s" in answer and "complain" in answer
    assert Organization.objects.active().exists()


def test_the_officer_hears_of_arrival_and_deadline_once_each(client, admin_client, ask, smtp, settings):
    client.post(ask("erasure", PERSON, "My number is 0170 5550100"))
    for day in (20, 26, 27, 33, 34):
        with later(days=day):
            tasks.remind(), tasks.send_mail()
    to_officer = [message for message in smtp.messages if message["To"] == setting.get("PRIVACY_CONTACT_EMAIL")]
    assert [re.sub(r".*\d ", "", message["Subject"]) for message in to_officer] == [
        "has arrived",
        "needs your decision",
        "is due soon",
        "is overdue",
    ]
    assert not any("marklund" in str(message) or "5550100" in str(message) for message in to_officer)


def test_the_deadline_is_a_month_and_is_extended_once(admin_client, smtp):
    with time_machine.travel("2031-02-03 12:00 +0000"):
        admin_client.force_login(User.objects.get())
        entered = {"kind": "access", "received_on": "2031-01-31", "details": "Letter", "language": "en"}
        admin_client.post(f"{ADMIN}/add/", entered | {"email": PERSON})
        assert str(RightsRequest.objects.get().due_on) == "2031-02-28"
        for _ in range(2):
            decide(admin_client, "answer", message="Many lists", extend="")
        assert str(RightsRequest.objects.get().due_on) == "2031-04-28"
        assert len(mail_to(smtp, PERSON)) == 1


def test_a_closed_request_loses_its_address_when_its_link_expires(client, ask):
    client.post(ask("access", PERSON))
    with later(days=7):
        retention.purge()
    assert list(RightsRequest.objects.values_list("state", "email")) == [("done", "")]


def test_without_a_mail_server_staff_send_link_and_answer_by_hand(client, admin_client, organization):
    assert "by hand" in client.post(FORM, {"kind": "erasure", "email": PERSON, "details": "All"}, follow=True).text
    notices.send_due()
    page = f"{ADMIN}/{RightsRequest.objects.awaiting_officer().get().pk}/change/"
    assert "No mailbox is connected" in admin_client.get(f"{ADMIN}/").text
    assert "Please send this mail yourself" in admin_client.get(page).text

    client.post(link_in(Notice.objects.get(recipient=PERSON).body), {"about_mailbox": "on"})
    tasks.erase_due()
    decide(admin_client, "answer", message="Done")
    notices.send_due()
    assert PERSON in admin_client.get(page).text
    admin_client.post(f"{ADMIN}/notice/{Notice.objects.for_a_person().get().pk}/")
    assert PERSON not in admin_client.get(page).text
    assert not RightsRequest.objects.awaiting_officer().exists()
    assert not Notice.objects.filter(state="sent").exists()


def test_a_link_that_waited_for_staff_counts_its_days_from_the_sending(client, admin_client):
    client.post(FORM, {"kind": "access", "email": PERSON})
    notices.send_due()
    with later(days=10):
        page = admin_client.get(f"{ADMIN}/{RightsRequest.objects.get().pk}/change/")
        assert client.get(link_in(page.context["notices"][0].body)).status_code == 200


def test_a_request_whose_link_is_never_used_goes_after_a_month(ask):
    ask("erasure", PERSON)
    with later(days=30):
        retention.purge()
    assert not RightsRequest.objects.exists()


def test_an_organizations_mailbox_sees_nothing_that_a_person_claimed_as_their_own(client, ask, organization):
    organization.description = f"Gives books away. Write to {OTHER}."
    organization.save()
    make_contact(organization, "email", "lesepate@post.example", restricted_at=timezone.now())
    objections.record("form", values=[normalize("phone", "+49661480213")], own_details_only=True)
    access = ask("access", OFFICE)
    shown = client.post(access, follow=True).text + client.get(ask("rectification", OFFICE)).text
    assert "Gives books away" in shown and OFFICE in shown
    assert [text for text in (OTHER, "lesepate", "480213") if text in shown] == []


@pytest.mark.parametrize("place", ["timeline entry", "consent", "stored page"])
def test_access_names_a_place_that_holds_the_address_although_no_record_has_it(client, ask, place):
    organization, text = make_organization(), f"Tove ({PERSON})"
    if place == "timeline entry":
        organization.events.create(kind="note", text=text)
    elif place == "consent":
        organization.consents.create(step="mail", given_by=text, how="by phone")
    else:
        organization.pages.create(url="https://zeitung.example/a", purpose="source", text=text)
    link = ask("access", PERSON)
    assert "no record" not in client.post(link, follow=True).text
    assert [one["place"] for one in client.get(f"{link}data.json").json()["mentions"]] == [place]


def test_whoever_we_held_nothing_about_is_not_told_that_it_is_erased(client, ask, smtp):
    link = ask("erasure", PERSON)
    client.post(link, {"about_mailbox": "on"})
    assert "found nothing to erase" in mail_to(smtp, PERSON)[-1] and "found nothing to erase" in client.get(link).text


def test_a_request_that_is_being_erased_is_not_answered_before_it_is(smtp, organization):
    RightsRequest.objects.create(
        kind="erasure", state="erasing", about_mailbox=True, email=PERSON, email_digest=digest("email", PERSON)
    )
    assert mail_to(smtp, PERSON) == []
    assert "We have erased" in mail_to(smtp, PERSON)[-1] and not organization.contacts.filter(key=PERSON).exists()


def test_access_says_what_it_covers_and_names_only_real_recipients(client, ask, settings, organization):
    settings.SERPER_API_KEY = settings.ANTHROPIC_API_KEY = "key"
    organization.calls.create(service="serper", request="{}")
    Export.objects.create(taken_by="Print shop", format="csv").entries.create(organization=organization)

    def recipients(address):
        link = ask("access", address)
        assert "does not cover your name" in client.post(link, follow=True).text
        text = " ".join(client.get(f"{link}data.json").json()["recipients"])
        return [name for name in ("outreach staff", "Serper", "Anthropic", "Lists taken out") if name in text]

    assert recipients("nobody@gmail.com") == []
    assert recipients(PERSON) == ["outreach staff"]
    assert recipients(OFFICE) == ["outreach staff", "Serper", "Lists taken out"]
