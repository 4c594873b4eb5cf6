"""Each right, from the public form through the mailed link to the officer's click. The requester has no JavaScript."""

import json
import re

import pytest
from playwright.sync_api import expect

from betfrika.lib import setting
from organizations.models import Organization
from organizations.outreach.door import usable_contacts
from privacy import tasks
from tests.helpers import make_contact, make_organization

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

OFFICE, PERSON = "info@buecherkiste.example", "tove.marklund@gmail.com"


@pytest.fixture(autouse=True)
def organization(settings, live_server):
    setting.save("LOCAL_URL", live_server.url)
    organization = make_organization()
    make_contact(organization, "email", OFFICE)
    make_contact(organization, "phone", "0661 480213")
    make_contact(organization, "email", PERSON, personal=True)
    organization.events.create(kind="note", text="Would like atlases. Ask Tove Marklund.")
    return organization


@pytest.fixture
def phone(browser, live_server):
    viewport = {"width": 360, "height": 740}
    context = browser.new_context(base_url=live_server.url, locale="en", java_script_enabled=False, viewport=viewport)
    yield context.new_page()
    context.close()


def last_mail(smtp, address):
    tasks.erase_due()
    tasks.send_mail()
    return [message for message in smtp.messages if message["To"] == address][-1].get_content()


def follow_mail(page, smtp, address):
    page.goto(re.search(r"http\S+", last_mail(smtp, address))[0])


def ask(page, smtp, right, address, details=""):
    page.goto("/privacy/request/")
    page.get_by_label(right).check()
    page.get_by_label("Anything else").fill(details)
    page.get_by_label("Your e-mail address").fill(address)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Look in your mailbox")).to_be_visible()
    follow_mail(page, smtp, address)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_access(phone, staff_page, smtp, settings):
    ask(phone, smtp, "See the data", OFFICE)
    phone.get_by_label("Bücherkiste Fulda").check()
    press(phone, "Show my data")
    expect(phone.get_by_text("+49661480213")).to_be_visible()
    assert phone.locator("html").bounding_box()["width"] <= 360
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download").click()
    assert json.loads(download.value.path().read_text())["organizations"][0]["notes"] is None

    follow_mail(staff_page, smtp, setting.get("PRIVACY_CONTACT_EMAIL"))
    press(staff_page, "Release the notes")
    follow_mail(phone, smtp, OFFICE)
    expect(phone.get_by_text("Would like atlases")).to_be_visible()


def test_rectification(phone, staff_page, smtp, settings):
    ask(phone, smtp, "Correct it", OFFICE)
    phone.get_by_label("Phone number").fill("0661 990011")
    press(phone, "Confirm")
    follow_mail(staff_page, smtp, setting.get("PRIVACY_CONTACT_EMAIL"))
    press(staff_page, "Accept the corrections")
    assert usable_contacts().get(kind="phone").text == "+49661990011"
    assert "We have made the corrections" in last_mail(smtp, OFFICE)


def test_erasure_of_an_address_and_a_name(phone, staff_page, smtp, settings, organization):
    namesake = make_organization("Lesehaus", "")
    namesake.partner_contacts.create(name="Tove Marklund")
    ask(phone, smtp, "Erase it", PERSON, "Also my name, Tove Marklund")
    phone.get_by_label("Erase the address").check()
    press(phone, "Confirm")
    follow_mail(staff_page, smtp, setting.get("PRIVACY_CONTACT_EMAIL"))
    assert not organization.contacts.personal().exists()

    staff_page.locator(".bf-page").get_by_role("link", name="Search all stored text").click()
    staff_page.get_by_label("E-mail address, phone number").fill("Marklund, Tove")
    press(staff_page, "Search")
    tasks.erase_due()
    staff_page.get_by_label("cannot be undone").check()  # once the page has drawn its result by itself
    staff_page.get_by_label("Partner contact Lesehaus").uncheck()
    press(staff_page, "Erase")
    tasks.erase_due()
    expect(staff_page.get_by_text("Timeline entry: 1")).to_be_visible()
    assert namesake.partner_contacts.exists()
    follow_mail(staff_page, smtp, setting.get("PRIVACY_CONTACT_EMAIL"))
    staff_page.get_by_label("Your message").fill("Both are erased.")
    press(staff_page, "Answer and close")
    assert "Both are erased." in last_mail(smtp, PERSON)
    assert organization.events.get().text == "Would like atlases. Ask […]."


def test_erasure_of_an_organization(phone, staff_page, smtp, settings):
    ask(phone, smtp, "Erase it", OFFICE)
    phone.get_by_label("Bücherkiste Fulda").check()
    press(phone, "Confirm")
    follow_mail(staff_page, smtp, setting.get("PRIVACY_CONTACT_EMAIL"))
    press(staff_page, "Erase the organization")
    assert "We have erased" in last_mail(smtp, OFFICE)
    expect(staff_page.get_by_text("This request is closed")).to_be_visible()
    assert not Organization.objects.exists()


def test_restriction(phone, smtp):
    ask(phone, smtp, "Restrict it", OFFICE)
    phone.get_by_label("Bücherkiste Fulda").check()
    press(phone, "Confirm")
    expect(phone.get_by_text("It is restricted")).to_be_visible()
    assert "We have restricted" in last_mail(smtp, OFFICE)
    assert not usable_contacts().exists()
