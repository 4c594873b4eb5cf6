import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html
from PIL import Image

from betfrika.lib import public_address, setting
from betfrika.setup import checklist

PAGE = "/admin/settings/who-we-are/"
FORM = {
    "CONTROLLER_NAME": "Livres <sans> Murs",
    "CONTROLLER_ADDRESS": "Rue du Livre 1,\n4000 Liège",
    "CONTROLLER_PHONE": "+32 4 555 01 23",
    "PRIVACY_CONTACT_EMAIL": "privacy@livres.example",
    "STAFF_LANGUAGE": "en",
}


def picture(size=(60, 30), kind="PNG", mode="RGB", **options):
    content = io.BytesIO()
    Image.new(mode, size).save(content, kind, **options)
    return content.getvalue()


def save(client, logo=None, **changes):
    files = {"logo": SimpleUploadedFile("logo.png", logo)} if logo else {}
    return client.post(PAGE, FORM | changes | files, follow=True).text


def test_the_form_offers_nobody_else_s_contacts_or_host(admin_client):
    page = admin_client.get(PAGE).text
    assert "bot@betfrika.org" not in page and "Azure" not in page


@pytest.mark.parametrize("path", ["/bot", "/privacy/"])
def test_the_public_pages_follow_at_once(admin_client, client, path):
    assert "How it shows" in save(admin_client)
    page = client.get(path).text
    for wanted in (
        "Livres &lt;sans&gt; Murs",
        "Rue du Livre 1, 4000 Liège",
        "+32 4 555 01 23",
        "a computer of our own",
    ):
        assert wanted in page
    assert "bot@betfrika.org" not in page and "Azure" not in page
    save(admin_client, HOSTING_PROVIDER="Serveurs du Nord")
    assert "Serveurs du Nord" in client.get(path).text


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("PRIVACY_CONTACT_EMAIL", "", "required"),
        ("PRIVACY_CONTACT_EMAIL", "privacy@localhost", "not an e-mail address"),
        ("PRIVACY_CONTACT_EMAIL", "privacy@lirves.example", "No mail can be delivered to lirves.example"),
        ("CRAWLER_CONTACT_EMAIL", "bot@lirves.example", "No mail can be delivered to lirves.example"),
        ("CONTROLLER_PHONE", "04 555 01 23", "with its country code"),
        ("CONTROLLER_ADDRESS", " ", "required"),
        ("STAFF_LANGUAGE", "xx", "valid choice"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_stays(admin_client, dns, name, value, said):
    dns.missing.add("lirves.example")
    page = save(admin_client, **{name: value})
    assert said in page and "Livres &lt;sans&gt; Murs" in page
    assert not setting.chosen("CONTROLLER_NAME")


def test_what_the_environment_sets_is_fixed_and_still_tried(admin_client, settings, dns):
    settings.PRIVACY_CONTACT_EMAIL = "fixed@lirves.example"
    dns.missing.add("lirves.example")
    page = save(admin_client)
    assert html.fromstring(page).xpath("//input[@disabled]/@value") == ["fixed@lirves.example"]
    assert "environment variable PRIVACY_CONTACT_EMAIL" in page and "No mail can be delivered" in page
    settings.PRIVACY_CONTACT_EMAIL = ""
    assert setting.chosen("CONTROLLER_NAME") and not setting.chosen("PRIVACY_CONTACT_EMAIL")


def test_a_logo_is_kept_as_a_small_png_until_it_is_removed(admin_client):
    save(admin_client, picture((3200, 800), "JPEG", "CMYK", comment="taken by Ines"))
    save(admin_client)
    logo = Image.open(io.BytesIO(setting.logo()))
    assert (logo.format, logo.size) == ("PNG", (800, 200)) and b"Ines" not in setting.logo()
    save(admin_client, remove_logo="on")
    assert setting.logo() == b""


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: b"<svg/>", "not a PNG or JPEG"),
        (lambda: picture(kind="GIF"), "not a PNG or JPEG"),
        (lambda: picture((600, 600))[:200], "damaged"),
        (lambda: picture((6000, 6000), mode="1"), "too large"),
        (lambda: picture() + bytes(5_000_000), "too large"),
    ],
)
def test_another_file_is_refused_and_the_logo_stays(admin_client, make, said):
    save(admin_client, picture())
    before = setting.logo()
    assert said in save(admin_client, make())
    assert setting.logo() == before != b""


def test_a_logo_that_another_mistake_loses_is_asked_for_again(admin_client):
    assert "Choose the logo again" in save(admin_client, picture(), CONTROLLER_PHONE="1")
    assert "Choose the logo again" not in save(admin_client, CONTROLLER_PHONE="1")


def test_16_bit_grey_keeps_its_shade(admin_client):
    content = io.BytesIO()
    Image.new("I;16", (60, 30), 0x4000).save(content, "PNG")
    save(admin_client, content.getvalue())
    assert Image.open(io.BytesIO(setting.logo())).getpixel((0, 0)) == (64, 64, 64, 255)


def test_a_server_keeps_the_host_that_its_policy_names(admin_client, settings):
    settings.PUBLIC_URL = "https://crm.example"
    assert "Azure" in admin_client.get(PAGE).context["form"]["HOSTING_PROVIDER"].value()


@pytest.mark.parametrize("host", ["", "Serveurs du Nord"])
def test_after_a_move_to_a_server_the_host_is_asked_for_once(admin_client, host):
    save(admin_client)
    assert not checklist.steps()[0].is_open
    setting.save("PUBLIC_URL", "https://crm.example")
    public_address.note_seen("https://crm.example")
    assert checklist.steps()[0].is_open and "names no hosting company" in admin_client.get(PAGE).text
    save(admin_client, HOSTING_PROVIDER=host)
    assert not checklist.steps()[0].is_open


def test_our_language_is_the_browser_s_until_one_is_chosen(admin_client):
    def offered():
        return admin_client.get(PAGE, headers={"Accept-Language": "fr-BE"}).context["form"]["STAFF_LANGUAGE"].value()

    assert offered() == "fr"
    save(admin_client)
    assert offered() == "en"
