"""A stand-in for the OAuth sign-in of Microsoft and Google. It asks nothing, and sends the browser straight back."""

import base64
import hashlib
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit

from demo.web import DIRECT, Hit, Reply, Web, as_json, redirect


class SignIn:
    """Give the product its `settings`, and a mail server its `access_tokens`. Each refresh token works once."""

    tenant = "betfrika.example"
    client_id = "11111111-2222-3333-4444-555555555555"

    def __init__(self, web: Web) -> None:
        self.client_secret = "invented-client-secret"
        self.lifetime = 3600
        self.rotates = True  # as Microsoft does; Google keeps the refresh token
        self.declines = False
        self.access_tokens: set[str] = set()
        self.refresh_tokens: set[str] = set()
        self.sign_ins: dict[str, dict[str, str]] = {}  # what each code was asked for with
        self.requests: list[dict[str, str]] = []  # for tokens
        base = f"/{self.tenant}/oauth2/v2.0"
        self.settings = {
            "MICROSOFT_LOGIN_URL": web.url,
            "GOOGLE_LOGIN_URL": f"{web.url}{base}/authorize",
            "GOOGLE_TOKEN_URL": f"{web.url}{base}/token",
        }
        others = web.sites.get(DIRECT, ({}, ""))[0]
        pages = {f"{base}/authorize": self.authorize, f"{base}/token": lambda hit: self.token(hit)}
        web.serve(DIRECT, {**others, **pages}, "http")

    def authorize(self, hit: Hit) -> Reply:
        asked, code = dict(parse_qsl(urlsplit(hit.path).query)), secrets.token_urlsafe()
        self.sign_ins[code] = asked
        answer = {"error": "access_denied"} if self.declines else {"code": code}
        return redirect(f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}", 302)

    def token(self, hit: Hit) -> Reply:
        form = dict(parse_qsl(hit.body.decode()))
        self.requests.append(form)
        if (form["client_id"], form["client_secret"]) != (self.client_id, self.client_secret):
            return as_json({"error": "invalid_client", "error_description": "The client secret has expired."}, 401)
        is_first = form["grant_type"] == "authorization_code"
        if not (self._code_fits(form) if is_first else form["refresh_token"] in self.refresh_tokens):
            return as_json({"error": "invalid_grant", "error_description": "The grant has expired."}, 400)
        answer = {"access_token": f"access-{secrets.token_hex()}"}
        self.access_tokens.add(answer["access_token"])
        if is_first or self.rotates:
            answer["refresh_token"] = f"refresh-{secrets.token_hex()}"
            self.refresh_tokens.discard(form.get("refresh_token", ""))
            self.refresh_tokens.add(answer["refresh_token"])
        return as_json({**answer, "token_type": "Bearer", "expires_in": self.lifetime})

    def _code_fits(self, form: dict[str, str]) -> bool:
        asked = self.sign_ins.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode()
        return (asked.get("code_challenge"), asked.get("redirect_uri")) == (challenge.rstrip("="), form["redirect_uri"])
