"""A backup, something that somebody asks of us, and a restore: with the database still there, or lost."""

from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone

from organizations import covering, objections
from organizations.duplicates import merging
from organizations.models import Contact, Event, Objection, Organization
from organizations.models.country_rule import CountryRule
from organizations.models.lists import Export
from organizations.models.outreach import Mailing, Outgoing, PartnerContact
from organizations.outreach import decisions, letters, mailings, relationship
from organizations.values.normalize import normalize
from privacy.erasure import retention, searches
from privacy.models import Correction, Notice, RightsRequest, Search
from privacy.rights import cases, restriction
from privacy.rights.letters import link
from tests.helpers import erase, make_contact, make_organization
from tests.privacy.leftovers import places_holding
from tests.privacy.spellings import MOBILE, NAME, SPELLINGS, WAYS

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(params=["database there", "database lost"])
def back_up(request, tmp_path):
    """Makes the backup, and gives what restores it."""
    file, later = tmp_path / "backup.gz", tmp_path / "objections.gz"

    def restore():
        if request.param == "database there":
            return call_command("restore", file, replace=True)
        call_command("backup", later, objections_only=True)
        call_command("flush", interactive=False)
        call_command("restore", file)
        for _twice in range(2):
            call_command("replay_objections", later)

    def make():
        call_command("backup", file)
        return restore

    return make


def test_an_erasure_is_made_again_in_every_spelling(back_up):
    organization = make_organization(country="")
    for _erased, spelling in SPELLINGS:
        organization.events.create(kind="note", text=f"Fragen an {spelling}; danke")
    restore = back_up()
    for erased in WAYS:
        erase(erased)
    texts = list(Event.objects.order_by("pk").values_list("text", flat=True))
    restore()
    assert list(Event.objects.order_by("pk").values_list("text", flat=True)) == texts
    assert all("[…]" in text for text in texts) and places_holding("zwirnm", "5550177") == set()


def test_a_namesake_stays_whether_unticked_or_added_later(back_up):
    organization = make_organization()
    erase("Ada Berg")
    added_later, unticked, _erased = (
        organization.partner_contacts.create(name=one) for one in ("Ada Berg", NAME, NAME)
    )
    restore = back_up()
    erase(NAME, namesakes=[f"organizations.PartnerContact:{unticked.pk}"])
    restore()
    assert set(PartnerContact.objects.all()) == {added_later, unticked}


def test_a_name_that_was_erased_a_second_time_goes_again(back_up):
    erase(NAME)
    make_organization().events.create(kind="note", text=NAME)
    restore = back_up()
    erase(NAME)
    restore()
    assert Event.objects.get().text == "[…]"


def test_an_erasure_that_was_under_way_is_finished(back_up):
    make_organization().events.create(kind="note", text=NAME)
    searches.erase(searches.begin(NAME, None), None)
    back_up()()
    assert Search.objects.get().state == "erased" and places_holding("zwirnm") == set()


def test_a_value_that_expired_since_is_not_stored_again(back_up):
    contact = make_contact(make_organization(), "phone", MOBILE.key)
    restore = back_up()
    contact.decision = "personal"
    contact.save()
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        retention.purge()
        restore()
    assert not Contact.objects.exists()


def test_a_closed_request_stays_closed_and_empty(back_up, admin_user):
    organization = make_organization()
    case = cases.receive("erasure", "tz@post.example", f"I am {NAME}, 0170 5550177", "en")
    cases.confirm(case, organizations=[organization])
    restore = back_up()
    cases.answer(case, admin_user, "We cannot.", refuse=True)
    later = cases.receive("access", "ada@post.example", "", "en")
    cases.answer(later, admin_user, "Here it is.")
    restore()
    assert list(RightsRequest.objects.order_by("pk").values_list("state", "email")) == [("refused", ""), ("done", "")]
    assert (
        Organization.objects.active().exists()
        and not Notice.objects.filter(request__isnull=False, sent_at=None).exists()
    )
    assert places_holding("zwirnm", "5550177") == set()


def test_no_no_is_taken_back_and_none_that_was_taken_back_returns(back_up, admin_user):
    declines, relents, absorbed = (make_organization(name, "") for name in ("Declines", "Relents", "Absorbed"))
    relationship.update(relents.pk, admin_user, {"stage": "declined"})
    consent = declines.consents.create(step="mail", given_by="The board", how="by phone")
    declines.partner_contacts.create(name="Ada Berg", phone=MOBILE.key)
    leaves = User.objects.create_user("piet", is_staff=True)
    restore = back_up()

    relationship.withdraw(consent)
    restriction.restrict_value(MOBILE)
    relationship.update(merging.merge(declines, absorbed, admin_user).pk, admin_user, {"stage": "declined"})
    relationship.update(relents.pk, admin_user, {"stage": "in_talks"})
    User.objects.filter(pk=leaves.pk).update(is_active=False)
    restore()

    stages = dict(Organization.objects.values_list("name", "stage"))
    assert stages == {"Declines": "declined", "Absorbed": "declined", "Relents": "in_talks"}
    assert declines.consents.get().withdrawn_at and declines.partner_contacts.get().restricted_at
    assert list(User.objects.filter(is_active=True)) == [admin_user]


def test_whom_the_officer_spared_stays_spared(back_up):
    for name in ("chor", "kita"):
        make_contact(make_organization(name, f"https://{name}.example/"), "email", "buero@dach.example")
    objection = objections.record("form", values=[normalize("email", "buero@dach.example")])
    restore = back_up()
    objections.spare(objection, Organization.objects.filter(name="kita"))
    restore()
    assert Organization.objects.active().get().name == "kita"
    assert not covering.forbids_reading("https://kita.example/")


@pytest.mark.parametrize("backed_up", ["the mailing", "the organization", "neither"])
def test_no_letter_is_printed_twice(back_up, admin_client, admin_user, backed_up):
    def list_it():
        if not Organization.objects.filter(city="Fulda").exists():
            make_contact(make_organization(), "address", "Domweg 4, 36037 Fulda")

    def prepare():
        if not Mailing.objects.exists():
            mailings.create(Organization.objects.filter(city="Fulda"), admin_user)
            Mailing.objects.update(texts={"de": {"subject": "Bücher", "body": "Guten Tag"}}, language="de")
        return Mailing.objects.get()

    make_organization("Other", "", city="Ulm")
    steps = [list_it, prepare]
    steps.insert(["neither", "the organization", "the mailing"].index(backed_up), back_up)
    restore = [step() for step in steps][steps.index(back_up)]
    letters.make_batch(prepare(), 1)
    restore()
    list_it()
    admin_client.force_login(admin_user)  # a restore ends every session
    page = admin_client.get(f"/admin/organizations/mailing/{prepare().pk}/change/").text
    assert ("PDF 1: 1 letter" in page) == (backed_up == "the mailing")
    assert not letters.awaiting(prepare(), "letter").exists()
    letters.make_batch(prepare(), 1)
    assert Outgoing.objects.count() == 1


def test_letters_that_were_downloaded_after_the_backup_go_on_counting_as_sent(back_up, admin_user):
    make_contact(make_organization(), "address", "Domweg 4, 36037 Fulda")
    mailing = mailings.create(Organization.objects.all(), admin_user)
    mailing.texts, mailing.language = {"de": {"subject": "Bücher", "body": "Guten Tag"}}, "de"
    mailing.save()
    letters.make_batch(mailing, 1)
    restore = back_up()
    letters.export_batch(mailing, 1, "left", admin_user)
    restore()
    letters.delete_with_batches(mailing)
    assert not Outgoing.objects.get().failed


def test_the_officers_no_to_a_country_outlives_a_restore(back_up, admin_user):
    make_organization()
    CountryRule.objects.update_or_create(country="FR", defaults={"mail": "allowed"})
    restore = back_up()
    decisions.decide("FR", "mail", "never", admin_user)
    restore()
    assert CountryRule.objects.values_list("mail", "mail_decided_by").get(country="FR") == ("never", admin_user.pk)


def test_an_older_file_does_not_spare_again(tmp_path):
    organization = make_organization()
    objection = objections.record("form", website="https://buecherkiste.example/unser-team")
    objections.spare(objection, [organization])
    call_command("backup", tmp_path / "older.gz", objections_only=True)
    objections.spare(objection, [])
    call_command("replay_objections", tmp_path / "older.gz")
    assert not Organization.objects.active().exists()


def test_an_organization_stays_erased_whatever_it_was_called_in_the_backup(back_up):
    organization = make_organization("Lesehaus", "")
    restore = back_up()
    organization.name = "Haus des Lesens"
    organization.save()
    erase(organization)
    restore()
    assert not Organization.objects.exists()


def test_a_restriction_that_came_after_the_backup_can_be_ended(back_up, admin_user):
    contact = make_contact(make_organization(), "phone", MOBILE.key)
    restore = back_up()
    case = cases.receive("restriction", "info@buecherkiste.example", "", "en")
    cases.confirm(case, organizations=[contact.organization])
    restriction.restrict_value(MOBILE, case)
    restore()
    assert not Contact.objects.usable().exists()
    restriction.end(RightsRequest.objects.get(), admin_user)
    assert Contact.objects.usable().exists()


def test_a_confirmed_request_stays_open_and_outreach_waits(back_up, request):
    organization = make_organization()
    restore = back_up()
    cases.confirm(
        cases.receive("erasure", "info@buecherkiste.example", "All of it", "en"), organizations=[organization]
    )
    proposed = Correction(organization=organization, field="name", text="Kiste")
    cases.confirm(cases.receive("rectification", "info@buecherkiste.example", "", "en"), proposed=[proposed])
    restore()
    case = RightsRequest.objects.awaiting_officer().get(kind="erasure")
    assert cases.can_be_approved(case) and not Organization.objects.active().exists()
    contents = (case.details, [one.text for one in Correction.objects.all()])
    assert contents == (("All of it", ["Kiste"]) if "there" in request.node.name else ("", []))


@pytest.mark.parametrize("is_erased_first", [False, True])
def test_a_namesake_that_was_spared_from_an_erasure_stays(back_up, is_erased_first):
    erased, other = make_organization("Kirchenchor", ""), make_organization("Chor", "https://chor.example/")

    def erase_and_spare():
        erase(erased)
        other.name = "Kirchenchor"
        other.save()
        objections.spare(Objection.objects.get(), [other])

    if is_erased_first:
        erase_and_spare()
    restore = back_up()
    if not is_erased_first:
        erase_and_spare()
    restore()
    assert list(Organization.objects.active()) == list(Organization.objects.all()) == [other]


def test_what_the_officer_did_with_a_request_holds(back_up, client, admin_user):
    organization, other = make_organization(), make_organization("Lesehaus", "")
    Export.objects.create(taken_by="Print shop", format="csv").entries.create(organization=organization)
    approved, refused, extended = (cases.receive("erasure", "info@buecherkiste.example", "", "en") for _ in range(3))
    for case, about in ((approved, organization), (refused, other), (extended, other)):
        cases.confirm(case, organizations=[about])
    restore = back_up()
    cases.approve(approved, admin_user), cases.erase_due()
    cases.answer(refused, admin_user, "We cannot.", refuse=True)
    cases.extend(extended, "Many lists")
    restore()
    assert RightsRequest.objects.with_recipients_to_tell().get() == approved
    assert "is erased" not in client.get(link(refused, "http://testserver")).text
    assert RightsRequest.objects.get(state="open").due_on == extended.due_on


def test_a_request_that_was_being_erased_still_reaches_the_officer(back_up):
    make_organization()
    restore = back_up()
    cases.confirm(cases.receive("erasure", "tz@post.example", "And my name", "en"), about_mailbox=True)
    restore()
    cases.erase_due(), cases.erase_due()
    assert RightsRequest.objects.get().state == "open"
