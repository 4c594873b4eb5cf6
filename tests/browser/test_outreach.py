import io
import json
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone
from playwright.sync_api import expect

from organizations import tasks
from organizations.models.outreach import Outgoing
from tests.helpers import record_url, visit
from tests.organizations.outreach.helpers import club, draft, page_of, recipients, set_up_outreach, unsubscribe_path
from tests.pages import small_site

pytestmark = pytest.mark.browser


def start_mailing(page, query):
    page.goto(f"/admin/organizations/organization/?{query}")
    page.check("#action-toggle")
    page.select_option("select[name=action]", "start_mailing")
    page.click("button[name=index]")
    page.fill("[name=subject_en]", "Books for {name}")
    page.fill("[name=body_en]", "Would {town} like some books?")
    page.get_by_role("button", name="Save and preview").click()


def test_whoever_unsubscribes_is_left_out_of_the_next_mailing_export_and_crawl(
    staff_page, admin_user, settings, smtp, web
):
    page = staff_page
    set_up_outreach(settings, admin_user)
    leaving, staying = club("lire"), club("conte")
    club("lesen", country="DE")
    club("shop", kind="business")

    start_mailing(page, "kind=association")
    expect(page.get_by_text("Would Liège like some books?")).to_be_visible()
    expect(page.get_by_role("row", name="needs consent")).to_contain_text("1")
    page.get_by_label("Send right away").check()
    page.get_by_role("button", name="Send 2 e-mails").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    tasks.send_mailings()
    expect(page.get_by_text("2 of 2 sent")).to_be_visible(timeout=10_000)
    assert recipients(smtp) == ["info@lire.example", "info@conte.example"]

    reader = page.context.browser.new_page(locale="en")
    reader.goto(page.url.partition("/admin/")[0] + unsubscribe_path(smtp.messages[0]))
    reader.get_by_role("button", name="Stop contacting us").click()
    expect(reader.get_by_text("Your objection is recorded")).to_be_visible()
    reader.close()

    smtp.messages.clear()
    Outgoing.objects.update(at=timezone.now() - timedelta(days=31))  # so that only the objection stands in the way
    start_mailing(page, "kind=association&hidden=too")
    expect(page.get_by_role("row", name="They objected")).to_contain_text("1")
    page.get_by_label("Send right away").check()
    page.get_by_role("button", name="Send 1 e-mail").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    tasks.send_mailings()
    assert recipients(smtp) == ["info@conte.example"]

    call_command("export_organizations", format="json", stdout=(export := io.StringIO()))
    assert [record["name"] for record in json.loads(export.getvalue())] == ["Club conte", "Club lesen", "Club shop"]

    for organization in (leaving, staying):
        web.serve(organization.scope, small_site(organization.scope))
        visit(organization)
    assert web.paths("conte.example") and not web.paths("lire.example")


def test_a_call_is_logged_from_the_record_and_shows_on_its_timeline(staff_page):
    staff_page.goto(f"/admin/organizations/organization/{club().pk}/change/")
    staff_page.get_by_label("What happened?").fill("They will ask their board.")
    staff_page.get_by_label("Log as").select_option("call")
    staff_page.get_by_role("button", name="Save").click()
    expect(staff_page.get_by_text("They will ask their board.")).to_be_visible()
    expect(staff_page.locator("#relationship [name=stage]")).to_have_value("contacted")

    staff_page.locator("#timeline").get_by_role("link", name="Correct…").click()
    staff_page.get_by_label("Log as").select_option("meeting")
    staff_page.get_by_role("button", name="Save").click()
    expect(staff_page.locator("#relationship [name=stage]")).to_have_value("in_talks")


def test_on_a_phone_the_relationship_comes_first_and_a_handover_asks_for_a_note(staff_page):
    page = staff_page
    User.objects.create_user("jo", first_name="Jo", is_staff=True)
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(record_url(club(website="", follow_up_on=timezone.localdate())))
    expect(page.get_by_label("What to do")).to_be_in_viewport()
    expect(page.get_by_label("What happened?")).to_be_in_viewport()
    expect(page.get_by_role("heading", name="Timeline")).to_be_in_viewport()

    page.get_by_text("no owner").click()
    expect(note := page.get_by_label("What should your colleague know?")).to_be_hidden()
    page.get_by_label("Owner").select_option(label="Jo")
    note.fill("They prefer mornings.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#timeline li", has_text="to Jo")).to_contain_text("They prefer mornings.")


def test_a_ready_text_a_reminder_and_a_pdf_are_saved_by_the_enter_key(staff_page, admin_user, settings):
    page = staff_page
    set_up_outreach(settings, admin_user)
    club()
    page.goto(page_of(mailing := draft({}), "write"))
    page.get_by_role("button", name="Fill in").click()
    expect(page.locator("[name=subject_de]")).to_have_value("{name}: Können Sie Bücher gebrauchen?")
    page.set_input_files("[name=pdf]", {"name": "leaflet.pdf", "mimeType": "application/pdf", "buffer": b"%PDF- %%EOF"})
    page.fill("[name=days_1]", "7")
    page.press("[name=days_1]", "Enter")
    expect(page.get_by_text("First reminder, 7 days after the e-mail")).to_be_visible()
    expect(page.get_by_role("link", name="leaflet.pdf")).to_be_visible()
    expect(page.get_by_role("heading", name=mailing.name, level=2)).to_be_visible()
