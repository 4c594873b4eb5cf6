from datetime import timedelta

import pytest
from django.utils import timezone

from crawling.models import Page
from organizations import objections
from tests.helpers import make_organization, visit
from tests.pages import small_site


@pytest.fixture
def page(db):
    html = "<p>Welcome</p><script>alert(1)</script>"
    return Page.objects.create(organization=make_organization(), url="https://b.example/", text="Welcome", html=html)


def show(client, page, query=""):
    return client.get(f"/admin/crawling/page/{page.pk}/change/{query}")


def test_stored_html_is_shown_as_text_until_it_expires(admin_client, page):
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in show(admin_client, page, "?html").text
    Page.objects.update(fetched_at=timezone.now() - timedelta(days=15))
    assert "alert(1)" not in show(admin_client, page, "?html").text
    Page.objects.update(fetched_at=timezone.now() - timedelta(days=91))
    assert show(admin_client, page).status_code == 404


def test_a_page_with_a_personal_value_is_masked_and_its_html_withheld(admin_client, page):
    page.text, page.html = "Ask karin@gmx.de", "<p>Ask karin&#64;gmx.de</p>"
    page.save()
    text = show(admin_client, page, "?html").text
    assert "Ask •••••" in text
    assert "karin" not in text
    assert admin_client.get("/admin/crawling/page/?text__contains=karin").status_code == 400


def test_the_pages_of_one_that_objected_are_not_shown(admin_client, page):
    objections.record("mail", organizations=[page.organization])
    assert show(admin_client, page).status_code == 404


def test_a_visit_shows_what_was_asked_for(admin_client, web):
    web.serve("buecherkiste.example", small_site())
    made = visit(make_organization()).visits.get()
    assert f"/visit/{made.pk}/change/" in admin_client.get("/admin/crawling/visit/").text
    assert "buecherkiste.example/robots.txt" in admin_client.get(f"/admin/crawling/visit/{made.pk}/change/").text
