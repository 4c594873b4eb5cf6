"""Each promise on /bot about who we are, pace, robots.txt and refusals, as a site's access log shows it."""

import gzip
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import pairwise

import brotli
import pytest
import time_machine
from django.db import connection
from django.utils import timezone
from django.utils.http import http_date

from betfrika import policy
from crawling.gate.answer import NotRead
from crawling.models import Domain, Request
from crawling.queue import dispatch
from crawling.visits.sources import open_source
from demo.web import Reply, as_json, plain, redirect
from organizations import objections
from organizations.models import Organization
from tests.helpers import make_organization, run_due_visits, visit
from tests.pages import html

HOME = "https://a.example/"


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def shortest_pause(hits):
    return min(after.started - before.ended for before, after in pairwise(hits))


def test_we_always_give_our_own_name_and_send_no_cookie(web, new_gate):
    web.serve("a.example", {"*": Reply(headers={"Set-Cookie": "seen=1"})})
    gate = new_gate()
    gate.get(HOME)
    gate.get(f"{HOME}next")
    assert {hit.headers["user-agent"] for hit in web.log} == {"BetfrikaBot/1.0 (+https://www.betfrika.org/bot)"}
    assert all(hit.headers["accept"].startswith("text/html") for hit in web.log)
    assert {hit.method for hit in web.log} == {"GET"}
    assert not any({"cookie", "authorization", "referer"} & hit.headers.keys() for hit in web.log)


@pytest.mark.django_db(transaction=True)
def test_one_request_at_a_time_per_domain_with_a_pause_between(web, new_gate, settings):
    settings.CRAWLER_PAUSE_SECONDS, web.latency = 0.1, 0.03
    hosts = ["a.example", "www.a.example", "youth.a.example"]
    for host in hosts:
        web.serve(host, {"/": "Hello"})

    def read(gate, host):
        gate.get(f"https://{host}/")
        connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(read, [new_gate() for _ in hosts], hosts))
    assert len(web.log) == 6
    assert shortest_pause(web.log) >= 0.1


@pytest.mark.django_db(transaction=True)
def test_at_most_four_requests_at_once_go_to_the_tenants_of_one_builder(web, new_gate):
    web.latency = 0.3
    hosts = [f"club{n}.wixsite.com" for n in range(12)]
    for host in hosts:
        web.serve(host, {"/": "Hello"}, "http")

    def read(gate, host):
        gate.get(f"http://{host}/")
        connection.close()

    def most_at_once(hits):
        return max(sum(other.started <= hit.started < other.ended for other in hits) for hit in hits)

    with ThreadPoolExecutor(len(hosts)) as pool:
        list(pool.map(read, [new_gate() for _ in hosts], hosts))
    assert len(web.log) == 2 * len(hosts)
    assert 1 < most_at_once(web.log) <= 4


def test_a_longer_crawl_delay_is_kept_also_from_one_visit_to_the_next(web, new_gate):
    web.serve("a.example", {"/robots.txt": plain("User-agent: *\nCrawl-delay: 0.2"), "*": "Hello"})
    new_gate().get(HOME)
    new_gate().get(f"{HOME}next")
    assert web.paths("a.example") == ["/robots.txt", "/", "/next"]
    assert shortest_pause(web.log) >= 0.2


def test_a_dead_workers_request_is_waited_out(web, new_gate):
    web.serve("a.example", {"/": "Hello"})
    asked = time.monotonic()
    Domain.objects.create(name="a.example", busy_until=timezone.now() + timedelta(seconds=0.2))
    new_gate().get(HOME)
    assert web.log[0].started - asked >= 0.2


def test_a_delay_over_ten_minutes_counts_as_a_disallow(web, why_not):
    web.serve("a.example", {"/robots.txt": plain("User-agent: *\nCrawl-delay: 601")})
    assert why_not(HOME) == "crawl_delay"
    assert web.paths("a.example") == ["/robots.txt"]


def test_at_most_a_hundred_requests_a_day_go_to_one_host(web, new_gate, why_not):
    web.serve("a.example", {"*": "Hello"})
    Request.objects.bulk_create(Request(host="a.example", started_at=timezone.now()) for _ in range(98))
    (gate := new_gate("sources")).get(HOME)
    assert why_not(f"{HOME}one-more", gate) == "daily_limit"
    assert len(web.log) == 2
    with later(hours=24, seconds=1):
        assert new_gate().get(f"{HOME}one-more").ok


@pytest.mark.parametrize("head", [b"", b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"])
def test_a_request_ends_at_its_time_limit_however_the_server_drips(web, why_not, monkeypatch, head):
    def drip():
        yield head
        for _ in range(2000):
            time.sleep(0.02)
            yield b"H"

    web.serve("a.example", {"/": Reply(raw=drip())})
    monkeypatch.setattr(policy, "REQUEST_TIME", timedelta(seconds=1))
    assert why_not(HOME) == "timeout"


def test_five_redirects_are_followed_and_no_more(web, new_gate, why_not):
    web.serve("a.example", {f"/{n}": redirect(f"/{n + 1}") for n in range(6)} | {"/6": "Here"})
    assert new_gate().get(f"{HOME}1").text == "Here"
    web.log.clear()
    assert why_not(f"{HOME}0") == "redirects"
    assert web.paths("a.example") == [f"/{n}" for n in range(6)]


def test_three_redirects_are_followed_in_a_source_reading(web, new_gate):
    web.serve("a.example", {f"/{n}": redirect(f"/{n + 1}") for n in range(4)} | {"/4": "Here"})
    assert open_source(new_gate("sources"), f"{HOME}1").text == "Here"
    with pytest.raises(NotRead, match="redirects"):
        open_source(new_gate("sources"), f"{HOME}0")


def test_robots_txt_is_obeyed_behind_five_redirects(web, why_not):
    hops = {f"/{n}": redirect(f"/{n + 1}") for n in range(1, 5)}
    web.serve("a.example", hops | {"/robots.txt": redirect("/1"), "/5": plain("User-agent: *\nDisallow: /")})
    assert why_not(HOME) == "robots"


def test_each_redirect_is_a_request_under_all_the_rules(web, why_not):
    web.serve("a.example", {"/": redirect("https://b.example/open/../closed")})
    web.serve("b.example", {"/robots.txt": plain("User-agent: *\nDisallow: /closed")})
    assert why_not(HOME) == "robots"
    assert web.paths("b.example") == ["/robots.txt"]


@pytest.mark.parametrize(("encoding", "pack"), [("gzip", gzip.compress), ("br", partial(brotli.compress, quality=4))])
def test_reading_stops_at_two_megabytes_unpacked(web, new_gate, encoding, pack):
    web.serve("a.example", {"/": Reply(pack(b"word " * 12_000_000), headers={"Content-Encoding": encoding})})
    gate = new_gate()
    gate.robots(HOME)
    tracemalloc.start()
    answer = gate.get(HOME)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (answer.body, answer.truncated) == (b"word " * 400_000, True)
    assert peak < 15_000_000


def test_an_answer_that_breaks_off_is_no_page(web, why_not):
    web.serve("a.example", {"/": Reply(raw=[b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nHalf"])})
    assert why_not(HOME) == "cut_off"


def test_a_picture_is_not_downloaded(web, new_gate):
    web.serve("a.example", {"/": Reply(b"\x89PNG", content_type="image/png"), "/next": "Hello"})
    gate = new_gate()
    assert gate.get(HOME).body == b""
    assert gate.get(f"{HOME}next").text == "Hello"


def test_robots_txt_is_read_first_and_again_after_24_hours(web, new_gate, why_not):
    pages = {"*": "Hello"}
    web.serve("a.example", pages)
    new_gate().get(HOME)
    pages["/robots.txt"] = plain("User-agent: BetfrikaBot\nDisallow: /")
    with later(hours=23):
        new_gate().get(HOME)
    with later(hours=24):
        assert why_not(HOME) == "robots"
    assert web.paths("a.example") == ["/robots.txt", "/", "/", "/robots.txt"]


@pytest.mark.parametrize("kind", ["check", "sources"])
def test_robots_txt_is_read_afresh_and_once_for_what_staff_start(web, new_gate, kind):
    web.serve("a.example", {"*": "Hello"})
    new_gate().get(HOME)
    gate = new_gate(kind)
    for path in ["a", "b", "a"]:
        gate.get(HOME + path)
    assert web.paths("a.example") == ["/robots.txt", "/", "/robots.txt", "/a", "/b"]


@pytest.mark.parametrize("robots", [plain("", 404), plain(b"\xff\x00\xfe"), Reply(html("Welcome")), redirect("/")])
def test_a_missing_or_unreadable_robots_txt_restricts_nothing(web, new_gate, robots):
    web.serve("a.example", {"/robots.txt": robots, "/": "Hello"})
    assert new_gate().get(HOME).text == "Hello"


@pytest.mark.parametrize(
    ("robots", "reason"),
    [
        (plain("", 500), "server_error"),
        (Reply(raw=[]), "no_answer"),
        (redirect("/robots.txt"), "redirects"),
        (plain("", 401), "login"),
        (plain("", 403), "forbidden"),
        (plain("", 429), "too_many"),
        (Reply(headers={"cf-mitigated": "challenge"}), "challenge"),
    ],
)
def test_nothing_is_read_without_an_answer_from_robots_txt(web, why_not, robots, reason):
    web.serve("a.example", {"/robots.txt": robots, "/": "Hello"})
    assert why_not(HOME) == reason
    assert web.paths("a.example") == ["/robots.txt"]


@pytest.mark.parametrize("selected", [1, dispatch.STAFF_THREADS + 1])
def test_visit_now_reads_robots_txt_afresh(web, db, selected):
    pages = {"*": "Hello"}
    for number in range(selected):
        web.serve(f"a{number}.example", pages)
        make_organization(f"Club {number}", f"https://a{number}.example/")
    run_due_visits()
    web.log.clear()
    pages["/robots.txt"] = plain("User-agent: BetfrikaBot\nDisallow: /")
    dispatch.visit_now(Organization.objects.all())
    run_due_visits()
    assert [hit.path for hit in web.log] == ["/robots.txt"] * selected


def test_a_robots_txt_kept_on_another_host_binds_the_first(web, why_not):
    web.serve("a.example", {"/robots.txt": redirect("https://files.example/a/rules.txt")})
    web.serve("files.example", {"/a/rules.txt": plain("User-agent: *\nDisallow: /")})
    assert why_not(HOME) == "robots"
    assert web.paths("files.example") == ["/robots.txt", "/a/rules.txt"]


def test_two_robots_txt_that_point_at_each_other_are_no_answer(web, why_not):
    web.serve("a.example", {"*": redirect("https://b.example/rules.txt")})
    web.serve("b.example", {"*": redirect("https://a.example/rules.txt")})
    assert why_not(HOME) == "redirects"
    assert len(web.log) == 2


REFUSALS = [
    *(Reply(status=status) for status in [401, 402, 403, 406, 415, 418, 451, 999]),
    Reply(status=405, headers={"x-amzn-waf-action": "captcha"}),
    Reply(status=429, headers={"x-vercel-mitigated": "challenge"}),
    Reply(html("Your access to this site has been limited. " + "About this plugin. " * 50), 503),
    Reply(html("This error was generated by Mod_Security."), 500),
    as_json({"message": "Access denied by Imunify360 bot-protection. IPs should be whitelisted"}),
    Reply(html('<script src="/_fs-ch-1T1w/script.js"></script>', title="Client Challenge")),
    Reply('<iframe src="https://geo.captcha-delivery.com/captcha/"></iframe>', 404),
    Reply('<script>document.cookie="__test="+toHex(slowAES.decrypt(c,2,a,b));location.href="/?i=1"</script>'),
    Reply(status=202, headers={"x-amzn-waf-action": "challenge"}),
    Reply(status=202, headers={"sg-captcha": "challenge"}),
    Reply("<script>window._cf_chl_opt = {}</script>", 503),
    Reply('<script src="/_Incapsula_Resource?x"></script>'),
    Reply('<script id="anubis_challenge"></script>' + "Please wait. " * 100),
    Reply("<script>sucuri_cloudproxy_js=''</script>", 307, headers={"Location": "/next"}),
    Reply(html("Tick the box.", title="Are you a robot?")),
    Reply('<script>document.cookie = "humans_21909=1"; document.location.reload(true)</script>', 409),
    Reply('<script>document.cookie = "bpc=ab12"; location.href = "?attempt=1"</script>'),
    Reply(html("Ihre Anfrage wird geprüft.", title="Einen Moment bitte...")),
    Reply(html("Votre requête a été bloquée.", title="Accès refusé"), 503),
    plain("Your IP address has been blocked."),
]


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_refusal_counts_in_answer_to_robots_txt_too(web, why_not, refusal):
    web.serve("a.example", {"/robots.txt": refusal, "/": "Hello"})
    assert why_not(HOME).status == why_not(HOME).status == "refused"
    assert web.paths("a.example") == ["/robots.txt"]


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_refusal_holds_until_the_next_regular_visit(web, new_gate, why_not, refusal):
    web.serve("a.example", {"/": refusal, "/next": "Hello"})
    web.serve("www.a.example", {"*": "Hello"})
    reason = why_not(HOME)
    assert reason.status == "refused"
    with later(days=59):
        assert {why_not(url) for url in [f"{HOME}next", "https://www.a.example/", "http://a.example/"]} == {reason}
    assert [hit.url for hit in web.log] == [f"{HOME}robots.txt", HOME]
    with later(days=60, seconds=1):
        assert new_gate().get(f"{HOME}next").ok


@pytest.mark.parametrize(
    "body",
    [
        '<form><div class="g-recaptcha"></div></form> captcha',
        '<script src="/cdn-cgi/challenge-platform/main.js"></script>Welcome',
        '<script src="/_Incapsula_Resource?x"></script>Welcome',
        "<script>_cf_chl_opt</script>" + "An article about captchas. " * 30,
    ],
)
def test_an_ordinary_page_with_a_captcha_is_no_refusal(web, new_gate, body):
    web.serve("a.example", {"/": html(body)})
    assert new_gate().get(HOME).ok


def test_a_site_whose_name_sounds_like_a_challenge_is_no_refusal(web, new_gate):
    web.serve("a.example", {"/": html('<a href="/contact">Contact</a>', title="Just a Moment Photography")})
    assert new_gate().get(HOME).ok


@pytest.mark.parametrize(("retry_after", "days"), [("5", 1), ("soon", 1), ("259200", 3), (None, 4)])
def test_a_429_holds_for_the_domain_until_retry_after_and_at_least_a_day(web, new_gate, why_not, retry_after, days):
    retry_after = retry_after or http_date(time.time() + days * 86400)
    web.serve("a.example", {"/": Reply(status=429, headers={"Retry-After": retry_after})})
    web.serve("youth.a.example", {"/": "Hello"})
    assert why_not(HOME) == "too_many"
    with later(days=days, minutes=-1):
        assert why_not("https://youth.a.example/") == "too_many"
    assert not web.hits("youth.a.example")
    with later(days=days, minutes=1):
        assert new_gate().get("https://youth.a.example/").ok


def test_a_challenge_under_429_is_a_rate_limit_too_except_at_vercel(web, new_gate, why_not):
    for domain, header in [("a.example", "x-vercel-mitigated"), ("b.example", "cf-mitigated")]:
        web.serve(domain, {"/": Reply(status=429, headers={header: "challenge"})})
        web.serve(f"youth.{domain}", {"/": "Hello"})
        assert why_not(f"https://{domain}/") == "challenge"
    assert new_gate().get("https://youth.a.example/").ok
    assert why_not("https://youth.b.example/") == "too_many"


@pytest.mark.parametrize("path", ["/robots.txt", "/", "/kontakt"])
@pytest.mark.parametrize(("retry_after", "hours"), [(600, 2), (3 * 86400, 72)])
def test_a_503s_retry_after_holds_even_against_staff(web, db, path, retry_after, hours):
    busy = Reply(status=503, headers={"Retry-After": str(retry_after)})
    web.serve("a.example", {"/": html('<a href="/kontakt">Kontakt</a> <a href="/about">About</a>'), path: busy})
    organization = visit(make_organization(website=HOME))
    assert (organization.website_status, organization.website_reason) == ("unreachable", "come_back_later")
    assert round((organization.next_visit_at - timezone.now()) / timedelta(hours=1)) == hours
    with later(seconds=retry_after - 60):
        visit(organization)
    assert web.paths("a.example").index(path) == len(web.log) - 1
    with later(seconds=retry_after + 60):
        visit(organization)
    assert web.paths("a.example").count(path) == 2


def test_one_tenants_refusal_is_not_its_neighbours(web, new_gate, why_not):
    web.serve("diocese.example", {"/st-ida": Reply(status=403), "/st-veit": "Hello"})
    parish = make_organization("St. Ida", "https://diocese.example/st-ida")
    assert why_not(parish.website, new_gate(organization=parish)) == "forbidden"
    assert new_gate().get("https://diocese.example/st-veit").ok


def test_an_objection_stops_a_visit_under_way_and_any_redirect(web, new_gate, why_not):
    web.serve("a.example", {"*": "Hello"})
    web.serve("b.example", {"/": redirect(HOME)})
    gate = new_gate()
    gate.get(HOME)
    objections.record("form", website=HOME)
    assert why_not(f"{HOME}next", gate) == why_not("https://b.example/") == "objection"
    assert web.paths("a.example") == ["/robots.txt", "/"]


def test_each_request_is_logged_with_its_visit_and_outcome(web, new_gate, why_not):
    web.serve("a.example", {"/": Reply(status=403)})
    gate = new_gate()
    why_not(HOME, gate)
    logged = gate.visit.requests.order_by("started_at").values_list("url", "status", "reason")
    assert list(logged) == [(f"{HOME}robots.txt", 404, ""), (HOME, 403, "forbidden")]
