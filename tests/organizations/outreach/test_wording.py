import pytest

from organizations.models.outreach import Attachment, Offer
from organizations.outreach import ready_texts
from tests.organizations.outreach.helpers import club, draft, page_of, send

pytestmark = pytest.mark.usefixtures("staff")


@pytest.mark.parametrize(
    ("text", "closing"),
    [
        ("Hello,\n\nWant books?", "Kind regards,\n{sender}"),
        ("Hello,\n\nWant books?", "Mit freundlichen Grüßen\n\n{sender}, coordinator\n\nPS: They are free."),
        ("Hello,\n\nWant books?", "Regards, {sender}"),
        ("Hello,\n\nWe have books.", "{sender}"),
        ("Hello,\n\nWant books?\n\nThe team", ""),
        ("Want books? Regards, {sender}", ""),
    ],
)
def test_the_way_to_say_yes_stands_before_the_closing_lines_as_the_preview_shows(smtp, browse, text, closing):
    club()
    mailing = draft({"en": {"subject": "Books", "body": f"{text}\n\n{closing}".strip()}})
    preview = browse(page_of(mailing, "change")).text
    send(mailing)
    token = mailing.recipients.get().outgoing.token
    sent = smtp.messages[0].get_content().replace("\r\n", "\n").partition("\n\n___")[0].replace(token, "sample")
    invitation = "Are you interested? Let us know on this page, without any commitment:"
    expected = f"{text}\n\n{invitation}\nhttps://crm.betfrika.example/y/sample\n\n{closing}".strip()
    assert sent == expected.format(sender="Odile Mbarga") and f">{sent}<" in preview


@pytest.mark.parametrize("offer", Offer.values)
def test_a_ready_text_names_us_and_uses_their_name_only_as_a_label(smtp, settings, offer):
    settings.CONTROLLER_NAME = "Livres sans fin"
    texts = ready_texts.offer(offer)
    for language, text in texts.items():
        assert text["subject"].rfind("{name}") == 0
        for body in (text["body"], ready_texts.reminder(1, language), ready_texts.reminder(2, language)):
            assert "{us}" in body and "{name}" not in body
    club()
    send(draft(texts))
    assert "Notre association, Livres sans fin, donne" in smtp.messages[0].get_content()


def test_the_page_still_shows_the_pdf_once_all_e_mails_have_left(smtp, browse):
    club()
    mailing = draft()
    Attachment.objects.create(mailing=mailing, name="leaflet.pdf", content=b"%PDF-1.4\n%%EOF\n")
    assert "leaflet.pdf" in browse(page_of(send(mailing), "change")).text
