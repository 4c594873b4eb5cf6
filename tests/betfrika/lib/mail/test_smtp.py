from dataclasses import replace

import pytest
import trustme
from django.utils import translation

from betfrika.lib import setting
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import smtp as mail
from betfrika.lib.mail.account import Server
from betfrika.lib.mail.smtp import Outcome
from betfrika.lib.mail.trouble import Cause
from demo.mail_server import MailServer
from tests.betfrika.lib.mail.helpers import ADDRESS, PASSWORD, account_at, send
from tests.cluster.servers import free_port

pytestmark = pytest.mark.django_db


@pytest.fixture
def server(authority):
    with MailServer("starttls", authority) as server:
        server.passwords[ADDRESS] = PASSWORD
        accounts.save(account_at(server))
        yield server


def failure():
    with pytest.raises(mail.NotConnected) as caught, mail.connect():
        pass
    assert caught.value.reply.startswith(str(caught.value.cause.label))
    return caught.value.outcome, caught.value.cause


@pytest.mark.parametrize("encryption", ["starttls", "tls"])
@pytest.mark.parametrize("mechanism", ["PLAIN", "LOGIN"])
def test_it_logs_in_and_sends_with_any_letters_in_the_password(authority, encryption, mechanism):
    with MailServer(encryption, authority) as server:
        server.passwords[ADDRESS], server.mechanisms = "Bücher & thé €", {mechanism}
        accounts.save(account_at(server, password="Bücher & thé €"))
        assert send() == (Outcome.SENT, "")
    assert [message["From"].addresses[0].addr_spec for message in server.messages] == [ADDRESS]
    assert set(server.greetings) == {"betfrika.example"}


@pytest.mark.parametrize("encryption", ["starttls", "tls"])
@pytest.mark.parametrize("fault", ["another signer", "another name"])
def test_a_bad_certificate_gets_no_password(authority, encryption, fault):
    signer, name = (trustme.CA(), "127.0.0.1") if fault == "another signer" else (authority, "mail.example")
    with MailServer(encryption, signer, name) as server:
        accounts.save(account_at(server))
        assert (failure(), server.logins) == ((Outcome.LOGIN, Cause.CERTIFICATE), [])


def test_the_certificate_of_a_server_from_the_environment_is_verified_too(settings):
    with MailServer("tls", trustme.CA()) as server:
        settings.EMAIL_URL = f"smtp+ssl://office%40a.example:x@127.0.0.1:{server.port}"
        assert (failure(), server.logins) == ((Outcome.LOGIN, Cause.CERTIFICATE), [])


@pytest.mark.parametrize("encryption", ["starttls", "tls"])
def test_a_server_without_encryption_gets_no_password(encryption):
    with MailServer() as server:
        accounts.save(replace(account_at(server), smtp=Server("127.0.0.1", server.port, encryption)))
        assert (failure(), server.logins) == ((Outcome.LOGIN, Cause.NO_ENCRYPTION), [])


def test_a_wrong_password_is_tried_once(server):
    server.passwords[ADDRESS] = "another"
    assert (failure(), len(server.logins)) == ((Outcome.LOGIN, Cause.PASSWORD), 1)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("454 4.7.0 Temporary authentication failure", (Outcome.DOWN, Cause.BUSY)),
        ("534 5.7.9 Application-specific password required", (Outcome.LOGIN, Cause.APP_PASSWORD)),
        ("535 5.7.139 SmtpClientAuthentication is disabled for the Tenant", (Outcome.LOGIN, Cause.SWITCHED_OFF)),
    ],
)
def test_a_refused_login_has_its_cause(server, reply, expected):
    server.refuse_login = reply
    assert failure() == expected


def test_a_server_that_offers_no_login_that_we_know(server):
    server.mechanisms = {"GSSAPI"}
    assert failure() == (Outcome.LOGIN, Cause.NO_SUCH_LOGIN)


def test_a_password_that_the_server_repeats_is_neither_kept_nor_logged(server, log):
    server.refuse_login = f"535 {PASSWORD} is wrong"
    assert send()[1].endswith("(535 … is wrong)")
    assert log.getvalue() == f"The mail server did not let us in: {Cause.PASSWORD.label}\n"


def test_a_server_that_is_down_is_named_as_the_cause_in_the_staffs_language(settings):
    settings.EMAIL_URL = f"smtp://office%40a.example@127.0.0.1:{free_port()}"
    assert send() == (Outcome.DOWN, Cause.NO_ANSWER.label)
    setting.save("STAFF_LANGUAGE", "fr")
    with translation.override("fr"):
        french = str(Cause.NO_ANSWER.label)
    assert send() == (Outcome.DOWN, french)


def test_without_a_mailbox_nothing_is_sent():
    assert send() == (Outcome.LOGIN, Cause.NO_MAILBOX.label)


def test_a_connection_outlasts_a_refusal(server):
    server.refuse["gone@lire.example"] = "550 No such user"
    with mail.connect() as line:
        outcomes = [mail.hand_over(line, mail.new_mail(f"{one}@lire.example", "", ""))[0] for one in ("gone", "info")]
    assert outcomes == [Outcome.NO_SUCH_RECIPIENT, Outcome.SENT]


@pytest.mark.parametrize(("hook", "outcome"), [("handle_RCPT", Outcome.DOWN), ("handle_DATA", Outcome.UNKNOWN)])
def test_a_line_that_breaks_leaves_doubt_only_once_the_text_has_left(smtp, hook, outcome):
    async def hang_up(server, *_):
        server.transport.abort()
        return "250 OK"

    setattr(smtp, hook, hang_up)
    assert send()[0] == outcome


def test_starttls_on_a_port_for_tls_names_the_encryption(authority, monkeypatch):
    monkeypatch.setattr(mail, "TIMEOUT_SECONDS", 0.5)
    with MailServer("tls", authority) as server:
        accounts.save(replace(account_at(server), smtp=Server("127.0.0.1", server.port, "starttls")))
        assert failure() == (Outcome.DOWN, Cause.SILENT)
