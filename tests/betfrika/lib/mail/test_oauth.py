import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection

from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import oauth
from betfrika.lib.mail.smtp import Outcome
from betfrika.lib.mail.trouble import Cause
from demo.mail_server import MailServer
from demo.web import Reply, as_json
from tests.betfrika.lib.mail.helpers import ADDRESS, send, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def server(authority, sign_in):
    with MailServer("starttls", authority) as server:
        server.tokens[ADDRESS] = sign_in.access_tokens
        accounts.save(signed_in(sign_in, server))
        sign_in.requests.clear()
        yield server


def let_the_token_expire():
    account = accounts.saved()
    accounts.save(replace(account, grant=replace(account.grant, expires_at=0)))


def test_a_fresh_token_is_used_again(server, sign_in):
    assert [send()[0], send()[0], sign_in.requests] == [Outcome.SENT, Outcome.SENT, []]


@pytest.mark.parametrize(("provider", "rotates"), [("microsoft", True), ("google", False)])
def test_it_renews_the_token_time_after_time(server, sign_in, provider, rotates):
    sign_in.rotates = rotates
    accounts.save(signed_in(sign_in, server, provider))
    for _ in range(3):
        let_the_token_expire()
        assert send()[0] == Outcome.SENT
    assert len({token for _user, token in server.logins}) == 3


@pytest.mark.django_db(transaction=True)
def test_of_several_workers_one_renews_it(server, sign_in):
    let_the_token_expire()
    stale, together = accounts.saved(), threading.Barrier(4)

    def work(_):
        together.wait()
        try:
            return oauth.access_token(stale)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        tokens = set(pool.map(work, range(4)))
    grant = accounts.saved().grant
    assert (tokens, {grant.refresh_token}, len(sign_in.requests)) == ({grant.access_token}, sign_in.refresh_tokens, 1)


@pytest.mark.django_db(transaction=True)
def test_a_renewal_does_not_bring_back_a_mailbox_that_was_disconnected_meanwhile(server, sign_in):
    answer = sign_in.token

    def disconnect_first(hit):
        accounts.disconnect()
        connection.close()
        return answer(hit)

    let_the_token_expire()
    sign_in.token = disconnect_first
    oauth.access_token(accounts.saved())
    assert (len(sign_in.requests), accounts.stored()) == (1, {})


def test_an_expired_secret_asks_to_connect_again(server, sign_in):
    let_the_token_expire()
    sign_in.client_secret = "a newer one"
    assert send() == (Outcome.LOGIN, f"{Cause.APP_REFUSED.label} (The client secret has expired.)")


def test_a_withdrawn_permission_asks_to_connect_again(server, sign_in, log):
    grant = accounts.saved().grant
    sign_in.access_tokens.clear()
    sign_in.refresh_tokens.clear()
    for cause in (Cause.TOKEN, Cause.GRANT_ENDED):
        outcome, reply = send()
        assert (outcome, reply.startswith(str(cause.label))) == (Outcome.LOGIN, True)
    assert not [one for one in (grant.access_token, grant.refresh_token, grant.client_secret) if one in log.getvalue()]


@pytest.mark.parametrize("answer", [Reply("Down", 503), as_json([1]), as_json({"error": "busy"}, 429), Reply(raw=[])])
def test_an_outage_at_the_provider_passes(server, sign_in, answer):
    let_the_token_expire()
    sign_in.token = lambda hit: answer
    assert send() == (Outcome.DOWN, Cause.NO_SIGN_IN.label)
    del sign_in.token
    assert send()[0] == Outcome.SENT
