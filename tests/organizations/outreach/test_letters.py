import base64
import io
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from PIL import Image
from pypdf import PdfReader
from python_calamine import CalamineWorkbook
from reportlab.lib.units import mm

from betfrika.lib import setting
from organizations import objections
from organizations.models import Organization
from organizations.models.country_rule import CountryRule
from organizations.models.lists import Export
from organizations.models.outreach import Mailing, Outgoing
from organizations.outreach import letters, relationship
from organizations.values.addresses import address
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import club, club_with_address, draft, later, outcomes, page_of

pytestmark = pytest.mark.usefixtures("staff")


def pages(client, mailing, number=1, **data):
    assert f"PDF {number}:" in client.post(page_of(mailing, "make_letters", number), follow=True).text
    return PdfReader(io.BytesIO(client.post(page_of(mailing, "download_letters", number), data).content)).pages


def test_a_letter_has_the_address_the_notice_and_a_link_that_objects(admin_client):
    club_with_address(languages="en", name="Ɛglise Łódź Ọ̀ṣun <b> & Cie")
    (page,) = pages(admin_client, draft())
    text = " ".join(page.extract_text().split())
    assert "Ɛglise Łódź Ọ̀ṣun <b> & Cie Rue des Sorbiers 18 4000 Liège BELGIUM" in text
    assert "Betfrika ASBL/e.V." in text and "https://crm.betfrika.example/privacy/" in text
    assert Organization.objects.values_list("stage", "events__kind").get() == ("contacted", "letter")
    admin_client.post(re.search(r"/u/\w{12}\b", text)[0].upper())
    assert not Organization.objects.active().exists()


@pytest.mark.parametrize(("window", "in_window"), [("left", range(10, 111)), ("right", range(100, 211))])
def test_the_link_to_say_yes_leads_beside_the_window_and_far_from_the_one_to_object(admin_client, window, in_window):
    club_with_address(languages="en")
    places = {}

    def note(text, page_matrix, text_matrix, *_):
        places[text.strip()] = [round((text_matrix[axis] + page_matrix[axis]) / mm) for axis in (4, 5)]

    body = "\n\n".join(["We collect used books, and pass them on to schools and libraries that need them. " * 3] * 4)
    (page,) = pages(admin_client, draft({"en": {"subject": "Books", "body": body}}), window=window)
    page.extract_text(visitor_text=note)
    token = Outgoing.objects.get().token
    (left, yes), (_, no) = (places[f"https://crm.betfrika.example/{way}/{token}"] for way in "yu")
    assert left not in in_window and left + 68 not in in_window
    assert places["Yes, we're interested"][1] > yes > places["Books"][1] > places["No more messages from us"][1] > no
    assert "Club lire" in admin_client.get(f"/Y/{token.upper()}.").text


def test_a_letter_needs_no_server_and_has_our_logo_and_phone_number(admin_client, settings):
    settings.PUBLIC_URL, settings.PRIVACY_POLICY_URL = "", "https://betfrika.example/privacy"
    settings.CONTROLLER_PHONE, settings.PRIVACY_CONTACT_EMAIL = "+32 2 555 01 23", "privacy@betfrika.example"
    Image.new("RGBA", (300, 90), "green").save(logo := io.BytesIO(), "PNG")
    setting.save("LOGO", base64.b64encode(logo.getvalue()).decode())
    club_with_address(languages="en")
    (page,) = pages(admin_client, draft())
    text = " ".join(page.extract_text().split())
    assert "+32 2 555 01 23 · odile@betfrika.example" in text and "https://betfrika.example/privacy" in text
    assert "Send an e-mail to privacy@betfrika.example, or write to us at Rue de l'Exemple 1, 1000 Bruxelles." in text
    assert ([picture.image.size for picture in page.images], "/u/" in text or "/y/" in text) == ([(300, 90)], False)


@pytest.mark.parametrize(
    "ending", ["Yours,\n{sender}", "Yours,\n\n{sender}, chair\n\nPS: soon", "Yours,", "Yours, {sender}"]
)
def test_there_is_room_to_sign_above_the_name(admin_client, ending):
    club_with_address()
    heights = {}

    def note(text, page_matrix, text_matrix, *_):
        heights.setdefault(text.strip()[:5], []).append((text_matrix[5] + page_matrix[5]) / mm)

    pages(admin_client, draft({"en": {"subject": "Books", "body": f"Hello\n\n{ending}"}}))[0].extract_text(
        visitor_text=note
    )
    (closing,), (name,) = heights["Yours"], heights["Odile"]
    assert closing - name > 18


def test_a_batch_keeps_its_text_its_language_its_sender_and_its_date(admin_client):
    club_with_address()
    first = pages(admin_client, mailing := draft())[0].extract_text()
    Mailing.objects.update(texts={"en": {"subject": "Other", "body": "Second thoughts"}})
    Organization.objects.update(owner=User.objects.create_user("jo", "jo@betfrika.example", first_name="Jo"))
    with later(days=3):
        assert pages(admin_client, mailing)[0].extract_text() == first
    assert "voulez-vous" in first


def test_a_batch_that_is_taken_back_counts_for_nothing_but_what_staff_did_since_stays(admin_client, staff):
    untouched, called = club_with_address("a"), club_with_address("b")
    link = re.search(r"/u/\w{12}\b", pages(admin_client, mailing := draft())[0].extract_text())[0]
    relationship.update(called.pk, staff, {}, "call")
    admin_client.post(page_of(mailing, "take_back_letters", 1))
    assert outcomes(mailing) == outcomes(draft()) == [("left_out", "no_mailbox", "letter")] * 2
    assert list(Organization.objects.order_by("pk").values_list("stage", "owner", "follow_up_on")) == [
        ("new", None, None),
        ("contacted", staff.pk, timezone.localdate() + timedelta(14)),
    ]
    assert Mailing.objects.get(pk=mailing.pk).state == "draft"
    assert "taken back before it was posted" in admin_client.get(page_of(untouched, "change")).text
    assert len(pages(admin_client, mailing)) == 2
    admin_client.post(link)
    assert list(Organization.objects.active()) == [called]


def test_a_follow_up_that_staff_moved_keeps_its_owner_when_the_letter_is_taken_back(staff):
    organization, day = club_with_address(), timezone.localdate() + timedelta(3)
    letters.make_batch(mailing := draft(), 1)
    relationship.update(organization.pk, staff, {"follow_up_on": day})
    letters.take_back(mailing, 1)
    assert Organization.objects.values_list("stage", "owner", "follow_up_on").get() == ("new", staff.pk, day)


def test_deleting_a_mailing_names_its_batches_and_frees_the_letters_that_nobody_downloaded(admin_client, monkeypatch):
    monkeypatch.setattr(letters, "BATCH", 1)
    for word in "ab":
        club_with_address(word)
    pages(admin_client, mailing := draft())
    letters.make_batch(mailing, 2)
    question = admin_client.get(page_of(mailing, "delete")).text
    assert "PDF 1: its letters still count as sent" in question and "PDF 2 was never downloaded" in question
    admin_client.post(page_of(mailing, "delete"), {"post": "yes"})
    assert outcomes(draft()) == [("left_out", "recent", ""), ("left_out", "no_mailbox", "letter")]


def test_a_letter_keeps_the_cedex(admin_client):
    found = address("BP 41", "69363", "Lyon", "FR", district="Cedex 07")
    club_with_address().contacts.filter(kind="address").update(parts=found.parts)
    assert "69363 Lyon Cedex 07" in pages(admin_client, draft())[0].extract_text()


@pytest.mark.parametrize(("window", "edge"), [("left", 25), ("right", 115)])
def test_a_long_address_starts_and_ends_in_the_window(admin_client, window, edge):
    club_with_address(name="Association des amis de la bibliothèque paroissiale " * 3, languages="en")
    places = {}

    def note(text, page_matrix, text_matrix, *_):
        left, bottom = (text_matrix[at] * page_matrix[0] + page_matrix[at] for at in (4, 5))
        places.setdefault(text.strip().partition(" ")[0], (round(left / mm), 297 - bottom / mm))

    pages(admin_client, draft(), window=window)[0].extract_text(visitor_text=note)
    assert places["Association"][0] == places["BELGIUM"][0] == edge
    assert 62 < places["Association"][1] < places["BELGIUM"][1] < 88


def test_a_download_is_an_export_and_lacks_whoever_objected_since(admin_client):
    club_with_address("a")
    club_with_address("b")
    mailing = draft()
    assert len(pages(admin_client, mailing)) == 2
    objections.record("form", website="https://a.example/")
    (page,) = pages(admin_client, mailing)
    assert "Club b" in page.extract_text()
    assert list(Export.objects.order_by("pk").values_list("format", "count")) == [("pdf", 2), ("pdf", 1)]


def test_a_double_click_makes_one_batch_and_the_door_is_asked_first(monkeypatch):
    monkeypatch.setattr(letters, "BATCH", 2)
    for word in "abc":
        club_with_address(word)
    mailing = draft()
    Organization.objects.filter(name="Club a").update(stage="declined")
    letters.make_batch(mailing, 1)
    letters.make_batch(mailing, 1)
    assert outcomes(mailing) == [
        ("left_out", "declined", ""),
        ("printed", "no_mailbox", "letter"),
        ("left_out", "no_mailbox", "letter"),
    ]
    assert outcomes(draft())[1] == ("left_out", "recent", "")


def test_no_letter_is_made_without_our_address(admin_client, settings):
    settings.CONTROLLER_ADDRESS = ""
    club_with_address()
    assert "our postal address" in admin_client.post(page_of(draft(), "make_letters", 1), follow=True).text
    assert not Outgoing.objects.exists()


def test_a_sample_is_marked_and_counts_for_nothing(admin_client):
    club_with_address(languages="en")
    sample = admin_client.get(page_of(draft(), "sample_letter", "en"))
    assert "not to be posted" in PdfReader(io.BytesIO(sample.content)).pages[0].extract_text()
    assert not Outgoing.objects.exists()


def test_the_call_list_is_an_export_of_those_who_may_still_be_called(admin_client):
    CountryRule.objects.filter(country="BE").update(call="allowed")
    make_contact(club("a", mailbox=False), "phone", "04 222 70 18")
    make_contact(club("b", mailbox=False), "phone", "04 222 70 19")
    make_contact(club("c", mailbox=False, country="DE"), "phone", "0661 480213")
    mailing = draft()
    objections.record("form", website="https://b.example/")
    content = admin_client.post(page_of(mailing, "download_calls")).content
    rows = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()
    assert [row[:4] for row in rows[1:]] == [["Club a", "Liège", "Belgium", "+3242227018"]]
    assert Export.objects.get().count == 1
