"""The run loop, as the commands and a worker drive it."""

import json
import shutil
import threading
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from crawling.gate import memory
from crawling.models import Request, Visit
from crawling.queue import dispatch, loop, workers
from demo.web import Reply, plain
from organizations import objections
from organizations.models import Organization
from tests.cluster.servers import wait_for
from tests.helpers import make_organization
from tests.pages import html, small_site

pytestmark = pytest.mark.django_db(transaction=True)


def add(*urls):
    return [make_organization(f"Verein {url}", f"https://{url}") for url in urls]


def statuses():
    return set(Organization.objects.values_list("website_status", flat=True))


def test_crawl_does_what_is_due_and_sums_it_up(web, capsys):
    for organization in add("a.example/", "b.example/"):
        web.serve(organization.domain, small_site(organization.domain))
    add("dead.example/")
    call_command("crawl")
    assert "read: 2, unreachable: 1" in capsys.readouterr().err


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


def test_a_running_loop_takes_up_what_falls_due_and_shows_that_it_lives(web):
    web.serve("a.example", small_site("a.example"))
    with loop.running(loop.new()):
        add("a.example/")
        wait_for(lambda: statuses() == {"read"})
        assert workers.alive().count() == 1
    assert not workers.alive().exists()


def test_stopping_hands_a_visit_back_without_a_mark_and_logs_its_request(web, settings):
    settings.CRAWLER_PAUSE_SECONDS = 600
    web.serve("a.example", small_site("a.example"))
    add("a.example/")
    with loop.running(loop.new()):
        wait_for(lambda: web.log)
    assert list(Visit.objects.values_list("state", "attempts")) == [("waiting", 0)]
    assert statuses() == {""}
    assert not Request.objects.filter(ended_at=None).exists()


def test_a_round_that_fails_does_not_end_the_loop(web, monkeypatch):
    web.serve("a.example", small_site("a.example"))
    add("a.example/")
    claim, faults = dispatch.claim, [RuntimeError()]

    def claim_or_fail(*arguments):
        if faults:
            raise faults.pop()
        return claim(*arguments)

    monkeypatch.setattr(dispatch, "claim", claim_or_fail)
    monkeypatch.setattr(loop, "AFTER_FAULT_SECONDS", 0)
    call_command("crawl")
    assert statuses() == {"read"}


def test_a_full_disk_pauses_the_crawl_and_blames_no_site(web, monkeypatch, capsys):
    web.serve("a.example", small_site("a.example"))
    add("a.example/")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(total=10**10, free=10**7))
        call_command("crawl")
        assert "The disk is full" in capsys.readouterr().err
        assert "disk is full" in " ".join(workers.troubles())
    assert (statuses(), web.log) == ({""}, [])
    call_command("crawl")
    assert statuses() == {"read"}


def test_a_check_that_our_network_prevents_says_so_and_is_not_made_later(settings, capsys):
    call_command("check_site", "a.example", "--json")  # the tests' proxy does not answer
    assert json.loads(capsys.readouterr().out)["reason"] == "Our own connection to the internet was down."
    assert list(Visit.objects.values_list("state", "status")) == [("done", "")]


def test_only_so_many_answers_are_on_their_way_at_once(web, monkeypatch):
    monkeypatch.setattr(memory, "FOR_THE_CRAWL", memory.Room(for_answers=6 * memory.MB, for_keeping=memory.MB))
    web.latency = 0.05
    for organization in add(*(f"club{n}.example/" for n in range(10))):
        web.serve(organization.domain, small_site(organization.domain))
    call_command("crawl")
    assert statuses() == {"read"}
    assert max(sum(other.started <= hit.started < other.ended for other in web.log) for hit in web.log) <= 3


def test_visits_that_keep_more_than_there_is_room_for_wait_and_all_end(web, monkeypatch):
    room = memory.Room(for_answers=2 * memory.MB, for_keeping=100_000)
    monkeypatch.setattr(memory, "FOR_THE_CRAWL", room)
    monkeypatch.setattr(memory, "ASK_AGAIN_SECONDS", 0.01)
    begun, most, lock = set(), [], threading.Lock()
    links = "".join(f'<a href="/news/{n}">{n}</a>' for n in range(900))

    def home(hit):
        with lock:
            begun.add(hit.host)
            most.append(len(begun))
        return html(f'<a href="/impressum">Impressum</a>{links}')

    def notice(hit):
        with lock:
            begun.remove(hit.host)
        return Reply(small_site(hit.host)["/impressum"])

    for organization in add(*(f"club{n}.example/" for n in range(8))):
        web.serve(organization.domain, {"/": home, "/impressum": notice})
    call_command("crawl")
    assert statuses() == {"read"}
    assert len(most) == 8 and max(most) <= memory.ALWAYS_GOING_ON


@pytest.mark.parametrize(
    "robots", [Reply("x" * 150_000, 404), "x" * 150_000, plain("Disallow: /x\n" * 10_000)], ids=["404", "page", "rules"]
)
def test_large_answers_for_robots_txt_do_not_bring_all_visits_to_a_stand(web, monkeypatch, robots):
    monkeypatch.setattr(memory, "FOR_THE_CRAWL", memory.Room(for_answers=48 * memory.MB, for_keeping=100_000))
    monkeypatch.setattr(memory, "ASK_AGAIN_SECONDS", 0.01)
    for organization in add(*(f"club{n}.example/" for n in range(8))):
        web.serve(organization.domain, small_site(organization.domain) | {"/robots.txt": robots})
    with loop.running(loop.new()):
        wait_for(lambda: statuses() == {"read"})


def test_a_visit_that_is_claimed_again_while_its_first_thread_lives_keeps_its_new_claim(web, settings):
    settings.CRAWLER_PAUSE_SECONDS = 600
    web.serve("a.example", small_site("a.example"))
    add("a.example/")
    with loop.running(loop.new()):
        wait_for(lambda: web.log)
        # The claim lapses, as after a laptop's sleep.
        wait_for(lambda: not Visit.objects.filter(attempts=1).update(claimed_until=timezone.now()))
    assert list(Visit.objects.values_list("state", "attempts")) == [("waiting", 0)]


def test_a_check_on_a_full_disk_names_it_and_leaves_no_visit(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(total=10**10, free=10**7))
    with pytest.raises(CommandError, match="disk is full"):
        call_command("check_site", "a.example")
    assert not Visit.objects.exists()
