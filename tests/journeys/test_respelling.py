"""What an earlier release stored, erased or was told about a value holds for today's spelling of it."""

from datetime import timedelta
from typing import NamedTuple

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from betfrika.lib.hashing import digest
from organizations import contacts, objections, records
from organizations.duplicates import merging
from organizations.models import Block, Contact, Event, Forgotten, Objection, Organization
from organizations.values.addresses import address
from organizations.values.normalize import normalize
from organizations.values.spellings import Finder, for_value
from organizations.values.types import Value, Verdict
from privacy.erasure import retention
from privacy.rights import report, restriction
from tests.helpers import erase, exported, make_organization, undo, visit
from tests.pages import html

pytestmark = pytest.mark.django_db

HOST = "buecherkiste.example"
NAME = "Bücherkiste"


class Respelled(NamedTuple):
    old: Value  # as it was stored
    new: Value
    on_page: str
    city: str
    country: str


def plain(kind, key):
    return Value(kind, key, key)


MAILBOX = Respelled(
    plain("email", "info@xn--bcherkiste-9db.example"),
    plain("email", "info@bücherkiste.example"),
    "E-Mail: info@xn--bcherkiste-9db.example",
    "Fulda",
    "DE",
)
NUMBER = Respelled(
    plain("phone", "+22996104118"), plain("phone", "+2290196104118"), "Tél. : +229 96 10 41 18", "Cotonou", "BJ"
)
ADDRESS = Respelled(
    address("Lindengasse 5", "1070", "Wien", "AT"),
    address("Lindengasse 5/2/14", "1070", "Wien", "AT"),
    "Lindengasse 5/2/14<br>1070 Wien",
    "Wien",
    "AT",
)
COLUMNS = {"email": "email", "phone": "phone", "address": "street"}
every_kind = pytest.mark.parametrize("case", [MAILBOX, NUMBER, ADDRESS], ids=COLUMNS)
one_reader = pytest.mark.parametrize("case", [MAILBOX, NUMBER], ids=["email", "phone"])


def serve(web, details, host=HOST):
    web.serve(host, {"/": html(f"<h1>{NAME}</h1><h2>Kontakt</h2><p>{NAME} e.V.<br>{details}</p>", title=NAME)})


def listed(web, case):
    """A record that has been visited before."""
    serve(web, case.on_page)
    return make_organization(NAME, city=case.city, country=case.country, confirmed_at=timezone.now())


def stored(organization, value, source="page", **fields):
    contact = contacts.new_contact(organization, value, Verdict(personal=False))
    for name, content in fields.items():
        setattr(contact, name, content)
    contact.save()
    contact.sightings.create(source=source, url=organization.website if source == "page" else "", spelling=value.text)
    return contact


def as_list(case):
    return f"name;city;country;{COLUMNS[case.new.kind]}\n{NAME};{case.city};{case.country};{case.new.text}"


def usable():
    return list(Contact.objects.usable().values_list("text", flat=True))


def news():
    return list(Event.objects.filter(kind__in=["found", "gone"]).values_list("kind", flat=True))


def block(value, reach, channel="form"):
    objection = Objection.objects.create(channel=channel, own_details_only=reach == "value")
    Block.objects.create(objection=objection, reach=reach, digest=digest(value.kind, value.key))
    return objection


@every_kind
def test_a_row_takes_on_the_new_spelling_without_news(web, case):
    organization = listed(web, case)
    before = stored(organization, case.old)
    for _visit in range(2):
        after = visit(organization).contacts.get()
        assert (after.pk, after.value, after.first_seen) == (before.pk, case.new, before.first_seen)
        assert (usable(), news(), after.sightings.count()) == ([case.new.text], [], 1)


@every_kind
@pytest.mark.parametrize("decision", ["personal", "rejected", "generic"])
def test_it_keeps_staffs_decision_its_clock_and_its_history(web, case, decision, admin_user):
    organization = listed(web, case)
    before = stored(organization, case.old)
    contacts.decide(before, decision, admin_user)
    after = visit(visit(organization)).contacts.get()
    assert (after.value, after.decision, after.marked_personal_at) == (case.new, decision, before.marked_personal_at)
    assert usable() == [case.new.text] * (decision == "generic")
    assert Event.objects.get(kind="decided").contact == after


@every_kind
@pytest.mark.parametrize("source", ["staff", "import"])
def test_what_staff_or_a_list_gave_is_not_rewritten(web, case, source):
    organization = listed(web, case)
    stored(organization, case.old, source)
    contact = visit(visit(organization)).contacts.get()
    assert (usable(), news()) == ([case.old.text], [])
    assert sorted(contact.sightings.values_list("source", flat=True)) == sorted([source, "page"])


@every_kind
def test_two_rows_for_one_value_become_one(web, case):
    organization = listed(web, case)
    first_seen = stored(organization, case.old).first_seen
    stored(organization, case.new, "import")
    contact = visit(organization).contacts.get()
    assert (contact.value, contact.first_seen, news()) == (case.new, first_seen, [])


@every_kind
def test_a_spelling_that_staff_corrected_does_not_take_the_correction_with_it(web, case):
    organization = listed(web, case)
    stored(organization, case.old, decision="rejected")
    stored(organization, case.new, "staff", decision="generic")
    visit(visit(organization))
    assert (usable(), news()) == ([case.new.text], [])


def test_each_door_of_an_address_that_was_a_persons_is_a_persons(web):
    organization = listed(web, ADDRESS._replace(on_page=f"{ADDRESS.on_page}</p><p>Büro: Lindengasse 5/3/8, 1070 Wien"))
    stored(organization, ADDRESS.old, decision="personal")
    visit(visit(organization))
    assert (usable(), news()) == ([], [])


@every_kind
@pytest.mark.parametrize("ban", ["expired", "objected"])
def test_what_was_banned_under_the_old_key_returns_by_no_way(web, case, ban, load, admin_user):
    if ban == "expired":
        Forgotten.objects.create(digest=digest(case.old.kind, case.old.key))
    else:
        block(case.old, "value")
    organization = visit(listed(web, case))
    load(as_list(case))
    with pytest.raises(contacts.Unstorable):
        contacts.enter(organization, case.new, admin_user)
    assert not Contact.objects.exists()
    assert "[…]" in organization.pages.get().text


@every_kind
def test_a_row_that_was_withheld_stays_so(web, case):
    organization = listed(web, case)
    stored(organization, case.old)
    block(case.old, "value")
    visit(organization)
    assert usable() == []


@one_reader
def test_an_objection_to_the_old_key_covers_whoever_shows_the_new_until_it_is_lifted(web, case, load, admin_user):
    objection = block(case.old, "named")
    assert load(as_list(case)).counts.get("objected") == 1
    visit(listed(web, case))
    assert exported() == []
    objections.lift(objection, admin_user, "A mistake")
    assert usable() == [case.new.text]


@one_reader
def test_an_objection_to_the_new_spelling_covers_a_record_with_the_old(web, case):
    stored(listed(web, case), case.old)
    objections.record("form", values=[case.new])
    assert exported() == []


@one_reader
def test_a_bounce_in_another_record_holds(web, case):
    stored(make_organization("Lesehaus", ""), case.old, "import", bounced_at=timezone.now())
    assert visit(listed(web, case)).contacts.exists()
    assert usable() == []


@every_kind
def test_a_restriction_holds_in_every_record_until_it_is_released(web, case):
    stored(make_organization("Lesehaus", ""), case.old, "import", restricted_at=timezone.now())
    assert visit(listed(web, case)).contacts.exists()
    assert usable() == []
    restriction.release_value(case.old)
    assert len(usable()) == 2


@every_kind
def test_access_and_erasure_find_the_old_row(web, case):
    organization = listed(web, case)
    stored(organization, case.old)
    assert len(report.about(case.new)["values"]) == 1
    erase(case.new)
    assert not visit(organization).contacts.exists()


def test_erasing_one_door_does_not_ban_the_house(web):
    erase(address("Lindengasse 5/3/8", "1070", "Wien", "AT"))
    visit(listed(web, ADDRESS))
    assert usable() == [ADDRESS.new.text]


@every_kind
def test_an_erasure_outlives_a_backup_that_has_the_old_key(transactional_db, web, case, tmp_path):
    organization = listed(web, case)
    stored(organization, case.old)
    call_command("backup", tmp_path / "backup")
    erase(visit(organization).contacts.get().value)
    call_command("restore", tmp_path / "backup", replace=True)
    assert not Contact.objects.exists()


@one_reader
def test_either_spelling_finds_the_other_in_text(case):
    for value, other in ((case.old, case.new), (case.new, case.old)):
        assert Finder([for_value(value)]).redact(f"Ask {other.text} today") == "Ask […] today"


@pytest.mark.parametrize(
    ("number", "text"),
    [
        ("+2290196104118", "96 10 41 18"),
        ("+2250707084418", "07 08 44 18"),
        ("+4956181920", "0561 76543 oder 81920"),
        ("+49561765411", "0561 7654-0/-11"),
        ("+256772418207", "0772 418206/7"),
    ],
)
def test_an_erased_number_is_kept_out_of_pages_that_write_it_shorter(web, number, text):
    erase(normalize("phone", number))
    serve(web, f"Tel. {text}")
    assert "Tel. […]" in visit(make_organization()).pages.get().text


@every_kind
def test_a_list_finds_the_old_row_and_undoes_no_decision(web, case, load):
    stored(listed(web, case), case.old, decision="rejected")
    assert load(as_list(case)).counts.get("known") == 1
    assert (Contact.objects.get().decision, usable()) == ("rejected", [])


@one_reader
def test_staffs_entry_and_a_merge_leave_one_row(web, case, admin_user):
    one, other = listed(web, case), make_organization("Lesehaus", "")
    stored(one, case.old, decision="personal")
    stored(other, case.new, "import")
    merged = merging.merge(one, other, admin_user)
    assert merged.contacts.get().decision == "personal"
    third = make_organization("Kinderclub", "")
    contacts.correct(stored(third, case.old), case.new, admin_user)
    assert third.contacts.get().decision == "generic"


def test_a_site_at_an_accented_domain_that_is_added_by_its_address_gives_its_values(web, load):
    serve(web, "info@bücherkiste.example, spenden@xn--bcherkiste-9db.example", "xn--bcherkiste-9db.example")
    visit(records.add_website("https://xn--bcherkiste-9db.example/"))
    (record,) = exported()
    assert record["name"] == "bücherkiste.example"
    assert sorted(record["emails"]) == ["info@bücherkiste.example", "spenden@bücherkiste.example"]
    load("name;city;website\nBücherkiste;Fulda;bücherkiste.example")
    assert Organization.objects.get().name == "Bücherkiste"


def test_an_objection_from_an_accented_domain_covers_its_website():
    make_organization(website="https://xn--bcherkiste-9db.example/")
    objections.record("form", values=[MAILBOX.new])
    assert exported() == []


def test_a_visit_adds_the_court_to_a_stored_number(web):
    organization = make_organization()
    stored(organization, normalize("registration", "VR 8120", "DE"))
    for shown in ("VR 8120 B, Amtsgericht Charlottenburg", "VR 8120"):
        serve(web, shown)
        assert visit(organization).contacts.get().text == "VR 8120 B, Amtsgericht Charlottenburg"


# New rules may pass over what earlier ones took for the organization's. A fax number stands for that here.
PASSED_OVER = Respelled(*[plain("phone", "+49661480210")] * 2, "Fax: 0661 480210", "Fulda", "DE")


def test_what_the_page_still_shows_goes_to_review_and_is_gone_only_with_the_page(web):
    organization = listed(web, PASSED_OVER)
    contact = stored(organization, PASSED_OVER.old)
    visit(visit(organization))
    assert (Contact.objects.to_review().get(), usable(), news()) == (contact, [], [])
    serve(web, "Wir verschenken Bücher.")
    visit(organization)
    assert (Contact.objects.to_review().exists(), news()) == (False, ["gone"])


@pytest.mark.parametrize("by", ["staff", "list"])
def test_it_stays_usable_if_staff_or_a_list_vouched_for_it(web, by, load, admin_user):
    organization = listed(web, PASSED_OVER)
    contact = stored(organization, PASSED_OVER.old)
    upload = load(as_list(PASSED_OVER)) if by == "list" else contacts.decide(contact, "generic", admin_user)
    visit(organization)
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        retention.purge()
    assert (usable(), news()) == ([contact.text], [])
    if upload:
        undo(upload)
        assert Contact.objects.to_review().get() == contact


@pytest.mark.parametrize("has_page_changed", [False, True])
def test_what_only_new_rules_take_for_a_persons_goes_to_review(web, has_page_changed):
    private = "Ada Berg, privat: 0661 480210"
    serve(web, "Telefon: 0661 480210" if has_page_changed else private)
    organization = visit(make_organization(NAME))
    organization.contacts.update(judged_personal=False, doubtful=False, marked_personal_at=None)
    serve(web, private)
    for _ in range(2):
        assert visit(organization).contacts.get().is_personal
        assert Contact.objects.to_review().exists() != has_page_changed
