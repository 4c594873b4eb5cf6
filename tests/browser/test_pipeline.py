"""A quarter's work, by the clicks of one who may only do outreach: from the old follow-up sheet to the board's page."""

from datetime import UTC, datetime

import pytest
import time_machine
from django.contrib.auth.models import Group, User
from playwright.sync_api import expect

from betfrika.accounts.groups import OUTREACH
from organizations import tasks
from tests.organizations.outreach.helpers import recipients, set_up_outreach

pytestmark = pytest.mark.browser

TODAY = datetime(2026, 5, 20, 8, tzinfo=UTC)  # a Wednesday in the second quarter
SHEET = """Nom;Type;Ville;Pays;Courriel;Statut;Dernier contact;Relance;Suivi par;Personne de contact
Église du Phare;église;Liège;Belgique;info@phare.example;À contacter;;;;
Paroisse des Tanneurs;église;Namur;Belgique;info@tanneurs.example;Sans réponse;03/02/2026;;Odile;
Chapelle des Prés;église;Mons;Belgique;info@pres.example;Contacté;11/05/2026;18/05/2026;Jonas;
Église de la Source;église;Gand;Belgique;info@source.example;Partenaire;12/03/2026;;Odile;Pauline Verhaegen
Paroisse du Canal;église;Charleroi;Belgique;info@canal.example;partenaire;15 janvier 2026;;Jonas;
Temple du Levant;église;Arlon;Belgique;info@levant.example;Porte close;10/03/2026;;Odile;
Gemeinde am Fluss;église;Fulda;Allemagne;info@fluss.example;À contacter;;;;
Église des Coteaux;église;Angers;France;info@coteaux.example;À contacter;;;;
Cercle des Pages;association;Namur;Belgique;info@pages.example;À contacter;;;;
"""
PHARE, TANNEURS, PRES = "Église du Phare", "Paroisse des Tanneurs", "Chapelle des Prés"
SOURCE, CANAL, LEVANT, FLUSS = "Église de la Source", "Paroisse du Canal", "Temple du Levant", "Gemeinde am Fluss"
VIEW = "Churches to write to"
PASSWORD = "seven boxes of books"


@pytest.fixture
def team(live_server, settings):
    """The clock starts on one day, so that the sheet's dates always fall into the same quarters."""
    with time_machine.travel(TODAY):
        odile = set_up_outreach(settings, User.objects.create_user("odile", password=PASSWORD, is_staff=True))
        jonas = User.objects.create_user(
            "jonas", "jonas@betfrika.example", PASSWORD, first_name="Jonas", last_name="Weidner", is_staff=True
        )
        Group.objects.get(name=OUTREACH).user_set.add(odile, jonas)
        yield


def press(within, name):
    """Each of these buttons loads a page, whose scripts must have run before the next click."""
    with getattr(within, "page", within).expect_navigation():
        within.get_by_role("button", name=name, exact=True).first.click()


def follow(within, name):
    with getattr(within, "page", within).expect_navigation():
        within.get_by_role("link", name=name).first.click()


def log_in(page, username):
    page.context.clear_cookies()
    page.goto("/admin/")
    page.fill("[name=username]", username)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def choose_in_menu(page, name):
    follow(page.locator("#nav-sidebar"), name)


def open_record(page, name):
    choose_in_menu(page, "Organizations")
    follow(page.locator("#result_list"), name)


def expect_listed(page, *names):
    expect(page.locator("#result_list .bf-name")).to_contain_text(list(names))
    expect(page.locator("#result_list tbody tr")).to_have_count(len(names))


def filter_by(page, title, *values):
    page.locator("summary.bf-filter", has_text=title).click()
    boxes = page.get_by_role("group", name=title, exact=True)
    for value in values:
        boxes.get_by_label(value, exact=True).check()
    press(boxes, "Apply")


def import_the_sheet(page):
    choose_in_menu(page, "Organizations")
    follow(page, "Import a list")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "suivi.csv", "mimeType": "text/csv", "buffer": SHEET.encode("cp1252")}
    )
    press(page, "Show the preview")

    history = page.locator("#history")
    expect(history.get_by_label("Sans réponse")).to_have_value("contacted")
    expect(history.get_by_label("Porte close")).to_have_value("")
    history.get_by_label("Porte close").select_option(label="declined")
    history.get_by_label("Why may we keep the contact persons").select_option(label="answered us")
    press(history, "Update the preview")
    press(page, "Import the list")
    tasks.run_imports()
    follow(page, "Show the organizations")

    follow(page.locator("#result_list"), SOURCE)
    expect(page.get_by_label("Stage")).to_have_value("partner")
    expect(page.get_by_label("Owner").locator(":checked")).to_have_text("Odile Mbarga")
    expect(page.locator("#relationship")).to_contain_text("Last contact: 12 Mar 2026")
    expect(page.get_by_text("Pauline Verhaegen").first).to_be_visible()


def save_a_view_of_whom_we_may_write_to(page):
    choose_in_menu(page, "Organizations")
    filter_by(page, "Kind", "Church")
    filter_by(page, "Country", "Belgium", "Germany")
    expect_listed(page, PRES, SOURCE, PHARE, FLUSS, TANNEURS, CANAL, LEVANT)
    # Not the partners, the one that refused, the one of last week, or the German one, which has not consented.
    filter_by(page, "We may", "E-mail them now")
    expect_listed(page, PHARE, TANNEURS)

    follow(page, "Save this view")
    page.get_by_label("Name").fill(VIEW)
    page.get_by_label("Share with my colleagues").check()
    press(page, "Save")


def write_to_the_view(page):
    choose_in_menu(page, "Organizations")
    follow(page.get_by_role("navigation", name="Saved views"), VIEW)
    press(page, "Write to them")
    page.fill("[name=subject_en]", "Books for {name}")
    page.fill("[name=body_en]", "Would {town} like some books?")
    press(page, "Save and preview")
    page.get_by_label("Send right away").check()
    press(page, "Send 2 e-mails")
    tasks.send_mailings()
    page.get_by_text("2 of 2 sent").wait_for()  # the page refreshes itself


def log_a_call_and_correct_it(page):
    """Its first date is a slip, which would count it for the quarter before."""
    open_record(page, FLUSS)
    page.get_by_label("What happened?").fill("They have room for four boxes.")
    page.get_by_label("Log as").select_option(label="Call")
    page.get_by_label("Date", exact=True).fill("2026-03-18")
    press(page, "Save")
    call = page.locator("#timeline li", has_text="They have room")
    expect(call).to_contain_text("18 Mar 2026")

    follow(call, "Correct…")
    page.get_by_label("Date").fill("2026-05-18")
    page.get_by_label("What happened?").fill("They have room for forty boxes.")
    press(page, "Save")
    for words in ("forty boxes", "18 May 2026", "corrected"):
        expect(call).to_contain_text(words)
    expect(page.get_by_label("Stage")).to_have_value("contacted")


def plan_a_follow_up(page):
    page.get_by_label("What to do").fill("Ask when the van can come")
    page.get_by_label("Next follow-up").fill("2026-05-22")
    press(page, "Save")

    choose_in_menu(page, "Home")
    expect(page.locator("#week tr")).to_have_text([f"{FLUSS} Ask when the van can come Fri 22 May"])
    expect(page.locator("#team")).to_contain_text("Jonas Weidner")  # by the sheet, his was due on Monday


def hand_over(page):
    follow(page.locator("#week"), FLUSS)
    page.get_by_label("Owner").select_option(label="Jonas Weidner")
    page.get_by_label("What should your colleague know?").fill("They prefer German, and mornings.")
    press(page, "Save")
    choose_in_menu(page, "Home")
    expect(page.locator("#week")).to_contain_text("You have no follow-up this week.")


def take_over(page):
    handover = page.locator("section", has_text="Odile Mbarga has handed work over to you").last
    expect(handover).to_contain_text("They prefer German, and mornings.")
    expect(page.locator("#week tr")).to_contain_text([PRES, "Ask when the van can come"])
    press(handover, "Got it")
    expect(handover).to_have_count(0)

    choose_in_menu(page, "Organizations")
    expect(page.get_by_role("navigation", name="Saved views")).to_contain_text(VIEW)


def win_a_partner_and_give_books(page):
    open_record(page, PHARE)
    page.get_by_label("What happened?").fill("Yes, gladly, for their homework club.")
    page.get_by_label("Log as").select_option("reply")
    page.get_by_label("Stage").select_option(label="partner")
    press(page, "Save")
    page.get_by_label("Name").fill("Honorine Delcourt")  # after a first reply, we are asked who gave it
    page.select_option("[name=basis]", label="answered us")
    press(page, "Save")

    follow(page, "Record goods or money")
    page.get_by_label("we gave").check()
    page.get_by_label("Books").fill("1 250")
    page.get_by_label("Boxes").fill("30")
    page.get_by_label("Where to").fill("Homework club, Liège")
    press(page, "Save")
    expect(page.locator("#totals")).to_contain_text("1,250 books, 30 boxes")


def expect_row(page, table, name, *figures):
    """Approached, replied and new partners, each as this quarter's figure and the last one's."""
    cells = page.locator(f"#by-{table} tr", has_text=name).locator("td:nth-of-type(-n+3)")
    expect(cells).to_have_text([f"{now} Period before: ({before})" for now, before in figures])


def read_the_report(page):
    """We approached two by the mailing and one by the call. The sheet tells of one more, and of four last quarter."""
    choose_in_menu(page, "Report")
    expect(page.get_by_role("heading", name="Report: 2nd quarter 2026")).to_be_visible()
    figures = page.locator("#summary .bf-figure")
    expect(figures).to_have_text(
        ["Approached 4 Period before: 4", "Replied 1 Period before: 0", "New partners 1 Period before: 0"]
    )
    expect_row(page, "mailing", VIEW, (2, 0), (1, 0), (1, 0))
    expect_row(page, "mailing", "Without a mailing", (2, 4), (0, 0), (0, 0))
    expect_row(page, "country", "Belgium", (3, 4), (1, 0), (1, 0))
    expect_row(page, "country", "Germany", (1, 0), (0, 0), (0, 0))
    expect_row(page, "colleague", "Odile Mbarga", (3, 0), (1, 0), (1, 0))  # the call stays hers after the handover
    given = page.locator("#by-place tr", has_text="Homework club, Liège")
    expect(given.get_by_role("link")).to_have_text(["1,250 books", "30 boxes"])

    follow(figures.first.locator("strong"), "4")
    expect_listed(page, PRES, PHARE, FLUSS, TANNEURS)

    choose_in_menu(page, "Report")
    follow(given, "1,250 books")
    expect(page.locator(".report-entries tbody td a")).to_have_text([PHARE])


def test_from_a_follow_up_sheet_to_the_page_for_the_board(team, page, smtp):
    log_in(page, "odile")
    import_the_sheet(page)
    save_a_view_of_whom_we_may_write_to(page)
    write_to_the_view(page)
    assert sorted(recipients(smtp)) == ["info@phare.example", "info@tanneurs.example"]
    log_a_call_and_correct_it(page)
    plan_a_follow_up(page)
    hand_over(page)

    log_in(page, "jonas")
    take_over(page)

    log_in(page, "odile")
    win_a_partner_and_give_books(page)
    read_the_report(page)
