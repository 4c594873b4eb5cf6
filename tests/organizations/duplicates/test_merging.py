import uuid
from datetime import timedelta
from itertools import count

import pytest
from django.db import models
from django.utils import timezone

from crawling.models import Candidate, Visit
from organizations import objections
from organizations.duplicates import combining, merging, suggesting
from organizations.models import Contact, Organization, Tag
from organizations.models.lists import Duplicate
from organizations.outreach import door
from organizations.values.normalize import normalize
from tests.helpers import make_contact, make_organization

pytestmark = pytest.mark.django_db
MAILBOX = "info@buecherkiste.example"
NUMBERS = count(1)


@pytest.fixture
def one():
    return make_organization()


@pytest.fixture
def other(one):
    return make_organization("Lesefreunde", "https://lesefreunde.example/")


@pytest.fixture
def merge(one, other, admin_user):
    return lambda **chosen: Organization.objects.get(pk=merging.merge(one, other, admin_user, chosen).pk)


def invent(model, **given):
    """A row of any model, with whatever its required columns take."""
    makers = {
        models.ForeignKey: lambda field: invent(field.related_model),
        models.DateField: lambda field: timezone.now(),
        models.BooleanField: lambda field: False,
        models.UUIDField: lambda field: uuid.uuid4(),
        models.JSONField: lambda field: {},
        models.Field: lambda field: next(NUMBERS),
    }
    for field in model._meta.concrete_fields:
        if not (field.name in given or field.null or field.has_default() or field.blank):
            made = next(make(field) for kind, make in makers.items() if isinstance(field, kind))
            given[field.name] = str(made) if isinstance(field, models.CharField | models.TextField) else made
    return model._base_manager.create(**given)


def test_every_row_of_every_app_that_points_to_the_record_or_its_values_survives(one, other, merge):
    kept, double = make_contact(one, "email", MAILBOX), make_contact(other, "email", MAILBOX)
    rows = [
        (invent(relation.field.model, **{relation.field.name: old}), relation.field.name, new)
        for old, new in ((other, one), (double, kept))
        for relation in combining.pointing_to(type(old))
        if relation.field.model._meta.label not in ("organizations.Duplicate", "crawling.Lookup")
    ]
    merge()
    assert len(rows) > 15
    for row, column, owner in rows:
        assert type(row)._base_manager.filter(pk=row.pk, **{column: owner}).exists(), row._meta.label
    assert not Organization.objects.filter(pk=other.pk).exists()


def test_every_model_in_which_two_rows_could_clash_has_a_rule():
    clashing = set()
    for relation in combining.pointing_to(Organization) + combining.pointing_to(Contact):
        meta = relation.field.model._meta
        unique = [*meta.unique_together, *(getattr(one, "fields", ()) for one in meta.constraints)]
        if not meta.auto_created and (relation.one_to_one or any(relation.field.name in one for one in unique)):
            clashing.add(meta.label)
    assert clashing == {*combining.BEFORE_MOVING, "organizations.Contact", "organizations.Duplicate"}


def test_every_field_has_a_rule():
    chosen = {name for field, companions in merging.CHOICES.items() for name in (field, *companions)}
    combined = {"id", "no_advertising", "stage", "offers", "field_sources", "outranked", "worked_at", *merging.EARLIEST}
    combined |= {"follow_up_task", "priority"}
    derived = {"domain", "scope_digest", "host_digest", "name_digest", "sort_name", "search_text", "origin_countries"}
    derived |= {"usable_details", "open_steps", "mail_waits_until", "shared_mailbox"}
    assert {field.name for field in Organization._meta.concrete_fields} == chosen | combined | derived


def test_rows_that_clash_are_reconciled(one, other, merge):
    tag = Tag.objects.create(name="fair")
    for organization, state in ((one, "doubtful"), (other, "rejected")):
        organization.tags.add(tag)
        invent(Visit, organization=organization, kind="contact")
        invent(Candidate, organization=organization, url="https://a.example/", state=state)
    merged = merge()
    assert (merged.tags.get(), merged.visits.count(), merged.candidates.get().state) == (tag, 1, "rejected")


def test_blanks_are_filled_choices_followed_and_what_gives_way_is_noted(one, other, merge):
    Organization.objects.filter(pk=one.pk).update(stage="partner", origin="Togo", offers=["books"])
    Organization.objects.filter(pk=other.pk).update(
        stage="declined",
        legal_form="e.V.",
        field_sources={"origin": "person"},
        no_advertising="No ads",
        website_status="refused",
    )
    merged = merge(website=other.pk)
    assert (merged.name, merged.scope, merged.website_status) == (one.name, "lesefreunde.example", "refused")
    assert (merged.legal_form, merged.origin, merged.source_of("origin")) == ("e.V.", "", "person")
    assert (merged.stage, merged.no_advertising, merged.offers) == ("declined", "No ads", ["books"])
    assert merged.events.get(kind="merged").text == "Lesefreunde · https://buecherkiste.example/ · Togo"


@pytest.mark.parametrize("order", [1, -1])
def test_the_higher_priority_stays_and_the_task_of_the_earlier_follow_up(one, other, merge, order):
    today = timezone.localdate()
    sooner, later = (one, other)[::order]
    Organization.objects.filter(pk=sooner.pk).update(priority="low", follow_up_on=today, follow_up_task="Call")
    Organization.objects.filter(pk=later.pk).update(
        priority="high", follow_up_on=today + timedelta(days=9), follow_up_task="Send the list"
    )
    merged = merge()
    assert (merged.priority, merged.follow_up_on, merged.follow_up_task) == ("high", today, "Call")
    assert "Send the list" in merged.events.get(kind="merged").text


@pytest.mark.parametrize(("is_picked", "countries"), [(False, "CM"), (True, "GH")])
def test_countries_of_origin_are_compared_in_words_and_can_be_picked(
    admin_client, merge, one, other, is_picked, countries
):
    one.origin, other.chosen_origins = "Ghanaian", "CM"
    one.save()
    other.save()
    page = admin_client.get(suggesting.pair(one, other).get_absolute_url()).text
    assert 'name="chosen_origins"' in page
    assert "Cameroon" in page
    assert merge(**({"chosen_origins": one.pk} if is_picked else {})).origin_countries == countries


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("sides", "personal", "usable"),
    [
        (({}, {"personal": True}), True, False),
        (({"decision": "generic"}, {"personal": True}), False, True),
        (({"decision": "generic"}, {"decision": "personal"}), True, False),
        (({"decision": "generic"}, {"decision": "rejected"}), False, False),
        (({"decision": "rejected"}, {"personal": True}), True, False),
        (({}, {"doubtful": True}), False, False),
        (({}, {"bounced_at": timezone.now()}), False, False),
        (({}, {"restricted_at": timezone.now()}), False, False),
    ],
)
def test_a_shared_value_keeps_the_decision_or_the_stricter_verdict(one, other, merge, sides, order, personal, usable):
    early = timezone.now() - timedelta(days=80)
    ours, theirs = sides[::order]
    make_contact(one, "email", MAILBOX, **ours)
    make_contact(other, "email", MAILBOX, first_seen=early, **theirs)
    contact = merge().contacts.get()
    assert (contact.is_personal, door.usable_contacts().exists()) == (personal, usable)
    assert (contact.first_seen, contact.sightings.count()) == (early, 2)


@pytest.mark.parametrize("by", ["site", "name", "mail domain", "restriction"])
def test_an_objection_holds_though_the_detail_that_it_knew_gives_way(other, merge, by):
    if by == "restriction":
        Organization.objects.filter(pk=other.pk).update(restricted_at=timezone.now())
    elif by == "mail domain":
        objections.record("form", values=[normalize("email", "x@lesefreunde.example")]).organizations.clear()
    else:
        objections.record("erasure", digests=[other.scope_digest if by == "site" else other.name_digest])
    assert merge().scope == "buecherkiste.example"
    assert not Organization.objects.active().exists()


def test_an_objection_spreads_to_the_details_that_a_merge_adds(one, other, merge):
    make_contact(other, "email", "lesen@mail.example")
    make_contact(make_organization("Third", "https://third.example/"), "email", "lesen@mail.example")
    objections.record("form", organizations=[one])
    merge()
    assert not door.usable_contacts().exists()


def test_sharing_an_objectors_number_makes_no_objector_of_a_merged_record(other, merge):
    objector = make_organization("Third", "https://third.example/")
    make_contact(objector, "phone", "0661 480213"), make_contact(other, "phone", "0661 480213")
    objections.record("form", organizations=[objector])
    assert merge() in Organization.objects.active()


def test_not_the_same_passes_to_the_merged_record(one, other, merge, admin_user):
    third = make_organization("Third", "")
    suggesting.pair(one, other), suggesting.pair(one, third)
    suggesting.dismiss(suggesting.pair(other, third), admin_user)
    merge()
    assert Duplicate.objects.values_list("first", "second", "dismissed_by").get() == (one.pk, third.pk, admin_user.pk)


def test_a_list_does_not_bring_the_duplicate_back(merge, load):
    merge()
    assert load("name,town\nLesefreunde,Fulda\n").counts["known"] == 1
