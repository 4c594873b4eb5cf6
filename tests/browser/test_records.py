import pytest
from playwright.sync_api import expect

from organizations.models import Organization, Tag
from tests.helpers import make_contact, make_organization, record_url, run_due_visits
from tests.pages import small_site

pytestmark = pytest.mark.browser


def test_staff_add_an_organization_and_watch_its_contacts_arrive(staff_page, web):
    web.serve("buecherkiste.example", small_site())
    page = staff_page
    page.get_by_role("link", name="Add an organization").click()
    page.get_by_label("Name").fill("Bücherkiste Fulda")
    page.get_by_label("Website").fill("buecherkiste.example")
    page.get_by_label("Country").select_option("DE")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#progress")).to_contain_text("in line to be read")
    expect(page.locator("#relationship")).to_contain_text("no general e-mail address")
    page.get_by_label("What happened?").fill("Half a note")

    run_due_visits()
    expect(page.locator("#summary")).to_contain_text("info@buecherkiste.example")
    expect(page.locator("#progress")).to_have_count(0)
    expect(page.get_by_label("What happened?")).to_have_value("Half a note")
    expect(page.get_by_label("What happened?")).to_be_focused()
    expect(page.locator("#relationship")).not_to_contain_text("no general e-mail address")

    page.get_by_label("Review or correct +49 661 480213").click()
    page.get_by_role("button", name="Wrong").click()
    expect(page.locator("#timeline")).to_contain_text("Marked as wrong")


def test_staff_review_a_value_then_filter_and_tag(staff_page):
    make_contact(make_organization(), "email", "kiste@gmx.de", personal=True, doubtful=True)
    make_organization("Without a mailbox", "")
    page = staff_page
    page.reload()
    page.locator("#nav-sidebar-apps").get_by_role("link", name="Doubtful values").click()
    page.get_by_role("button", name="The organization's").click()
    expect(page.locator(".bf-value")).to_contain_text("confirmed")

    page.get_by_role("link", name="Organizations").click()
    page.get_by_role("button", name="More filters").click()
    page.locator("summary", has_text="Contact details").click()
    page.locator("[name=reach][value=email]").check()
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**reach=email*")
    page.locator("#action-toggle").check()
    page.locator("[name=action]").select_option("add_tag")
    page.get_by_role("button", name="Run").click()
    page.get_by_label("Tag").fill("spring")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#result_list")).to_contain_text("spring")
    assert Tag.objects.get().organizations.get().name == "Bücherkiste Fulda"


def test_a_click_after_the_session_has_ended_leads_to_the_login(staff_page):
    make_contact(make_organization(), "email", "kiste@gmx.de", personal=True, doubtful=True)
    staff_page.goto("/admin/organizations/contact/")
    staff_page.context.clear_cookies(name="sessionid")
    staff_page.get_by_role("button", name="Wrong").click()
    staff_page.wait_for_url("**/admin/login/**")
    expect(staff_page.get_by_label("Username")).to_be_visible()


def test_going_back_to_a_record_undoes_nothing(staff_page):
    organization, page = make_organization(website=""), staff_page
    page.goto(record_url(organization))
    page.get_by_label("Log as").select_option("meeting")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Organizations").first.click()
    Organization.objects.update(stage="declined")
    page.go_back()
    page.get_by_label("What happened?").fill("A note")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#timeline")).to_contain_text("A note")
    assert Organization.objects.get().stage == "declined"


def test_a_record_that_is_drawn_anew_keeps_its_folds_and_asks_before_a_note_is_lost(staff_page, web):
    web.serve("buecherkiste.example", small_site())
    page, asked = staff_page, []
    page.goto(record_url(make_organization()))
    page.get_by_text("Record an objection").click()
    Organization.objects.update(stage="partner")
    run_due_visits()
    expect(page.get_by_label("Stage")).to_have_value("partner", timeout=10_000)
    expect(page.get_by_role("button", name="Phone call")).to_be_visible()

    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_label("What happened?").fill("Half a note")
    page.get_by_label("Review or correct").first.click()
    page.get_by_role("button", name="Confirm").click(no_wait_after=True)
    expect(page.get_by_label("What happened?")).to_have_value("Half a note")
    page.wait_for_timeout(300)
    assert asked == ["beforeunload"]
