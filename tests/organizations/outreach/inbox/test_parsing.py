import re
import unicodedata
from datetime import UTC, datetime
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from organizations.outreach.inbox import mime
from organizations.outreach.inbox.incoming import Kind
from organizations.outreach.inbox.parsing import MAX_BYTES, NoMail, parse
from tests.organizations.outreach.inbox.raw import TOKEN, parsed, written

HEAD = b"From: info@lire.example\nSubject: Re: Books\nIn-Reply-To: <1@betfrika.example>\n"
OTHER_TOKEN = "zyxwvutsrqpn"


def test_a_reply_with_all_its_parts():
    mail = written(
        "Oui, très volontiers.",
        From="=?iso-8859-1?q?Tchana=2C_H=E9l=E8ne?= <Info@XN--bcher-kva.example>",
        Subject="Re: Des livres pour l’été",
        Date="Tue, 05 Jan 2027 10:02:00 +0100",
        Message_ID="<3@lire.example>",
        References="<1@betfrika.example> <2@relay.example> <0@betfrika.example>",
        In_Reply_To="<2@relay.example>",
    )
    mail.add_alternative("<p>The same in <b>HTML</b></p>", subtype="html")
    mail.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="liste d’été.pdf")
    mail.add_attachment("Stop. Unsubscribe.", filename="notes.txt")
    mail.add_attachment(written("Stop.", Subject="Earlier"))
    incoming = parse(mail.as_bytes())
    assert (incoming.kind, incoming.name, incoming.address) == (Kind.REPLY, "Tchana, Hélène", "info@bücher.example")
    assert (incoming.subject, incoming.sent_at) == ("Re: Des livres pour l’été", datetime(2027, 1, 5, 9, 2, tzinfo=UTC))
    assert incoming.message_id == "<3@lire.example>"
    assert incoming.references == ["<1@betfrika.example>", "<0@betfrika.example>", "<2@relay.example>"]
    assert incoming.own_words == incoming.whole_text == "Oui, très volontiers."
    assert incoming.attachments == ["liste d’été.pdf", "notes.txt", "Earlier.eml"]
    assert not (incoming.seems_stop or incoming.is_skipped or incoming.failure)


@pytest.mark.parametrize(
    ("charset", "encoding"),
    [("iso-8859-1", "cp1252"), ("utf-8", "utf-8"), ("unheard-of", "utf-8"), ("punycode", "utf-8")],
)
def test_text_is_read_in_the_encoding_that_it_names(charset, encoding):
    raw = f"From: Hélène <info@lire.example>\nContent-Type: text/plain; charset={charset}\n\n".encode()
    incoming = parse(raw + "L’été à 5 €".encode(encoding))
    assert (incoming.name, incoming.own_words) == ("Hélène", "L’été à 5 €")


@pytest.mark.parametrize(
    ("header", "reply_to"),
    [("Paul <Paul@Lire.example>", "paul@lire.example"), ("INFO@lire.example", ""), ("nobody", ""), ("", "")],
)
def test_reply_to_is_kept_where_it_names_another_address(header, reply_to):
    assert parse(HEAD + f"Reply-To: {header}\n\nOui.".encode()).reply_to == reply_to


def test_an_empty_plain_version_gives_way_to_the_html():
    mail = written(" ")
    mail.add_alternative("<p>Oui.</p>", subtype="html")
    assert parse(mail.as_bytes()).own_words == "Oui."


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        ({"Auto_Submitted": "auto-replied"}, Kind.AUTOMATIC),
        ({"Auto_Submitted": "auto-generated"}, Kind.AUTOMATIC),
        ({"X_Auto_Response_Suppress": "All"}, Kind.AUTOMATIC),
        ({"X_Autoreply": "yes"}, Kind.AUTOMATIC),
        ({"Precedence": "bulk"}, Kind.AUTOMATIC),
        ({"Return_Path": "<>"}, Kind.AUTOMATIC),
        ({"Subject": "[EXTERN] Abwesenheitsnotiz: Bücher"}, Kind.AUTOMATIC),
        ({"Subject": "Automatisch antwoord: Boeken"}, Kind.AUTOMATIC),
        ({"Subject": "Out of Office Re: Books"}, Kind.AUTOMATIC),
        ({"Subject": "Gelesen: Bücher"}, Kind.OTHER),
        ({"List_Unsubscribe": "<https://lire.example/leave>", "Subject": "Our news"}, Kind.OTHER),
        ({"Auto_Submitted": "no"}, Kind.REPLY),
        ({"Subject": "Re: Out of office"}, Kind.REPLY),
        ({"Subject": "Read together with us"}, Kind.REPLY),
        ({"Subject": "Absence de livres dans le colis"}, Kind.REPLY),
        ({"Subject": "Refusé : votre offre"}, Kind.REPLY),
        ({"Subject": "Accepté : votre offre"}, Kind.REPLY),
        ({"Subject": "Absente la semaine dernière, mais intéressée"}, Kind.REPLY),
        ({"Subject": "Im Urlaub gewesen, jetzt gern"}, Kind.REPLY),
        ({"Subject": "Accusé de réception des livres"}, Kind.REPLY),
        ({"Subject": "Absente : Des livres"}, Kind.AUTOMATIC),
        ({"Subject": "Afwezig Re: Boeken"}, Kind.AUTOMATIC),
        ({"Subject": "Accusé de réception"}, Kind.AUTOMATIC),
        ({"Subject": "Eingangsbestätigung"}, Kind.AUTOMATIC),
        ({"From": "postmaster@lire.example"}, Kind.REPLY),
        ({"List_Id": "<office.lire.example>", "Precedence": "list", "In_Reply_To": "<1@b.example>"}, Kind.REPLY),
    ],
    ids=str,
)
def test_the_headers_tell_a_person_from_a_program(headers, kind):
    assert parsed("Back on 5.1.27. We have 550 books.", **headers).kind == kind


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Thank you. This is an automated response.", Kind.AUTOMATIC),
        ("Nous avons bien reçu votre message. Ceci est un message automatique.", Kind.AUTOMATIC),
        ("Dies ist eine automatisch erstellte Nachricht.", Kind.AUTOMATIC),
        ("*** Dit is een automatisch bericht ***", Kind.AUTOMATIC),
        ("I wonder whether this is an automated message. If not, yes!", Kind.REPLY),
        ("Ceci est un message automatique ? Sinon, oui.", Kind.REPLY),
        ("Oui.\n\n> Ceci est un message automatique.", Kind.REPLY),
        ("Gern.\n\nDiese E-Mail wurde automatisch auf Viren geprüft.", Kind.REPLY),
    ],
)
def test_a_program_is_also_known_by_what_it_calls_itself(text, kind):
    assert parsed(text).kind == kind


def test_the_answer_to_an_invitation_is_known_by_its_calendar_entry():
    mail = written("", Subject="Accepté : Collecte")
    mail.add_alternative("BEGIN:VCALENDAR\nMETHOD:REPLY\nEND:VCALENDAR", subtype="calendar")
    assert parse(mail.as_bytes()).kind == Kind.OTHER


@pytest.mark.parametrize("report", ["disposition-notification", "feedback-report"])
def test_a_read_receipt_or_a_complaint_is_no_answer(report):
    head = f"Content-Type: multipart/report; report-type={report}; boundary=b\n\n--b\n\nIt was read.\n--b--\n"
    assert parse(HEAD + head.encode()).kind == Kind.OTHER


def test_our_links_are_found_also_when_wrapped_or_only_the_target_of_a_link():
    wrapped = f"https://safelinks.example/?url={quote(f'https://crm.example/u/{TOKEN}', safe='')}&data=05"
    html = f'{wrapped} <a href="https://crm.example/y/{OTHER_TOKEN}">Yes</a> https://forum.example/u/mireilletchana'
    assert parsed(html, "html").quoted_tokens == [TOKEN, OTHER_TOKEN]


@pytest.mark.parametrize(
    ("subject", "headers", "token"),
    [
        (f"Unsubscribe {TOKEN}", {}, TOKEN),
        (f"Re: UNSUBSCRIBE {TOKEN.upper()}", {}, TOKEN),
        (f"Unsubscribe%20{TOKEN}", {}, TOKEN),
        (f"[EXT] Unsubscribe {TOKEN}", {"Auto_Submitted": "auto-replied", "In_Reply_To": "<1@b.example>"}, TOKEN),
        (f"Automatic reply: Unsubscribe {TOKEN}", {}, ""),
        (f"Re: Unsubscribe {TOKEN}", {"Auto_Submitted": "auto-replied"}, ""),
        (f"Undeliverable: Unsubscribe {TOKEN}", {"From": "mailer-daemon@lire.example"}, ""),
        ("Unsubscribe confirmation", {}, ""),
    ],
)
def test_the_token_in_a_subject_counts_unless_a_program_only_echoes_it(subject, headers, token):
    assert parsed(Subject=subject, **headers).unsubscribe_token == token


def test_a_saved_copy_has_the_identity_of_the_one_in_the_mailbox():
    mail = written("Oui, très\nvolontiers.", Message_ID="<1@lire.example>", Date="Tue, 05 Jan 2027 10:02:00 +0100")
    in_mailbox = mail.as_bytes().replace(b"\n", b"\r\n")
    mail.replace_header("Date", "Tue, 05 Jan 2027 09:02:00 +0000")
    mail.set_content("Oui, très volontiers.", cte="base64")
    saved = b"\xef\xbb\xbfFrom - Tue Jan 05 10:03:00 2027\nX-Mozilla-Status: 0001\n" + mail.as_bytes()
    assert parse(saved).identity == parse(in_mailbox).identity


@pytest.mark.parametrize("headers", [{}, {"Message_ID": "<always-the-same@lire.example>"}])
def test_two_messages_differ_though_their_message_ids_do_not(headers):
    others = [parsed("Non.", **headers), parsed(From="b@lire.example", **headers), parsed(Subject="Hi", **headers)]
    assert len({one.identity for one in (parsed(**headers), *others)}) == 4


@pytest.mark.parametrize(
    "raw", [b"", b"\n\n", b"%PDF-1.7\nFrom: x", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"name: Lire\n"]
)
def test_what_is_no_email_is_refused(raw):
    with pytest.raises(NoMail, match=r"\.eml"):
        parse(raw)


def nested(depth):
    return (
        b"".join(b"Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n" % (n, n) for n in range(depth)) + b"\nOui."
    )


UNREADABLE = {
    "too large": lambda: b"\n" + b"x" * MAX_BYTES,
    "too many lines": lambda: b"\n" * (mime.MAX_LINES + 1),
    "too deep": lambda: nested(5000),
    "messages within messages": lambda: b"Content-Type: message/rfc822\n\n" * 5000,
    "too many parts": lambda: b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nOui.\n" * 5000,
    "no boundary": lambda: b"Content-Type: multipart/mixed; boundary=b\n\n--other\n\nOui.",
}


@pytest.mark.parametrize("rest", UNREADABLE.values(), ids=UNREADABLE)
def test_of_a_huge_or_malformed_message_only_the_headers_are_read(rest):
    incoming = parse(HEAD + rest())
    assert (incoming.is_skipped, incoming.kind, incoming.whole_text) == (True, Kind.REPLY, "")
    assert (incoming.address, incoming.references) == ("info@lire.example", ["<1@betfrika.example>"])
    assert parse(b"From: MAILER-DAEMON@lire.example\n" + rest()).kind == Kind.BOUNCE


def assert_fit_to_store(incoming):
    failure = [incoming.failure.words, *incoming.failure.addresses] if incoming.failure else []
    lines = [incoming.name, incoming.address, incoming.subject, incoming.message_id, *incoming.attachments]
    texts = "".join([*lines, *incoming.references, incoming.own_words, incoming.whole_text, *failure])
    assert {letter for letter in set(texts) if unicodedata.category(letter) in ("Cc", "Cs")} <= {"\n", "\t"}
    assert "\n" not in "".join(lines)
    assert all(len(text) <= limit for text, limit in zip(lines, [200, 254, 300, 250], strict=False))
    assert max(len(incoming.own_words), len(incoming.whole_text)) <= mime.MAX_TEXT


NASTY = {
    "comments in comments": lambda: b"From: " + b"(" * 100_000 + b"\n\nOui.",
    "long headers": lambda: b"From: %s <a@lire.example>\nSubject: %s\n\nOui." % (b"n" * 900, b"=?utf-8?q?a?= " * 9000),
    "many recipients": lambda: HEAD + b"To: " + b"a@b.example,\n " * 100_000 + b"c\n\nOui.",
    "many headers": lambda: HEAD + b"X: y\n" * 150_000 + b"\nOui.",
    "many parameters": lambda: HEAD + b'Content-Type: text/plain; a="' + b";" * 1_000_000 + b"\n\nOui.",
    "control characters": lambda: (
        b"From: =?utf-7?q?+2AA-=00?= <a@b.example>\nSubject: a\0\x1b\xff\n\nO\0u\x1bi\xed\xa0\x80"
    ),
    "one long word": lambda: HEAD + b"\n" + b"a" * 5_000_000,
    "almost an introduction": lambda: HEAD + b"\n" + (b"On 2027 a b " * 20 + b"\n") * 20_000,
    "many introductions": lambda: HEAD + b"\n" + b"a@b wrote:\n>\n" * 90_000,
    "open tags": lambda: HEAD + b"Content-Type: text/html\n\n" + b"<blockquote><b>a</i>" * 200_000,
    "many attributes": lambda: (
        HEAD + b"Content-Type: text/html\n\n<p " + b" ".join(b"a%d" % n for n in range(10**5)) + b">"
    ),
    "a bounce of addresses": lambda: b"From: mailer-daemon@b.example\n\n" + b"a@" * 2_000_000,
}


@pytest.mark.parametrize("raw", NASTY.values(), ids=NASTY)
def test_a_nasty_message_gives_plain_and_bounded_text(raw):
    assert_fit_to_store(parse(raw()))


@settings(max_examples=300)
@given(st.data())
def test_no_damage_to_a_message_makes_it_raise(data):
    mail = written(
        "Oui.", Date="Tue, 05 Jan 2027 10:02:00 +0100", From=data.draw(st.sampled_from(["a@b.c", "mailer-daemon"]))
    )
    mail.add_alternative("<p>Oui.</p>", subtype="html")
    mail.add_attachment(b"x", maintype="image", subtype="png", filename="é.txt")
    mail.set_boundary("outer"), mail.get_payload(0).set_boundary("inner")
    pieces = re.split(rb"(\W)", b"Received: by us\n" + mail.as_bytes())
    for _ in range(4):
        pieces[data.draw(st.integers(8, len(pieces) - 1))] = data.draw(st.binary(max_size=12))
    assert_fit_to_store(parse(b"".join(pieces)))
