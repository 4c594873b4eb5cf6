from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
import trustme

from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import imap
from betfrika.lib.mail.trouble import Cause, Trouble
from betfrika.mailbox import connecting
from demo.mail_server import MailServer
from demo.web import DIRECT, as_json
from tests.betfrika.lib.mail.dovecot import Dovecot
from tests.betfrika.lib.mail.helpers import ADDRESS, account_at, signed_in

pytestmark = [pytest.mark.dovecot, pytest.mark.django_db]

PASSWORD = 'Bücher "&" thé'


@pytest.fixture
def server(authority, sign_in):
    with MailServer("tls", authority) as server:
        server.passwords[ADDRESS], server.tokens[ADDRESS] = PASSWORD, sign_in.access_tokens
        yield server


@pytest.fixture
def dovecot(authority, sign_in, web):
    def introspect(hit):
        is_ours = dict(parse_qsl(hit.body.decode()))["token"] in sign_in.access_tokens
        return as_json({"active": str(is_ours).lower(), "email": ADDRESS})

    web.serve(DIRECT, {"/introspect": introspect})
    with Dovecot(authority, ADDRESS, PASSWORD, f"{web.url}/introspect") as dovecot:
        yield dovecot


def cause_of_failure(account):
    with pytest.raises(Trouble) as caught, imap.inbox(account):
        pass
    return caught.value.cause


@pytest.mark.parametrize("encryption", ["tls", "starttls"])
def test_reading_leaves_a_message_unread(server, dovecot, encryption):
    account = account_at(server, password=PASSWORD, imap=getattr(dovecot, encryption))
    with imap.inbox(account) as inbox:
        inbox.append("INBOX", b"Subject: Yes\r\n\r\nGladly.\r\n")
    with imap.inbox(account) as inbox:
        (message,) = inbox.fetch(inbox.search(), ["BODY[]"]).values()
        assert b"Gladly." in message[b"BODY[]"]
        assert len(inbox.search("UNSEEN")) == 1


def test_a_wrong_password(server, dovecot):
    assert cause_of_failure(account_at(server, imap=dovecot.tls)) == Cause.PASSWORD


def test_a_token_is_renewed_for_reading_too_and_a_withdrawn_one_is_refused(server, dovecot, sign_in):
    sign_in.lifetime = 0
    accounts.save(signed_in(sign_in, server, imap=dovecot.tls))
    sign_in.lifetime = 3600
    sign_in.access_tokens.clear()
    with imap.inbox(accounts.saved()) as inbox:
        assert inbox.search() == []
    sign_in.access_tokens.clear()
    assert cause_of_failure(accounts.saved()) == Cause.TOKEN


@pytest.mark.parametrize("encryption", ["tls", "starttls"])
def test_a_bad_certificate_gets_no_password(server, web, encryption):
    with Dovecot(trustme.CA(), ADDRESS, PASSWORD, web.url) as dovecot:
        account = account_at(server, password=PASSWORD, imap=getattr(dovecot, encryption))
        assert cause_of_failure(account) == Cause.CERTIFICATE


def test_a_server_with_only_the_old_login_takes_no_accents(server, authority, web, monkeypatch):
    monkeypatch.setattr(imap.IMAPClient, "has_capability", lambda *_: False)  # Dovecot always offers both
    with Dovecot(authority, ADDRESS, "plain words", web.url) as dovecot:
        account = account_at(server, password="plain words", imap=dovecot.tls)
        with imap.inbox(account) as inbox:
            assert inbox.search() == []
        assert cause_of_failure(replace(account, password=PASSWORD)) == Cause.ONLY_ASCII


@pytest.mark.parametrize("way", ["password", "sign-in"])
def test_a_mailbox_is_connected_for_sending_and_reading(server, dovecot, sign_in, way):
    account = account_at(server, password=PASSWORD) if way == "password" else signed_in(sign_in, server)
    trial = connecting.connect(replace(account, imap=dovecot.tls), "Postbote GmbH")
    assert ([step.trouble for step in trial.steps], accounts.saved().imap) == ([""] * 5, dovecot.tls)
