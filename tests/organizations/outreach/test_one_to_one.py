import threading
from itertools import permutations

import lxml.html
import pytest
from django.db import connection
from django.urls import reverse

from betfrika.lib.mail import account
from betfrika.lib.mail.smtp import Outcome
from organizations import objections
from organizations.models import Contact, Objection, Organization
from organizations.models.country_rule import CountryRule
from organizations.models.message import Message
from organizations.models.outreach import PartnerContact
from organizations.outreach import one_to_one
from organizations.outreach.one_to_one import Reader
from organizations.values.emails import email
from privacy.rights import restriction
from tests.helpers import record_url
from tests.organizations.outreach.helpers import club, page_of
from tests.organizations.outreach.inbox.messages import arrives, entries, standing, written_to

pytestmark = pytest.mark.usefixtures("staff", "smtp")
TEXT = "Merci, nous passons mardi."


@pytest.fixture
def reply(staff, smtp):
    _lire, sent = written_to()
    smtp.messages.clear()
    return arrives("mireille@gmail.com", answering=sent, subject="Des livres")


def form_at(client, url):
    """The form's address, and what a browser sends of it once a text is typed."""
    form = lxml.html.fromstring(client.get(url).text).get_element_by_id("write")
    return form.action, dict(form.form_values()) | {"text": TEXT}


def answer(client, message, **typed):
    action, data = form_at(client, page_of(message, "change"))
    return client.post(action, data | typed, follow=True)


def test_an_answer_goes_out_in_the_same_thread(admin_client, reply, smtp, staff):
    response = answer(admin_client, reply)
    (mail,), ours = smtp.messages, Message.objects.get(kind="ours")
    assert (mail["To"], mail["Subject"], mail.get_content().strip()) == ("mireille@gmail.com", "Re: Des livres", TEXT)
    assert (mail["Message-ID"], mail["In-Reply-To"]) == (ours.message_id, reply.message_id)
    assert mail["References"].split() == [reply.outgoing.message_id, ours.message_id, reply.message_id]
    assert mail["Reply-To"] == "Odile Mbarga <odile@betfrika.example>"
    assert response.redirect_chain[-1][0] == record_url(reply.organization)
    assert TEXT in response.text
    assert (ours.event.user, ours.event.code, Message.objects.waiting().count()) == (staff, "", 0)
    assert arrives("paul@gmail.com", answering=ours).outgoing == reply.outgoing


def test_replies_go_to_the_inbox_where_we_read_one(admin_client, reply, smtp, settings):
    settings.EMAIL_URL = ""
    server = account.Server("127.0.0.1", smtp.port, account.UNENCRYPTED)
    account.save(account.Account(server, imap=server, address="office@betfrika.example"))
    answer(admin_client, reply)
    assert smtp.messages[0]["Reply-To"] == "Odile Mbarga <office@betfrika.example>"


def test_an_answer_settles_what_that_person_wrote_before_and_nothing_else(admin_client, reply):
    second = arrives(reply.address, answering=reply)
    others = {arrives(reply.address, answering=reply), arrives("paul@gmail.com", answering=reply)}
    answer(admin_client, second)
    assert set(Message.objects.waiting()) == others


def test_their_headers_cannot_add_to_ours(admin_client, reply, smtp):
    Message.objects.update(message_id="<a@b>\r\nBcc: x@spam.example", references="<[…]@b> <c@d>")
    answer(admin_client, reply, subject="Re: été\r\nBcc: y@spam.example")
    assert (smtp.messages[0]["Bcc"], smtp.messages[0]["In-Reply-To"]) == (None, "<a@b>")


def test_the_rules_for_a_first_approach_bar_no_answer(admin_client, reply, smtp):
    CountryRule.objects.update(mail="never")
    Organization.objects.update(no_advertising="Pas de publicité.", website_status="disallowed", stage="declined")
    answer(admin_client, reply)
    assert (len(smtp.messages), standing(reply.organization)[0]) == (1, "declined")


BARS = {
    "objection": lambda lire: objections.record(Objection.Channel.PHONE, organizations=[lire]),
    "restriction": lambda lire: restriction.restrict(Organization.objects.all()),
    "own objection": lambda lire: objections.record(
        "form", values=[email("mireille@gmail.com")], own_details_only=True
    ),
    "own restriction": lambda lire: restriction.restrict_value(email("mireille@gmail.com")),
    "hold": lambda lire: arrives(seems_stop=True),
}


@pytest.mark.parametrize("bar", BARS)
def test_a_no_that_came_while_staff_were_typing_bars_it_and_loses_no_text(admin_client, reply, smtp, bar):
    action, data = form_at(admin_client, page_of(reply, "change"))
    BARS[bar](reply.organization)
    assert TEXT in admin_client.post(action, data).text
    assert (smtp.messages, Message.objects.filter(kind="ours").count()) == ([], 0)
    assert 'id="write"' not in admin_client.get(page_of(reply, "change")).text


def test_an_answer_goes_where_they_asked_for_it(admin_client, reply, smtp):
    ticket = arrives("helpdesk@tickets.example", answering=reply, reply_to="ticket-42@tickets.example")
    assert "Answers go to ticket-42@tickets.example" in admin_client.get(page_of(ticket, "change")).text
    answer(admin_client, ticket)
    assert ([mail["To"] for mail in smtp.messages], list(Message.objects.waiting())) == ([ticket.reply_to], [reply])


@pytest.mark.parametrize("bar", ["own objection", "own restriction"])
@pytest.mark.parametrize("addresses", list(permutations(["mireille@gmail.com", "office@list.example"])))
def test_a_no_from_either_address_bars_an_answer(admin_client, reply, smtp, bar, addresses):
    message = arrives(addresses[0], answering=reply, reply_to=addresses[1])
    action, data = form_at(admin_client, page_of(message, "change"))
    BARS[bar](reply.organization)
    assert TEXT in admin_client.post(action, data).text
    assert smtp.messages == []


def test_whoever_answers_second_is_shown_the_first_answer_and_keeps_the_text(admin_client, reply, smtp):
    action, data = form_at(admin_client, page_of(reply, "change"))
    answer(admin_client, reply, text="Jeudi.")
    page = lxml.html.fromstring(admin_client.post(action, data).text)
    assert "Jeudi." in page.get_element_by_id("conversation").text_content()
    assert len(smtp.messages) == 1
    admin_client.post(action, dict(page.get_element_by_id("write").form_values()))
    assert [mail.get_content().strip() for mail in smtp.messages] == ["Jeudi.", TEXT]


def test_a_reload_sends_once(admin_client, reply, smtp):
    action, data = form_at(admin_client, page_of(reply, "change"))
    for typed in (data, data):
        assert "Your message is sent." in admin_client.post(action, typed, follow=True).text
    assert [mail.get_content().strip() for mail in smtp.messages] == [TEXT]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("refusal", ["", "554 5.7.1 Not today"])
def test_a_second_click_learns_what_became_of_the_first(reply, staff, smtp, monkeypatch, refusal):
    smtp.refuse_text, results, is_waiting = refusal, [], threading.Event()
    send, wait_for = one_to_one.smtp.send, one_to_one._wait_for

    def click():
        try:
            results.append(
                one_to_one.send(Reader(reply.organization, "", reply.address, reply), "Re", TEXT, staff, "k")
            )
        except one_to_one.NotSent:
            results.append("refused")

    second = threading.Thread(target=lambda: (click(), connection.close()))

    def send_slowly(mail):
        if not is_waiting.is_set():
            second.start()
            is_waiting.wait()
        return send(mail)

    monkeypatch.setattr(one_to_one, "_wait_for", lambda message: is_waiting.set() or wait_for(message))
    monkeypatch.setattr(one_to_one.smtp, "send", send_slowly)
    click()
    second.join()
    assert (results, len(smtp.messages)) == ((["refused"] * 2, 0) if refusal else ([True] * 2, 1))


def test_a_refusal_keeps_the_text_and_leaves_no_trace(admin_client, reply, smtp):
    smtp.refuse_text = "554 5.7.1 Not today"
    page = answer(admin_client, reply).text
    assert TEXT in page
    assert "Not today" in page
    assert (entries(reply.organization), list(Message.objects.waiting())) == (["mail", "reply"], [reply])


def test_an_address_that_the_server_does_not_know_is_retired(admin_client, reply, smtp):
    smtp.refuse["info@lire.example"] = "550 5.1.1 No such user"
    answer(admin_client, arrives())
    assert Contact.objects.get().bounced_at


def test_perhaps_sent_is_said_as_such_and_not_repeated(admin_client, reply, monkeypatch):
    tries = []
    monkeypatch.setattr(one_to_one.smtp, "send", lambda mail: tries.append(mail) or (Outcome.UNKNOWN, ""))
    action, data = form_at(admin_client, page_of(reply, "change"))
    for _click in range(2):
        page = admin_client.post(action, data, follow=True).text
        assert "Your message was perhaps sent" in page
        assert "E-mail, perhaps sent" in page
    assert (len(tries), list(Message.objects.waiting())) == (1, [reply])


def test_a_signature_alone_is_not_sent(admin_client, reply, smtp, staff):
    page = answer(admin_client, reply, text=f"\r\n\r\n{one_to_one.signature(staff)}".replace("a\n", "a\r\n")).text
    assert "Write your message above your name." in page
    assert smtp.messages == []


def test_without_a_mailbox_the_page_says_so(admin_client, reply, settings):
    settings.EMAIL_URL = ""
    assert "Use your own mail program" in admin_client.get(page_of(reply, "change")).text


def test_staff_write_to_a_partner_contact(admin_client, smtp, staff):
    lesen = club("lesen", country="DE")
    person = PartnerContact.objects.create(organization=lesen, name="Jonas Weidner", email="jonas@gmail.com")
    url = reverse("admin:organizations_message_write", args=[person.pk])
    assert url in admin_client.get(record_url(lesen)).text
    action, data = form_at(admin_client, url)
    admin_client.post(action, data | {"subject": "Bücher"})
    assert [(mail["To"], mail["In-Reply-To"]) for mail in smtp.messages] == [("jonas@gmail.com", None)]
    assert standing(lesen) == ("contacted", staff, True)
    restriction.restrict_value(email(person.email))
    assert admin_client.get(url).status_code == 404
    assert TEXT in admin_client.post(action, data | {"subject": "Noch einmal"}).text
    assert len(smtp.messages) == 1
