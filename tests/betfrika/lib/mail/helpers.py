"""An invented mailbox on loopback servers."""

from urllib.parse import parse_qsl, urlsplit

import requests

from betfrika.lib.mail import oauth, smtp
from betfrika.lib.mail.account import Account, Grant, Server

ADDRESS = "partners@betfrika.example"
PASSWORD = "an invented password"


def at(server):
    return Server("127.0.0.1", server.port, server.encryption)


def account_at(server, **fields):
    return Account(at(server), **{"address": ADDRESS, "user": ADDRESS, "password": PASSWORD} | fields)


def way_back(sign_in_url):
    """Where the provider's stand-in sends the browser."""
    return requests.get(sign_in_url, allow_redirects=False, timeout=30).headers["Location"]


def signed_in(sign_in, server, provider="microsoft", **fields):
    """An account with its first tokens."""
    grant = Grant(sign_in.client_id, sign_in.client_secret, sign_in.tenant)
    account = account_at(server, password="", grant=grant, provider=provider, **fields)
    back = way_back(oauth.sign_in_url(account, "http://localhost/back", "state", "verifier"))
    return oauth.redeem(account, dict(parse_qsl(urlsplit(back).query))["code"], "http://localhost/back", "verifier")


def send(recipient="info@lire.example"):
    return smtp.send(smtp.new_mail(recipient, "Books", "Hello"))
