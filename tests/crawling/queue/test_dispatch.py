from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from crawling.gate.answer import ClaimLost
from crawling.models import Visit
from crawling.queue import claims, dispatch, runner
from demo.web import plain
from organizations import objections
from organizations.models import KeyFingerprint, KeyMismatch, Organization
from tests.helpers import make_organization
from tests.pages import small_site

pytestmark = pytest.mark.django_db


def add(*urls):
    return [make_organization(f"Verein {url}", f"https://{url}") for url in urls]


def domains(visits):
    return sorted(visit.domain for visit in visits)


def test_it_claims_one_visit_per_domain_up_to_its_threads():
    add("a.example/", "youth.a.example/", "b.example/", "c.example/")
    assert domains(dispatch.claim(2)) == ["a.example", "b.example"]
    assert dispatch.claim(2) == []
    assert domains(dispatch.claim(9)) == ["c.example"]


def test_many_organizations_on_one_host_do_not_starve_the_others():
    add(*(f"diocese.example/parish-{n}" for n in range(40)), "b.example/")
    assert domains(dispatch.claim(2)) == ["b.example", "diocese.example"]


def test_slow_sites_step_aside_and_get_a_quarter_of_the_threads(web):
    for organization in add(*(f"slow{n}.example/" for n in range(8))):
        web.serve(organization.domain, {"/robots.txt": plain("User-agent: *\nCrawl-delay: 300")})
    for visit in dispatch.claim(8):
        runner.run(visit.pk, visit.claim, by_staff=True)
    add("quick.example/")
    assert domains(dispatch.claim(8)) == ["quick.example", "slow0.example", "slow1.example"]


def test_staff_get_their_visit_when_every_thread_is_busy():
    _, wanted = add("a.example/", "b.example/")
    dispatch.claim(1)
    for _ in range(2):
        dispatch.visit_now(Organization.objects.filter(pk=wanted.pk))
    assert domains(dispatch.claim(1)) == ["b.example"]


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


def test_a_doubled_message_starts_one_visit():
    add("a.example/")
    [visit] = dispatch.claim(1)
    assert claims.start(visit.pk, visit.claim)
    assert not claims.start(visit.pk, visit.claim)


def test_a_lapsed_claim_is_taken_over_and_its_first_holder_stores_nothing():
    add("a.example/")
    [first] = dispatch.claim(1)
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        [second] = dispatch.claim(1)
    assert second.pk == first.pk
    with pytest.raises(ClaimLost), claims.finishing(first):
        pass


def test_a_visit_that_keeps_killing_its_worker_is_given_up(web):
    [organization] = add("a.example/")
    [visit] = dispatch.claim(1)
    Visit.objects.update(attempts=runner.MAX_ATTEMPTS)
    runner.run(visit.pk, visit.claim, by_staff=True)
    organization.refresh_from_db()
    assert organization.website_reason == "our_error"


def test_another_hash_key_stops_the_crawl(settings):
    KeyFingerprint.verify()
    settings.HASH_KEY = "another"
    with pytest.raises(KeyMismatch):
        dispatch.claim(1)
    with pytest.raises(CommandError, match="HASH_KEY"):
        call_command("crawl")


@pytest.mark.django_db(transaction=True)
def test_crawl_does_what_is_due_and_sums_it_up(web, capsys):
    for organization in add("a.example/", "b.example/"):
        web.serve(organization.domain, small_site(organization.domain))
    add("dead.example/")
    call_command("crawl")
    assert "read: 2, unreachable: 1" in capsys.readouterr().err


@pytest.mark.django_db(transaction=True)
def test_crawl_with_addresses_visits_those_alone_and_prints_no_personal_value(web, capsys):
    web.serve("a.example", small_site("a.example", "<h2>Vorstand</h2><p>ute.rautenberg@a.example</p>"))
    add("due.example/")
    objections.record("form", website="https://no.example/")
    call_command("crawl", "A.example", "no.example")
    printed = capsys.readouterr().out
    assert "info@a.example" in printed
    assert "rautenberg" not in printed
    assert "objected" in printed
    assert list(Visit.objects.values_list("domain", flat=True)) == ["a.example"]


def test_crawl_refuses_what_is_no_address():
    with pytest.raises(CommandError, match="not the address of a website"):
        call_command("crawl", "hello world")
