import re

import lxml.html
import pytest
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from crawling.models import Page, Visit, Worker
from organizations import objections
from organizations.models import KeyFingerprint, Organization
from tests.helpers import make_contact, make_organization

LIST = "/admin/organizations/organization/"


def links(client, url, path):
    return lxml.html.fromstring(client.get(url).text).xpath(path)


def fill(count, start=0):
    for number in range(start, start + count):
        organization = make_organization(f"Library {number}", f"https://site{number}.example/")
        make_contact(organization, "email", f"info@site{number}.example")
        make_contact(organization, "email", f"karin@site{number}.example", personal=True, doubtful=True)
    return organization


def test_an_empty_installation_says_how_to_begin(admin_client):
    assert "how to begin" in admin_client.get("/admin/").text


def test_each_figure_is_the_length_of_the_list_that_it_links_to(admin_client):
    objections.record("form", organizations=[fill(2)])
    last = fill(2, start=2)
    make_organization("Without a site", "", country="", kind="")
    Organization.objects.filter(name__in=["Library 0", "Library 1"]).update(website_status="read")
    Page.objects.create(organization=last, url=last.website, crashed=True)
    Visit.objects.create(organization=last, state="done", reason="our_error", finished_at=timezone.now())
    figures = links(admin_client, "/admin/", "//*[@id='crawl']//a | //a[contains(@class, 'bf-task')]")
    figures += links(admin_client, f"{LIST}coverage/", "//a")
    said = {link.get("href"): int(re.search(r"\d+", link.text_content())[0]) for link in figures}
    assert {"/admin/crawling/page/?crashed=1", f"{LIST}?site=read", f"{LIST}?country=none"} < said.keys()
    assert any("our_error" in url for url in said)
    assert said.pop("/admin/organizations/contact/") == 3
    assert {url: admin_client.get(url).context["cl"].result_count for url in said} == said


def test_it_says_when_no_worker_is_alive(admin_client):
    assert "worker is not running" in admin_client.get("/admin/").text
    Worker.objects.create(name="one", seen_at=timezone.now())
    assert admin_client.get("/admin/").context["troubles"] == []


def test_a_wrong_key_is_said_plainly_and_breaks_no_page(admin_client, settings):
    organization = fill(1)
    KeyFingerprint.verify()
    settings.HASH_KEY = "another"
    for url in ["/admin/", f"{LIST}{organization.pk}/change/"]:
        assert "(HASH_KEY) is not the right one" in admin_client.get(url).text
    assert "HASH_KEY" in admin_client.post(f"{LIST}add/", {"name": "New"}).text
    assert admin_client.get(LIST).status_code == admin_client.get("/admin/organizations/contact/").status_code == 200


@pytest.mark.parametrize("group", ["Outreach", "Privacy officer", "Administrator", None])
def test_nobody_is_offered_a_page_that_they_may_not_open(client, django_user_model, group):
    organization = fill(1)
    user = django_user_model.objects.create_user("amina", is_staff=True)
    user.groups.set(Group.objects.filter(name=group))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    pages = ["/admin/", f"{LIST}{organization.pk}/change/"] if group else ["/admin/"]
    offered = {url for page in pages for url in links(client, page, "//a[starts-with(@href, '/admin/')]/@href")}
    assert (LIST in offered) == bool(group)
    assert {url for url in offered if "?" not in url and client.get(url).status_code >= 400} == set()


@pytest.mark.parametrize(
    ("url", "queries"),
    [("/admin/", 50), (LIST, 22), (f"{LIST}?q=library", 26), (f"{LIST}{{pk}}/change/", 60)],
)
def test_the_number_of_queries_is_fixed(admin_client, url, queries):
    KeyFingerprint.verify()
    organization, counts = fill(1), []
    for more in [0, 5]:
        for number in range(more):
            fill(1, start=number + 1)
            make_contact(organization, "phone", f"0661 48021{number}")
        cache.clear()
        with CaptureQueriesContext(connection) as captured:
            admin_client.get(url.format(pk=organization.pk))
        counts.append(len(captured))
    assert counts[0] == counts[1] <= queries
