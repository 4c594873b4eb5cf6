"""A volunteer's first hour: the real `up` on an empty data folder, with nothing but stand-ins in its environment."""

import re
import subprocess
import zipfile

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from demo.mail_server import MailServer
from tests.cluster.product import Product
from tests.cluster.servers import free_port
from tests.pages import html

pytestmark = pytest.mark.browser

MAILBOX, POLICY = "partenaires@livres.example", "https://livres.example/privacy-fr.html"
LIST = """Nom;Rue;Code postal;Ville;Pays;Courriel;Site web
Boekenkast Zele;;9240;Zele;Belgique;info@boekenkast.example;
Bibliothèque du Fleuve;;;Ségou;Mali;;fleuve.example
Bücherkiste Fulda;Domweg 4;36037;Fulda;Allemagne;info@buecherkiste.example;
"""
TEXTS = {
    "French": ("fr", "Des livres pour {name}", "Bonjour,\n\nvoulez-vous des livres ?\n\n{sender}"),
    "Dutch": ("nl", "Boeken voor {name}", "Goedendag,\n\nwilt u boeken?\n\n{sender}"),
    "German": ("de", "Bücher für {name}", "Guten Tag,\n\nmöchten Sie Bücher?\n\n{sender}"),
}
A_WHILE = 150_000  # milliseconds; a mailing sends one e-mail a minute


@pytest.fixture
def mail_server(authority):
    with MailServer("tls", authority) as server:
        server.passwords[MAILBOX] = "an invented password"
        yield server


@pytest.fixture
def first_start(tmp_path, web, dns, mail_server, settings):
    """The address and the password that the terminal shows."""
    with Product(tmp_path, web, DNS_RESOLVER=dns.address, MAIL_CA_BUNDLE=settings.MAIL_CA_BUNDLE) as product:
        del product.environment["CRAWLER_PAUSE_SECONDS"], product.environment["CRAWLER_THREADS"]
        up = product.start("up", "--port", str(free_port()), stdout=subprocess.PIPE, text=True)
        shown = up.stdout.readline() + up.stdout.readline()
        yield re.search(r"http://\S+/", shown)[0], re.search(r"password (\S+)", shown)[1]


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def log_in(page, password):
    page.goto("/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", password)
    page.press("[name=password]", "Enter")
    page.get_by_label("First name").fill("Odile")
    page.get_by_label("Last name").fill("Mbarga")
    page.get_by_label("E-mail address").fill("odile@livres.example")
    page.fill("[name=new_password1]", "seven boxes of books")
    page.fill("[name=new_password2]", "seven boxes of books")
    page.press("[name=new_password2]", "Enter")


def say_who_we_are(page):
    page.locator("#step-who_we_are").get_by_role("link", name="Set up").click()
    page.get_by_label("Our name").fill("Livres pour tous ASBL")
    page.get_by_label("Postal address").fill("Rue du Livre 1, 4000 Liège, Belgique")
    page.get_by_label("Phone number").fill("+32 4 222 70 18")
    page.get_by_label("privacy questions").fill("vie-privee@livres.example")
    press(page, "Save and try")


def connect_mailbox(page, mail_server):
    page.get_by_role("link", name="Next: The mailbox").click()
    page.get_by_role("link", name="Another provider").click()
    page.fill("[name=address]", MAILBOX)
    page.fill("[name=password]", mail_server.passwords[MAILBOX])
    page.get_by_label("The provider’s name").fill("Courrier SA")
    page.get_by_label("Server for sending").fill("127.0.0.1")
    page.get_by_label("Port for sending").fill(str(mail_server.port))
    press(page, "Try and connect")
    expect(page.get_by_text("The mailbox is connected.")).to_be_visible(timeout=A_WHILE)
    assert mail_server.messages.pop()["To"] == MAILBOX


def publish_policy(page, web):
    page.get_by_role("link", name="Next: The services’ keys").click()
    page.goto("/")
    press(page, "We use none")
    page.locator("#step-public_address").get_by_role("link", name="Set up").click()
    with page.expect_download() as download:
        press(page, "Download the pages")
    with zipfile.ZipFile(download.value.path()) as pages:
        web.serve("livres.example", {f"/{name}": pages.read(name).decode() for name in pages.namelist()})
    page.get_by_label("Address of the privacy policy").fill(POLICY)
    press(page, "Save and open the page")
    expect(page.get_by_text("The page opens, and its address is saved.")).to_be_visible(timeout=A_WHILE)


def import_list(page):
    page.get_by_role("link", name="Import a list").click()
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "liste.csv", "mimeType": "text/csv", "buffer": LIST.encode()}
    )
    press(page, "Show the preview")
    press(page, "Import the list")
    page.get_by_role("link", name="Show the organizations").click(timeout=A_WHILE)
    for _ in range(A_WHILE // 1000):
        if page.get_by_text("contact@fleuve.example").count():
            return
        page.wait_for_timeout(1000)
        page.reload()


def write_to_all(page):
    page.check("#action-toggle")
    page.select_option("select[name=action]", "start_mailing")
    page.click("button[name=index]")
    page.get_by_label("Language for all others").select_option("fr")
    for language, (code, subject, body) in TEXTS.items():
        page.locator("summary", has_text=language).click()
        page.fill(f"[name=subject_{code}]", subject)
        page.fill(f"[name=body_{code}]", body)
    press(page, "Save and preview")


def test_from_an_empty_folder_to_mail_in_belgium_and_mali_and_a_letter_to_germany(
    browser, first_start, mail_server, web
):
    contact = (
        "<h1>Bibliothèque du Fleuve</h1><p>Nous prêtons des livres aux écoles.</p><p>Courriel : contact@fleuve.example"
    )
    web.serve("fleuve.example", {"/": html(contact, "Bibliothèque du Fleuve")})
    address, password = first_start
    with browser.new_context(base_url=address, locale="en") as context:
        page = context.new_page()
        log_in(page, password)
        say_who_we_are(page)
        connect_mailbox(page, mail_server)
        publish_policy(page, web)
        page.goto("/")
        press(page, "I work alone")
        expect(page.locator("#step-who_we_are")).to_have_count(0)

        import_list(page)
        write_to_all(page)
        expect(page.get_by_text(f"Livres pour tous ASBL <{MAILBOX}>").first).to_be_visible()
        press(page, "Make 1 letter")
        with page.expect_download() as download:
            press(page, "Window on the left")
        (letter,) = PdfReader(download.value.path()).pages
        letter = " ".join(letter.extract_text().split())
        page.get_by_label("Send right away").check()
        press(page, "Send 2 e-mails")
        expect(page.get_by_text("2 of 2 sent")).to_be_visible(timeout=A_WHILE)

    assert {(mail["To"], mail["Subject"]) for mail in mail_server.messages} == {
        ("info@boekenkast.example", "Boeken voor Boekenkast Zele"),
        ("contact@fleuve.example", "Des livres pour Bibliothèque du Fleuve"),
    }
    for mail in mail_server.messages:
        assert (mail["From"], mail["Reply-To"]) == (
            f"Livres pour tous ASBL <{MAILBOX}>",
            "Odile Mbarga <odile@livres.example>",
        )
        assert mail["List-Unsubscribe"].startswith(f"<mailto:{MAILBOX}?subject=")
    for text in (letter, *(mail.get_content() for mail in mail_server.messages)):
        assert all(part in text for part in ("Odile Mbarga", "Rue du Livre 1", "+32 4 222 70 18", POLICY))
        assert "127.0.0.1" not in text and "betfrika" not in text.lower()
    assert "Bücherkiste Fulda Domweg 4 36037 Fulda DEUTSCHLAND" in letter and "Widerspruchsrecht" in letter
