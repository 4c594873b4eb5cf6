import io
import logging
import shutil
from types import SimpleNamespace

import hypothesis
import pytest
import trustme
from django.core.cache import cache
from django.utils import translation

from betfrika.lib.mail import account as accounts
from betfrika.logs import Formatter
from demo.dns import NameServer
from demo.imap_server import ImapServer
from demo.mail_server import MailServer
from demo.sign_in import SignIn
from demo.web import Web
from organizations.imports import importing, reading
from privacy.erasure import files

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_mail_files():
    """The data folder outlasts a test, and erasure looks into its mail."""
    shutil.rmtree(files.mail_folder(), ignore_errors=True)


@pytest.fixture(autouse=True)
def no_kept_figures():
    """The menu's and the charts' figures outlast a test's database."""
    cache.clear()


@pytest.fixture(autouse=True)
def default_language():
    """A request leaves its language active on the thread, where the next test would meet it."""
    translation.deactivate()


@pytest.fixture
def web(tmp_path, settings):
    """The loopback internet, with the crawler pointed at it."""
    with Web(tmp_path) as server:
        settings.CRAWLER_PROXY = server.url
        settings.CRAWLER_CA_BUNDLE = str(server.ca_bundle)
        yield server


@pytest.fixture
def log():
    """What an operator reads."""
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(Formatter())
    logging.root.addHandler(handler)
    yield handler.stream
    logging.root.removeHandler(handler)


@pytest.fixture
def smtp(settings):
    """A mail server that EMAIL_URL names. It asks for no login."""
    with MailServer() as server:
        settings.EMAIL_URL = f"smtp://office%40betfrika.example@127.0.0.1:{server.port}"
        yield server


@pytest.fixture
def authority(tmp_path, settings):
    """Signs the certificates of mail servers that the product shall trust."""
    authority = trustme.CA()
    settings.MAIL_CA_BUNDLE = str(tmp_path / "mail-ca.pem")
    authority.cert_pem.write_to_path(settings.MAIL_CA_BUNDLE)
    return authority


@pytest.fixture
def mailbox(db, authority):
    """A mailbox that was just connected in the browser. It sends to `.smtp.messages`; `.imap.deliver(raw)` fills it."""
    address, password = "partners@betfrika.example", "an invented password"
    with MailServer("tls", authority) as sending, ImapServer(authority, address, password) as receiving:
        sending.passwords[address] = password
        servers = (accounts.Server("127.0.0.1", server.port, "tls") for server in (sending, receiving))
        account = accounts.Account(*servers, address=address, user=address, password=password)
        accounts.save(account)
        yield SimpleNamespace(smtp=sending, imap=receiving, address=address, account=account)


@pytest.fixture
def dns(settings):
    """A name server of this test's own. Without it, every question fails at once: see tests/settings.py."""
    with NameServer() as server:
        settings.DNS_RESOLVER = server.address
        yield server


@pytest.fixture
def sign_in(tmp_path, settings):
    """Stands in for the sign-in pages of Microsoft and Google."""
    (folder := tmp_path / "sign-in").mkdir()
    with Web(folder) as server:
        service = SignIn(server)
        for name, value in service.settings.items():
            setattr(settings, name, value)
        yield service


@pytest.fixture
def preview(db):
    def make(text, **settings):
        return importing.draft(reading.read(text), "list.csv", **settings)

    return make


@pytest.fixture
def load(preview):
    """Import a list as the admin does: preview, start, work."""

    def run(text, **settings):
        upload = preview(text, **settings)
        previewed = upload.counts
        assert importing.start(upload, None)
        importing.run(upload)
        assert upload.counts == previewed
        return upload

    return run
