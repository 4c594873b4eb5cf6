from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from crawling.gate.answer import ClaimLost
from crawling.queue import claims, dispatch, runner
from demo.web import plain
from organizations import objections
from organizations.models import KeyFingerprint, Organization
from tests.helpers import make_organization

pytestmark = pytest.mark.django_db


def add(*urls):
    return [make_organization(f"Verein {url}", f"https://{url}") for url in urls]


def domains(visits):
    return sorted(visit.domain for visit in visits)


def test_it_claims_one_visit_per_domain_up_to_its_threads():
    add("a.example/", "youth.a.example/", "b.example/", "c.example/")
    assert domains(under_way := dispatch.claim(2)) == ["a.example", "b.example"]
    assert dispatch.claim(2, under_way) == []
    assert domains(dispatch.claim(9)) == ["c.example"]  # another worker


def test_a_builders_tenants_do_not_take_all_the_threads():
    add(*(f"club{n}.wixsite.com/" for n in range(50)), "b.example/")
    claimed = domains(dispatch.claim(40))
    assert (len(claimed), claimed[0]) == (dispatch.VISITS_PER_BUILDER + 1, "b.example")
    assert dispatch.claim(40) == []


def test_many_organizations_on_one_host_do_not_starve_the_others():
    add(*(f"diocese.example/parish-{n}" for n in range(40)), "b.example/")
    assert domains(dispatch.claim(2)) == ["b.example", "diocese.example"]


def test_slow_sites_step_aside_and_get_a_quarter_of_the_threads(web):
    for organization in add(*(f"slow{n}.example/" for n in range(8))):
        web.serve(organization.domain, {"/robots.txt": plain("User-agent: *\nCrawl-delay: 300")})
    for visit in dispatch.claim(8):
        runner.run(visit)
    add("quick.example/")
    assert domains(dispatch.claim(8)) == ["quick.example", "slow0.example", "slow1.example"]


def test_staff_get_their_visit_when_every_thread_is_busy():
    _, wanted = add("a.example/", "b.example/")
    under_way = dispatch.claim(1)
    for _ in range(2):
        dispatch.visit_now(Organization.objects.filter(pk=wanted.pk))
    assert domains(dispatch.claim(1, under_way)) == ["b.example"]


def test_a_large_selection_goes_first_among_the_regular_visits():
    add("first.example/", *(f"chosen{n}.example/" for n in range(9)))
    assert dispatch.visit_now(Organization.objects.filter(domain__startswith="chosen")) == 9
    assert "first.example" not in domains(dispatch.claim(9))


def test_objected_and_restricted_organizations_are_not_visited():
    add("a.example/")
    objections.record("form", website="https://a.example/")
    make_organization(restricted_at=timezone.now())
    assert dispatch.visit_now(Organization.objects.all()) == 0
    assert dispatch.claim(9) == []


def test_a_lapsed_claim_is_taken_over_and_its_first_holder_stores_nothing():
    add("a.example/")
    [first] = dispatch.claim(1)
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        [second] = dispatch.claim(1)
    assert second.pk == first.pk
    with pytest.raises(ClaimLost), claims.finishing(first):
        pass


def test_another_hash_key_stops_the_crawl(settings):
    add("a.example/")
    KeyFingerprint.verify()
    settings.HASH_KEY = "another"
    assert dispatch.claim(1) == []
    with pytest.raises(CommandError, match="HASH_KEY"):
        call_command("crawl")
