import email
import email.policy
import io
import logging
import shutil

import hypothesis
import pytest
from aiosmtpd.controller import Controller

from betfrika.logs import Formatter
from demo.web import Web
from organizations.imports import importing, reading
from privacy.erasure import files
from tests.cluster.servers import free_port

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_mail_files():
    """The data folder outlasts a test, and erasure looks into its mail."""
    shutil.rmtree(files.mail_folder(), ignore_errors=True)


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


class Inbox:
    """What the loopback mail server took. `refuse` maps a recipient to the answer that it gets instead."""

    def __init__(self):
        self.messages = []
        self.refuse = {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refuse:
            return self.refuse[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def smtp(settings):
    inbox = Inbox()
    server = Controller(inbox, hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    server.start()
    settings.EMAIL_URL = f"smtp://127.0.0.1:{server.port}"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield inbox
    server.stop()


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
