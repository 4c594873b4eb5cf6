import json

import pytest
from django.core.management import CommandError, call_command

from organizations.models.message import Message
from tests.organizations.outreach.inbox.messages import written_to
from tests.organizations.outreach.inbox.raw import written

pytestmark = pytest.mark.usefixtures("staff")


@pytest.fixture
def files(tmp_path):
    mails = {
        "reply": written(),
        "bounce": written("550 5.1.1 No such user", From="mailer-daemon@mx.example"),
        "away": written(From="sales@watches.example", Auto_Submitted="auto-replied"),
    }
    for name, mail in mails.items():
        (tmp_path / f"{name}.eml").write_bytes(mail.as_bytes())
    return [tmp_path / f"{name}.eml" for name in mails]


def test_a_dry_run_says_what_each_file_is_and_stores_nothing(smtp, files, capsys):
    written_to()
    call_command("read_mail", "--dry-run", "--json", *files)
    kinds = [("reply", False), ("bounce", True), ("automatic", False)]
    assert json.loads(capsys.readouterr().out) == [{"kind": kind, "dead": dead} for kind, dead in kinds]
    assert not Message.objects.exists()


def test_it_files_each_once_and_says_what_became_of_it(smtp, files, capsys):
    lire, _sent = written_to()
    call_command("read_mail", files[0], files[0], files[2])
    first, again, strangers = capsys.readouterr().out.splitlines()
    assert first.endswith("reply. Stored.") and "already" in again and "no organization" in strangers
    assert Message.objects.get().organization == lire


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), (b"%PDF-1.7", "not an e-mail")])
def test_one_wrong_file_changes_nothing(smtp, files, tmp_path, content, cause):
    written_to()
    if content:
        (tmp_path / "wrong.eml").write_bytes(content)
    with pytest.raises(CommandError, match=f"wrong.eml: .*{cause}"):
        call_command("read_mail", files[0], tmp_path / "wrong.eml")
    assert not Message.objects.exists()


def test_without_files_it_reads_the_mailbox_or_says_why_not(mailbox):
    written_to()
    mailbox.imap.deliver(written().as_bytes())
    with pytest.raises(CommandError, match="at least one file"):
        call_command("read_mail", "--dry-run")
    call_command("read_mail")
    assert Message.objects.get().text == "Oui."
    mailbox.imap.password = "changed"
    with pytest.raises(CommandError, match="did not accept the user name and password"):
        call_command("read_mail")


def test_it_says_so_if_no_mailbox_is_read(smtp):
    with pytest.raises(CommandError, match="No mailbox is connected for reading"):
        call_command("read_mail")
