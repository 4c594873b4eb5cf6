import pytest

from organizations.models import Organization
from tests.helpers import make_contact, make_organization

pytestmark = pytest.mark.browser


def test_an_objection_by_keyboard_on_a_phone_and_its_lifting(browser, live_server, staff_page):
    make_contact(make_organization(), "phone", "0661 480213")
    with browser.new_context(java_script_enabled=False, viewport={"width": 320, "height": 640}, locale="en") as phone:
        visitor, requested = phone.new_page(), []
        visitor.on("request", lambda request: requested.append(request.url))
        visitor.goto(f"{live_server.url}/bot")
        assert visitor.evaluate("document.documentElement.scrollWidth") == 320
        visitor.locator("#stop").get_by_role("link", name="Make an objection").press("Enter")
        visitor.get_by_label("Phone number", exact=True).fill("0661 480213")
        visitor.keyboard.press("Enter")
        assert "country" in visitor.get_by_role("alert").inner_text()
        visitor.get_by_label("Country of the phone number").select_option(label="Germany")
        visitor.get_by_role("button").press("Enter")
        visitor.get_by_role("heading", name="Your objection is in effect").wait_for()
    assert all(url.startswith(live_server.url) for url in requested)
    assert not Organization.objects.active().exists()

    staff_page.goto("/admin/organizations/objection/?state=new")
    staff_page.locator("#result_list tbody a").first.click()
    staff_page.get_by_label("How do you know?").fill("They say that it was not theirs.")
    staff_page.get_by_role("button", name="Lift the objection").click()
    staff_page.get_by_text("The objection is lifted.").wait_for()
    assert Organization.objects.active().exists()
