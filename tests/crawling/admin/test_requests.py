from datetime import UTC, timedelta

import pytest
from django.utils import timezone

from crawling import complaints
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
