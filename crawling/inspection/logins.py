"""Login walls that answer with a redirect or an ordinary page, rather than with a 401."""

import re
from urllib.parse import urlsplit

from organizations.values.tables import phrases
from organizations.values.text import fold

LOGIN_PATH = re.compile(r"/(?:wp-)?(?:log-?in|sign-?in|sign-?up|authwall|checkpoint|challenge)(?:\.\w+)?(?:/|$)", re.I)
LOGIN_WORDS = phrases(
    """log in, log into, login, sign in, sign up, se connecter, connectez vous, connexion, s inscrire
    anmelden, registrieren, melde dich an, aanmelden, inloggen"""
)


def is_login_address(url: str) -> bool:
    return bool(LOGIN_PATH.search(urlsplit(url).path))


def is_login_title(title: str) -> bool:
    return bool(LOGIN_WORDS.search(fold(title)))
