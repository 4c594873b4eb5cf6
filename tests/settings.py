"""The product's settings, in an environment of the tests' own. TEST_DATABASE_URL runs them on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

from demo.dns import NameServer

_data = tempfile.mkdtemp(prefix="betfrika-test-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
for _name in list(os.environ):
    if _name.endswith(("_API_KEY", "_URL")) and _name != "TEST_DATABASE_URL":
        del os.environ[_name]
NOWHERE = "http://127.0.0.1:9"  # so that a test that forgets its stand-in sends nothing off this machine
os.environ.update(
    dict.fromkeys(
        ["CRAWLER_PROXY", "ANTHROPIC_BASE_URL", "SERPER_BASE_URL", "PLACES_BASE_URL", "OVERPASS_URL"], NOWHERE
    ),
    **dict.fromkeys(["MICROSOFT_LOGIN_URL", "GOOGLE_LOGIN_URL", "GOOGLE_TOKEN_URL"], NOWHERE),
    BETFRIKA_DATA_DIR=_data,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    CRAWLER_PAUSE_SECONDS="0.001",
    CRAWLER_THREADS="20",
    DNS_RESOLVER=NameServer().start().address,  # it knows no name, and says so at once
)

from betfrika.settings import *  # noqa: E402, F403
from betfrika.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{_data}/test.sqlite3"}  # a file, since threads share it
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
