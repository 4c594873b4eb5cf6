from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone, translation
from django.utils.formats import date_format

from crawling import complaints
from crawling.admin.requests import TimeField
from crawling.models import Request, RobotsFile
from tests.helpers import make_organization, visit
from tests.pages import small_site

pytestmark = pytest.mark.django_db
PAGE = "/admin/crawling/request/complaint/"


def logged(url, started_at):
    ended_at = started_at + timedelta(seconds=1)
    return Request.objects.create(
        url=url, host=url.split("/")[2], domain="club.example", started_at=started_at, ended_at=ended_at, status=200
    )


def test_a_complaint_shows_a_real_visit(admin_client, web):
    web.serve("buecherkiste.example", small_site() | {"/robots.txt": "User-agent: *\nDisallow: /intern"})
    visit(make_organization())
    page = admin_client.get(PAGE, {"host": "www.buecherkiste.example"})
    assert [line.request.url.split("/")[-1] for line in page.context["lines"]] == ["robots.txt", "", "impressum"]
    assert "Disallow: /intern" in page.text and "Every request kept the pause" in page.text


def test_each_request_is_judged_by_the_robots_txt_of_its_time():
    start = timezone.now() - timedelta(days=5)
    origin = "https://club.example"
    RobotsFile.objects.create(origin=origin, fetched_at=start - timedelta(hours=3), text="")
    strict = "User-agent: *\nDisallow: /a\nCrawl-delay: 30"
    RobotsFile.objects.create(origin=origin, fetched_at=start + timedelta(seconds=8), text=strict)
    for url, seconds in ((f"{origin}/a", 0), ("https://shop.club.example/", 5), (f"{origin}/a", 10)):
        logged(url, start + timedelta(seconds=seconds))
    logged(f"{origin}/later", start + timedelta(days=2))
    found = [(line.pause, line.allowed, line.hurried) for line in complaints.lines(origin, start)]
    assert found == [(None, True, False), (4, True, False), (4, False, True)]


@pytest.mark.parametrize("pattern", ["[%d/%b/%Y:%H:%M:%S %z]", "%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M", "%d/%m/%Y %H:%M"])
def test_a_time_is_taken_as_people_and_logs_write_it(admin_client, pattern):
    then = (timezone.now() - timedelta(days=5)).astimezone(UTC)
    logged("https://club.example/then", then)
    logged("https://club.example/today", timezone.now())
    page = admin_client.get(PAGE, {"host": "club.example", "time": then.strftime(pattern)}).text
    assert "club.example/then" in page and "club.example/today" not in page


@pytest.mark.parametrize(("time", "message"), [("0001-01-01", "no longer reaches"), ("9999-12-31", "in the future")])
def test_a_time_outside_the_log_says_so(admin_client, time, message):
    assert message in admin_client.get(PAGE, {"host": "club.example", "time": time}).text


def test_the_log_hides_what_has_expired_and_cannot_be_changed(admin_client):
    logged("https://club.example/old", timezone.now() - timedelta(days=91))
    recent = logged("https://club.example/recent", timezone.now())
    page = admin_client.get("/admin/crawling/request/").text
    assert "club.example/recent" in page and "club.example/old" not in page
    assert admin_client.post(f"/admin/crawling/request/{recent.pk}/delete/", {"post": "yes"}).status_code == 403


def test_a_complaint_shows_the_robots_txt_that_shut_us_out(admin_client, web):
    web.serve("buecherkiste.example", {"/robots.txt": "User-agent: BetfrikaBot\nDisallow: /"})
    visit(make_organization())
    page = admin_client.get(PAGE, {"host": "buecherkiste.example"}).text
    assert "User-agent: BetfrikaBot" in page and "This file shuts us out" in page


@pytest.mark.parametrize("language", ["en", "fr", "de", "nl"])
@pytest.mark.parametrize("month", range(1, 13))
def test_a_time_is_taken_as_the_admin_writes_it(language, month):
    then = datetime(2026, month, 4, 3, 30, tzinfo=timezone.get_current_timezone())
    with translation.override(language):
        for written in (date_format(then, "DATETIME_FORMAT"), date_format(then, "SHORT_DATETIME_FORMAT")):
            assert TimeField().clean(written) == then


@pytest.mark.parametrize(
    "typed",
    [
        "04/Dec/2026:03:30:00",
        "[04/Dec/2026:02:30:00 +0000]",
        '192.0.2.1 - - [04/Dec/2026:04:30:00 +0200] "GET /robots.txt HTTP/1.1" 200 26',
        "04.12.2026 03:30",
        "4.12.26, 3.30 Uhr",
        "4 Dec 2026 04:30 UTC+2",
        "2026-12-04 03:30:00",
        "2026-12-04T02:30:00Z",
        "Fri, 04 Dec 2026 02:30:00 GMT",
    ],
)
def test_a_time_is_taken_as_logs_write_it(typed):
    assert TimeField().clean(typed) == datetime(2026, 12, 4, 2, 30, tzinfo=UTC)


@pytest.mark.parametrize("typed", ["gestern", "31.02.2026", "9" * 30, "04/Dec/2026:03:30:00 +9900"])
def test_what_is_no_time_says_so(admin_client, typed):
    assert admin_client.get(PAGE, {"host": "club.example", "time": typed}).context["form"].errors["time"]


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("https://www.buecherkiste.example/", 3),
        ("buecherkiste.example/impressum", 1),
        ("Buecherkiste FULDA", 3),
        ("kiste.ex", 3),
        ("Lesehaus", 0),
    ],
)
def test_the_log_is_searched_by_address_or_name(admin_client, web, typed, count):
    web.serve("buecherkiste.example", small_site())
    visit(make_organization())
    logged("https://club.example/impressum", timezone.now())
    assert admin_client.get("/admin/crawling/request/", {"q": typed}).context["cl"].result_count == count
