import ssl
import threading
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

import pytest
import time_machine
from django.db import OperationalError
from django.utils import timezone

from betfrika.backups import archive
from betfrika.lib import jobs, setting
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import imap
from betfrika.lib.mail.trouble import Cause, Trouble
from betfrika.mailbox import connecting
from demo.imap_server import Folder, ImapServer
from organizations import tasks
from organizations.models import KeyMismatch
from organizations.models.message import Message
from organizations.outreach.inbox import filing, parsing, reading
from tests.betfrika.lib.mail.dovecot import Dovecot
from tests.organizations.outreach.helpers import later
from tests.organizations.outreach.inbox.messages import written_to

DAY = timedelta(days=1)


@pytest.fixture
def server(staff, mailbox):
    """The IMAP server of a mailbox from which a club has been written to."""
    written_to()
    return mailbox.imap


def reply(words, sender="info@lire.example"):
    return f"From: {sender}\nSubject: Re: Des livres\nMessage-ID: <{uuid4()}@lire.example>\n\n{words}\n".encode()


def stored():
    return list(Message.objects.order_by("pk").values_list("text", flat=True))


def read():
    assert reading.read_mailbox()
    return stored()


def fetched(server):
    return [command for command in server.commands if "BODY" in command]


def cause_of_failure():
    with pytest.raises(Trouble) as caught:
        reading.read_mailbox()
    assert not reading.is_up_to_date()
    return caught.value.cause


def test_it_takes_what_arrived_after_the_mailbox_was_connected_and_nothing_of_strangers(server):
    server.deliver(reply("Long before"), at=timezone.now() - 30 * DAY)
    server.deliver(reply("Just before"), at=accounts.reading_since() - timedelta(seconds=1))
    server.deliver(reply("Cheap watches", "sales@watches.example"))
    server.deliver(reply("Oui"))
    assert not reading.is_up_to_date()
    with later(hours=5):  # the laptop was shut before the first round
        assert read() == ["Oui"] and reading.is_up_to_date()
        assert Message.objects.get().at < timezone.now() - timedelta(hours=4)
    assert len(fetched(server)) == 2


def test_a_mailbox_from_before_the_upgrade_is_read_from_the_first_try_on(server):
    setting.save("MAILBOX_SINCE", "")
    server.deliver(reply("Before the upgrade"), at=timezone.now() + DAY)
    with later(days=2):
        server.interfere = lambda command: "NO [UNAVAILABLE] Later" if command.startswith("LOGIN") else None
        assert cause_of_failure() == Cause.BUSY
        server.deliver(reply("After it"), at=timezone.now())
    server.interfere = lambda command: None
    with later(days=3):
        assert read() == ["After it"]


def test_the_last_message_is_not_fetched_again_though_the_server_names_it(server):
    server.deliver(reply("Oui"))
    assert read() == read() == ["Oui"] and len(fetched(server)) == 1


def test_it_reads_spam_and_the_archive_but_not_what_was_sent(server):
    server.deliver(reply("Taken for spam"), "Junk")
    server.move(server.deliver(reply("Tidied away")), "Archive")
    server.deliver(reply("Sent"), "Sent")
    server.move(server.deliver(reply("Old"), at=timezone.now() - 30 * DAY), "Archive")
    assert read() == ["Taken for spam", "Tidied away"]
    server.move(1, "INBOX", out_of="Junk")
    assert read() == ["Taken for spam", "Tidied away"]


def test_a_folder_that_does_not_open_holds_up_no_other(server):
    server.interfere = lambda command: "NO No such folder" if command == 'EXAMINE "Junk"' else None
    server.deliver(reply("Oui"), "Archive")
    assert read() == ["Oui"]


def test_a_new_uidvalidity_loses_nothing_and_doubles_nothing(server):
    server.deliver(reply("Old"), at=timezone.now() - 30 * DAY)
    gone = [server.deliver(reply("Spam", "sales@watches.example")) for _ in range(3)]
    server.deliver(reply("First"))
    read()
    for uid in gone:
        server.move(uid, "Sent")
    server.deliver(reply("Second"))
    server.change_uid_validity()
    assert read() == ["First", "Second"]


def test_a_folder_that_was_made_anew_under_its_old_uidvalidity_is_read_from_its_start(server):
    server.deliver(reply("First")), server.deliver(reply("Second"))
    read()
    server.folders["INBOX"] = Folder()
    server.deliver(reply("Third"))
    assert read() == ["First", "Second", "Third"]


def test_a_crash_between_filing_and_moving_on_doubles_nothing(server, monkeypatch):
    def file_and_die(*args, file=filing.file, **kwargs):
        file(*args, **kwargs)
        raise SystemExit

    server.deliver(reply("First")), server.deliver(reply("Second"))
    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(filing, "file", file_and_die)
        reading.read_mailbox()
    assert stored() == ["First"] and read() == ["First", "Second"]


@pytest.mark.django_db(transaction=True)
def test_after_a_restore_it_is_not_up_to_date_until_it_has_read_what_came_since(server, tmp_path):
    server.deliver(reply("First"))
    read()
    archive.write(tmp_path / "backup")
    server.deliver(reply("Second"))
    read()
    archive.restore(tmp_path / "backup", replace=True)
    assert not reading.is_up_to_date()
    assert read() == ["First", "Second"] and reading.is_up_to_date()
    assert [command.split()[2] for command in fetched(server)] == ["1", "2", "2"]


@pytest.mark.django_db(transaction=True)
def test_a_backup_from_before_the_first_round_loses_no_reply(server, tmp_path):
    archive.write(tmp_path / "backup")
    server.deliver(reply("Oui"))
    with later(days=3):
        read()
        archive.restore(tmp_path / "backup", replace=True)
        assert read() == ["Oui"]


def test_what_came_while_it_was_disconnected_is_read_when_it_is_connected_again(server, mailbox):
    read()
    accounts.disconnect()
    assert not reading.is_up_to_date() and reading.read_mailbox()
    server.deliver(reply("Meanwhile"))
    with later(days=3):
        accounts.save(mailbox.account)
        assert read() == ["Meanwhile"]


def test_another_mailbox_is_read_from_when_it_was_connected(server, mailbox, authority):
    server.deliver(reply("First"))
    read()
    with ImapServer(authority, "hello@betfrika.example", mailbox.account.password) as other, later(days=3):
        other.deliver(reply("Before"), at=timezone.now() - DAY)
        where = replace(mailbox.account.imap, port=other.port)
        accounts.save(replace(mailbox.account, imap=where, address=other.user, user=other.user))
        assert not reading.is_up_to_date()
        other.deliver(reply("After"), at=timezone.now())
        assert read() == ["First", "After"]


def test_the_same_address_at_another_provider_has_numbers_of_its_own(server, mailbox, authority):
    server.deliver(reply("First"))
    read()
    with ImapServer(authority, server.user, server.password) as other:
        other.deliver(reply("Second"))
        accounts.save(replace(mailbox.account, imap=replace(mailbox.account.imap, port=other.port)))
        assert read() == ["First", "Second"]


def test_it_goes_on_after_the_clock_was_set_back(server):
    setting.save("MAILBOX_SINCE", "")
    with later(days=400):
        read()
    assert not reading.is_up_to_date()
    server.deliver(reply("Oui"))
    assert read() == ["Oui"] and reading.is_up_to_date()


def test_it_is_up_to_date_only_for_some_minutes(server):
    read()
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert not reading.is_up_to_date()


def test_of_a_large_message_only_the_headers_are_fetched_and_it_counts_once(server):
    uid = server.deliver(reply("x" * parsing.MAX_BYTES))
    server.deliver(reply("Oui"))
    read()
    server.move(uid, "Archive")
    assert read() == ["", "Oui"] and Message.objects.order_by("pk")[0].kind == Message.Kind.SKIPPED
    assert "[HEADER]" in fetched(server)[0] and reading.state().skipped_count == 1


def test_a_backlog_is_read_in_rounds_and_is_not_up_to_date_meanwhile(server, monkeypatch):
    read()
    monkeypatch.setattr(imap, "BATCH", 2)
    for number in range(5):
        server.deliver(reply(number))
    with monkeypatch.context() as patched:
        patched.setattr(reading, "ROUND_SECONDS", -1)
        assert not reading.read_mailbox() and stored() == ["0"] and not reading.is_up_to_date()
    assert read() == list("01234") and len(fetched(server)) == 5


def test_two_processes_do_not_read_at_once(server):
    with jobs.alone(reading.JOB):
        assert not reading.read_mailbox() and server.commands == []


def test_a_message_on_which_filing_fails_is_skipped_and_the_log_says_nothing_of_it(server, monkeypatch, log):
    def fail_on_one(incoming, file=filing.file, **kwargs):
        if "secret" in incoming.own_words:
            raise ValueError(f"{incoming.address} {incoming.own_words}")
        return file(incoming, **kwargs)

    monkeypatch.setattr(filing, "file", fail_on_one)
    server.deliver(reply("a confidential secret")), server.deliver(b"%PDF-1.7"), server.deliver(reply("Oui"))
    assert read() == ["Oui"] and reading.state().skipped_count == 2
    assert "UID 1 was skipped" in log.getvalue()
    assert "lire.example" not in log.getvalue() and "confidential" not in log.getvalue()


def test_a_database_outage_or_a_wrong_key_skips_nothing(server, monkeypatch, settings):
    def fail(*args, **kwargs):
        raise OperationalError

    server.deliver(reply("Oui"))
    with monkeypatch.context() as patched, pytest.raises(OperationalError):
        patched.setattr(filing, "file", fail)
        reading.read_mailbox()
    right_key, settings.HASH_KEY = settings.HASH_KEY, "another key"
    with pytest.raises(KeyMismatch):
        reading.read_mailbox()
    settings.HASH_KEY = right_key
    assert read() == ["Oui"] and reading.state().skipped_count == 0


def break_off(command):
    if "FETCH 2 (BODY" in command:
        raise ssl.SSLEOFError


def test_a_line_that_breaks_costs_only_time(server):
    server.deliver(reply("First")), server.deliver(reply("Second"))
    server.interfere = break_off
    assert cause_of_failure() == Cause.LINE_BROKE and stored() == ["First"]
    server.interfere = lambda command: None
    assert read() == ["First", "Second"] and reading.is_up_to_date()


@pytest.mark.parametrize("interfere", [break_off, lambda command: "NO Lost" if "FETCH 2 (BODY" in command else None])
def test_a_message_that_the_server_never_hands_over_is_skipped_in_the_end(server, monkeypatch, interfere):
    monkeypatch.setattr(reading, "MAX_FAILED_FETCHES", 3)
    for words in ("First", "Second", "Third"):
        server.deliver(reply(words))
    server.interfere = interfere
    tasks.read_mailbox(), tasks.read_mailbox()
    assert stored() == ["First"]
    tasks.read_mailbox(), tasks.read_mailbox()
    assert stored() == ["First", "Third"] and reading.state().skipped_count == 1


@pytest.mark.parametrize("limit", ["TIMEOUT_SECONDS", "LONGEST_SESSION_SECONDS"])
def test_a_server_that_hangs_is_given_up(server, monkeypatch, limit):
    monkeypatch.setattr(imap, limit, 0.5)
    released = threading.Event()
    server.interfere = lambda command: released.wait() and None if "SEARCH" in command else None
    assert cause_of_failure() in (Cause.NO_ANSWER, Cause.LINE_BROKE)
    released.set()


def test_a_refused_password_is_not_tried_every_minute_unless_somebody_has_put_it_right(server, mailbox):
    def logins():
        return sum(command.startswith("LOGIN") for command in server.commands)

    right, server.password = server.password, "changed"
    for _minute in range(5):
        tasks.read_mailbox()
    assert logins() == 3
    with later(minutes=16):
        tasks.read_mailbox()
        assert logins() == 4 and reading.state().trouble == Cause.PASSWORD
        server.password = right
        connecting.try_again(mailbox.account)
        tasks.read_mailbox()
        assert reading.is_up_to_date()


def test_an_operator_has_replies_read_by_imap_url(staff, smtp, settings, authority):
    settings.EMAIL_FROM = "partners@betfrika.example"
    with ImapServer(authority, "partners", 'p@ss/"word"') as server:
        settings.IMAP_URL = server.url
        written_to()
        read()
        server.deliver(reply("Oui"))
        assert read() == ["Oui"] and "partners@betfrika.example" in smtp.messages[0]["Reply-To"]


@pytest.mark.dovecot
def test_on_a_real_server_it_reads_each_reply_once_and_changes_nothing(server, mailbox, authority, web):
    def flags(dovecot):
        with dovecot.mail_program() as client:
            client.select_folder("INBOX", readonly=True)
            return {uid: facts[b"FLAGS"] for uid, facts in client.fetch(client.search(), ["FLAGS"]).items()}

    with Dovecot(authority, server.user, server.password, web.url) as dovecot:
        accounts.save(replace(mailbox.account, imap=dovecot.starttls))
        assert read() == []
        dovecot.deliver(reply("Old"), at=timezone.now() - 30 * DAY)
        dovecot.deliver(reply("Oui"))
        dovecot.deliver(reply("x" * parsing.MAX_BYTES))
        dovecot.deliver(reply("Taken for spam"), "Unerwuenscht")
        assert read() == read() == ["Oui", "", "Taken for spam"]
        assert flags(dovecot) == dict.fromkeys([1, 2, 3], (rb"\Recent",))

        with dovecot.mail_program() as client:
            client.create_folder("Archive")
            client.select_folder("INBOX")
            client.append("INBOX", reply("Tidied away"))
            client.move(client.search(), "Archive")
        assert read() == ["Oui", "", "Taken for spam", "Tidied away"] and reading.state().skipped_count == 1
