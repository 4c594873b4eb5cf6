from datetime import timedelta

import lxml.html
from django.contrib.auth.models import User
from django.utils import timezone

from betfrika.dashboard import week
from organizations import objections
from tests.helpers import make_contact, make_organization


def due(name, days, owner, **fields):
    day = timezone.localdate() + timedelta(days=days)
    return make_organization(name, "", owner=owner, follow_up_on=day, **fields)


def listed(client, url):
    return {organization.name for organization in client.get(url).context["cl"].result_list}


def test_my_week_has_today_in_sight_behind_a_long_backlog(admin_client, admin_user, monkeypatch):
    monkeypatch.setattr(week, "SHOWN", 1)
    for name, days in {"Oldest": -9, "Late": -1, "Now": 0, "Sixth day": 6, "Next week": 7}.items():
        due(name, days, admin_user)
    due("A colleague's", 0, User.objects.create_user("amina", is_staff=True))
    objections.record("form", organizations=[due("Objected", -20, admin_user)])
    mine = admin_client.get("/admin/").context["week"]
    parts = [(part.title, part.number, [one.organization.name for one in part.shown]) for part in mine["parts"]]
    assert parts == [("Overdue", 2, ["Oldest"]), ("Today", 1, ["Now"]), ("The next six days", 1, ["Sixth day"])]
    assert listed(admin_client, mine["url"]) == {"Oldest", "Late", "Now", "Sixth day"}


def test_what_to_do_is_shown_without_a_persons_details(admin_client, admin_user):
    organization = due("Library", 0, admin_user, follow_up_task="Ask <karin@site.example> for boxes")
    make_contact(organization, "email", "karin@site.example", personal=True)
    card = lxml.html.fromstring(admin_client.get("/admin/").text).get_element_by_id("week")
    assert "Ask <•••••> for boxes" in card.text_content()


def test_an_overdue_follow_up_shows_its_year(admin_client, admin_user):
    organization = due("Library", -730, admin_user)
    card = lxml.html.fromstring(admin_client.get("/admin/").text).get_element_by_id("week")
    assert str(organization.follow_up_on.year) in card.text_content()


def test_no_follow_up_is_out_of_sight(admin_client):
    left = User.objects.create_user("jonas", is_staff=True, is_active=False)
    due("His", -3, left), due("His too", -1, left), due("His next", 0, left)
    due("Nobody's", -1, None), due("Nobody's next", 2, None)
    objections.record("form", organizations=[due("Objected", -1, None)])
    shown = admin_client.get("/admin/").context["week"]
    assert [(one.name, one.number, listed(admin_client, one.url)) for one in shown["team"]] == [
        ("jonas (switched off)", 2, {"His", "His too"}),
        ("Nobody", 1, {"Nobody's"}),
    ]
    assert (shown["unowned"], listed(admin_client, shown["unowned_url"])) == (2, {"Nobody's", "Nobody's next"})
