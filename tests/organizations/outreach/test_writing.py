import io

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from reportlab.pdfgen.canvas import Canvas

from organizations.models import Organization
from organizations.models.outreach import Attachment, Mailing, Offer
from organizations.outreach import attachments, mailings, ready_texts, recipients, reminders, sending
from tests.organizations.outreach.helpers import TEXTS, club, draft, outcomes, page_of, send, written

pytestmark = pytest.mark.usefixtures("staff")
BLANK = {"name": "Typed name", "language": "fr", "follow_up_days": 9, "days_1": 4}


def leaflet(words="Books"):
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(70, 700, words)
    canvas.save()
    return file.getvalue()


PDF = leaflet()


def upload(content=PDF, name="leaflet.pdf"):
    return SimpleUploadedFile(name, content, "application/pdf")


def shown(response):
    """What its form would post."""
    return {field.name: field.value() for field in response.context["form"] if field.value()}


@pytest.mark.parametrize("offer", Offer.values)
def test_a_ready_text_fills_every_language_keeps_the_rest_and_can_be_saved(browse, offer):
    club()
    url = page_of(mailing := draft({}), "write")
    form = shown(browse(url, BLANK | {"start_from": offer, "fill_in": "ask"}))
    assert Mailing.objects.get().texts == {}
    assert "{" not in browse(url, form).context["page"].previews[0].message.body
    mailing.refresh_from_db()
    assert (mailing.name, mailing.follow_up_days, mailing.includes_partners) == ("Typed name", 9, False)
    assert mailing.texts == ready_texts.offer(offer) and mailing.texts.keys() == dict(settings.LANGUAGES).keys()
    (plan,) = mailing.planned_reminders
    assert (plan["days"], len(set(plan["texts"].values()))) == (4, len(settings.LANGUAGES))


def test_a_ready_text_replaces_what_staff_typed_only_when_they_confirm(browse):
    url, typed = page_of(draft({}), "write"), BLANK | {"body_nl": "Mijn woorden", "start_from": "books"}
    asked = browse(url, typed | {"fill_in": "ask"})
    assert "Replace my texts" in asked.text
    assert (shown(asked)["body_nl"], shown(asked).get("body_en")) == ("Mijn woorden", None)
    assert shown(browse(url, typed | {"fill_in": "replace"}))["body_nl"] == ready_texts.offer("books")["nl"]["body"]


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"days_2": 5}, "A second reminder needs a first one."),
        ({"days_1": 0}, "greater than or equal to 1"),
        ({"days_1": 5, "reminder_1_de": "Hallo {vorname}"}, "Curly brackets may only be used"),
    ],
)
def test_reminders_that_cannot_be_right_are_not_saved(browse, fields, problem):
    assert problem in browse(page_of(draft(), "write"), written(**fields)).text
    assert Mailing.objects.get().planned_reminders == []


@pytest.fixture
def source(browse):
    """A mailing with all that can be copied."""
    club("lire"), club("spared")
    mailing = draft()
    recipients.leave_out(mailing.recipients.filter(organization__name="Club spared"))
    browse(page_of(mailing, "write"), written(days_1=7, follow_up_days=9, includes_partners="on", pdf=upload()))
    return Mailing.objects.get()


def assert_is_copy(source, mailing):
    assert (mailing.name, mailing.state, mailing.texts) == ("Copy of Spring", "draft", TEXTS)
    assert (mailing.follow_up_days, mailing.includes_partners, mailing.reminders_paused) == (9, True, False)
    assert mailing.planned_reminders == source.planned_reminders
    source.delete()
    assert bytes(attachments.of(mailing).content) == PDF


def test_a_copy_goes_to_the_same_organizations_under_todays_rules(browse, smtp, source):
    send(source)
    club("later")
    browse(page_of(source, "copy"), {})
    mailing = Mailing.objects.latest("pk")
    assert outcomes(mailing) == [("left_out", "recent", ""), ("left_out", "by_staff", "")]
    assert_is_copy(source, mailing)


def test_a_new_selection_can_start_from_an_earlier_mailing(browse, source, staff):
    partner = club("partner", stage="partner")
    mailing = mailings.create(Organization.objects.filter(pk=partner.pk), staff)
    choice = BLANK | {"start_from": source.pk, "fill_in": "ask"}
    assert "Replace my texts" in browse(page_of(mailing, "write"), choice | {"subject_en": "Mine"}).text
    assert not attachments.of(mailing)
    browse(page_of(mailing, "write"), choice)
    mailing.refresh_from_db()
    assert outcomes(mailing) == [("waiting", "", "mail")]
    assert_is_copy(source, mailing)


def attached(message):
    return [(part.get_filename(), part.get_content_type(), part.get_content()) for part in message.iter_attachments()]


def test_the_pdf_is_in_the_preview_the_test_and_the_first_e_mail_but_in_no_reminder(clock, browse, smtp, source):
    assert "leaflet.pdf</a>" in browse(page_of(source, "change")).text
    assert browse(page_of(source, "attachment")).content == PDF
    browse(page_of(source, "send_test"), {"language": "fr"})
    send(source)
    clock.shift(reminders.FRESH)
    reminders.release(source, reminders.to_come(source).get().due_on)
    sending.send_due()
    pdf = [("leaflet.pdf", "application/pdf", PDF)]
    assert [attached(message) for message in smtp.messages] == [pdf, pdf, []]
    first = smtp.messages[1]
    assert first["Content-Language"] == "fr" and first.get_body().get_content().startswith("Bonjour Club lire")


def test_the_pdf_stays_until_it_is_replaced_or_removed_and_either_pauses(browse, source):
    def save(**fields):
        mailings.start(source)
        browse(page_of(source, "write"), written(**fields))
        assert Mailing.objects.get().state == "paused"
        return list(Attachment.objects.values_list("name", flat=True))

    assert save() == ["leaflet.pdf"]
    assert save(pdf=upload(name='Dépliant "été"; 2027.exe')) == ["Dépliant-été-2027.pdf"]
    assert save(drop_pdf="on") == []


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"<html>%PDF-1.4 %%EOF", "This file is no PDF"),
        (PDF[:-200], "This file is no PDF"),
        (PDF + bytes(attachments.MAX_BYTES), "This file is larger than 3 MB."),
    ],
    ids=["other", "cut", "large"],
)
def test_anything_but_a_small_pdf_is_refused(browse, source, content, problem):
    assert problem in browse(page_of(source, "write"), written(pdf=upload(content))).text
    assert bytes(Attachment.objects.get().content) == PDF


@pytest.mark.django_db(transaction=True)
def test_a_backup_carries_the_pdf_whole(source, tmp_path):
    call_command("backup", tmp_path / "backup.gz")
    source.delete()
    call_command("restore", tmp_path / "backup.gz", replace=True)
    assert bytes(Attachment.objects.get().content) == PDF
