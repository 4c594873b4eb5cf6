from email.message import EmailMessage

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from betfrika.accounts.groups import PRIVACY_OFFICER
from organizations import objections
from organizations.models import Contact, Event, Objection, Organization
from organizations.models.message import Message
from organizations.models.outreach import PartnerContact, Reason
from organizations.outreach import reach, relationship
from organizations.outreach.approach import assess_one
from organizations.outreach.inbox import filing, parsing
from organizations.outreach.inbox.incoming import Kind
from organizations.values.emails import email
from privacy.rights import restriction
from tests.helpers import make_contact, record_url
from tests.organizations.outreach.helpers import club, page_of, set_up_outreach
from tests.organizations.outreach.inbox.messages import (
    arrives,
    bounce,
    colleague,
    decide,
    entries,
    mail,
    standing,
    written_to,
)

HOME, LIST = "/admin/", "/admin/organizations/message/"


@pytest.fixture(autouse=True)
def staff(db, settings, admin_user, smtp):
    return set_up_outreach(settings, admin_user)


@pytest.fixture
def sent(staff):
    return written_to()[1]


@pytest.fixture
def lire(sent):
    return sent.organization


@pytest.fixture
def outreach(staff):
    return colleague("amina")[1]


@pytest.fixture
def officer(staff):
    return colleague("dieter", PRIVACY_OFFICER)[1]


def tasks(client):
    """Each of the home page's tasks that is about messages, with those that its link lists."""
    figures = [figure for figure in client.get(HOME).context["tasks"] if figure.url.startswith(LIST)]
    found = {one.url.partition("=")[2]: listed(client, one.url) for one in figures}
    assert [one.number for one in figures] == [len(rows) for rows in found.values()]
    return found


def listed(client, url):
    return list(client.get(url).context["cl"].result_list)


def on_home_page(client):
    return [texts.message for texts in client.get(HOME).context["replies"]["shown"]]


# Reading


def test_the_timeline_has_their_own_words_as_text_and_the_whole_a_click_away(outreach, lire, sent):
    words = '<img src="https://spy.example/p.gif"> Oui. ' + "Et encore ceci. " * 60 + "Fin."
    message = arrives(answering=sent, words=words, name="<b>Mireille</b>", attachments=["<i>liste</i>.pdf"])
    record, page = (outreach.get(url).text for url in (record_url(lire), page_of(message, "change")))
    for text in (record, page):
        assert all(one in text for one in ("&lt;img src=", "&lt;b&gt;Mireille", "&lt;i&gt;liste"))
        assert not any(one in text for one in ('<img src="https://spy', "<b>Mireille", "<i>liste"))
    assert [one in record for one in ("Fin.", "Voulez-vous", page_of(message, "change"))] == [False, False, True]
    assert all(one in page for one in ("Fin.", "Voulez-vous"))


def test_every_kind_has_its_entry_and_its_page(outreach, lire, sent):
    arrives(answering=sent, kind=Kind.AUTOMATIC, words="En congé.")
    arrives(answering=sent, words="", whole_text="", is_skipped=True)
    filing.file(bounce(sent, is_dead=False, words="552 Mailbox full"))
    filing.file(bounce(sent, is_dead=False, is_delay=True, words="451 Later"))
    filing.file(bounce(sent))
    yes = Message.objects.create(digest="yes", kind="interest", organization=lire, name="Paul", text="Appelez-moi.")
    relationship.note_answer(yes, Event.Kind.INTEREST, "books,donations")
    record = outreach.get(record_url(lire) + "?timeline").text
    expected = "En congé.", "Open it in your mail program", "Mailbox full", "still trying", "the address does not exist"
    assert [one for one in (*expected, "books, donations", "Appelez-moi.") if one not in record] == []
    assert {outreach.get(page_of(one, "change")).status_code for one in listed(outreach, LIST)} == {200}
    assert listed(outreach, f"{LIST}?kind=interest&q=lire") == [yes]


@pytest.mark.parametrize(
    ("failure", "meaning"),
    [
        ({}, "this address does not exist"),
        ({"is_dead": False}, "may work again later"),
        ({"is_dead": False, "is_delay": True}, "you need do nothing"),
    ],
)
def test_a_bounce_is_explained_above_the_servers_words(outreach, sent, failure, meaning):
    message = filing.file(bounce(sent, words="Code 0815", **failure))
    page = outreach.get(page_of(message, "change")).text
    assert page.index(meaning) < page.index("Code 0815")


def test_a_message_whose_words_are_gone_says_so(outreach, lire, sent):
    message = arrives(answering=sent)
    Message.objects.update(**Message.NO_CONTENT)
    for url in (record_url(lire), page_of(message, "change")):
        assert "We do not keep the words of this message" in outreach.get(url).text


@pytest.mark.parametrize("how", ["objected", "restricted", "person restricted"])
def test_what_is_closed_is_for_the_officer_alone(outreach, officer, lire, sent, how):
    message = arrives("mireille@gmail.com", answering=sent)
    Organization.objects.update(owner=None)
    if how == "objected":
        objections.record(Objection.Channel.PHONE, organizations=[lire])
    elif how == "restricted":
        restriction.restrict(Organization.objects.all())
    else:
        restriction.restrict_value(email("mireille@gmail.com"))
    pages = "".join(outreach.get(url).text for url in (HOME, LIST, record_url(lire)))
    assert not any(one in pages for one in ("volontiers", "Mireille", "mireille@"))
    assert outreach.get(page_of(message, "change")).status_code == 404
    assert "volontiers" in officer.get(page_of(message, "change")).text


def test_a_restricted_value_is_hidden_in_what_others_wrote(outreach, lire, sent):
    make_contact(lire, "email", "paul@gmail.com", personal=True)
    make_contact(lire, "email", "mireille@gmail.com", personal=True)
    message = arrives("mireille@gmail.com", "Voyez paul@gmail.com.", answering=sent)
    restriction.restrict_value(email("paul@gmail.com"))
    page = outreach.get(page_of(message, "change")).text
    assert ("paul@gmail.com" in page, "mireille@gmail.com" in page) == (False, True)
    assert outreach.get(f"{LIST}?text__contains=paul").status_code == 400


# Waiting


def test_a_reply_waits_for_its_owner_until_it_needs_no_answer(admin_client, outreach, sent):
    message = arrives(answering=sent)
    assert (on_home_page(admin_client), on_home_page(outreach)) == ([message], [])
    assert (listed(admin_client, f"{LIST}?waiting=me"), listed(outreach, f"{LIST}?waiting=answer")) == ([message],) * 2
    decide(outreach, message, "settle")
    assert on_home_page(admin_client) == []
    decide(outreach, message, "reopen")
    assert on_home_page(admin_client) == [message]


@pytest.mark.parametrize("owner", ["nobody", "switched off", "without the right"])
def test_a_reply_without_an_owner_waits_for_all_who_may_answer(outreach, officer, sent, staff, owner):
    message = arrives(answering=sent)
    if owner == "nobody":
        Organization.objects.update(owner=None)
    elif owner == "without the right":
        Organization.objects.update(owner=colleague("former", group="")[0])
    else:
        staff.is_active = False
        staff.save()
    assert (on_home_page(outreach), on_home_page(officer)) == ([message], [])


def test_the_sender_becomes_a_partner_contact_in_one_click(outreach, lire, sent):
    message = arrives("mireille@gmail.com", answering=sent)
    for _click in range(2):
        page = decide(outreach, message, "keep_sender").text
    assert list(lire.partner_contacts.values_list("name", "email", "basis")) == [
        ("Mireille Tchana", "mireille@gmail.com", "answered")
    ]
    assert "keep_sender" not in page


def test_a_sender_who_objected_does_not_become_a_partner_contact(outreach, sent):
    message = arrives("mireille@gmail.com", answering=sent)
    objections.record("form", values=[email("mireille@gmail.com")], own_details_only=True)
    decide(outreach, message, "keep_sender")
    assert not PartnerContact.objects.exists()


# Whose it is


def test_staff_confirm_an_uncertain_message(outreach, lire, sent):
    message = arrives("tresorier@lire.example")
    assert (tasks(outreach), on_home_page(outreach)) == ({"uncertain": [message]}, [])
    for _click in range(2):
        outreach.post(page_of(message, "decide"), {"organization": lire.pk})
    assert (entries(lire), standing(lire)[0], tasks(outreach)) == (["mail", "reply"], "in_talks", {})
    assert (Message.objects.get().outgoing, arrives("tresorier@lire.example").is_uncertain) == (sent, False)


def test_staff_move_an_uncertain_stop_and_its_hold_to_another_organization(outreach, lire):
    other, message = club("conte"), arrives("tresorier@lire.example", seems_stop=True)
    assert "It is from Club conte" in outreach.get(page_of(message, "change") + "?q=conte").text
    outreach.post(page_of(message, "decide"), {"organization": other.pk})
    assert [assess_one(one.pk).reason for one in (lire, other)] == [Reason.RECENT, Reason.HELD]
    assert (entries(lire), entries(other), standing(other)[0]) == (["mail"], ["reply"], "new")


def test_each_correction_says_what_it_did(outreach, sent):
    message = arrives(answering=sent)
    assert "now counts as an automatic reply" in decide(outreach, message, "automatic").text
    assert "now counts as a reply" in decide(outreach, message, "personal").text
    moved = outreach.post(page_of(message, "decide"), {"organization": club("conte").pk}, follow=True)
    assert "now belongs to Club conte" in moved.text


def test_of_a_message_from_nobody_only_the_digest_stays(outreach, officer, lire):
    message = filing.file(incoming := mail("tresorier@lire.example", seems_stop=True))
    assert [decide(outreach, message, "discard").status_code for _click in range(2)] == [200, 200]
    assert filing.file(incoming) is None
    message.refresh_from_db()
    assert (message.organization, message.has_content, message.address_digest) == (None, False, "")
    assert (listed(officer, LIST), assess_one(lire.pk).reason) == ([], Reason.RECENT)


# Stop


def test_the_record_and_the_list_tell_of_a_hold(outreach, lire, sent, monkeypatch):
    def records(query):
        return listed(outreach, f"/admin/organizations/organization/?{query}")

    monkeypatch.setattr(reach, "LARGE", 1)
    reach.refresh()
    assert records("may=mail") == [lire]
    message = arrives(answering=sent, seems_stop=True)
    assert (tasks(outreach), on_home_page(outreach)) == ({"stop": [message]}, [])
    record = outreach.get(record_url(lire)).text
    assert all(one in record for one in ("Outreach is on hold.", "None may be used", page_of(message, "change")))
    assert "mailto:info@lire.example" not in record
    assert [records(one) for one in ("may=mail", "reach=email", "reach=none", "reach=held")] == [[], [], [], [lire]]
    assert 'warn">on hold' in outreach.get("/admin/organizations/organization/").text


def test_a_stop_is_an_objection_of_the_organization_and_the_senders_mailbox(outreach, lire, sent):
    other = club("conte", mailbox="secretariat@gmail.com")
    message = arrives("secretariat@gmail.com", answering=sent, seems_stop=True)
    for _click in range(2):
        decide(outreach, message, "objection")
    sent.refresh_from_db()
    assert (list(Organization.objects.objected()), Objection.objects.get()) == ([lire], sent.objection)
    assert (other.contacts.usable().exists(), Message.objects.holding().exists()) == (False, False)


def test_a_stop_only_declines_the_offer(outreach, lire, sent):
    decide(outreach, arrives(answering=sent, seems_stop=True), "decline")
    assert (standing(lire)[::2], assess_one(lire.pk).reason) == (("declined", False), Reason.DECLINED)
    assert (Objection.objects.count(), Message.objects.waiting().count()) == (0, 0)


@pytest.mark.parametrize("decision", ["objection", "decline"])
def test_one_decision_settles_all_their_stops_but_an_uncertain_one(outreach, sent, decision):
    first, _second = (arrives(answering=sent, seems_stop=True) for _time in range(2))
    uncertain = arrives("tresorier@lire.example", seems_stop=True)
    decide(outreach, first, decision)
    assert list(Message.objects.holding()) == [uncertain]


def test_a_stop_is_an_ordinary_reply(admin_client, lire, sent):
    message = arrives(answering=sent, seems_stop=True)
    decide(admin_client, message, "settle")
    assert assess_one(lire.pk).reason == Reason.HELD
    decide(admin_client, message, "reply")
    assert (standing(lire)[0], entries(lire), on_home_page(admin_client)) == ("in_talks", ["mail", "reply"], [message])
    assert assess_one(lire.pk).step == "mail"


def test_a_stop_can_be_called_automatic_only_once_it_is_decided(outreach, lire, sent):
    message = arrives(answering=sent, seems_stop=True)
    assert "This is an automatic reply" not in decide(outreach, message, "automatic").text
    assert assess_one(lire.pk).reason == Reason.HELD
    assert "This is an automatic reply" in decide(outreach, message, "reply").text


def test_a_no_that_we_did_not_recognize_is_decided_in_the_same_way(outreach, lire, sent):
    decide(outreach, arrives(answering=sent, words="Laissez-nous tranquilles."), "objection")
    assert list(Organization.objects.objected()) == [lire]


# The privacy officer


@pytest.mark.parametrize("decision", ["object_for_sender", "dismiss"])
def test_the_officer_decides_about_an_unknown_token(outreach, officer, lire, decision):
    message = arrives(unsubscribe_token="a" * 26)
    assert (tasks(outreach), tasks(officer)) == ({}, {"officer": [message]})
    assert "info@lire.example" in officer.get(page_of(message, "change")).text
    assert decide(outreach, message, decision).status_code == 403
    assert [decide(officer, message, decision).status_code for _click in range(2)] == [200, 200]
    assert Objection.objects.count() == Organization.objects.objected().count() == (decision != "dismiss")
    assert (tasks(officer), Message.objects.get().has_content) == ({}, False)


def test_the_officer_notes_mail_of_a_closed_record(officer, lire, sent):
    objections.record(Objection.Channel.PHONE, organizations=[lire])
    message = arrives(answering=sent)
    assert "Read it in the mailbox" in officer.get(page_of(message, "change")).text
    decide(officer, message, "dismiss")
    assert tasks(officer) == {}


def test_a_restricted_persons_stop_is_the_officers_to_decide(outreach, officer, lire, sent):
    restriction.restrict_value(email("mireille@gmail.com"))
    message = arrives("mireille@gmail.com", answering=sent, seems_stop=True)
    assert "The privacy officer decides about it." in outreach.get(record_url(lire)).text
    assert (tasks(outreach), tasks(officer)) == ({}, {"officer": [message], "stop": [message]})
    decide(officer, message, "decline")
    assert (tasks(officer), standing(lire)[0]) == ({}, "declined")


# Files


def eml(sender="mireille@gmail.com", text="Oui, volontiers.", **headers):
    message = EmailMessage()
    for name, value in ({"From": sender, "Subject": "Des livres", "Message_ID": "<1@mail.example>"} | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(text)
    return message.as_bytes()


def drop(client, organization, content):
    url = reverse("admin:organizations_message_add_file", args=[organization.pk])
    response = client.post(url, {"file": SimpleUploadedFile("mail.eml", content)}, follow=True)
    return " ".join(map(str, response.context["messages"]))


def test_a_dropped_file_is_that_organizations_reply_and_is_taken_once(outreach, lire, sent):
    assert drop(outreach, lire, eml()) == "Added to the timeline."
    assert drop(outreach, lire, eml()) == "We have this message already."
    assert filing.file(parsing.parse(eml())) is None
    message = Message.objects.get()
    assert (message.outgoing, message.event.user.username, standing(lire)[0]) == (sent, "amina", "in_talks")


def test_dropping_a_file_says_whose_an_uncertain_or_discarded_message_is(outreach, lire):
    other = club("conte")
    uncertain, discarded = (eml("tresorier@lire.example", text) for text in ("Oui.", "Mardi."))
    filing.file(parsing.parse(uncertain))
    decide(outreach, filing.file(parsing.parse(discarded)), "discard")
    for content in (uncertain, discarded):
        drop(outreach, other, content)
    assert list(Message.objects.values_list("organization", "is_uncertain")) == [(other.pk, False)] * 2


def test_a_dropped_file_is_no_newsletter_and_says_who_added_it(outreach, lire):
    drop(outreach, lire, eml(List_Unsubscribe="<mailto:leave@lire.example>"))
    assert Message.objects.waiting().get().kind == "reply"
    assert "added by Amina" in outreach.get(record_url(lire)).text


def test_a_dropped_bounce_retires_the_address(outreach, lire, sent):
    text = f"<info@lire.example>: 550 5.1.1 User unknown\n\nMessage-ID: {sent.message_id}\n"
    drop(outreach, lire, eml("MAILER-DAEMON@mx.example", text, Subject="Undelivered Mail Returned to Sender"))
    assert Contact.objects.get().bounced_at


def test_a_file_that_cannot_be_taken_is_explained(outreach, lire, sent):
    other = club("conte")
    foreign = "<info@conte.example>: 550 5.1.1 User unknown\n\nMessage-ID: <spam@elsewhere.example>\n"
    problems = {
        "not an e-mail": b"%PDF-1.7\n\x00\xff",
        "empty": b"",
        "larger than 10 MB": eml() + b"x" * parsing.MAX_BYTES,
        "conversation with Club lire": eml(In_Reply_To=sent.message_id),
        "not one that was sent from here": eml("MAILER-DAEMON@mx.example", foreign, Subject="Undelivered Mail"),
        "address belongs to Club lire": eml("info@lire.example"),
        "from a colleague": eml("odile@betfrika.example"),
    }
    assert [words for words, content in problems.items() if words not in drop(outreach, other, content)] == []
    assert not Message.objects.exists()


# Permissions


def test_each_page_asks_for_its_permission_and_its_method(client, outreach, officer, lire, sent):
    message, stranger = arrives(answering=sent), colleague("nobody", group="")[1]
    person = PartnerContact.objects.create(organization=lire, name="Paul", email="paul@gmail.com")
    page, answer, decision = (page_of(message, name) for name in ("change", "answer", "decide"))
    write = reverse("admin:organizations_message_write", args=[person.pk])
    add_file = reverse("admin:organizations_message_add_file", args=[lire.pk])

    assert {client.post(url).url.partition("?")[0] for url in (answer, decision, write, add_file)} == {"/admin/login/"}
    assert {stranger.get(url).status_code for url in (LIST, page, write)} == {403}
    assert {stranger.post(url).status_code for url in (answer, decision, write, add_file)} == {403}
    assert {officer.post(url).status_code for url in (answer, write, add_file)} == {403}
    assert 'id="write"' not in officer.get(page).text
    wrong = (
        outreach.get(decision),
        outreach.get(add_file),
        outreach.post(page),
        outreach.put(answer),
        outreach.put(write),
    )
    assert {response.status_code for response in wrong} == {405}
    assert {outreach.get(url).status_code for url in (page_of(message, "delete"), f"{LIST}add/")} == {403}
    assert outreach.post(decision, {"decision": "assign"}).status_code == 302
    assert list(Message.objects.waiting()) == [message]
