import pytest
from playwright.sync_api import expect

from demo.mail_server import MailServer

pytestmark = pytest.mark.browser

ADDRESS = "partners@betfrika.example"


def test_signing_in_at_microsoft_works_on_a_laptop(page, live_server, admin_user, authority, sign_in):
    """`make run` prints an address with 127.0.0.1, but Microsoft sends the browser back to localhost."""
    start = live_server.url.replace("localhost", "127.0.0.1")
    page.goto(f"{start}/admin/settings/mailbox/")
    page.fill("[name=username]", admin_user.username)
    page.fill("[name=password]", "password")
    page.press("[name=password]", "Enter")
    page.get_by_role("link", name="Microsoft 365").click()
    expect(page.locator("#return-url")).to_have_text(f"{live_server.url}/admin/settings/mailbox/signed-in/")

    with MailServer("starttls", authority) as server:
        server.tokens[ADDRESS] = sign_in.access_tokens
        page.get_by_label("The mailbox’s address").fill(ADDRESS)
        page.get_by_label("Directory (tenant) ID").fill(sign_in.tenant)
        page.get_by_label("Client ID").fill(sign_in.client_id)
        page.get_by_label("Client secret").fill(sign_in.client_secret)
        page.get_by_label("Betfrika may also read this mailbox").uncheck()
        page.get_by_text("Servers", exact=True).click()
        page.get_by_label("Server for sending").fill("127.0.0.1")
        page.get_by_label("Port for sending").fill(str(server.port))
        page.get_by_label("Server for reading").fill("")
        page.get_by_role("button", name="Sign in at Microsoft and connect").click()
        expect(page.get_by_text("The mailbox is connected.")).to_be_visible(timeout=30_000)
    assert (page.url, [message["To"] for message in server.messages]) == (f"{start}/admin/settings/mailbox/", [ADDRESS])
