"""A value that comes to count as a person's has its own clock, and a mere doubt bans nothing."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from organizations import contacts
from organizations.models import Contact, Forgotten
from organizations.values.normalize import normalize
from privacy.erasure import retention
from tests.helpers import (
    erase,
    exported,
    make_contact,
    make_organization,
    undo,
    visit,
)
from tests.journeys.world import FREUNDE, KISTE, site

pytestmark = pytest.mark.django_db

NUMBER, QUEUE = "+49661480210", "/admin/organizations/contact/"


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def old(web, clock):
    """An organization whose office number was first seen 120 days ago."""
    web.serve(KISTE, site(KISTE))
    organization = visit(make_organization())
    clock.shift(timedelta(days=120))
    return organization


def show(web, organization, edition):
    web.serve(KISTE, site(KISTE, edition))
    visit(organization)


def expire(clock, days=90):
    clock.shift(timedelta(days=days))
    retention.purge()


def test_a_doubt_goes_to_review_for_its_own_90_days(web, old, clock):
    show(web, old, "doubt")
    expire(clock, 89)
    assert (Contact.objects.to_review().get().key, exported()[0]["phones"]) == (NUMBER, [])
    expire(clock, 1)
    show(web, old, "doubt")
    assert not old.contacts.filter(kind="phone").exists()
    assert not old.pages.filter(text__contains="480210").exists()


@pytest.mark.parametrize("by", ["page", "staff", "list"])
def test_an_expired_doubt_comes_back_as_the_offices(web, old, clock, load, admin_user, by):
    show(web, old, "doubt")
    expire(clock)
    if by == "page":
        show(web, old, "plain")
    elif by == "staff":
        contacts.enter(old, normalize("phone", NUMBER), admin_user)
    else:
        load(f"name;city;phone\nBücherkiste Fulda;Fulda;{NUMBER}")
    assert exported()[0]["phones"] == [NUMBER]


def test_what_staff_called_a_persons_stays_out_once_it_has_expired(web, old, clock, admin_user):
    show(web, old, "doubt")
    contacts.decide(old.contacts.get(kind="phone"), "personal", admin_user)
    expire(clock)
    show(web, old, "plain")
    assert exported()[0]["phones"] == []


def test_an_erasure_makes_a_doubts_ban_final(web, old, clock):
    show(web, old, "doubt")
    expire(clock)
    erase(normalize("phone", NUMBER))
    assert {one.doubtful for one in Forgotten.objects.all()} == {False}


def test_marking_an_old_value_as_a_persons_can_be_undone(old, clock, admin_client):
    decide = f"{QUEUE}{old.contacts.get(kind='phone').pk}/decide/"
    admin_client.post(decide, {"decision": "personal"})
    expire(clock, 1)
    assert admin_client.post(decide, {"decision": "generic"}).status_code == 302
    expire(clock)
    assert exported()[0]["phones"] == [NUMBER]


def test_skipping_shows_the_unseen_next_however_many_were_decided(admin_client):
    organization = make_organization()
    doubts = [
        make_contact(organization, "email", f"kiste{number}@gmx.de", personal=True, doubtful=True)
        for number in range(18)
    ]
    first = admin_client.get(QUEUE).context
    for contact in doubts[4:10]:
        admin_client.post(f"{QUEUE}{contact.pk}/decide/", {"decision": "generic"})
    ((_organization, details),) = admin_client.get(f"{QUEUE}?{first['skip']}").context["groups"]
    assert [detail.contact for detail in details] == doubts[10:]


def test_a_doubt_returns_when_the_list_that_outweighed_it_is_undone(web, load):
    one = make_organization()
    upload = load(f"name;city;country;phone\nBücherkiste Fulda;Fulda;DE;{NUMBER}")
    web.serve(KISTE, site(KISTE, "doubt"))
    visit(one)
    undo(upload)
    assert exported()[0]["phones"] == []


def test_a_later_list_outweighs_a_doubt_too(web, load):
    web.serve(KISTE, site(KISTE, "doubt"))
    visit(make_organization())
    load(f"name;city;country;phone\nBücherkiste Fulda;Fulda;DE;{NUMBER}")
    assert exported()[0]["phones"] == [NUMBER]


def test_a_persons_value_expires_though_it_is_rejected_and_seen_again(web, admin_user):
    """A person's, then 'wrong', then a visit."""
    with time_machine.travel(timezone.now()) as clock:
        web.serve(KISTE, site(KISTE))
        one = visit(make_organization())
        phone = one.contacts.get(kind="phone")
        contacts.decide(phone, "personal", admin_user)
        contacts.decide(phone, "rejected", admin_user)
        visit(one)
        clock.shift(timedelta(days=91))
        retention.purge()
        assert not one.contacts.filter(kind="phone").exists()


def test_another_records_old_doubt_cuts_no_clock_short(admin_user):
    with time_machine.travel(timezone.now()) as clock:
        a, b = make_organization(), make_organization("Lesefreunde", f"https://{FREUNDE}/")
        make_contact(a, "phone", NUMBER, personal=True, doubtful=True)
        mine = make_contact(b, "phone", NUMBER)
        clock.shift(timedelta(days=89))
        contacts.decide(mine, "personal", admin_user)
        clock.shift(timedelta(days=1))
        retention.purge()
        assert b.contacts.exists()
