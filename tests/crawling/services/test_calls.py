import threading
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from crawling import tasks
from crawling.models.services import Call, Usage
from crawling.queue import services
from crawling.services import calls, engines
from demo.services import serper_answer
from demo.web import Reply, as_json, redirect
from organizations import objections
from organizations.models import KeyFingerprint, KeyMismatch
from privacy.models import Notice
from tests.helpers import make_organization
from tests.pages import small_site


def serper(status, message):
    return as_json({"message": message, "statusCode": status}, status)


def google(status, name, reason=""):
    return as_json({"error": {"code": status, "status": name, "details": [{"reason": reason}]}}, status)


def anthropic(status, kind, message="", code=None):
    return as_json(
        {"type": "error", "error": {"type": kind, "message": message, "details": {"error_code": code}}}, status
    )


PAUSES = [
    ("serper", serper(403, "Unauthorized."), "bad_key"),
    ("serper", serper(400, "Not enough credits"), "no_credit"),
    ("serper", redirect("/elsewhere", 307), "not_found"),
    ("places", google(400, "INVALID_ARGUMENT", "API_KEY_INVALID"), "bad_key"),
    ("places", google(403, "PERMISSION_DENIED", "SERVICE_DISABLED"), "bad_key"),
    ("places", google(403, "PERMISSION_DENIED", "BILLING_DISABLED"), "no_credit"),
    ("anthropic", anthropic(401, "authentication_error"), "bad_key"),
    ("anthropic", anthropic(403, "permission_error"), "bad_key"),
    ("anthropic", anthropic(402, "billing_error"), "no_credit"),
    ("anthropic", anthropic(400, "invalid_request_error", "Your credit balance is too low"), "no_credit"),
    ("anthropic", anthropic(429, "rate_limit_error", code="enforced_spend_limit_reached"), "no_credit"),
    ("anthropic", anthropic(404, "not_found_error"), "not_found"),
]
FAILURES = [
    ("serper", serper(429, "Too many requests"), "busy"),
    ("serper", serper(400, "Query not allowed"), "rejected"),
    ("serper", Reply("Bad gateway", 502), "busy"),
    ("serper", Reply("<html>"), "garbled"),
    ("serper", as_json({"organic": [{"link": 7}]}), "garbled"),
    ("serper", Reply(raw=[]), "no_answer"),
    ("places", google(429, "RESOURCE_EXHAUSTED"), "busy"),
    ("places", as_json([]), "garbled"),
    ("anthropic", anthropic(400, "invalid_request_error"), "rejected"),
    ("anthropic", anthropic(413, "request_too_large"), "rejected"),
    ("anthropic", anthropic(429, "rate_limit_error"), "busy"),
    ("anthropic", anthropic(500, "api_error"), "busy"),
    ("anthropic", anthropic(529, "overloaded_error"), "busy"),
    ("anthropic", Reply("<html>"), "garbled"),
    ("anthropic", Reply(raw=[]), "no_answer"),
]


def waiting_for(service, web, count=1):
    if service != "anthropic":
        return [make_organization(f"Oase {n}", website="") for n in range(count)]
    pages = small_site()
    pages["/"] = pages["/"].replace("Bücher.", "Bücher an alle, die gern lesen und wenig Geld haben.")
    web.serve("buecherkiste.example", pages)
    return [make_organization(f"Bücherkiste {n}") for n in range(count)]


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


@pytest.mark.parametrize(("service", "reply", "fault"), PAUSES)
def test_a_fault_that_needs_a_person_pauses_the_service(outside, web, service, reply, fault):
    outside.answer(service, reply)
    waiting_for(service, web, 2)
    outside.work()
    with later(hours=20):
        outside.work()
    assert len(web.hits("127.0.0.1")) == 1
    assert calls.service(service).paused_for == fault
    assert services.waiting(service).count() == 2


@pytest.mark.parametrize(("service", "reply", "fault"), FAILURES)
def test_any_other_failure_is_tried_again_after_an_hour(outside, web, service, reply, fault):
    outside.answer(service, reply)
    [organization] = waiting_for(service, web)
    outside.work()
    with later(minutes=59):
        outside.work()
    assert [call.fault for call in Call.objects.all()] == [fault]
    assert service != "anthropic" or organization.contacts.filter(kind="email").exists()
    {"serper": outside.finds, "places": outside.maps, "anthropic": outside.says}[service]()
    with later(minutes=61):
        outside.work()
    assert len(outside.hits(service)) == 2
    assert not services.waiting(service).exists()


def test_staff_are_told_of_a_pause_once(outside, web, admin_user):
    outside.answer("serper", serper(400, "Not enough credits"))
    waiting_for("serper", web, 2)
    tasks.call_services()
    tasks.call_services()
    notice = Notice.objects.get()
    assert (notice.recipient, notice.subject) == (admin_user.email, "Serper is paused")
    assert "credit" in notice.body


def test_another_key_ends_the_pause(outside, web, settings):
    outside.answer("serper", serper(403, "Unauthorized: test-key"))
    waiting_for("serper", web)
    outside.work()
    assert "test-key" not in Call.objects.get().response
    outside.finds()
    settings.SERPER_API_KEY = "new-key\n"
    outside.work()
    assert [hit.headers["x-api-key"] for hit in outside.hits("serper")] == ["test-key", "new-key"]


def test_a_key_with_a_stray_character_is_a_bad_key(outside, web, settings):
    outside.finds()
    settings.SERPER_API_KEY = "“key”"
    waiting_for("serper", web)
    outside.work()
    assert calls.service("serper").paused_for == "bad_key"


def test_a_service_that_keeps_failing_is_left_alone_for_a_while(outside, web):
    outside.answer("serper", Reply("", 503))
    waiting_for("serper", web, 6)
    outside.work()
    assert len(outside.hits("serper")) == calls.FAILURES_BEFORE_REST


def test_the_daily_cap_holds_even_if_the_calls_are_erased(outside, web, settings):
    outside.finds()
    settings.SERPER_DAILY_CAP = 2
    waiting_for("serper", web, 3)
    outside.work()
    Call.objects.all().delete()
    outside.work()
    assert len(outside.hits("serper")) == 2
    with later(days=1):
        outside.work()
    assert list(Usage.objects.order_by("day").values_list("calls", flat=True)) == [2, 1]


def test_without_keys_nothing_is_due(outside, web):
    waiting_for("serper", web)
    waiting_for("anthropic", web)
    outside.work()
    assert web.hits("127.0.0.1") == []


def test_an_objection_counts_until_the_moment_of_sending(outside, web):
    outside.finds()
    [organization] = waiting_for("serper", web)
    objections.record("form", organizations=[organization])
    assert services.run_due() == 0
    with pytest.raises(calls.Unavailable, match="objected"):
        engines.result_urls(organization)
    assert outside.hits("serper") == []


def test_nothing_is_sent_under_the_wrong_hash_key(outside, web, settings):
    outside.finds()
    [organization] = waiting_for("serper", web)
    KeyFingerprint.verify()
    settings.HASH_KEY = "another"
    with pytest.raises(KeyMismatch):
        engines.result_urls(organization)
    assert outside.hits("serper") == []


def test_it_keeps_to_the_organizations_that_it_is_given(outside, web):
    outside.finds()
    services.run_due([waiting_for("serper", web, 3)[1].pk])
    assert [body["q"] for body in outside.got("serper")] == ["Oase 1 Fulda Verein"]


@pytest.mark.django_db(transaction=True)
def test_workers_side_by_side_make_no_call_twice_and_keep_the_cap(outside, web, settings):
    def worker():
        while services.run_due():
            pass
        connection.close()

    outside.answer("serper", serper_answer([]))
    settings.SERPER_DAILY_CAP, web.latency = 7, 0.01
    waiting_for("serper", web, 9)
    KeyFingerprint.verify()
    threads = [threading.Thread(target=worker) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    queries = [body["q"] for body in outside.got("serper")]
    assert len(queries) == len(set(queries)) == 7
