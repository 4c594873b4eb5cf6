from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from crawling.models import Visit
from organizations import objections
from organizations.models import Organization, Tag
from tests.helpers import make_contact, make_organization

LIST = "/admin/organizations/organization/"


def names(client, **query):
    return [row.name for row in client.get(LIST, query).context["cl"].result_list]


@pytest.fixture
def church(admin_user):
    other = make_organization("Other", "", languages="de")
    make_contact(other, "email", "karin@gmx.de", personal=True)
    make_contact(other, "email", "info@other.example", bounced_at=timezone.now())
    fields = {"languages": "fr nl", "denomination": "Baptist", "origin": "Congo", "stage": "partner"}
    church = make_organization("Église", "https://e.example/", kind="church", country="BE", owner=admin_user, **fields)
    Organization.objects.filter(pk=church.pk).update(website_status="refused")
    make_contact(church, "email", "info@e.example")
    church.tags.create(name="spring")
    return church


def test_each_filter_narrows_the_list(admin_client, church):
    filters = {
        "kind": "church",
        "country": "BE",
        "language": "nl",
        "denomination": "Baptist",
        "origin": "Congo",
        "tag": church.tags.get().pk,
        "owner": church.owner_id,
        "stage": "partner",
        "site": "refused",
        "reach": "email",
    }
    assert {name: names(admin_client, **{name: value}) for name, value in filters.items()} == {
        name: ["Église"] for name in filters
    }
    assert names(admin_client, reach="none", site="none", owner="none") == ["Other"]
    assert names(admin_client, **dict.fromkeys(filters, "")) == ["Église", "Other"]
    assert names(admin_client, tag="nonsense") == []


def test_the_list_shows_only_values_that_may_be_used(admin_client, church):
    text = admin_client.get(LIST).text
    assert "info@e.example" in text
    assert "karin@" not in text
    assert "info@other" not in text


def test_objected_and_restricted_records_are_hidden_until_asked_for_and_then_unreachable(admin_client, church):
    objections.record("mail", organizations=[church])
    make_organization("Held", "https://held.example/", restricted_at=timezone.now())
    assert names(admin_client) == ["Other"]
    response = admin_client.get(LIST, {"hidden": "only"})
    assert [(row.name, row.closure) for row in response.context["cl"].result_list] == [
        ("Église", "objected"),
        ("Held", "restricted"),
    ]
    assert "e.example" not in response.text


@pytest.mark.parametrize("lookup", ["contacts__text__startswith", "description__contains"])
def test_the_address_bar_cannot_ask_for_a_personal_value(admin_client, church, lookup):
    assert admin_client.get(LIST, {lookup: "karin"}).status_code == 400


def test_tagging_all_that_a_filter_finds_asks_for_the_tag_first(admin_client, church):
    selection = {"action": "add_tag", "select_across": "1", "_selected_action": church.pk}
    question = admin_client.post(f"{LIST}?country=DE", selection | {"index": 0})
    admin_client.post(f"{LIST}?country=DE", dict(question.context["carried"]) | {"apply": "", "name": "Spring"})
    assert Tag.objects.get().organizations.count() == 2
    assert not Organization.objects.filter(worked_at__isnull=False).exists()

    admin_client.post(LIST, selection | {"action": "remove_tag", "apply": "", "tag": Tag.objects.get().pk})
    assert not Tag.objects.get().organizations.exists()


def test_assigning_and_visiting_touch_only_the_ticked_rows(admin_client, church):
    third = make_organization("Third", owner=church.owner)
    Organization.objects.exclude(scope="").update(next_visit_at=timezone.now() + timedelta(days=9))
    admin_client.post(LIST, {"action": "assign", "_selected_action": third.pk, "apply": "", "owner": ""})
    admin_client.post(LIST, {"action": "visit_now", "_selected_action": third.pk, "index": 0})
    assert list(Organization.objects.exclude(owner=None)) == [church]
    assert Visit.objects.get().organization == third


def test_who_may_only_look_is_offered_no_action(client, django_user_model, church):
    reader = django_user_model.objects.create_user("reader", is_staff=True)
    reader.user_permissions.add(Permission.objects.get(codename="view_organization"))
    client.force_login(reader, "django.contrib.auth.backends.ModelBackend")
    assert client.get(LIST).context["action_form"] is None


def test_an_organization_cannot_be_deleted_past_the_erasure(admin_client, church):
    assert admin_client.post(f"{LIST}{church.pk}/delete/", {"post": "yes"}).status_code == 403


def apply_to_all(client, action, query="hidden=too", **answer):
    selection = {"action": action, "select_across": "1", "_selected_action": 0, "apply": ""}
    return client.post(f"{LIST}?{query}", selection | answer)


def test_stage_priority_and_follow_up_are_set_in_bulk_but_not_for_closed_records(admin_client, admin_user, church):
    closed = make_organization("Closed", "https://closed.example/", restricted_at=timezone.now())
    day = timezone.localdate() + timedelta(days=3)
    apply_to_all(admin_client, "set_stage", "hidden=too&stage=new&order=suggested", stage="contacted")
    apply_to_all(admin_client, "set_priority", priority="high")
    apply_to_all(admin_client, "set_follow_up", follow_up_on=day, follow_up_task="Call")
    assert "Either choose a date" in apply_to_all(admin_client, "set_follow_up").text
    rows = Organization.objects.order_by("sort_name")
    assert list(rows.values_list("stage", "priority", "follow_up_on", "follow_up_task", "owner")) == [
        ("new", "", None, "", None),
        ("partner", "high", day, "Call", admin_user.pk),
        ("contacted", "high", day, "Call", admin_user.pk),
    ]
    assert [one.events.filter(kind="stage").count() for one in rows] == [0, 0, 1]

    apply_to_all(admin_client, "set_follow_up", remove="on")
    apply_to_all(admin_client, "set_priority", priority="none")
    assert set(rows.values_list("priority", "follow_up_on", "follow_up_task")) == {("", None, "")}
    apply_to_all(admin_client, "assign", owner="", note="Amina has left.")
    assert (church.events.get(kind="handover").text, closed.events.count()) == ("Amina has left.", 0)
