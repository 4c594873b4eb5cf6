import io
import logging

import pytest
from django.db import OperationalError
from django.test import Client

from betfrika.logs import Formatter
from privacy.forms import ObjectionForm

PERSONAL = ["Ada Berg", "ada.berg@post.example", "0661 480213"]
logger = logging.getLogger("crawling")


@pytest.fixture
def log():
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(Formatter())
    logging.root.addHandler(handler)
    yield handler.stream
    logging.root.removeHandler(handler)


def test_the_settings_use_this_formatter():
    assert any(isinstance(handler.formatter, Formatter) for handler in logging.root.handlers)


@pytest.mark.parametrize("value", PERSONAL)
def test_an_exception_leaves_its_kind_and_place_but_no_value(log, value):
    try:
        try:
            int(value)
        except ValueError as cause:
            raise KeyError(value) from cause
    except KeyError as error:
        logger.exception("Visit %d ended as %s: %s %r", 7, "no_answer", value, error)
        logger.error("Task %(name)s: %(exc)s", {"name": "privacy.tasks.purge", "exc": repr(error)})
        logger.error(error)
    assert value not in log.getvalue()
    for kept in ("Visit 7 ended as no_answer", "ValueError", "KeyError", "test_logs.py", "privacy.tasks.purge"):
        assert kept in log.getvalue()


def test_a_finished_sentence_loses_paths_mailboxes_and_numbers(log):
    logger.error("Exception while serving /u/k3y for ada@post.example on +49 661 480213")
    assert log.getvalue() == "Exception while serving […] for […] on […]\n"


def test_a_faulty_log_call_prints_no_argument():
    record = logging.makeLogRecord({"msg": "Row %d", "args": (PERSONAL[0],)})
    assert Formatter().format(record) == "Row %d"


def test_an_operator_learns_why_the_database_fails(log):
    logger.error("Stopped: %s", OperationalError("database is locked"))
    assert "database is locked" in log.getvalue()


def test_a_crash_shows_a_plain_page_and_logs_the_route(db, log, monkeypatch):
    monkeypatch.setattr(ObjectionForm, "record", lambda form, channel: int(form.data["email"]))
    response = Client(raise_request_exception=False).post("/privacy/object/?t=k3y", {"email": PERSONAL[1]})
    assert response.status_code == 500 and "Something went wrong on our side" in response.text
    assert "HTTP 500 (/privacy/object/)" in log.getvalue()
    assert "berg" not in log.getvalue() + response.text and "k3y" not in log.getvalue()
