"""Signing in at Microsoft or Google (OAuth 2 with PKCE), and keeping the tokens fresh."""

import base64
import hashlib
import logging
import time
from dataclasses import asdict, dataclass, replace
from urllib.parse import quote, urlencode

import requests
from django.conf import settings

from betfrika.lib import jobs
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail.account import TIMEOUT_SECONDS, Account, Grant
from betfrika.lib.mail.trouble import Cause, Trouble, quoted

logger = logging.getLogger(__name__)

SPARE_SECONDS = 120  # a token that ends sooner is renewed first
PATIENCE_SECONDS = 45  # for another process's renewal; longer than a killed process holds its job
APP_ERRORS = {"invalid_client", "unauthorized_client", "deleted_client", "disabled_client", "invalid_request"}


@dataclass
class Service:
    sign_in_url: str
    token_url: str
    scope: str
    options: dict[str, str]


def sign_in_url(account: Account, return_url: str, state: str, verifier: str) -> str:
    """Where the administrator's browser goes to give us the use of the mailbox."""
    assert account.grant
    service = _service(account)
    query = {
        "client_id": account.grant.client_id,
        "response_type": "code",
        "redirect_uri": return_url,
        "scope": service.scope,
        "state": state,
        "code_challenge": base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"="),
        "code_challenge_method": "S256",
        "login_hint": account.user,
    }
    return f"{service.sign_in_url}?{urlencode(query | service.options)}"


def redeem(account: Account, code: str, return_url: str, verifier: str) -> Account:
    """The account with its first tokens, for the code that the browser brought back. Raises Trouble."""
    grant = _ask(account, grant_type="authorization_code", code=code, redirect_uri=return_url, code_verifier=verifier)
    if not grant.refresh_token:  # the mailbox would stop working within the hour
        raise Trouble(Cause.GRANT_ENDED)
    return replace(account, grant=grant)


def access_token(account: Account) -> str:
    """Raises Trouble. One process at a time renews it, because a refresh token may be good for one use only."""
    assert account.grant
    if _is_fresh(account.grant):
        return account.grant.access_token
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < give_up_at:
        with jobs.alone("mailbox token") as our_turn:
            if our_turn:
                return _renewed(account).access_token
        time.sleep(0.1)
    raise Trouble(Cause.NO_SIGN_IN)


def drop_access_token(token: str) -> None:
    """After a server has refused it. The next try asks for a new one, and so learns whether the permission is gone."""
    with accounts.changing() as secret:
        grant = secret.get("account", {}).get("grant")
        if grant and grant["access_token"] == token:
            grant.update(access_token="", expires_at=0)


def _renewed(account: Account) -> Grant:
    latest = accounts.saved()  # another process may have renewed it, or an administrator replaced it
    if not latest or not latest.grant or (latest.user, latest.smtp) != (account.user, account.smtp):
        raise Trouble(Cause.NO_MAILBOX)
    if _is_fresh(latest.grant):
        return latest.grant
    grant = _ask(latest, grant_type="refresh_token", refresh_token=latest.grant.refresh_token)
    with accounts.changing() as secret:
        if secret.get("account", {}).get("grant") == asdict(latest.grant):  # not disconnected or replaced meanwhile
            secret["account"]["grant"] = asdict(grant)
    return grant


def _is_fresh(grant: Grant) -> bool:
    return time.time() + SPARE_SECONDS < grant.expires_at


def _ask(account: Account, **form: str) -> Grant:
    assert account.grant
    grant, service = account.grant, _service(account)
    form |= {"client_id": grant.client_id, "client_secret": grant.client_secret, "scope": service.scope}
    try:
        response = requests.post(
            service.token_url,
            data=form,
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
            verify=settings.MAIL_CA_BUNDLE or True,
        )
        answer = dict(response.json())
        if response.status_code in (400, 401):
            cause = Cause.APP_REFUSED if answer["error"] in APP_ERRORS else Cause.GRANT_ENDED
            secrets = (grant.client_secret, grant.refresh_token, form.get("code", ""))
            raise Trouble(cause, quoted(str(answer.get("error_description") or answer["error"]), *secrets))
        return replace(
            grant,
            access_token=answer["access_token"],
            refresh_token=answer.get("refresh_token") or grant.refresh_token,  # Google keeps the old one
            expires_at=time.time() + int(answer.get("expires_in", 3600)),
        )
    except (OSError, ValueError, TypeError, KeyError) as error:
        logger.warning("The mail provider gave no token: %s", error)
        raise Trouble(Cause.NO_SIGN_IN) from None


def _service(account: Account) -> Service:
    assert account.grant
    if account.provider == "google":
        # Without these options, Google gives a refresh token at the very first sign-in at most.
        options = {"access_type": "offline", "prompt": "consent"}
        return Service(settings.GOOGLE_LOGIN_URL, settings.GOOGLE_TOKEN_URL, "https://mail.google.com/", options)
    base = f"{settings.MICROSOFT_LOGIN_URL.rstrip('/')}/{quote(account.grant.tenant, safe='')}/oauth2/v2.0"
    scope = "offline_access https://outlook.office.com/SMTP.Send"
    if account.imap:
        scope += " https://outlook.office.com/IMAP.AccessAsUser.All"
    return Service(f"{base}/authorize", f"{base}/token", scope, {"prompt": "select_account"})
