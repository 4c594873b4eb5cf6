import pytest

from betfrika.lib import setting
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import smtp
from betfrika.lib.mail.account import Account, Grant, Server
from betfrika.models import Secret

pytestmark = pytest.mark.django_db

ACCOUNT = Account(Server("mail.example", 465, "tls"), None, "partners@betfrika.example", "partners", "s3cret-word")


@pytest.mark.parametrize(
    ("url", "port", "encryption"),
    [
        ("smtp://mail.example", 25, "none"),
        ("smtp+tls://mail.example:587", 587, "starttls"),
        ("smtps://mail.example:587", 587, "starttls"),
        ("smtps://mail.example:465", 465, "tls"),
        ("smtp+ssl://mail.example", 465, "tls"),
        ("smtp://mail.example:587?EMAIL_USE_TLS=1", 587, "starttls"),
    ],
)
def test_a_url_names_the_server(url, port, encryption):
    assert accounts.from_url(url).smtp == Server("mail.example", port, encryption)


def test_a_url_has_its_special_letters_percent_encoded():
    account = accounts.from_url("smtp+tls://info%40a.example:p%40ss+w%C3%B6rd@mail.example:587")
    assert (account.user, account.password) == ("info@a.example", "p@ss+wörd")


@pytest.mark.parametrize(
    "url", ["mail.example", "imap://a:s3cret@mail.example", "smtp://", "smtp://a:s3cret/x@b", "smtp://a..b", "smtp://["]
)
def test_a_faulty_url_is_refused_without_being_quoted(url):
    with pytest.raises(ValueError, match="must be like") as refusal:
        accounts.from_url(url)
    assert "s3cret" not in str(refusal.value) and refusal.value.__context__ is None


def test_it_is_stored_encrypted_and_never_printed():
    account = Account(
        ACCOUNT.smtp, ACCOUNT.smtp, password="s3cret", grant=Grant("id", "s3cret", "", "s3cret", "s3cret")
    )
    accounts.save(account)
    assert accounts.current() == account
    assert "s3cret" not in Secret.objects.get().sealed + repr(account)


def test_the_environment_wins(settings):
    accounts.save(ACCOUNT)
    settings.EMAIL_FROM = "Book Friends <books@betfrika.example>"
    assert smtp.sender() == ("Book Friends", "books@betfrika.example")
    settings.EMAIL_URL = "smtp://other.example"
    assert accounts.current().smtp.host == "other.example"


def test_mail_comes_from_the_mailbox_and_not_from_the_privacy_contact():
    setting.save("PRIVACY_CONTACT_EMAIL", "privacy@betfrika.example")
    assert (smtp.is_set_up(), smtp.sender()[1]) == (False, "")
    accounts.save(ACCOUNT)
    assert (smtp.is_set_up(), smtp.sender()[1]) == (True, "partners@betfrika.example")


@pytest.mark.parametrize(
    ("user", "contact", "sender"),
    [
        ("office%40a.example", "privacy@a.example", "privacy@a.example"),
        ("office%40a.example", "", "office@a.example"),
        ("apikey", "", ""),
    ],
)
def test_with_a_url_the_sender_is_the_privacy_contact_but_never_the_crawlers(settings, user, contact, sender):
    settings.EMAIL_URL, settings.PRIVACY_CONTACT_EMAIL = f"smtp+tls://{user}:x@mail.example:587", contact
    assert (smtp.sender()[1], smtp.is_set_up()) == (sender, bool(sender))
