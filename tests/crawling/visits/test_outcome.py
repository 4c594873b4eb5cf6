"""What is not the site's fault never counts against it."""

import errno
import socket
import time
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from django.utils.formats import date_format

from betfrika import policy
from crawling.gate.watchdog import STANDSTILL_SECONDS
from crawling.models import Request, Visit
from crawling.queue import dispatch, runner
from crawling.visits import outcome
from demo.web import Reply, redirect
from organizations.models import Organization
from tests.helpers import exported, make_organization, record_url, run_due_visits, visit
from tests.pages import html, small_site

pytestmark = pytest.mark.django_db
HOST, DIOCESE = "buecherkiste.example", "bistum.example"


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def use_up(host, left=0):
    Request.objects.bulk_create(Request(host=host, started_at=timezone.now()) for _ in range(100 - left))


@pytest.fixture
def parishes(web):
    web.serve(DIOCESE, {"*": lambda hit: html(f"<p>{hit.path}: {hit.path[1:8]}@{DIOCESE}</p>")})
    return [make_organization(f"Pfarrei {n}", f"https://{DIOCESE}/pf{n:05}") for n in range(60)]


def test_parishes_wait_for_their_dioceses_daily_limit_each_with_a_date(web, parishes):
    use_up(DIOCESE, left=3)
    run_due_visits()
    assert (web.log, Visit.objects.count()) == ([], 0)
    waiting = Organization.objects.order_by("pk")
    assert set(waiting.values_list("website_status", "website_reason", "failed_visits")) == {("", "daily_limit", 0)}
    days = [round((one.next_visit_at - timezone.now()) / timedelta(days=1)) for one in waiting]
    assert days == [1] * 25 + [2] * 25 + [3] * 10


def test_day_by_day_every_parish_is_read_and_none_has_a_failed_visit(web, parishes):
    for day in range(5):
        with later(days=day, minutes=day):
            asked = len(web.log)
            run_due_visits()
            assert len(web.log) - asked <= policy.MAX_DAILY_REQUESTS
    assert set(Organization.objects.values_list("website_status", "website_reason")) == {("read", "")}
    assert list(Visit.objects.values_list("status", flat=True)) == ["read"] * 60


def test_staff_see_that_a_parish_is_waiting_and_until_when(admin_client, parishes):
    use_up(DIOCESE)
    parish = visit(parishes[0])
    day = date_format(timezone.localtime(parish.next_visit_at))
    assert f"Its turn comes on {day}" in admin_client.get(record_url(parish)).text
    listed = admin_client.get("/admin/organizations/organization/?site=waiting")
    assert f"waiting until {date_format(timezone.localtime(parish.next_visit_at), 'SHORT_DATE_FORMAT')}" in listed.text
    assert listed.context["cl"].result_count == 60
    figures = {str(one.label): one.number for one in admin_client.get("/admin/").context["crawl"]}
    assert figures == {"waiting": 60}


def test_staff_who_ask_for_a_waiting_parish_move_it_to_the_first_day(parishes):
    use_up(DIOCESE)
    run_due_visits()
    assert visit(parishes[-1]).next_visit_at == Organization.objects.earliest("next_visit_at").next_visit_at


def test_a_site_that_redirects_to_a_busy_host_waits_alone(web, parishes):
    Organization.objects.update(next_visit_at=None)
    use_up(DIOCESE)
    web.serve(HOST, {"/": redirect(f"https://{DIOCESE}/pf")})
    organization = visit(make_organization())
    assert (organization.website_status, organization.website_reason) == ("", "daily_limit")
    assert list(Organization.objects.exclude(next_visit_at=None)) == [organization]
    assert list(Visit.objects.values_list("status", "reason")) == [("", "daily_limit")]


def test_a_visit_that_keeps_killing_its_worker_is_given_up_without_a_mark_against_the_site(web):
    web.serve(HOST, small_site())
    organization, waits = visit(make_organization()), []
    for _ in range(3):
        dispatch.visit_now(Organization.objects.all())
        Visit.objects.filter(state="waiting").update(attempts=runner.MAX_ATTEMPTS)
        run_due_visits()
        organization.refresh_from_db()
        waits.append(round((organization.next_visit_at - timezone.now()) / timedelta(hours=1)))
    assert (organization.website_reason, organization.failed_visits) == ("our_error", 0)
    assert exported()[0]["website_status"] == "read"
    assert not Visit.objects.filter(status="unreachable").exists()
    assert waits == [wait / timedelta(hours=1) for wait in outcome.WAITS[:3]]


def run_once():
    [claimed] = dispatch.claim(1)
    runner.run(claimed)
    return Visit.objects.get().state, Organization.objects.get().website_status


def test_a_request_that_broke_while_the_laptop_slept_is_made_again(web):
    make_organization()
    with time_machine.travel(timezone.now()) as clock:

        def sleep_and_hang_up(hit):
            clock.shift(timedelta(hours=8))
            return Reply(raw=[])

        web.serve(HOST, {"/robots.txt": sleep_and_hang_up})
        assert run_once() == ("waiting", "")
        web.serve(HOST, small_site())
        assert run_once() == ("done", "read")


def test_a_name_that_takes_very_long_to_look_up_is_not_taken_for_our_sleep(settings, monkeypatch):
    settings.CRAWLER_PROXY = ""
    monkeypatch.setattr(policy, "REQUEST_TIME", timedelta(seconds=0.1))
    monkeypatch.setattr(
        "crawling.gate.transport._look_up", lambda host, port: time.sleep(STANDSTILL_SECONDS + 0.2) or []
    )
    monkeypatch.setattr("crawling.gate.transport.network_is_down", lambda: False)
    make_organization(website="https://sub.buecherkiste.example/")
    assert run_once() == ("done", "unreachable")


def test_our_lack_of_open_files_is_not_the_sites_silence(settings, monkeypatch):
    def no_file_left(*arguments):
        raise OSError(errno.EMFILE, "Too many open files")

    settings.CRAWLER_PROXY = ""
    monkeypatch.setattr("crawling.gate.transport._look_up", lambda host, port: ["192.0.2.1"])
    monkeypatch.setattr("crawling.gate.transport.network_is_down", lambda: False)
    monkeypatch.setattr(socket, "create_connection", no_file_left)
    make_organization()
    assert run_once() == ("waiting", "")
